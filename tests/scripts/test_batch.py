"""Tests of checkpoints and signals, on the scripts in tests/batch.

usage: test_batch.py DUOMD DUOMD_STAND_IN MPIEXEC...
The environment's KILLS sets how often the job is killed; ONLY, which tests run.
"""

import os
import random
import re
import shutil
import signal
import time
import unittest

from jobs import CPU, DEVICE, MPIEXEC, STOPPED, TESTS, Job, contents

LOOPS = ["-in", "loops.in", "--precision", "double"]
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


class Batch(unittest.TestCase):
    def assert_alike(self, got: dict[str, str], expected: dict[str, str]) -> None:
        """The same files and lines; the numbers may differ by rounding."""
        self.assertEqual(sorted(got), sorted(expected))
        for name, text in expected.items():
            self.assertEqual(NUMBER.sub("", got[name]).split(), NUMBER.sub("", text).split(), name)
            for a, b in zip(NUMBER.findall(got[name]), NUMBER.findall(text), strict=True):
                self.assertAlmostEqual(float(a), float(b), None, name, 2e-5 * (1 + abs(float(b))))

    def undisturbed(self, *words: str) -> dict[str, str]:
        job = Job(self)
        job.run(*CPU, *words)
        return job.outputs()

    def test_goes_on_bit_for_bit(self) -> None:
        for program in CPU, DEVICE, [*MPIEXEC, "2", *CPU]:
            for script in "langevin.in", "water.in", "reaxff.in", "continued.in":
                with self.subTest(program=program, script=script):
                    job = Job(self)
                    job.finish(*program, "-in", script, every=13)
                    went_on = job.outputs()
                    job.go_back()
                    self.assertIn("from step 13", job.finish(*program, "-in", script, every=13))
                    self.assertEqual(job.outputs(), went_on)

    def test_goes_on_anywhere_in_any_way(self) -> None:
        """In a piece, between pieces, before a piece, and in an included file."""
        expected = self.undisturbed(*LOOPS)
        for every, first, second in [
            (101, CPU, [*MPIEXEC, "3", *CPU]),
            (116, [*MPIEXEC, "2", *CPU], DEVICE),
            (118, DEVICE, CPU),
            (167, CPU, CPU),
        ]:
            with self.subTest(every=every):
                job = Job(self)
                job.finish(*first, *LOOPS, every=every)
                job.go_back()
                job.finish(*second, *LOOPS, every=every)
                self.assert_alike(job.outputs(), expected)

    def test_outlasts_kills(self) -> None:
        """Half of them wait for a checkpoint to be begun."""
        words = [*LOOPS, "-var", "rounds", "5"]
        expected, chance = self.undisturbed(*words), random.Random(7)
        kills = in_checkpoint = jobs = 0
        while kills < int(os.environ.get("KILLS", "8")):
            job = Job(self)
            for _ in range(8):
                (job.folder / "job.ck.part").unlink(missing_ok=True)
                process = job.start(
                    *CPU, *words, "-nb", "--checkpoint", "job.ck", "--checkpoint-every", "23steps"
                )
                assert process.stdout
                process.stdout.readline()
                time.sleep(chance.uniform(0, 0.1))
                if chance.random() < 0.5:
                    job.wait_for("job.ck.part", process)
                    time.sleep(chance.uniform(0, 0.005))
                process.kill()
                screen = process.communicate()[0]
                self.assertIn(process.returncode, (0, -signal.SIGKILL), screen)
                kills += process.returncode != 0
                in_checkpoint += (job.folder / "job.ck.part").exists()
            job.finish(*CPU, *words, every=23)
            self.assert_alike(job.outputs(), expected)
            jobs += 1
        print(f"{kills} kills of {jobs} jobs, {in_checkpoint} of them in a checkpoint")

    def test_stops_on_signals(self) -> None:
        for number, options, left in [
            (signal.SIGTERM, [], "stopped.*.restart"),
            (signal.SIGINT, ["--checkpoint", "job.ck"], "job.ck"),
            (signal.SIGUSR1, ["--checkpoint", "job.ck"], "job.ck"),
        ]:
            job = Job(self)
            process = job.start(*CPU, *LOOPS, "-var", "steps", "10000000", *options)
            job.wait_for("many.[1-9]*.out", process)  # each is removed three frames later
            process.send_signal(number)
            screen = process.communicate()[0]
            self.assertEqual(process.returncode, STOPPED, screen)
            step = int(re.findall(r"Stopping at step (\d+) on a signal", screen)[0])
            self.assertEqual(job.outputs()["packed.gz"].count("TIMESTEP"), step // 10 + 1)
            (job.folder / "read.in").write_text(
                f"read_restart {next(job.folder.glob(left))}\nprint 'at $(step)'"
            )
            self.assertIn(f"at {step}\n", job.run(*CPU, "-in", "read.in"))

    def test_stops_while_it_waits_for_input(self) -> None:
        job = Job(self)
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        process = job.start(*CPU, stdin=reader)
        os.write(writer, b"print here file ready\n")
        job.wait_for("ready", process)
        process.send_signal(signal.SIGINT)
        screen = process.communicate(timeout=30)[0]
        self.assertEqual(process.returncode, STOPPED, screen)

    def test_repeats_a_shell_command_that_a_signal_cut_short(self) -> None:
        for name in ["INT", "TERM"]:
            job = Job(self)
            (job.folder / "cut.in").write_text(
                f"shell 'test -e cut || {{ touch cut; kill -{name} $PPID $$; }}; touch whole'"
            )
            job.finish(*CPU, "-in", "cut.in", every=10, status=STOPPED)
            job.finish(*CPU, "-in", "cut.in", every=10)
            self.assertTrue((job.folder / "whole").exists())

    def test_stops_before_the_time_limit(self) -> None:
        words = [*CPU, *LOOPS, "-var", "steps", "10000000", "--time-limit", "0:0:0.2"]
        self.assertIn("time limit", Job(self).run(*words, "--checkpoint", "c", status=STOPPED))

    def test_refuses_changes_and_does_nothing_twice(self) -> None:
        job = Job(self)
        job.finish(*CPU, *LOOPS, every=100)
        log = (job.folder / "log.lammps").read_text()
        self.assertIn("finished already", job.finish(*CPU, *LOOPS, every=100))
        job.go_back()
        screen = job.finish(*CPU, *LOOPS, "-var", "steps", "9", every=100, status=1)
        self.assertIn("without '-var steps 9'", screen)
        (job.folder / "round.in").write_text("run 1")
        self.assertIn("'round.in' has changed", job.finish(*CPU, *LOOPS, every=100, status=1))
        self.assertEqual((job.folder / "log.lammps").read_text(), log)

    def test_refuses_a_folder_for_a_checkpoint(self) -> None:
        self.assertIn("is a folder", Job(self).run(*CPU, *LOOPS, "--checkpoint", ".", status=1))

    def test_falls_back_on_the_previous(self) -> None:
        job = Job(self)
        job.finish(*CPU, *LOOPS, every=50)
        expected = job.outputs()
        data = bytearray(job.checkpoint.read_bytes())
        data[data.index(b"-in loops.in")] ^= 1
        job.checkpoint.write_bytes(data)
        self.assertIn("previous one takes its place", job.finish(*CPU, *LOOPS, every=50))
        self.assertEqual(job.outputs(), expected)

    def test_goes_on_from_version_1(self) -> None:
        """The file is that of step 101, so the output lacks what came before."""
        job = Job(self)
        shutil.copy(TESTS / "batch" / "checkpoint-version-1.h5", job.checkpoint)
        self.assertIn("has lost some", job.finish(*CPU, *LOOPS, every=1000))
        expected = self.undisturbed(*LOOPS)
        for name in "last.out", "round.3.out":
            got = contents(job.folder / name).splitlines()[-1]
            self.assert_alike({name: got}, {name: expected[name].splitlines()[-1]})

    def test_goes_on_from_a_list_of_bond_orders(self) -> None:
        """The file is that of step 13, when half of the samples of step 16 had been taken."""
        expected = self.undisturbed("-in", "reaxff.in")["species.out"].splitlines()[-2:]
        for program in CPU, [*MPIEXEC, "2", *CPU]:
            job = Job(self)
            shutil.copy(TESTS / "batch" / "checkpoint-bond-list.h5", job.checkpoint)
            self.assertIn("from step 13", job.finish(*program, "-in", "reaxff.in", every=1000))
            self.assertEqual(job.outputs()["species.out"].splitlines(), expected)


if __name__ == "__main__":
    unittest.main(argv=["test_batch", "-k", os.environ.get("ONLY", "test")])
