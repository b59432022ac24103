"""The score of a match and its uncertainty. The pair of games is the sampling unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Z_95 = 1.959963984540054

# A sample can miss a rare outcome altogether, and then its variance is too small. So each end of an
# interval allows for so many pairs at that extreme. It takes two to cover 93% of the time.
_UNSEEN_PAIRS = 2.5

# A match that stops at a precision first looks after `_FIRST_LOOK / precision` pairs.
_FIRST_LOOK, _FASTEST_GROWTH = 16, 8


class Estimate(NamedTuple):
    """A mean score or a difference of two, with its standard error and its 95% interval."""

    score: float
    stderr: float
    interval: tuple[float, float]

    @property
    def reach(self) -> float:
        """The distance to the further end of the interval."""
        return max(self.score - self.interval[0], self.interval[1] - self.score)


def estimate(pairs_by_half_points: Sequence[int]) -> Estimate:
    """The estimate from the numbers of pairs in which a side took 0, 1, 2, 3 and 4 half points."""
    pairs = sum(pairs_by_half_points)
    total = sum(points * n for points, n in enumerate(pairs_by_half_points))
    squares = sum(points**2 * n for points, n in enumerate(pairs_by_half_points))
    score = total / (4 * pairs)
    variance = (pairs * squares - total**2) / (16 * pairs**2 * max(pairs - 1, 1))
    return _with_interval(score, variance, pairs)


def paired_estimate(differences: np.ndarray) -> Estimate:
    """The estimate of a difference in score, from its value on each of some common set-ups."""
    pairs = len(differences)
    variance = float(np.var(differences, dtype=float)) / max(pairs - 1, 1)
    return _with_interval(float(np.mean(differences, dtype=float)), variance, pairs, lowest=-1.0)


def weighted_estimate(parts: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """The weighted sum of independent estimates, whose numbers of pairs may be far apart."""
    scores, errors, intervals = (np.array(column) for column in zip(*parts, strict=True))
    score = float(np.dot(weights, scores))
    stderr, below, above = (
        math.hypot(*np.multiply(weights, spread)) for spread in (errors, *(intervals.T - scores))
    )
    return Estimate(score, stderr, (score - below, score + above))


def pairs_for_precision(so_far: Estimate | None, pairs: int, precision: float) -> int:
    """The pairs to have played before the next look: no more, once the interval is that narrow.

    The rule watches the interval's width and never where it lies, so it cannot stop at a lucky
    score. A lucky variance is the other danger. So the first look waits until any outcome that
    is common enough to matter should have come up many times.
    """
    if so_far is None:
        return math.ceil(_FIRST_LOOK / precision)
    if so_far.reach <= precision:
        return pairs
    return math.ceil(pairs * min(1.02 * (so_far.reach / precision) ** 2, _FASTEST_GROWTH))


def _with_interval(score: float, variance: float, pairs: int, lowest: float = 0.0) -> Estimate:
    def reach(distance_to_extreme: float) -> float:
        return Z_95 * math.sqrt(variance + _UNSEEN_PAIRS * (distance_to_extreme / pairs) ** 2)

    interval = max(lowest, score - reach(score - lowest)), min(1.0, score + reach(1 - score))
    return Estimate(score, math.sqrt(variance), interval)
