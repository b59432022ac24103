"""What a picture of a position shows, and the picture as text."""

import dataclasses
from collections.abc import Iterator, Sequence

import jax
import numpy as np

from jaxcheckers.game import rules
from jaxcheckers.game.board import COLOURS, SQUARES, coordinates, squares_of
from jaxcheckers.game.connectivity import active_links
from jaxcheckers.game.diagram import Diagram, SideDiagram, from_words
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.networks.graph import PAIRS, to_pairs

_MOST_OF_A_BATCH = 8


@dataclasses.dataclass(frozen=True)
class SideView:
    """One side, as it is drawn. Links are pairs of vertices, and join living pieces."""

    army: SideDiagram
    squares: dict[int, int]  # Where each living vertex stands.
    mobile: list[int]  # Squares.
    largest: int  # The pieces in its largest component.
    links: list[tuple[int, int]]
    out_of_range: list[tuple[int, int]]

    @property
    def stock(self) -> str:
        """What it has left of spare links and cuts, or nothing."""
        left = {"spare links": self.army.variant.spare_links, "cuts": self.army.variant.cuts}
        return "".join(f", {name} {number}" for name, number in left.items() if number)


@dataclasses.dataclass(frozen=True)
class Scene:
    """One position, with what the rules make of it."""

    diagram: Diagram
    camps: tuple[SideView, ...]  # Black's and White's.
    status: str  # Whose turn it is, or how the game ended.

    def __str__(self) -> str:
        cells = [["     "] * 8 for _ in range(8)]
        marks = dict.fromkeys(SQUARES, ".")
        for colour, camp in zip(COLOURS, self.camps, strict=True):
            for vertex, square in camp.squares.items():
                mark = f"{colour[0].upper() if square in camp.army.kings else colour[0]}{vertex}"
                marks[square] = mark if square in camp.mobile else f"({mark})"
        for square, mark in marks.items():
            x, y = cell(square)
            cells[y][x] = mark.center(5)
        lines = [f"{4 * y + 1:2} |{''.join(row)}| {4 * y + 4}" for y, row in enumerate(cells)]
        lines.append(f"{self.status}. Capitals are kings; pieces in brackets are cut off.")
        for colour, camp in zip(COLOURS, self.camps, strict=True):
            lines.append(f"{colour.title()}: largest component {camp.largest}{camp.stock}; ")
            lines[-1] += _listed(camp)
        return "\n".join(lines)


def _listed(camp: SideView) -> str:
    if camp.links and len(camp.links) == sum(set(pair) <= camp.squares.keys() for pair in PAIRS):
        return "all pairs linked"
    return "links " + (" ".join(f"{a}-{b}" for a, b in camp.links) or "none")


def cell(square: int) -> tuple[int, int]:
    """A square's column and row in the usual diagram, which has Black at the top."""
    row, column = coordinates(square)
    return 7 - column, row


def first_few(position: Position, options: Rules) -> list[Scene]:
    """The scene of a position, or those of the first few of a batch."""
    columns = jax.tree.map(lambda leaf: np.ravel(leaf)[:_MOST_OF_A_BATCH], position)
    return list(scenes(columns, options))


def scenes(positions: Position, options: Rules) -> Iterator[Scene]:
    """The scenes of positions that are NumPy columns."""
    size = len(positions.us)
    padded = jax.tree.map(lambda x: np.resize(x, 1 << (size - 1).bit_length()), positions)
    facts = jax.device_get((positions, _facts(padded, options)))
    for row in range(size):
        position, (lost, over, sides) = jax.tree.map(lambda column, i=row: column[i], facts)
        diagram = from_words(position)
        sides = sides[::-1] if position.white else sides
        camps = tuple(map(_camp, (diagram.black, diagram.white), sides))
        yield Scene(diagram, camps, _status(position, lost, over))


@jax.jit
def _facts(position: Position, options: Rules) -> tuple[jax.Array, jax.Array, list[tuple]]:
    sides = [
        (rules.mobile(side), side.connected & side.us, active_links(side))
        for side in (position, position.flipped())
    ]
    return rules.is_lost(position), rules.is_over(position, options), sides


def _camp(army: SideDiagram, facts: Sequence) -> SideView:
    mobile, connected, active = facts
    squares = {vertex: square for square, vertex in {**army.men, **army.kings}.items()}
    living = {(a, b) for a, b in army.edges if a in squares and b in squares}
    links = living.intersection(to_pairs(active))
    largest = len(squares_of(connected))
    return SideView(
        army, squares, squares_of(mobile), largest, sorted(links), sorted(living - links)
    )


def _status(position: Position, lost: bool, over: bool) -> str:
    mover, other = (COLOURS[int(side)].title() for side in (position.white, ~position.white))
    if lost:
        return f"{other} wins: {mover} has no {'move' if position.us else 'pieces'}"
    return f"Drawn after {position.quiet} plies with no capture" if over else f"{mover} to move"
