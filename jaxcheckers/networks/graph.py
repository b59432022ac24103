"""Bit-packed adjacency matrices, and their connected components."""

import functools
import itertools
from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.support.bits import ZERO, Word, count, has, select, union, when

VERTICES = 12
PAIRS = tuple(itertools.combinations(range(VERTICES), 2))
EVERY_VERTEX = np.uint32((1 << VERTICES) - 1)

# The lower triangle of an adjacency matrix, in three words. The row of vertex v has v bits.
Graph = tuple[Word, ...]
_ROWS_IN_WORD = (range(8), range(8, 11), range(11, 12))
_WHERE = {v: (w, sum(rows[: rows.index(v)])) for w, rows in enumerate(_ROWS_IN_WORD) for v in rows}

# Where each of `PAIRS` stands, counting through the words.
PAIR_BITS = tuple(32 * _WHERE[high][0] + _WHERE[high][1] + low for low, high in PAIRS)


def vertex_bit(vertex: int) -> np.uint32:
    """The set that holds one vertex."""
    return np.uint32(1 << vertex)


def from_pairs(linked: Sequence[Word]) -> Graph:
    """The graph that has those of `PAIRS` that are marked, whether in NumPy or in JAX."""
    words: list[list[Word]] = [[] for _ in _ROWS_IN_WORD]
    for (low, high), link in zip(PAIRS, linked, strict=True):
        word, offset = _WHERE[high]
        words[word].append(link.astype(np.uint32) << offset + low)
    return tuple(map(union, words))


def from_lower_rows(lower: Sequence[Word]) -> Graph:
    """The graph in which each vertex is linked to the lower vertices of its set."""
    words: list[list[Word]] = [[] for _ in _ROWS_IN_WORD]
    for v, (word, offset) in _WHERE.items():
        words[word].append((lower[v] & vertex_bit(v) - 1) << offset)
    return tuple(map(union, words))


def from_adjacency(matrix: Word) -> Graph:
    """Packs `[..., 12, 12]` matrices."""
    return from_pairs([matrix[..., high, low].astype(bool) for low, high in PAIRS])


def pairs_touching(ends: Word, members: Word) -> Graph:
    """Every pair of `members` that has an end in a subset of them."""
    return from_lower_rows(
        [
            select(has(ends, vertex_bit(v)), members, when(has(members, vertex_bit(v)), ends))
            for v in range(VERTICES)
        ]
    )


def to_adjacency(graph: Graph) -> Array:
    """Boolean `[..., 12, 12]` matrices."""
    words = jnp.stack(lower_rows(graph), -1)[..., None]
    lower = (
        words >> lax.broadcasted_iota(np.uint32, (*words.shape[:-1], VERTICES), words.ndim - 1) & 1
    )
    return (lower | lower.mT) != 0


def to_pairs(graph: Graph) -> list[tuple[int, int]]:
    """The links of one graph whose words are on the host."""
    bits = sum(int(word) << 32 * n for n, word in enumerate(graph))
    return [pair for pair, bit in zip(PAIRS, PAIR_BITS, strict=True) if bits >> bit & 1]


def lower_rows(graph: Graph) -> list[Word]:
    """For each vertex, the set of its lower neighbours."""
    return [graph[word] >> offset & vertex_bit(v) - 1 for v, (word, offset) in _WHERE.items()]


def rows(graph: Graph) -> list[Word]:
    """For each vertex, the set of its neighbours."""
    neighbours = lower_rows(graph)
    for low, high in PAIRS:
        neighbours[low] |= when(has(neighbours[high], vertex_bit(low)), vertex_bit(high))
    return neighbours


def closure(graph: Graph, alive: Word) -> list[Array]:
    """Closes the adjacency matrix of the living vertices under paths, in 66 steps.

    Each vertex, from the last down, hands its row to the lower vertices that it reaches. The row
    of a component's lowest vertex ends up as the whole component; the rows of its other vertices
    hold parts of it, and those of dead vertices are empty.
    """
    reach = [
        when(has(alive, vertex_bit(v)), (row | vertex_bit(v)) & alive)
        for v, row in enumerate(lower_rows(graph))
    ]
    for high in reversed(range(VERTICES)):
        for low in range(high):
            linked = has(reach[high], vertex_bit(low))
            reach[low] = select(linked, reach[low] | reach[high], reach[low])
    return reach


def components(reach: Sequence[Array]) -> list[Array]:
    """For each vertex, its component if it is that component's lowest vertex, else nothing."""
    found, seen = [], ZERO
    for row in reach:
        found.append(row & ~seen)
        seen = seen | row
    return found


def largest_component(reach: Sequence[Array], *, all_ties: bool) -> tuple[Array, Array]:
    """The vertices of a closure's largest component, and its size.

    Among equals it is the one with the lowest vertex or, with `all_ties`, all of them together.
    """
    sizes = [count(row) for row in reach]
    size = functools.reduce(jnp.maximum, sizes)
    if all_ties:
        return union(when(n == size, row) for n, row in zip(sizes, reach, strict=True)), size
    members = reach[-1]
    for vertex in reversed(range(VERTICES - 1)):
        members = select(sizes[vertex] == size, reach[vertex], members)
    return members, size
