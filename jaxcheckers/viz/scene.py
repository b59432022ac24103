"""What a picture of a position shows, and the picture as text.

`scenes_of` asks the engine. Everything that draws or describes a position needs only its `Scene`.
"""

import dataclasses
import math
from collections.abc import Iterator, Sequence

import jax
import numpy as np

from jaxcheckers.game import rules
from jaxcheckers.game.board import COLOURS, Board, board_of
from jaxcheckers.game.connectivity import active_links
from jaxcheckers.game.diagram import Diagram, SideDiagram, from_words
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.state import from_position
from jaxcheckers.game.variants import Variant
from jaxcheckers.networks.graph import to_pairs
from jaxcheckers.viz.words import SIDES, counted

_MOST_OF_A_BATCH = 8
_FEWEST_ROWS = 256  # Positions are padded, so that nearly all games share one compiled program.

Link = tuple[int, int]  # Two vertices, the lower first.


@dataclasses.dataclass(frozen=True)
class SideView:
    """One side, as it is drawn. Its sets hold living vertices, or links between them."""

    variant: Variant
    squares: dict[int, int]  # Where each living vertex stands.
    kings: frozenset[int]
    main_group: frozenset[int]  # The largest component.
    mobile: frozenset[int]
    links: frozenset[Link]  # Those that are in range.
    out_of_range: frozenset[Link]
    is_complete: bool  # Whether it has every link at any range, so that links say nothing.

    @property
    def stock(self) -> str:
        """What it has left of spare links and cuts, or nothing."""
        left = {"spare links": self.variant.spare_links, "cuts": self.variant.cuts}
        return "".join(f", {name} {number}" for name, number in left.items() if number)

    def standing(self, vertex: int) -> str:
        """`main`, `cut-off`, or `stray` for a piece that may move outside the main group."""
        if vertex in self.main_group:
            return "main"
        return "stray" if vertex in self.mobile else "cut-off"


@dataclasses.dataclass(frozen=True)
class Scene:
    """One position, with what the rules make of it."""

    board: int  # The squares along one edge.
    sides: tuple[SideView, ...]  # Black's and White's.
    turn: int  # 0 for Black and 1 for White.
    score: float | None  # Black's, if the game is over.
    status: str  # Whose turn it is, or how the game ended.

    def __str__(self) -> str:
        marks = dict.fromkeys(board_of(self.board).squares, ".")
        for colour, view in zip(COLOURS, self.sides, strict=True):
            for vertex, square in view.squares.items():
                mark = f"{colour[0].upper() if vertex in view.kings else colour[0]}{vertex}"
                marks[square] = mark if vertex in view.mobile else f"({mark})"
        rows = [["     "] * self.board for _ in range(self.board)]
        for square, mark in marks.items():
            x, y = cell(square, self.board)
            rows[y][x] = mark.center(5)
        across = self.board // 2
        lines = [
            f"{across * y + 1:2} |{''.join(row)}| {across * (y + 1)}" for y, row in enumerate(rows)
        ]
        lines.append(f"{self.status}. Capitals are kings; pieces in brackets are cut off.")
        lines += (
            f"{side}: largest component {len(view.main_group)}{view.stock}; {_listed(view)}"
            for side, view in zip(SIDES, self.sides, strict=True)
        )
        return "\n".join(lines)


def _listed(view: SideView) -> str:
    if view.links and len(view.links) == math.comb(len(view.squares), 2):
        return "all pairs linked"
    return "links " + (" ".join(f"{a}-{b}" for a, b in sorted(view.links)) or "none")


def cell(square: int, board: int) -> tuple[int, int]:
    """A square's column and row in the usual diagram, which has Black at the top."""
    row, column = board_of(board).coordinates(square)
    return board - 1 - column, row


def of_diagram(diagram: Diagram) -> Scene:
    """The scene of a position that is given outright, under the default rules."""
    state = from_position(diagram)
    return first_few(state.position, state.rules)[0]


def first_few(position: Position, options: Rules) -> list[Scene]:
    """The scene of a position, or those of the first few of a batch."""
    columns = jax.tree.map(lambda leaf: np.ravel(leaf)[:_MOST_OF_A_BATCH], position)
    return list(scenes_of(columns, options))


def scenes_of(positions: Position, options: Rules, start: Diagram | None = None) -> Iterator[Scene]:
    """The scenes of positions that are NumPy columns. If they are of one game, give its `start`."""
    size = len(positions.white)
    rows = max(_FEWEST_ROWS, 1 << (size - 1).bit_length())
    padded = jax.tree.map(lambda column: np.resize(column, rows), positions)
    facts = jax.device_get((positions, _facts(padded, options)))
    for row in range(size):
        position, (lost, over, by_turn) = jax.tree.map(lambda column, i=row: column[i], facts)
        diagram = from_words(position)
        board, whole = position.board, start or diagram
        pieces = [side.vertices for side in whole.sides]
        turn = COLOURS.index(diagram.turn)
        by_colour = by_turn[::-1] if turn else by_turn
        sides = tuple(map(_view, [board] * 2, diagram.sides, pieces, by_colour))
        score = float(turn) if lost else 0.5 if over else None
        yield Scene(
            board.size, sides, turn, score, _status(sides, turn, score, diagram.quiet_plies)
        )


@jax.jit
def _facts(position: Position, options: Rules) -> tuple[jax.Array, jax.Array, list[tuple]]:
    sides = [
        (rules.mobile(side), side.connected & side.us, active_links(side))
        for side in (position, position.flipped())
    ]
    return rules.is_lost(position), rules.is_over(position, options), sides


def _view(board: Board, side: SideDiagram, pieces: int, facts: Sequence) -> SideView:
    mobile, connected, active = facts
    vertex_on = {**side.men, **side.kings}
    squares = {vertex: square for square, vertex in vertex_on.items()}
    living = frozenset((a, b) for a, b in side.edges if a in squares and b in squares)
    links = living.intersection(to_pairs(active))
    return SideView(
        variant=side.variant,
        squares=squares,
        kings=frozenset(side.kings.values()),
        main_group=frozenset(vertex_on[square] for square in board.squares_of(connected)),
        mobile=frozenset(vertex_on[square] for square in board.squares_of(mobile)),
        links=links,
        out_of_range=living - links,
        is_complete=len(side.edges) >= math.comb(pieces, 2) and side.variant.link_range is None,
    )


def _status(sides: Sequence[SideView], turn: int, score: float | None, quiet_plies: int) -> str:
    if score is None:
        return f"{SIDES[turn]} to move"
    if score == 0.5:
        return f"Drawn after {counted(quiet_plies, 'ply', 'plies')} with no capture"
    lacking = "move" if sides[turn].squares else "pieces"
    return f"{SIDES[1 - turn]} wins: {SIDES[turn]} has no {lacking}"
