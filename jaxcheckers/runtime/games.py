"""The game loop: search, play the move, and begin the next search. One game is one lane's job.

Three things can be plugged in, and each costs nothing where it is not: a user's policies, a
learner's exploration, and an observer of every move.
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.game import hops
from jaxcheckers.game.actions import to_action
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import Ending, ending, is_over, play
from jaxcheckers.game.state import State, attempt
from jaxcheckers.runtime.lanes import Log, in_lanes, take_steps
from jaxcheckers.search.agent import Agent, Evaluations
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Word, count, select, when

_EXPLORING_DRAWS = np.uint32(1 << 30)  # Sets these random numbers apart from those of the search.


class Game(NamedTuple):
    """All that decides a game: one row of the table that the set-up stage fills."""

    start: Position
    key: rng.Key
    black: Agent
    white: Agent
    # In learning: the chance of a random move, for a learner. Its agent's `policy` is not 0.
    epsilon: Word = None

    def agent(self, white: Array) -> Agent:
        """One side's agent."""
        return select(white, self.white, self.black)


class Record(NamedTuple):
    """How a game went. Unless it was drawn, the side to move after `plies` lost."""

    ending: Word  # `Ending.NONE` if a policy chose an illegal action.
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
    agent: Agent | None  # With an observer: the agent that is searching.
    illegal: Word  # With policies: whether one has chosen an illegal action.


# `observer(ongoing, action, after)` sees a search that has chosen, and the position that its action
# leads to. It returns whether to log an entry, and the entry.
Observer = Callable[[Ongoing, Array, Position], tuple[Array, Any]]


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class PlayGames:
    """The task of playing games to their end.

    A move is made as part of a `step` where that can be done, because no lane then waits. A policy
    can cost thousands of steps, and an observer would make the step too large for one kernel. So
    their moves are made by `move_all`, every few steps, in all the lanes that are ready.
    """

    searcher: Any = dataclasses.field(metadata={"static": True})  # From `prepare_search`.
    evaluations: Evaluations
    policies: Any = None  # A pytree. `policies(games, states)` gives the action in each lane.
    observer: Observer | None = dataclasses.field(default=None, metadata={"static": True})

    @property
    def keeps_log(self) -> bool:
        """Whether there is an observer."""
        return self.observer is not None

    @property
    def steps_per_move(self) -> int:
        """The steps between calls of `move_all`: enough for most searches if a policy is asked."""
        by_depth = (2, 2, 4, 8, 16) if self.policies is None else (1, 5, 15, 41, 129)
        return by_depth[min(self.searcher.max_depth, 4)]

    @property
    def moves_per_stride(self) -> int:
        """The calls of `move_all` between refills."""
        return 24 if self.policies is None else 1

    @property
    def stride(self) -> int:
        """A small part of the steps that a game takes."""
        if self.policies is None and self.observer is None:
            return (26, 32, 64, 128, 256, 512)[min(self.searcher.max_depth, 5)]
        return self.moves_per_stride * self.steps_per_move

    def begin(self, game: Game) -> Ongoing:
        """The game before its first move."""
        root, agent = _next_search(game, game.start, jnp.uint32(0))
        return Ongoing(
            search=self.searcher.begin(root, agent),
            ply=ZERO,
            friendly_captures=() if game.start.in_use.veto is None else (ZERO, ZERO),
            agent=None if self.observer is None else agent,
            illegal=None if self.policies is None else np.False_,
        )

    def step(self, game: Game, ongoing: Ongoing) -> Ongoing:
        """Searches one hop or, if the search has chosen, plays its choice and begins the next."""
        board, agent = ongoing.search.root, game.agent(ongoing.search.for_white)
        moves = ongoing.search.chosen & ~is_over(board, self.searcher.rules)
        if self.policies is not None:
            moves &= agent.policy == 0
        search, after = self._search(game, ongoing.ply, agent, ongoing.search)
        return self._advance(game, ongoing._replace(search=search), moves, board, after)

    def run_stride(
        self, stride: Word, games: Game, ongoing: Ongoing, carry: None
    ) -> tuple[Ongoing, None, Log | None]:
        """Takes all the lanes' games a little further."""

        def search_and_move(ongoing: Ongoing, _: None) -> tuple[Ongoing, Log]:
            ongoing, log = self.move_all(games, self.search_all(games, ongoing, ongoing.agent))
            return kernels.rewritten(ongoing), log

        log = None
        if self.observer is not None:
            ongoing, log = lax.scan(search_and_move, ongoing, length=self.moves_per_stride)
        else:
            ongoing = take_steps(self, stride, games, ongoing)
            if self.policies is not None:
                ongoing, _ = self.move_all(games, ongoing)
        return ongoing, carry, log

    def search_all(self, games: Game, ongoing: Ongoing, agents: Agent | None) -> Ongoing:
        """Takes every lane's search a few steps further, and makes no move."""
        step = functools.partial(_search_in_lanes, self, games, ongoing.ply, agents)
        return ongoing._replace(search=kernels.repeat(step, self.steps_per_move, ongoing.search))

    def move_all(self, games: Game, ongoing: Ongoing) -> tuple[Ongoing, Any]:
        """Plays one action in each lane whose search has chosen, or whose policy is to move."""
        state = State(ongoing.search.root, ongoing.ply, self.searcher.rules)
        asked = None if self.policies is None else self.policies(games, state)
        return _move_in_lanes(self, games, ongoing, asked)

    def report(self, game: Game, ongoing: Ongoing) -> tuple[Array, Record]:
        """Whether the game is over, and its record."""
        board = ongoing.search.root
        reason = ending(board, ongoing.ply, self.searcher.rules)

        def spent(stock: str) -> tuple[Word, ...]:
            first, last = (
                [getattr(side.variants, stock) for side in p.sides] for p in (game.start, board)
            )
            return tuple(a - b for a, b in zip(first, last, strict=True) if a is not None)

        record = Record(
            reason, ongoing.ply, ongoing.friendly_captures, spent("spare_links"), spent("cuts")
        )
        over = ongoing.search.chosen & (reason != Ending.NONE)
        return over if self.policies is None else over | ongoing.illegal, record

    def _search(self, game: Game, ply: Word, agent: Agent, search: Any) -> tuple[Any, Position]:
        evaluate = functools.partial(self.evaluations.evaluate, agent)
        return self.searcher.step(search, evaluate, agent, game.key, ply)

    def _move(self, game: Game, ongoing: Ongoing, asked: Word) -> tuple[Ongoing, Log | None]:
        board, rules = ongoing.search.root, self.searcher.rules
        moves = ongoing.search.chosen & ~is_over(board, rules)
        choice = ongoing.search.choice(game.key, ongoing.ply)
        if asked is None:
            action, after = to_action(choice, board.geometry), play(board, choice, rules)
        else:
            action = select(
                game.agent(board.white).policy != 0, asked, to_action(choice, board.geometry)
            )
            state, legal = attempt(State(board, ongoing.ply, rules), action)
            ongoing = ongoing._replace(illegal=ongoing.illegal | moves & ~legal)
            after, moves = state.position, moves & ~ongoing.illegal

        log = None
        if self.observer is not None:
            wanted, entry = self.observer(ongoing, action, after)
            log = Log(moves & wanted, entry)
        return self._advance(game, ongoing, moves, board, after), log

    def _advance(
        self, game: Game, ongoing: Ongoing, moves: Array, board: Position, after: Position
    ) -> Ongoing:
        """If `moves`, takes the game from `board` to `after`, and begins the next search."""
        passed = after.white != board.white
        ply = ongoing.ply + when(moves & passed, ONE)
        friends_lost = when(moves, count(board.us) - count(select(passed, after.them, after.us)))
        friendly_captures = tuple(
            total + when(board.white == bool(side), friends_lost)
            for side, total in enumerate(ongoing.friendly_captures)
        )

        root, agent = _next_search(game, after, ply)
        search = self.searcher.restart(ongoing.search, root, agent)
        if self.observer is None:
            search = self.searcher.head_start(
                search, functools.partial(self.evaluations.evaluate, agent), agent
            )
        else:
            ongoing = ongoing._replace(agent=select(moves, agent, ongoing.agent))
        search = select(moves, search, ongoing.search)
        return ongoing._replace(search=search, ply=ply, friendly_captures=friendly_captures)


_search_in_lanes = in_lanes(lambda task, *values: task._search(*values)[0])
_move_in_lanes = in_lanes(PlayGames._move)


def _next_search(game: Game, root: Position, ply: Word) -> tuple[Position, Agent]:
    """The root and the agent of the search in a position.

    A learner that explores is left one hop, drawn at random, and no link action. It still searches,
    to learn that hop's value. If it is blocked, it lays its link as it would at depth 0.
    """
    agent = game.agent(root.white)
    if game.epsilon is None:
        return root, agent

    number = _EXPLORING_DRAWS | ply << root.geometry.piece_count_bits
    lot = (rng.bits(game.key, number) >> 8).astype(jnp.float32)
    explores = (agent.policy != 0) & (lot < game.epsilon * 2**24)
    index = rng.below(game.key, number | count(root.us | root.them), count(root.hops))
    narrowed = root._replace(hops=hops.only(hops.nth(root.hops, index), like=root.hops))
    if root.in_use.has_link_actions:
        narrowed = narrowed._replace(may_link=np.False_)
    blocked = ~hops.exist(root.hops)
    agent = agent._replace(depth=when(~(explores & blocked), agent.depth))
    return select(explores & ~blocked, narrowed, root), agent
