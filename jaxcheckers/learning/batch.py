"""Learning from many games at once: batched SARSA(lambda), and Texel tuning.

A batch of games is played with the weights held still. Then Q at the leaf of every turn is fitted
to that turn's lambda-return, by least squares over shuffled minibatches. Texel tuning is the case
in which lambda is 1, so that the target is the game's result, and fixed weights play the games.
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation.evaluation import Linear
from jaxcheckers.learning.classroom import Classroom, lanes_for
from jaxcheckers.learning.course import Course, Stretch, scalars
from jaxcheckers.learning.lesson import Lesson, Policy
from jaxcheckers.learning.optimizer import Descent, Rates, Weights, check
from jaxcheckers.learning.targets import Leaves, Turn, searched_q
from jaxcheckers.support.bits import Word
from jaxcheckers.support.columns import in_blocks, take

MINIBATCH = 1008  # Turns. It is not a power of two, for the reason that `Hardware` gives.


class Fitting(NamedTuple):
    """The settings of these methods alone."""

    epochs: int  # Passes over each batch.
    seed: int
    teacher: Any  # The parameters that play the games, or None for the learner's own.


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class _Recorder:
    """The listener: it hands out the table's rows in turn, and passes every turn to the host."""

    policy: Policy
    started: Word
    games: Word

    def assign(self, free: Array, rows: Array) -> tuple["_Recorder", Array, Array]:
        queue = self.started + jnp.cumsum(free, dtype=jnp.int32)
        rows = jnp.where(free, queue - 1, rows)
        return dataclasses.replace(self, started=queue[-1]), rows, rows < self.games

    def hear(self, lesson: Lesson, turn: Turn, fresh: Array) -> tuple["_Recorder", Any]:
        return self, (turn, fresh)

    def conclude(self, score: Array, ended: Array) -> tuple["_Recorder", None]:
        return self, None


def advance(
    fitting: Fitting, course: Course, classroom: Classroom, weights: Weights, games: range
) -> tuple[Weights, Stretch]:
    """Takes each learner through one batch of games, with a point of history after it."""

    def teach(learner: int) -> tuple[Weights, float]:
        own, rates = take((weights, course.rates), learner)
        params = own.params if fitting.teacher is None else fitting.teacher
        turns, game, scores = record(
            course, classroom, Policy(params, rates.epsilon), learner, games
        )
        both_sides = course.lesson.opponent is None
        results = np.where(turns.white & both_sides, 1 - scores[game], scores[game])
        q = in_blocks(_searched_q, len(game), turns.score, rates.beta)
        lam = rates.lam_at(games.start + game)
        targets = lambda_returns(q, results, 2 * game + turns.white, lam)

        shuffler = np.random.default_rng([fitting.seed, learner, games.start])
        if len(useful := np.flatnonzero(~turns.leaf.over)):
            order = np.concatenate([shuffler.permutation(useful) for _ in range(fitting.epochs)])
            own = _fit(course, classroom, own, rates, (turns, targets), order, games.start)
        own = jax.tree.map(lambda leaf: np.asarray(leaf)[None], own)
        check(own.params, course.limit, range(learner, learner + 1), [games.stop])
        return own, scores.sum()

    each, points = zip(*map(teach, range(len(course.rates.epsilon))), strict=True)
    weights = jax.tree.map(lambda *parts: np.concatenate(parts), *each)
    history = np.array(scalars(weights.params), np.float32).reshape(-1, len(each)).T
    return weights, Stretch(np.array([games.stop]), np.array([points]), history[None])


def record(
    course: Course, classroom: Classroom, policy: Policy, learner: int, games: range
) -> tuple[Turn, np.ndarray, np.ndarray]:
    """The learner's turns by game, side and time; the game of each; and every game's score."""
    hardware = classroom.hardware
    pairs = list(hardware.shares((len(games) + 1) // 2, hardware.capacity // 2))
    rows = np.zeros(lanes_for(hardware.lanes, hardware), np.int32)
    scores = np.zeros(len(games), np.float32)

    def play(share: range) -> list[tuple[Turn, np.ndarray]]:
        first, own = 2 * share.start, games[2 * share.start : 2 * share.stop]
        recorder = _Recorder(policy, np.int32(0), np.int32(len(own)))
        heard = []
        for _, notes in classroom.play(
            course.lesson, course.fill([learner], own), len(own), recorder, rows
        ):
            scores[first + notes.rows[notes.ended]] = notes.score[notes.ended]
            turns, fresh = notes.turns
            game = first + np.broadcast_to(notes.rows[:, None], fresh.shape)
            where = np.flatnonzero(fresh)
            heard.append(take(jax.tree.map(np.ravel, (turns, game)), where))
        return heard

    parts = [part for heard in classroom.each(play, pairs) for part in heard]
    turns, game = jax.tree.map(lambda *columns: np.concatenate(columns), *parts)
    order = np.argsort(2 * game + turns.white, kind="stable")
    return take(turns, order), game[order], scores


def lambda_returns(q: np.ndarray, results: np.ndarray, runs: np.ndarray, lam: Word) -> np.ndarray:
    """The target of each turn: G = (1 - lambda) Q' + lambda G', and the result for the last.

    The turns of one side in one game are consecutive, and share their number in `runs`. Lambda is
    one number, or one for each turn.
    """
    targets, lam = results.astype(np.float32), np.broadcast_to(lam, results.shape)
    turns = np.flatnonzero(np.diff(runs, append=-1))
    while len(turns := turns[(turns > 0) & (runs[turns - 1] == runs[turns])] - 1):
        targets[turns] = (1 - lam[turns]) * q[turns + 1] + lam[turns] * targets[turns + 1]
    return targets


_searched_q = jax.jit(searched_q)


def _fit(
    course: Course,
    classroom: Classroom,
    weights: Weights,
    rates: Rates,
    samples: tuple[Turn, np.ndarray],
    order: np.ndarray,
    game: int,
) -> Weights:
    """Takes a step for each minibatch. The last is filled up from the first."""
    leaves, descent = course.lesson.leaves, course.descent
    minibatches = np.resize(order, (-(-len(order) // MINIBATCH), MINIBATCH))
    if isinstance(leaves.function, Linear):
        descent = _in_units(leaves, descent, weights.params, take(samples[0], minibatches[0]))
    step, step_size = _program(leaves, classroom.hardware.platform), rates.step_size_at(game)
    for rows in minibatches:
        weights = step(descent, weights, *take(samples, rows), rates.beta, np.float32(step_size))
    return weights


@functools.partial(jax.jit, static_argnums=0)
def _in_units(leaves: Leaves, descent: Descent, params: Any, turns: Turn) -> Descent:
    """Shortens the steps of advisors with large values, which would drown the rest in noise."""
    values = jax.vmap(jax.grad(leaves.value), (None, 0))(params, turns)
    scales = jax.tree.map(
        lambda s, v: s * jax.lax.rsqrt(jnp.maximum(jnp.mean(v * v), 1)), descent.scales, values
    )
    return dataclasses.replace(descent, scales=scales)


@functools.lru_cache(maxsize=64)
def _program(leaves: Leaves, platform: str) -> Callable[..., Weights]:
    def step(
        descent: Descent, weights: Weights, turns: Turn, targets: Array, beta: Word, size: Word
    ) -> Weights:
        def loss(params: Any) -> Array:
            q = jax.vmap(leaves.q, (None, 0, None))(params, turns, beta)
            return jnp.mean((q - targets) ** 2) / 2

        return descent.step(weights, jax.grad(loss)(weights.params), size)

    return jax.jit(step, compiler_options=kernels.compiler_options(platform))
