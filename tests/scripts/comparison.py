"""Reading thermo tables and CHECK lines from a run's output, and comparing them and files."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

TABLE_START = "Per MPI rank memory allocation"
TABLE_END = "Loop time of"
CLOCK_COLUMNS = {"CPU", "T/CPU", "S/CPU", "CPULeft"}
# A column that stays below this is round-off, and is held to an absolute error.
ROUND_OFF = 1e-9

Table = list[list[str]]  # the header, then the rows
Ranges = dict[str, tuple[float, float]]


class Mismatch(Exception):
    """A run did not do what its case expects."""


def number(word: str) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


@dataclass
class Results:
    tables: list[Table] = field(default_factory=list)
    checks: list[tuple[str, str]] = field(default_factory=list)

    def text(self) -> str:
        """What parse_results reads back."""
        lines = []
        for table in self.tables:
            lines += [TABLE_START, *map(" ".join, table), TABLE_END]
        lines += [f"CHECK {name} {value}" for name, value in self.checks]
        return "\n".join(lines) + "\n"


def belongs_to(table: Table, words: list[str]) -> bool:
    if not table:
        return not words[0].startswith("WARNING")
    return len(words) == len(table[0]) and None not in map(number, words)


def parse_results(output: str) -> Results:
    results = Results()
    table: Table | None = None
    for line in output.splitlines():
        words = line.split()
        if line.startswith(TABLE_START):
            table = []
            results.tables.append(table)
        elif line.startswith(TABLE_END):
            table = None
        elif len(words) == 3 and words[0] == "CHECK":
            results.checks.append((words[1], words[2]))
        elif table is not None and words and belongs_to(table, words):
            table.append(words)
    return results


# Each comparison yields a label and an error, relative to the largest magnitude in its column.
Errors = Iterator[tuple[str, float]]


def column_errors(label: str, got: Sequence[str], wanted: Sequence[str]) -> Errors:
    largest = max((abs(float(word)) for word in wanted), default=0.0)
    scale = largest if largest > ROUND_OFF else 1.0
    for row, (a, b) in enumerate(zip(got, wanted, strict=True)):
        value = number(a)
        error = math.inf if value is None else abs(value - float(b)) / scale
        yield f"{label}, row {row}: {a} for {b}", error


def table_errors(got: list[Table], wanted: list[Table]) -> Errors:
    if len(got) != len(wanted):
        raise Mismatch(f"{len(got)} thermo tables for {len(wanted)}")
    for index, (a, b) in enumerate(zip(got, wanted, strict=True), 1):
        if len(a) != len(b) or a[0] != b[0]:
            raise Mismatch(f"table {index}: {len(a)} lines of {a[:1]} for {len(b)} of {b[:1]}")
        for column, name in enumerate(b[0]):
            if name not in CLOCK_COLUMNS:
                columns = ([row[column] for row in table[1:]] for table in (a, b))
                yield from column_errors(f"table {index}, {name}", *columns)


def check_errors(got: Results, wanted: Results, ranges: Ranges) -> Errors:
    if [name for name, _ in got.checks] != [name for name, _ in wanted.checks]:
        raise Mismatch(f"CHECK lines {got.checks} for {wanted.checks}")
    for (name, a), (_, b) in zip(got.checks, wanted.checks, strict=True):
        if name in ranges:
            low, high = ranges[name]
            value = number(a)
            if value is None or not low <= value <= high:
                raise Mismatch(f"CHECK {name}: {a} is outside {low}..{high}")
        elif number(b) is not None:
            yield from column_errors(f"CHECK {name}", [a], [b])
        elif a != b:
            raise Mismatch(f"CHECK {name}: {a} for {b}")


def read_rows(path: Path) -> list[list[str]]:
    rows = map(str.split, path.read_text().splitlines())
    return [row for row in rows if row and not row[0].startswith("#")]


def file_errors(got_path: Path, wanted_path: Path) -> Errors:
    """Words must be equal. Numbers form columns among the lines of one length."""
    name = got_path.name
    if not got_path.exists():
        raise Mismatch(f"{name} was not written")
    got, wanted = read_rows(got_path), read_rows(wanted_path)
    if list(map(len, got)) != list(map(len, wanted)):
        raise Mismatch(f"{name} has other lines or columns than expected")
    columns: dict[tuple[int, int], list[tuple[str, str]]] = defaultdict(list)
    for got_row, wanted_row in zip(got, wanted, strict=True):
        for column, (a, b) in enumerate(zip(got_row, wanted_row, strict=True), 1):
            if number(b) is not None:
                columns[len(wanted_row), column].append((a, b))
            elif a != b:
                raise Mismatch(f"{name}: '{a}' for '{b}'")
    for (_, column), pairs in columns.items():
        yield from column_errors(f"{name}, column {column}", *zip(*pairs, strict=True))
