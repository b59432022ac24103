"""Evolution under noise. Each generation is a race, in which only the leaders play on."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.random import Generator

from jaxcheckers.networks.network import Network

FOUNDERS, POPULATION, PARENTS, FINALISTS = 256, 64, 8, 16
FEWEST_PAIRS = 5_000  # Enough for every candidate of every round to play.

_FOUNDERS_SHARE, _FINAL_SHARE = 0.08, 0.14  # Of all the games.
_PAIRS_PER_SQUARED_GENERATION = 1_400  # A larger search has more generations, and longer ones.
_ATTEMPTS = 50  # For each new candidate wanted. A small space runs out of them.

C = TypeVar("C", bound=Hashable)

# Gives each candidate's mean score over so many pairs of games: new ones, and the same for all.
# It may give a row of scores for each, of which the worst counts.
Judge = Callable[[Sequence[Any], int], np.ndarray]


class SearchSpace(Protocol[C]):
    """The candidates among which a search chooses."""

    def network(self, candidate: C) -> Network:
        """What plays for a candidate."""

    def everything(self, most: int) -> list[C] | None:
        """All the candidates, unless there may be more than so many."""

    def founders(self, count: int, rng: Generator) -> list[C]:
        """Candidates to start from."""

    def children(self, parents: Sequence[C], count: int, rng: Generator) -> list[C]:
        """New candidates near some parents, which come best first."""


class Outcome(NamedTuple):
    """What a search found."""

    leaders: list[Any]  # Best first.
    candidates: int  # The different ones that it played.
    generations: int


def search(
    space: SearchSpace[C],
    judge: Judge,
    pairs: int,
    rng: Generator,
    places: int = 1,
    known: Sequence[C] = (),
    cull: int = 2,
) -> Outcome:
    """The best few candidates that so many pairs of games can find.

    Any `known` ones are among the first parents, and `cull` is as for `race`.
    """
    if everything := space.everything(FOUNDERS):
        return Outcome(race(everything, places, judge, pairs, cull), len(everything), 1)

    founders = space.founders(FOUNDERS, rng)
    founding, final = max(int(_FOUNDERS_SHARE * pairs), 4 * FOUNDERS), int(_FINAL_SHARE * pairs)
    parents = list(dict.fromkeys([*known, *race(founders, 2 * PARENTS, judge, founding, cull)]))
    seen, leaders = set(founders), parents[:2]

    # Differences shrink as the search goes on, so generations grow to twice their first length.
    lengths = np.linspace(1, 2, round(math.sqrt(pairs / _PAIRS_PER_SQUARED_GENERATION)))
    remaining = pairs - founding - final
    for length in lengths / lengths.sum():
        population = parents + space.children(parents, POPULATION - len(parents), rng)
        seen.update(population)
        parents = race(population, PARENTS, judge, int(length * remaining), cull)
        leaders = parents[:2] + leaders

    # Earlier leaders get a second chance, since bad luck may have put a good one out.
    finalists = list(dict.fromkeys(parents + leaders))[:FINALISTS]
    return Outcome(race(finalists, places, judge, final, cull), len(seen), 1 + len(lengths))


def race(field: Sequence[C], places: int, judge: Judge, pairs: int, cull: int = 2) -> list[C]:
    """The best few, best first, by successive halving.

    Every round has an equal share of the games, and keeps one in `cull`: those whose totals are
    highest. Those that are left have always played the same set-ups.
    """
    field, totals = list(field), np.zeros((len(field), 1))
    rounds = math.ceil(math.log2(len(field) / places) / math.log2(cull))
    for _ in range(rounds):
        each = max(pairs // (rounds * len(field)), 1)
        totals = totals + each * judge(field, each).reshape(len(field), -1)
        kept = max(math.ceil(len(field) / cull), places)
        leading = np.argsort(-totals.min(1), kind="stable")[:kept]
        field, totals = [field[n] for n in leading], totals[leading]
    return field


def a_parent(parents: Sequence[C], rng: Generator) -> C:
    """One of some parents, of which the earlier are favoured."""
    return parents[int(len(parents) * rng.random() ** 2)]


def distinct(make: Callable[[], C | None], count: int, known: Sequence[C]) -> list[C]:
    """Up to so many new candidates. `make` gives None when it fails."""
    found: dict[C, None] = {}
    for _ in range(_ATTEMPTS * count):
        if (candidate := make()) is not None and candidate not in known:
            found[candidate] = None
            if len(found) == count:
                break
    return list(found)
