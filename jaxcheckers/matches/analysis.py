"""The exact value of every legal move of given positions."""

import dataclasses
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import jax
import numpy as np

from jaxcheckers.evaluation.weights import EvaluationLike
from jaxcheckers.game import movegen
from jaxcheckers.game.board import ROTATIONS, SQUARE_AT_BIT, squares_of
from jaxcheckers.game.diagram import Diagram, as_diagram, to_columns
from jaxcheckers.game.options import DEFAULT_RULES, Rules, check_rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import mobile
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.search import scores
from jaxcheckers.search.agent import Agent
from jaxcheckers.search.requests import Request, SearchPositions, search_task
from jaxcheckers.support.bits import Word, union
from jaxcheckers.support.columns import in_blocks, take
from jaxcheckers.support.errors import InputError

_POSITIONS_AT_ONCE = 50_000


@dataclasses.dataclass(frozen=True)
class Analysis:
    """One position, for its side to move. A forced result is a string such as `"win in 3"`."""

    mobile: dict[str, list[int]]  # Each side's mobile squares.
    value: float | str
    moves: dict[str, float | str]  # Best first.

    def as_dict(self) -> dict[str, Any]:
        """The analysis as JSON holds it."""
        return dict(vars(self))


def analyse(
    positions: Iterable[Diagram | Mapping[str, Any]],
    *,
    depth: int = 3,
    weights: EvaluationLike = "paper",
    rules: Rules = DEFAULT_RULES,
) -> list[Analysis]:
    """Searches every legal move of each position to `depth` plies, the move itself included."""
    check_rules(rules)
    if isinstance(positions, str | os.PathLike):
        raise InputError("analyse takes a list of positions: use read_positions or read_fen first")
    if isinstance(positions, Mapping) or not isinstance(positions, Iterable):
        raise InputError("analyse takes a list of positions: put a single one in brackets")
    task, agent = search_task(depth, weights, rules)
    diagrams = map(as_diagram, positions)
    analyses: list[Analysis] = []
    while some := list(itertools.islice(diagrams, _POSITIONS_AT_ONCE)):
        analyses += _analyse(some, agent, task)
    return analyses


def _analyse(diagrams: list[Diagram], agent: Agent, task: SearchPositions) -> Iterator[Analysis]:
    pieces, rules = to_columns(diagrams), task.searcher.rules
    if pieces.in_use.has_link_actions:
        raise InputError("analyse lists moves, not link actions: remove spare_links and cuts")
    positions = movegen.settle(pieces, rules)
    legal = movegen.whole_moves(positions, rules)
    legal = take(legal, positions.quiet[legal.origin] < rules.quiet_limit)

    # A move's value is that of the position before its last hop, with only that hop on offer.
    source = np.uint32(1) << (legal.last_hop & 31)
    forced = legal.before_last._replace(
        hops=tuple(source * (legal.last_hop >> 5 == d) for d in range(4))
    )
    valued: list[list[tuple[int, str]]] = [[] for _ in diagrams]
    if len(source):
        answers = workers.run_columns(task, Request(forced, agent), Hardware.choose())
        columns = legal.origin, legal.hops, legal.after.quiet == 0, answers.score
        for origin, path, captures, score in zip(*(c.tolist() for c in columns), strict=True):
            valued[origin].append((score, _notation(path, captures)))

    ours, theirs = in_blocks(_both_mobile, len(diagrams), positions)
    has_move = union(positions.hops) != 0
    for i, options in enumerate(valued):
        options.sort(key=lambda option: (-option[0], option[1]))
        black, white = (theirs[i], ours[i]) if positions.white[i] else (ours[i], theirs[i])
        best = options[0][0] if options else 0 if has_move[i] else scores.LOST
        yield Analysis(
            {"black": squares_of(black), "white": squares_of(white)},
            scores.describe(best),
            {name: scores.describe(score) for score, name in options},
        )


@jax.jit
def _both_mobile(position: Position) -> tuple[Word, Word]:
    return mobile(position), mobile(position.flipped())


def _notation(path: list[int], captures: bool) -> str:
    """Every square that a move visits: `9-13` or `9x18x27`."""
    reach = 2 if captures else 1
    bits = [path[0], *(hop + reach * ROTATIONS[hop >> 5] for hop in path if hop >= 0)]
    return ("x" if captures else "-").join(str(SQUARE_AT_BIT[bit & 31]) for bit in bits)
