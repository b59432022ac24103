"""Which weights play best on a network?"""

import time
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from jaxcheckers.learning import batch, online
from jaxcheckers.learning.checkpoint import Checkpoint
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.history import History
from jaxcheckers.learning.optimizer import check
from jaxcheckers.learning.result import LearnResult
from jaxcheckers.learning.runner import Runner
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.support.writing import PathLike

_MAX_POINTS, _MAX_ROWS = 2500, 1_000_000  # Of a history: for one learner, and for all.


def learn(
    network: Any,
    against: Any = None,
    *,
    checkpoint: PathLike | None = None,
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
        InputError: For bad input, and if a learner diverges.
    """
    began = time.perf_counter()
    config = Config.of(network, against, **settings)
    hardware = Hardware.choose(devices, workers, lanes)
    start = config.optimizer.start(config.matchup.a.evaluation.params)
    weights = jax.tree.map(
        lambda leaf: np.repeat(np.asarray(leaf)[None], config.learners, 0), start
    )
    history = History.point(0, weights.params, np.zeros(config.learners))

    saved = None
    if checkpoint is not None:
        saved = Checkpoint.of(checkpoint, config.settings, config.matchup.fingerprint())
        weights, history = saved.load(weights, history)
    runner, done = Runner(config, hardware, progress), int(history.games[-1])
    runner.finished = done * config.learners

    # A stage is one batch or, on-line, as many games as a table holds for each lane.
    stage = config.batch_games or hardware.capacity // hardware.lanes
    advance = online.advance if config.method == "online" else batch.advance
    learners = np.arange(config.learners)
    for game in range(done, config.games, stage):
        games = range(game, min(game + stage, config.games))
        weights, more = advance(runner, learners, weights, games)
        check(weights.params, config.limit, learners.tolist(), [games.stop] * len(learners))
        history = history.extended(more, _games_per_point(config))
        if saved:
            saved.save(weights, history)
    return LearnResult.of(config, weights.params, history, time.perf_counter() - began)


def _games_per_point(config: Config) -> int:
    """The games from one point of the history to the next, so that it never grows past a limit."""
    fewest = config.batch_games or 1
    points = min(_MAX_POINTS, _MAX_ROWS // config.learners)
    return fewest * -(-config.games // (fewest * points))
