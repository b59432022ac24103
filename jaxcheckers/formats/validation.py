"""Follows the written moves of many games at once, hop by hop, with the engine as the judge.

A written multi-jump may leave out squares. So a game is a set of branches, each of which tries all
four directions, and lives on while it is legal and can still be what was written.
"""

import dataclasses
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jax
import numpy as np

from jaxcheckers.game import rules
from jaxcheckers.game.actions import hop_actions
from jaxcheckers.game.board import COLOURS
from jaxcheckers.game.diagram import to_columns
from jaxcheckers.game.movegen import settle
from jaxcheckers.game.notation import Played, is_lay, landings, spell, waypoints
from jaxcheckers.game.options import MAX_QUIET_LIMIT, Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.state import State, try_action
from jaxcheckers.game.transcript import Transcript, outcome
from jaxcheckers.support.columns import concatenate, in_blocks, take

_GAMES_AT_ONCE = 20_000


class Replayed(NamedTuple):
    """What became of a game's moves."""

    moves: tuple[str, ...]  # Those that could be played, each with every square.
    fault: tuple[int, str] | None  # The index of a move that is illegal or ambiguous, and why.
    loser: str | None  # The side that has no move after them, if there is one.
    positions: list[Position]  # If they are kept: the start, and the position after each move.


class _Script(NamedTuple):
    """The waypoints of all the moves, in one column. A 0 follows each game."""

    points: np.ndarray
    is_last: np.ndarray  # Whether a waypoint ends its move.
    firsts: np.ndarray  # Where each game begins.


class _Branches(NamedTuple):
    """Ways of reading the games so far, as columns."""

    game: np.ndarray
    moves: np.ndarray  # The number that are complete.
    cursor: np.ndarray  # The next waypoint to reach.
    square: np.ndarray  # Where the moving piece stands, or the link action that is due.
    skipped: np.ndarray  # Whether this move has landed on a square that was not written.
    fork: np.ndarray  # The node at which this move began.
    node: np.ndarray  # Its place in the tree of all branches. Node n, for each game, is its start.
    position: Position


def replay_all(games: Sequence[Transcript], *, keep_positions: bool = False) -> list[Replayed]:
    """Plays every game as far as it is legal."""
    groups = defaultdict(list)
    for number, game in enumerate(games):
        groups[game.start.board, game.rules.ties, game.rules.min_component].append(number)
    replayed: dict[int, Replayed] = {}
    for (_, ties, min_component), numbers in groups.items():
        options = Rules(ties, min_component, MAX_QUIET_LIMIT)  # One program for every limit.
        for first in range(0, len(numbers), _GAMES_AT_ONCE):
            some = numbers[first : first + _GAMES_AT_ONCE]
            tree = _Tree([games[n] for n in some], options, keep_positions)
            replayed.update(zip(some, tree.verdicts(), strict=True))
    return [replayed[number] for number in range(len(games))]


@dataclasses.dataclass
class _Tree:
    """Every branch of some games that share their board and rule options."""

    games: list[Transcript]
    options: Rules
    keep_positions: bool

    def __post_init__(self) -> None:
        self.geometry = self.games[0].start.geometry
        self.landings = np.array(landings(self.geometry.board))
        self.script = _script(self.games)
        self.limits = np.array([game.rules.quiet_limit for game in self.games])
        self.nodes: list[tuple[int, int, bool, bool]] = [(-1, 0, False, False)] * len(self.games)
        leaves, kept, branches = [], [], self._roots()
        while len(branches.game):
            kept += [branches.position] * self.keep_positions
            parents, children = self._grow(branches)
            leaves.append(take(branches, ~np.isin(np.arange(len(branches.game)), parents)))
            branches = children
        self.leaves, self.positions = concatenate(leaves), concatenate(kept) if kept else None

    def verdicts(self) -> Iterator[Replayed]:
        """For each game, the verdict of the branch that got furthest."""
        leaves = self.leaves
        lost = np.asarray(rules.is_lost(leaves.position))
        order = np.lexsort((-leaves.moves, leaves.game)).tolist()
        for number, rows in itertools.groupby(order, leaves.game.tolist().__getitem__):
            game, (best, *others) = self.games[number], rows
            path = self._path(leaves.fork[best])
            moves, fault = self._moves(path), None
            if len(moves) < len(game.moves):
                fault = len(moves), _why_not(game, len(moves), take(leaves, best))
            elif others and leaves.moves[others[0]] == len(moves):
                fault = _ambiguity(moves, self._moves(self._path(leaves.node[others[0]])))
            loser = COLOURS[int(leaves.position.white[best])] if lost[best] else None
            yield Replayed(moves, fault, loser, self._stops(path) if self.keep_positions else [])

    def _roots(self) -> _Branches:
        starts = {id(game.start): game.start for game in self.games}  # Most games share one.
        row = {key: n for n, key in enumerate(starts)}
        positions = settle(to_columns(list(starts.values())), self.options)
        game, firsts = np.arange(len(self.games)), self.script.firsts
        position = take(positions, np.array([row[id(game.start)] for game in self.games]))
        square, no = self.script.points[firsts], np.zeros(len(game), bool)
        return _Branches(game, 0 * game, firsts + 1, square, no, game, game, position)

    def _grow(self, branches: _Branches) -> tuple[np.ndarray, _Branches]:
        """Every branch that is one action longer, and the row that each came from."""
        hops = hop_actions(self.geometry.board)
        is_link = branches.square >= hops
        goes_on = (branches.square > 0) & (branches.position.quiet < self.limits[branches.game])
        rows, direction = np.nonzero(goes_on[:, None] & (~is_link[:, None] | (np.arange(4) == 0)))
        old, is_link = take(branches, rows), is_link[rows]
        action = np.where(is_link, old.square, 4 * (old.square - 1) + direction).astype(np.int32)
        state = State(old.position, np.uint32(0), self.options)
        after, legal = in_blocks(try_action, len(rows), state, action)

        jumped, passed = outcome(old.position, action, after.position)
        landing = np.where(is_link, action, self.landings[action % hops, jumped.astype(int)])
        arrived = landing == self.script.points[old.cursor]
        is_last = self.script.is_last[old.cursor]
        complete = passed | is_link
        alive = legal & (~complete | arrived & is_last)
        # A route that is written in full is never read as a longer one.
        exact = alive & complete & ~old.skipped
        alive &= exact | ~np.isin(old.fork, old.fork[exact])

        node = len(self.nodes) + np.cumsum(alive) - 1
        facts = (column[alive].tolist() for column in (old.node, action, jumped, passed))
        self.nodes += zip(*facts, strict=True)
        children = _Branches(
            game=old.game,
            moves=old.moves + complete,
            cursor=old.cursor + np.where(complete, 2, arrived & ~is_last),
            square=np.where(complete, self.script.points[old.cursor + 1], landing),
            skipped=~complete & (old.skipped | ~arrived | is_last),
            fork=np.where(complete, node, old.fork),
            node=node,
            position=after.position,
        )
        return rows[alive], take(children, alive)

    def _path(self, node: int) -> list[int]:
        path = [node]
        while (node := self.nodes[node][0]) >= 0:
            path.append(node)
        return path[::-1]

    def _moves(self, path: list[int]) -> tuple[str, ...]:
        return spell((Played(*self.nodes[node][1:]) for node in path[1:]), self.geometry)

    def _stops(self, path: list[int]) -> list[Position]:
        """The positions between moves. Any hop that leaves the turn where it is, is a jump."""
        return [take(self.positions, n) for n in path if self.nodes[n][2:] != (True, False)]


def _script(games: Sequence[Transcript]) -> _Script:
    route_of = functools.cache(functools.partial(waypoints, geometry=games[0].start.geometry))
    moves = [route for game in games for route in (*map(route_of, game.moves), (0,))]
    points = np.fromiter(itertools.chain(*moves, [0]), np.int64)
    ends = np.cumsum(np.fromiter(map(len, moves), np.int64))
    is_last = np.zeros(len(points), bool)
    is_last[ends - 1] = True
    return _Script(points, is_last, np.append(0, np.flatnonzero(points == 0)[:-2] + 1))


def _ambiguity(one: Sequence[str], other: Sequence[str]) -> tuple[int, str]:
    index = next(n for n, move in enumerate(one) if move != other[n])
    return index, (
        f"it can be {one[index]} or {other[index]}, and the rest of the game is legal after both:"
        " write every square"
    )


def _why_not(game: Transcript, index: int, branch: _Branches) -> str:
    """Why a move could not go on from where a branch stopped."""
    position, move = branch.position, game.moves[index]
    colour = COLOURS[int(position.white)].capitalize()
    square = waypoints(move, position.geometry)[0]
    if branch.node != branch.fork:
        return "no capture takes that route to its end, and a piece must jump for as long as it can"
    if rules.is_lost(position):
        return f"the game is over: {colour} has no move"
    if position.quiet >= game.rules.quiet_limit:
        return f"the game is over: drawn after {game.rules.quiet_limit} plies without a capture"
    if square >= hop_actions(position.board):
        return f"{colour} may not {'lay' if is_lay(move) else 'cut'} that link here"
    if square not in position.board.squares_of(position.us):
        return f"{colour} is to move, and has no piece on square {square}"
    if square not in position.board.squares_of(rules.mobile(position)):
        return f"the piece on square {square} is cut off from {colour}'s largest component"
    if any(jax.tree.leaves(rules.jumps(position, rules.mobile(position)))):
        return f"{colour} must capture, and this is none of its captures"
    return f"the piece on square {square} cannot go there"
