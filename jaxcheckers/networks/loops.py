"""Loops over vertices, for the set-up of a game.

Code for every pair of 30 vertices would take far longer to compile than to run. So a large graph
gets a real loop, whose index is traced, and a small one gets the same body written out.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from jax import lax

from jaxcheckers.compiler import kernels
from jaxcheckers.support.bits import Count

T = TypeVar("T")

_WRITTEN_OUT = 12


def each_vertex(vertices: int, body: Callable[[Count, T], T], carry: T) -> T:
    """Applies `carry = body(vertex, carry)` to each vertex in turn."""
    if vertices > _WRITTEN_OUT:
        step, indices = kernels.fuse(body), np.arange(vertices, dtype=np.uint32)
        return lax.scan(lambda carry, vertex: (step(vertex, carry), None), carry, indices)[0]
    for vertex in range(vertices):
        carry = body(vertex, carry)
    return carry


def higher(vertex: Count, vertices: int) -> Iterator[tuple[int, Count]]:
    """The vertices that may be above one, each with 1 if it is and 0 if it is not."""
    if isinstance(vertex, int):
        return ((other, 1) for other in range(vertex + 1, vertices))
    return ((other, (vertex < other).astype(np.uint32)) for other in range(1, vertices))
