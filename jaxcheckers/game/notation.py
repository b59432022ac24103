"""Moves as people write them: `9-13`, `9x18x27`, and `lay:0-3` or `cut:2-5` for link actions."""

import functools
import re
from collections.abc import Iterable
from typing import NamedTuple

from jaxcheckers.game.actions import hop_actions
from jaxcheckers.game.board import DIRECTIONS, Board
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.networks.graph import pairs
from jaxcheckers.support.errors import InputError, shown

_ROUTE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2})+")
_LINK = re.compile(r"(lay|cut):([0-9]{1,2})-([0-9]{1,2})")


class Played(NamedTuple):
    """An action, and what the rules made of it."""

    action: int
    jumped: bool
    passed: bool  # Whether the turn passed.


@functools.cache
def link_moves(vertices: int) -> tuple[str, ...]:
    """The link actions, in order."""
    return tuple(f"{verb}:{low}-{high}" for verb in ("lay", "cut") for low, high in pairs(vertices))


@functools.cache
def landings(board: Board) -> list[list[int]]:
    """For each hop's action, the squares on which a step and a jump end, or 0."""
    square_at = {board.coordinates(square): square for square in board.squares}
    return [
        [square_at.get((row + n * rows, column + n * columns), 0) for n in (1, 2)]
        for row, column in square_at
        for rows, columns in DIRECTIONS
    ]


@functools.lru_cache(maxsize=1 << 14)
def waypoints(move: str, geometry: Geometry) -> tuple[int, ...]:
    """The squares that a move names or, for a link action, its action twice."""
    board, on_offer = geometry.board, link_moves(geometry.vertices)
    if _ROUTE.fullmatch(move):
        squares = tuple(map(int, re.split("[-x]", move)))
        if all(square in board.squares for square in squares):
            return squares
    elif link := _LINK.fullmatch(move):
        low, high = sorted(map(int, link.group(2, 3)))
        if (name := f"{link[1]}:{low}-{high}") in on_offer:
            return (hop_actions(board) + on_offer.index(name),) * 2
    raise InputError(
        f"{shown(move)} is no move: write 9-13 or 9x18x27 with squares from 1 to"
        f" {len(board.squares)}, or lay:0-3 or cut:2-5 with two vertices from 0 to"
        f" {geometry.vertices - 1}"
    )


def is_lay(move: str) -> bool:
    """Whether a move lays a link, and so is only the first part of its ply."""
    return move.startswith("lay")


def spell(history: Iterable[Played], geometry: Geometry) -> tuple[str, ...]:
    """The moves that some actions make, each with every square. An unfinished one is left out."""
    moves, move, ends = [], "", landings(geometry.board)
    for action, jumped, passed in history:
        if action >= len(ends):
            moves.append(link_moves(geometry.vertices)[action - len(ends)])
            continue
        move = f"{move or action // 4 + 1}{'x' if jumped else '-'}{ends[action][jumped]}"
        if passed:
            moves.append(move)
            move = ""
    return tuple(moves)
