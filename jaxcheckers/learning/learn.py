"""Which weights play best on a network?"""

import time
import warnings
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from jaxcheckers.learning import batch, online
from jaxcheckers.learning.checkpoint import Checkpoint, RunState, kept_settings
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.history import History
from jaxcheckers.learning.optimizer import (
    DivergedError,
    DivergedWarning,
    Weights,
    divergence,
    runaways,
)
from jaxcheckers.learning.result import LearnResult
from jaxcheckers.learning.runner import Runner
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.support.columns import take
from jaxcheckers.support.writing import PathLike

_MAX_POINTS, _MAX_ROWS = 2500, 1_000_000  # Of a history: for one learner, and for all.


def learn(
    network: Any,
    against: Any = None,
    *,
    checkpoint: PathLike | None = None,
    functions_unchanged: bool = False,
    progress: Progress | None = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> LearnResult:
    """Learns an evaluation's parameters by play. The defaults are the paper's run.

    The learner is side A, and its opponent side B. Learner i depends on the seed, the settings and
    i alone.

    Args:
        network: The learner's: anything that `as_network` takes.
        against: The opponent's, which by default is the same.
        checkpoint: A file in which to save the run as it goes. If it exists, the run resumes.
        functions_unchanged: Your word that your optimiser, advisors and evaluations are those
            that made a checkpoint of version 1, which does not record them.
        progress: Called now and then with the number of games that all learners have finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: Any of the following, and any setting of `match`.

    Settings:
        method: `"online"`, `"batch"` or `"texel"`.
        games: For each learner.
        learners: The number of independent learners.
        weights_a: The evaluation from which they start: men, kings and subgraph at 1 by default.
        weights_b: The opponent's evaluation. In Texel tuning it plays both sides.
        advisors: More to be learned, from weight 0: built-in names, or `{name: function}`.
        frozen: The names of parameters that stay as they are. On-line, the default is `["rank"]`.
        optimizer: The name of an Optax optimiser, a function from the step size to one, or a
            finished one.
        self_play: Whether the learner plays both sides. It is for `"batch"` alone.
        batch_games, epochs: The games in a batch, and the passes over it. Not for `"online"`.

    Settings that are one number, or one for each learner:
        step_size, halving: The step size in game g is `step_size / (1 + g / halving)`.
        epsilon: The chance that a move is drawn at random.
        lam, final_lam: Lambda in the first game and in the last, between which it moves evenly.
        beta: Q is `sigmoid(beta * value)`.

    Raises:
        InputError: For bad input.
        DivergedError: If every learner diverges. If only some do, the others go on.
    """
    began = time.perf_counter()
    kept = {name: x for name, x in kept_settings(checkpoint).items() if settings.get(name) is None}
    config = Config.of(network, against, **settings | kept)
    hardware = Hardware.choose(devices, workers, lanes).for_learning(config.learners)
    start = config.optimizer.start(config.matchup.a.evaluation.params)
    weights = jax.tree.map(
        lambda leaf: np.repeat(np.asarray(leaf)[None], config.learners, 0), start
    )
    state = RunState(weights, History.point(0, weights.params, np.zeros(config.learners)), {})
    saved = None if checkpoint is None else Checkpoint(checkpoint, config)
    if saved:
        state = saved.load(state, functions_unchanged)

    runner = Runner(config, hardware, progress)
    advance = online.advance if config.method == "online" else batch.advance
    # A stage is one batch or, on-line, as many games as a table holds for each lane.
    stage = config.batch_games or hardware.capacity // hardware.lanes
    for game in range(int(state.history.games[-1]), config.games, stage):
        games = range(game, min(game + stage, config.games))
        learners = np.delete(np.arange(config.learners), list(state.diverged))
        runner.finished = game * len(learners) + games.stop * len(state.diverged)
        weights, history = advance(runner, learners, take(state.weights, learners), games)
        state = _after_stage(config, state, learners, weights, history)
        if saved:
            saved.save(state)
    if state.diverged:
        warnings.warn(divergence(state.diverged), DivergedWarning, stacklevel=2)
    return LearnResult.of(config, state, time.perf_counter() - began)


def _after_stage(
    config: Config, state: RunState, learners: np.ndarray, weights: Weights, history: History
) -> RunState:
    """Takes in what some learners did. One that has diverged has NaN for every number."""
    causes = runaways(weights.params, config.limit)
    diverged = state.diverged | {
        int(learners[n]): f"diverged by game {history.games[-1]:,}, when {cause}"
        for n, cause in causes.items()
    }
    if len(diverged) == config.learners:
        raise DivergedError(divergence(diverged))

    def for_all(column: np.ndarray) -> np.ndarray:
        whole = np.zeros((config.learners, *column.shape[1:]), column.dtype)
        whole[learners] = column
        whole[list(diverged)] = np.nan if column.dtype.kind == "f" else 0
        return whole

    columns = jax.tree.map(lambda x: for_all(x.T).T, (history.weights, history.total_score))
    history = state.history.extended(History(history.games, *columns), _games_per_point(config))
    return RunState(jax.tree.map(for_all, weights), history, diverged)


def _games_per_point(config: Config) -> int:
    """The games from one point of the history to the next, so that it never grows past a limit."""
    fewest = config.batch_games or 1
    points = min(_MAX_POINTS, _MAX_ROWS // config.learners)
    return fewest * -(-config.games // (fewest * points))
