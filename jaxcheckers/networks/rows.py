"""A graph as a list with each vertex's set of neighbours, for the set-up of a game."""

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.compiler import kernels
from jaxcheckers.networks.graph import Graph, from_lower_rows, vertex_bit
from jaxcheckers.support.bits import ONE, ZERO, Count, VertexSet, Word, has, pick, union, when

Rows = list[VertexSet]

WRITTEN_OUT = 12


def numbers(vertices: int) -> np.ndarray:
    """The vertices, as a uint32 each."""
    return np.arange(vertices, dtype=np.uint32)


def scan(function: Callable[..., tuple[Any, Any]], carry: Any, *columns: Sequence[Word]) -> list:
    """The results of `function(carry, vertex, *its entries in the columns)`, as in `lax.scan`.

    The function itself looks at every vertex, and code for every pair of 30 would take far longer
    to compile than to run. So a large graph gets a real loop, and only a small one gets the
    function written out for each vertex.
    """
    vertices = numbers(len(columns[0]))
    if len(vertices) > WRITTEN_OUT:
        fused, stacked = kernels.fuse(function), [jnp.stack(list(c)) for c in columns]
        return list(lax.scan(lambda c, row: fused(c, *row), carry, [vertices, *stacked])[1])
    results = []
    for row in zip(vertices, *columns, strict=True):
        carry, result = function(carry, *row)
        results.append(result)
    return results


def for_each(function: Callable[..., Word], *columns: Sequence[Word]) -> list[Word]:
    """Like `scan`, for a function that needs no carry."""
    return scan(lambda _, *row: ((), function(*row)), (), *columns)


def lower_than(vertex: Count, vertices: int) -> range:
    """The vertices that may be lower than one: in a real loop, any but the last."""
    return range(vertex if isinstance(vertex, np.integer) else vertices - 1)


def higher_than(vertex: Count, vertices: int) -> range:
    """The vertices that may be higher than one: in a real loop, any but the first."""
    return range(vertex + 1 if isinstance(vertex, np.integer) else 1, vertices)


def both_ways(rows: Rows) -> Rows:
    """Gives both ends each link that only one of them has."""

    def completed(vertex: Count, own: VertexSet) -> VertexSet:
        bit = ONE << vertex
        return own | union(when(has(row, bit), vertex_bit(v)) for v, row in enumerate(rows))

    return for_each(completed, rows)


def renumbered(rows: Rows, origins: Sequence[Count]) -> Graph:
    """The graph in which each vertex takes the place of its origin."""
    bits = [ONE << origin for origin in origins]

    def lower_row(vertex: Count, origin: Count) -> VertexSet:
        old, ends = pick(rows, origin), lower_than(vertex, len(rows))
        return union([old & ZERO, *(when(has(old, bits[v]), vertex_bit(v)) for v in ends)])

    return from_lower_rows(for_each(lower_row, origins))
