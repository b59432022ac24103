"""What the advisors need to know about captures. Only captures of enemies count here.

Nothing here reads what the rules worked out for the mover alone, so it holds for either side.
"""

from jaxcheckers.game import hops
from jaxcheckers.game.board import ROOM_TO_STEP, ahead, behind
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import mobile
from jaxcheckers.support.bits import Word, union


def movers(position: Position) -> Hops:
    """For each direction, our mobile pieces that may go that way."""
    return hops.headings(mobile(position), position.kings, position.white)


def victims(position: Position) -> Hops:
    """For each direction, the enemies that we could jump that way."""
    return onto(_jumps(position, movers(position)))


def onto(sources: Hops) -> Hops:
    """For each direction, the squares one step on, where there is room for it."""
    return tuple(ahead(squares & ROOM_TO_STEP[d], d) for d, squares in enumerate(sources))


def exposed(position: Position) -> Hops:
    """For each direction, the squares on which a piece that arrives that way could be jumped.

    It leaves an empty square behind it, and no enemy can come from there.
    """
    reached = onto(movers(position.flipped()))
    open_ended = [reached[d] & ROOM_TO_STEP[d] & behind(position.empty, d) for d in range(4)]
    return tuple(reached[d ^ 2] | open_ended[d ^ 1] | open_ended[d ^ 3] for d in range(4))


def onward_jumps(position: Position) -> Word:
    """The squares on which a first jump could land and have a second to make."""
    first = _jumps(position, movers(position))
    landings = onto(onto(first))
    by_kings = onto(onto(tuple(sources & position.kings for sources in first)))
    # A man keeps its heading. A king may also turn back, but not over the piece that it took.
    onward = tuple(landings[d] | landings[d ^ 1] | by_kings[d ^ 3] for d in range(4))
    return union(_jumps(position, onward))


def _jumps(position: Position, pieces: Hops) -> Hops:
    return hops.jumps(pieces, (position.them,) * 4, position.empty)
