"""The score of a match and its uncertainty. The pair of games is the sampling unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A mean score, its standard error and its 95% interval."""

    score: float
    stderr: float
    interval: tuple[float, float]


def estimate(pairs_by_half_points: Sequence[int]) -> Estimate:
    """The estimate from the numbers of pairs in which a side took 0, 1, 2, 3 and 4 half points.

    The interval is Wilson's, for the number of coin tosses that would give the same standard
    error. The mean plus or minus 1.96 standard errors fails near 0 and 1.
    """
    pairs = sum(pairs_by_half_points)
    total = sum(points * n for points, n in enumerate(pairs_by_half_points))
    squares = sum(points**2 * n for points, n in enumerate(pairs_by_half_points))
    score = total / (4 * pairs)
    variance = (pairs * squares - total**2) / (16 * pairs**2 * max(pairs - 1, 1))
    return _with_interval(score, variance, pairs)


def mean_estimate(parts: Sequence[Estimate], pairs: int) -> Estimate:
    """The estimate of the mean score of independent matches, which have so many pairs in all."""
    variance = sum(part.stderr**2 for part in parts) / len(parts) ** 2
    return _with_interval(sum(part.score for part in parts) / len(parts), variance, pairs)


def _with_interval(score: float, variance: float, pairs: int) -> Estimate:
    tosses = score * (1 - score) / variance if variance else pairs
    weight = Z_95**2 / tosses
    centre = (score + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * score * (1 - score) + weight**2 / 4) / (1 + weight)
    interval = max(0.0, min(score, centre - reach)), min(1.0, max(score, centre + reach))
    return Estimate(score, math.sqrt(variance), interval)
