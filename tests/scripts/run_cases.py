"""Run input scripts, and check what they print. docs/testing.md describes the cases.

run_cases.py CASE_OR_FOLDER... [--precision mixed] -- mpiexec -n 2 build/duomd --mode cpu
run_cases.py CASE --record -- lmp
"""

import argparse
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from comparison import Mismatch, check_errors, file_errors, parse_results, table_errors

SKIPPED = 77  # CTest's SKIP_RETURN_CODE
SECONDS_FOR_A_RUN = 300
DOUBLE_TOLERANCE = 1e-9
MIXED_TOLERANCE = 1e-3
HIGHEST_CLEAN_STATUS = 125  # above it, the shell or a signal ended the program


class Case:
    """A folder with a script named `in`, whose comments `# rule: value` set the test."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.rules: dict[str, list[str]] = defaultdict(list)
        script = (folder / "in").read_text(errors="replace")
        for rule, value in re.findall(r"^# ([a-z-]+): (.*?)\s*$", script, re.MULTILINE):
            self.rules[rule].append(value)

    def arguments(self) -> list[str]:
        return ["-in", "in", *shlex.split(" ".join(self.rules["args"]))]

    def tolerance(self, precision: str) -> float:
        tolerance = max(map(float, self.rules["tolerance"]), default=DOUBLE_TOLERANCE)
        mixed = max(map(float, self.rules["mixed-tolerance"]), default=MIXED_TOLERANCE)
        return max(tolerance, mixed) if precision == "mixed" else tolerance

    def run(self, command: list[str], scratch: Path) -> tuple[int, str]:
        """Runs in a copy of the folder. Returns the exit status and all that was printed."""
        shutil.copytree(self.folder, scratch, ignore=shutil.ignore_patterns("expected"))
        return execute([*command, "-log", "none"], scratch)


def execute(command: list[str], folder: Path | None = None) -> tuple[int, str]:
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=SECONDS_FOR_A_RUN)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Mismatch(f"no end within {SECONDS_FOR_A_RUN} s") from None
    return process.returncode, output + errors


def check_messages(case: Case, status: int, output: str, also_says: list[str]) -> None:
    if not case.rules["error"]:
        if status != 0:
            raise Mismatch(f"exit status {status}:\n{output}")
    elif not 1 <= status <= HIGHEST_CLEAN_STATUS or output.count("ERROR") != 1:
        raise Mismatch(f"one error is due, but the exit status is {status}:\n{output}")
    for phrases in case.rules["error"] + case.rules["says"] + also_says:
        if not any(phrase.lower() in output.lower() for phrase in phrases.split("|")):
            raise Mismatch(f"the output never says '{phrases}':\n{output}")
    for phrase in case.rules["absent"]:
        if phrase.lower() in output.lower():
            raise Mismatch(f"the output says '{phrase}':\n{output}")


def record(case: Case, command: list[str], scratch: Path, expected: Path) -> None:
    status, output = case.run(command, scratch)
    if status != 0:
        raise Mismatch(f"exit status {status}:\n{output}")
    results = parse_results(output)
    if case.rules["thermo"]:
        results.tables = []
    expected.mkdir(exist_ok=True)
    (expected / "output").write_text(results.text())
    for name in case.rules["file"]:
        shutil.copyfile(scratch / name, expected / name)


def compare(case: Case, output: str, scratch: Path, expected: Path, tolerance: float) -> float:
    """Returns the largest error."""
    got, wanted = parse_results(output), parse_results((expected / "output").read_text())
    if not (wanted.tables or wanted.checks or case.rules["file"]):
        raise Mismatch("the case compares nothing")
    ranges = {n: (float(low), float(high)) for n, low, high in map(str.split, case.rules["range"])}
    errors = list(check_errors(got, wanted, ranges))
    if not case.rules["thermo"]:
        errors += table_errors(got.tables, wanted.tables)
    for name in case.rules["file"]:
        errors += file_errors(scratch / name, expected / name)
    for label, error in errors:
        if not error <= tolerance:
            raise Mismatch(f"{label} (error {error:.1e} > {tolerance:g})")
    return max((error for _, error in errors), default=0.0)


def test(case: Case, options: argparse.Namespace, scratch: Path) -> str:
    expected = case.folder / "expected"
    if options.record:
        scripts = case.rules["reference"]
        arguments = ["-in", scripts[0]] if scripts else case.arguments()
        record(case, options.command + arguments, scratch / "run", expected)
        return "recorded"

    command = [*options.command, "--precision", options.precision, *case.arguments()]
    status, output = case.run(command, scratch / "run")
    check_messages(case, status, output, options.says)
    if case.rules["error"]:
        return "refused"
    if "Tuner timed" in output:
        raise Mismatch("a run was tuned, so its numbers depend on timing; keep it under 300 steps")
    if not expected.exists():
        expected = scratch / "expected"
        plain = [options.serial, "--mode", "cpu", "--precision", "double", *case.arguments()]
        record(case, plain, scratch / "serial", expected)
    tolerance = case.tolerance(options.precision)
    return f"error {compare(case, output, scratch / 'run', expected, tolerance):.1e}"


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, help="cases, or folders of them")
    add("--precision", default="double", choices=["double", "mixed"])
    add("--serial", default=Path("build/duomd"), help="the duomd for cases with no expected/")
    add("--says", action="append", default=[], help="a phrase that every run must print")
    add("--needs-gpu", action="store_true", help="report a skip if the command finds no GPU")
    add("--record", action="store_true", help="the command is LAMMPS: write expected/")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    # The runs are in other folders.
    options.serial = os.path.abspath(options.serial)
    words = sys.argv[split + 1 :]
    options.command = [os.path.abspath(word) if os.path.isfile(word) else word for word in words]
    if not options.command:
        parser.error("give the command to test after --")
    return options


def main() -> int:
    options = read_options()
    if options.needs_gpu:
        _, output = execute([*options.command, "-log", "none"])
        if "needs a GPU" in output:
            print(output)
            return SKIPPED
    cases = [Case(script.parent) for path in options.paths for script in sorted(path.rglob("in"))]
    failures = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                print(f"ok    {case.folder.name}: {test(case, options, Path(scratch))}", flush=True)
            except Mismatch as mismatch:
                failures += 1
                print(f"FAIL  {case.folder.name}: {mismatch}", flush=True)
    print(f"{len(cases) - failures} passed, {failures} failed")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
