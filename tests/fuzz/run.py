#!/usr/bin/env python3
"""Run fuzzers in turn, each for some seconds of processor time: run.py BUILD SECONDS [NAME...]

Each works in BUILD/fuzzing/NAME, where its corpus is kept from run to run. It has its seeds afresh
from this repository. The first finding ends the run, and its input is left in findings/.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LONGEST_SEED = 4096  # bytes
FLAGS = [f"-max_len={LONGEST_SEED}", "-rss_limit_mb=2048", "-artifact_prefix=findings/"]
FLAGS += ["-entropic_scale_per_exec_time=1", "-mutate_depth=3", "-print_final_stats=1"]
ENVIRONMENT = {
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
    "HWLOC_COMPONENTS": "-pci",  # a plug-in of MPI's that leaks
    "UCX_ERROR_SIGNALS": "",  # another, which would take crashes from the sanitizer
}


def files(*patterns: str) -> list[Path]:
    folders = (ROOT / "inputs", ROOT / "tests")
    return sorted(
        path for folder in folders for pattern in patterns for path in folder.rglob(pattern)
    )


def texts(*patterns: str) -> list[str]:
    return [path.read_text(errors="replace") for path in files(*patterns)]


def companions(folder: Path) -> dict[str, Path]:
    """The files that a folder's scripts read, by names that no other folder's have."""
    return {f"{folder.name}-{path.name}": path for path in folder.glob("*.*")}


def case_scripts() -> Iterator[str]:
    for path in files("in", "*.in"):
        text = re.sub(r"(?m)^#.*\n", "", path.read_text(errors="replace"))
        for name, companion in companions(path.parent).items():
            text = text.replace(f" {companion.name}", f" {name}")
        yield text


def test_strings() -> Iterator[str]:
    for text in texts("test_*.c"):
        joined = re.sub(r'"\s*\n\s*"', "", text)
        for literal in re.findall(r'"((?:[^"\\\n]|\\.)+)"', joined):
            yield literal.replace("\\n", "\n").replace('\\"', '"')


def usages() -> list[str]:
    return re.findall(r"(?m)^    (\w.*)", (ROOT / "docs/reference.md").read_text())


def scripts() -> list[str]:
    """The cases, and each piece of script in the unit tests, put before a small system's run."""
    commands = {usage.split()[0] for usage in usages()}
    pieces = {text for text in test_strings() if text.partition(" ")[0] in commands}
    system = (ROOT / "tests/fuzz/seeds/small.in").read_text().removesuffix("run 4\n")
    return [
        *case_scripts(),
        *(f"{'' if 'create_box' in piece else system}{piece}\nrun 4\n" for piece in pieces),
    ]


def formulas() -> list[str]:
    pattern = r"(?m)^variable \w+ (?:equal|atom|vector) +(.*)|\$(\(.*\))|^if \"(.*?)\""
    found = ["".join(groups).strip('"') for groups in re.findall(pattern, "\n".join(scripts()))]
    return found + [text for text in test_strings() if re.fullmatch(r"\S*[(^]\S*", text)]


def force_fields() -> list[str]:
    """Each also without the rows of two numbers, which only `lgvdw yes` takes."""
    whole = texts("*.ffield")
    return whole + [re.sub(r"(?m)^[\d.]+ [\d.]+\n", "", text) for text in whole]


SEEDS: dict[str, Callable[[], list[str]]] = {
    "formula": lambda: formulas() + "".join(texts("*.formulas")).splitlines(),
    "molecule": lambda: texts("*.mol"),
    "ffield": force_fields,
    "data": lambda: texts("*.data"),
    "script": scripts,
}


def prepare(name: str, folder: Path) -> None:
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    for part in ("seeds", "corpus", "findings"):
        (folder / part).mkdir(parents=True, exist_ok=True)
        if os.geteuid() == 0:
            shutil.chown(folder / part, "nobody")
    seeds = sorted(set(SEEDS[name]()))
    for number, seed in enumerate(seeds):
        (folder / "seeds" / str(number)).write_text(seed)
    phrases = {line for seed in seeds for line in seed[:LONGEST_SEED].splitlines()}
    if name == "script":
        phrases |= {" ".join(re.findall(r"[\w/]+", usage)) for usage in usages()}
        for case in {path.parent for path in files("in", "*.in")}:
            for copy, companion in companions(case).items():
                shutil.copyfile(companion, folder / copy)
    (folder / "phrases").write_text("\n".join(sorted(phrases)))


def processor_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def survives(build: Path, name: str, seconds: float) -> bool:
    folder = build / "fuzzing" / name
    prepare(name, folder)
    used = 0.0
    with (folder / "log").open("w") as log:
        fuzzer = subprocess.Popen(
            [build / "tests/fuzz" / f"fuzz_{name}", *FLAGS, "corpus", "seeds"],
            cwd=folder,
            env=ENVIRONMENT | dict(os.environ),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        while fuzzer.poll() is None:
            used = processor_seconds(fuzzer.pid)
            if used >= seconds:
                fuzzer.send_signal(signal.SIGUSR1)  # to stop after the present input
            time.sleep(1)
    ending = (folder / "log").read_text(errors="replace").rpartition(" cov: ")[2]
    if fuzzer.returncode != 0:
        print(f"{ending}\n{name}: a finding after {used:.0f} s, in {folder}", flush=True)
        return False
    edges = ending.split()[0]
    inputs = re.findall(r"number_of_executed_units: (\d+)", ending)[0]
    print(f"{name}: survived {used:.0f} s and {inputs} inputs; {edges} edges covered", flush=True)
    return True


def main(build: str, seconds: str, *names: str) -> int:
    folder = Path(build).resolve()
    return 0 if all(survives(folder, name, float(seconds)) for name in names or SEEDS) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
