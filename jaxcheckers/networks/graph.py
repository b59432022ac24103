"""Bit-packed adjacency matrices of up to 30 vertices, and their connected components."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler.programs import storable
from jaxcheckers.support.bits import (
    ZERO,
    Count,
    Flag,
    VertexSet,
    Wide,
    Word,
    count,
    has,
    select,
    union,
    when,
)

MAX_VERTICES = 30


def _row_starts() -> tuple[int, ...]:
    """The bit at which each vertex's row begins. Rows follow one another, but never span words."""
    starts, free = [], 0
    for vertex in range(MAX_VERTICES):
        if free % 32 + vertex > 32:
            free += -free % 32
        starts.append(free)
        free += vertex
    return tuple(starts)


_ROW_STARTS = _row_starts()


@storable
@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True, eq=False)
class Graph(Wide):
    """A set of links: the lower triangle of an adjacency matrix, whose row v has v bits."""

    vertices: int = dataclasses.field(metadata={"static": True})

    def widened(self, vertices: int) -> "Graph":
        """The same links, among more vertices."""
        return Graph((*self.words, *empty(vertices).words[len(self.words) :]), vertices)


def empty(vertices: int) -> Graph:
    """The graph with no links."""
    return Graph((ZERO,) * (_ROW_STARTS[vertices - 1] // 32 + 1), vertices)


@functools.cache
def pairs(vertices: int) -> tuple[tuple[int, int], ...]:
    """Every pair of vertices, in the order (0, 1), (0, 2) ... (1, 2) and so on."""
    return tuple(itertools.combinations(range(vertices), 2))


def pair_bits(vertices: int) -> list[int]:
    """Where each of `pairs` stands in a graph, counting through its words."""
    return [_ROW_STARTS[high] + low for low, high in pairs(vertices)]


def vertex_bit(vertex: int) -> np.uint32:
    """The set that holds one vertex."""
    return np.uint32(1 << vertex)


def every_vertex(vertices: int) -> np.uint32:
    """The set that holds them all."""
    return np.uint32((1 << vertices) - 1)


def where(is_linked: Callable[[int, int], Flag], vertices: int) -> Graph:
    """The graph of the pairs that pass a test, which is given the lower vertex first."""

    def row(high: int) -> VertexSet:
        # Each answer goes into the row at once, so that a kernel never holds many of them.
        links = (when(is_linked(low, high), vertex_bit(low)) for low in range(high))
        return union(itertools.chain([ZERO], links))

    return _packed([row(high) for high in range(vertices)])


def from_lower_rows(lower: Sequence[VertexSet]) -> Graph:
    """The graph in which each vertex is linked to the lower vertices of its set."""
    return _packed([row & every_vertex(v) for v, row in enumerate(lower)])


def _packed(lower: Sequence[VertexSet]) -> Graph:
    words: list[list[Word]] = [[] for _ in empty(len(lower)).words]
    for first, row in zip(_ROW_STARTS, lower, strict=False):
        words[first // 32].append(row << first % 32)
    return Graph(tuple(map(union, words)), len(lower))


def from_adjacency(matrix: Word) -> Graph:
    """Packs square matrices, which may have any leading axes."""
    vertices = matrix.shape[-1]
    bits = np.uint32(1) << np.arange(vertices, dtype=np.uint32)
    rows = matrix.astype(bool).astype(np.uint32) @ bits
    return from_lower_rows([rows[..., v] for v in range(vertices)])


def pairs_touching(ends: VertexSet, members: VertexSet, vertices: int) -> Graph:
    """Every pair of `members` that has an end in a subset of them."""
    return from_lower_rows(
        [
            select(has(ends, vertex_bit(v)), members, when(has(members, vertex_bit(v)), ends))
            for v in range(vertices)
        ]
    )


def to_adjacency(graph: Graph) -> Array:
    """Boolean square matrices."""
    rows = jnp.stack(lower_rows(graph), -1)[..., None]
    columns = lax.broadcasted_iota(np.uint32, (*rows.shape[:-1], graph.vertices), rows.ndim - 1)
    lower = rows >> columns & 1
    return (lower | lower.mT) != 0


def to_pairs(graph: Graph) -> list[tuple[int, int]]:
    """The links of one graph whose words are on the host."""
    bits = sum(int(word) << 32 * n for n, word in enumerate(graph.words))
    return [
        (low, high) for low, high in pairs(graph.vertices) if bits >> _ROW_STARTS[high] + low & 1
    ]


def lower_rows(graph: Graph) -> list[VertexSet]:
    """For each vertex, the set of its lower neighbours."""
    starts = enumerate(_ROW_STARTS[: graph.vertices])
    return [graph.words[first // 32] >> first % 32 & every_vertex(v) for v, first in starts]


def closure(graph: Graph, alive: VertexSet) -> list[VertexSet]:
    """Closes the adjacency matrix of the living vertices under paths, in one step for each pair.

    Each vertex, from the last down, hands its row to the lower vertices that it reaches. The row
    of a component's lowest vertex ends up as the whole component; the rows of its other vertices
    hold parts of it, and those of dead vertices are empty.
    """
    reach = [
        when(has(alive, vertex_bit(v)), (row | vertex_bit(v)) & alive)
        for v, row in enumerate(lower_rows(graph))
    ]
    for high in reversed(range(graph.vertices)):
        for low in range(high):
            linked = has(reach[high], vertex_bit(low))
            reach[low] = select(linked, reach[low] | reach[high], reach[low])
    return reach


def components(reach: Sequence[VertexSet]) -> list[VertexSet]:
    """For each vertex, its component if it is that component's lowest vertex, else nothing."""
    found, seen = [], ZERO
    for row in reach:
        found.append(row & ~seen)
        seen = seen | row
    return found


def largest_component(reach: Sequence[VertexSet], *, all_ties: bool) -> tuple[VertexSet, Count]:
    """The vertices of a closure's largest component, and its size.

    Among equals it is the one with the lowest vertex or, with `all_ties`, all of them together.
    """
    sizes = [count(row) for row in reach]
    size = functools.reduce(jnp.maximum, sizes)
    if all_ties:
        return union(when(n == size, row) for n, row in zip(sizes, reach, strict=True)), size
    members = reach[-1]
    for vertex in reversed(range(len(reach) - 1)):
        members = select(sizes[vertex] == size, reach[vertex], members)
    return members, size
