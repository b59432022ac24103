"""Ways to improve a user's network: new links, and other squares for its pieces."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.labelled import Label
from jaxcheckers.networks.network import Network
from jaxcheckers.studies.design.search import a_parent, distinct
from jaxcheckers.support.errors import InputError, whole_number


class Improvement(NamedTuple):
    """One candidate."""

    added: frozenset[int]  # The new links, by their places in `Improvements.free`.
    squares: tuple[int, ...]  # Of each vertex. It is empty where the placement is not sought.


@dataclasses.dataclass(frozen=True)
class Improvements:
    """Every way to give one graph `add` new links and, if there is a `board`, a placement on it.

    The pieces trade the squares that they would have had anyway.
    """

    graph: Network
    add: int
    max_degree: int  # No new link takes a vertex past it.
    board: int | None

    @classmethod
    def of(
        cls, graph: Network, add: int, board: int | None, max_degree: int | None = None
    ) -> "Improvements":
        """Checks that there is room for the links."""
        limit = graph.size - 1
        if max_degree is not None:
            limit = whole_number("the limit on degree", max_degree, 1, max(limit, 1))
        free = len(graphs.pairs(graph.size)) - len(graph.pairs)
        space = cls(graph, whole_number("the number of links to add", add, 0, free), limit, board)
        if space._a_way_to_add is None:
            raise InputError(
                f"{graph.name} has no room for {add} more links within a degree of {limit}: add"
                " fewer, or allow a higher degree"
            )
        return space

    @functools.cached_property
    def free(self) -> np.ndarray:
        """The pairs of vertices that have no link."""
        return np.argwhere(np.triu(~self.graph.adjacency, 1))

    def new_links(self, candidate: Improvement) -> list[list[Label]]:
        """A candidate's new links, by the names of their ends."""
        return [[self.graph.labels[end] for end in self.free[n]] for n in sorted(candidate.added)]

    def network(self, candidate: Improvement) -> Network:
        """The improved network."""
        matrix = self.graph.adjacency
        matrix[tuple(self.free[list(candidate.added)].T)] = True
        network = dataclasses.replace(self.graph, matrix=matrix | matrix.T)
        if self.board is None:
            return network
        return dataclasses.replace(network, placement=candidate.squares, board=self.board)

    def everything(self, most: int) -> list[Improvement] | None:
        """The whole space, unless it may have more than so many candidates."""
        if math.comb(len(self.free), self.add) * math.factorial(len(self._squares)) > most:
            return None
        choices = map(frozenset, itertools.combinations(range(len(self.free)), self.add))
        allowed = (added for added in choices if self._room(added).min() >= 0)
        placements = itertools.permutations(self._squares)
        return list(itertools.starmap(Improvement, itertools.product(allowed, placements)))

    def founders(self, count: int, rng: Generator) -> list[Improvement]:
        """Links that are short cuts, and central pieces at the back, each with some noise."""
        distance, centralities = self._measures
        ends = centralities[0][self.free].max(1)

        def founder() -> Improvement:
            appeal = rng.choice([0, 2, 5]) * distance + rng.choice([-2, 0, 4]) * ends
            added = self._grown((), appeal + rng.gumbel(size=len(appeal)))
            standing = rng.dirichlet([1] * len(centralities)) @ centralities
            standing += rng.choice([0.03, 0.15, 0.5, 5]) * rng.normal(size=self.graph.size)
            return Improvement(added, self._from_the_back(standing, rng))

        return distinct(founder, count, ())

    def children(
        self, parents: Sequence[Improvement], count: int, rng: Generator
    ) -> list[Improvement]:
        """New candidates near the parents, of which the earlier are favoured."""

        def child() -> Improvement:
            (added, squares), other = a_parent(parents, rng), a_parent(parents, rng)
            if squares and (not added or rng.random() < 0.6):
                return Improvement(added, _swapped(squares, rng))
            return Improvement(self._rewired(added, other.added, rng), squares)

        return distinct(child, count, parents)

    def _rewired(
        self, added: frozenset[int], hints: frozenset[int], rng: Generator
    ) -> frozenset[int]:
        """Moves a new link: anywhere, about one of its ends, or to where another parent has one."""
        moved = int(rng.choice(sorted(added)))
        shares_an_end = np.isin(self.free, self.free[moved]).any(1)
        is_hinted = np.isin(np.arange(len(self.free)), list(hints))
        pull = (0, 5 * shares_an_end, 8 * is_hinted)[rng.integers(3)]
        appeal = pull + rng.gumbel(size=len(self.free))
        appeal[moved] = -np.inf
        return self._grown(added - {moved}, appeal)

    def _grown(self, kept: Iterable[int], appeal: np.ndarray) -> frozenset[int]:
        """Adds the most appealing links that fit. Where they run out, it falls back on any way."""
        added = set(kept)
        room = self._room(added)
        for link in np.argsort(-appeal, kind="stable").tolist():
            if len(added) == self.add:
                break
            if link not in added and room[self.free[link]].min() > 0:
                added.add(link)
                room[self.free[link]] -= 1
        return frozenset(added if len(added) == self.add else self._a_way_to_add or ())

    def _room(self, added: Iterable[int]) -> np.ndarray:
        """The further links that each vertex may take."""
        room = np.maximum(self.max_degree - self.graph.adjacency.sum(1), 0)
        return room - np.bincount(self.free[list(added)].ravel(), minlength=self.graph.size)

    @functools.cached_property
    def _a_way_to_add(self) -> frozenset[int] | None:
        """Some new links that keep to the limit on degree, if there are any."""
        from scipy import optimize

        room = self._room(())
        if self.add == 0 or self.max_degree == self.graph.size - 1:
            return frozenset(range(self.add))
        touches = (self.free[None] == np.arange(self.graph.size)[:, None, None]).any(2)
        every = np.ones(len(self.free))
        limits = optimize.LinearConstraint(touches.astype(float), ub=room)
        most = optimize.milp(-every, integrality=every, bounds=(0, 1), constraints=limits)
        links = np.flatnonzero(most.x > 0.5).tolist()
        return frozenset(links[: self.add]) if len(links) >= self.add else None

    def _from_the_back(self, standing: np.ndarray, rng: Generator) -> tuple[int, ...]:
        """Fills the rows from the baseline by falling standing, and shuffles each."""
        if self.board is None:
            return ()
        squares = np.array(self._squares)
        rows = (squares - 1) // (self.board // 2)
        in_order = squares[np.argsort(rows + rng.random(len(rows)))]
        return tuple(in_order[np.argsort(np.argsort(-standing))].tolist())

    @functools.cached_property
    def _squares(self) -> tuple[int, ...]:
        if self.board is None:
            return ()
        placement = self.graph.placement
        return tuple(range(1, self.graph.size + 1) if isinstance(placement, str) else placement)

    @functools.cached_property
    def _measures(self) -> tuple[np.ndarray, np.ndarray]:
        """Each free pair's distance, and each vertex's degree and betweenness, scaled to 1."""
        import networkx

        graph = networkx.from_numpy_array(self.graph.adjacency)
        distance = np.minimum(networkx.floyd_warshall_numpy(graph), len(graph))[tuple(self.free.T)]
        kinds = networkx.degree_centrality(graph), networkx.betweenness_centrality(graph)
        centralities = np.array([[kind[vertex] for vertex in graph] for kind in kinds])
        highest = centralities.max(1, keepdims=True).clip(1e-9)
        return distance / distance.max(initial=1), centralities / highest


def _swapped(squares: tuple[int, ...], rng: Generator) -> tuple[int, ...]:
    """A placement in which two pieces, or a few, have traded squares."""
    swapped = np.array(squares)
    for _ in range(rng.geometric(0.6)):
        both = rng.permutation(len(squares))[:2]
        swapped[both] = swapped[both[::-1]]
    return tuple(swapped.tolist())
