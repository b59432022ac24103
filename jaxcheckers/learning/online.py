"""On-line SARSA(lambda): each lane is a learner, whose weights change after every move.

With trace e, and Q and its gradient as they were when each move was chosen, a turn does

    w += step size * (Q' - Q) * e
    e = lambda * e + gradient of Q'

At lambda = 0 this is Eq. 15 of the paper, which is now called TD-Leaf(0).
"""

import dataclasses
import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.learning.classroom import Classroom, in_lanes, lanes_for
from jaxcheckers.learning.course import Course, Stretch, scalars
from jaxcheckers.learning.lesson import Lesson, Policy
from jaxcheckers.learning.optimizer import Descent, Rates, Weights, check
from jaxcheckers.learning.targets import Leaves, Turn
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.support.bits import Word, select
from jaxcheckers.support.columns import take

_MIN_GROUP = 16  # So few lanes cost no more than one.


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


def after_turn(leaves: Leaves, descent: Descent, learner: Learner, turn: Turn) -> Learner:
    """Learns from the step that ends with a turn."""
    q, gradient = jax.value_and_grad(leaves.q)(learner.weights.params, turn, learner.rates.beta)
    lam = learner.rates.lam_at(learner.game.astype(jnp.float32))
    trace = jax.tree.map(lambda e, g: lam * e + g, learner.trace, gradient)
    return learner._replace(weights=_towards(descent, learner, q), moved=np.True_, q=q, trace=trace)


def after_game(descent: Descent, learner: Learner, score: Word) -> Learner:
    """Learns from the step that ends the game."""
    weights = _towards(descent, learner, score)
    return Learner.between_games(weights, learner.rates, learner.game + 1)


def _towards(descent: Descent, learner: Learner, target: Word) -> Weights:
    gradient = jax.tree.map(lambda e: (learner.q - target) * e, learner.trace)
    step_size = learner.rates.step_size_at(learner.game.astype(jnp.float32))
    return select(
        learner.moved, descent.step(learner.weights, gradient, step_size), learner.weights
    )


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class _Learners:
    """The listener: a learner in each lane, with its own run of the table's rows."""

    descent: Descent
    lanes: Learner
    stops: Word

    @property
    def policy(self) -> Policy:
        return Policy(self.lanes.weights.params, self.lanes.rates.epsilon)

    def assign(self, free: Array, rows: Array) -> tuple["_Learners", Array, Array]:
        rows += free.astype(jnp.int32)
        return self, rows, rows < self.stops

    def hear(self, lesson: Lesson, turn: Turn, fresh: Array) -> tuple["_Learners", None]:
        return self._updated(functools.partial(after_turn, lesson.leaves), turn, fresh), None

    def conclude(self, score: Array, ended: Array) -> tuple["_Learners", list[Array]]:
        learners = self._updated(after_game, score, ended)
        return learners, scalars(learners.policy.params)

    def _updated(self, update: Any, news: Any, wanted: Array) -> "_Learners":
        def one(descent: Descent, learner: Learner, news: Any, wanted: Array) -> Learner:
            return select(wanted, update(descent, learner, news), learner)

        lanes = in_lanes(one, None, 0, 0, 0)(self.descent, self.lanes, news, wanted)
        return dataclasses.replace(self, lanes=lanes)


def games_per_stage(hardware: Hardware) -> int:
    """The games that every learner plays from one table."""
    return hardware.capacity // hardware.lanes


def advance(
    course: Course, classroom: Classroom, weights: Weights, games: range
) -> tuple[Weights, Stretch]:
    """Takes every learner through some games, with a point of history after each."""
    hardware, total = classroom.hardware, len(course.rates.epsilon)
    workers = min(hardware.workers, -(-total // _MIN_GROUP))
    groups = list(dataclasses.replace(hardware, workers=workers).shares(total, hardware.lanes))
    lanes = lanes_for(max(map(len, groups)), hardware)
    rows_each = len(games) + len(games) % 2
    points = np.zeros((len(games), total), np.float32)
    history = np.zeros((*points.shape, len(scalars(weights.params))), np.float32)

    def teach(group: range) -> Weights:
        own, rates = take((weights, course.rates), np.resize(group, lanes))
        learners = Learner.between_games(own, rates, np.full(lanes, games.start, np.int32))
        firsts = np.arange(lanes, dtype=np.int32) * rows_each
        stops = np.where(np.arange(lanes) < len(group), firsts + len(games), 0)
        calls = classroom.play(
            course.lesson,
            course.fill(group, games),
            len(group) * len(games),
            _Learners(course.descent, learners, stops),
            firsts - 1,
        )
        for listener, notes in calls:
            learners = listener.lanes
            check(learners.weights.params, course.limit, group, np.asarray(learners.game) + 1)
            lane, game = np.divmod(notes.rows[notes.ended], rows_each)
            points[game, group.start + lane] = notes.score[notes.ended]
            for n, column in enumerate(notes.endings):
                history[game, group.start + lane, n] = column[notes.ended]
        return jax.tree.map(lambda leaf: np.asarray(leaf)[: len(group)], learners.weights)

    weights = jax.tree.map(lambda *parts: np.concatenate(parts), *classroom.each(teach, groups))
    return weights, Stretch(np.array(games) + 1, points, history)
