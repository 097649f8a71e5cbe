#!/usr/bin/env python3
"""Check duomd's physics against theory, NIST and LAMMPS, and print a table in Markdown.

docs/validation.md describes the checks. The exit status is 1 if any of them fails.
"""

import argparse
import os
import resource
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import measurements
from checks import SECTIONS, Check, Finding
from engine import Engine, RunFailed


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return os.path.abspath(path)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("duomd", type=program)
    parser.add_argument("--mode", default="cpu")
    parser.add_argument("--precision", default="mixed")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--only", choices=SECTIONS, action="append", help="run just this section")
    parser.add_argument("--record", type=program, metavar="LMP", help="write lammps.json anew")
    return parser.parse_args()


def findings_of(check: Check, engine: Engine) -> list[Finding]:
    try:
        return list(check(engine))
    except RunFailed as failure:
        last_line = str(failure).strip().rpartition("\n")[2]
        return [Finding("a run", last_line, "no error", holds=False)]


def print_row(section: str, finding: Finding) -> None:
    verdict = "ok" if finding.holds else "FAILED"
    cells = [section, finding.name, finding.measured, finding.expected, finding.deviation, verdict]
    print("|", " | ".join(cells), "|", flush=True)


def validate(engine: Engine, sections: list[str], jobs: int) -> bool:
    started = time.monotonic()
    print("| section | what | measured | expected | off by | |\n|---|---|--:|--:|--:|---|")
    checks = [(section, check) for section in sections for check in SECTIONS[section]]
    verdicts = []
    with ThreadPoolExecutor(jobs) as pool:
        results = pool.map(lambda entry: findings_of(entry[1], engine), checks)
        for (section, _), findings in zip(checks, results, strict=True):
            for finding in findings:
                print_row(section, finding)
                verdicts.append(finding.holds)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"\n{sum(verdicts)} of {len(verdicts)} hold. That took {time.monotonic() - started:.0f} s,"
        f" and {usage.ru_utime + usage.ru_stime:.0f} s of processor time."
    )
    return all(verdicts)


def main() -> int:
    options = read_options()
    flags = ["--mode", options.mode, "--precision", options.precision, "--tune", "off"]
    engine = Engine([options.duomd, *flags])
    if options.record:
        measurements.record(Engine([options.record, "-suffix", "opt"]), engine)
        return 0
    return 0 if validate(engine, options.only or list(SECTIONS), options.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
