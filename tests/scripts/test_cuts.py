"""The grid of ranks follows from the cuts that `balance` is given.

Usage: test_cuts.py DUOMD STAND_IN MPIEXEC RANKS_FLAG
"""

import re
import sys
import unittest

from jobs import CPU, MPIEXEC, Job

CUBE = """
lattice sc 1
region all block 0 6 0 6 0 6
create_box 1 all
create_atoms 1 box
mass 1 1
"""


class Cuts(unittest.TestCase):
    def last_cuts(self, commands: str) -> dict[str, str]:
        screen = Job(self, CUBE + commands).run(*MPIEXEC, "4", *CPU, "-in", "in")
        return dict(re.findall(r"([xyz]) cuts: (.*)", screen))

    def test_another_grid_keeps_the_earlier_cuts(self) -> None:
        cuts = self.last_cuts("balance 0.9 y 0.4\nbalance 0.9 z 0.3")
        self.assertEqual(cuts, {"x": "0 1", "y": "0 0.4 1", "z": "0 0.3 1"})

    def test_cuts_that_take_all_the_ranks_replace_them(self) -> None:
        cuts = self.last_cuts("balance 0.9 y 0.4\nbalance 0.9 z 0.3 0.5 0.7")
        self.assertEqual(cuts, {"x": "0 1", "y": "0 1", "z": "0 0.3 0.5 0.7 1"})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
