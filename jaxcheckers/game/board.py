"""The board's geometry. A set of squares is one uint32, a bitboard.

Rows and columns count from 0 at the corner on Black's left, which is square 4. The square at
(row, column) is bit `(12 + (row + column) / 2 + 7 * (row - column) / 2) mod 32`, which makes
each diagonal step one rotation of the word.
"""

from collections.abc import Callable, Iterable

import numpy as np

from jaxcheckers.support.bits import Word

BLACK, WHITE = 0, 1
COLOURS = ("black", "white")
SQUARES = range(1, 33)

# The four directions as (rows, columns). Black's men take the first two, White's the last two.
DIRECTIONS = ((1, 1), (1, -1), (-1, -1), (-1, 1))
ROTATIONS = (1, 7, 31, 25)


def coordinates(square: Word) -> tuple[Word, Word]:
    """The row and column of a square from 1 to 32."""
    row = (square - 1) >> 2
    return row, 6 - 2 * ((square - 1) & 3) + (row & 1)


def bit_of(square: Word) -> Word:
    """The index of a square's bit."""
    row, column = coordinates(square)
    return (44 + 4 * row - 3 * column) & 31


SQUARE_AT_BIT = tuple(sorted(SQUARES, key=bit_of))
SQUARE_BITS = np.array([1 << bit_of(square) for square in SQUARES], np.uint32)  # From 1 to 32.


def bitboard(squares: Iterable[int]) -> np.uint32:
    """The set of the given squares."""
    return np.uint32(sum(1 << bit_of(square) for square in set(squares)))


def squares_of(board: Word) -> list[int]:
    """The squares in a concrete bitboard, in order."""
    word = int(board)
    return [square for square in SQUARES if word >> bit_of(square) & 1]


def region(holds: Callable[[int, int], object]) -> np.uint32:
    """The set of squares whose row and column pass a test."""
    return bitboard(square for square in SQUARES if holds(*coordinates(square)))


def _with_room(steps: int, rows: int, columns: int) -> np.uint32:
    return region(lambda r, c: 0 <= r + steps * rows < 8 and 0 <= c + steps * columns < 8)


ROOM_TO_STEP = tuple(_with_room(1, *direction) for direction in DIRECTIONS)
ROOM_TO_JUMP = tuple(_with_room(2, *direction) for direction in DIRECTIONS)
ROWS = tuple(bitboard(SQUARES[4 * row : 4 * row + 4]) for row in range(8))
# For each bit of a row's or a column's number, the squares at which it is set.
ROW_BITS = (region(lambda r, _: r & 1), region(lambda r, _: r & 2), region(lambda r, _: r & 4))
COLUMN_BITS = (region(lambda _, c: c & 1), region(lambda _, c: c & 2), region(lambda _, c: c & 4))
HOMES = (bitboard(SQUARES[:12]), bitboard(SQUARES[-12:]))
BASELINES = ROWS[0] | ROWS[7]


def ahead(board: Word, direction: int) -> Word:
    """The squares one step on from these, all of which have room for it."""
    return board << ROTATIONS[direction] | board >> 32 - ROTATIONS[direction]


def behind(board: Word, direction: int) -> Word:
    """The squares from which one step leads to these. Mask the result with the room to do so."""
    return ahead(board, direction ^ 2)
