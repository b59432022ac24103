"""The exact value of every legal move of given positions."""

import dataclasses
import functools
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import jax

from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation.weights import EvaluationLike, as_evaluation
from jaxcheckers.game import hops, movegen
from jaxcheckers.game.actions import hop_actions, hop_word
from jaxcheckers.game.board import COLOURS, Board
from jaxcheckers.game.diagram import Diagram, as_diagram, to_columns
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.notation import Played, spell
from jaxcheckers.game.options import DEFAULT_RULES, Rules, check_rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import mobile
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.search import scores
from jaxcheckers.search.agent import Player
from jaxcheckers.search.requests import Request, search_task
from jaxcheckers.search.secrecy import believed
from jaxcheckers.support.bits import Bitboard, select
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
    quiescence: int | None = None,
    rules: Rules = DEFAULT_RULES,
) -> list[Analysis]:
    """Searches every legal move of each position to `depth` plies, the move itself included.

    Against a secret network, the values are those that the side to move believes.
    """
    check_rules(rules)
    if isinstance(positions, str | os.PathLike):
        raise InputError("analyse takes a list of positions: use read_positions or read_fen first")
    if isinstance(positions, Mapping) or not isinstance(positions, Iterable):
        raise InputError("analyse takes a list of positions: put a single one in brackets")
    player_on = functools.partial(
        Player.of, depth, as_evaluation(weights), quiescence, least_depth=1
    )
    player_on(8)  # Checks the settings, even if there is no position.

    diagrams = map(as_diagram, positions)
    analyses: list[Analysis] = []
    while some := list(itertools.islice(diagrams, _POSITIONS_AT_ONCE)):
        by_board = {
            board: _analyse([d for d in some if d.board == board], player_on(board), rules)
            for board in {diagram.board for diagram in some}
        }
        analyses += (next(by_board[diagram.board]) for diagram in some)
    return analyses


def _analyse(diagrams: list[Diagram], player: Player, rules: Rules) -> Iterator[Analysis]:
    pieces = to_columns(diagrams)
    if pieces.in_use.has_link_actions:
        raise InputError("analyse lists moves, not link actions: remove spare_links and cuts")
    true_positions = positions = movegen.settle(pieces, rules)
    if pieces.in_use.secret is not None:  # The belief is formed once, and not after every hop.
        positions = in_blocks(_believed, len(diagrams), positions, rules)
    task, agent = search_task(player, rules, pieces.in_use._replace(secret=None))
    legal = movegen.whole_moves(positions, rules)
    legal = take(legal, positions.quiet[legal.origin] < rules.quiet_limit)

    # A move's value is that of the position before its last hop, with only that hop on offer.
    only_hop = in_blocks(_only, len(legal.origin), legal.last_hop, legal.before_last.hops)
    valued: list[list[tuple[int, str]]] = [[] for _ in diagrams]
    if len(legal.origin):
        request = Request(legal.before_last._replace(hops=only_hop), agent)
        answers = workers.run_columns(task, request, Hardware.choose())
        columns = legal.origin, legal.hops, legal.after.quiet == 0, answers.score
        for origin, path, captures, score in zip(*(c.tolist() for c in columns), strict=True):
            valued[origin].append((score, _notation(path, captures, pieces.geometry)))

    mobiles = in_blocks(_mobile_by_colour, len(diagrams), true_positions)
    has_move = hops.exist(positions.hops)
    for i, options in enumerate(valued):
        options.sort(key=lambda option: (-option[0], option[1]))
        best = options[0][0] if options else 0 if has_move[i] else scores.LOST
        yield Analysis(
            {c: pieces.board.squares_of(take(m, i)) for c, m in zip(COLOURS, mobiles, strict=True)},
            scores.describe(best),
            {name: scores.describe(score) for score, name in options},
        )


_believed, _only = kernels.fuse(believed), jax.jit(hops.only)


@jax.jit
def _mobile_by_colour(position: Position) -> tuple[Bitboard, Bitboard]:
    both = mobile(position), mobile(position.flipped())
    return select(position.white, both[::-1], both)


def _notation(path: list[int], captures: bool, geometry: Geometry) -> str:
    """Every square that a move visits: `9-13` or `9x18x27`."""
    actions = [_actions(geometry.board)[hop] for hop in path if hop >= 0]
    played = (Played(action, captures, n == len(actions)) for n, action in enumerate(actions, 1))
    return spell(played, geometry)[0]


@functools.cache
def _actions(board: Board) -> dict[int, int]:
    """The action of each hop's word."""
    return {hop_word(action, board): action for action in range(hop_actions(board))}
