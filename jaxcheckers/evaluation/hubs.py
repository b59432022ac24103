"""Which pieces hold a side's network together, judged by degrees alone.

Finding what each capture would cut off takes a closure for each piece. This finds the commonest
case: a *leaf* is a piece with one link, and is cut off if its one neighbour, a *hub*, is taken.

Every vertex is treated at once, as one bit of a word. Up to 16 vertices, so is every side: a word
then has the mover's set in its low half, and the opponent's in its high half.
"""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np

from jaxcheckers.game.connectivity import active_links
from jaxcheckers.game.position import Position
from jaxcheckers.networks.graph import lower_rows
from jaxcheckers.support.bits import ZERO, VertexSet, union

_HALF_WORD = 16
_LOW_HALF, _EACH_HALF = np.uint32(0xFFFF), np.uint32(0x10001)


class Structure(NamedTuple):
    """Sets of one side's living vertices, in any of its components."""

    leaves: VertexSet
    thin: VertexSet  # Those with fewer than three links.
    hubs: VertexSet


def structures(position: Position) -> tuple[Structure, Structure]:
    """That of the side to move, and that of its opponent."""
    ours, theirs = position, position.flipped()
    rows = lower_rows(active_links(ours)), lower_rows(active_links(theirs))
    if position.geometry.vertices > _HALF_WORD:
        return _structure(rows[0], ours.living), _structure(rows[1], theirs.living)
    both = _structure(
        [low | high << _HALF_WORD for low, high in zip(*rows, strict=True)],
        ours.living | theirs.living << _HALF_WORD,
    )
    return jax.tree.map(lambda s: s & _LOW_HALF, both), jax.tree.map(
        lambda s: s >> _HALF_WORD, both
    )


def _structure(lower: Sequence[VertexSet], living: VertexSet) -> Structure:
    """From the lower triangle of an adjacency matrix, or of two side by side."""
    rows = [row | column for row, column in zip(lower, _transposed(lower), strict=False)]
    one = two = three = ZERO  # The vertices that are in at least so many living vertices' rows.
    for row in _rows_of(living, rows):
        one, two, three = one | row, two | one & row, three | two & row
    leaves = living & one & ~two
    return Structure(leaves, living & ~three, living & union(_rows_of(leaves, rows)))


def _rows_of(members: VertexSet, rows: Sequence[VertexSet]) -> list[VertexSet]:
    """A matrix in which only the rows of some vertices are left."""
    if len(rows) > _HALF_WORD:
        return [row & -(members >> v & 1) for v, row in enumerate(rows)]
    return [row & (members >> v & _EACH_HALF) * _LOW_HALF for v, row in enumerate(rows)]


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
