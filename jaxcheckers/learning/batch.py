"""Learning from many games at once: batched SARSA(lambda), and Texel tuning.

A batch of games is played with the weights held still. Then Q at the leaf of every turn is fitted
to that turn's lambda-return, by least squares over shuffled minibatches. Texel tuning is the case
in which lambda is 1, so that the target is the game's result, and fixed weights play the games.
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import unstable
from jaxcheckers.evaluation.evaluation import Linear
from jaxcheckers.learning.history import History
from jaxcheckers.learning.optimizer import Optimizer, Rates, Weights
from jaxcheckers.learning.runner import Runner
from jaxcheckers.learning.targets import Leaves, Turn, searched_q
from jaxcheckers.matches.results import half_points
from jaxcheckers.support.bits import Word
from jaxcheckers.support.columns import concatenate, in_blocks, take

MINIBATCH = 1008  # Turns. It is not a power of two, for the reason that `Hardware` gives.


def advance(
    runner: Runner, learners: np.ndarray, weights: Weights, games: range
) -> tuple[Weights, History]:
    """Takes some learners through one batch of games, with a point of history after it."""
    config = runner.config

    def teach(learner: int, own: Weights) -> tuple[Weights, float]:
        rates = take(config.rates, learner)
        turns, game, scores = record(runner, learner, own.params, games)
        results = np.where(
            turns.white & config.learns_from_both_sides, 1 - scores[game], scores[game]
        )
        q = in_blocks(_searched_q, len(game), turns.score, rates.beta)
        lam = rates.lam_at(games.start + game)
        targets = lambda_returns(q, results, 2 * game + turns.white, lam)

        shuffler = np.random.default_rng([config.matchup.seed, learner, games.start])
        if len(useful := np.flatnonzero(~turns.leaf.over)):
            epochs = [shuffler.permutation(useful) for _ in range(config.epochs)]
            own = _fit(runner, own, rates, (turns, targets), np.concatenate(epochs), games.start)
        return own, scores.sum()

    with jax.default_device(runner.hardware.devices[0]):
        each = [teach(learner, take(weights, n)) for n, learner in enumerate(learners.tolist())]
    weights, scores = jax.tree.map(lambda *leaves: np.stack(leaves), *each)
    return weights, History.point(games.stop, weights.params, scores)


def record(
    runner: Runner, learner: int, params: Any, games: range
) -> tuple[Turn, np.ndarray, np.ndarray]:
    """The learner's turns by game, side and time; the game of each; and every game's score."""
    config, hardware = runner.config, runner.hardware
    matchup = config.training_matchup(params)
    pairs = list(hardware.shares((len(games) + 1) // 2, hardware.capacity // 2))
    batches = (runner.batch(matchup, [learner], games[2 * p.start : 2 * p.stop]) for p in pairs)
    outcomes = runner.play(runner.task(matchup), batches, hardware.lanes)

    logs = zip(pairs, (outcome.log for outcome in outcomes), strict=True)
    game, turns = concatenate((2 * share.start + rows, turns) for share, (rows, turns) in logs)
    records = concatenate(outcome.records for outcome in outcomes)
    scores = half_points(records, alternating=not config.learns_from_both_sides) / 2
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
    runner: Runner,
    weights: Weights,
    rates: Rates,
    samples: tuple[Turn, np.ndarray],
    shuffled: np.ndarray,
    game: int,
) -> Weights:
    """Takes a step for each minibatch. The last is filled up from the first."""
    leaves, optimizer = runner.leaves, runner.config.optimizer
    minibatches = np.resize(shuffled, (-(-len(shuffled) // MINIBATCH), MINIBATCH))
    if isinstance(leaves.function, Linear):
        optimizer = _in_units(leaves, optimizer, weights.params, take(samples[0], minibatches[0]))
    step, step_size = _program(leaves, runner.hardware.platform), rates.step_size_at(game)
    for rows in minibatches:
        weights = step(optimizer, weights, *take(samples, rows), rates.beta, np.float32(step_size))
    return weights


@functools.partial(jax.jit, static_argnums=0)
def _in_units(leaves: Leaves, optimizer: Optimizer, params: Any, turns: Turn) -> Optimizer:
    """Shortens the steps of advisors with large values, which would drown the rest in noise."""
    values = jax.vmap(jax.grad(leaves.value), (None, 0))(params, turns)
    scales = jax.tree.map(
        lambda s, v: s * jax.lax.rsqrt(jnp.maximum(jnp.mean(v * v), 1)), optimizer.scales, values
    )
    return dataclasses.replace(optimizer, scales=scales)


@functools.lru_cache(maxsize=64)
def _program(leaves: Leaves, platform: str) -> Callable[..., Weights]:
    def step(
        optimizer: Optimizer, weights: Weights, turns: Turn, targets: Array, beta: Word, size: Word
    ) -> Weights:
        def loss(params: Any) -> Array:
            q = jax.vmap(leaves.q, (None, 0, None))(params, turns, beta)
            return jnp.mean((q - targets) ** 2) / 2

        return optimizer.step(weights, jax.grad(loss)(weights.params), size)

    return jax.jit(step, compiler_options=unstable.compiler_options(platform))
