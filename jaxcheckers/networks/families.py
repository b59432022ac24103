"""Drawing a graph from a family, with an exact number of links."""

import itertools

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.graph import EVERY_VERTEX, PAIRS, VERTICES, Graph, vertex_bit
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Word, count, has, pick, select, when

PLAIN, SCALE_FREE, SMALL_WORLD, CONNECTED = (np.uint32(code) for code in range(4))

_REWIRING_BITS = 3  # A small world moves each link with chance 2 ** -3.


def hub(links: int) -> Graph:
    """The first so many of `PAIRS`: each hub is completed before the next is begun."""
    return graphs.from_pairs(list(np.arange(len(PAIRS)) < links))


def ring(links: int) -> Graph:
    """The shortest links round a ring: first to neighbours, then to those two steps away."""
    steps = range(1, VERTICES // 2 + 1)
    by_length = [{v, (v + step) % VERTICES} for step in steps for v in range(VERTICES)]
    return graphs.from_pairs([np.bool_(set(pair) in by_length[:links]) for pair in PAIRS])


def draw_graph(family: Word, given: Graph, random_links: Word, key: rng.Key) -> Graph:
    """One graph. A family of None is `PLAIN` in a program that has no code for the others.

    `PLAIN` is the given graph or a random one. `CONNECTED` is a random one that is connected.
    `SMALL_WORLD` moves some of the given links to free pairs. `SCALE_FREE` gives each vertex as
    many links to lower vertices as it has in the given graph, and chooses those by their degree.
    """
    if family is not None:
        moved = tuple(when(family == SMALL_WORLD, word) for word in _some_links(given, key))
        grown = _attach_by_degree(tuple(when(family == SCALE_FREE, word) for word in given), key)
        kept = tuple(word & ~gone for word, gone in zip(given, moved, strict=True))
        given = select(family == SCALE_FREE, grown, kept)
        key = _key_that_connects(family == CONNECTED, random_links, key)
        drawn = _random_graph(random_links + _size(moved), key, avoiding=given)
    else:
        drawn = _random_graph(random_links, key)
    return tuple(a | b for a, b in zip(given, drawn, strict=True))


def _size(graph: Graph) -> Word:
    return sum(map(count, graph))


def _random_graph(links: Word, key: rng.Key, avoiding: Graph = ()) -> Graph:
    """Uniform over the graphs with so many links: each pair is taken with chance needed / left."""
    left: Word = len(PAIRS) - _size(avoiding)
    linked = []
    for number, bit in enumerate(graphs.PAIR_BITS):
        taken = rng.below(key, number, left) < links
        if avoiding:
            free = ~avoiding[bit // 32] >> bit % 32 & 1
            taken, left = taken & (free != 0), left - free
        else:
            left -= 1
        linked.append(taken)
        links -= taken.astype(np.uint32)
    return graphs.from_pairs(linked)


def _some_links(graph: Graph, key: rng.Key) -> Graph:
    """The links that Watts and Strogatz's model rewires."""
    key, numbers = rng.derive(key, 0), itertools.count()
    for _ in range(_REWIRING_BITS):
        graph = tuple(word & rng.bits(key, next(numbers)) for word in graph)
    return graph


def _attach_by_degree(quotas: Graph, key: rng.Key) -> Graph:
    """Barabási and Albert's growth: vertices arrive in order, and add their links one by one."""
    key = rng.derive(key, 1)

    def add_link(number: Word, graph: Graph) -> Graph:
        lower, wanted = graphs.lower_rows(graph), graphs.lower_rows(quotas)
        newcomer = ZERO
        for v in reversed(range(1, VERTICES)):
            newcomer = select(count(lower[v]) < count(wanted[v]), np.uint32(v), newcomer)
        on_offer = (ONE << newcomer) - 1 & ~pick(lower, newcomer)
        weights = (
            when(has(on_offer, vertex_bit(v)), jnp.maximum(count(row), ONE))
            for v, row in enumerate(graphs.rows(graph))
        )
        bounds = list(itertools.accumulate(weights))
        lot = rng.below(key, number, bounds[-1])
        target = ONE << sum((bound <= lot).astype(np.uint32) for bound in bounds)
        return graphs.from_lower_rows(
            [row | when(newcomer == v, target) for v, row in enumerate(lower)]
        )

    return lax.fori_loop(ZERO, _size(quotas), add_link, (ZERO,) * len(quotas))


def _key_that_connects(wanted: Array, links: Word, key: rng.Key) -> rng.Key:
    """The first of a run of keys whose random graph is connected, which keeps it uniform."""

    def attempt(number: Word) -> Word:
        """The next attempt's number, with the top bit set if that attempt succeeds."""
        graph = _random_graph(links, rng.derive(key, number + 1))
        reach = graphs.closure(graph, EVERY_VERTEX)
        return number + 1 | when(reach[0] == EVERY_VERTEX, found)

    found = ONE << 31
    number = lax.while_loop(lambda number: number < found, attempt, select(wanted, ONE, found))
    return select(wanted, rng.derive(key, number - found), key)
