"""The statistics of validate/, on series with known answers: test_validation.py DUOMD"""

import math
import random
import sys
import unittest
from statistics import fmean

import checks
from engine import Engine
from estimates import estimate, log_ratio_slope

DUOMD = sys.argv[1]


class Validation(unittest.TestCase):
    def setUp(self) -> None:
        random.seed(1)

    def test_the_error_of_a_mean_allows_for_memory(self) -> None:
        independent = [random.gauss(0, 1) for _ in range(400)]
        repeated = [sample for sample in independent for _ in range(25)]
        self.assertAlmostEqual(estimate(fmean, repeated).error * math.sqrt(400), 1, delta=0.4)

    def test_the_slope_between_two_distributions_is_found(self) -> None:
        first, second = ([random.gauss(mean, 2) for _ in range(2000)] for mean in (10, 12))
        self.assertAlmostEqual(log_ratio_slope(first, second), 2 / 2**2, delta=0.05)

    def test_a_missing_degree_of_freedom_is_noticed(self) -> None:
        samples = [random.gammavariate(46.5, 1) for _ in range(10000)]
        for shape, holds in ((46.5, True), (47, False)):
            findings = checks.gamma_distribution("energy", samples, shape, 1)
            self.assertEqual(all(finding.holds for finding in findings), holds)

    def test_a_check_runs(self) -> None:
        check = checks.SECTIONS["Time step"][0]
        self.assertEqual([finding.holds for finding in check(Engine([DUOMD]))], [True])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
