"""Estimates with standard errors, from series whose samples are correlated in time."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, linear_regression
from typing import NamedTuple

Series = Sequence[float]
# Each must be long against the series' memory. Fewer would leave the error itself too uncertain.
BLOCKS = 20


class Estimate(NamedTuple):
    value: float
    error: float = 0.0

    def __str__(self) -> str:
        if self.error == 0:
            return f"{self.value:.5g}"
        digits = max(0, 1 - math.floor(math.log10(self.error)))
        return f"{self.value:.{digits}f} ± {self.error:.{digits}f}"

    def errors_from(self, other: "Estimate") -> float:
        return (self.value - other.value) / math.hypot(self.error, other.error)


def without_block(series: Series, block: int) -> Series:
    start, end = (len(series) * k // BLOCKS for k in (block, block + 1))
    return [*series[:start], *series[end:]]


def estimate(statistic: Callable[..., float], *series: Series) -> Estimate:
    """The error is the jackknife's: the statistic is taken again without each block in turn."""
    partial = [statistic(*(without_block(s, block) for s in series)) for block in range(BLOCKS)]
    return Estimate(statistic(*series), math.sqrt(BLOCKS - 1) * width(partial))


def moment(series: Series, order: int) -> float:
    mean = fmean(series)
    return fmean((sample - mean) ** order for sample in series)


def width(series: Series) -> float:
    return math.sqrt(moment(series, 2))


def skewness(series: Series) -> float:
    return moment(series, 3) / width(series) ** 3


def slope(series: Series) -> float:
    """Of the least-squares line, per sample."""
    return linear_regression(range(len(series)), series).slope


def log_ratio_slope(first: Series, second: Series) -> float:
    """The b in ln(p_second(x) / p_first(x)) = a + b x, by maximum likelihood.

    This is a logistic regression, solved by Newton's method.
    """
    centre = fmean([*first, *second])
    samples = [(x - centre, side) for side, series in enumerate((first, second)) for x in series]
    a = b = 0.0
    for _ in range(100):
        residual = residual_x = weight = weight_x = weight_xx = 0.0
        for x, side in samples:
            chance = 1 / (1 + math.exp(-a - b * x))
            variance = chance * (1 - chance)
            residual += side - chance
            residual_x += (side - chance) * x
            weight += variance
            weight_x += variance * x
            weight_xx += variance * x * x
        determinant = weight * weight_xx - weight_x**2
        change = (weight * residual_x - weight_x * residual) / determinant
        a += (residual - weight_x * change) / weight
        b += change
        if abs(change) < 1e-6 * abs(b):
            return b
    raise ArithmeticError("the two distributions do not overlap")
