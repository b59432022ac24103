"""Drawing one side's set-up: its links, its vertex numbers and its home squares."""

import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.networks.families import draw_graph
from jaxcheckers.networks.graph import Graph, from_lower_rows, rows
from jaxcheckers.networks.loops import each_vertex, higher
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ZERO, Count, VertexSet, Word, count, pick, put, select, when
from jaxcheckers.support.errors import InputError, shown

RANDOM, BACK, FRONT, EXPLICIT = (np.uint32(code) for code in range(4))
PLACEMENTS = {"random": RANDOM, "back": BACK, "front": FRONT}

# The squares of a side's home, on each size of board.
HOMES = {size: size // 2 * (size // 2 - 1) for size in (6, 8, 10, 12)}


def check_board(size: Any) -> int:
    """The size of a board, if there is such a board."""
    if not isinstance(size, numbers.Real) or size not in HOMES:
        raise InputError(f"the board must be 6, 8, 10 or 12, not {shown(size)}")
    return int(float(size))


def smallest_board(squares: int) -> int:
    """The smallest of the boards from 8 up whose home has so many squares."""
    return next(size for size, home in HOMES.items() if size >= 8 and home >= squares)


class Recipe(NamedTuple):
    """How to draw one side. It is all data, so no new network of one size is a new program."""

    graph: Graph  # The links that are given.
    random_links: Count  # The number of links to draw, where none is given.
    placement: Word  # RANDOM, BACK, FRONT or EXPLICIT.
    homes: tuple[Count, ...]  # For EXPLICIT: each vertex's home square, counted from 0.
    family: Word = None  # What `draw_graph` makes of the links.


class Lineup(NamedTuple):
    """One side as drawn. All but `origins` is in the new vertex numbers."""

    graph: Graph
    homes: tuple[Count, ...]
    origins: tuple[Count, ...]  # The number that each vertex had in the recipe.


def draw_lineup(recipe: Recipe, key: rng.Key, per_row: int) -> Lineup:
    """Draws a side, and renumbers it at random so that ties between components are fair."""
    graph = draw_graph(recipe.family, recipe.graph, recipe.random_links, rng.derive(key, 0))
    neighbours, vertices = rows(graph), graph.vertices
    homes = _place(recipe, neighbours, rng.derive(key, 1), per_row)
    origins = _shuffled_order([ZERO] * vertices, rng.derive(key, 2))

    def renumber(new: Count, done: tuple[list[VertexSet], list[Count]]) -> tuple[list, list]:
        """Gives one vertex its old home, and its old links to those that are now above it."""
        lower, new_homes = list(done[0]), done[1]
        linked, home = pick(list(zip(neighbours, homes, strict=True)), pick(origins, new))
        for other, _ in higher(new, vertices):
            lower[other] |= (linked >> origins[other] & 1) << new
        return lower, put(new_homes, new, home)

    lower, new_homes = each_vertex(vertices, renumber, ([ZERO] * vertices, [ZERO] * vertices))
    return Lineup(from_lower_rows(lower), tuple(new_homes), tuple(origins))


def _place(
    recipe: Recipe, neighbours: Sequence[VertexSet], key: rng.Key, per_row: int
) -> list[Count]:
    """Fills the home rows by falling degree, if asked to, and shuffles each row."""
    by_degree, last = recipe.placement != RANDOM, len(neighbours) - 1
    order = _shuffled_order([when(by_degree, last - count(row)) for row in neighbours], key)
    board_rows = [select(recipe.placement == FRONT, last - n, n) // per_row for n in order]
    dealt = _shuffled_order(board_rows, rng.derive(key, 0))
    return select(recipe.placement == EXPLICIT, list(recipe.homes), dealt)


def _shuffled_order(tiers: Sequence[Count], key: rng.Key) -> list[Count]:
    """Each vertex's place when they are sorted by tier, with ties at random."""
    vertices = len(tiers)
    tier_bits = 4 if vertices <= 16 else 5
    lots = [tier << 32 - tier_bits | rng.bits(key, v) >> tier_bits for v, tier in enumerate(tiers)]

    def let_overtake(vertex: Count, places: list[Count]) -> list[Count]:
        """Swaps one vertex with each higher one that has drawn a lower lot."""
        places, lot, place = list(places), pick(lots, vertex), pick(places, vertex)
        for other, is_higher in higher(vertex, vertices):
            overtakes = (lots[other] < lot).astype(np.uint32) & is_higher
            place, places[other] = place + overtakes, places[other] - overtakes
        return put(places, vertex, place)

    return each_vertex(vertices, let_overtake, [np.uint32(v) for v in range(vertices)])
