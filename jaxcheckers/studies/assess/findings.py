"""Estimates as an assessment reports them, with whether they hold at every level of skill."""

from typing import Any

from jaxcheckers.matches.statistics import Estimate
from jaxcheckers.studies.levels import LevelEstimates

Finding = dict[str, Any]


def finding(name: str, estimates: LevelEstimates) -> Finding:
    """A `"score"`, `"loss"` or `"gain"` as JSON holds it."""

    def entry(estimate: Estimate) -> Finding:
        return {name: estimate.score, "interval": list(estimate.interval)}

    verdict = holds(estimates, 0.5 if name == "score" else 0)
    levels = list(map(entry, estimates.levels))
    return entry(estimates.overall) | {"holds": verdict, "levels": levels}


def holds(estimates: LevelEstimates, neutral: float = 0) -> str:
    """How firmly a quantity differs from a neutral value.

    Returns:
        `"always"` if every level's own interval shows it, and `"depends"` if levels show opposite
        things. Otherwise `"on average"` if the overall interval shows it, or `"unresolved"`.
    """

    def side(estimate: Estimate) -> int:
        return int(estimate.interval[0] > neutral) - int(estimate.interval[1] < neutral)

    overall, sides = side(estimates.overall), set(map(side, estimates.levels))
    if {1, -1} <= sides | {overall}:
        return "depends"
    if not overall:
        return "unresolved"
    return "always" if sides == {overall} else "on average"
