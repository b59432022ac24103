"""A position as a handful of words, and which vertex stands where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jax import Array

from jaxcheckers.game.hops import Hops
from jaxcheckers.game.variants import Variants
from jaxcheckers.networks.graph import EVERY_VERTEX, VERTICES, Graph, vertex_bit
from jaxcheckers.support.bits import ZERO, Word, has, select, union, when


class Side(NamedTuple):
    """What a side has besides its pieces. Only a link action changes it."""

    graph: Graph  # The links of captured pieces are still in it.
    traits: Variants


class Position(NamedTuple):
    """One position, between moves or in the middle of one. Every leaf is a scalar."""

    us: Word  # Bitboard: the pieces of the side to move.
    them: Word  # Bitboard: the other side's pieces.
    kings: Word  # Bitboard: the kings of both sides.
    vertices: tuple[Word, ...]  # Four bitboards: bit b of the vertex number of each piece.
    alive: Word  # The living vertices: Black's in the low half, White's in the high.
    quiet: Word  # Plies since the last capture.
    white: Word  # Bool: White is to move.
    sides: tuple[Side, ...]  # Black's and White's.

    # The rules work out the rest. From `hops` on, it is about the side to move alone.
    connected: Word = ZERO  # Bitboard: the pieces in each side's largest component.
    peers: tuple[Word, ...] = ()  # With veto: like `vertices`, for each piece's component.
    hops: Hops = ()  # The legal hops, leaving the draw rule aside.
    may_link: Word = None  # With stock, a bool: nothing has yet been done in this ply.
    freeable: Word = None  # With spare links, a bool: were it blocked, a link would give it a move.

    @property
    def empty(self) -> Word:
        """The squares with no piece."""
        return ~(self.us | self.them)

    @property
    def side(self) -> Side:
        """The network and traits of the side to move."""
        return select(self.white, self.sides[1], self.sides[0])

    @property
    def living(self) -> Word:
        """The living vertices of the side to move."""
        return self.alive >> half_offset(self.white) & EVERY_VERTEX

    @property
    def in_use(self) -> Variants:
        """Variants to be tested for None, to tell which variants are part of the game."""
        return self.sides[0].traits

    def flipped(self) -> "Position":
        """The same board for the other side. What was worked out for the mover is left stale."""
        return self._replace(us=self.them, them=self.us, white=~self.white)


def half_offset(white: Array) -> Array:
    """Where one side's half starts in `Position.alive`."""
    return when(white, np.uint32(16))


def number_pieces(squares: Sequence[Word]) -> tuple[Word, ...]:
    """`Position.vertices` for twelve bitboards, which say where each vertex stands."""
    return tuple(union(squares[v] for v in range(VERTICES) if v >> b & 1) for b in range(4))


def vertex_on(position: Position, square: Word) -> Array:
    """The number of the vertex on a square, given as a bitboard."""
    return union(
        when(has(plane, square), np.uint32(1 << b)) for b, plane in enumerate(position.vertices)
    )


def squares_holding(position: Position, members: Word) -> Word:
    """The squares whose vertex number is in a set. Mask the result with one side's pieces."""
    boards = [when(has(members, vertex_bit(v)), ~ZERO) for v in range(VERTICES)]
    for plane in position.vertices:
        unpaired = boards[len(boards) & ~1 :]
        pairs = zip(boards[::2], boards[1::2], strict=False)
        boards = [even ^ (even ^ odd) & plane for even, odd in pairs] + unpaired
    return boards[0]


def vertex_squares(position: Position) -> list[Word]:
    """For each vertex of the side to move, the bitboard of its square, or 0 if it is captured."""
    boards = [position.us]
    for plane in position.vertices:
        boards = [board & ~plane for board in boards] + [board & plane for board in boards]
    return boards[:VERTICES]


def vertices_on(position: Position, squares: Word) -> Word:
    """The set of the mover's vertices that stand on some squares."""
    boards = enumerate(vertex_squares(position))
    return union(when(has(board, squares), vertex_bit(v)) for v, board in boards)
