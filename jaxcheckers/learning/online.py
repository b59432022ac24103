"""On-line SARSA(lambda): each lane is a learner, whose weights change after every move.

With trace e, and Q and its gradient as they were when each move was chosen, a turn does

    w += step size * (Q' - Q) * e
    e = lambda * e + gradient of Q'

At lambda = 0 this is Eq. 15 of the paper, which is now called TD-Leaf(0).
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation.evaluation import Linear
from jaxcheckers.game.rules import is_lost
from jaxcheckers.learning.history import History, scalars
from jaxcheckers.learning.optimizer import Optimizer, Rates, Weights
from jaxcheckers.learning.runner import Runner
from jaxcheckers.learning.targets import Leaves, Turn
from jaxcheckers.runtime.games import Game, Ongoing, PlayGames
from jaxcheckers.runtime.lanes import Log, in_lanes
from jaxcheckers.runtime.workers import Batch
from jaxcheckers.search.agent import Agent
from jaxcheckers.support.bits import Word, select
from jaxcheckers.support.columns import concatenate, take

T = TypeVar("T")

_MIN_GROUP = 16  # So few lanes cost no more than one.
_MOVES_ALONE, _PAIRS_ALONE = 256, 64  # Limits on a stride, so that Ctrl-C is soon heard.


class Learner(NamedTuple):
    """One learner, in the middle of a game."""

    weights: Weights
    rates: Rates
    game: Word  # int32: the games that it has finished.
    moved: Word  # Bool: it has taken a turn in this game.
    q: Word  # Of its last turn.
    trace: Any

    @classmethod
    def between_games(cls, weights: Weights, rates: Rates, game: Word) -> "Learner":
        """A learner that is about to begin a game."""
        trace = jax.tree.map(jnp.zeros_like, weights.params)
        moved, q = jnp.zeros_like(game, bool), jnp.zeros_like(game, jnp.float32)
        return cls(weights, rates, game, moved, q, trace)


def after_turn(leaves: Leaves, optimizer: Optimizer, learner: Learner, turn: Turn) -> Learner:
    """Learns from the step that ends with a turn."""
    q, gradient = jax.value_and_grad(leaves.q)(learner.weights.params, turn, learner.rates.beta)
    lam = learner.rates.lam_at(learner.game.astype(jnp.float32))
    trace = jax.tree.map(lambda e, g: lam * e + g, learner.trace, gradient)
    return learner._replace(
        weights=_towards(optimizer, learner, q), moved=np.True_, q=q, trace=trace
    )


def after_game(optimizer: Optimizer, learner: Learner, score: Word) -> Learner:
    """Learns from the step that ends the game."""
    weights = _towards(optimizer, learner, score)
    return Learner.between_games(weights, learner.rates, learner.game + 1)


def _towards(optimizer: Optimizer, learner: Learner, target: Word) -> Weights:
    gradient = jax.tree.map(lambda e: (learner.q - target) * e, learner.trace)
    step_size = learner.rates.step_size_at(learner.game.astype(jnp.float32))
    return select(
        learner.moved, optimizer.step(learner.weights, gradient, step_size), learner.weights
    )


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class _LearnOnline:
    """The task of playing and learning. Each lane carries a learner through its own run of rows."""

    play: PlayGames
    leaves: Leaves = dataclasses.field(metadata={"static": True})
    optimizer: Optimizer
    first_game: Word
    games: Word  # For each learner.
    alone: bool = dataclasses.field(metadata={"static": True})  # The pool has one lane.

    keeps_log = True  # Of each game's score, and the weights after it.

    @property
    def stride(self) -> int:
        return self.play.stride

    def begin(self, game: Game) -> Ongoing:
        return self.play.begin(game)

    def report(self, game: Game, ongoing: Ongoing) -> tuple[Array, tuple[()]]:
        return self.play.report(game, ongoing)[0], ()

    def assign(self, learners: Learner, jobs: Array) -> tuple[Array, Array]:
        lane = np.arange(len(learners.game), dtype=np.int32)
        played = learners.game - self.first_game
        rows = lane * (self.games + self.games % 2) + played
        return rows, (played < self.games) & (lane * self.games < jobs)

    def run_stride(
        self, stride: Word, games: Game, ongoing: Ongoing, learners: Learner
    ) -> tuple[Ongoing, Learner, Log]:
        def move(lanes: tuple[Ongoing, Learner]) -> tuple[Ongoing, Learner]:
            ongoing, learners = lanes
            agents = _with_weights(self, ongoing.agent, learners.weights.params)
            search = self._search_alone if self.alone else self.play.search_all
            ongoing, turns = self.play.move_all(games, search(games, ongoing, agents))
            return kernels.rewritten((ongoing, _learn_from_turn(self, learners, turns)))

        def is_playing(lanes: tuple[Ongoing, Learner]) -> Array:
            has_game = lanes[1].game - self.first_game < self.games
            return (has_game & ~_is_over(self, games, lanes[0])).any()

        lanes = ongoing, learners
        if self.alone:
            ongoing, learners = _while(is_playing, move, _MOVES_ALONE, lanes)
        else:
            ongoing, learners = lax.fori_loop(
                0, self.play.moves_per_stride, lambda _, lanes: move(lanes), lanes
            )
        learners, over, score = _learn_from_result(self, learners, games, ongoing)
        log = Log(over, (score, scalars(learners.weights.params)))
        return ongoing, learners, jax.tree.map(lambda leaf: leaf[None], log)

    def _search_alone(self, games: Game, ongoing: Ongoing, agents: Agent) -> Ongoing:
        """Like `search_all`, but it stops as soon as the one lane has chosen."""
        step = functools.partial(_step, self.play, games, ongoing.ply, agents)
        search = _while(
            lambda search: ~search.chosen.all(),
            lambda search: step(step(search)),  # In pairs, so that nothing is copied.
            _PAIRS_ALONE,
            ongoing.search,
        )
        return ongoing._replace(search=search)


def _while(goes_on: Callable[[T], Array], turn: Callable[[T], T], most: int, state: T) -> T:
    """`lax.while_loop`, for at most so many turns."""
    return lax.while_loop(
        lambda loop: goes_on(loop[0]) & (loop[1] < most),
        lambda loop: (turn(loop[0]), loop[1] + 1),
        (state, np.int32(0)),
    )[0]


_is_over = in_lanes(lambda task, game, ongoing: task.report(game, ongoing)[0])


@in_lanes
def _step(play: PlayGames, game: Game, ply: Word, agent: Agent, search: Any) -> Any:
    evaluate = functools.partial(play.evaluations.evaluate, agent)
    return play.searcher.step(search, evaluate, agent, game.key, ply)[0]


@in_lanes
def _with_weights(task: _LearnOnline, agent: Agent, params: Any) -> Agent:
    """Gives the learner's agent its present weights. Its evaluation is the first of the two."""
    first, *others = agent.weights
    if not others:  # Both sides weigh the same advisors, and so share one evaluation.
        params = select(agent.policy != 0, params, first)
    return agent._replace(weights=(params, *others))


@in_lanes
def _learn_from_turn(task: _LearnOnline, learner: Learner, turn: Log) -> Learner:
    taught = after_turn(task.leaves, task.optimizer, learner, turn.entries)
    return select(turn.wanted, taught, learner)


@in_lanes
def _learn_from_result(
    task: _LearnOnline, learner: Learner, game: Game, ongoing: Ongoing
) -> tuple[Learner, Array, Array]:
    over, board = task.report(game, ongoing)[0], ongoing.search.root
    opponent_to_move = game.agent(board.white).policy == 0
    score = select(is_lost(board), opponent_to_move.astype(jnp.float32), np.float32(0.5))
    return select(over, after_game(task.optimizer, learner, score), learner), over, score


def _plays_alone(runner: Runner) -> bool:
    """Whether each learner is to have a core and a pool of one lane, which never waits for others.

    Only weighted sums and plain gradient steps round alike in one lane and in many.
    """
    import optax  # Here, since it would slow the start of every command.

    config, hardware = runner.config, runner.hardware
    sides = config.matchup.a, config.matchup.b
    are_linear = all(isinstance(side.evaluation.function, Linear) for side in sides)
    rounds_alike = are_linear and config.optimizer.make is optax.sgd
    return rounds_alike and hardware.platform == "cpu" and config.learners <= hardware.workers


def advance(
    runner: Runner, learners: np.ndarray, weights: Weights, games: range
) -> tuple[Weights, History]:
    """Takes some learners through some games, with a point of history after each."""
    config, hardware = runner.config, runner.hardware
    workers = min(hardware.workers, -(-len(learners) // _MIN_GROUP))
    sharing = dataclasses.replace(hardware, workers=workers)
    groups = list(sharing.shares(len(learners), hardware.lanes))
    # An odd number of cache lines, for the reason that `Hardware` gives.
    lanes = min(16 * (-(-max(map(len, groups)) // 16) | 1), hardware.lanes)
    if alone := _plays_alone(runner):
        groups, lanes = [range(n, n + 1) for n in range(len(learners))], 1

    def batch(group: range) -> Batch:
        padded = np.resize(group, lanes)
        own, rates = take(weights, padded), take(config.rates, learners[padded])
        carry = Learner.between_games(own, rates, np.full(lanes, games.start, np.int32))
        return runner.batch(config.matchup, learners[group].tolist(), games, carry)

    counts = np.int32(games.start), np.int32(len(games))
    task = _LearnOnline(
        runner.task(config.matchup), runner.leaves, config.optimizer, *counts, alone
    )
    parts, entries = [], []
    for group, outcome in zip(groups, runner.play(task, map(batch, groups), lanes), strict=True):
        rows, logged = outcome.log
        parts.append(take(outcome.carry.weights, slice(len(group))))
        entries.append(take(logged, np.argsort(rows).reshape(len(group), len(games))))
    scores, history = jax.tree.map(np.transpose, concatenate(entries))
    return concatenate(parts), History(np.array(games) + 1, history, scores.cumsum(0, np.float64))
