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

# Each feature's usual value, and the power of two that is its usual spread. Learning is quicker on
# inputs that are centred and scaled by them.
FEATURES = {
    "men": (4, 4),
    "kings": (1, 1),
    "cut_off": (1, 2),
    "lead": (10, 16),
    "advance": (10, 8),
    "back_row": (2, 2),
    "bridge": (1, 1),
    "second_row": (1, 2),
    "far_half": (0, 1),
    "crowning": (0, 1),
    "runaways": (0, 1),
    "centre": (1, 2),
    "sides": (1, 2),
    "lopsided": (1, 2),
    "pairs": (3, 4),
    "trios": (1, 2),
    "open": (2, 2),
    "kings_on_rim": (0, 1),
    "kings_in_corner": (0, 1),
    "king_distance": (1, 4),
    "steps": (6, 4),
    "safe_steps": (3, 2),
    "stuck": (0, 1),
    "threatened": (0, 1),
    "cycles": (3, 4),
    "leaves": (1, 4),
    "thin": (2, 4),
    "load": (4, 8),
    "load_threatened": (0, 8),
    "load_on_rim": (2, 8),
    "load_near": (4, 16),
    "load_forward": (4, 16),
}
Features = dict[str, Array]


def features(position: Position) -> Features:
    """The `FEATURES` of the side to move, as float32."""
    found = _material(position) | _men(position) | _formation(position)
    found |= _kings(position) | _freedom(position) | _network(position)
    return {name: _as_float(found[name]) for name in FEATURES}


def _material(position: Position) -> dict[str, Count]:
    def force(side: Position) -> Array:
        return _as_float(2 * count(mobile(side)) + count(mobile(side) & side.kings))

    ours, theirs = force(position), force(position.flipped())
    # The half keeps the quotient clear of whole numbers, so that every device floors it alike.
    lead = (64 * jnp.maximum(ours - theirs, 0) + 0.5) / jnp.maximum(ours + theirs, 1)
    return {
        "men": count(mobile(position) & ~position.kings),
        "kings": count(mobile(position) & position.kings),
        "cut_off": count(position.us & ~mobile(position)),
        "lead": jnp.floor(lead),  # In 64ths of both sides' force, so it grows with each trade.
    }


def _men(position: Position) -> dict[str, Count]:
    """Where the men stand. One that is cut off can still guard its rows."""
    board, last = position.board, position.board.size - 1
    guards, men = position.us & ~position.kings, mobile(position) & ~position.kings
    bridge = _region(position, lambda row, column: row == 0 and (last - column) % 4 == 1)
    left = count(men & board.region(lambda _, column: 2 * column < last))
    right = count(men) - left
    return {
        "advance": advisors.advance(position._replace(us=men)),
        "back_row": count(guards & _rows(position, 0, 0)),
        "bridge": count(guards & bridge),
        "second_row": count(guards & _rows(position, 1, 1)),
        "far_half": count(men & _rows(position, board.per_row + 1, last)),
        "crowning": count(men & _rows(position, last - 1, last)),
        "runaways": count(men & _clear_runs(position)),
        "sides": count(men & board.region(lambda _, column: column in (0, last))),
        "lopsided": jnp.maximum(left, right) - jnp.minimum(left, right),
    }


def _clear_runs(position: Position) -> Bitboard:
    """The squares from which a man could crown in four steps, without passing beside an enemy."""

    def one_row_back(squares: Bitboard) -> Bitboard:
        ways = _beside(position.board, squares)
        return select(position.white, union(ways[:2]), union(ways[2:]))

    last, clear = position.board.size - 1, position.empty & ~_enemy_zones(position)[0]
    runs = [one_row_back(_rows(position, last, last) & position.empty)]
    for _ in range(3):
        runs.append(one_row_back(runs[-1] & clear))
    return union(runs)


def _formation(position: Position) -> dict[str, Count]:
    board, pieces = position.board, mobile(position)
    friends, gaps = _beside(board, position.us), _beside(board, position.empty)
    behind = select(position.white, friends[2:], friends[:2])
    centre = board.region(lambda *place: all(1 < n < board.size - 2 for n in place))
    return {
        "centre": count(pieces & centre),
        "pairs": count(tuple(pieces & backed for backed in behind)),
        "trios": total(count(pieces & friends[d] & friends[d + 2]) for d in range(2)),
        "open": total(count(pieces & gaps[d] & gaps[d + 2]) for d in range(2)),
    }


def _kings(position: Position) -> dict[str, Count]:
    board, kings = position.board, mobile(position) & position.kings
    ends = board.squares[:: board.per_row][:2], board.squares[:: -board.per_row][:2]
    return {
        "kings_on_rim": count(kings & _rim(board)),
        "kings_in_corner": count(kings & board.bitboard([*ends[0], *ends[1]])),  # A double corner.
        "king_distance": total(count(kings & ~zone) for zone in _enemy_zones(position)[1:]),
    }


def _freedom(position: Position) -> dict[str, Count]:
    targets = tactics.onto(position.board, steps(position, mobile(position)))
    safe = count(tuple(a & ~b for a, b in zip(targets, tactics.exposed(position), strict=True)))
    return {
        "steps": count(targets),
        "safe_steps": jnp.minimum(safe, np.uint32(5)),
        "stuck": when(safe == 0, ONE),
        "threatened": count(_threatened(position) & mobile(position)),
    }


def _network(position: Position) -> dict[str, Count]:
    shape, last = hubs.structure(position), position.board.size - 1
    size = jnp.maximum(count(position.us & position.connected), ONE)
    return {
        "cycles": jnp.minimum(shape.links + 1 - size, np.uint32(12)),  # The links beyond a tree's.
        "leaves": shape.leaves,
        "thin": shape.thin,
        "load": total(hub.load for hub in shape.hubs),
        "load_threatened": shape.load_on(_threatened(position)),
        "load_on_rim": shape.load_on(_rim(position.board)),
        "load_near": total(map(shape.load_on, _enemy_zones(position)[:3])),
        "load_forward": total(shape.load_on(_rows(position, row, last)) for row in (1, 2, 3)),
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
    """For each direction, the squares one step on from these."""
    return tactics.onto(board, (squares,) * 4)


def _rim(board: Board) -> Bitboard:
    """The squares on which no piece can be jumped."""
    return board.region(lambda *place: {0, board.size - 1} & set(place))


def _rows(position: Position, first: int, last: int) -> Bitboard:
    return _region(position, lambda row, _: first <= row <= last)


def _region(position: Position, holds: Callable[[int, int], object]) -> Bitboard:
    """The squares whose row and column pass a test, as the side to move sees the board."""
    board, last = position.board, position.board.size - 1
    turned = board.region(lambda row, column: holds(last - row, last - column))
    return select(position.white, turned, board.region(holds))


def _as_float(number: Count) -> Array:
    return number.astype(jnp.int32).astype(jnp.float32)
