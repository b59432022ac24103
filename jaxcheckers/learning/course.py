"""A run as every method sees it, and the stretch of history that a method hands back."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxcheckers.learning.lesson import Lesson
from jaxcheckers.learning.optimizer import Descent, Rates
from jaxcheckers.runtime.table import Table


@dataclasses.dataclass(frozen=True)
class Course:
    """All that stays the same through a run."""

    lesson: Lesson
    descent: Descent
    rates: Rates  # [learners]
    limit: float  # The size past which a weight has diverged.
    # The same games of several learners, one learner after another. They begin at an even number,
    # and an odd run is rounded up.
    fill: Callable[[Sequence[int], range], Table]


class Stretch(NamedTuple):
    """Some points of a run's history."""

    games: np.ndarray  # [points] The number of games that each learner had played.
    points: np.ndarray  # [points, learners] What each has scored.
    weights: np.ndarray  # [points, learners, scalar parameters]


def scalars(params: Any) -> list[Any]:
    """The parameters that have a history, from a pytree whose first axis is the learners."""
    return [leaf for leaf in jax.tree.leaves(params) if np.ndim(leaf) == 1]
