"""Lists the whole moves of many positions, for callers on the host."""

from typing import NamedTuple

import jax
import numpy as np

from jaxcheckers.compiler import kernels
from jaxcheckers.game import rules
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.support.columns import concatenate, in_blocks, take

_settle, _play = kernels.fuse(rules.settle), kernels.fuse(rules.play)


class Moves(NamedTuple):
    """Whole moves, as NumPy columns."""

    origin: np.ndarray  # The row of the position from which the move is made.
    hops: np.ndarray  # [moves, most hops] Its hops, then -1.
    before_last: Position  # The position before its last hop.
    last_hop: np.ndarray
    after: Position


def settle(positions: Position, options: Rules) -> Position:
    """`rules.settle` for columns."""
    return in_blocks(_settle, len(positions.white), positions, options)


def whole_moves(positions: Position, options: Rules) -> Moves:
    """Every legal move of at least one position, leaving the draw rule aside."""
    origin = np.arange(len(positions.white))
    path = np.full((len(origin), positions.board.longest_move), -1, np.int16)
    found = []
    for number in range(path.shape[1]):
        words = np.stack(jax.tree.leaves(positions.hops), 1).astype("<u4")
        rows, hop = np.nonzero(np.unpackbits(words.view(np.uint8), 1, bitorder="little"))
        origin, path, before = origin[rows], path[rows], take(positions, rows)
        path[:, number], hop = hop, hop.astype(np.uint32)
        after = in_blocks(_play, len(rows), before, hop, options)

        complete = after.white != before.white
        found.append(take(Moves(origin, path, before, hop, after), complete))
        origin, path, positions = take((origin, path, after), ~complete)
        if complete.all():
            break
    return concatenate(found)
