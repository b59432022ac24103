"""The number of random links that a network equals: where it scores a half against `random:M`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.studies.arena import Arena, Bout
from jaxcheckers.studies.assess.findings import finding
from jaxcheckers.studies.levels import LevelEstimates, Levels
from jaxcheckers.studies.peers import peers_of

_PILOT_POINTS = 12
_AROUND_THE_GUESS = (0.65, 0.85, 1, 1.2, 1.6)


def links_to_try(network: Network, arena: Arena, levels: Levels, work: float) -> list[int]:
    """A few numbers of links around the answer, from a quick look at the whole range."""
    most = math.comb(network.size, 2)
    counts = sorted({0, *np.geomspace(most / 16, most, _PILOT_POINTS).round().astype(int).tolist()})
    scouts = levels.scouts
    pairs = work / scouts.work_per_pair / len(counts)
    bouts = [Bout(network, as_network(f"random:{count}"), pairs) for count in counts]
    # With a bout against the peers, this round needs no program that the searches did not compile.
    means = arena.means(scouts, [*bouts, Bout(network, peers_of(network), 1)])[:-1]
    guess = _crossing(counts, means @ scouts.weights)
    if guess is None:
        guess = most
    return sorted({min(max(round(guess * x), 0), most) for x in _AROUND_THE_GUESS})


def equal_links(counts: Sequence[int], scores: Sequence[LevelEstimates]) -> dict[str, Any]:
    """The estimate from the scores against some numbers of links.

    It, or an end of its interval, is None if it lies outside those that were tried.
    """

    def within(curve: Sequence[float]) -> float | None:
        return _crossing(counts, curve) if curve[0] >= 0.5 else None

    lows, highs = zip(*(score.overall.interval for score in scores), strict=True)
    return {
        "links": within([score.overall.score for score in scores]),
        "interval": [within(lows), within(highs)],
        "tried": [
            {"name": f"random:{count}", "links": count, **finding("score", score)}
            for count, score in zip(counts, scores, strict=True)
        ],
    }


def _crossing(counts: Sequence[int], scores: Any) -> float | None:
    """Where the best-fitting falling curve comes down to a half, or None if it stays above."""
    from scipy import optimize

    falling = optimize.isotonic_regression(scores, increasing=False).x
    return None if falling[-1] > 0.5 else float(np.interp(-0.5, -falling, counts))
