"""Evolution under noise. Each generation is a race, in which only the leaders play on."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from jaxcheckers.studies.design.candidates import Candidate, Space

FOUNDERS, POPULATION, PARENTS, FINALISTS = 256, 64, 8, 16
FEWEST_PAIRS = 5_000  # Enough for every candidate of every round to play.

_FOUNDERS_SHARE, _FINAL_SHARE = 0.08, 0.14  # Of all the games.
_PAIRS_PER_SQUARED_GENERATION = 1_400  # A larger search has more generations, and longer ones.

# Gives each candidate's mean score over so many pairs of games: new ones, and the same for all.
Judge = Callable[[Sequence[Candidate], int], np.ndarray]


class Outcome(NamedTuple):
    """What a search found."""

    winner: Candidate
    candidates: int  # The different ones that it played.
    generations: int


def search(space: Space, judge: Judge, pairs: int, rng: Generator) -> Outcome:
    """The best candidate that at most so many pairs of games can find."""
    if everything := space.everything(FOUNDERS):
        return Outcome(race(everything, 1, judge, pairs)[0], len(everything), 1)

    founders = space.founders(FOUNDERS, rng)
    founding, final = max(int(_FOUNDERS_SHARE * pairs), 4 * FOUNDERS), int(_FINAL_SHARE * pairs)
    parents = race(founders, 2 * PARENTS, judge, founding)
    seen, leaders = set(founders), parents[:2]

    # Differences shrink as the search goes on, so generations grow to twice their first length.
    lengths = np.linspace(1, 2, round(math.sqrt(pairs / _PAIRS_PER_SQUARED_GENERATION)))
    remaining = pairs - founding - final
    for length in lengths / lengths.sum():
        population = parents + space.children(parents, POPULATION - len(parents), rng)
        seen.update(population)
        parents = race(population, PARENTS, judge, int(length * remaining))
        leaders = parents[:2] + leaders

    # Earlier leaders get a second chance, since bad luck may have put a good one out.
    finalists = list(dict.fromkeys(parents + leaders))[:FINALISTS]
    return Outcome(race(finalists, 1, judge, final)[0], len(seen), 1 + len(lengths))


def race(field: Sequence[Candidate], places: int, judge: Judge, pairs: int) -> list[Candidate]:
    """The best few, best first, by successive halving.

    Every round has an equal share of the games, and drops the half whose totals are lowest. Those
    that are left have always played the same set-ups.
    """
    field, totals = list(field), np.zeros(len(field))
    rounds = math.ceil(math.log2(len(field) / places))
    for _ in range(rounds):
        each = pairs // (rounds * len(field))
        totals += each * judge(field, each)
        leading = np.argsort(-totals, kind="stable")[: max(math.ceil(len(field) / 2), places)]
        field, totals = [field[n] for n in leading], totals[leading]
    return field
