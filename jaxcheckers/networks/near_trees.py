"""Uniform connected graphs with few links to spare, which drawing and rejecting would seldom find.

Of the graphs with 30 vertices and 29 links, one in 6,000 is connected. So these are drawn by
exploring them breadth first. Each vertex in turn is offered a link to every later one: to those
already found, which uses up one of the *excess* links beyond a tree's, and to the rest, which finds
one more. A table counts the connected graphs that each answer leaves, and so gives its chance.

Vertices are numbered in the order in which they are found, so the graph is uniform only once it is
renumbered at random, as every set-up is.
"""

import functools
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.rows import Rows
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Count, Flag, when

# With at most so many vertices, or at least so many excess links, rejection is quick.
RARE_ABOVE, EXCESS_LIMIT = 12, 16

_CERTAIN = 2**31


def draw(wanted: Flag, links: Count, key: rng.Key, vertices: int) -> Rows:
    """A connected graph where one is wanted, or else no links. Each is given at its higher end."""
    chances = jnp.asarray(_chances(vertices))
    ends = jnp.asarray(graphs.pairs(vertices), np.uint32)

    def offer(number: Count, carry: Any) -> Any:
        lower, found, excess = carry
        low, high = ends[number]
        linked = (rng.bits(key, number) >> 1 < chances[number, found, excess]).astype(np.uint32)
        finds = when(high >= found, linked)
        lower |= when(
            jnp.arange(vertices, dtype=np.uint32) == jnp.minimum(high, found), linked << low
        )
        return lower, found + finds, excess - (linked - finds)

    start = jnp.zeros(vertices, np.uint32), ONE, when(wanted, links - (vertices - 1))
    lower, *_ = lax.fori_loop(ZERO, when(wanted, np.uint32(len(ends))), offer, start)
    return list(lower)


@functools.cache
def _chances(vertices: int) -> np.ndarray:
    """By pair, vertices found and excess links left: the chance of a link, out of `_CERTAIN`."""
    found = np.arange(vertices + 1)[:, None]
    ways = ((found == vertices) & (np.arange(EXCESS_LIMIT) == 0)).astype(float)
    chances = []
    for low, high in reversed(graphs.pairs(vertices)):
        one_less_excess = np.pad(ways, [(0, 0), (1, 0)])[:, :-1]
        one_more_found = np.pad(ways, [(0, 1), (0, 0)])[1:]
        with_link = np.where(high < found, one_less_excess, one_more_found)
        ways = np.where(low < found, ways + with_link, 0)  # Only a vertex that is found explores.
        chances.append(np.divide(with_link, ways, np.zeros_like(ways), where=ways > 0))
    return np.round(_CERTAIN * np.array(chances[::-1])).astype(np.uint32)
