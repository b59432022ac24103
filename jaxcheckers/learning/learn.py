"""Which weights play best on a network?"""

import functools
import time
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from jaxcheckers.learning import batch, online
from jaxcheckers.learning.checkpoint import Checkpoint
from jaxcheckers.learning.classroom import Classroom
from jaxcheckers.learning.config import Run
from jaxcheckers.learning.course import Course, Stretch, scalars
from jaxcheckers.learning.lesson import LEARNER, OPPONENT, Lesson
from jaxcheckers.learning.optimizer import DIVERGED
from jaxcheckers.learning.result import LearnResult
from jaxcheckers.matches import setup
from jaxcheckers.matches.schedule import order_for
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.search.agent import Agent
from jaxcheckers.search.alphabeta import Searcher
from jaxcheckers.support.writing import PathLike

# Each learner has its own 2 ** 32 set-ups, beyond any that a match with the same seed can reach.
_FIRST_LEARNER = 1 << 20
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
    run = Run.of(network, against, **settings)
    hardware = Hardware.choose(devices, workers, lanes)
    start = run.matchup.a.evaluation.params
    weights = jax.tree.map(
        lambda leaf: np.repeat(np.asarray(leaf)[None], run.learners, 0), run.descent.start(start)
    )
    first = np.array(scalars(weights.params), np.float32).reshape(-1, run.learners).T
    history = Stretch(np.zeros(1, np.int64), np.zeros((1, run.learners)), first[None])

    saved = None
    if checkpoint is not None:
        saved = Checkpoint.of(checkpoint, run.settings, run.matchup.fingerprint())
        weights, history = saved.load((weights, history))
    classroom, done = Classroom(hardware, progress), int(history.games[-1])
    classroom.finished = done * run.learners

    course = course_for(run, hardware)
    advance, stage = _method(run, hardware)
    for game in range(done, run.games, stage):
        games = range(game, min(game + stage, run.games))
        weights, stretch = advance(course, classroom, weights, games)
        history = _extended(history, stretch, run)
        if saved:
            saved.save((weights, history))
    return LearnResult.of(run, weights.params, history, time.perf_counter() - began)


def _method(run: Run, hardware: Hardware) -> tuple[Any, int]:
    """The function that takes the learners through a stage, and the games in one."""
    if run.batch_games is None or run.epochs is None:
        return online.advance, online.games_per_stage(hardware)
    teacher = run.matchup.b.evaluation.params if run.method == "texel" else None
    fitting = batch.Fitting(run.epochs, run.matchup.seed, teacher)
    return functools.partial(batch.advance, fitting), run.batch_games


def course_for(run: Run, hardware: Hardware) -> Course:
    """A run as the learning layer sees it."""
    matchup, alone = run.matchup, run.self_play or run.method == "texel"
    a, b = matchup.a, matchup.b
    learner = Agent(np.uint32(a.depth), LEARNER, ())
    opponent = learner if alone else Agent(np.uint32(b.depth), OPPONENT, ())

    def fill(learners: Sequence[int], games: range) -> Table:
        firsts = ((_FIRST_LEARNER + n << 32) + games.start // 2 for n in learners)
        order = setup.joined(
            [order_for(matchup, range(first, first + (len(games) + 1) // 2)) for first in firsts]
        )
        order = order._replace(
            a=order.a._replace(agent=learner), b=order.b._replace(agent=opponent)
        )
        return setup.fill(order, matchup.rules, hardware)

    with jax.default_device(hardware.devices[0]):  # As in a worker, so that it is traced once.
        example = jax.eval_shape(Table.take, fill([0], range(1)), np.zeros(1, np.int32)).start
    lesson = Lesson.of(
        a.evaluation,
        b.evaluation if run.method == "texel" else a.evaluation,
        None if alone else b.evaluation,
        Searcher(matchup.rules, int(max(learner.depth, opponent.depth))),
        jax.tree.map(lambda column: jax.ShapeDtypeStruct((), column.dtype), example),
    )
    largest = max(float(np.abs(leaf).max()) for leaf in jax.tree.leaves(a.evaluation.params))
    return Course(lesson, run.descent, run.rates, DIVERGED * max(largest, 1), fill)


def _extended(history: Stretch, stretch: Stretch, run: Run) -> Stretch:
    """Adds a stretch to a history, which is thinned so that it never grows past a limit."""
    stage = run.batch_games or 1
    every = stage * -(-run.games // (stage * min(_MAX_POINTS, _MAX_ROWS // run.learners)))
    totals = history.points[-1] + stretch.points.cumsum(0, np.float64)
    joined = Stretch(
        *map(np.concatenate, zip(history, stretch._replace(points=totals), strict=True))
    )
    kept = joined.games % every == 0
    kept[-1] = True
    return Stretch(*(column[kept] for column in joined))
