"""Counter-based random numbers: each draw is a hash of a 64-bit key and the draw's number.

Nothing here has state, so a game cannot depend on its lane, its batch or the amount searched.
`jax.random` has the same property, but one of its draws costs more than a whole hop.
"""

import functools
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.support.bits import Word
from jaxcheckers.support.errors import whole_number

MAX_SEED = 2**64 - 1
_GOLDEN = 0x9E3779B9


class Key(NamedTuple):
    """Two uint32 words."""

    low: Word
    high: Word


def key_from_seed(seed: int) -> Key:
    """The key at the root of a run."""
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    return Key(*np.random.SeedSequence(seed).generate_state(2, np.uint32))


def key_from_jax(key: Array) -> Key:
    """The key for one of `jax.random`'s, of any kind, or for an array of them."""
    low, high, *rest = jnp.moveaxis(jax.random.key_data(key), -1, 0)
    return functools.reduce(derive, [0, *rest], Key(low, high))


def _mix(word: Word, salt: Word = None) -> Array:
    """A bijection in which every input bit reaches every output bit (Wellons's lowbias32)."""
    word = (word ^ word >> 16) * np.uint32(0x7FEB352D)
    if salt is not None:
        word ^= salt
    word = (word ^ word >> 15) * np.uint32(0x846CA68B)
    return word ^ word >> 16


def _spread(number: Word) -> Word:
    """Moves neighbouring numbers far apart."""
    if isinstance(number, int | np.integer):
        return np.uint32(int(number) * _GOLDEN % 2**32)
    return number * np.uint32(_GOLDEN)


def derive(key: Key, number: Word) -> Key:
    """An independent key for each `number`; different numbers never share a key."""
    low, high = key.low + _spread(number), key.high
    for _ in range(2):
        high ^= _mix(low)
        low += _mix(high + np.uint32(_GOLDEN))
    return Key(low, high)


def bits(key: Key, number: Word) -> Array:
    """32 random bits."""
    return _mix(key.low + _spread(number), salt=key.high)


def below(key: Key, number: Word, limit: Word, most: int = 256) -> Array:
    """A number under `limit`, each with its share to within 2 ** -24.

    `most` is a bound on the limit, below 65,536. Up to 256, one multiplication is enough.
    """
    word = bits(key, number)
    if most <= 256:
        return (word >> 8) * limit >> 24
    return (word >> 16) * limit + ((word & 0xFFFF) * limit >> 16) >> 16


def key_to_jax(key: Key) -> Array:
    """A key for `jax.random`, or an array of them."""
    return jax.random.wrap_key_data(jnp.stack(key, -1), impl="threefry2x32")
