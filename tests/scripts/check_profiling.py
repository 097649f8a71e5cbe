"""Check the profile, the trace, the JSON summary, Kokkos tools and the progress line.

usage: check_profiling.py DUOMD_STAND_IN LOGGING_TOOL MPIEXEC NUMPROC_FLAG
"""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

DUOMD, TOOL, *MPIEXEC = sys.argv[1:]

SALT = """
units real
atom_style charge
lattice bcc 4.5
region cell block 0 4 0 4 0 4
create_box 2 cell
create_atoms 1 box basis 2 2
mass * 30
set type 1 charge 1
set type 2 charge -1
pair_style lj/cut/coul/long 6.5
pair_coeff * * 0.1 3.3
kspace_style pppm 1e-3
neigh_modify every 5 delay 0 check no
velocity all create 1000 1
fix move all nve
"""
RUNS = "run 20\nrun 10\n"


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder)
        os.chdir(folder)

    def duomd(
        self, options: str, runs: str = RUNS, launch: Sequence[str] = (), **environment: str
    ) -> subprocess.CompletedProcess[str]:
        Path("in").write_bytes((SALT + runs).encode(errors="surrogateescape"))
        command = [*launch, DUOMD, "-in", "in", "--mode", "reverse-offload", *options.split()]
        return subprocess.run(
            command, capture_output=True, text=True, errors="replace", env=os.environ | environment
        )

    def succeed(self, options: str, launch: Sequence[str] = (), **environment: str) -> str:
        result = self.duomd(options, RUNS, launch, **environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def assert_refused_at_once(self, result: subprocess.CompletedProcess[str], phrase: str) -> None:
        self.assertEqual(result.returncode, 1)
        self.assertIn(phrase, result.stderr)
        self.assertNotIn("Step", result.stdout)


def read_json(path: str) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_spans() -> list[dict[str, Any]]:
    return [event for event in read_json("trace")["traceEvents"] if event["ph"] == "X"]


class Reports(Scratch):
    def test_the_summary_agrees_with_the_screen(self) -> None:
        screen = self.succeed("--json summary", [*MPIEXEC, "2"])
        runs = read_json("summary")["runs"]
        self.assertEqual([(run["first_step"], run["steps"]) for run in runs], [(0, 20), (20, 10)])
        for run in runs:
            self.assertEqual((run["mode"], run["ranks"], run["atoms"]), ("reverse-offload", 2, 128))
            self.assertIn("grid = {} {} {}".format(*run["tuning"]["mesh"]), screen)
            self.assertIn(f"Loop time of {run['loop_seconds']:g} ", screen)
            self.assertIn(f"{run['ns_per_day']:.3f} ns/day", screen)
            self.assertIn(f"{run['bytes_copied'] / run['steps']:.0f} bytes/step", screen)

    def test_a_script_that_fails_leaves_whole_files(self) -> None:
        options = "--check off --json summary --trace trace"
        result = self.duomd(options, "run 0\nno\\such\udce9\x01\n")
        self.assertEqual(result.returncode, 1)
        summary = read_json("summary")
        self.assertIn("no\\such\ufffd", summary["error"])
        self.assertIsNone(summary["runs"][0]["steps_per_second"])
        self.assertTrue(read_spans())

    def test_a_file_that_cannot_be_written_is_refused_at_once(self) -> None:
        for option in "--json", "--trace":
            self.assert_refused_at_once(self.duomd(f"{option} no/such"), "'no/such'")

    def test_the_trace_has_every_lane_and_step_of_each_rank(self) -> None:
        self.succeed("--trace trace --json summary", [*MPIEXEC, "2"])
        spans = read_spans()
        self.assertEqual(len({(span["pid"], span["tid"]) for span in spans}), 2 * 4)
        steps = [span["args"]["step"] for span in spans if span["cat"] == "step"]
        self.assertEqual(steps, 2 * list(range(1, 31)))
        copies = [span["args"] for span in spans if span["cat"] in ("to host", "to GPU")]
        self.assertEqual(
            sum(copy["bytes"] for copy in copies if "step" in copy),
            sum(run["bytes_copied"] for run in read_json("summary")["runs"]),
        )

    def test_timing_the_halo_tries_each_transport_and_changes_no_result(self) -> None:
        plain, timed = (
            self.succeed(f"--halo put {option}", [*MPIEXEC, "2"]) for option in ("", "--time-halo")
        )
        rows = re.findall(r"^(?: +[\d.]+){3}  ([a-z]+)$", timed, re.MULTILINE)
        self.assertEqual(rows, 2 * ["staging", "put"])
        last_row = re.compile(r"^ +30 .*", re.MULTILINE)
        self.assertEqual(last_row.findall(timed), [last_row.findall(plain)[0]])

    def test_the_profile_counts_the_calls_of_each_run(self) -> None:
        for launch in [], [*MPIEXEC, "2"]:
            screen = self.succeed("--profile", launch)
            for row in "host +kernel +pppm_spread", "copy +to GPU +kspace forces":
                self.assertEqual(re.findall(rf"^{row} +(\d+)", screen, re.MULTILINE), ["20", "10"])
            self.assertRegex(screen, r"\nGPU +neighbour list +\d")


class Tools(Scratch):
    def read_calls(self, place: int = 0) -> list[list[str]]:
        return [line.split("\t") for line in Path(f"tool-{place}.log").read_text().splitlines()]

    def test_calls_are_balanced_and_named(self) -> None:
        for mode in "cpu", "offload", "reverse-offload", "homogeneous":
            self.succeed(f"--mode {mode}", KOKKOS_TOOLS_LIBS=TOOL, OMP_NUM_THREADS="2")
            stack: list[str] = []
            held: list[list[str]] = []
            calls = self.read_calls()
            for verb, *fields in calls:
                self.assertTrue(all(fields) and "(null)" not in fields, fields)
                if verb == "begin":
                    self.assertFalse(stack and stack[-1].startswith("parallel"), "nested kernels")
                    stack.append(fields[0])
                elif verb == "end":
                    self.assertEqual(stack.pop(), fields[0])
                elif verb == "allocate":
                    held.append(fields)
                else:
                    held.remove(fields)
            self.assertEqual((stack, held), ([], []))
            self.assertEqual(calls.count(["begin", "region", "step"]), 30)
            spread = ["pppm_spread", "2" if mode == "homogeneous" else "1"]
            self.assertEqual(sum(call[2:] == spread for call in calls), 32)

    def test_the_device_is_fenced_unless_the_tool_declines(self) -> None:
        def lags(**environment: str) -> bool:
            self.succeed("--mode homogeneous --trace trace", KOKKOS_TOOLS_LIBS=TOOL, **environment)
            spans = [span for span in read_spans() if span["args"].get("step") == 2]
            starts = [span["ts"] for span in spans if span["cat"] == "kernel"]
            return bool(max(starts) > spans[0]["ts"] + spans[0]["dur"])

        self.assertFalse(lags())
        self.assertTrue(lags(TOOL_WITHOUT_FENCES="1"))

    def test_each_library_is_started_once(self) -> None:
        second = shutil.copy(TOOL, "./second.so")
        self.succeed("", KOKKOS_TOOLS_LIBS=f"{TOOL};{second}", TOOL_CHILD=second)
        self.assertFalse(Path("tool-1.log").exists())
        self.succeed("", KOKKOS_TOOLS_LIBS=f"{TOOL};{second}")
        self.assertEqual(self.read_calls(0), self.read_calls(1))

    def test_a_library_that_is_no_tool_is_refused_at_once(self) -> None:
        for name, phrase in ("./missing.so", "cannot load './missing.so'"), ("libm.so.6", "not a"):
            self.assert_refused_at_once(self.duomd("", KOKKOS_TOOLS_LIBS=name), phrase)


class Progress(Scratch):
    def test_a_terminal_shows_it_between_whole_rows_and_the_log_does_not(self) -> None:
        Path("in").write_text(SALT + "thermo 100\nrun 100000000\n")
        child, terminal = pty.fork()
        if child == 0:
            command = [DUOMD, "-in", "in", "--mode", "cpu", "-nonbuf"]
            os.execve(DUOMD, command, os.environ | {"TERM": "xterm"})
        shown = b""
        try:
            while not re.search(rb" left, .*\n", shown, re.DOTALL):
                shown += os.read(terminal, 4096)
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            os.close(terminal)
        status = rb"(\[[#.]+\] \d+%, \d+:\d\d:\d\d left, step \d+ of 100000000\x1b\[K\r)+\x1b\[K"
        rows = re.sub(status, b"", shown[: shown.rindex(b"\n")]).decode().splitlines()
        self.assertTrue(all(re.fullmatch(r"[-+.e\d ]+", row) for row in rows[-2:]), rows[-2:])
        self.assertNotIn("left", Path("log.lammps").read_text())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
