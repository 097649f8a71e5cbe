#!/usr/bin/env python3
"""Times duomd on the benchmarks, alone or beside LAMMPS and GROMACS.

Prints a table of million atom-steps a second, and writes every run to a JSON file.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import cases
import gromacs_twin
from cases import Case, Report
from engines import GROMACS_PLACES, Duomd, Failure, Gromacs, Lammps, output_of

SETS = {
    "cpu": "lj:20:500 phosphate:1:100 water:1:500 peptide:2:200 hns:2:100",
    "gpu": "lj:20:20000 lj:80:2000 phosphate:3:1000 water:2:5000 water:4:1500 peptide:5:1500"
    " hns:4:500 hns:8:200",
    "general": "lj:80:2000 mixture:80:2000 water:4:1500 tilted-water:4:1500 hns:8:200"
    " reactive-water:3:200 zno:27:200",
    "workflow": "lj:80:5000 walled:80:5000 dumped:80:5000",
}
MILLION = 1e6

Engine = type[Duomd] | type[Lammps] | type[Gromacs]


def chosen_engines(options: argparse.Namespace) -> list[Engine]:
    engines: list[Engine] = [Duomd]
    if options.lammps:
        engines.append(Lammps)
    if options.gromacs:
        engines.append(Gromacs)
    return engines


def measure(options: argparse.Namespace, case: Case, scratch: Path) -> Report:
    """The programs take turns, so that a change in the machine's load meets them all. One that
    fails drops out."""
    results: Report = {}
    ready: dict[Engine, Duomd | Lammps | Gromacs] = {}
    engines = chosen_engines(options)
    if Gromacs in engines and case.name not in gromacs_twin.TWINS:
        engines.remove(Gromacs)
    for engine in engines * options.repeat:
        result = results.setdefault(engine.name, {"runs": []})
        if "error" in result:
            continue
        try:
            if engine not in ready:
                ready[engine] = engine(options, case, scratch)
            result["runs"].append(ready[engine].time())
            result["rate"] = cases.median_by(result["runs"], lambda run: run["rate"])["rate"]
        except Failure as failure:
            results[engine.name] = {"error": str(failure)}
            print(f"{case} in {engine.name}: {failure}", file=sys.stderr)
    return {"case": str(case), "steps": case.steps, "programs": results}


def rate_cell(result: Report) -> str:
    if "rate" not in result:
        return "failed" if result else ""
    rate = result["rate"] / MILLION
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:#.3g}"


def ratio_cell(ours: Report, theirs: Report) -> str:
    return f"{ours['rate'] / theirs['rate']:.2f}" if "rate" in ours and "rate" in theirs else ""


def print_row(first: str, cells: list[str]) -> None:
    print(f"| {first:16} | " + " | ".join(f"{cell:>10}" for cell in cells) + " |", flush=True)


def run_all(options: argparse.Namespace) -> bool:
    """Prints and saves each case as it ends. Returns whether every run succeeded."""
    names = [engine.name for engine in chosen_engines(options)]
    version = output_of([str(options.exe.resolve()), "--version"], Path(), threads=1)
    measured: list[Report] = []
    record = {"command": shlex.join(sys.argv), "version": version.splitlines(), "cases": measured}
    titles = [*names, *(f"vs {name}" for name in names[1:])]
    print_row("case", titles)
    print_row("-" * 16, ["-" * 9 + ":" for _ in titles])
    for case in options.cases:
        with tempfile.TemporaryDirectory(dir=options.out.resolve().parent) as scratch:
            measured.append(measure(options, case, Path(scratch)))
        options.out.write_text(json.dumps(record, indent=1) + "\n")
        results = [measured[-1]["programs"].get(name, {}) for name in names]
        ratios = [ratio_cell(results[0], peer) for peer in results[1:]]
        print_row(f"`{case}`", [*map(rate_cell, results), *ratios])
    return not any("error" in result for case in measured for result in case["programs"].values())


def read_cases(word: str) -> list[Case]:
    if word in SETS:
        return [case for member in SETS[word].split() for case in read_cases(member)]
    if match := re.fullmatch(r"([^:]+):([1-9]\d*):([1-9]\d*)", word):
        return [Case(match[1], int(match[2]), int(match[3]))]
    raise argparse.ArgumentTypeError(
        f"'{word}' is neither NAME:N:STEPS, such as lj:20:500, nor one of {', '.join(SETS)}"
    )


def count(word: str) -> int:
    if int(word) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(word)


def peer_command(text: str) -> str:
    """Peers run in other folders, so a relative path would not do."""
    program, *words = shlex.split(text) or [""]
    if not (path := shutil.which(program)):
        raise argparse.ArgumentTypeError(f"there is no program '{program}'")
    return shlex.join([os.path.abspath(path), *words])


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="sets:\n" + "\n".join(f"  {name:8} {members}" for name, members in SETS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    threads = os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0))
    add = parser.add_argument
    add("cases", nargs="*", type=read_cases, help="NAME:N:STEPS or a set; by default cpu or gpu")
    add("--mode", choices=["auto", *GROMACS_PLACES], default="auto", help="of duomd and GROMACS")
    add("--precision", choices=["mixed", "double"], default="mixed", help="of duomd")
    add("--repeat", type=count, default=3, help="give the median of this many runs (3)")
    add("--threads", type=count, default=threads, help="of each rank, in every program")
    add("--launch", default="", help="goes before duomd, as in 'mpiexec -n 4'")
    add("--lammps", type=peer_command, metavar="COMMAND", help="such as 'lmp -sf omp'")
    add("--gromacs", type=peer_command, metavar="COMMAND", help="such as gmx")
    add("--mdrun", metavar="FLAGS", help="for GROMACS, in place of those that follow from the mode")
    cases.add_common_options(parser)
    add("--out", type=Path, default=Path("rates.json"), help="is overwritten (rates.json)")
    options = parser.parse_args()
    if options.out.is_dir() or not os.access(options.out.resolve().parent, os.W_OK):
        parser.error(f"cannot write {options.out}")
    on_gpu = shutil.which("nvidia-smi") if options.mode == "auto" else options.mode != "cpu"
    groups = options.cases or [read_cases("gpu" if on_gpu else "cpu")]
    options.cases = [case for group in groups for case in group]
    return options


if __name__ == "__main__":
    chosen = read_options()
    cases.check_files(chosen, [case.name for case in chosen.cases])
    try:
        sys.exit(0 if run_all(chosen) else 1)
    except Failure as failure:
        sys.exit(str(failure))
