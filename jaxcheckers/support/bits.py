"""Elementwise helpers on 32-bit words, from which the whole engine is built."""

import dataclasses
import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler.programs import storable

T = TypeVar("T")

# Each of these is a constant or a traced scalar. The names say what it holds.
Word = Any  # Any 32 bits.
Count = Any  # A uint32 that is a number.
Flag = Any  # A bool.
VertexSet = Any  # A uint32 with a bit for each vertex.
Bitboard = Any  # A set of squares: a uint32 or, on the boards of 10 and 12, a `Wide`.

# Constants are NumPy's, so that importing starts no backend.
ZERO: Word = np.uint32(0)
ONE: Word = np.uint32(1)
_EACH_BYTE = np.uint32(0x01010101)


@storable
@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True, eq=False)
class Wide:
    """A set of more than 32 bits. It takes the same logical operators as a single word.

    An operand that is a single word stands for that word repeated, so `wide != 0` works too.
    """

    words: tuple[Word, ...]

    __array_ufunc__ = None  # NumPy then leaves `constant & wide` to this class.

    def _with(self, operation: Callable[[Word, Word], Word], other: Any) -> Self:
        if isinstance(other, Wide):
            return jax.tree.map(operation, self, other)
        return jax.tree.map(lambda word: operation(word, other), self)

    def __and__(self, other: Any) -> Self:
        return self._with(operator.and_, other)

    def __or__(self, other: Any) -> Self:
        return self._with(operator.or_, other)

    def __xor__(self, other: Any) -> Self:
        return self._with(operator.xor, other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Self:
        return jax.tree.map(operator.invert, self)

    def __eq__(self, other: Any) -> Flag:
        return ~(self != other)

    def __ne__(self, other: Any) -> Flag:
        is_zero = isinstance(other, int) and other == 0
        return union((self if is_zero else self ^ other).words) != 0


def count(bits: Any) -> Count:
    """The number of set bits in a pytree of words: for a bitboard, its number of squares."""
    return total(map(lax.population_count, jax.tree.leaves(bits)))


def total(numbers: Iterable[Count]) -> Count:
    """The sum of at least one number."""
    return functools.reduce(operator.add, numbers)


def divide(number: Count, divisor: int) -> tuple[Count, Count]:
    """`divmod` for a number below 256, without the division that vector units lack."""
    if divisor & divisor - 1:
        quotient = number * -(-(1 << 16) // divisor) >> 16
        return quotient, number - quotient * divisor
    return number >> divisor.bit_length() - 1, number & divisor - 1


def has(bits: Word | Wide, mask: Word | Wide) -> Flag:
    """Whether the two share a set bit."""
    if isinstance(bits, Wide) or isinstance(mask, Wide):
        return bits & mask != 0
    return lax.ne(lax.bitwise_and(bits, mask), ZERO)


def has_several(bits: Word | Wide) -> Flag:
    """Whether more than one bit is set."""
    return count(bits) > 1 if isinstance(bits, Wide) else has(bits, bits - 1)


def when(condition: Flag, words: Any) -> Any:
    """A word, or a pytree of words, where the condition holds, and zero elsewhere."""
    return jax.tree.map(lambda word: select(condition, word, ZERO), words)


def union(sets: Iterable[Any]) -> Any:
    """The bits that are set in any of at least one set."""
    return functools.reduce(operator.or_, sets)


def lowest_bit(bits: Word | Wide) -> Any:
    """The set with only its lowest bit left."""
    if not isinstance(bits, Wide):
        return bits & -bits
    first, *rest = bits.words
    words = [lowest_bit(first)]
    for word in rest:
        words.append(when(union(words) == 0, lowest_bit(word)))
    return Wide(tuple(words))


def index_of(bit: Word) -> Count:
    """The index of a word's only set bit. It is a float's exponent, which needs no counting."""
    as_float = lax.bitcast_convert_type(bit, np.int32).astype(np.float32)
    return (lax.bitcast_convert_type(as_float, np.uint32) >> 23) - 127 & 31


def nth_bit(word: Word, n: Count) -> Count:
    """The index of the set bit that has `n` set bits below it.

    It counts the bits of every pair, nibble and byte side by side, once. A search with `count` at
    each halving is slower where vector units lack that instruction, as AVX2 does.
    """
    pairs = word - (word >> 1 & 0x55 * _EACH_BYTE)
    nibbles = (pairs & 0x33 * _EACH_BYTE) + (pairs >> 2 & 0x33 * _EACH_BYTE)
    so_far = (nibbles + (nibbles >> 4) & 0x0F * _EACH_BYTE) * _EACH_BYTE  # With the lower bytes'.
    passed = ((n | 0x80) * _EACH_BYTE - so_far) >> 7 & 0x010101  # 1 in each byte below the bit.
    index = passed * _EACH_BYTE >> 21 & 24  # 8 for each of those.
    n = n - (so_far << 8 >> index & 255)
    for half, counts in (4, nibbles), (2, pairs), (1, word):
        below = counts >> index & (1 << half) - 1
        n, index = select(n >= below, (n - below, index + half), (n, index))
    return index


def select(condition: Flag, if_true: Any, if_false: Any) -> Any:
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
