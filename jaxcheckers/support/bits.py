"""Elementwise helpers on 32-bit words, from which the whole engine is built."""

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

T = TypeVar("T")

# A constant or a traced uint32. Constants are NumPy's, so that importing starts no backend.
Word = Any

ZERO: Word = np.uint32(0)
ONE: Word = np.uint32(1)


def count(word: Word) -> Array:
    """The number of set bits."""
    return lax.population_count(word)


def has(word: Word, mask: Word) -> Array:
    """Whether the two share a set bit."""
    return lax.ne(lax.bitwise_and(word, mask), ZERO)


def when(condition: Array, word: Word) -> Array:
    """The word where the condition holds, and zero elsewhere."""
    return select(condition, word, ZERO)


def union(words: Iterable[Word]) -> Word:
    """The bits that are set in any of the words."""
    return functools.reduce(operator.or_, words)


def lowest_bit(word: Word) -> Array:
    """The word with only its lowest set bit left."""
    return word & -word


def nth_bit(word: Word, n: Word) -> Array:
    """The index of the set bit that has `n` set bits below it."""
    index: Word = ZERO
    for half in (16, 8, 4, 2, 1):
        below = count(word & np.uint32((1 << half) - 1))
        above = n >= below
        word, n, index = select(above, (word >> half, n - below, index + half), (word, n, index))
    return index


def select(condition: Array, if_true: Any, if_false: Any) -> Any:
    """Chooses between two pytrees of one structure, leaf by leaf."""

    def choose(a: Any, b: Any) -> Any:
        if a is b:
            return a
        if jnp.shape(a) == jnp.shape(b) == condition.shape:
            return lax.select(condition, a, b)  # Traces several times faster than jnp.where.
        return jnp.where(condition, a, b)

    return jax.tree.map(choose, if_true, if_false)


def pick(options: Sequence[T], index: Array) -> T:
    """`options[index]` for a traced index, without a gather."""
    chosen = options[0]
    for i, option in enumerate(options[1:], 1):
        chosen = select(index == i, option, chosen)
    return chosen
