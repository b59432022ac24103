"""Which pieces of the side to move are connected."""

import numpy as np

from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, squares_holding, vertex_squares, vertices_on
from jaxcheckers.networks import graph
from jaxcheckers.networks.graph import Graph, vertex_bit
from jaxcheckers.support.bits import (
    ONE,
    ZERO,
    Bitboard,
    Flag,
    VertexSet,
    count,
    has,
    lowest_bit,
    union,
    when,
)

_MIDDLE, _HIGH_ONE = np.uint32(15), np.uint32(1 << 16)


def active_links(position: Position) -> Graph:
    """The mover's links that are in range. Those of captured pieces may be among them."""
    if position.in_use.link_range is None:
        return position.side.graph
    return position.side.graph & pairs_in_range(position)


def pairs_in_range(position: Position) -> Graph:
    """The pairs of the mover's pieces that are within its link range.

    A piece's place is a word with one bit for its row, in the low half, and one for its column, in
    the high half. Another word has all the rows and columns that are too far from it.
    """
    reach = position.side.variants.link_range
    too_far = ~((ONE << 2 * reach + 1) - 1 << _MIDDLE - reach)  # From the middle bit.
    places, beyond = [], []
    for square in vertex_squares(position):
        row, column = position.board.locate(square)
        places.append(ONE << row | _HIGH_ONE << column)
        beyond.append(
            too_far >> _MIDDLE - row & _HIGH_ONE - 1 | too_far << column + 1 & ~(_HIGH_ONE - 1)
        )
    return graph.where(lambda i, j: places[i] & beyond[j] == 0, position.geometry.vertices)


def _largest_component(reach: list[VertexSet], rules: Rules) -> VertexSet:
    members, size = graph.largest_component(reach, all_ties=rules.ties == "all")
    return when(size >= rules.min_component, members) if rules.min_component > 1 else members


def reconnect(position: Position, rules: Rules, in_range: Graph | None = None) -> Position:
    """Refreshes what the position says about the components of the side to move.

    A caller that knows its `pairs_in_range` passes them, to save working them out.
    """
    links = active_links(position) if in_range is None else position.side.graph & in_range
    reach = graph.closure(links, position.living)

    def marked(members: VertexSet, plane: Bitboard) -> Bitboard:
        """A plane in which, of the mover's pieces, only those of a set are marked."""
        return squares_holding(position, members) & position.us | plane & position.them

    connected = marked(_largest_component(reach, rules), position.connected)
    if position.in_use.veto is None:
        return position._replace(connected=connected)

    found = graph.components(reach)  # Each is numbered by its lowest vertex.
    peers = tuple(
        marked(union([c for v, c in enumerate(found) if v >> b & 1] or [ZERO]), plane)
        for b, plane in enumerate(position.peers or (ZERO,) * len(position.vertices))
    )
    return position._replace(connected=connected, peers=peers)


def could_join_largest(
    position: Position, pieces: Bitboard, in_range: Graph | None, rules: Rules
) -> Flag:
    """Whether one new link could bring any of some pieces, all outside it, into the largest."""
    if in_range is None:
        return (pieces != 0) & (count(position.us) > 1)  # Link it to the largest, or to any piece.

    reach = graph.closure(position.side.graph & in_range, position.living)
    found, vertices = graph.components(reach), position.geometry.vertices
    of = [union(when(has(c, vertex_bit(v)), c) for c in found[: v + 1]) for v in range(vertices)]
    wanted, ruling = vertices_on(position, pieces), _largest_component(reach, rules)
    size = graph.largest_component(found, all_ties=False)[1]

    def would_rule(i: int, j: int) -> Flag:
        merged = of[i] | of[j]
        wins_tie = np.True_ if rules.ties == "all" else lowest_bit(merged) < lowest_bit(ruling)
        return has(merged, wanted) & (count(merged) + wins_tie.astype(np.uint32) > size)

    helpful = graph.where(would_rule, vertices)
    living = graph.pairs_touching(position.living, position.living, vertices)
    return has(helpful & living, in_range)
