"""The benchmark runner reports what it ran, and its twins for GROMACS are the same systems.

Usage: test_rates.py DUOMD
"""

import importlib.util
import itertools
import json
import math
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DUOMD = sys.argv[1]
BENCH = Path(__file__).resolve().parents[2] / "bench"

# Stands in for GROMACS: it keeps the twin, and its log has the energy that it is told.
# One that ends in "x" is a factor on duomd's, for a twin that has a small one beside it.
GMX = """
import pathlib, shutil, sys
shutil.copytree(".", sys.argv[1], dirs_exist_ok=True)
energy = float(sys.argv[2].rstrip("x"))
if sys.argv[2].endswith("x"):
    duomds = float(pathlib.Path("energy").read_text()) * 0.996  # argon's epsilon
    energy = duomds * (energy if pathlib.Path("small").exists() else 1)
pathlib.Path("md.log").write_text(f'''GROMACS version:    0.0
   Energies (kJ/mol)
        LJ (SR)   Coulomb (SR)      Potential    Kinetic En.
    1.00000e+00    0.00000e+00{energy:15.5e}    1.00000e+00
Performance:      864.000        0.028
''')
"""

WATER = f"""
units real
atom_style full
region cell prism 0 20 0 21 0 22 1 2 3
create_box 2 cell bond/types 1 angle/types 1 &
    extra/bond/per/atom 2 extra/angle/per/atom 1 extra/special/per/atom 2
mass 1 16
mass 2 1
molecule water "{BENCH.parent / "inputs" / "water.mol"}"
create_atoms 0 single 5 5 5 mol water 1
create_atoms 0 single 9 5 5 mol water 2
pair_style lj/cut/coul/long 8
kspace_style pppm 1e-2
pair_coeff * * 0.1 1
bond_style harmonic
bond_coeff 1 1000 1.0
angle_style harmonic
angle_coeff 1 100 60
velocity all set 0.001 0 0
run ${{steps}}
"""


class Rates(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def rates(self, *words: str, status: int = 0) -> str:
        command = [sys.executable, "-B", str(BENCH / "rates.py"), "--exe", DUOMD, "--mode", "cpu"]
        job = subprocess.run(
            [*command, "--threads", "1", "--repeat", "1", *words],
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertEqual(job.returncode, status, job.stderr)
        return job.stdout + job.stderr

    def beside_gromacs(self, energy: float | str, *words: str, status: int) -> str:
        gmx = shlex.join([sys.executable, "-c", GMX, str(self.folder / "twin"), str(energy)])
        return self.rates(*words, "--gromacs", gmx, status=status)

    def twin(self, name: str) -> list[str]:
        return (self.folder / "twin" / name).read_text().splitlines()

    def twin_energy(self) -> float:
        """Of Lennard-Jones atoms in a cube, from the twin's files alone."""
        _, _, *atoms, box = self.twin("conf.gro")
        edge = float(box.split()[0])
        cutoff = next(float(line[7:]) for line in self.twin("grompp.mdp") if "rvdw" in line)
        rows = [line.split() for line in self.twin("topol.top") if line[0] == "T"]
        terms = {(row[0], row[1]): (float(row[3]), float(row[4])) for row in rows if len(row) == 5}
        sites = [(line[10:15].strip(), [float(x) for x in line[20:56].split()]) for line in atoms]
        energy = 0.0
        for (i, here), (j, there) in itertools.combinations(sites, 2):
            r = math.hypot(*(math.remainder(a - b, edge) for a, b in zip(here, there, strict=True)))
            c6, c12 = terms[i, j]
            energy += (c12 / r**12 - c6 / r**6) * (r < cutoff)
        return energy

    def test_it_gives_the_median_of_each_program_and_draws_the_table(self) -> None:
        # duomd takes LAMMPS's flags and prints its loop time, so it can be its own peer.
        peer = shlex.join([DUOMD, "--mode", "cpu"])
        table = self.rates("lj:3:7", "--repeat", "3", "--precision", "double", "--lammps", peer)
        self.assertRegex(
            table, r"duomd \| +LAMMPS \| +vs LAMMPS \|\n.*\n\| `lj:3`( +\| +[\d.]+){3}"
        )
        programs = json.loads((self.folder / "rates.json").read_text())["cases"][0]["programs"]
        for result in programs.values():
            self.assertEqual(result["rate"], sorted(run["rate"] for run in result["runs"])[1])
        run = programs["duomd"]["runs"][0]["run"]
        self.assertEqual((run["atoms"], run["steps"], run["precision"]), (108, 7, "double"))
        if importlib.util.find_spec("matplotlib"):
            (self.folder / "table.md").write_text(table)
            plot = [sys.executable, str(BENCH / "plot_rates.py"), "table.md", "chart.svg"]
            subprocess.check_call(plot, cwd=self.folder)
            self.assertIn("LAMMPS", (self.folder / "chart.svg").read_text())

    def test_a_twin_is_timed_only_if_it_has_duomds_energy(self) -> None:
        self.assertIn("is no twin", self.beside_gromacs(-1, "mixture:3:1", status=1))
        self.beside_gromacs(self.twin_energy(), "mixture:3:1", status=0)
        programs = json.loads((self.folder / "rates.json").read_text())["cases"][0]["programs"]
        picoseconds_a_step = 0.005 * 2.15645  # argon's unit of time
        self.assertAlmostEqual(programs["GROMACS"]["rate"], 108 * 10 / picoseconds_a_step, delta=9)

    def test_a_large_twin_is_checked_by_a_small_one(self) -> None:
        self.assertRegex(self.beside_gromacs(-1, "lj:21:1", status=1), "n = 20 .* is no twin")
        self.assertEqual(int(self.twin("conf.gro")[1]), 4 * 20**3)

    def test_a_large_twin_may_be_off_by_the_rounding_of_its_sum_and_no_more(self) -> None:
        self.beside_gromacs("1.001x", "lj:21:1", status=0)
        self.assertRegex(self.beside_gromacs("1.1x", "lj:21:1", status=1), "n = 21 .* is no twin")

    def test_the_twin_of_water_is_rigid_and_keeps_its_tilts_and_velocities(self) -> None:
        (self.folder / "water.in").write_text(WATER)
        self.beside_gromacs(-1, "water:1:1", "--scripts", ".", status=1)
        topology, frame = self.twin("topol.top"), self.twin("conf.gro")
        self.assertLessEqual({"1 T1 1 M T1 1 -0.8476", "1 1 0.10000000 0.10000000"}, set(topology))
        self.assertEqual(topology[-1], "M0 2")
        self.assertEqual([*map(float, frame[2][56:].split())], [0.1, 0, 0])
        self.assertEqual([*map(float, frame[-1].split())], [2, 2.1, 2.2, 0, 0, 0.1, 0, 0.2, 0.3])

    def test_a_missing_file_is_named_with_its_source_before_anything_runs(self) -> None:
        message = self.rates("lj:3:1", "water:1:1", "ljj:3:1", status=1)
        self.assertRegex(message, r"^data.spce is not in .* examples/rdf-adf .*\n.*no script.*ljj")
        self.assertIn("NAME:N:STEPS", self.rates("lj:3", status=2))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
