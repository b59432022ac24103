"""What the advisors need to know about captures. Only captures of enemies count here.

Nothing here reads what the rules worked out for the mover alone, so it holds for either side.
"""

from jaxcheckers.game import hops
from jaxcheckers.game.board import Board
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import mobile
from jaxcheckers.support.bits import Bitboard, union


def movers(position: Position) -> Hops:
    """For each direction, our mobile pieces that may go that way."""
    return hops.headings(mobile(position), position.kings, position.white)


def victims(position: Position) -> Hops:
    """For each direction, the enemies that we could jump that way."""
    return onto(position.board, _jumps(position, movers(position)))


def onto(board: Board, sources: Hops) -> Hops:
    """For each direction, the squares one step on, where there is room for it."""
    return tuple(
        board.ahead(squares & board.room_to_step[d], d) for d, squares in enumerate(sources)
    )


def exposed(position: Position) -> Hops:
    """For each direction, the squares on which a piece that arrives that way could be jumped.

    It leaves an empty square behind it, and no enemy can come from there.
    """
    reached = onto(position.board, movers(position.flipped()))
    open_ended = hops.steps(position.board, reached, position.empty)
    return tuple(reached[d ^ 2] | open_ended[d ^ 1] | open_ended[d ^ 3] for d in range(4))


def onward_jumps(position: Position) -> Bitboard:
    """The squares on which a first jump could land and have a second to make."""
    board, first = position.board, _jumps(position, movers(position))
    landings = onto(board, onto(board, first))
    by_kings = onto(board, onto(board, tuple(sources & position.kings for sources in first)))
    # A man keeps its heading. A king may also turn back, but not over the piece that it took.
    onward = tuple(landings[d] | landings[d ^ 1] | by_kings[d ^ 3] for d in range(4))
    return union(_jumps(position, onward))


def _jumps(position: Position, pieces: Hops) -> Hops:
    return hops.jumps(position.board, pieces, (position.them,) * 4, position.empty)
