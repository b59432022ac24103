"""Drawing a graph from a family, with an exact number of links."""

import itertools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks import near_trees, rows
from jaxcheckers.networks.graph import Graph, every_vertex, lower_rows
from jaxcheckers.networks.rows import Rows
from jaxcheckers.support import rng
from jaxcheckers.support.bits import (
    ONE,
    ZERO,
    Count,
    Flag,
    VertexSet,
    Word,
    count,
    select,
    when,
)

PLAIN, SCALE_FREE, SMALL_WORLD, CONNECTED = (np.uint32(code) for code in range(4))

_REWIRING_BITS = 3  # A small world moves each link with chance 2 ** -3.


def draw_graph(family: Word, given: Graph, random_links: Count, key: rng.Key) -> Rows:
    """One graph. A family of None is `PLAIN` in a program that has no code for the others.

    `PLAIN` is the given graph or a random one. `CONNECTED` is a random one that is connected.
    `SMALL_WORLD` moves some of the given links to free pairs. `SCALE_FREE` gives each vertex as
    many links to lower vertices as it has in the given graph, and chooses those by their degree.
    """
    vertices = given.vertices
    if family is None:
        return rows.both_ways(
            _merged(lower_rows(given), _random_links(random_links, key, vertices))
        )

    moved = when(family == SMALL_WORLD, _some_links(given, key))
    grown = _attach_by_degree(when(family == SCALE_FREE, given), key)
    kept = select(family == SCALE_FREE, grown, lower_rows(given & ~moved))
    connected = family == CONNECTED
    if vertices > near_trees.RARE_ABOVE:
        rare = connected & (random_links < vertices - 1 + near_trees.EXCESS_LIMIT)
        kept = _merged(kept, near_trees.draw(rare, random_links, rng.derive(key, 2), vertices))
        connected, random_links = connected & ~rare, when(~rare, random_links)
    key = _key_that_connects(connected, random_links, key, vertices)
    drawn = _random_links(random_links + count(moved), key, vertices, rows.both_ways(kept))
    return rows.both_ways(_merged(kept, drawn))


def _merged(some: Rows, more: Rows) -> Rows:
    return [a | b for a, b in zip(some, more, strict=True)]


def _random_links(links: Count, key: rng.Key, vertices: int, avoiding: Rows | None = None) -> Rows:
    """Uniform links, each given at its lower end: a pair is taken with chance needed / left."""
    pairs = len(graphs.pairs(vertices))

    def link_upwards(carry: Any, low: Count, avoided: VertexSet) -> tuple[Any, VertexSet]:
        (needed, left, number), row = carry, ZERO
        for high in rows.higher_than(low, vertices):
            is_pair = (low < high).astype(np.uint32)
            free = is_pair if avoiding is None else is_pair & ~avoided >> high
            taken = free & (rng.below(key, number, left, pairs) < needed).astype(np.uint32)
            row |= taken << high
            needed, left, number = needed - taken, left - free, number + is_pair
        return (needed, left, number), row

    left = np.uint32(pairs) - (ZERO if avoiding is None else count(avoiding) >> 1)
    return rows.scan(link_upwards, (links, left, ZERO), avoiding or [ZERO] * vertices)


def _some_links(graph: Graph, key: rng.Key) -> Graph:
    """The links that Watts and Strogatz's model rewires."""
    key, numbers = rng.derive(key, 0), itertools.count()
    for _ in range(_REWIRING_BITS):
        graph = jax.tree.map(lambda word: word & rng.bits(key, next(numbers)), graph)
    return graph


def _attach_by_degree(quotas: Graph, key: rng.Key) -> Rows:
    """Barabási and Albert's growth: vertices arrive in order, and add their links one by one.

    Each link is given at its higher end.
    """
    key, each = rng.derive(key, 1), rows.numbers(quotas.vertices)
    wanted = count(jnp.stack(lower_rows(quotas)))

    def add_link(number: Count, carry: tuple[Array, Array]) -> tuple[Array, Array]:
        lower, degrees = carry
        newcomer = jnp.where(count(lower) < wanted, each, ~ZERO).min()
        on_offer = (each < newcomer) & (when(each == newcomer, lower).max() >> each & 1 == 0)
        bounds = jnp.cumsum(when(on_offer, jnp.maximum(degrees, ONE)), dtype=np.uint32)
        lot = rng.below(key, number, bounds[-1], len(each) ** 2)
        target = (bounds <= lot).sum(dtype=np.uint32)
        is_end = (each == newcomer) | (each == target)
        return lower | when(each == newcomer, ONE << target), degrees + is_end.astype(np.uint32)

    nothing = jnp.zeros_like(wanted)
    return list(lax.fori_loop(ZERO, count(quotas), add_link, (nothing, nothing))[0])


def _key_that_connects(wanted: Flag, links: Count, key: rng.Key, vertices: int) -> rng.Key:
    """The first of a run of keys whose random graph is connected, which keeps it uniform."""

    @kernels.fuse
    def attempt(number: Word) -> Word:
        """The next attempt's number, with the top bit set if that attempt succeeds."""
        drawn = rows.both_ways(_random_links(links, rng.derive(key, number + 1), vertices))
        reach = graphs.closure(graphs.from_lower_rows(drawn), every_vertex(vertices))
        return number + 1 | when(reach[0] == every_vertex(vertices), found)

    found = ONE << 31
    number = lax.while_loop(lambda number: number < found, attempt, select(wanted, ONE, found))
    return select(wanted, rng.derive(key, number - found), key)
