#!/usr/bin/env python3
"""Draws duomd's rates against its peers', from a Markdown table such as rates.py prints.

The table's first column names the cases. Each case has a scale of its own, so that slow and fast
ones can share a chart.
"""

import argparse
import itertools
import re
import sys
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Table = list[list[str]]  # the titles, and then the rows


def find_table(text: str, columns: list[str]) -> Table | None:
    """The first that has all these columns."""
    for is_table, lines in itertools.groupby(text.splitlines(), lambda line: line[:1] == "|"):
        rows = [[cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in lines]
        if is_table and len(rows) > 2 and set(columns) <= set(rows[0]):
            return [rows[0], *rows[2:]]
    return None


def rate_in(cell: str) -> float:
    """0 for a cell that is not a number."""
    return float(cell.replace(",", "")) if re.fullmatch(r"\d[\d,]*\.?\d*", cell) else 0


def draw(axes: Axes, table: Table, columns: list[str]) -> None:
    titles, *rows = table
    cells = [[dict(zip(titles, row, strict=False)).get(c, "") for c in columns] for row in rows]
    fastest = [max(map(rate_in, row)) or 1 for row in cells]
    height = 0.8 / len(columns)
    for k, column in enumerate(columns):
        places = [place + height * (k + 0.5) - 0.4 for place in range(len(rows))]
        shares = [100 * rate_in(row[k]) / top for row, top in zip(cells, fastest, strict=True)]
        bars = axes.barh(places, shares, height, label=column)
        axes.bar_label(bars, [row[k] for row in cells], padding=3, fontsize="small")
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.set(xlim=(0, 110), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("% of the fastest; the labels are million atom-steps/s")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=len(columns), frameon=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="a file with the table in it")
    parser.add_argument("picture", type=Path, help="a PNG, SVG or PDF file")
    parser.add_argument("--columns", nargs="+", help="their titles; by default all but 'vs ...'")
    parser.add_argument("--title", default="", help="such as the machine")
    options = parser.parse_args()
    wanted = options.columns or ["duomd"]
    table = find_table(options.table.read_text(), wanted)
    if not table:
        sys.exit(f"{options.table} has no table with the columns: {', '.join(wanted)}")
    columns = options.columns or [title for title in table[0][1:] if not title.startswith("vs ")]
    inches = 1.2 + 0.2 * (len(table) - 1) * (len(columns) + 0.5)
    figure = Figure(figsize=(7, inches), layout="constrained")
    figure.suptitle(options.title)
    draw(figure.add_subplot(), table, columns)
    figure.savefig(options.picture)


if __name__ == "__main__":
    main()
