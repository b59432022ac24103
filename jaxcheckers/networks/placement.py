"""Drawing one side's set-up: its links, its vertex numbers and its home squares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxcheckers.networks.families import draw_graph
from jaxcheckers.networks.graph import PAIRS, VERTICES, Graph, from_pairs, rows
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Word, count, has, pick, select, when

RANDOM, BACK, FRONT, EXPLICIT = (np.uint32(code) for code in range(4))
PLACEMENTS = {"random": RANDOM, "back": BACK, "front": FRONT}


class Recipe(NamedTuple):
    """How to draw one side. It is all data, so no new network is a new program."""

    graph: Graph  # The links that are given.
    random_links: Word  # The number of links to draw, where none is given.
    placement: Word  # RANDOM, BACK, FRONT or EXPLICIT.
    homes: tuple[Word, ...]  # For EXPLICIT: each vertex's home, from 0 to 11, baseline first.
    family: Word = None  # What `draw_graph` makes of the links.


class Lineup(NamedTuple):
    """One side as drawn. All but `origins` is in the new vertex numbers."""

    graph: Graph
    homes: tuple[Word, ...]
    origins: tuple[Word, ...]  # The number that each vertex had in the recipe.


def draw_lineup(recipe: Recipe, key: rng.Key) -> Lineup:
    """Draws a side, and renumbers it at random so that ties between components are fair."""
    graph = draw_graph(recipe.family, recipe.graph, recipe.random_links, rng.derive(key, 0))
    neighbours = rows(graph)
    homes = _place(recipe, neighbours, rng.derive(key, 1))
    origins = _shuffled_order([ZERO] * VERTICES, rng.derive(key, 2))

    together = [row | home << 16 for row, home in zip(neighbours, homes, strict=True)]
    moved = [pick(together, origin) for origin in origins]
    old_bits = [ONE << origin for origin in origins]
    renumbered = from_pairs([has(moved[i], old_bits[j]) for i, j in PAIRS])
    return Lineup(renumbered, tuple(word >> 16 for word in moved), origins)


def _place(recipe: Recipe, neighbours: Sequence[Word], key: rng.Key) -> tuple[Word, ...]:
    """Fills the three home rows by falling degree, if asked to, and shuffles each row."""
    by_degree = recipe.placement != RANDOM
    order = _shuffled_order([when(by_degree, 11 - count(row)) for row in neighbours], key)
    board_rows = [select(recipe.placement == FRONT, 2 - (n >> 2), n >> 2) for n in order]
    tiers = select(recipe.placement == EXPLICIT, list(recipe.homes), board_rows)
    return _shuffled_order(tiers, rng.derive(key, 0))


def _shuffled_order(tiers: Sequence[Word], key: rng.Key) -> tuple[Word, ...]:
    """Each vertex's place when they are sorted by tier, from 0 to 15, with ties at random."""
    lots = [tier << 28 | rng.bits(key, v) >> 4 for v, tier in enumerate(tiers)]
    places: list[Word] = [np.uint32(v) for v in range(VERTICES)]
    for i, j in PAIRS:
        overtakes = (lots[j] < lots[i]).astype(np.uint32)
        places[i], places[j] = places[i] + overtakes, places[j] - overtakes
    return tuple(places)
