"""A game in which a learner explores, and reports each of its turns. It is code for one lane."""

import dataclasses
import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.evaluation.evaluation import Evaluation, Linear
from jaxcheckers.game import hops, rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import is_lost, is_over
from jaxcheckers.learning.targets import Leaves, Turn
from jaxcheckers.runtime.games import Game
from jaxcheckers.search import link_search
from jaxcheckers.search.agent import Agent, Panel
from jaxcheckers.search.alphabeta import Searcher
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, Word, count, select, when

LEARNER, OPPONENT = np.uint32(0), np.uint32(1)  # An agent's seat.
_EXPLORING_DRAWS = np.uint32(1 << 30)  # Sets these draws apart from those of the search.


class Policy(NamedTuple):
    """How the learner plays at present."""

    params: Any
    epsilon: Word  # The chance that a move is drawn at random.


class Play(NamedTuple):
    """A game under way."""

    search: Any
    ply: Word
    agent: Agent  # Of that search. It has the weights if both sides weigh the same advisors.


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Lesson:
    """What all the games of a run share."""

    searcher: Any = dataclasses.field(metadata={"static": True})
    leaves: Leaves = dataclasses.field(metadata={"static": True})
    function: Any = dataclasses.field(metadata={"static": True})  # Of the learner's seat.
    opponent: Evaluation | None  # None if the learner's seat plays both sides.

    @classmethod
    def of(
        cls,
        learned: Evaluation,
        player: Evaluation,
        opponent: Evaluation | None,
        searcher: Searcher,
        example: Position,
    ) -> "Lesson":
        """Games between `player` and `opponent`, with the leaves that `learned` needs."""
        leaves = Leaves.of(learned, example, searcher.rules)
        closed_form = Panel((learned, player, opponent or player)).has_closed_form
        searcher = dataclasses.replace(
            searcher, closed_form=closed_form, value_forced=True, keep_leaf=leaves
        )
        full = link_search.for_game(searcher, example.in_use.has_link_actions)
        return cls(full, leaves, player.function, opponent)

    @property
    def stride(self) -> int:
        """An even number of steps between moves: a small part of what one search takes."""
        return (2, 4, 8, 16)[min(self.searcher.max_depth, 4) - 1]

    def begin(self, policy: Policy, game: Game) -> Play:
        """The game before its first move."""
        ply = jnp.uint32(0)
        root, agent = self._next_search(policy, game, game.start, ply)
        return Play(self.searcher.begin(root, agent.depth), ply, agent)

    def step(self, policy: Policy, game: Game, play: Play) -> Any:
        """The search, one hop further. Moves are made apart from it, to keep its kernel small."""
        search, ply, agent = play
        judge = functools.partial(self._judge, policy, agent)
        return self.searcher.step(search, judge, agent.depth, game.key, ply)[0]

    def move(self, policy: Policy, game: Game, play: Play) -> tuple[Play, Turn, Array]:
        """Plays a search's choice, if it has one. Says whether that ends a turn of the learner.

        A multi-jump takes several searches. The last gives the value of the move as it was made.
        """
        search, ply, agent = play
        board = search.root
        moves = search.chosen & ~is_over(board, self.searcher.rules)
        after = rules.play(board, search.choice(game.key, ply), self.searcher.rules)
        passed = moves & (after.white != board.white)
        ply += when(passed, ONE)
        root, next_agent = self._next_search(policy, game, after, ply)
        restarted = Play(self.searcher.restart(search, root, next_agent.depth), ply, next_agent)
        turn = Turn(board.white, *search.line)
        return select(moves, restarted, play), turn, passed & (agent.seat == LEARNER)

    def outcome(self, game: Game, play: Play) -> tuple[Array, Array]:
        """Whether the game is over and, for when it is, the learner's score, or else Black's."""
        board = play.search.root
        our_move = board.white == (game.black.seat != LEARNER)
        score = select(is_lost(board), (~our_move).astype(jnp.float32), np.float32(0.5))
        return play.search.chosen & is_over(board, self.searcher.rules), score

    @property
    def _same_advisors(self) -> bool:
        opponent = self.opponent and self.opponent.function
        return isinstance(self.function, Linear) and self.function == opponent

    def _judge(self, policy: Policy, agent: Agent, position: Position) -> Array:
        if agent.weights:
            return Evaluation(self.function, *agent.weights)(position)
        own = Evaluation(self.function, policy.params)(position)
        if self.opponent is None:
            return own
        return select(agent.seat == LEARNER, own, self.opponent(position))

    def _next_search(
        self, policy: Policy, game: Game, root: Position, ply: Word
    ) -> tuple[Position, Agent]:
        """The root and the agent of the next search, which may be exploratory.

        That leaves the search one hop, drawn at random, and no link action. A side that is blocked
        lays its link as it would at depth 0.
        """
        agent = game.agent(root.white)
        if self.opponent and self._same_advisors:
            weights = select(agent.seat == LEARNER, policy.params, self.opponent.params)
            agent = agent._replace(weights=(weights,))

        number = _EXPLORING_DRAWS | ply << 5
        lot = (rng.bits(game.key, number) >> 8).astype(jnp.float32)
        explores = (agent.seat == LEARNER) & (lot < policy.epsilon * 2**24)
        index = rng.below(game.key, number | count(root.us | root.them), hops.number(root.hops))
        narrowed = root._replace(hops=hops.only(hops.nth(root.hops, index)))
        if root.in_use.has_link_actions:
            narrowed = narrowed._replace(may_link=np.False_)
        blocked = ~hops.exist(root.hops)
        agent = agent._replace(depth=when(~(explores & blocked), agent.depth))
        return select(explores & ~blocked, narrowed, root), agent
