"""Timing one case in duomd, in LAMMPS and in GROMACS. A rate is atom-steps a second."""

import argparse
import itertools
import os
import re
import shlex
import subprocess
from pathlib import Path

import cases
import gromacs_twin
from cases import Case, Report

DEBIAN_POTENTIALS = "/usr/share/lammps/potentials"
GROMACS_WARM_UP_STEPS = 100
# Of a twin's potential energy. The two Ewald sums differ by up to 4e-5 of it.
ENERGY_TOLERANCE = 1e-4
# GROMACS sums in float, which costs a large twin up to 1e-3. A small one is checked beside it.
LARGE_ENERGY_TOLERANCE = 1e-2
# Where GROMACS does its pairs, its mesh and its integration, for each mode of duomd.
GROMACS_PLACES = {
    "cpu": ("cpu", "cpu", "cpu"),
    "offload": ("gpu", "cpu", "cpu"),
    "reverse-offload": ("gpu", "cpu", "gpu"),
    "homogeneous": ("gpu", "gpu", "gpu"),
}


class Failure(Exception):
    pass


def output_of(command: list[str], folder: Path, threads: int) -> str:
    defaults = {"LAMMPS_POTENTIALS": DEBIAN_POTENTIALS, "GMX_CUDA_GRAPH": "1"}
    try:
        job = subprocess.run(
            command,
            cwd=folder,
            env=defaults | os.environ | {"OMP_NUM_THREADS": str(threads), "GMX_MAXBACKUP": "-1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error.strerror}") from error
    if job.returncode != 0:
        lines = [f"status {job.returncode} from: {shlex.join(command)}"]
        lines += job.stdout.splitlines()[-3:] + job.stderr.splitlines()[-30:]
        raise Failure("\n    ".join(filter(None, lines)))
    return job.stdout


def last_match(pattern: str, text: str, what: str) -> re.Match[str]:
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    if not matches:
        raise Failure(f"its output has no {what}")
    return matches[-1]


def run_duomd(options: argparse.Namespace, script: Path, case: Case, scratch: Path) -> Report:
    report = scratch / "report.json"
    command = [
        *shlex.split(options.launch),
        *cases.duomd_command(options, script, case, report),
        *["--mode", options.mode, "--precision", options.precision],
    ]
    output_of(command, options.data, options.threads)
    return cases.runs_of(report)[-1]


class Duomd:
    name = "duomd"

    def __init__(self, options: argparse.Namespace, case: Case, scratch: Path) -> None:
        self.options, self.case, self.scratch = options, case, scratch

    def time(self) -> Report:
        script = cases.script_of(self.options, self.case.name)
        run = run_duomd(self.options, script, self.case, self.scratch)
        return {"rate": run["atom_steps_per_second"], "run": run}


class Lammps:
    name = "LAMMPS"

    def __init__(self, options: argparse.Namespace, case: Case, _: Path) -> None:
        script = cases.script_of(options, case.name)
        self.options = options
        self.command = shlex.split(options.lammps) + cases.script_words(script, case)

    def time(self) -> Report:
        screen = output_of(self.command, self.options.data, self.options.threads)
        loop = r"^Loop time of (\S+) on \d+ procs for (\d+) steps with (\d+) atoms"
        seconds, steps, atoms = map(float, last_match(loop, screen, "loop time").groups())
        return {"rate": atoms * steps / seconds, "version": screen.partition("\n")[0]}


class Gromacs:
    """Runs a twin of the state in which duomd's warm-up ends."""

    name = "GROMACS"

    def __init__(self, options: argparse.Namespace, case: Case, scratch: Path) -> None:
        self.options, self.case, self.scratch = options, case, scratch
        self.twin = gromacs_twin.TWINS[case.name]
        self.tolerance = ENERGY_TOLERANCE
        if case.size > self.twin.checked_size:
            self.tolerance = LARGE_ENERGY_TOLERANCE
            small = Case(case.name, self.twin.checked_size, steps=1)
            (scratch / "small").mkdir()
            Gromacs(options, small, scratch / "small").time()
        self.start = self.warm_up(case)
        self.units = gromacs_twin.UNITS[self.start["units"]]
        self.energy = float((scratch / "energy").read_text()) * self.units.energy
        steps = GROMACS_WARM_UP_STEPS + case.steps
        gromacs_twin.write(self.twin, scratch / "data", self.units, self.start["timestep"], steps)
        self.call("grompp")

    def warm_up(self, case: Case) -> Report:
        script = self.scratch / "twin.in"
        script.write_text(
            f'include "{cases.script_of(self.options, case.name)}"\n'
            f'write_data "{self.scratch / "data"}" pair ij\n'
            f'print $(c_thermo_pe:%.12g) file "{self.scratch / "energy"}"\n'
        )
        return run_duomd(self.options, script, case._replace(steps=0), self.scratch)

    def call(self, *words: str) -> None:
        output_of([*shlex.split(self.options.gromacs), *words], self.scratch, self.options.threads)

    def flags(self) -> list[str]:
        if self.options.mdrun is not None:
            return shlex.split(self.options.mdrun)
        pairs, mesh, update = GROMACS_PLACES[self.start["mode"]]
        words = ["-ntmpi", "1", "-nb", pairs, "-update", update]
        return words + (["-pme", mesh, "-notunepme"] if self.twin.ewald else [])

    def time(self) -> Report:
        self.call("mdrun", "-noconfout", "-resetstep", str(GROMACS_WARM_UP_STEPS), *self.flags())
        log = (self.scratch / "md.log").read_text(errors="replace")
        error = first_potential_energy(log) / self.energy - 1
        if not abs(error) <= self.tolerance:
            raise Failure(
                f"at n = {self.case.size} its energy is off by {error:.1e} of duomd's, "
                "so it is no twin"
            )
        ns_per_day = float(last_match(r"^Performance:\s+(\S+)", log, "rate")[1])
        steps_per_second = ns_per_day * 1000 / 86400 / (self.start["timestep"] * self.units.time)
        return {
            "rate": self.start["atoms"] * steps_per_second,
            "version": last_match(r"^GROMACS version:\s+(.*)", log, "version")[1],
            "flags": shlex.join(self.flags()),
            "energy_error": error,
        }


def first_potential_energy(log: str) -> float:
    """The log gives energies in columns of 15 characters, each under its name."""
    lines = log.partition("Energies (kJ/mol)")[2].splitlines()
    for names, values in itertools.pairwise(lines):
        if "Potential" in names:
            end = names.index("Potential") + len("Potential")
            return float(values[end - 15 : end])
    raise Failure("its log has no potential energy")
