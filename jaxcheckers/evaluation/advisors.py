"""Advisors: the features that an evaluation weighs.

An advisor measures the side to move alone. Its value for a position is that measure less the
same measure of the opponent. An evaluation computes only the advisors that it names.
"""

import dataclasses
from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.evaluation import tactics
from jaxcheckers.game import hops
from jaxcheckers.game.connectivity import active_links
from jaxcheckers.game.position import Position, vertices_on
from jaxcheckers.game.rules import mobile, steps
from jaxcheckers.networks import graph
from jaxcheckers.support.bits import ONE, count, select, total, union, when

Advisor = Callable[[Position], Array]


@dataclasses.dataclass(frozen=True)
class MoverOnly:
    """Marks an advisor of which the opponent's measure is not subtracted."""

    advisor: Advisor

    def __call__(self, position: Position) -> Array:
        """The measure of the side to move."""
        return self.advisor(position)


def men(position: Position) -> Array:
    """Uncrowned pieces."""
    return count(position.us & ~position.kings)


def kings(position: Position) -> Array:
    """Kings."""
    return count(position.us & position.kings)


def subgraph(position: Position) -> Array:
    """Pieces in the largest component."""
    return count(position.us & position.connected)


def advance(position: Position) -> Array:
    """The sum of the men's rows, counted from their own baseline."""
    own, board = position.us & ~position.kings, position.board
    from_black = total(count(own & rows) << b for b, rows in enumerate(board.row_bits))
    return select(position.white, (board.size - 1) * men(position) - from_black, from_black)


def rank(position: Position) -> Array:
    """The square of the sum of the men's rows."""
    rows = advance(position)
    return rows * rows


def rank_squares(position: Position) -> Array:
    """The sum of the squares of the men's rows."""
    rows = range(1, position.board.size - 1)
    return total(n * n * _men_on_row(position, n) for n in rows)


def _men_on_row(position: Position, row: int) -> Array:
    rows = position.board.rows
    return count(position.us & ~position.kings & select(position.white, rows[~row], rows[row]))


def cut_off(position: Position) -> Array:
    """Pieces outside the largest component."""
    return count(position.us & ~position.connected)


def back_row(position: Position) -> Array:
    """Men on their own baseline."""
    return _men_on_row(position, 0)


def mobility(position: Position) -> Array:
    """The steps that mobile pieces could make, whether or not a capture is compulsory."""
    return count(steps(position, mobile(position)))


def safe_mobility(position: Position) -> Array:
    """Those steps after which the piece could not be jumped, up to three."""
    targets = zip(
        tactics.onto(position.board, steps(position, mobile(position))),
        tactics.exposed(position),
        strict=True,
    )
    return jnp.minimum(count(tuple(a & ~b for a, b in targets)), np.uint32(3))


def threats(position: Position) -> Array:
    """Enemy pieces that a mobile piece could jump."""
    return count(union(tactics.victims(position)))


def hanging(position: Position) -> Array:
    """The pieces that the largest component would shed, were all its threatened pieces taken."""
    threatened = union(tactics.victims(position.flipped())) & position.connected
    spared = position.connected & position.us & ~threatened
    reach = graph.closure(active_links(position), vertices_on(position, spared))
    return when(threatened != 0, count(spared) - graph.largest_component(reach, all_ties=False)[1])


def severing(position: Position) -> Array:
    """The opponent's `hanging`."""
    return hanging(position.flipped())


def capture(position: Position) -> Array:
    """1 if an enemy can be jumped."""
    return when(hops.exist(tactics.victims(position)), ONE)


def free_capture(position: Position) -> Array:
    """1 if an enemy can be jumped by a piece that could not be jumped where it lands."""
    landings = zip(
        tactics.onto(position.board, tactics.victims(position)),
        tactics.exposed(position),
        strict=True,
    )
    return when(union(a & ~b for a, b in landings) != 0, ONE)


def double_capture(position: Position) -> Array:
    """1 if two enemies can be jumped in one move."""
    return when(tactics.onward_jumps(position) != 0, ONE)


def _by_name(*advisors: Advisor) -> dict[str, Advisor]:
    return {advisor.__name__: advisor for advisor in advisors}


PAPER_ADVISORS = _by_name(men, kings, subgraph, rank)
_MOVERS = _by_name(severing, capture, free_capture, double_capture)
ADVISORS: dict[str, Advisor] = {
    **PAPER_ADVISORS,
    **_by_name(advance, rank_squares, cut_off, back_row, mobility, safe_mobility, threats, hanging),
    **{name: MoverOnly(advisor) for name, advisor in _MOVERS.items()},
}


def measures(advisor: Advisor, position: Position) -> list[Array]:
    """An advisor's measure of the side to move and, unless it is `MoverOnly`, of the opponent."""
    sides = [position] if isinstance(advisor, MoverOnly) else [position, position.flipped()]
    values = [jnp.asarray(advisor(side)) for side in sides]
    kind = jnp.float32 if jnp.issubdtype(values[0].dtype, jnp.floating) else jnp.int32
    return [value.astype(kind) for value in values]


def balance(advisor: Advisor, position: Position) -> Array:
    """An advisor's value: its measure of the side to move, less its measure of the opponent."""
    ours, *theirs = measures(advisor, position)
    return (ours - theirs[0] if theirs else ours).astype(jnp.float32)
