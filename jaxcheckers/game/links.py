"""Link actions: laying one of our own links, and cutting one of the enemy's.

Their words follow those of the hops. A set of them is two graphs, the lays and then the cuts, and
the action is `FIRST` plus the index of its bit in those six words.
"""

import numpy as np
from jax import Array

from jaxcheckers.game import hops
from jaxcheckers.game.board import ROOM_TO_STEP, ahead
from jaxcheckers.game.position import Position, Side, vertices_on
from jaxcheckers.networks.graph import Graph, pairs_touching
from jaxcheckers.support.bits import ONE, ZERO, Word, union, when

FIRST = FIRST_LAY = np.uint32(128)
FIRST_CUT = np.uint32(FIRST_LAY + 96)

_CUTTING_DISTANCE = 2
_NO_LINKS = (ZERO,) * 3


def is_link_action(action: Word) -> Array:
    """Whether an action is a lay or a cut."""
    return action >= FIRST


def is_lay(action: Word) -> Array:
    """Whether an action lays a link."""
    return (action >= FIRST_LAY) & (action < FIRST_CUT)


def layable(position: Position) -> Graph:
    """The mover's living, unlinked pairs, if it has a spare link."""
    graph, traits = position.side
    if traits.spare_links is None:
        return _NO_LINKS
    living = pairs_touching(position.living, position.living)
    return hops.when(
        traits.spare_links > 0, tuple(a & ~b for a, b in zip(living, graph, strict=True))
    )


def cuttable(position: Position, pieces: Word) -> Graph:
    """The enemy's links that have an end near one of some pieces, if the mover has a cut."""
    if position.in_use.cuts is None:
        return _NO_LINKS
    for _ in range(_CUTTING_DISTANCE):
        pieces |= union(ahead(pieces & ROOM_TO_STEP[d], d) for d in range(4))
    enemy = position.flipped()
    near = pairs_touching(vertices_on(enemy, pieces), enemy.living)
    exposed = tuple(a & b for a, b in zip(near, enemy.side.graph, strict=True))
    return hops.when(position.side.traits.cuts > 0, exposed)


def apply(position: Position, action: Word) -> Position:
    """Lays or cuts a link, and pays for it. The mover is still `us`."""
    laid = is_lay(action)
    link = hops.only(action - FIRST - when(~laid, FIRST_CUT - FIRST), words=3)

    def changed(side: Side, moving: Array) -> Side:
        flips, traits = hops.when(moving == laid, link), side.traits
        if traits.spare_links is not None:
            traits = traits._replace(spare_links=traits.spare_links - when(moving & laid, ONE))
        if traits.cuts is not None:
            traits = traits._replace(cuts=traits.cuts - when(moving & ~laid, ONE))
        return Side(tuple(a ^ b for a, b in zip(side.graph, flips, strict=True)), traits)

    sides = tuple(map(changed, position.sides, (~position.white, position.white)))
    return position._replace(sides=sides, quiet=position.quiet + when(~laid, ONE))


def closed(position: Position) -> Position:
    """The position with no more link actions allowed in this ply."""
    return position._replace(
        may_link=None if position.may_link is None else np.False_,
        freeable=None if position.freeable is None else np.False_,
    )
