"""A position as a handful of words, and which vertex stands where."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.game.board import Board
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.variants import Variants
from jaxcheckers.networks.graph import Graph, every_vertex, vertex_bit
from jaxcheckers.support.bits import (
    ONE,
    ZERO,
    Bitboard,
    Count,
    Flag,
    VertexSet,
    has,
    select,
    union,
    when,
)

_HALF_WORD = 16


class Side(NamedTuple):
    """What a side has besides its pieces. Only a link action changes it."""

    graph: Graph  # The links of captured pieces are still in it.
    variants: Variants


class Position(NamedTuple):
    """One position, between moves or in the middle of one. Every leaf is a scalar."""

    us: Bitboard  # The pieces of the side to move.
    them: Bitboard  # The other side's pieces.
    kings: Bitboard  # The kings of both sides.
    vertices: tuple[Bitboard, ...]  # Plane b holds the pieces whose vertex number has bit b set.
    alive: Any  # Both sides' living vertices, as `pack_alive` keeps them.
    quiet: Count  # Plies since the last capture.
    white: Flag  # White is to move.
    sides: tuple[Side, ...]  # Black's and White's.
    geometry: Geometry

    # The rules work out the rest. From `hops` on, it is about the side to move alone.
    connected: Bitboard = ZERO  # The pieces in each side's largest component.
    peers: tuple[Bitboard, ...] = ()  # With veto: like `vertices`, for each piece's component.
    in_range: Any = None  # With a link range: the pairs of the waiting side that are within it.
    hops: Hops = ()  # The legal hops, leaving the draw rule aside.
    may_link: Flag = None  # With link actions: nothing has yet been done in this ply.
    freeable: Flag = None  # With spare links: were it blocked, a link would give it a move.

    @property
    def board(self) -> Board:
        """The squares, and the bitboards of its rows, homes and so on."""
        return self.geometry.board

    @property
    def empty(self) -> Bitboard:
        """The squares with no piece. Bits that stand for no square are set too."""
        return ~(self.us | self.them)

    @property
    def side(self) -> Side:
        """The network and variants of the side to move."""
        return select(self.white, self.sides[1], self.sides[0])

    @property
    def living(self) -> VertexSet:
        """The living vertices of the side to move."""
        if isinstance(self.alive, tuple):
            return select(self.white, self.alive[1], self.alive[0])
        return self.alive >> _half_of(self.white) & every_vertex(self.geometry.vertices)

    @property
    def in_use(self) -> Variants:
        """Variants to be tested for None, to tell which variants are part of the game."""
        return self.sides[0].variants

    def flipped(self) -> "Position":
        """The same board for the other side. What was worked out for the mover is left stale."""
        return self._replace(us=self.them, them=self.us, white=~self.white)


def pack_alive(black: VertexSet, white: VertexSet, geometry: Geometry) -> Any:
    """`Position.alive`: the two halves of one word if that is room enough, or else a pair."""
    return black | white << _HALF_WORD if geometry.vertices <= _HALF_WORD else (black, white)


def alive_without(position: Position, square: Bitboard, white: Flag) -> Any:
    """`Position.alive` once one side has lost the piece on a square. An empty set loses none."""
    vertex, lost = vertex_on(position, square), square != 0
    if isinstance(position.alive, tuple):
        sides = zip(position.alive, (~white, white), strict=True)
        return tuple(living ^ when(lost & owns, ONE << vertex) for living, owns in sides)
    return position.alive ^ when(lost, ONE << vertex + _half_of(white))


def _half_of(white: Flag) -> Count:
    return when(white, np.uint32(_HALF_WORD))


def number_pieces(squares: Sequence[Bitboard], geometry: Geometry) -> tuple[Bitboard, ...]:
    """`Position.vertices`, from bitboards that say where each vertex stands."""
    return tuple(
        union([board for v, board in enumerate(squares) if v >> b & 1] or [squares[0] & ZERO])
        for b in range(geometry.vertex_bits)
    )


def vertex_on(position: Position, square: Bitboard) -> Count:
    """The number of the vertex on a square."""
    return union(
        when(has(plane, square), np.uint32(1 << b)) for b, plane in enumerate(position.vertices)
    )


def squares_holding(position: Position, members: VertexSet) -> Bitboard:
    """The squares whose vertex number is in a set. Mask the result with one side's pieces."""
    boards = [when(has(members, vertex_bit(v)), ~ZERO) for v in range(position.geometry.vertices)]
    for plane in position.vertices:  # Each bit of the number chooses between two neighbours.
        unpaired = boards[len(boards) & ~1 :]
        pairs = zip(boards[::2], boards[1::2], strict=False)
        boards = [even ^ (even ^ odd) & plane for even, odd in pairs] + unpaired
    return boards[0]


def vertex_squares(position: Position) -> list[Bitboard]:
    """For each vertex of the side to move, its square, or no square if it is captured."""
    boards = [position.us]
    for plane in position.vertices:
        boards = [board & ~plane for board in boards] + [board & plane for board in boards]
    return boards[: position.geometry.vertices]


def vertices_on(position: Position, squares: Bitboard) -> VertexSet:
    """The mover's vertices that stand on some squares."""
    boards = enumerate(vertex_squares(position))
    return union(when(has(board, squares), vertex_bit(v)) for v, board in boards)
