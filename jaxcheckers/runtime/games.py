"""Playing a game as a job for one lane."""

import dataclasses
import functools
from typing import Any, NamedTuple

import jax
from jax import Array

from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import Ending, ending, is_over
from jaxcheckers.search.agent import Agent, Panel
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Word, count, select, when


class Game(NamedTuple):
    """All that decides a game: one row of the table that the set-up stage fills."""

    start: Position
    key: rng.Key
    black: Agent
    white: Agent

    def agent(self, white: Array) -> Agent:
        """One side's agent."""
        return select(white, self.white, self.black)


class Record(NamedTuple):
    """How a game went. Unless it was drawn, the side to move after `plies` lost."""

    ending: Word
    plies: Word
    # Black's and White's counts, or nothing in a game without the variant.
    friendly_captures: tuple[Word, ...]
    links_laid: tuple[Word, ...]
    links_cut: tuple[Word, ...]


class Ongoing(NamedTuple):
    """A game under way. Between searches, the search's root is the position on the board."""

    search: Any
    ply: Word
    friendly_captures: tuple[Word, ...]


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class PlayGames:
    """The task of playing games to their end."""

    searcher: Any = dataclasses.field(metadata={"static": True})  # From `link_search.for_game`.
    panel: Panel

    @property
    def stride(self) -> int:
        """A small part of the steps that a game takes."""
        return (26, 32, 64, 128, 256, 512)[min(self.searcher.max_depth, 5)]

    def begin(self, game: Game) -> Ongoing:
        """The game before its first move."""
        search = self.searcher.begin(game.start, game.agent(game.start.white).depth)
        return Ongoing(search, ZERO, () if game.start.in_use.veto is None else (ZERO, ZERO))

    def step(self, game: Game, ongoing: Ongoing) -> Ongoing:
        """Searches one hop or, if the search has chosen, plays its choice and begins the next."""
        search, ply, _ = ongoing
        board, agent = search.root, game.agent(search.for_white)
        moves = search.chosen & ~is_over(board, self.searcher.rules)
        judge = functools.partial(self.panel.judge, agent)
        search, after = self.searcher.step(search, judge, agent.depth, game.key, ply)
        return self.advance(game, ongoing._replace(search=search), moves, board, after)

    def advance(
        self, game: Game, ongoing: Ongoing, moves: Array, board: Position, after: Position
    ) -> Ongoing:
        """If `moves`, takes the game from `board` to `after`, and begins the next search."""
        search, ply, friendly_captures = ongoing
        agent = game.agent(after.white)
        restarted = self.searcher.restart(search, after, agent.depth)
        restarted = self.searcher.head_start(restarted, functools.partial(self.panel.judge, agent))

        passed = after.white != board.white
        friends_lost = when(moves, count(board.us) - count(select(passed, after.them, after.us)))
        friendly_captures = tuple(
            total + when(board.white == bool(side), friends_lost)
            for side, total in enumerate(friendly_captures)
        )
        ply += when(moves & passed, ONE)
        return Ongoing(select(moves, restarted, search), ply, friendly_captures)

    def report(self, game: Game, ongoing: Ongoing) -> tuple[Array, Record]:
        """Whether the game is over, and its record."""
        board = ongoing.search.root
        reason = ending(board, ongoing.ply, self.searcher.rules)

        def spent(stock: str) -> tuple[Word, ...]:
            first, last = (
                [getattr(side.traits, stock) for side in p.sides] for p in (game.start, board)
            )
            return tuple(a - b for a, b in zip(first, last, strict=True) if a is not None)

        record = Record(
            reason, ongoing.ply, ongoing.friendly_captures, spent("spare_links"), spent("cuts")
        )
        return ongoing.search.chosen & (reason != Ending.NONE), record
