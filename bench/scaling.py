#!/usr/bin/env python3
"""Measures how duomd scales, and adds the figures to a JSON file for plot_scaling.py.

splits   one system on a fixed number of cores, shared in every way between ranks and threads
strong   one system on more and more ranks
weak     a system that grows with the ranks, and then as many independent copies of the first
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import cases

Point = dict[str, Any]


class Layout(NamedTuple):
    size: int
    ranks: int
    threads: int
    copies: int = 1


def run_at_once(options: argparse.Namespace, layout: Layout) -> list[Point]:
    """Returns the timed run of each copy. Copies start without the launcher, which would bind all
    of them to the same cores. They run on afterwards, lest the slow ones end on an idle node."""
    size, ranks, threads, copies = layout
    launcher = [*shlex.split(options.launch.format(threads=threads)), "-n", str(ranks)]
    script = cases.script_of(options, options.case)
    case = cases.Case(options.case, size, options.steps)
    with tempfile.TemporaryDirectory(dir=options.out.resolve().parent) as folder:
        if copies > 1:
            longer = Path(folder, script.name)
            longer.write_text(f"{script.read_text()}\nrun {options.steps}\n")
            script = longer
        reports = [Path(folder, f"{copy}.json") for copy in range(copies)]
        jobs = [
            subprocess.Popen(
                (launcher if copies == 1 else [])
                + cases.duomd_command(options, script, case, report),
                cwd=options.data,
                env=os.environ | {"OMP_NUM_THREADS": str(threads)},
                stdin=subprocess.DEVNULL,
            )
            for report in reports
        ]
        failed = [job for job in jobs if job.wait() != 0]
        if failed:
            sys.exit(f"this failed: {failed[0].args!r}")
        return [cases.runs_of(report)[-2 if copies > 1 else -1] for report in reports]


def rate_of(run: Point) -> float:
    """Atom-steps a second, without the steps of the tuner if any came after them."""
    tuning = run["tuning"]
    if tuning["steady_steps"] == 0:
        return float(run["atom_steps_per_second"])
    return float(run["atoms"] * tuning["steady_steps"] / tuning["steady_seconds"])


def total_rate(runs: list[Point]) -> float:
    return sum(map(rate_of, runs))


def save_median(options: argparse.Namespace, layout: Layout, repeats: list[list[Point]]) -> Point:
    runs = cases.median_by(repeats, total_rate)
    point = {
        "study": options.study,
        "case": f"{options.case}:{options.size}",
        "ranks": layout.ranks,
        "threads": layout.threads,
        "copies": layout.copies,
        "rate": total_rate(runs),
        "rates": [total_rate(repeat) for repeat in repeats],
        "run": runs[0],
    }
    earlier = json.loads(options.out.read_text()) if options.out.exists() else []
    options.out.write_text(json.dumps([*earlier, point], indent=1) + "\n")
    return point


def measure(options: argparse.Namespace, *layouts: Layout) -> list[Point]:
    """Goes back and forth through the layouts, so that a drift in the node's speed favours none."""
    repeats: dict[Layout, list[list[Point]]] = {layout: [] for layout in layouts}
    for turn in range(options.repeat):
        for layout in reversed(layouts) if turn % 2 else layouts:
            repeats[layout].append(run_at_once(options, layout))
    return [save_median(options, layout, repeats[layout]) for layout in layouts]


def show(point: Point, efficiency: float) -> None:
    run = point["run"]
    layout = f"{point['ranks']} x {point['threads']}"
    if point["copies"] > 1:
        layout = f"{point['copies']} copies"
    phases = ", ".join(
        f"{name} {seconds / run['loop_seconds']:.0%}"
        for name, seconds in run["phase_seconds"].items()
        if seconds >= run["loop_seconds"] / 100
    )
    print(
        f"{point['study']} {point['case']} {layout:>10} {run['atoms']:>9} atoms"
        f" {point['rate'] / 1e6:8.2f} M atom-steps/s {efficiency:5.0%}  ({phases})",
        flush=True,
    )


def scan_splits(options: argparse.Namespace) -> None:
    cores = options.cores
    counts = options.ranks or [ranks for ranks in range(cores, 0, -1) if cores % ranks == 0]
    layouts = [Layout(options.size, ranks, max(cores // ranks, 1)) for ranks in counts]
    points = [point for layout in layouts for point in measure(options, layout)]
    for point in points:
        show(point, point["rate"] / max(other["rate"] for other in points))


def scan_ranks(options: argparse.Namespace) -> None:
    most = max(options.cores // options.threads, 1)
    counts = options.ranks or sorted({most, *(2**k for k in range(most.bit_length()))})
    grows = options.study == "weak"
    first_rate = 0.0  # for each rank
    for ranks in counts:
        size = round(options.size * ranks ** (1 / 3)) if grows else options.size
        layouts = [Layout(size, ranks, options.threads)]
        if grows and ranks == counts[-1] and 1 < ranks <= most:
            layouts.append(Layout(options.size, 1, options.threads, copies=ranks))
        for point in measure(options, *layouts):
            first_rate = first_rate or point["rate"] / ranks
            show(point, point["rate"] / ranks / first_rate)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("study", choices=["splits", "strong", "weak"])
    add("case", help="the script CASE.in, whose atoms grow as the cube of its variable n")
    add("size", type=int, help="n; in a weak study, that of one rank")
    add("--steps", type=int, default=500, help="of the timed run")
    add("--ranks", type=int, nargs="+", help="by default, as many as the cores allow")
    add("--threads", type=int, default=1, help="of each rank, in a strong or weak study")
    add("--cores", type=int, default=len(os.sched_getaffinity(0)), help="of this node")
    add("--repeat", type=int, default=1, help="keep the median of this many runs")
    add("--launch", default="mpiexec", help="such as 'srun -c {threads}'; it is given -n RANKS")
    cases.add_common_options(parser)
    add("--out", type=Path, default=Path("scaling.json"), help="is added to")
    return parser.parse_args()


if __name__ == "__main__":
    chosen = read_options()
    cases.check_files(chosen, [chosen.case])
    (scan_splits if chosen.study == "splits" else scan_ranks)(chosen)
