"""What `expert` sees: whole numbers that mean the same on every board.

Nearly all are counts of masked bitboards, which cost two or three operations a word.
"""

from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.evaluation import advisors, hubs, tactics
from jaxcheckers.game.board import Board
from jaxcheckers.game.position import Position, squares_holding
from jaxcheckers.game.rules import mobile, steps
from jaxcheckers.support.bits import ONE, Bitboard, Count, count, has, select, total, union, when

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
    "runaways": (0, 1),
    "centre": (1, 2),
    "pairs": (3, 4),
    "kings_in_corner": (0, 1),
    "kings_away": (0, 1),
    "steps": (5, 4),
    "safe_steps": (3, 2),
    "cramped": (0, 1),
    "threatened": (0, 1),
    "thin": (3, 4),
    "hubs": (1, 1),
    "load_threatened": (0, 2),
    "load_on_rim": (1, 2),
    "load_near": (1, 2),
    "load_forward": (1, 4),
}
Features = dict[str, Array]


def features(position: Position) -> tuple[Features, Features]:
    """The `FEATURES` of the side to move and of its opponent, as float32."""

    def of(side: Position, structure: hubs.Structure) -> Features:
        found = _material(side) | _formation(side) | _freedom(side) | _network(side, structure)
        return {name: _as_float(found[name]) for name in FEATURES}

    ours, theirs = hubs.structures(position)
    return of(position, ours), of(position.flipped(), theirs)


def chase(position: Position) -> Features:
    """How far the mover's kings have to go, and how many kings of each side are on the rim."""
    kings, rim = mobile(position) & position.kings, _rim(position.board)
    zones = _enemy_zones(position, position.board.size - 2)
    found = {
        "distance": total(count(kings & ~zone) for zone in zones[1:]),
        "on_rim": count(kings & rim),
        "enemies_on_rim": count(mobile(position.flipped()) & position.kings & rim),
    }
    return {name: _as_float(number) for name, number in found.items()}


def _material(position: Position) -> dict[str, Count]:
    def force(side: Position) -> Array:
        return _as_float(2 * count(mobile(side)) + count(mobile(side) & side.kings))

    ours, theirs = force(position), force(position.flipped())
    pieces, kings = count(mobile(position)), count(mobile(position) & position.kings)
    return {
        "men": pieces - kings,
        "kings": kings,
        "cut_off": count(position.us & ~mobile(position)),
        # In 64ths of both sides' force, so it grows with each trade.
        "lead": _quotient(64 * jnp.maximum(ours - theirs, 0), ours + theirs),
    }


def _formation(position: Position) -> dict[str, Count]:
    """Where the pieces stand. A man that is cut off can still guard the back row."""
    board, last, pieces = position.board, position.board.size - 1, mobile(position)
    guards, kings = position.us & ~position.kings, pieces & position.kings
    bridge = _region(position, lambda row, column: row == 0 and (last - column) % 4 == 1)
    centre = board.region(lambda *place: all(1 < n < last - 1 for n in place))
    ends = board.squares[:: board.per_row][:2], board.squares[:: -board.per_row][:2]
    friends = _beside(board, position.us)
    backed = select(position.white, union(friends[2:]), union(friends[:2]))
    return {
        "advance": advisors.advance(position._replace(us=pieces)),
        "back_row": count(guards & _rows(position, 0, 0)),
        "bridge": count(guards & bridge),
        "runaways": count(pieces & guards & _clear_runs(position)),
        "centre": count(pieces & centre),
        "pairs": count(pieces & backed),
        "kings_in_corner": count(kings & board.bitboard([*ends[0], *ends[1]])),  # A double corner.
        "kings_away": count(kings & ~_enemy_zones(position, 2)[-1]),
    }


def _clear_runs(position: Position) -> Bitboard:
    """The squares from which a man could crown in three steps, without passing beside an enemy."""

    def one_row_back(squares: Bitboard) -> Bitboard:
        ways = _beside(position.board, squares)
        return select(position.white, union(ways[:2]), union(ways[2:]))

    last, clear = position.board.size - 1, position.empty & ~_enemy_zones(position, 1)[-1]
    runs = [one_row_back(_rows(position, last, last) & position.empty)]
    for _ in range(2):
        runs.append(one_row_back(runs[-1] & clear))
    return union(runs)


def _freedom(position: Position) -> dict[str, Count]:
    """The squares that a piece could step onto, and those where it could not then be jumped."""
    targets = tactics.onto(position.board, steps(position, mobile(position)))
    safe = count(union(a & ~b for a, b in zip(targets, tactics.exposed(position), strict=True)))
    return {
        "steps": count(union(targets)),
        "safe_steps": jnp.minimum(safe, np.uint32(5)),
        "cramped": when(safe < 2, ONE),
        "threatened": when(_threatened(position) != 0, ONE),
    }


def _network(position: Position, structure: hubs.Structure) -> dict[str, Count]:
    """How exposed the mobile hubs are. Each bears a *load*: an equal share of the side's leaves."""
    board, last = position.board, position.board.size - 1
    squares = squares_holding(position, structure.hubs) & mobile(position)
    load = _quotient(_as_float(count(structure.leaves)), _as_float(count(squares)))
    forward = (_rows(position, board.per_row - back, last) for back in (1, 2))
    exposures = {
        "load_threatened": when(has(squares, _threatened(position)), ONE),
        "load_on_rim": count(squares & _rim(board)),
        "load_near": count(squares & _enemy_zones(position, 2)[-1]),
        "load_forward": total(count(squares & rows) for rows in forward),
    }
    loads = {name: load * _as_float(number) for name, number in exposures.items()}
    return {"thin": count(structure.thin), "hubs": count(squares), **loads}


def _threatened(position: Position) -> Bitboard:
    return union(tactics.victims(position.flipped()))


def _enemy_zones(position: Position, reach: int) -> list[Bitboard]:
    """The squares within one step of a mobile enemy, within two, and so on up to `reach`."""
    zones = [mobile(position.flipped())]
    for _ in range(reach):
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


def _quotient(number: Array, divisor: Array) -> Array:
    """Rounded down. The half keeps it clear of whole numbers, so every device rounds it alike."""
    return jnp.floor((number + 0.5) / jnp.maximum(divisor, 1))


def _as_float(number: Count) -> Array:
    if number.dtype == jnp.float32:
        return number
    return number.astype(jnp.int32).astype(jnp.float32)
