"""Making and varying placed networks, within a budget of links and a limit on degree.

Vertex v always stands on square v + 1, so a set of links is a whole design. Two designs that share
most of their links then play the same games, move for move, until a difference matters.
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.random import Generator

from jaxcheckers.networks.graph import PAIRS, VERTICES, from_pairs
from jaxcheckers.networks.network import Network
from jaxcheckers.support.errors import InputError, whole_number

Candidate = frozenset[int]  # Its links, by their places in `PAIRS`.

_SQUARES = tuple(range(1, VERTICES + 1))
_ENDS = np.array(PAIRS)
_LINK = {ends: n for n, pair in enumerate(PAIRS) for ends in (pair, pair[::-1])}
_ATTEMPTS = 50  # For each candidate wanted. A small space runs out of new ones.


def as_networks(candidates: Sequence[Candidate]) -> list[Network]:
    """The placed networks, whose vertices are named after their squares."""
    linked = np.zeros((len(PAIRS), len(candidates)), bool)
    for column, candidate in enumerate(candidates):
        linked[list(candidate), column] = True
    graphs = zip(*from_pairs(list(linked)), strict=True)
    return [Network("design", graph, placement=_SQUARES, labels=_SQUARES) for graph in graphs]


@dataclasses.dataclass(frozen=True)
class Space:
    """Every placed network with exactly `links` links, and at most `max_degree` at a vertex."""

    links: int
    max_degree: int

    @classmethod
    def of(cls, links: int, max_degree: int | None = None) -> "Space":
        """Checks that there is such a network."""
        links = whole_number("the number of links", links, 0, len(PAIRS))
        limit = VERTICES - 1 if max_degree is None else max_degree
        limit = whole_number("the limit on degree", limit, 1, VERTICES - 1)
        if links > (most := limit * VERTICES // 2):
            raise InputError(
                f"12 vertices of degree {limit} hold {most} links, not {links}: ask for fewer"
                f" links, or allow a degree of {math.ceil(2 * links / VERTICES)}"
            )
        return cls(links, limit)

    def everything(self, most: int) -> list[Candidate] | None:
        """The whole space, unless there are more than so many ways to choose its links."""
        if math.comb(len(PAIRS), self.links) > most:
            return None
        choices = itertools.combinations(range(len(PAIRS)), self.links)
        return list(filter(self._allows, map(frozenset, choices)))

    def founders(self, count: int, rng: Generator) -> list[Candidate]:
        """Networks from hubs to random ones, with their busy vertices in any row."""

        def founder() -> Candidate:
            lean = rng.choice([-2, -0.5, 0, 0.5])  # Towards the baseline, or away from it.
            standing = rng.normal(size=VERTICES) + lean * (np.arange(VERTICES) // 4)
            ends = np.argsort(np.argsort(standing))[_ENDS]
            noise = rng.choice([0, 1, 3, 30]) * rng.gumbel(size=len(PAIRS))
            return self._grown((), ends.max(1) + rng.uniform(0.02, 0.5) * ends.min(1) + noise, rng)

        return self._distinct(founder, count, ())

    def children(self, parents: Sequence[Candidate], count: int, rng: Generator) -> list[Candidate]:
        """New networks near the parents, of which the earlier are favoured."""

        def parent() -> Candidate:
            return parents[int(len(parents) * rng.random() ** 2)]

        def child() -> Candidate:
            lot = rng.random()
            if lot < 0.25:
                return self._crossed(parent(), parent(), rng)
            changed = _swapped(parent(), rng) if lot < 0.5 else self._rewired(parent(), rng)
            return self._rewired(changed, rng) if rng.random() < 0.2 else changed

        return self._distinct(child, count, parents)

    def _crossed(self, one: Candidate, other: Candidate, rng: Generator) -> Candidate:
        """The links that two networks share, and some of those that only one has."""
        appeal = rng.random(len(PAIRS))
        appeal[list(one ^ other)] += 1
        return self._grown(one & other, appeal, rng)

    def _rewired(self, candidate: Candidate, rng: Generator) -> Candidate:
        """Moves a link or a few: anywhere, about one of their ends, or towards busy vertices."""
        moved = rng.permutation(sorted(candidate))[: rng.geometric(0.6)]
        kept = candidate - set(moved.tolist())
        pull = (np.zeros(VERTICES), 3 * _degrees(moved), np.log1p(_degrees(kept)))[rng.integers(3)]
        appeal = pull[_ENDS].sum(1) + rng.gumbel(size=len(PAIRS))
        appeal[moved] = -np.inf
        return self._grown(kept, appeal, rng)

    def _grown(self, kept: Iterable[int], appeal: np.ndarray, rng: Generator) -> Candidate:
        """Adds the most appealing links that fit; as a rule, first those that join components."""
        links, degrees, component = set(), [0] * VERTICES, list(range(VERTICES))

        def add(link: int) -> None:
            links.add(link)
            for end in PAIRS[link]:
                degrees[end] += 1
            old, new = (component[end] for end in PAIRS[link])
            component[:] = [new if label == old else label for label in component]

        for link in kept:
            add(link)
        order = np.argsort(-appeal, kind="stable").tolist()
        for must_join, link in itertools.product((rng.random() < 0.8, False), order):
            if len(links) == self.links:
                break
            i, j = PAIRS[link]
            fits = link not in links and max(degrees[i], degrees[j]) < self.max_degree
            if fits and not (must_join and component[i] == component[j]):
                add(link)
        return frozenset(links)

    def _allows(self, candidate: Candidate) -> bool:
        return len(candidate) == self.links and _degrees(candidate).max() <= self.max_degree

    def _distinct(
        self, make: Callable[[], Candidate], count: int, known: Sequence[Candidate]
    ) -> list[Candidate]:
        """Up to so many new candidates. Growth that ran out of free ports is thrown away."""
        found: dict[Candidate, None] = {}
        for _ in range(_ATTEMPTS * count):
            if (candidate := make()) not in known and len(candidate) == self.links:
                found[candidate] = None
                if len(found) == count:
                    break
        return list(found)


def _swapped(candidate: Candidate, rng: Generator) -> Candidate:
    """The same graph, with two of its pieces on each other's squares."""
    one, other = rng.permutation(VERTICES)[:2].tolist()
    swap = {one: other, other: one}
    pairs = (PAIRS[link] for link in candidate)
    return frozenset(_LINK[swap.get(a, a), swap.get(b, b)] for a, b in pairs)


def _degrees(links: Iterable[int]) -> np.ndarray:
    return np.bincount(_ENDS[list(links)].ravel(), minlength=VERTICES)
