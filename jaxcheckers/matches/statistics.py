"""The score of a match and its uncertainty. The pair of games is the sampling unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Z_95 = 1.959963984540054

# A sample can miss a rare outcome altogether, and then its variance is too small. So each end of an
# interval allows for so many pairs at that extreme. It takes two to cover 93% of the time.
_UNSEEN_PAIRS = 2.5


class Estimate(NamedTuple):
    """A mean score, its standard error and its 95% interval."""

    score: float
    stderr: float
    interval: tuple[float, float]


def estimate(pairs_by_half_points: Sequence[int]) -> Estimate:
    """The estimate from the numbers of pairs in which a side took 0, 1, 2, 3 and 4 half points."""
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
    def reach(distance_to_extreme: float) -> float:
        return Z_95 * math.sqrt(variance + _UNSEEN_PAIRS * (distance_to_extreme / pairs) ** 2)

    interval = max(0.0, score - reach(score)), min(1.0, score + reach(1 - score))
    return Estimate(score, math.sqrt(variance), interval)
