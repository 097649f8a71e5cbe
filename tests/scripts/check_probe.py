"""Runs `duomd probe` as a user does, and checks what it prints and writes, but no speed.

usage: check_probe.py RANKS COMMAND...
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def probe(command: list[str], folder: Path, *flags: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*command, "probe", *flags], cwd=folder, capture_output=True, text=True, check=False
    )


def check_faults_stop_it_before_measuring(command: list[str], folder: Path) -> None:
    (folder / "old.json").write_text("kept")
    faults = {
        "--fast": "unknown option '--fast'",
        "--json": "--json needs a file name",
        "--json --html page": "--json needs a file name",
        "now": "unexpected word 'now'",
        "--json same --html same": "both name 'same'",
        "--json nowhere/p.json": "cannot write 'nowhere/p.json'",
        "--json new.json --html .": "cannot write '.'",
        "--json old.json --html nowhere/p.html": "cannot write 'nowhere/p.html'",
    }
    for flags, message in faults.items():
        result = probe(command, folder, *flags.split())
        assert result.returncode != 0, flags
        assert result.stderr.count(message) == 1, result.stderr
        assert "probing" not in result.stdout, flags
    assert [file.read_text() for file in folder.iterdir()] == ["kept"]


def check_figures(figures: dict[str, Any], ranks: int) -> None:
    has_gpu = figures["why_no_gpu"] is None
    assert [rank["rank"] for rank in figures["ranks"]] == list(range(ranks))
    assert all(rank["cores"] and bool(rank["gpu"]) == has_gpu for rank in figures["ranks"])
    assert (figures["why_no_mpi"] is None) == (ranks > 1)
    assert len(figures["mpi"]) == (1 if ranks > 1 else 0)
    assert len(figures["copies"]) == (4 if has_gpu else 0)
    assert len(figures["rooflines"]) == (4 if has_gpu else 2)
    for curve in figures["mpi"] + figures["copies"] + figures["rooflines"]:
        assert curve["points"]
        assert all(value > 0 for point in curve["points"] for value in point.values())


def check_screen_and_page(figures: dict[str, Any], screen: str, page: str) -> None:
    for sentence in [*figures["warnings"], figures["why_no_mpi"], figures["why_no_gpu"]]:
        assert sentence is None or sentence in screen, sentence
    rows = [line.split() for line in screen.partition("\nRooflines\n")[2].splitlines()[1:]]
    for column, roofline in enumerate(figures["rooflines"], start=1):
        for row, point in zip(rows, roofline["points"], strict=False):
            assert abs(float(row[column]) * 1e9 / point["flops_per_second"] - 1) < 0.01

    plots = len(figures["rooflines"]) // 2 + 2 * (bool(figures["mpi"]) + bool(figures["copies"]))
    assert page.count("<svg") == page.count("</svg>") == plots
    assert page.endswith("</html>\n")
    for forbidden in ["<script", "src=", "href=", "url(", "'nan", ",nan", ",inf", ",-inf"]:
        assert forbidden not in page, forbidden


def main() -> None:
    ranks, command = int(sys.argv[1]), sys.argv[2:]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_faults_stop_it_before_measuring(command, folder)
        result = probe(command, folder, "--json", "p.json", "--html", "p.html")
        assert result.returncode == 0, result.stderr
        figures = json.loads((folder / "p.json").read_text())
        check_figures(figures, ranks)
        check_screen_and_page(figures, result.stdout, (folder / "p.html").read_text())
        if "stand_in" in command[-1]:
            assert "not a GPU" in figures["why_no_gpu"]


if __name__ == "__main__":
    main()
