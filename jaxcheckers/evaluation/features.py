"""What `expert` sees: whole numbers that mean the same on every board.

Nearly all are counts of masked bitboards, which cost two or three operations a word.
"""

from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.evaluation import advisors, hubs, tactics
from jaxcheckers.game.board import Board
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import mobile, steps
from jaxcheckers.support.bits import ONE, Bitboard, Count, count, select, total, union, when

# Each side's features, and the power of two that brings each to a size of about 1.
SCALES = {
    "men": 4, "kings": 2, "cut_off": 4, "share": 16,
    "advance": 16, "back_row": 2, "bridge": 1, "second_row": 2, "far_half": 2, "crowning": 1,
    "centre": 2, "sides": 2, "lopsided": 2, "pairs": 4,
    "kings_on_rim": 1, "kings_in_corner": 1, "king_distance": 4,
    "steps": 4, "safe_steps": 2, "stuck": 1, "threatened": 1, "loose": 1,
    "cycles": 4, "leaves": 4, "thin": 4, "load": 8,
    "load_threatened": 8, "load_on_rim": 8, "load_at_home": 8, "load_crowned": 8,
    "load_near": 16, "load_open": 16, "load_forward": 16,
}  # fmt: skip


def features(position: Position) -> list[Array]:
    """The mover's features in the order of `SCALES`, and then the opponent's, as float32."""
    sides = [of_side(side) for side in (position, position.flipped())]
    return [side[name].astype(jnp.int32).astype(jnp.float32) for side in sides for name in SCALES]


def of_side(position: Position) -> dict[str, Count]:
    """The features of the side to move."""
    return _material(position) | _formation(position) | _freedom(position) | _network(position)


def _material(position: Position) -> dict[str, Count]:
    def force(side: Position) -> Array:
        strength = 2 * count(mobile(side)) + count(mobile(side) & side.kings)
        return strength.astype(jnp.int32).astype(jnp.float32)

    ours, theirs = force(position), force(position.flipped())
    return {
        "men": count(mobile(position) & ~position.kings),
        "kings": count(mobile(position) & position.kings),
        "cut_off": count(position.us & ~mobile(position)),
        # Our lead in 64ths of all the force on the board, which grows as the leader trades down.
        # The half keeps the quotient clear of whole numbers, so that every device floors it alike.
        "share": jnp.floor(
            (64 * jnp.maximum(ours - theirs, 0) + 0.5) / jnp.maximum(ours + theirs, 1)
        ),
    }


def _formation(position: Position) -> dict[str, Count]:
    board, pieces, last = position.board, mobile(position), position.board.size - 1
    men, kings = pieces & ~position.kings, pieces & position.kings
    guards = position.us & ~position.kings
    left = count(men & board.region(lambda _, column: 2 * column < last))
    right = count(men) - left
    centre = board.region(lambda *place: all(1 < n < last - 1 for n in place))
    corners = board.bitboard(
        (1, board.per_row + 1, len(board.squares) - board.per_row, len(board.squares))
    )
    return {
        "advance": advisors.advance(position._replace(us=pieces)),
        "back_row": count(guards & _region(position, lambda row, _: row == 0)),
        "bridge": count(
            guards & _region(position, lambda row, column: row == 0 and (last - column) % 4 == 1)
        ),
        "second_row": count(guards & _region(position, lambda row, _: row == 1)),
        "far_half": count(men & _region(position, lambda row, _: 2 * row > last + 1)),
        "crowning": count(men & _region(position, lambda row, _: row == last - 1)),
        "centre": count(pieces & centre),
        "sides": count(men & board.region(lambda _, column: column in (0, last))),
        "lopsided": jnp.maximum(left, right) - jnp.minimum(left, right),
        "pairs": total(count(pieces & behind) for behind in _beside(board, position.us)[:2]),
        "kings_on_rim": count(kings & _rim(board)),
        "kings_in_corner": count(kings & corners),
        "king_distance": total(count(kings & ~zone) for zone in _enemy_zones(position)[1:]),
    }


def _freedom(position: Position) -> dict[str, Count]:
    targets = tactics.onto(position.board, steps(position, mobile(position)))
    safe = count(tuple(a & ~b for a, b in zip(targets, tactics.exposed(position), strict=True)))
    threatened = _threatened(position)
    return {
        "steps": count(targets),
        "safe_steps": jnp.minimum(safe, np.uint32(5)),
        "stuck": when(safe == 0, ONE),
        "threatened": count(threatened & mobile(position)),
        "loose": count(threatened & ~mobile(position)),
    }


def _network(position: Position) -> dict[str, Count]:
    board, shape = position.board, hubs.structure(position)
    size = count(position.us & position.connected)
    open_sides = _beside(board, position.empty & board.everywhere)
    return {
        "cycles": jnp.minimum(shape.links + 1 - jnp.maximum(size, ONE), np.uint32(12)),
        "leaves": shape.leaves,
        "thin": shape.thin,
        "load": total(hub.load for hub in shape.hubs),
        "load_threatened": shape.load_on(_threatened(position)),
        "load_on_rim": shape.load_on(_rim(board)),
        "load_at_home": shape.load_on(_region(position, lambda row, _: row == 0)),
        "load_crowned": shape.load_on(position.kings),
        "load_near": total(shape.load_on(zone) for zone in _enemy_zones(position)[:3]),
        "load_open": total(shape.load_on(open_sides[d] | open_sides[d + 2]) for d in range(2)),
        "load_forward": total(
            shape.load_on(_region(position, lambda row, _, n=n: row >= n)) for n in (2, 3)
        ),
    }


def _threatened(position: Position) -> Bitboard:
    return union(tactics.victims(position.flipped()))


def _enemy_zones(position: Position) -> list[Bitboard]:
    """The squares within one step of a mobile enemy, within two, and so on."""
    zones = [mobile(position.flipped())]
    for _ in range(position.board.size - 3):
        zones.append(union([zones[-1], *_beside(position.board, zones[-1])]))
    return zones[1:]


def _beside(board: Board, squares: Bitboard) -> tuple[Bitboard, ...]:
    return tactics.onto(board, (squares,) * 4)


def _rim(board: Board) -> Bitboard:
    """The squares on which no piece can be jumped."""
    return board.region(lambda *place: bool({0, board.size - 1} & set(place)))


def _region(position: Position, holds: Callable[[int, int], object]) -> Bitboard:
    """The squares whose row and column pass a test, as the side to move sees the board."""
    board, last = position.board, position.board.size - 1
    turned = board.region(lambda row, column: holds(last - row, last - column))
    return select(position.white, turned, board.region(holds))
