"""Writes a benchmark's system for GROMACS, from the data file that duomd wrote of it.

The formats are those of the GROMACS reference manual. Its units are nm, ps, kJ/mol, u and e.
"""

import itertools
import math
from pathlib import Path
from typing import NamedTuple


class Units(NamedTuple):
    """A script's units, in those of GROMACS."""

    length: float
    energy: float
    mass: float
    time: float


def reduced_units(sigma: float, epsilon: float, mass: float) -> Units:
    return Units(sigma, epsilon, mass, time=sigma * (mass / epsilon) ** 0.5)


UNITS = {
    "real": Units(length=0.1, energy=4.184, mass=1, time=1e-3),
    "metal": Units(length=0.1, energy=96.48533212, mass=1, time=1),
    "lj": reduced_units(sigma=0.3405, epsilon=0.996, mass=39.948),  # argon
}


class Twin(NamedTuple):
    """What a data file does not say."""

    temperature: float | None = None  # of the thermostat
    # PME's erfc at the cutoff, and its mesh spacing, for about the script's force accuracy.
    ewald: tuple[float, float] | None = None
    # The largest n at which GROMACS's energy, a running sum of floats, is fit to check a twin by.
    checked_size: int = 1


WATER = Twin(temperature=300, ewald=(1e-4, 0.16))
TWINS = {
    "lj": Twin(checked_size=20),
    "mixture": Twin(checked_size=20),
    "water": WATER,
    "tilted-water": WATER,
    "phosphate": Twin(temperature=400, ewald=(1e-5, 0.12)),
}


class Atom(NamedTuple):
    type: int
    charge: float
    position: list[float]
    velocity: list[float]


Sections = dict[str, list[list[str]]]


def read_sections(data_file: Path) -> Sections:
    """The rows of each section, in words. Those before the first are under 'Header'."""
    sections: Sections = {"Header": []}
    rows = sections["Header"]
    with data_file.open() as lines:
        for line in itertools.islice(lines, 1, None):
            if line[0].isalpha():
                rows = sections.setdefault(line.partition("#")[0].strip(), [])
            elif words := line.split():
                rows.append(words)
    return sections


def read_atoms(sections: Sections) -> list[Atom]:
    """In the order of their ids. A row is: id [molecule] type [charge] x y z ix iy iz."""
    velocities = {row[0]: row[1:] for row in sections["Velocities"]}
    atoms = []
    for row in sorted(sections["Atoms"], key=lambda row: int(row[0])):
        kind, charge = row[-8:-6] if len(row) > 8 else (row[1], "0")
        position, velocity = map(float, row[-6:-3]), map(float, velocities[row[0]])
        atoms.append(Atom(int(kind), float(charge), list(position), list(velocity)))
    return atoms


def read_molecules(sections: Sections) -> list[list[Atom]]:
    """A system with bonds is water, oxygen first. Single atoms are sorted, since a topology lists
    runs of like molecules."""
    atoms = read_atoms(sections)
    if "Bonds" in sections:
        return [atoms[first : first + 3] for first in range(0, len(atoms), 3)]
    return [[atom] for atom in sorted(atoms, key=lambda atom: (atom.type, atom.charge))]


def box_line(header: list[list[str]], units: Units) -> str:
    """The vectors a, b and c, as ax by cz ay az bx bz cx cy."""
    edges = [float(row[1]) - float(row[0]) for row in header if row[-1].endswith("hi")]
    xy, xz, yz = next((map(float, row[:3]) for row in header if row[-1] == "yz"), (0, 0, 0))
    return " ".join(f"{value * units.length:.7f}" for value in (*edges, 0, 0, xy, 0, xz, yz))


def coordinates(sections: Sections, molecules: list[list[Atom]], units: Units) -> list[str]:
    """A .gro file. Its numbers wrap at five digits."""
    lines: list[str] = []
    for residue, molecule in enumerate(molecules, start=1):
        for atom in molecule:
            number = len(lines) + 1
            lines.append(
                f"{residue % 100000:5}{'M':5}{f'T{atom.type}':>5}{number % 100000:5}"
                + "".join(f"{x * units.length:12.7f}" for x in atom.position)
                + "".join(f"{v * units.length / units.time:12.8f}" for v in atom.velocity)
            )
    return ["twin", str(len(lines)), *lines, box_line(sections["Header"], units)]


def force_field(sections: Sections, units: Units) -> list[str]:
    """Every pair is given, as C6 and C12, so no mixing rule applies."""
    lines = ["[ defaults ]", "1 1", "[ atomtypes ]"]
    lines += [f"T{kind} {float(mass) * units.mass} 0 A 0 0" for kind, mass in sections["Masses"]]
    lines.append("[ nonbond_params ]")
    for i, j, epsilon, sigma, _ in sections["PairIJ Coeffs"]:
        depth, width = float(epsilon) * units.energy, float(sigma) * units.length
        lines.append(f"T{i} T{j} 1 {4 * depth * width**6:.10g} {4 * depth * width**12:.10g}")
    return lines


def rigid_water(sections: Sections, units: Units) -> list[str]:
    bond = float(sections["Bond Coeffs"][0][2]) * units.length
    angle = math.radians(float(sections["Angle Coeffs"][0][2]))
    return [
        *["[ settles ]", f"1 1 {bond:.8f} {2 * bond * math.sin(angle / 2):.8f}"],
        *["[ exclusions ]", "1 2 3", "2 1 3", "3 1 2"],
    ]


def topology(sections: Sections, molecules: list[list[Atom]], units: Units) -> list[str]:
    lines, counts = force_field(sections, units), []
    kinds = ([(atom.type, atom.charge) for atom in molecule] for molecule in molecules)
    for index, (sites, alike) in enumerate(itertools.groupby(kinds)):
        lines += ["[ moleculetype ]", f"M{index} 0", "[ atoms ]"]
        lines += [f"{k} T{kind} 1 M T{kind} {k} {q}" for k, (kind, q) in enumerate(sites, start=1)]
        if len(sites) > 1:
            lines += rigid_water(sections, units)
        counts.append(f"M{index} {sum(1 for _ in alike)}")
    return [*lines, "[ system ]", "twin", "[ molecules ]", *counts]


def parameters(twin: Twin, cutoff: float, timestep: float, steps: int) -> list[str]:
    """The potentials are cut and not shifted, as in the scripts, so that energies compare."""
    settings: dict[str, object] = {
        "integrator": "md",
        "dt": timestep,
        "nsteps": steps,
        "continuation": "yes",
        "nstcomm": steps,
        "nstcalcenergy": steps,
        "nstenergy": steps,
        "nstlog": steps,
        "nstlist": 20,
        "rvdw": cutoff,
        "rcoulomb": cutoff,
        "vdw-modifier": "none",
        "coulomb-modifier": "none",
    }
    if twin.ewald:
        tolerance, spacing = twin.ewald
        settings |= {"coulombtype": "PME", "ewald-rtol": tolerance, "fourierspacing": spacing}
    if twin.temperature:
        settings |= {"tcoupl": "v-rescale", "tc-grps": "System", "tau-t": 1}
        settings |= {"ref-t": twin.temperature, "ld-seed": 4242}
    return [f"{name} = {value}" for name, value in settings.items()]


def write(twin: Twin, data_file: Path, units: Units, timestep: float, steps: int) -> None:
    """Writes conf.gro, topol.top and grompp.mdp beside a file from `write_data FILE pair ij`."""
    sections = read_sections(data_file)
    molecules = read_molecules(sections)
    cutoff = float(sections["PairIJ Coeffs"][0][-1]) * units.length
    files = {
        "conf.gro": coordinates(sections, molecules, units),
        "topol.top": topology(sections, molecules, units),
        "grompp.mdp": parameters(twin, cutoff, timestep * units.time, steps),
    }
    for name, lines in files.items():
        data_file.with_name(name).write_text("\n".join(lines) + "\n")
