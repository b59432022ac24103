"""What every method shares: a learner's settings, their schedules, and the optimiser."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from jaxcheckers.evaluation.evaluation import name_of
from jaxcheckers.support.bits import Word, select
from jaxcheckers.support.errors import InputError

# With a man as the unit, Q is 0 or 1 long before a weight is this large, and nothing is learned.
DIVERGED = 1000.0
_TRIAL_STEPS = 20  # By which an optimiser is known. Checkpoints keep where they lead.


class DivergedError(InputError):
    """A learner's weights have run away."""


class DivergedWarning(UserWarning):
    """Some learners' weights have run away, and the result holds the others'."""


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

    def trial(self, params: Any) -> Any:
        """Where it takes some parameters under fixed gradients. That is how it is recognised."""

        def gradient(step: Word, leaf: Any) -> Any:
            return jnp.cos(step + jnp.arange(leaf.size, dtype=jnp.float32)).reshape(leaf.shape)

        def take_step(weights: Weights, step: Word) -> tuple[Weights, None]:
            gradients = jax.tree.map(lambda leaf: gradient(step, leaf), weights.params)
            return self.step(weights, gradients, 0.1 / (1 + step)), None

        steps = np.arange(_TRIAL_STEPS, dtype=np.float32)
        return jax.lax.scan(take_step, self.start(params), steps)[0].params


def runaways(params: Any, limit: float) -> dict[int, str]:
    """For each learner with a weight past a limit, which it is. The learners are the first axis."""
    causes: dict[int, str] = {}
    for path, leaf in jax.tree.leaves_with_path(params):
        sizes = np.abs(leaf).reshape(len(leaf), -1).max(1, initial=0)
        for n in np.flatnonzero(~(sizes <= limit)).tolist():
            causes.setdefault(n, f"the size of {name_of(path)} was {sizes[n]:.3g}")
    return causes


def divergence(diverged: dict[int, str]) -> str:
    """One line on what happened to some learners."""
    first, others = min(diverged), len(diverged) - 1
    more = f", and so did {others:,} more" if others else ""
    return f"learner {first} {diverged[first]}{more}: lower the step size, or freeze that weight"
