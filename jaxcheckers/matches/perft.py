"""Counts the game tree's nodes, as a check on the rules and on the walk that the search uses."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array

from jaxcheckers.game import hops, movegen
from jaxcheckers.game.diagram import Diagram, as_diagram, start_diagram, to_columns
from jaxcheckers.game.options import DEFAULT_RULES, Rules, check_rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import must_capture
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.search import stack
from jaxcheckers.search.stack import Stack
from jaxcheckers.support.bits import ONE, ZERO, Word, count, select, when
from jaxcheckers.support.errors import InputError, whole_number

MAX_PERFT_DEPTH = 20

# The tree is listed ply by ply until it is this wide, and then walked from each of those nodes.
_ROOTS = 20_000


def perft(
    depth: int,
    position: Diagram | Mapping[str, Any] | None = None,
    *,
    rules: Rules = DEFAULT_RULES,
    board: int | None = None,
    pieces: int | None = None,
) -> int:
    """The number of ways to play `depth` whole moves, with no draw rule and no link action.

    With no position it counts from the start of draughts, on `board` and with so many `pieces`.
    """
    depth = whole_number("the depth of a perft", depth, 0, MAX_PERFT_DEPTH)
    check_rules(rules)
    if position is None:
        position = start_diagram(board, pieces)
    elif pieces is not None:
        raise InputError("a position brings its own pieces: leave out pieces, or the position")
    diagram = as_diagram(position, board=board or 8)
    roots = movegen.settle(to_columns([diagram], pieces), rules)
    while depth and 0 < len(roots.white) < _ROOTS:
        roots, depth = movegen.whole_moves(roots, rules).after, depth - 1
    if depth == 0 or len(roots.white) == 0:
        return len(roots.white)
    low, high = workers.run_columns(_CountLeaves(rules, depth), roots, Hardware.choose())
    return int(low.sum(dtype=np.uint64)) + (int(high.sum(dtype=np.uint64)) << 32)


class _Count(NamedTuple):
    walk: Stack
    low: Word
    high: Word
    done: Word


@jax.tree_util.register_static
@dataclasses.dataclass(frozen=True)
class _CountLeaves:
    """The task of walking one tree to its last ply."""

    rules: Rules
    plies: int

    @property
    def stride(self) -> int:
        return min(2**self.plies, 256)

    def begin(self, root: Position) -> _Count:
        return _Count(stack.begin(root, self.plies), ZERO, ZERO, ~hops.exist(root.hops))

    def step(self, root: Position, state: _Count) -> _Count:
        tree, reached = stack.advance(state.walk, ZERO, self.rules)
        completed = stack.completes_move(tree, reached)
        moved = ~state.done & completed
        at_horizon = tree.level == self.plies - 1
        # Steps on the last ply are counted without being made.
        only_steps = (tree.level + 2 == self.plies) & ~must_capture(reached)
        settled = moved & (at_horizon | only_steps | ~hops.exist(reached.hops))
        low = state.low + when(settled, select(at_horizon, ONE, count(reached.hops)))

        level = tree.level + when(moved & ~settled, ONE)
        for n in reversed(range(1, self.plies)):
            level -= when(settled & (level == n) & tree.exhausted(n), ONE)
        done = state.done | settled & (level == 0) & tree.exhausted(0)
        high = state.high + when(low < state.low, ONE)
        return _Count(stack.follow(tree, reached, completed, level), low, high, done)

    def report(self, root: Position, state: _Count) -> tuple[Array, tuple[Word, Word]]:
        return state.done, (state.low, state.high)
