"""Drawing one side's set-up: its links, its vertex numbers and its home squares."""

import numbers
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.networks import rows
from jaxcheckers.networks.families import draw_graph
from jaxcheckers.networks.graph import Graph
from jaxcheckers.networks.rows import Rows
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ZERO, Count, Word, count, divide, pick, select, total, when
from jaxcheckers.support.errors import InputError, shown

RANDOM, BACK, FRONT, EXPLICIT = (np.uint32(code) for code in range(4))
PLACEMENTS = {"random": RANDOM, "back": BACK, "front": FRONT}
NO_HOME = np.uint32(255)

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

    def widened(self, vertices: int) -> "Lineup":
        """The lineup in a game that has room for more vertices. Those have `NO_HOME`."""
        homes = (*self.homes, *[NO_HOME] * (vertices - len(self.homes)))
        return Lineup(self.graph.widened(vertices), homes, ())


def draw_lineup(recipe: Recipe, key: rng.Key, per_row: int) -> Lineup:
    """Draws a side, and renumbers it at random so that ties between components are fair."""
    neighbours = draw_graph(recipe.family, recipe.graph, recipe.random_links, rng.derive(key, 0))
    homes = _place(recipe, neighbours, rng.derive(key, 1), per_row)
    origins = _shuffled_order([ZERO] * len(homes), rng.derive(key, 2))
    graph = rows.renumbered(neighbours, origins)
    homes = rows.for_each(lambda _, origin: pick(homes, origin), origins)
    return Lineup(graph, tuple(homes), tuple(origins))


def _place(recipe: Recipe, neighbours: Rows, key: rng.Key, per_row: int) -> list[Count]:
    """Fills the home rows by falling degree, if asked to, and shuffles each row."""
    by_degree, last = recipe.placement != RANDOM, len(neighbours) - 1
    order = _shuffled_order([when(by_degree, last - count(row)) for row in neighbours], key)
    board_rows = [divide(select(recipe.placement == FRONT, last - n, n), per_row)[0] for n in order]
    dealt = _shuffled_order(board_rows, rng.derive(key, 0))
    return select(recipe.placement == EXPLICIT, list(recipe.homes), dealt)


def _shuffled_order(tiers: list[Count], key: rng.Key) -> list[Count]:
    """Each vertex's place when they are sorted by tier, with ties at random."""
    tier_bits = 4 if len(tiers) < 16 else 5
    lots = [tier << 32 - tier_bits | rng.bits(key, v) >> tier_bits for v, tier in enumerate(tiers)]

    def place(vertex: Count, own: Word) -> Count:
        """The number of lower lots. Of two that are equal, the lower vertex's comes first."""
        bars = (own + (other < vertex).astype(np.uint32) for other in rows.numbers(len(lots)))
        return total((lot < bar).astype(np.uint32) for lot, bar in zip(lots, bars, strict=True))

    return rows.for_each(place, lots)
