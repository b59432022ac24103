"""Making and varying placed networks, within a budget of links and a limit on degree.

Vertex v always stands on square v + 1, so a set of links is a whole design. Two designs that share
most of their links then play the same games, move for move, until a difference matters.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import Generator

from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.network import Network
from jaxcheckers.studies.design.search import a_parent, distinct
from jaxcheckers.support.errors import InputError, whole_number

Candidate = frozenset[int]  # Its links, by their places in `Space.pairs`.


@dataclasses.dataclass(frozen=True)
class Space:
    """Every placed network with exactly `links` links, and at most `max_degree` at a vertex."""

    links: int
    max_degree: int
    vertices: int
    board: int

    @classmethod
    def of(
        cls, links: int, max_degree: int | None = None, vertices: int = 12, board: int = 8
    ) -> "Space":
        """Checks that there is such a network."""
        links = whole_number("the number of links", links, 0, len(graphs.pairs(vertices)))
        limit = vertices - 1
        if max_degree is not None:
            limit = whole_number("the limit on degree", max_degree, 1, max(limit, 1))
        if links > (most := limit * vertices // 2):
            raise InputError(
                f"{vertices} vertices of degree {limit} hold {most} links, not {links}: ask for"
                f" fewer links, or allow a degree of {math.ceil(2 * links / vertices)}"
            )
        return cls(links, limit, vertices, board)

    @property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        """The links that there could be."""
        return graphs.pairs(self.vertices)

    def network(self, candidate: Candidate) -> Network:
        """The placed network, whose vertices are named after their squares."""
        matrix = np.zeros((self.vertices, self.vertices), bool)
        matrix[tuple(self._ends[list(candidate)].T)] = True
        squares = tuple(range(1, self.vertices + 1))
        return Network(
            "design", matrix | matrix.T, labels=squares, placement=squares, board=self.board
        )

    def everything(self, most: int) -> list[Candidate] | None:
        """The whole space, unless there are more than so many ways to choose its links."""
        if math.comb(len(self.pairs), self.links) > most:
            return None
        choices = itertools.combinations(range(len(self.pairs)), self.links)
        return list(filter(self._allows, map(frozenset, choices)))

    def hubs(self) -> list[Candidate]:
        """`hub:M` with its hub on each square of the baseline, if the limit on degree allows it."""
        width = min(self.board // 2, self.vertices)

        def turned(steps: int) -> Candidate:
            places = [*np.roll(range(width), steps).tolist(), *range(width, self.vertices)]
            return frozenset(
                self._numbers[places[i], places[j]] for i, j in self.pairs[: self.links]
            )

        return list(filter(self._allows, dict.fromkeys(map(turned, range(width)))))

    def founders(self, count: int, rng: Generator) -> list[Candidate]:
        """Networks from hubs to random ones, with their busy vertices in any row."""

        def founder() -> Candidate:
            lean = rng.choice([-2, -0.5, 0, 0.5])  # Towards the baseline, or away from it.
            rows = np.arange(self.vertices) // (self.board // 2)
            standing = rng.normal(size=self.vertices) + lean * rows
            ends = np.argsort(np.argsort(standing))[self._ends]
            noise = rng.choice([0, 1, 3, 30]) * rng.gumbel(size=len(self.pairs))
            return self._grown((), ends.max(1) + rng.uniform(0.02, 0.5) * ends.min(1) + noise, rng)

        return distinct(lambda: self._if_whole(founder()), count, ())

    def children(self, parents: Sequence[Candidate], count: int, rng: Generator) -> list[Candidate]:
        """New networks near the parents, of which the earlier are favoured."""

        def parent() -> Candidate:
            return a_parent(parents, rng)

        def child() -> Candidate:
            lot = rng.random()
            if lot < 0.25:
                return self._crossed(parent(), parent(), rng)
            changed = self._swapped(parent(), rng) if lot < 0.5 else self._rewired(parent(), rng)
            return self._rewired(changed, rng) if rng.random() < 0.2 else changed

        return distinct(lambda: self._if_whole(child()), count, parents)

    def _crossed(self, one: Candidate, other: Candidate, rng: Generator) -> Candidate:
        """The links that two networks share, and some of those that only one has."""
        appeal = rng.random(len(self.pairs))
        appeal[list(one ^ other)] += 1
        return self._grown(one & other, appeal, rng)

    def _rewired(self, candidate: Candidate, rng: Generator) -> Candidate:
        """Moves a link or a few: anywhere, about one of their ends, or towards busy vertices."""
        moved = rng.permutation(sorted(candidate))[: rng.geometric(0.6)]
        kept = candidate - set(moved.tolist())
        pulls = np.zeros(self.vertices), 3 * self._degrees(moved), np.log1p(self._degrees(kept))
        appeal = pulls[rng.integers(3)][self._ends].sum(1) + rng.gumbel(size=len(self.pairs))
        appeal[moved] = -np.inf
        return self._grown(kept, appeal, rng)

    def _grown(self, kept: Iterable[int], appeal: np.ndarray, rng: Generator) -> Candidate:
        """Adds the most appealing links that fit; as a rule, first those that join components."""
        links, degrees, component = set(), [0] * self.vertices, list(range(self.vertices))

        def add(link: int) -> None:
            links.add(link)
            for end in self.pairs[link]:
                degrees[end] += 1
            old, new = (component[end] for end in self.pairs[link])
            component[:] = [new if label == old else label for label in component]

        for link in kept:
            add(link)
        order = np.argsort(-appeal, kind="stable").tolist()
        for must_join, link in itertools.product((rng.random() < 0.8, False), order):
            if len(links) == self.links:
                break
            i, j = self.pairs[link]
            fits = link not in links and max(degrees[i], degrees[j]) < self.max_degree
            if fits and not (must_join and component[i] == component[j]):
                add(link)
        return frozenset(links)

    def _allows(self, candidate: Candidate) -> bool:
        return len(candidate) == self.links and self._degrees(candidate).max() <= self.max_degree

    def _if_whole(self, candidate: Candidate) -> Candidate | None:
        """Growth that ran out of free ports is thrown away."""
        return candidate if len(candidate) == self.links else None

    def _swapped(self, candidate: Candidate, rng: Generator) -> Candidate:
        """The same graph, with two of its pieces on each other's squares."""
        one, other = rng.permutation(self.vertices)[:2].tolist()
        swap = {one: other, other: one}
        pairs = (self.pairs[link] for link in candidate)
        return frozenset(self._numbers[swap.get(a, a), swap.get(b, b)] for a, b in pairs)

    def _degrees(self, links: Iterable[int]) -> np.ndarray:
        return np.bincount(self._ends[list(links)].ravel(), minlength=self.vertices)

    @functools.cached_property
    def _ends(self) -> np.ndarray:
        return np.array(self.pairs, int).reshape(-1, 2)

    @functools.cached_property
    def _numbers(self) -> dict[tuple[int, ...], int]:
        """Each link's place in `pairs`, by its ends in either order."""
        return {ends: n for n, pair in enumerate(self.pairs) for ends in (pair, pair[::-1])}
