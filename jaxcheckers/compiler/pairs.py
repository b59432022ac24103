"""A loop of kernels, with no copy of the state between them."""

from collections.abc import Callable
from typing import TypeVar

from jax import Array, lax

T = TypeVar("T")


def in_pairs(step: Callable[[T], T], times: int | Array, state: T) -> T:
    """Applies a step an even number of times, rounded up, without copying the state.

    A kernel cannot write over its own input. So the steps go in pairs, of which the second writes
    back to where the first one read.
    """
    return lax.fori_loop(0, (times + 1) // 2, lambda _, state: step(step(state)), state)
