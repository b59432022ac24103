"""A position as planes of booleans, for a neural network. Each plane is first one bitboard."""

import jax
import jax.numpy as jnp
from jax import Array

from jaxcheckers.compiler import kernels
from jaxcheckers.game import rules
from jaxcheckers.game.board import SQUARE_BITS, SQUARES, bitboard
from jaxcheckers.game.position import Position, vertex_squares
from jaxcheckers.game.state import State
from jaxcheckers.networks.graph import PAIRS, lower_rows, vertex_bit
from jaxcheckers.support.bits import ZERO, Word, has, union, when

_GRID = SQUARE_BITS.reshape(8, 4, 1)


@jax.jit
def observe(state: State, white: Array) -> Array:
    """`bool[..., 8, 4, planes]`: squares 1 to 32 in order, with one side's pieces as its own."""
    planes = jnp.stack(_planes(state.game, white), -1)[..., None, None, :]
    return planes & jnp.expand_dims(_GRID, range(planes.ndim - 3)) != 0


@kernels.fuse
def _planes(state: State, white: Array) -> list[Word]:
    position = state.position
    own, other = _seen_by(position, white), _seen_by(position, ~white)
    own_squares, other_squares = vertex_squares(own), vertex_squares(other)
    links = zip(_neighbours(own, own_squares), _neighbours(other, other_squares), strict=True)
    planes = [
        *(side.us & kind for side in (own, other) for kind in (~own.kings, own.kings)),
        rules.mobile(own) | rules.mobile(other),
        union(position.hops),
        when(white, ~ZERO),
        _gauge(position.quiet, full=state.rules.quiet_limit),
        *(a | b for a, b in zip(own_squares, other_squares, strict=True)),
        *(a | b for a, b in links),
    ]
    for pair in zip(own.side.traits, other.side.traits, strict=True):
        planes += (when(x, ~ZERO) if x.dtype == bool else _gauge(x) for x in pair if x is not None)
    return planes if position.may_link is None else [*planes, when(position.may_link, ~ZERO)]


def _seen_by(position: Position, white: Array) -> Position:
    us = position.us ^ when(position.white != white, position.us ^ position.them)
    return position._replace(us=us, them=us ^ position.us ^ position.them, white=white)


def _neighbours(position: Position, squares: list[Word]) -> list[Word]:
    """For each living vertex of the side to move, the squares of the pieces linked to it."""
    lower = lower_rows(position.side.graph)
    found: list[list[Word]] = [[] for _ in squares]
    for low, high in PAIRS:
        linked = has(lower[high], vertex_bit(low))
        found[low].append(when(linked, squares[high]))
        found[high].append(when(linked, squares[low]))
    return [when(own != 0, union(ends)) for own, ends in zip(squares, found, strict=True)]


def _gauge(number: Word, full: int = len(SQUARES)) -> Word:
    """The first so many squares, on a scale that reaches all 32 at `full`."""
    return union(when(number >= -(-s * full // len(SQUARES)), bitboard([s])) for s in SQUARES)
