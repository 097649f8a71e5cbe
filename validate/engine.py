"""Running scripts in duomd or in LAMMPS, and reading back what they measured."""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
Frame = list[list[float]]  # a row for each atom, in the order of their IDs


class RunFailed(Exception):
    """The program has ended with an error."""


def system(name: str, **variables: object) -> str:
    """The commands that build the system of NAME.in, to which a check adds its own."""
    definitions = "".join(f"variable {key} index {value}\n" for key, value in variables.items())
    return definitions + (FOLDER / f"{name}.in").read_text()


def sampling(every: int, *formulas: str) -> str:
    """Commands that fill Output.series, with energies that are totals in any units."""
    lines = [f"variable sample{k} equal {formula}" for k, formula in enumerate(formulas)]
    names = " ".join(f"v_sample{k}" for k in range(len(formulas)))
    lines.append(f'fix samples all ave/time {every} 1 {every} {names} file series format " %.15g"')
    return "\n".join([*lines, "thermo_modify norm no"])


def dumping(every: int, group: str, columns: str) -> str:
    """Commands that fill Output.frames."""
    return f"""dump frames {group} custom {every} frames {columns}
        dump_modify frames sort id format float %.12g"""


@dataclass
class Output:
    series: list[list[float]]  # one for each formula
    frames: list[Frame]


def read_series(path: Path) -> list[list[float]]:
    rows = [line.split()[1:] for line in path.read_text().splitlines() if line[0] != "#"]
    return [list(map(float, column)) for column in zip(*rows, strict=True)]


def read_frames(path: Path) -> list[Frame]:
    frames = []
    for text in path.read_text().split("ITEM: ATOMS")[1:]:
        lines = text.split("ITEM:")[0].splitlines()[1:]
        frames.append([list(map(float, line.split())) for line in lines])
    return frames


@dataclass
class Engine:
    """A command line, which is run on one thread in a scratch folder."""

    command: list[str]

    def with_flags(self, *flags: str) -> "Engine":
        return Engine([*self.command, *flags])

    def run(self, script: str) -> Output:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            shutil.copy(FOLDER.parent / "inputs/water.mol", folder)
            (folder / "in").write_text(script)
            result = subprocess.run(
                [*self.command, "-in", "in", "-log", "none"],
                cwd=folder,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
                capture_output=True,
                text=True,
                check=False,
            )
            if result.returncode != 0:
                raise RunFailed((result.stdout + result.stderr)[-500:])
            series, frames = folder / "series", folder / "frames"
            return Output(
                read_series(series) if series.exists() else [],
                read_frames(frames) if frames.exists() else [],
            )
