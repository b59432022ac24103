"""A graph as a list with each vertex's set of neighbours, for the set-up of a game."""

from collections.abc import Callable, Sequence

import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.compiler import kernels
from jaxcheckers.support.bits import Count, VertexSet, Word, pick, union

Rows = list[VertexSet]

WRITTEN_OUT = 12


def numbers(vertices: int) -> np.ndarray:
    """The vertices, as a uint32 each."""
    return np.arange(vertices, dtype=np.uint32)


def for_each(function: Callable[..., Word], *columns: Sequence[Word]) -> list[Word]:
    """`map` over the vertices, for a function that itself looks at every vertex.

    Code for every pair of 30 vertices would take far longer to compile than to run. So a large
    graph gets a real loop, and only a small one gets the function written out for each vertex.
    """
    if len(columns[0]) <= WRITTEN_OUT:
        return list(map(function, *columns))
    fused = kernels.fuse(function)
    return list(lax.map(lambda row: fused(*row), [jnp.stack(list(c)) for c in columns]))


def both_ways(rows: Rows) -> Rows:
    """Gives both ends each link that only one of them has."""

    def completed(vertex: Count, own: VertexSet) -> VertexSet:
        return own | union((row >> vertex & 1) << other for other, row in enumerate(rows))

    return for_each(completed, list(numbers(len(rows))), rows)


def renumbered(rows: Rows, origins: Sequence[Count]) -> Rows:
    """The graph in which each vertex takes the place of its origin."""

    def row_of(origin: Count) -> VertexSet:
        old = pick(rows, origin)
        return union((old >> other & 1) << v for v, other in enumerate(origins))

    return for_each(row_of, origins)
