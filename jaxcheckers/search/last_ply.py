"""The last ply of a search in closed form, for the paper's advisors.

To those advisors a quiet move is one of three things: a king's step, which changes none of
them, a man's advance, or a crowning. So one leaf of each kind stands for all the moves. This
module only proposes those leaves; the rules make them and the evaluation values them. Under a link
range a step can change `subgraph`, and there is no closed form.
"""

from typing import NamedTuple

from jaxcheckers.game import hops
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import carry, mobile, must_capture, steps
from jaxcheckers.support.bits import Bitboard, Flag, has_several, lowest_bit, union


def applies(position: Position, rules: Rules) -> Flag:
    """Whether every move from a position is quiet, and none can end the game.

    A step fills one square, so an opponent that can step onto two is left with a move.
    """
    opponent = position.flipped()
    targets = hops.neighbours(position.board, steps(opponent, mobile(opponent)))
    quiet = hops.exist(position.hops) & ~must_capture(position)
    return quiet & has_several(targets) & (position.quiet + 1 < rules.quiet_limit)


class Kind(NamedTuple):
    """The quiet moves of one kind."""

    hops: Hops
    leaf: Position  # Has the advisor values that they all lead to. The mover is still `us`.


def kinds(position: Position) -> list[Kind]:
    """The king steps, the advances and the crownings."""
    moves, men = position.hops, ~position.kings

    def by_men(onto: Bitboard) -> Kind:
        these = tuple(
            sources & men & position.board.behind(onto, d) for d, sources in enumerate(moves)
        )
        source = lowest_bit(union(these))
        target = lowest_bit(
            hops.neighbours(position.board, tuple(sources & source for sources in these))
        )
        return Kind(these, carry(position, source, target))

    by_kings = Kind(tuple(sources & position.kings for sources in moves), position)
    return [by_kings, by_men(~position.board.baselines), by_men(position.board.baselines)]
