"""Tests of `duomd compare`. Nothing here depends on how long anything takes.

usage: test_compare.py DUOMD DUOMD_STAND_IN MPIEXEC...
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

DUOMD, STAND_IN, *MPIEXEC = sys.argv[1:]
MODES = ["cpu", "offload", "reverse-offload", "reverse-offload, no overlap", "homogeneous"]
BRIEFLY = ["--steps", "4", "--tune=off"]  # Open MPI 4 takes "--tune off" for its own

# Both are perfect lattices, on which the forces vanish.
CRYSTAL = """
lattice fcc 0.8442
region cell block 0 4 0 4 0 4
create_box 1 cell
create_atoms 1 box
mass 1 1.0
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
"""
SALT = """
units real
atom_style charge
lattice bcc 4.1
region cell block 0 4 0 4 0 4
create_box 2 cell
create_atoms 1 box basis 2 2
mass * 30
set type 1 charge 1
set type 2 charge -1
pair_style lj/cut/coul/long 6.0
pair_coeff * * 0.1 3.3
kspace_style pppm 1e-4
velocity all create 1000 7
fix move all npt temp 1000 1000 100 iso 1 1 1000
"""
REACTIVE = """
units real
atom_style charge
lattice bcc 2.6
region cell block 0 2 0 2 0 2
create_box 2 cell
create_atoms 1 box basis 2 2
mass * 14
pair_style reaxff NULL
pair_coeff * * ffield.reax.cho C O
fix charges all qeq/reaxff ${interval} 0 10 1e-6 reaxff
fix species all reaxff/species 1 1 1 species.txt
"""
MOVE = "fix move all nve\n"
RUN = "run 10\n"


class CompareTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, command: list[str], threads: int = 1) -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"OMP_NUM_THREADS": str(threads), "CUDA_VISIBLE_DEVICES": "-1"}
        return subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            input="",
            capture_output=True,
            text=True,
            check=False,
        )

    def compare(
        self, program: list[str], script: str, *options: str, name: str = "in", threads: int = 1
    ) -> tuple[str, Any]:
        """Returns what was printed, and the JSON report."""
        (self.folder / name).write_text(script)
        report = self.folder / "report.json"
        result = self.launch(
            [*program, "compare", "-in", name, *BRIEFLY, "--json", report.name, *options], threads
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        figures = json.loads(report.read_text())
        report.unlink()
        return result.stdout, figures

    def assert_refused(self, arguments: list[str], message: str) -> None:
        result = self.launch([DUOMD, *arguments])
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn(message, result.stderr)

    def files(self) -> dict[str, tuple[bytes, int]]:
        paths = [path for path in self.folder.iterdir() if path.name != "in"]
        return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    def test_no_output_file_is_touched(self) -> None:
        for name in ("log.lammps", "old.log", "old.dump", "old.txt", "old.data"):
            (self.folder / name).write_text("precious\n")
        before = self.files()
        outputs = """
            log new.log
            log old.log append
            print one file old.txt
            print two append new.txt
            write_data old.data
            write_data new.data
            dump old all atom 1 old.dump
            dump new all custom 2 new.*.dump id x
        """
        self.compare([STAND_IN], CRYSTAL + MOVE + outputs + RUN)
        self.assertEqual(self.files(), before)

    def test_a_device_gives_a_row_for_each_mode(self) -> None:
        printed, report = self.compare([STAND_IN], SALT + RUN)
        rows = report["rows"]
        self.assertEqual([row["name"] for row in rows], MODES)
        self.assertEqual([row["overlap"] for row in rows], [True, True, True, False, True])
        self.assertEqual([row["bytes_copied_per_step"] > 0 for row in rows[:4]], [0, 1, 1, 1])
        self.assertEqual((report["atoms"], report["time_unit"]), (128, "ns"))
        self.assertEqual(report["fastest"], min(rows, key=lambda r: r["seconds_per_step"])["name"])
        for row in rows:
            seconds = row["seconds_per_step"]
            self.assertRegex(printed, rf"\n{row['name']} +\d")
            self.assertEqual(row["steps"], 4)
            self.assertAlmostEqual(row["speedup"] * seconds / rows[0]["seconds_per_step"], 1)
            self.assertAlmostEqual(row["time_per_day"] * seconds, 1e-6 * 86400)
            self.assertTrue(0 < row["force_difference"] < 1e-4, row)

    def test_reactive_forces_agree_to_rounding(self) -> None:
        for interval in ("1", "1000"):
            options = ["--precision", "double", "-var", "interval", interval]
            _, report = self.compare([STAND_IN], REACTIVE + MOVE + RUN, *options)
            for row in report["rows"][1:]:
                self.assertTrue(0 < row["force_difference"] < 1e-12, row)
        self.assertEqual(self.files(), {})

    def test_overlap_is_judged_at_one_tuned_cutoff(self) -> None:
        _, report = self.compare([STAND_IN], SALT + RUN, "--tune", "on")
        overlapped, serial = report["rows"][2:4]
        for setting in ("tuned", "coulomb_cutoff", "skin", "bytes_copied_per_step"):
            self.assertEqual(overlapped[setting], serial[setting])
        self.assertGreaterEqual(serial["coulomb_cutoff"], 6)
        saved = serial["seconds_per_step"] - overlapped["seconds_per_step"]
        self.assertAlmostEqual(
            overlapped["kspace_hidden"], saved / serial["host_kspace_seconds_per_step"]
        )
        self.assertNotIn("--tune", report["command"])

    def test_without_a_device_threads_and_precisions_are_compared(self) -> None:
        printed, report = self.compare([DUOMD], CRYSTAL + MOVE + RUN, threads=2)
        settings = [(row["mode"], row["precision"], row["threads"]) for row in report["rows"]]
        self.assertEqual(settings, [("cpu", "mixed", 2), ("cpu", "mixed", 1), ("cpu", "double", 2)])
        self.assertIsNone(report["device"])
        self.assertIn("homogeneous are missing: they need a GPU, but", printed)
        self.assertIn("tau/day", printed)

    def test_forces_are_compared_on_a_lattice_at_rest(self) -> None:
        printed, report = self.compare([DUOMD], CRYSTAL + RUN)
        mixed, double = (row["force_difference"] for row in report["rows"])
        self.assertTrue(1e-9 < mixed < 1e-4, mixed)
        self.assertLess(double, 1e-12)
        self.assertIn("No fix moves the atoms", printed)

    def test_forces_are_matched_by_id_across_ranks(self) -> None:
        _, report = self.compare([*MPIEXEC, "2", STAND_IN], SALT + RUN, "--precision", "double")
        self.assertEqual(report["ranks"], 2)
        self.assertRegex(report["command"], "mpiexec -n 2 .* --precision double")
        for row in report["rows"]:
            self.assertLess(row["force_difference"], 1e-10, row)

    def test_the_script_ends_at_its_first_run(self) -> None:
        (self.folder / "part").write_text(RUN + "no such command\n")
        self.compare([DUOMD], CRYSTAL + MOVE + "include part\nnor this one\n")

    def test_the_last_line_is_a_command_that_runs(self) -> None:
        name, values = "it's a $cript *", ["a b;c", "", "-1"]
        script = CRYSTAL + MOVE + RUN + 'print "got ${v}"\n'
        printed, report = self.compare([DUOMD], script, "-var", "v", *values, name=name)
        command = printed.splitlines()[-1].strip()
        self.assertEqual(command, report["command"])
        self.assertEqual(shlex.split(command)[1:9], [DUOMD, "-in", name, "-var", "v", *values])
        self.assertIn("got a b;c\n", self.launch(["sh", "-c", command]).stdout)

    def test_the_page_stands_alone_and_escapes_text(self) -> None:
        name = '<script>&"%s'
        _, report = self.compare([STAND_IN], SALT + RUN, "--html", "page.html", name=name)
        page = (self.folder / "page.html").read_text()
        self.assertEqual(report["input"], name)
        self.assertIn("&lt;script&gt;&amp;&quot;%s", page)
        self.assertNotRegex(page, r"<script|<link|src=|href=|url\(|\bnan\b|\binf\b")
        _, *timelines = map(ElementTree.fromstring, re.findall("<svg.*?</svg>", page, re.DOTALL))
        self.assertEqual([figure.findtext("text") for figure in timelines], MODES)
        heights = [{bar.get("y") for bar in figure.iter("rect")} for figure in timelines]
        self.assertEqual([len(heights[row]) for row in (0, 2, 3)], [1, 3, 3])

    def test_mistakes_are_named(self) -> None:
        (self.folder / "idle").write_text(CRYSTAL)
        (self.folder / "typo").write_text("\nlatice fcc 1\n" + RUN)
        self.assert_refused(["compare", "-in", "idle"], "idle has no run command")
        self.assert_refused(["compare", "-in", "typo"], "typo:2: unknown command 'latice'")
        self.assert_refused(["compare", "-in", "absent"], "cannot open script 'absent'")
        self.assert_refused(["compare"], "standard input")
        self.assert_refused(["compare", "-in", "/dev/stdin"], "standard input")
        self.assert_refused(["compare", "-in", "idle", "--steps", "0"], "--steps")
        self.assert_refused(["compare", "-in", "idle", "--mode", "cpu"], "compare takes no --mode")
        self.assert_refused(["compare", "-in", "idle", "--html", "no/page"], "cannot write 'no/")
        self.assert_refused(["-in", "idle", "--steps", "5"], "duomd compare")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
