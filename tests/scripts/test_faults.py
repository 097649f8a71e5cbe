"""Tests of jobs that blow up, run out of disk or memory, or ask for more than the limits.

usage: test_faults.py DUOMD DUOMD_STAND_IN MPIEXEC...
"""

import math
import os
import unittest

from jobs import CPU, DEVICE, MPIEXEC, STOPPED, Job

CHECKPOINTS = ["--checkpoint", "job.ck", "--checkpoint-every", "20steps"]
CRYSTAL = """atom_style charge
lattice sc 0.8
region cell block 0 6 0 5 0 5
create_box 1 cell
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
fix move all nve
"""
MICRO = """units micro
lattice fcc 0.0005
region cell block 0 4 0 4 0 4
create_box 1 cell
create_atoms 1 box
mass 1 1e-12
pair_style lj/cut 0.001
pair_coeff 1 1 1e-9 0.0003
"""
MESH = """set atom 1 charge 1
set atom 2 charge -1
pair_style lj/cut/coul/long 2.5
pair_coeff 1 1 1 1
kspace_style pppm 1e-3
kspace_modify mesh {0} {0} {0}
run 0"""
# Holds the process to 20 MB more than it has.
STARVE = (
    "prlimit --pid $1 --as=$(awk '/VmSize/ {printf \"%.0f\", 1024 * $2 + 2e7}' /proc/$1/status)"
)


class Faults(unittest.TestCase):
    def the_error(self, job: Job, *words: str) -> str:
        screen = job.run(*words, status=1)
        self.assertEqual(screen.count("ERROR"), 1, screen)
        return screen.partition("ERROR: ")[2].splitlines()[0]

    def test_names_the_pair_behind_a_blow_up(self) -> None:
        """It lies across a periodic face, and so on two ranks. All its neighbours are hit too."""
        script = CRYSTAL + (
            "create_atoms 1 single -0.03 0 0 remap yes units box\n"
            "neigh_modify every 10 check no\n"
            "run 100"
        )
        for program in CPU, [*MPIEXEC, "2", *DEVICE]:
            job = Job(self, script)
            error = self.the_error(job, *program, "-in", "in")
            self.assertRegex(error, r"^in:12: step \d+: .* At step 0, atom 1 \(type 1\) was 0.03 ")
            self.assertIn("nearest neighbour, atom 151 (type 1)", error)
            rows = (job.folder / "blow-up.0.dump").read_text().splitlines()[9:]
            x = [float(row.split()[3]) for row in rows]
            self.assertEqual(len(x), 151)
            self.assertAlmostEqual(math.remainder(x[0] - x[150], 6 / 0.8 ** (1 / 3)), 0.03, 5)

    def test_goes_on_after_a_full_disk(self) -> None:
        """A limit on the size of files stands for the disk. It is gone when the job goes on."""
        script = CRYSTAL + "dump all all atom 4 atoms.out\nrun 300"
        job = Job(self, "shell 'prlimit --pid $PPID --fsize=150000'\n" + script)
        error = self.the_error(job, *CPU, "-in", "in", *CHECKPOINTS)
        self.assertRegex(error, "cannot write 'atoms.out': File too large")
        self.assertIn("from step", job.run(*CPU, "-in", "in", *CHECKPOINTS))
        undisturbed = Job(self, script)
        undisturbed.run(*CPU, "-in", "in", *CHECKPOINTS)
        self.assertEqual(job.outputs(), undisturbed.outputs())

    def test_ends_a_run_whose_log_is_lost(self) -> None:
        job = Job(self, CRYSTAL + "thermo 1\nlog /dev/full\nrun 1000000000")
        error = self.the_error(job, *CPU, "-in", "in", "-screen", "none")
        self.assertRegex(error, r"step \d+: cannot write the log file: No space left")

    def test_does_not_blame_the_log_for_another_file(self) -> None:
        job = Job(self, CRYSTAL + "fix lines all print 1 text file /dev/full\nrun 1")
        self.assertIn("the file of fix print: No space", self.the_error(job, *CPU, "-in", "in"))

    def test_stops_when_the_reader_of_the_screen_is_gone(self) -> None:
        job = Job(self, CRYSTAL + "thermo 1\nrun 1000000000")
        with job.start(*CPU, "-in", "in") as process:
            assert process.stdout
            while "Step" not in process.stdout.readline():
                self.assertIsNone(process.poll())
            process.stdout.close()
        self.assertEqual(process.returncode, STOPPED)
        self.assertIn("Wrote the restart file", (job.folder / "log.lammps").read_text())

    def test_ends_all_ranks_when_one_lacks_memory(self) -> None:
        job = Job(
            self,
            CRYSTAL + "run 30\n"
            "shell 'test ! -e pid || sh starve $(cat pid)'\n"
            "fix speeds all ave/histo 1 1 100 0 1 10000000 vx mode vector",
        )
        (job.folder / "starve").write_text(STARVE)
        words = [*CPU, "-in", "in", *CHECKPOINTS]
        second = ["sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *words]
        ranks = [*MPIEXEC, "1", *words, "--tune", "off", ":", MPIEXEC[-1], "1", *second]
        self.assertRegex(self.the_error(job, *ranks), "^in:12: rank 1: out of host memory")
        (job.folder / "pid").unlink()
        self.assertIn("from step 20", job.run(*words))

    def test_warns_of_the_launcher_of_another_mpi(self) -> None:
        job, words = Job(self), [*CPU, "-in", "in"]
        self.assertIn("started 4 ranks", job.run("env", "OMPI_COMM_WORLD_SIZE=4", *words))
        self.assertNotIn("WARNING", job.run(*MPIEXEC, "2", *words))

    def test_refuses_what_is_over_the_limits_within_2_gb(self) -> None:
        for script, phrase in [
            (CRYSTAL + "replicate 50 50 50", "too many atoms"),
            (CRYSTAL + "create_atoms 1 random 2000000000 1 NULL", "too many atoms"),
            ("region cell block 0 1 0 1 0 1\ncreate_box 2001 cell", "at most 2000"),
            ("print " + "a" * 2**20, "longer than 1048576"),
            (f"print $({'(' * 999}1{')' * 999})", "more than 200 deep"),
            (CRYSTAL + MESH.format(2000), "mesh of at least"),
            (CRYSTAL + MESH.format(600), "out of host memory"),
            (CRYSTAL + "pair_style lj/cut 400\npair_coeff 1 1 1 1\nrun 0", "a cutoff of 400"),
            (MICRO + "run 0", "the skin of 0.1 is longer than the box"),
        ]:
            with self.subTest(phrase):
                words = ["prlimit", f"--as={2 * 10**9}", *CPU, "-in", "in"]
                self.assertRegex(self.the_error(Job(self, script), *words), rf"^in:\d+: .*{phrase}")


if __name__ == "__main__":
    unittest.main(argv=["test_faults", "-k", os.environ.get("ONLY", "test")])
