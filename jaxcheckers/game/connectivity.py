"""Which pieces of the side to move are connected."""

import itertools

import numpy as np
from jax import Array

from jaxcheckers.game.board import COLUMN_BITS, ROW_BITS
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, squares_holding, vertex_squares, vertices_on
from jaxcheckers.networks import graph
from jaxcheckers.networks.graph import PAIRS, VERTICES, Graph, vertex_bit
from jaxcheckers.support.bits import ZERO, Word, count, has, lowest_bit, union, when

_EACH_BYTE = np.uint32(0x01010101)


def active_links(position: Position) -> Graph:
    """The mover's links that are in range. Those of captured pieces may be among them."""
    if position.in_use.link_range is None:
        return position.side.graph
    return tuple(a & b for a, b in zip(position.side.graph, _in_range(position), strict=True))


def _in_range(position: Position) -> Graph:
    """The pairs of the mover's pieces that are within its link range.

    A piece's place is four bytes: its row, its column, and both counted from the far side. One
    subtraction then compares all four, and leaves each byte's top bit set if it is in range.
    """

    def place(square: Word) -> Word:
        planes = itertools.chain(enumerate(ROW_BITS), enumerate(COLUMN_BITS, 8))
        near = union(when(has(square, plane), np.uint32(1 << b)) for b, plane in planes)
        return near | (near ^ 0x0707) << 16

    places = list(map(place, vertex_squares(position)))
    top_bits = _EACH_BYTE << 7
    slack = position.side.traits.link_range * _EACH_BYTE | top_bits
    return graph.from_pairs([~has(~(slack + places[i] - places[j]), top_bits) for i, j in PAIRS])


def largest_component(position: Position, rules: Rules) -> Word:
    """The vertices in the largest component of the side to move."""
    reach = graph.closure(active_links(position), position.living)
    members, size = graph.largest_component(reach, all_ties=rules.ties == "all")
    return when(size >= rules.min_component, members) if rules.min_component > 1 else members


def _components(position: Position) -> list[Array]:
    return graph.components(graph.closure(active_links(position), position.living))


def reconnect(position: Position, rules: Rules) -> Position:
    """Refreshes what the position says about the components of the side to move."""
    members = largest_component(position, rules)
    if position.in_use.veto is None:
        ours = squares_holding(position, members) & position.us
        return position._replace(connected=ours | position.connected & position.them)

    found, squares = _components(position), vertex_squares(position)

    def marked(members: Word, board: Word, first: int) -> Word:
        ours = union(when(has(members, vertex_bit(v)), squares[v]) for v in range(first, VERTICES))
        return ours | board & position.them

    # A component is numbered by its lowest vertex, so no lower vertex can be in it.
    peers = tuple(
        marked(union(found[v] for v in range(VERTICES) if v >> b & 1), plane, 1 << b)
        for b, plane in enumerate(position.peers or (ZERO,) * 4)
    )
    return position._replace(connected=marked(members, position.connected, 0), peers=peers)


def could_join_largest(position: Position, pieces: Word, rules: Rules) -> Array:
    """Whether one new link could bring any of some pieces, all outside it, into the largest."""
    if position.in_use.link_range is None:
        return (pieces != 0) & (count(position.us) > 1)  # Link it to the largest, or to any piece.

    found = _components(position)
    of = [union(when(has(c, vertex_bit(v)), c) for c in found[: v + 1]) for v in range(VERTICES)]
    wanted, ruling = vertices_on(position, pieces), largest_component(position, rules)
    size = graph.largest_component(found, all_ties=False)[1]

    def would_rule(i: int, j: int) -> Array:
        merged = of[i] | of[j]
        wins_tie = np.True_ if rules.ties == "all" else lowest_bit(merged) < lowest_bit(ruling)
        return has(merged, wanted) & (count(merged) + wins_tie.astype(np.uint32) > size)

    helpful = graph.from_pairs([would_rule(i, j) for i, j in PAIRS])
    living = graph.pairs_touching(position.living, position.living)
    return (
        union(a & b & c for a, b, c in zip(helpful, living, _in_range(position), strict=True)) != 0
    )
