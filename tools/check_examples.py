#!/usr/bin/env python3
"""Run LAMMPS's example scripts, cut short, in duomd and in LAMMPS, and compare their energies.

The verdict rests on the first thermo row. The first difference after it is only noted, since
random forces part the two runs.
"""

import argparse
import functools
import gzip
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

SCRIPT_NAME = re.compile(r"in[._-].*|in[23]d\..*|.*\.(in|lmp)")
CUTS = (10, 100, 2000)  # steps; a longer cut serves where LAMMPS misses an average after a shorter
LENGTH = re.compile(  # of a run or a minimisation, perhaps in a quoted command
    rb'(?m)((?:^|")[ \t]*(?:run|minimize\s+\S+\s+\S+)[ \t]+)(\$\(.*\)|[^\s"]+)([ \t]+upto)?'
)
TOLERANCE = 1e-4  # relative; LAMMPS tabulates its real-space Ewald term
ENERGY = re.compile(r"E_\w+|\w+Eng")
CLOCK = re.compile(r"CPU\w*|[ST]/CPU|TimeoutLeft")
UNKNOWN = re.compile(r"unknown (command|[\w ]*style) '[^']*'")
HARMLESS_SHELL = re.compile(r'shell "?(mkdir|rm|rm -f)( \w[\w.*-]*)+"?')
STYLE_POSITION = {"fix": 3, "compute": 3, "dump": 3, "region": 2, "variable": 2}
BOX = "atom_style full\nregion box block 0 1 0 1 0 1\ncreate_box 1 box\n"

Edit = Callable[[bytes], bytes]
Row = dict[str, float]
Outcome = tuple[str, str]  # what a program printed, and its error or ""


def commands(script: Path, folder: Path) -> Iterator[list[str]]:
    """The words of each command, those of included files too."""
    text = re.sub(r'""".*?"""', "", script.read_text(errors="replace"), flags=re.DOTALL)
    for line in re.sub(r"&[ \t]*\n", " ", text).splitlines():
        words = line.split("#")[0].split()
        if words:
            yield words
        if words[:1] == ["include"] and (folder / words[-1]).is_file():
            yield from commands(folder / words[-1], folder)


def is_script(path: Path) -> bool:
    if not (path.is_file() and SCRIPT_NAME.fullmatch(path.name)):
        return False
    signs = ("create_box", "read_data", "read_restart", "run", "minimize")
    return any(words[0] in signs for words in commands(path, path.parent))


def probes(words: list[str]) -> Iterator[str]:
    """Short scripts that duomd refuses as unknown if it lacks this command or one of its styles."""
    position = 1 if words[0].endswith("_style") else STYLE_POSITION.get(words[0], 0)
    if 0 < position < len(words):
        lead = [words[0], "1", "all"][:position]
        hybrid = words[position].startswith("hybrid") and words[0] != "atom_style"
        parts = [word for word in words[2:] if hybrid and "/" in word and "." not in word]
        for style in (words[position], *parts):
            yield ("" if words[0] == "atom_style" else BOX) + " ".join([*lead, style])
    elif words[0] != "shell":
        yield words[0]


@functools.cache
def refusal(duomd: Path, probe: str) -> str:
    if "$" in probe:
        return ""
    command = [str(duomd), "-log", "none", "--mode", "cpu"]
    result = subprocess.run(command, input=probe, capture_output=True, text=True, check=False)
    unknown = UNKNOWN.search(result.stdout + result.stderr)
    return unknown[0].removeprefix("unknown ") if unknown else ""


def reaches_outside(words: list[str]) -> bool:
    line = " ".join(words)
    has_shell = re.search(r"""(^|["'])(shell|python) """, line)
    return bool(has_shell and not HARMLESS_SHELL.fullmatch(line) or re.search(r" [/~]\w", line))


def cut_short(text: bytes, steps: int) -> bytes:
    def cut(match: re.Match[bytes]) -> bytes:
        is_short = match[2].isdigit() and int(match[2]) <= steps and not match[3]
        return match[0] if is_short else match[1] + b"%d" % steps

    return LENGTH.sub(cut, text)


def with_new_names(text: bytes) -> bytes:
    """LAMMPS has dropped the old names of ReaxFF's styles."""
    return re.sub(rb"reax/c\b|(?<=qeq/)reax\b", b"reaxff", text)


def copy_inputs(script: Path, scratch: Path, edit: Edit) -> Path:
    """Copies the script's folder, and the files above it that it names. Returns the new folder."""
    named = (word for words in commands(script, script.parent) for word in words)
    above = [script.parent / word for word in named if word.startswith("../")]
    for source in filter(Path.is_file, [*script.parent.rglob("*"), *above]):
        copy = scratch / os.path.normpath(source).lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        content = source.read_bytes()
        if source.suffix == ".gz":
            copy.with_suffix("").write_bytes(gzip.decompress(content))
        copy.write_bytes(content if b"\0" in content else edit(content))
    return scratch / str(script.parent).lstrip("/")


def run(program: list[str], script: Path, edit: Edit, seconds: int) -> Outcome:
    """A time-out is no error once there are rows: it is how long loops end."""
    command = ["timeout", "-s", "KILL", str(seconds), *program, "-nonbuf", "-in", script.name]
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_inputs(script, Path(scratch), edit)
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    output = (result.stdout + result.stderr).decode(errors="replace")
    if result.returncode == -signal.SIGKILL:
        return output, "" if rows(output) else "timed out"
    error = re.search(r"^ERROR.*", output, re.MULTILINE)
    return output, error[0] if error else f"status {result.returncode}" if result.returncode else ""


def run_reference(options: argparse.Namespace, script: Path, steps: int) -> Outcome:
    def edit(text: bytes) -> bytes:
        return with_new_names(cut_short(text, steps))

    key = hashlib.sha256(bytes(options.lmp) + bytes(script) + edit(script.read_bytes()))
    cached = options.cache / f"{key.hexdigest()}-{steps}"
    if not cached.exists():
        cached.write_text(json.dumps(run([str(options.lmp)], script, edit, options.timeout)))
    output, error = json.loads(cached.read_text())
    return output, error


def rows(output: str) -> list[Row]:
    found: list[Row] = []
    for table in re.findall(r"Per MPI rank memory.*?\n(.*?)(?:Loop time of|\Z)", output, re.DOTALL):
        for block in re.split(r"-+ Step", table)[1:]:  # thermo_style multi
            pairs = re.findall(r"(\S+) *= *(-?\d\S*)", block)
            found.append({name: float(value) for name, value in pairs})
        header, *lines = (line.split() for line in table.split("\n"))
        for words in lines:
            if words and len(words) == len(header) and re.fullmatch(r"[-+.\de]+", "".join(words)):
                found.append(dict(zip(header, map(float, words), strict=True)))
    return found


def difference(ours: Row, theirs: Row, names: list[str]) -> str:
    for name in names:
        value, expected = ours.get(name, float("nan")), theirs[name]
        if not abs(value - expected) <= TOLERANCE * abs(expected) + 1e-9:
            return f"{name} is {value}, not {expected}"
    return ""


def compare(ours: list[Row], theirs: list[Row]) -> tuple[str, str]:
    for index, (row, expected) in enumerate(zip(ours or [{}], theirs, strict=False)):
        names = [name for name in expected if not CLOCK.fullmatch(name)]
        energies = [name for name in names if ENERGY.fullmatch(name)] or names
        if index == 0 and (found := difference(row, expected, energies)):
            return "differs", found
        if found := difference(row, expected, names):
            return "agrees", f"but in row {index + 1} of {len(theirs)}, {found}"
    return "agrees", "" if theirs else "(prints no thermo rows)"


def judge(options: argparse.Namespace, script: Path) -> tuple[str, str]:
    lines = list(commands(script, script.parent))
    lacking = {refusal(options.duomd, probe) for words in lines for probe in probes(words)} - {""}
    if lacking:
        return "lacking", ", ".join(sorted(lacking))
    if any(map(reaches_outside, lines)):
        return "skipped", "it may reach outside its folder"
    for steps in CUTS:
        expected, reference_error = run_reference(options, script, steps)
        if not reference_error or not rows(expected):
            break
    duomd = [str(options.duomd), "--mode", "cpu", "--precision", "double"]
    output, error = run(duomd, script, lambda text: cut_short(text, steps), options.timeout)
    if unknown := UNKNOWN.search(error):
        return "lacking", unknown[0].removeprefix("unknown ")
    if reference_error:
        return "no reference", f"{reference_error}; {error or 'duomd runs it'}"
    return ("fails", error) if error else compare(rows(output), rows(expected))


def absolute(text: str) -> Path:
    return Path(shutil.which(text) or text).absolute()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("duomd", "lmp", "examples"):
        parser.add_argument(name, type=absolute)
    parser.add_argument("--only", default="", help="a regular expression for the scripts' paths")
    parser.add_argument("--timeout", type=int, default=60, help="seconds for each program")
    parser.add_argument("--cache", type=absolute, default="build/example-references")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ.setdefault("LAMMPS_POTENTIALS", str(options.examples.parent / "potentials"))
    counts: Counter[str] = Counter()
    for script in sorted(options.examples.rglob("*")):
        name = str(script.relative_to(options.examples))
        if re.search(options.only, name) and is_script(script):
            verdict, detail = judge(options, script)
            counts[verdict] += 1
            print(f"{verdict:12} {name}  {detail}".rstrip(), flush=True)
    print(f"{counts.total()} scripts:", ", ".join(f"{n} {v}" for v, n in counts.most_common()))
    return 1 if counts["differs"] or counts["fails"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
