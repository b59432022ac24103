"""Moves as people write them: `9-13`, `9x18x27`, and `lay:0-3` or `cut:2-5` for link actions."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from jaxcheckers.game.actions import HOP_ACTIONS
from jaxcheckers.game.board import DIRECTIONS, SQUARES, coordinates
from jaxcheckers.networks.graph import PAIRS, VERTICES
from jaxcheckers.support.errors import InputError, shown

NUMBERS = tuple(map(str, range(VERTICES)))  # What vertices are called, unless they have names.
LINK_MOVES = tuple(f"{verb}:{low}-{high}" for verb in ("lay", "cut") for low, high in PAIRS)

_SQUARE_AT = {coordinates(square): square for square in SQUARES}
_ROUTE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2})+")
_LINK = re.compile(r"(lay|cut):([0-9]{1,2})-([0-9]{1,2})")

# For each hop's action, the square on which a step ends and that on which a jump does, or 0.
LANDINGS = np.array(
    [
        [_SQUARE_AT.get((row + n * rows, column + n * columns), 0) for n in (1, 2)]
        for row, column in map(coordinates, SQUARES)
        for rows, columns in DIRECTIONS
    ]
)


class Played(NamedTuple):
    """An action, and what the rules made of it."""

    action: int
    jumped: bool
    passed: bool  # Whether the turn passed.


@functools.lru_cache(maxsize=1 << 14)
def waypoints(move: str) -> tuple[int, ...]:
    """The squares that a move names or, for a link action, its action twice."""
    if _ROUTE.fullmatch(move):
        squares = tuple(map(int, re.split("[-x]", move)))
        if all(square in SQUARES for square in squares):
            return squares
    elif link := _LINK.fullmatch(move):
        low, high = sorted(map(int, link.group(2, 3)))
        if (name := f"{link[1]}:{low}-{high}") in LINK_MOVES:
            return (HOP_ACTIONS + LINK_MOVES.index(name),) * 2
    raise InputError(
        f"{shown(move)} is no move: write 9-13 or 9x18x27 with squares from 1 to 32, or lay:0-3"
        " or cut:2-5 with two vertices from 0 to 11"
    )


def is_lay(move: str) -> bool:
    """Whether a move lays a link, and so is only the first part of its ply."""
    return move.startswith("lay")


def spell(history: Iterable[Played]) -> tuple[str, ...]:
    """The moves that some actions make, each with every square. An unfinished one is left out."""
    moves, move, landings = [], "", LANDINGS.tolist()
    for action, jumped, passed in history:
        if action >= HOP_ACTIONS:
            moves.append(LINK_MOVES[action - HOP_ACTIONS])
            continue
        move = f"{move or action // 4 + 1}{'x' if jumped else '-'}{landings[action][jumped]}"
        if passed:
            moves.append(move)
            move = ""
    return tuple(moves)
