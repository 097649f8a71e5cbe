"""Has MDAnalysis and ASE open duomd's files, and checks the atoms and the cell that they find.

The atoms feel no forces, so their paths are known. It skips without the readers, unless
DUOMD_REQUIRE_READERS is set.

usage: check_readers.py COMMAND...
"""

import os
import subprocess
import sys
import tempfile
import warnings
from typing import Any

SKIPPED = 77

try:
    import ase.geometry
    import ase.io
    import h5py  # noqa: F401 (MDAnalysis reads H5MD with it)
    import MDAnalysis
    import numpy
    from numpy.testing import assert_allclose
except ImportError as missing:
    print(missing)
    sys.exit(1 if os.environ.get("DUOMD_REQUIRE_READERS") else SKIPPED)

# Listed out of order, so that the files must sort them. No atom leaves the box.
ATOMS = {
    3: (1, (9.0, 2.0, 7.5), (-0.02, 0.01, 0.0)),
    1: (2, (3.0, 4.0, 5.0), (0.01, 0.02, 0.03)),
    4: (1, (6.0, 9.0, 2.0), (0.0, -0.03, 0.02)),
    2: (2, (11.0, 7.0, 11.0), (0.005, 0.0, -0.01)),
}
SYMBOLS = ["Cl", "Cl", "Na", "Na"]
START, VELOCITIES = (numpy.array([ATOMS[atom][k] for atom in sorted(ATOMS)]) for k in (1, 2))
STEPS, TIMESTEP_FS = [0, 10, 20, 30], 2.0
TOLERANCE = 1e-4  # text has six digits

SCRIPT = """
units {units}
read_data start.data
pair_style zero 3.0
pair_coeff * *
timestep {timestep}
fix move all nve
dump 1 all atom 10 atom.lammpstrj
dump 2 all custom 10 custom.lammpstrj.gz id type element x y z vx vy vz
dump_modify 2 element Na Cl
dump 3 all dcd 10 out.dcd
dump 4 all h5md 10 out.h5md position image velocity species {force}
dump 5 all extxyz 10 out.xyz
dump_modify 5 element Na Cl
dump 6 all cfg 30 out.*.cfg mass type xs ys zs
dump_modify 6 element Na Cl
run 15
run 15
write_data end.data
"""


def simulate(command: list[str], units: str, cell: Any) -> None:
    time_unit_fs = {"real": 1, "metal": 1000}[units]
    lines = ["Four ions\n", "4 atoms", "2 atom types"]
    lines += [f"0 {cell[k, k]} {axis}lo {axis}hi" for k, axis in enumerate("xyz")]
    if cell[1, 0]:
        lines.append(f"{cell[1, 0]} {cell[2, 0]} {cell[2, 1]} xy xz yz")
    lines += ["\nMasses\n", "1 22.99", "2 35.45", "\nAtoms\n"]
    lines += [f"{atom} {kind} {x} {y} {z}" for atom, (kind, (x, y, z), _) in ATOMS.items()]
    lines.append("\nVelocities\n")
    for atom, (_, _, velocity) in ATOMS.items():
        lines.append(f"{atom} " + " ".join(str(part * time_unit_fs) for part in velocity))
    with open("start.data", "w") as data, open("in", "w") as script:
        data.write("\n".join(lines) + "\n")
        force = "force" if units == "real" else ""  # MDAnalysis knows no force in eV
        script.write(SCRIPT.format(units=units, timestep=TIMESTEP_FS / time_unit_fs, force=force))
    subprocess.run([*command, "-in", "in", "-screen", "none"], check=True)


def check_frames(name: str, frames: list[tuple[Any, Any]], steps: list[int], cell: Any) -> None:
    """A frame is its positions, and the lengths and angles of its cell."""
    assert len(frames) == len(steps), f"{name} has {len(frames)} frames"
    for (positions, shape), step in zip(frames, steps, strict=True):
        expected = START + step * TIMESTEP_FS * VELOCITIES
        assert_allclose(positions, expected, atol=TOLERANCE, err_msg=name)
        assert_allclose(shape, ase.geometry.cell_to_cellpar(cell), atol=TOLERANCE, err_msg=name)


def check_mdanalysis(cell: Any) -> None:
    formats = {
        "atom.lammpstrj": "LAMMPSDUMP",
        "custom.lammpstrj.gz": "LAMMPSDUMP",
        "out.dcd": "DCD",
        "out.h5md": "H5MD",
    }
    universe = MDAnalysis.Universe("end.data", atom_style="id type x y z")
    check_frames("end.data", [(universe.atoms.positions, universe.dimensions)], STEPS[-1:], cell)
    for name, file_format in formats.items():
        universe.load_new(name, format=file_format)
        frames = [(ts.positions.copy(), ts.dimensions.copy()) for ts in universe.trajectory]
        check_frames(name, frames, STEPS, cell)

    # MDAnalysis converts to Angstroms and picoseconds by the units in the file.
    last = MDAnalysis.Universe("out.h5md").trajectory[-1]
    assert_allclose(last.velocities, VELOCITIES * 1000, atol=TOLERANCE)
    assert_allclose(last.time, STEPS[-1] * TIMESTEP_FS / 1000, rtol=TOLERANCE)
    assert last.data["step"] == STEPS[-1]


def check_ase(cell: Any) -> None:
    files = {
        "custom.lammpstrj.gz": ("lammps-dump-text", STEPS),
        "out.xyz": ("extxyz", STEPS),
        "out.30.cfg": ("cfg", STEPS[-1:]),
    }
    for name, (file_format, steps) in files.items():
        images = ase.io.read(name, ":", format=file_format)
        check_frames(name, [(i.positions, i.cell.cellpar()) for i in images], steps, cell)
        assert images[-1].get_chemical_symbols() == SYMBOLS, name


def main() -> None:
    warnings.simplefilter("ignore")  # the readers remark on what a format cannot hold
    upright = numpy.diag([14.0, 12.0, 13.0])
    tilted = upright + numpy.array([[0, 0, 0], [2.0, 0, 0], [-1.0, 1.5, 0]])
    for units, cell in (("real", tilted), ("metal", upright)):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            simulate(sys.argv[1:], units, cell)
            check_mdanalysis(cell)
            check_ase(cell)


if __name__ == "__main__":
    main()
