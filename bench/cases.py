"""What the drivers share: the scripts, their data files, and the programs that run them."""

import argparse
import json
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

HERE = Path(__file__).resolve().parent
# Each data file's folder in the LAMMPS sources.
SOURCES = {
    "data.phosphate": "examples/accelerate",
    "data.spce": "examples/rdf-adf",
    "data.peptide": "examples/peptide",
    "data.hns-equil": "examples/reaxff/HNS",
    "ffield.reax.hns": "examples/reaxff/HNS",
}

Report = dict[str, Any]
Item = TypeVar("Item")


class Case(NamedTuple):
    name: str
    size: int
    steps: int

    def __str__(self) -> str:
        return f"{self.name}:{self.size}"


def add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--flags", default="", help="for duomd, as in --flags='--tune off'")
    add("--exe", type=Path, default=HERE.parent / "build" / "duomd")
    add("--scripts", type=Path, default=HERE, help="the folder of the scripts")
    add("--data", type=Path, default=Path(), help="the folder of their data files")


def script_of(options: argparse.Namespace, name: str) -> Path:
    return Path(options.scripts, f"{name}.in").resolve()


def check_files(options: argparse.Namespace, names: Sequence[str]) -> None:
    """Exits with all that these scripts lack, before any time is spent."""
    problems = []
    if not options.exe.is_file():
        problems.append(f"there is no program {options.exe}; run make, or name it with --exe")
    if not options.data.is_dir():
        problems.append(f"there is no folder {options.data}")
    for script in (script_of(options, name) for name in names):
        if not script.is_file():
            known = ", ".join(sorted(path.stem for path in script.parent.glob("*.in")))
            problems.append(f"there is no script {script}; its folder has: {known}")
            continue
        problems += [
            f"{word} is not in {options.data.resolve()}; copy it there from {SOURCES[word]}"
            " of https://github.com/lammps/lammps, or name its folder with --data"
            for word in script.read_text().split()
            if word in SOURCES and not (options.data / word).exists()
        ]
    if problems:
        sys.exit("\n".join(dict.fromkeys(problems)))


def script_words(script: Path, case: Case) -> list[str]:
    """For duomd and LAMMPS alike."""
    return [
        *["-in", str(script), "-log", "none"],
        *["-var", "n", str(case.size), "-var", "steps", str(case.steps)],
    ]


def duomd_command(options: argparse.Namespace, script: Path, case: Case, report: Path) -> list[str]:
    return [
        *[str(options.exe.resolve()), *script_words(script, case)],
        *["-screen", "none", "--json", str(report), *shlex.split(options.flags)],
    ]


def runs_of(report: Path) -> list[Report]:
    runs: list[Report] = json.loads(report.read_text())["runs"]
    return runs


def median_by(items: Sequence[Item], key: Callable[[Item], float]) -> Item:
    """Of an even number, the lower of the middle two."""
    return sorted(items, key=key)[(len(items) - 1) // 2]
