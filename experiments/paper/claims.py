"""The paper's claims, each with a test on the data of `reproduce_paper.py`.

A claim on a sampled quantity names a range. It has held if the quantity's 99% interval lies
inside that range, has failed if the interval lies outside it, and is otherwise unresolved.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from paper import exact_values
from scipy import stats

import jaxcheckers as jc

ADVANTAGE = 0.51  # A score must pass this to count as an advantage.
Z_99 = stats.norm.ppf(0.995)


class Data(NamedTuple):
    """All that the reproduction measures."""

    fig2: dict[tuple[int, int], jc.MatchResult]  # By the opponent's links, then A's.
    fig3: dict[tuple[int, int], jc.MatchResult]  # By depth, then links. A is the random side.
    fig4: dict[str, np.ndarray]  # By family: [links, set-ups], the pieces that can move.
    placements: dict[str, jc.MatchResult]  # hub:11 against random:11.
    learned: dict[int, jc.LearnResult]  # By links.
    with_rank: jc.LearnResult  # At 66 links, learning the rank weight too.


class Claim(NamedTuple):
    """One row of the table."""

    source: str
    claim: str
    test: str
    found: str
    verdict: str


class Quantity(NamedTuple):
    """An estimate, and half the width of its 99% interval."""

    value: float
    reach: float

    def __sub__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.value - other.value, math.hypot(self.reach, other.reach))


def mean_score(results: Iterable[jc.MatchResult]) -> Quantity:
    """A's mean score over independent matches."""
    scores, errors = np.transpose([(result.score, result.stderr) for result in results])
    return Quantity(scores.mean(), Z_99 * np.linalg.norm(errors) / len(scores))


def mean_of(sample: np.ndarray) -> Quantity:
    """The mean of independent values, such as one for each learner, with Student's interval."""
    return Quantity(np.mean(sample), stats.t.ppf(0.995, len(sample) - 1) * stats.sem(sample))


def sampled(
    source: str, claim: str, what: str, found: Quantity, low: float, high: float = math.inf
) -> Claim:
    """The claim that a quantity lies between two bounds."""
    least, most = found.value - found.reach, found.value + found.reach
    verdict = "unresolved"
    if low < least and most < high:
        verdict = "held"
    elif most < low or high < least:
        verdict = "failed"
    bounds = f"above {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
    return Claim(source, claim, f"{what} is {bounds}", "{:.3f} ± {:.3f}".format(*found), verdict)


def exact(source: str, claim: str, test: str, found: object, holds: bool) -> Claim:
    """A claim that takes no sampling."""
    return Claim(source, claim, test, str(found), "held" if holds else "failed")


def printed(source: str, claim: str, test: str, found: object, holds: bool) -> Claim:
    """A formula or a count. If it is wrong it is a misprint, and no result that failed."""
    return Claim(source, claim, test, str(found), "held" if holds else "misprint")


def on_links(data: Data) -> Iterator[Claim]:
    """Section 4.1."""
    for theirs in 12, 36, 60:
        score = mean_score(data.fig2[theirs, links] for links in range(theirs + 1, 67))
        claim = f"More links than an opponent's {theirs} are an advantage"
        what = f"the mean score of {theirs + 1} to 66 links"
        yield sampled("Fig. 2", claim, what, score, ADVANTAGE)

    at_12, at_36, at_60 = (mean_score([data.fig2[12, links]]) for links in (12, 36, 60))
    less_again = Quantity(2 * at_36.value, 2 * at_36.reach) - at_12 - at_60
    what = "against 12 links, the gain from 12 to 36 less that from 36 to 60"
    yield sampled("Fig. 2", "Returns diminish", what, less_again, 0)

    to_36, to_60 = (mean_score(data.fig2[b, links] for links in range(67)) for b in (36, 60))
    claim = "Opponents with 36 and 60 links are much alike"
    yield sampled("Fig. 2", claim, "the mean difference in score", to_36 - to_60, -0.01, 0.01)


def on_hubs(data: Data) -> Iterator[Claim]:
    """Section 4.2."""
    spans = [((depth,), range(2, 12)) for depth in range(4)]
    spans += [((1, 2), links) for links in (range(12, 18), range(18, 30), range(30, 66))]
    for depths, links in spans:
        score = Quantity(1, 0) - mean_score(data.fig3[d, n] for d in depths for n in links)
        claim = f"Hubs beat random networks at {links[0]} to {links[-1]} links"
        what = f"the hubs' mean score at depth {' and '.join(map(str, depths))}"
        yield sampled("Fig. 3", claim, what, score, ADVANTAGE)

    back, front = (mean_score([data.placements[end]]) for end in ("back", "front"))
    what = "at 11 links and depth 2, its score at the back less that at the front"
    yield sampled("§4.2", "A hub does better out of the front row", what, back - front, 0.01)

    hub = [jc.measure(f"hub:{links}").largest_component for links in range(67)]
    leads = [size - exact_values.largest_component(n) for n, size in enumerate(hub)]
    claim = "Hubs connect the most pieces for their links"
    test = "their lead over the exact mean of random networks is never negative"
    found = f"{float(min(leads)):g} to {float(max(leads)):.2f} pieces"
    yield exact("Fig. 4", claim, test, found, min(leads) >= 0)


def on_graphs() -> Iterator[Claim]:
    """The paper's counting."""
    random, star = exact_values.equation_9(), jc.measure("hub:3").degree_attack[1]
    claim = "An attack on a random graph of 4 vertices and 3 links leaves 1.96"
    yield printed("Eq. 9", claim, "the mean over all 20", f"{random:.2f}", round(random, 2) == 1.96)
    claim, test = "Without an opponent, the hub is more vulnerable", "the star is left with less"
    yield exact("Eq. 9", claim, test, f"{star:g} against {random:g}", star < random)

    listed, hubs = [12, 23, 33, 42, 50, 57, 63], exact_values.new_hubs()
    claim = f"New hubs begin at {', '.join(map(str, listed))} links"
    yield printed("§3", claim, "count them", ", ".join(map(str, hubs)), hubs[:7] == listed)

    ways = 8 * math.comb(66, 20)
    claim = "Placing 20 links afresh makes the branching factor about 800,000"
    test = "8 C(66, 20) is within a factor of 2 of that"
    yield printed("§6", claim, test, f"{ways:.2e}", 400_000 < ways < 1_600_000)


def on_learning(data: Data) -> Iterator[Claim]:
    """Section 5.1."""
    full, sparse = data.learned[66].params, data.learned[20].params

    def lead(weights: dict[str, np.ndarray], name: str) -> Quantity:
        others = [weights[other] for other in ("men", "kings", "subgraph") if other != name]
        return mean_of(weights[name] - np.maximum(*others))

    what = "its lead over the next"
    yield sampled("Fig. 5", "At 66 links `kings` weighs most", what, lead(full, "kings"), 0)
    ratio = mean_of(full["subgraph"] / full["kings"])
    claim = "At 66 links `subgraph` is slightly below `kings`"
    yield sampled("Fig. 5", claim, "their ratio (the paper's is 0.94)", ratio, 0.8, 1)
    ratio = mean_of(full["kings"] / full["men"])
    claim = "At 66 links `kings` weighs about twice `men`"
    yield sampled("Fig. 5", claim, "their ratio", ratio, 1.5, 2.5)
    values = data.learned[66].piece_values
    claim, ratio = "So a king is worth about two men", mean_of(values["king"] / values["man"])
    yield sampled("Fig. 5", claim, "the ratio with `subgraph` added to each", ratio, 1.5, 2.5)
    yield sampled("Fig. 5", "At 20 links `subgraph` weighs most", what, lead(sparse, "subgraph"), 0)

    signs = np.sign(data.with_rank.history.weights["rank"])
    swings = mean_of((signs[1:] != signs[:-1]).sum(0))
    claim = "A learned `rank` weight swings between signs"
    yield sampled("§5.1", claim, "the number of changes of sign, game to game,", swings, 10)

    frozen, free = (
        mean_of(np.array([run.strength(n, games=200).score for n in range(len(run.weights))]))
        for run in (data.learned[66], data.with_rank)
    )
    what = "the learners' score in fresh games with it frozen, less that with it learned,"
    yield sampled("§5.1", "Learning `rank` is troublesome", what, frozen - free, 0.01)


def table(data: Data) -> list[Claim]:
    """Every claim."""
    return [*on_links(data), *on_hubs(data), *on_graphs(), *on_learning(data)]
