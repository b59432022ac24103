"""What every method shares: a learner's settings, their schedules, and the optimiser."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from jaxcheckers.evaluation.evaluation import name_of
from jaxcheckers.support.bits import Word, select
from jaxcheckers.support.errors import InputError

# With a man as the unit, Q is 0 or 1 long before a weight is this large, and nothing is learned.
DIVERGED = 1000.0


class DivergedError(InputError):
    """A learner's weights have run away."""


class Rates(NamedTuple):
    """One learner's settings, as float32 scalars."""

    step_size: Word  # At the first game.
    halving: Word  # The game by which the step size has halved.
    epsilon: Word
    lam: Word  # At the first game.
    lam_slope: Word  # Its change with each game.
    beta: Word

    def step_size_at(self, game: Word) -> Word:
        """The step size for a game, counted from 0."""
        return self.step_size / (1 + game / self.halving)

    def lam_at(self, game: Word) -> Word:
        """Lambda for a game."""
        return self.lam + self.lam_slope * game


class Weights(NamedTuple):
    """What a learner carries from one game to the next."""

    params: Any
    optimizer_state: Any


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Optimizer:
    """An Optax optimiser, as a function of the step size, and how far each parameter may move."""

    make: Callable[[Any], Any] = dataclasses.field(metadata={"static": True})
    scales: Any  # A factor on each parameter's updates. It is 0 for a frozen one.

    def start(self, params: Any) -> Weights:
        """A learner that has taken no step."""
        return Weights(params, self.make(np.float32(1)).init(params))

    def step(self, weights: Weights, gradient: Any, step_size: Word) -> Weights:
        """One step down the gradient of a loss."""
        params, state = weights
        gradient = jax.tree.map(
            lambda s, g: select(s != 0, g, jnp.zeros_like(g)), self.scales, gradient
        )
        with jax.numpy_dtype_promotion("standard"):  # Optax needs it, whatever the caller has set.
            updates, state = self.make(step_size).update(gradient, state, params)
        params = jax.tree.map(lambda p, s, u: p + s * u, params, self.scales, updates)
        return Weights(params, state)


def check(params: Any, limit: float, learners: Sequence[int], games: Any) -> None:
    """Stops a run in which a weight has passed a limit. The learners are the first axis."""
    for path, leaf in jax.tree.leaves_with_path(params):
        sizes = np.abs(np.asarray(leaf)[: len(learners)]).reshape(len(learners), -1).max(1)
        for n in np.flatnonzero(~(sizes <= limit)).tolist():
            raise DivergedError(
                f"learner {learners[n]} diverged by game {int(games[n]):,}, when the size of"
                f" {name_of(path)} was {sizes[n]:.3g}: lower the step size, or freeze that weight"
            )
