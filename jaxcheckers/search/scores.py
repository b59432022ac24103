"""Scores: evaluations and forced results on one int32 scale, on which negation swaps sides.

An evaluation keeps its float32 bits, which order as the number does. Wins lie above every
float, so no choice of weights can rival one.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.support.bits import Word, select

UNBEATABLE = np.int32(2**31 - 1)
_WIN = np.int32(UNBEATABLE - 1)
LOST = -int(_WIN)
_FLOAT_INFINITY = 0x7F800000


def from_evaluation(value: Array) -> Array:
    """The score of an evaluation, which never looks like that of a forced result."""
    size = lax.min(lax.bitcast_convert_type(lax.abs(value), jnp.int32), np.int32(_FLOAT_INFINITY))
    return select(value < 0, -size, size)


def final(lost: Array, plies: Word) -> Array:
    """The score, for the side to move there, of a game that ends in so many plies."""
    return select(lost, plies.astype(jnp.int32) - _WIN, np.int32(0))


def to_value(score: Word) -> Array:
    """A score's evaluation, or an infinity for a forced result."""
    size = lax.bitcast_convert_type(jnp.minimum(jnp.abs(score), _FLOAT_INFINITY), jnp.float32)
    return select(score < 0, -size, size)


def raised(score: Word, margin: Array) -> Array:
    """The score of an evaluation that is so much higher. A forced result stays as it is."""
    forced = lax.abs(score) > _FLOAT_INFINITY
    return select(forced, score, from_evaluation(to_value(score) + margin))


def describe(score: int) -> float | str:
    """An evaluation as a number, or a forced result as `"win in 3"` or `"loss in 0"`."""
    if abs(score) > _FLOAT_INFINITY:
        return f"{'win' if score > 0 else 'loss'} in {int(_WIN) - abs(score)}"
    size = float(np.int32(abs(score)).view(np.float32))
    return float(f"{size if score >= 0 else -size:.6g}")
