"""The boards: their squares, and sets of squares as bitboards.

Rows and columns count from 0 at the corner on Black's left, which on the board of 8 is square 4.
Each board lays its squares out in one, two or three words, so that a diagonal step of a whole set
is a shift. Nothing outside this module knows how.
"""

import abc
import functools
from collections.abc import Callable, Iterable, Sequence

import jax
import jax.numpy as jnp
import numpy as np

from jaxcheckers.networks.placement import HOMES, check_board
from jaxcheckers.support.bits import (
    ONE,
    Bitboard,
    Count,
    Wide,
    Word,
    divide,
    has,
    index_of,
    union,
    when,
)

BLACK, WHITE = 0, 1
COLOURS = ("black", "white")

# The four directions as (rows, columns). Black's men take the first two, White's the last two.
DIRECTIONS = ((1, 1), (1, -1), (-1, -1), (-1, 1))


class Board(abc.ABC):
    """One size of board. There is one object for each, which `board_of` gives.

    A *hop* is `32 * word + bit` of its square in four bitboards laid end to end, one for each
    direction.
    """

    def __init__(self, size: int, words: int) -> None:
        self.size, self.words, self.per_row = size, words, size // 2
        self.squares = range(1, size * self.per_row + 1)
        self.home = HOMES[size]  # The number of squares in a side's home.
        # A piece can jump only the inner squares of one lattice.
        self.longest_move = (self.per_row - 1) ** 2

        self.everywhere = self.bitboard(self.squares)
        self.rows = tuple(self.region(lambda r, _, n=n: r == n) for n in range(size))
        self.baselines = self.rows[0] | self.rows[-1]
        self.homes = (
            self.bitboard(self.squares[: self.home]),
            self.bitboard(self.squares[-self.home :]),
        )
        self.room_to_step, self.room_to_jump = self._with_room(1), self._with_room(2)
        self.row_bits = self.planes(lambda square: self.coordinates(square)[0])
        self.column_bits = self.planes(lambda square: self.coordinates(square)[1])

    def __repr__(self) -> str:
        return f"board_of({self.size})"

    def __reduce__(self) -> tuple:
        return board_of, (self.size,)

    @abc.abstractmethod
    def bit_of(self, square: Count) -> Count:
        """Where a square stands in a bitboard: `32 * word + bit`."""

    @abc.abstractmethod
    def ahead(self, squares: Bitboard, direction: int) -> Bitboard:
        """The squares one step on from these, all of which have room for it."""

    @abc.abstractmethod
    def along(self, hop: Word, distance: int) -> Bitboard:
        """The square that lies `distance` steps along a hop's diagonal."""

    def behind(self, squares: Bitboard, direction: int) -> Bitboard:
        """The squares from which one step leads to these. Mask them with the room to do so."""
        return self.ahead(squares, direction ^ 2)

    def coordinates(self, square: Count) -> tuple[Count, Count]:
        """The row and column of a square."""
        row, place = divide(square - 1, self.per_row)
        return row, self.size - 2 - 2 * place + (row & 1)

    def locate(self, square: Bitboard) -> tuple[Count, Count]:
        """The row and column of the one square in a set."""
        row, column = (
            union(when(has(square, plane), np.uint32(1 << b)) for b, plane in enumerate(planes))
            for planes in (self.row_bits, self.column_bits)
        )
        return row, column

    def only(self, square: Count) -> Bitboard:
        """The set of one square, which may be traced."""
        bit = self.bit_of(square)
        return self._one_bit(bit >> 5, bit & 31)

    def bitboard(self, squares: Iterable[int]) -> Bitboard:
        """The set of the given squares."""
        bits = sum(1 << self.bit_of(square) for square in set(squares))
        return self.from_words([np.uint32(bits >> 32 * n & 2**32 - 1) for n in range(self.words)])

    def from_words(self, words: Sequence[Word]) -> Bitboard:
        """The bitboard that has these words."""
        return Wide(tuple(words)) if self.words > 1 else words[0]

    def squares_of(self, squares: Bitboard) -> list[int]:
        """The squares in a bitboard that is on the host, in order."""
        bits = sum(int(word) << 32 * n for n, word in enumerate(jax.tree.leaves(squares)))
        return [
            square for square, bit in zip(self.squares, self.bits, strict=True) if bits >> bit & 1
        ]

    @functools.cached_property
    def bits(self) -> tuple[int, ...]:
        """`bit_of` each square."""
        return tuple(map(self.bit_of, self.squares))

    @functools.cached_property
    def by_square(self) -> Bitboard:
        """Each square's own bitboard, in columns that its number indexes. Row 0 is empty."""
        each = [self.bitboard([]), *(self.bitboard([square]) for square in self.squares)]
        return jax.tree.map(lambda *words: np.array(words), *each)

    def spread(self, squares: Bitboard, axis: int = -1) -> jax.Array:
        """A bitboard, or an array of them, with a new axis that has a bool for each square."""
        words = [jnp.expand_dims(word, axis) for word in jax.tree.leaves(squares)]
        shape = [1] * words[0].ndim
        shape[axis] = -1
        each = jax.tree.map(lambda column: column[1:].reshape(shape), self.by_square)
        return self.from_words(words) & each != 0

    def region(self, holds: Callable[..., object]) -> Bitboard:
        """The set of squares whose row and column pass a test."""
        return self.bitboard(s for s in self.squares if holds(*self.coordinates(s)))

    def planes(self, number_of: Callable[[int], int]) -> tuple[Bitboard, ...]:
        """For each bit of a number that every square has, the squares at which that bit is set."""
        width = max(map(number_of, self.squares)).bit_length()
        return tuple(
            self.bitboard(s for s in self.squares if number_of(s) >> b & 1) for b in range(width)
        )

    def _with_room(self, steps: int) -> tuple[Bitboard, ...]:
        """For each direction, the squares from which so many steps stay on the board."""

        def stays(rows: int, columns: int, row: int, column: int) -> bool:
            return 0 <= row + steps * rows < self.size and 0 <= column + steps * columns < self.size

        return tuple(self.region(functools.partial(stays, *way)) for way in DIRECTIONS)

    def _one_bit(self, word: Count, bit: Count) -> Bitboard:
        if self.words == 1:
            return ONE << bit
        return Wide(tuple(when(word == n, ONE << bit) for n in range(self.words)))


class _Rotated(Board):
    """The board of 8, which fills its one word. Each diagonal step is a rotation of that word."""

    _ROTATIONS = (1, 7, 31, 25)

    def bit_of(self, square: Count) -> Count:
        row, column = self.coordinates(square)
        return (44 + 4 * row - 3 * column) & 31

    def locate(self, square: Bitboard) -> tuple[Count, Count]:
        offset = index_of(square) - 44  # 4 * (row - column) + column, where row - column is even.
        return (offset >> 2 & 6) + offset & 7, offset & 7

    def ahead(self, squares: Bitboard, direction: int) -> Bitboard:
        return squares << self._ROTATIONS[direction] | squares >> 32 - self._ROTATIONS[direction]

    def along(self, hop: Word, distance: int) -> Bitboard:
        if distance:
            hop = hop + distance * (_in_bytes(self._ROTATIONS) >> (hop >> 2 & 24))
        return ONE << (hop & 31)


class _Dealt(Board):
    """Any other board, whose squares are dealt out among its words like cards.

    Squares are indexed in order, with one index left out after every second row, so that a step in
    one direction always adds the same number. Index i is bit `i // words` of word `i % words`.
    A step then moves each word whole into another, with one shift and no carry.
    """

    @property
    def _steps(self) -> tuple[int, ...]:
        return self.per_row, self.per_row + 1, -self.per_row, -self.per_row - 1

    def bit_of(self, square: Count) -> Count:
        bit, word = divide(square - 1 + divide(square - 1, self.size)[0], self.words)
        return 32 * word + bit

    def ahead(self, squares: Bitboard, direction: int) -> Bitboard:
        words = {}
        for n, word in enumerate(jax.tree.leaves(squares)):
            shift, target = divmod(n + self._steps[direction], self.words)
            words[target] = word << shift if shift >= 0 else word >> -shift
        return self.from_words([words[n] for n in range(self.words)])

    def along(self, hop: Word, distance: int) -> Bitboard:
        (direction, word), bit = divide(hop >> 5, self.words), hop & 31
        if distance:
            step = _in_bytes(self._steps) >> 8 * direction
            bit, word = divide(self.words * bit + word + distance * step & 255, self.words)
        return self._one_bit(word, bit)


def _in_bytes(numbers: Sequence[int]) -> np.uint32:
    """Four small numbers as one word, from which a shift picks one out."""
    return np.uint32(int.from_bytes(bytes(number & 255 for number in numbers), "little"))


def board_of(size: object) -> Board:
    """The board with so many squares along a side."""
    return _built(check_board(size))


@functools.cache
def _built(size: int) -> Board:
    return _Rotated(size, 1) if size == 8 else _Dealt(size, {6: 1, 10: 2, 12: 3}[size])


def bitboard(squares: Iterable[int], board: int = 8) -> Bitboard:
    """The set of the given squares, on the board of that size."""
    return board_of(board).bitboard(squares)
