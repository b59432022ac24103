"""A position as planes of booleans, for a neural network. Each plane is first one bitboard."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import kernels
from jaxcheckers.compiler.barrier import written_out
from jaxcheckers.game import rules
from jaxcheckers.game.board import Board
from jaxcheckers.game.position import Position, vertex_squares
from jaxcheckers.game.state import State
from jaxcheckers.networks.graph import lower_rows, pairs, vertex_bit
from jaxcheckers.support.bits import ONE, ZERO, Bitboard, Count, Flag, has, select, union, when


@jax.jit
def observe(state: State, white: Array) -> Array:
    """`bool[..., rows, squares in a row, planes]`, with one side's pieces as its own."""
    board = state.position.board
    planes = jax.tree.map(lambda *words: jnp.stack(words, -1), *_planes(state.game, white))
    return _in_rows(board, written_out(board.spread(planes, axis=-2)))


@jax.jit
def observe_packed(state: State, white: Array) -> Array:
    """`observe` with eight planes to a byte, the first of them in its lowest bit."""
    board, planes = state.position.board, _planes(state.game, white)

    def byte(eight: list[Bitboard]) -> Array:
        bits = (when(board.spread(plane), ONE << np.uint32(b)) for b, plane in enumerate(eight))
        return union(bits).astype(np.uint8)

    return _in_rows(
        board, jnp.stack([byte(planes[n : n + 8]) for n in range(0, len(planes), 8)], -1)
    )


def _in_rows(board: Board, by_square: Array) -> Array:
    return by_square.reshape(*by_square.shape[:-2], board.size, board.per_row, -1)


@kernels.fuse
def _planes(state: State, white: Array) -> list[Bitboard]:
    position, board = state.position, state.position.board
    own, other = _seen_by(position, white), _seen_by(position, ~white)
    own_squares, other_squares = vertex_squares(own), vertex_squares(other)
    seen, mobile = _neighbours(other, other_squares), rules.mobile(other)
    hopping = union(position.hops)
    if (secret := other.side.variants.secret) is not None:
        # Under veto all its pieces are mobile, and whom they must jump would give its links away.
        seen, mobile = when(~secret, seen), select(secret, other.us & other.connected, mobile)
        hopping = when(~secret | (position.white == white), hopping)
    links = zip(_neighbours(own, own_squares), seen, strict=True)
    planes = [
        *(side.us & kind for side in (own, other) for kind in (~own.kings, own.kings)),
        rules.mobile(own) | mobile,
        hopping,
        when(white, board.everywhere),
        _gauge(board, position.quiet, full=state.rules.quiet_limit),
        *(a | b for a, b in zip(own_squares, other_squares, strict=True)),
        *(a | b for a, b in links),
    ]
    for pair in zip(own.side.variants, other.side.variants, strict=True):
        planes += (_setting(board, x) for x in pair if x is not None)
    return planes if position.may_link is None else [*planes, _setting(board, position.may_link)]


def _seen_by(position: Position, white: Array) -> Position:
    us = position.us ^ when(position.white != white, position.us ^ position.them)
    return position._replace(us=us, them=us ^ position.us ^ position.them, white=white)


def _neighbours(position: Position, squares: list[Bitboard]) -> list[Bitboard]:
    """For each living vertex of the side to move, the squares of the pieces linked to it."""
    lower = lower_rows(position.side.graph)
    found: list[list[Bitboard]] = [[] for _ in squares]
    for low, high in pairs(len(squares)):
        linked = has(lower[high], vertex_bit(low))
        found[low].append(when(linked, squares[high]))
        found[high].append(when(linked, squares[low]))
    return [
        when(own != 0, union(ends or [own & ZERO]))
        for own, ends in zip(squares, found, strict=True)
    ]


def _setting(board: Board, value: Flag | Count) -> Bitboard:
    """A plane that is full or empty for a flag, and has so many squares for a number."""
    if value.dtype == bool:
        return when(value, board.everywhere)
    return _gauge(board, value, full=len(board.squares))


def _gauge(board: Board, number: Count, full: int) -> Bitboard:
    """The first so many squares, on a scale that reaches them all at `full`."""
    squares = board.squares
    return union(when(number >= -(-s * full // len(squares)), board.bitboard([s])) for s in squares)
