"""One side's network: a family or a user's graph, with its placement and its number of pieces."""

import dataclasses
import functools
import itertools
from typing import Any

import jax
import numpy as np

from jaxcheckers.networks import families, shapes
from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.graph import MAX_VERTICES, Graph
from jaxcheckers.networks.labelled import Label
from jaxcheckers.networks.near_trees import RARE_ABOVE
from jaxcheckers.networks.placement import EXPLICIT, PLACEMENTS, Recipe
from jaxcheckers.support import rng
from jaxcheckers.support.bits import Word
from jaxcheckers.support.errors import InputError, printable, whole_number

USUAL_PIECES = 12

# For each family: the links that it starts from, unless it draws them all, and what
# `families.draw_graph` does with them, unless it is plain.
FAMILIES: dict[str, tuple[Any, Word]] = {
    "random": (None, None),
    "connected": (None, families.CONNECTED),
    "hub": (shapes.hub, None),
    "regular": (shapes.regular, None),
    "scale-free": (shapes.hub, families.SCALE_FREE),
    "small-world": (shapes.ring, families.SMALL_WORLD),
}


@dataclasses.dataclass(frozen=True, eq=False)
class Network:
    """One side's network and placement. Make one with `as_network`.

    Attributes:
        name: What results call it.
        matrix: A user's graph over `labels`, or a stack with one for each set-up.
        kind: In place of that, one of `FAMILIES`.
        wanted: The family's number of links, or None for every link.
        labels: The user's names for the vertices. A family has numbers.
        placement: `"random"`, `"back"`, `"front"`, or the square of each vertex.
        board: The size of the board that those squares are on.
        pieces: The number of pieces, once `sized` has fixed it. Any beyond `labels` are unlinked.
        ignored: What its file or graph held that a game has no use for, such as `"weights"`.
    """

    name: str
    matrix: Any = dataclasses.field(default=None, repr=False)
    kind: str | None = None
    wanted: int | None = None
    labels: tuple[Label, ...] = tuple(range(USUAL_PIECES))
    placement: str | tuple[int, ...] = "random"
    board: int | None = None
    pieces: int | None = None
    ignored: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(str(self.name)))

    @property
    def size(self) -> int:
        """The number of vertices. A family has 12 until it is `sized`."""
        return self.pieces or len(self.labels)

    @property
    def has_own_size(self) -> bool:
        """Whether it comes with a number of vertices, as a family does not unless it is placed."""
        return self.kind is None or self.pieces is not None or self.board is not None

    def sized(self, pieces: int) -> "Network":
        """A family on so many vertices, or a graph that is filled up to so many."""
        pieces = whole_number("pieces", pieces, 1, MAX_VERTICES)
        is_free = self.kind is not None and self.board is None
        labels = tuple(range(pieces)) if is_free else self.labels
        if len(labels) > pieces or (self.kind is not None and len(labels) < pieces):
            raise InputError(
                f"{self.name} has {len(labels):,} vertices: it cannot play with {pieces} pieces"
            )
        placement = self.placement
        if not isinstance(placement, str):  # Filling takes the lowest free squares.
            free = (square for square in itertools.count(1) if square not in self.placement)
            placement = tuple(itertools.islice(itertools.chain(placement, free), pieces))
        network = dataclasses.replace(self, labels=labels, placement=placement, pieces=pieces)
        network._check_links()
        return network

    def _check_links(self) -> None:
        """Refuses a family whose vertices cannot hold its links."""
        most, fewest = len(graphs.pairs(self.size)), (self.size - 1) * (self.kind == "connected")
        if self.wanted is not None and not fewest <= self.wanted <= most:
            raise InputError(
                f"the links of {self.name} must be from {fewest} to {most} on {self.size} vertices:"
                " change the links or the number of pieces"
            )

    @property
    def stack_size(self) -> int | None:
        """The number of graphs, if there is one for each set-up."""
        return len(self.matrix) if np.ndim(self.matrix) == 3 else None

    @functools.cached_property
    def links(self) -> int | None:
        """The number of links, unless the graphs of a stack differ in it."""
        if self.kind is not None:
            return len(graphs.pairs(self.size)) if self.wanted is None else self.wanted
        counts = np.unique(np.sum(self.matrix, (-2, -1)) // 2)
        return int(counts[0]) if len(counts) == 1 else None

    @property
    def added(self) -> int:
        """The number of unlinked vertices that fill it up."""
        return self.size - len(self.labels)

    @property
    def vertices(self) -> tuple[Label, ...]:
        """The names of all the vertices."""
        spare = (f"unlinked {n}" for n in itertools.count(1))
        unused = (name for name in spare if name not in self.labels)
        return (*self.labels, *itertools.islice(unused, self.added))

    @property
    def adjacency(self) -> np.ndarray:
        """The boolean matrix of a single graph."""
        if self.stack_size or self.random_links or self.family is not None:
            raise InputError(f"{self.name} is not one graph: take one with its method draw(seed)")
        return np.pad(self._given, (0, self.added))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The links of a single graph, by the numbers of their vertices."""
        return [(i, j) for i, j in np.argwhere(np.triu(self.adjacency)).tolist()]

    @property
    def edges(self) -> list[tuple[Label, Label]]:
        """The links of a single graph, by the names of their vertices."""
        return [(self.labels[i], self.labels[j]) for i, j in self.pairs]

    def draw(self, seed: int = 0) -> "Network":
        """One graph of a family, with the same placement. A single graph gives itself."""
        key = rng.key_from_seed(seed)
        if self.stack_size:
            raise InputError(f"{self.name} is a stack of matrices: take one of them")
        matrix = self._given
        if self.family is not None or self.random_links:
            rows = _draw_graph(self.family, self.graph, np.uint32(self.random_links), key)
            matrix = np.asarray(rows)[:, None] >> np.arange(self.size, dtype=np.uint32) & 1 != 0
        if self.kind == "connected" and self.size > RARE_ABOVE:  # See `near_trees`.
            order = np.random.default_rng(seed).permutation(self.size)
            matrix = matrix[order][:, order]
        return dataclasses.replace(self, matrix=matrix, kind=None, wanted=None)

    @property
    def family(self) -> Word:
        """What `families.draw_graph` does with the links, or None if it is plain."""
        return self.kind and FAMILIES[self.kind][1]

    @property
    def random_links(self) -> int:
        """The number of links to draw for each set-up, where none is given."""
        is_drawn = self.kind is not None and FAMILIES[self.kind][0] is None
        return (self.links or 0) if is_drawn else 0

    @functools.cached_property
    def graph(self) -> Graph:
        """The links that are given, as words: one graph, or one for each set-up."""
        return graphs.from_adjacency(self._given).widened(self.size)

    @property
    def _given(self) -> Any:
        if self.kind is None:
            return self.matrix
        self._check_links()
        shape = FAMILIES[self.kind][0]
        return _matrix(shape(self.size, self.links) if shape else [], self.size)

    def recipe(self) -> Recipe:
        """The network as data for the set-up stage."""
        if isinstance(self.placement, str):
            placement, homes = PLACEMENTS[self.placement], [0] * self.size
        else:
            placement, homes = EXPLICIT, [square - 1 for square in self.placement]
        links = np.uint32(self.random_links)
        return Recipe(self.graph, links, placement, tuple(np.array(homes, np.uint32)), self.family)

    def recipes(self, set_ups: range) -> Recipe:
        """Like `recipe`, with a column of graphs for some set-ups."""
        rows = slice(set_ups.start, set_ups.stop)
        words = (word[rows] if np.ndim(word) else word for word in self.graph.words)
        columns = tuple(np.full(len(set_ups), word) for word in words)
        return self.recipe()._replace(graph=Graph(columns, self.size))


_draw_graph = jax.jit(families.draw_graph)


def _matrix(links: shapes.Links, vertices: int) -> np.ndarray:
    matrix = np.zeros((vertices, vertices), bool)
    for i, j in links:
        matrix[i, j] = matrix[j, i] = True
    return matrix
