"""The games that learners learn from: those of a match, with exploration and an observer."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

import jax
import numpy as np

from jaxcheckers.evaluation.evaluation import PAPER_SUM
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.targets import Leaves, observe_turn
from jaxcheckers.matches import setup
from jaxcheckers.matches.config import Matchup
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.games import PlayGames
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.lanes import Task
from jaxcheckers.runtime.table import Table

# Each learner has its own 2 ** 32 set-ups, beyond any that a match with the same seed can reach.
_FIRST_LEARNER = 1 << 20


class Runner:
    """Plays the games of one run, and counts them."""

    def __init__(
        self, config: Config, hardware: Hardware, progress: workers.Progress | None = None
    ) -> None:
        self.config, self.hardware, self.progress = config, hardware, progress
        self.finished = 0
        learned = config.matchup.a.evaluation
        matchup = config.training_matchup(learned.params)
        with jax.default_device(hardware.devices[0]):  # As in a worker, so that it is traced once.
            set_ups = setup.joined([self._set_ups(matchup, 0, range(1))])
            self._blank = setup.blank(set_ups, matchup.rules, hardware)
        self.leaves = Leaves.of(learned, self._blank.blank.start, matchup.rules)

    def task(self, matchup: Matchup) -> PlayGames:
        """The task that plays a training matchup, and logs each `Turn` of a learner."""
        closed_form = self.leaves.function == PAPER_SUM
        return setup.task_for(
            matchup, observe_turn, closed_form=closed_form, value_forced=True, keep_leaf=self.leaves
        )

    def batch(
        self, matchup: Matchup, learners: Sequence[int], games: range, carry: Any = None
    ) -> workers.Batch:
        """The same games of several learners, one learner after another.

        They begin at an even number. After an odd number of games, one row is left unplayed.
        """

        def fill() -> Table:
            each = [self._set_ups(matchup, learner, games) for learner in learners]
            return setup.fill(setup.joined(each), matchup.rules, self.hardware)

        return workers.Batch(len(learners) * len(games), fill, lambda: self._blank, carry)

    def play(
        self, task: Task, batches: Iterable[workers.Batch], lanes: int
    ) -> list[workers.Outcome]:
        """Plays some batches, each in a pool of so many lanes."""
        hardware = dataclasses.replace(self.hardware, lanes=lanes, long_job_lanes=lanes)
        progress = workers.counting_from(self.finished, self.progress)
        outcomes = list(workers.run(task, batches, hardware, progress))
        self.finished += sum(outcome.batch.jobs for outcome in outcomes)
        return outcomes

    def _set_ups(self, matchup: Matchup, learner: int, games: range) -> setup.SetUps:
        first = (_FIRST_LEARNER + int(learner) << 32) + games.start // 2
        set_ups = setup.set_ups_for(matchup, range(first, first + (len(games) + 1) // 2))

        def marked(side: setup.Side, learns: bool) -> setup.Side:
            return side._replace(agent=side.agent._replace(policy=np.uint32(learns)))

        return set_ups._replace(
            a=marked(set_ups.a, True),
            b=marked(set_ups.b, self.config.learns_from_both_sides),
            epsilon=self.config.rates.epsilon[learner],
        )
