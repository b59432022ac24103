"""Drawing a graph from a family, with an exact number of links."""

import itertools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.compiler import kernels
from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks import near_trees
from jaxcheckers.networks.graph import Graph, every_vertex, vertex_bit
from jaxcheckers.networks.loops import each_vertex, higher
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Count, Flag, Word, count, has, pick, select, when

PLAIN, SCALE_FREE, SMALL_WORLD, CONNECTED = (np.uint32(code) for code in range(4))

_REWIRING_BITS = 3  # A small world moves each link with chance 2 ** -3.


def draw_graph(family: Word, given: Graph, random_links: Count, key: rng.Key) -> Graph:
    """One graph. A family of None is `PLAIN` in a program that has no code for the others.

    `PLAIN` is the given graph or a random one. `CONNECTED` is a random one that is connected.
    `SMALL_WORLD` moves some of the given links to free pairs. `SCALE_FREE` gives each vertex as
    many links to lower vertices as it has in the given graph, and chooses those by their degree.
    """
    vertices = given.vertices
    if family is None:
        return given | _random_graph(random_links, key, vertices)

    moved = when(family == SMALL_WORLD, _some_links(given, key))
    grown = _attach_by_degree(when(family == SCALE_FREE, given), key)
    given, connected = select(family == SCALE_FREE, grown, given & ~moved), family == CONNECTED
    if vertices > near_trees.RARE_ABOVE:
        rare = connected & (random_links < vertices - 1 + near_trees.EXCESS_LIMIT)
        given |= near_trees.draw(rare, random_links, rng.derive(key, 2), vertices)
        connected, random_links = connected & ~rare, when(~rare, random_links)
    key = _key_that_connects(connected, random_links, key, vertices)
    return given | _random_graph(random_links + count(moved), key, vertices, avoiding=given)


def _random_graph(
    links: Count, key: rng.Key, vertices: int, avoiding: Graph | None = None
) -> Graph:
    """Uniform over the graphs with so many links: each pair is taken with chance needed / left."""
    pairs = len(graphs.pairs(vertices))
    avoided = None if avoiding is None else graphs.lower_rows(avoiding)

    def link_upwards(low: Count, carry: Any) -> Any:
        lower, needed, left, number = carry
        lower = list(lower)
        for high, is_pair in higher(low, vertices):
            free = is_pair if avoided is None else ~avoided[high] >> low & is_pair
            taken = (rng.below(key, number, left, pairs) < needed).astype(np.uint32) & free
            lower[high] |= taken << low
            needed, left, number = needed - taken, left - free, number + is_pair
        return lower, needed, left, number

    left = np.uint32(pairs) - (ZERO if avoiding is None else count(avoiding))
    lower, *_ = each_vertex(vertices, link_upwards, ([ZERO] * vertices, links, left, ZERO))
    return graphs.from_lower_rows(lower)


def _some_links(graph: Graph, key: rng.Key) -> Graph:
    """The links that Watts and Strogatz's model rewires."""
    key, numbers = rng.derive(key, 0), itertools.count()
    for _ in range(_REWIRING_BITS):
        graph = jax.tree.map(lambda word: word & rng.bits(key, next(numbers)), graph)
    return graph


def _attach_by_degree(quotas: Graph, key: rng.Key) -> Graph:
    """Barabási and Albert's growth: vertices arrive in order, and add their links one by one."""
    key, vertices = rng.derive(key, 1), quotas.vertices

    @kernels.fuse
    def add_link(number: Count, carry: tuple[Graph, list[Count]]) -> tuple[Graph, list[Count]]:
        graph, degrees = carry
        lower, wanted = graphs.lower_rows(graph), graphs.lower_rows(quotas)
        newcomer = ZERO
        for v in reversed(range(1, vertices)):
            newcomer = select(count(lower[v]) < count(wanted[v]), np.uint32(v), newcomer)
        on_offer = (ONE << newcomer) - 1 & ~pick(lower, newcomer)
        weights = (
            when(has(on_offer, vertex_bit(v)), jnp.maximum(degree, ONE))
            for v, degree in enumerate(degrees)
        )
        bounds = list(itertools.accumulate(weights))
        lot = rng.below(key, number, bounds[-1], vertices**2)
        target = ONE << sum((bound <= lot).astype(np.uint32) for bound in bounds)
        ends = target | ONE << newcomer
        lower = [row | when(newcomer == v, target) for v, row in enumerate(lower)]
        return graphs.from_lower_rows(lower), [n + (ends >> v & 1) for v, n in enumerate(degrees)]

    start = graphs.empty(vertices), [ZERO] * vertices
    return lax.fori_loop(ZERO, count(quotas), add_link, start)[0]


def _key_that_connects(wanted: Flag, links: Count, key: rng.Key, vertices: int) -> rng.Key:
    """The first of a run of keys whose random graph is connected, which keeps it uniform."""

    @kernels.fuse
    def attempt(number: Word) -> Word:
        """The next attempt's number, with the top bit set if that attempt succeeds."""
        graph = _random_graph(links, rng.derive(key, number + 1), vertices)
        reach = graphs.closure(graph, every_vertex(vertices))
        return number + 1 | when(reach[0] == every_vertex(vertices), found)

    found = ONE << 31
    number = lax.while_loop(lambda number: number < found, attempt, select(wanted, ONE, found))
    return select(wanted, rng.derive(key, number - found), key)
