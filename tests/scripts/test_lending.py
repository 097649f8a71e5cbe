"""Ranks that take over pair work from each other give the bits of ranks that do not.

Usage: test_lending.py DUOMD STAND_IN MPIEXEC RANKS_FLAG
"""

import os
import re
import sys
import unittest

from jobs import CPU, MPIEXEC, Job

# The first brick has most of the atoms, and the last would by itself rank the types otherwise.
SCRIPT = """
atom_style charge
processors * 1 1
lattice fcc 0.7
region all block 0 16 0 11 0 11
create_box 6 all
create_atoms 1 box
mass * 1
set group all type/ratio 2 0.5 1
region far block 12 16 INF INF INF INF
set region far type 6
group first id 1:7740:9
group second id 2:7740:9
group third id 3:7740:9
set group first type 3 charge 0.1
set group second type 4 charge -0.1
set group third type 5
{pairs}
velocity all create 1.5 7 loop geom
{dynamics}
compute each all pe/atom
thermo_style custom step pe ke press
thermo_modify format float %.17g
thermo 10
dump forces all custom 15 forces.out id fx fy fz c_each
dump_modify forces sort id format float %.17g
if "$(extract_setting(world_size)) > 1" then "balance 0.9 x 0.75 0.87"
run 30
"""
NVE = "fix move all nve\nneigh_modify every 10 check no"
NPT = "fix move all npt temp 1.5 1.5 0.5 iso 1 1 5"


def coefficients(style: str = "") -> str:
    return "\n".join(
        f"pair_coeff {k} {k} {style} {0.6 + k / 10} {1.05 - k / 50}" for k in range(1, 7)
    )


def rows_of(screen: str) -> list[list[float]]:
    rows = re.findall(r"^ +\d+ +(\S+) +(\S+) +(\S+) *$", screen, re.MULTILINE)
    return [[float(value) for value in row] for row in rows]


class Lending(unittest.TestCase):
    def check(self, pairs: str, dynamics: str, precision: str) -> None:
        job = Job(self, SCRIPT.format(pairs=pairs, dynamics=dynamics))
        words = [*CPU, "-in", "in", "--precision", precision]
        alone = rows_of(job.run(*words))
        screen = job.run(*MPIEXEC, "3", *words, "--halo", "staging", "--profile")
        self.assertNotIn("borrowed_lot", screen)
        apart = job.outputs()
        screen = job.run(*MPIEXEC, "3", *words, "--profile")
        self.assertIn("borrowed_lot " if len(os.sched_getaffinity(0)) > 1 else "own_lot ", screen)
        self.assertTrue(job.outputs() == apart)
        self.assertEqual(len(alone), 4)
        tolerance = 1e-10 if precision == "double" else 1e-4
        for row, expected_row in zip(rows_of(screen), alone, strict=True):
            for value, expected in zip(row, expected_row, strict=True):
                self.assertAlmostEqual(value, expected, delta=tolerance)

    def test_a_lone_term(self) -> None:
        self.check(f"pair_style lj/cut 2.5\n{coefficients()}", NVE, "mixed")

    def test_the_virial_and_a_check_on_every_step(self) -> None:
        self.check(f"pair_style lj/cut 2.5\n{coefficients()}", NPT, "double")

    def test_in_a_tilted_box(self) -> None:
        tilt = "change_box all triclinic xy final 3 yz final -2 remap units box"
        self.check(f"pair_style lj/cut 2.5\n{coefficients()}", f"{tilt}\n{NVE}", "double")

    def test_beside_kspace(self) -> None:
        pairs = f"pair_style lj/cut/coul/long 2.5\nkspace_style pppm 1e-4\n{coefficients()}"
        self.check(pairs, NPT, "mixed")

    def test_the_first_style_of_a_hybrid(self) -> None:
        pairs = f"""pair_style hybrid/overlay lj/cut 2.5 coul/cut 2
            pair_coeff * * coul/cut
            pair_coeff * * lj/cut 1 1
            {coefficients("lj/cut")}"""
        self.check(pairs, NVE, "double")

    def test_each_list_is_built_in_eight_lots(self) -> None:
        job = Job(
            self, SCRIPT.format(pairs=f"pair_style lj/cut 2.5\n{coefficients()}", dynamics=NVE)
        )
        screen = job.run(*MPIEXEC, "3", *CPU, "-in", "in", "--profile")
        calls = re.findall(r" (?:build_fans|borrowed_build) +(\d+) ", screen)
        rebuilds = 3  # a list that outgrows its room is built once more, in one piece
        self.assertAlmostEqual(sum(map(int, calls)), 8 * rebuilds, delta=rebuilds)

    def test_a_job_that_stops_and_goes_on_gives_the_same_bits(self) -> None:
        pairs = f"pair_style lj/cut 2.5\n{coefficients()}"
        job = Job(self, SCRIPT.format(pairs=pairs, dynamics=NVE))
        words = [*MPIEXEC, "3", *CPU, "-in", "in"]
        job.finish(*words, every=11)
        whole = job.outputs()
        job.go_back()
        self.assertIn("step 22", job.finish(*words, every=11))
        self.assertTrue(job.outputs() == whole)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
