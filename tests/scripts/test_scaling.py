"""The scaling driver runs what it says, and its plots and its model take duomd's reports.

Usage: test_scaling.py DUOMD MPIEXEC RANKS_FLAG
"""

import importlib.util
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

DUOMD, *MPIEXEC = sys.argv[1:]
BENCH = Path(__file__).resolve().parents[2] / "bench"


class Scaling(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def output(self, program: str, *words: str) -> str:
        command = [sys.executable, str(BENCH / program), *words]
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def test_a_weak_study_grows_with_the_ranks_and_ends_with_independent_copies(self) -> None:
        self.output(
            "scaling.py",
            *["weak", "lj", "4", "--steps", "20", "--cores", "2", "--repeat", "3", "--exe", DUOMD],
            *["--launch", shlex.join(MPIEXEC[:-1]), "--flags=--mode cpu"],
        )
        points = json.loads((self.folder / "scaling.json").read_text())
        self.assertEqual(
            [(point["run"]["ranks"], point["copies"], point["run"]["atoms"]) for point in points],
            [(1, 1, 256), (2, 1, 500), (1, 2, 256)],
        )
        self.assertEqual([point["run"]["first_step"] for point in points], [100] * 3)
        for point in points:
            self.assertEqual(point["case"], "lj:4")  # a curve of the plot is one case
            _, median, _ = sorted(point["rates"])
            self.assertEqual(point["rate"], median)
        if importlib.util.find_spec("matplotlib"):
            self.output("plot_scaling.py", "scaling.json", "scaling.svg")
            self.assertIn("Weak scaling", (self.folder / "scaling.svg").read_text())

    def test_the_model_matches_a_step_worked_out_by_hand(self) -> None:
        """Bricks have an edge of 100 spacings, and a halo of 5. Pairs take 1 ns an atom."""
        for edge in 50, 100:
            run = {
                "ranks": 1,
                "device": None,
                "atoms": edge**3,
                "ghosts": (edge + 10) ** 3 - edge**3,
                "steps": 1000,
                "builds": 0,
                "loop_seconds": edge**3 * 1e-6,
                "phase_seconds": {"pair": edge**3 * 1e-6, "kspace": 0},
                "tuning": {"mesh": None, "list_layout": "per-atom rows"},
            }
            (self.folder / f"{edge}.json").write_text(json.dumps({"runs": [run]}))
        network = ["--latency", "10", "--gap", "1", "--bandwidth", "8"]
        table = self.output("model_scaling.py", "50.json", "100.json", "--gpus", "64", *network)
        # The exchange takes 10 + 26 + 7,944 / 8 us, of which the interior hides 729.
        self.assertEqual(
            table.splitlines()[-1],
            "| 64 | 1,000,000 | 7,944 | 1,000 | 300 | 0 | 60 | 1,360 | 74% |",
        )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
