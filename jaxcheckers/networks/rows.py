"""A graph as an array with each vertex's set of neighbours, for the set-up of a game.

The search wants a `Graph`, whose words are scalars. But scalar code for every pair of 30 vertices
takes far longer to compile than a set-up takes to run, and code on these arrays does not.
"""

import numpy as np
from jax import Array

from jaxcheckers.networks.graph import Graph, from_lower_rows

Rows = Array  # uint32[vertices]


def numbers(vertices: int) -> np.ndarray:
    """The vertices, as a uint32 each."""
    return np.arange(vertices, dtype=np.uint32)


def to_graph(rows: Rows) -> Graph:
    """The graph of some rows."""
    return from_lower_rows(list(rows))


def both_ways(rows: Rows) -> Rows:
    """Gives both ends each link that only one of them has."""
    each = numbers(len(rows))
    return rows | _as_sets(rows[None, :] >> each[:, None] & 1)


def renumbered(rows: Rows, origins: Array) -> Rows:
    """The graph in which each vertex takes the place of its origin."""
    return _as_sets(pick(rows, origins)[:, None] >> origins[None, :] & 1)


def pick(values: Array, indices: Array) -> Array:
    """`values[indices]`, for indices that are known to be in range."""
    return values.at[indices].get(mode="promise_in_bounds")


def _as_sets(matrix: Array) -> Rows:
    return (matrix << numbers(len(matrix))[None, :]).sum(1, dtype=np.uint32)
