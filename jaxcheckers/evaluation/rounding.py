"""Rounding to binary fractions, whose sums are exact in float32 in any order."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array


def rounded(numbers: Any, lowest: float, highest: float, bits: int) -> Any:
    """The nearest multiples of `2 ** -bits` within limits. Gradients pass through the rounding.

    NumPy arrays stay NumPy arrays, and so remain constants of a program.
    """
    if isinstance(numbers, np.ndarray):
        return np.round(np.clip(numbers, lowest, highest) * 2**bits) / 2**bits
    return _nearest_whole(jnp.clip(numbers, lowest, highest) * 2**bits) / 2**bits


@jax.custom_jvp
def _nearest_whole(numbers: Array) -> Array:
    return jnp.round(numbers)


_nearest_whole.defjvps(lambda tangent, *_: tangent)
