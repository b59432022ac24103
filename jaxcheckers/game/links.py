"""Link actions: laying one of our own links, and cutting one of the enemy's.

A set of them is a graph of lays and then, in a game with cuts, a graph of those. Their words follow
those of a set of hops, so that every action is the index of one bit, and no link action is 0.
"""

import numpy as np

from jaxcheckers.game import hops
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.position import Position, Side, vertices_on
from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.graph import Graph, pairs_touching
from jaxcheckers.support.bits import ONE, Bitboard, Flag, Word, select, union, when

_CUTTING_DISTANCE = 2


def first_lay(geometry: Geometry) -> np.uint32:
    """The lowest action that lays a link."""
    return np.uint32(32 * 4 * geometry.board.words)


def first_cut(geometry: Geometry) -> np.uint32:
    """The lowest action that cuts one."""
    return np.uint32(first_lay(geometry) + 32 * len(graphs.empty(geometry.vertices).words))


def is_link_action(action: Word, geometry: Geometry) -> Flag:
    """Whether an action is a lay or a cut."""
    return action >= first_lay(geometry)


def is_lay(action: Word, geometry: Geometry) -> Flag:
    """Whether an action lays a link."""
    return is_link_action(action, geometry) & (action < first_cut(geometry))


def layable(position: Position) -> Graph:
    """The mover's living, unlinked pairs, if it has a spare link."""
    graph, variants = position.side
    if variants.spare_links is None:
        return graphs.empty(graph.vertices)
    living = pairs_touching(position.living, position.living, graph.vertices)
    return when(variants.spare_links > 0, living & ~graph)


def cuttable(position: Position, pieces: Bitboard) -> Graph:
    """The enemy's links that have an end near one of some pieces, if the mover has a cut."""
    board, vertices = position.board, position.geometry.vertices
    for _ in range(_CUTTING_DISTANCE):
        pieces |= union(board.ahead(pieces & board.room_to_step[d], d) for d in range(4))
    enemy = position.flipped()
    near = pairs_touching(vertices_on(enemy, pieces), enemy.living, vertices)
    return when(position.side.variants.cuts > 0, near & enemy.side.graph)


def apply(position: Position, action: Word) -> Position:
    """Lays or cuts a link, and pays for it. The mover is still `us`."""
    geometry = position.geometry
    laid = is_lay(action, geometry)
    first = select(laid, first_lay(geometry), first_cut(geometry))
    (link,) = hops.only(action - first, like=(position.sides[0].graph,))

    def changed(side: Side, moving: Flag) -> Side:
        variants = side.variants
        if variants.spare_links is not None:
            variants = variants._replace(
                spare_links=variants.spare_links - when(moving & laid, ONE)
            )
        if variants.cuts is not None:
            variants = variants._replace(cuts=variants.cuts - when(moving & ~laid, ONE))
        return Side(side.graph ^ when(moving == laid, link), variants)

    sides = tuple(map(changed, position.sides, (~position.white, position.white)))
    return position._replace(sides=sides, quiet=position.quiet + when(~laid, ONE))


def closed(position: Position) -> Position:
    """The position with no more link actions allowed in this ply."""
    return position._replace(
        may_link=None if position.may_link is None else np.False_,
        freeable=None if position.freeable is None else np.False_,
    )
