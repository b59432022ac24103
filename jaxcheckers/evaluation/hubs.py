"""Which pieces hold a side's largest component together, judged by degrees alone.

Finding what each capture would cut off takes a closure for each piece. A piece's *load* stands in
for that: it counts 3 for each neighbour that has no other link, and 1 for each that has one other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxcheckers.game.connectivity import active_links
from jaxcheckers.game.position import Position, vertex_squares, vertices_on
from jaxcheckers.networks.graph import Graph, lower_rows, vertex_bit
from jaxcheckers.support.bits import (
    ZERO,
    Bitboard,
    Count,
    VertexSet,
    count,
    has,
    select,
    total,
    union,
    when,
)


class Hub(NamedTuple):
    """A piece on which others depend."""

    load: Count
    square: Bitboard  # Empty if the load is 0.


class Structure(NamedTuple):
    """The shape of a largest component."""

    links: Count
    leaves: Count  # Pieces with one link.
    thin: Count  # Pieces with one link or two.
    hubs: tuple[Hub, Hub]  # The two greatest loads. Among equals the lower vertex comes first.

    def load_on(self, squares: Bitboard) -> Count:
        """The load of those hubs that stand on some squares."""
        return total(when(has(hub.square, squares), hub.load) for hub in self.hubs)


def structure(position: Position) -> Structure:
    """That of the side to move."""
    members = vertices_on(position, position.connected)
    rows = [
        when(has(members, vertex_bit(v)), row & members)
        for v, row in enumerate(_neighbours(active_links(position)))
    ]
    degrees = list(map(count, rows))
    leaves = union(when(degree == 1, vertex_bit(v)) for v, degree in enumerate(degrees))
    thin = members & union(when(degree < 3, vertex_bit(v)) for v, degree in enumerate(degrees))

    first = second = Hub(ZERO, position.us & ZERO)
    for row, square in zip(rows, vertex_squares(position), strict=True):
        hub = Hub(2 * count(row & leaves) + count(row & thin), square)
        second = select(hub.load > second.load, hub, second)
        first, second = select(hub.load > first.load, (hub, first), (first, second))
    return Structure(total(degrees) >> 1, count(leaves), count(thin), (first, second))


def _neighbours(graph: Graph) -> list[VertexSet]:
    """The whole rows of the adjacency matrix, of which a graph keeps the lower triangle."""
    lower = lower_rows(graph)
    return [row | column for row, column in zip(lower, _transposed(lower), strict=False)]


def _transposed(rows: Sequence[VertexSet]) -> list[VertexSet]:
    """A matrix of bits, transposed by swapping the corners of ever larger blocks."""
    levels = (len(rows) - 1).bit_length()
    rows = [*rows, *[ZERO] * (2**levels - len(rows))]
    for half in (2**level for level in range(levels)):
        low_halves = np.uint32((2**32 - 1) // (2**half + 1))
        for top in (v for v in range(len(rows)) if not v & half):
            change = (rows[top] >> half ^ rows[top + half]) & low_halves
            rows[top], rows[top + half] = rows[top] ^ change << half, rows[top + half] ^ change
    return rows
