"""A position written out square by square, checked on the host."""

import dataclasses
import difflib
import functools
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from jaxcheckers.game.board import BLACK, COLOURS, WHITE, Board, board_of
from jaxcheckers.game.geometry import Geometry, fit
from jaxcheckers.game.position import Position, Side, number_pieces, pack_alive
from jaxcheckers.game.variants import BASE_GAME, Variant, Variants, as_data, check_opponents
from jaxcheckers.networks.graph import from_adjacency, pairs, to_pairs
from jaxcheckers.networks.naming import as_network
from jaxcheckers.support.bits import Bitboard, union
from jaxcheckers.support.columns import take
from jaxcheckers.support.errors import InputError, one_of, shown, whole_number

_VARIANT_KEYS = tuple(field.name for field in dataclasses.fields(Variant))
_TOP_KEYS = ("turn", *COLOURS, "quiet_plies", "board")
_SIDE_KEYS = ("men", "kings", "edges", *_VARIANT_KEYS)
# A side's setting as `match` and `make` take it for one side, such as control_a or cuts_white.
_FOR_ONE_SIDE = re.compile(r"^(black|white)_|_(black|white|a|b)$")


@dataclasses.dataclass(frozen=True)
class SideDiagram:
    """One side. `men` and `kings` map a square to the vertex on it."""

    men: Mapping[int, int]
    kings: Mapping[int, int]
    edges: Sequence[tuple[int, int]]
    variant: Variant = BASE_GAME

    def __post_init__(self) -> None:
        object.__setattr__(self, "edges", _in_order(tuple(map(tuple, self.edges))))

    @property
    def vertices(self) -> int:
        """The size of its network, as far as its pieces and links show it."""
        linked = itertools.chain.from_iterable(self.edges)
        return 1 + max([*self.men.values(), *self.kings.values(), *linked], default=-1)


@functools.lru_cache(maxsize=16)
def _in_order(edges: tuple[tuple[int, int], ...]) -> tuple[tuple[int, int], ...]:
    """One spelling of some links, so that equal networks compare equal."""
    return tuple(sorted({(a, b) if a < b else (b, a) for a, b in edges}))


@dataclasses.dataclass(frozen=True)
class Diagram:
    """A position between moves, with both networks."""

    black: SideDiagram
    white: SideDiagram
    turn: str = "black"
    quiet_plies: int = 0
    board: int = 8

    def __post_init__(self) -> None:
        one_of("turn", self.turn, COLOURS)
        check_opponents(self.black.variant, self.white.variant)
        squares = [
            square for side in self.sides for square in itertools.chain(side.men, side.kings)
        ]
        if (square := _repeated(squares)) is not None:
            raise InputError(f"two pieces stand on square {square}: remove one")
        far_rows = crowning_squares(self.board)
        for colour, side, far_row in zip(COLOURS, self.sides, far_rows, strict=True):
            if (vertex := _repeated([*side.men.values(), *side.kings.values()])) is not None:
                raise InputError(f"two {colour} pieces are vertex {vertex}: number each once")
            for square in side.men:
                if square in far_row:
                    raise InputError(f"the {colour} man on square {square} must be a king there")

    @property
    def sides(self) -> tuple[SideDiagram, SideDiagram]:
        """Black and White."""
        return self.black, self.white

    @property
    def geometry(self) -> Geometry:
        """Its board, with room for a full home of pieces."""
        return Geometry(self.board, board_of(self.board).home)

    def __str__(self) -> str:
        from jaxcheckers.viz import scene

        return str(scene.of_diagram(self))

    def _repr_svg_(self) -> str:
        from jaxcheckers.viz import scene, svg

        return svg.picture([scene.of_diagram(self)])


def _repeated(items: list[int]) -> int | None:
    return None if len(set(items)) == len(items) else max(items, key=items.count)


def crowning_squares(board: int) -> tuple[range, range]:
    """The rows on which Black's men and White's are crowned."""
    squares, per_row = board_of(board).squares, board_of(board).per_row
    return squares[-per_row:], squares[:per_row]


def start_diagram(board: int | None = None, pieces: int | None = None) -> Diagram:
    """The start of plain draughts: by default with a full home, on the smallest board from 8."""
    geometry, _ = fit([as_network("complete")] * 2, board, (pieces, pieces))
    squares, pieces = geometry.board.squares, geometry.vertices
    black, white = (
        SideDiagram({square: v for v, square in enumerate(home)}, {}, pairs(pieces))
        for home in (squares[:pieces], squares[-pieces:])
    )
    return Diagram(black, white, board=geometry.size)


START = start_diagram()


def as_diagram(
    position: Diagram | Mapping[str, Any], variant: Variant = BASE_GAME, board: int = 8
) -> Diagram:
    """Checks a position given as a mapping. Its top level may have keys of the user's own.

    It is on `board`, and a side plays by `variant`, except in what they say for themselves.
    """
    if isinstance(position, Diagram):
        return position
    if not isinstance(position, Mapping):
        hint = ": read a FEN with read_fen" if isinstance(position, str) else ""
        raise InputError(
            f"a position has the keys turn, black and white, not {shown(position)}{hint}"
        )
    for key in position:
        if isinstance(key, str) and key not in _TOP_KEYS:
            _refuse_a_slip(key)
    for key in ("turn", *COLOURS):
        if key not in position:
            raise InputError(f"the position has no {key!r}: it needs turn, black and white")
    turn, squares = position["turn"], board_of(position.get("board", board))
    return Diagram(
        _read_side("black", position["black"], variant, squares),
        _read_side("white", position["white"], variant, squares),
        turn.lower() if isinstance(turn, str) else turn,
        whole_number("quiet_plies", position.get("quiet_plies", 0), 0, 2**31 - 1),
        squares.size,
    )


def to_columns(diagrams: Sequence[Diagram], vertices: int | None = None) -> Position:
    """Diagrams on one board as NumPy columns. They have yet to be settled by the rules."""
    board = board_of(diagrams[0].board)
    vertices = board.home if vertices is None else whole_number("pieces", vertices, 1, board.home)
    geometry, size = Geometry(board.size, vertices), len(diagrams)
    squares = np.zeros((2, board.home, size), int)  # Of each vertex, or 0.
    crowned = np.zeros((2, board.home, size), bool)
    adjacency = np.zeros((2, size, board.home, board.home), bool)
    for i, diagram in enumerate(diagrams):
        for colour, side in enumerate(diagram.sides):
            for square, vertex in itertools.chain(side.men.items(), side.kings.items()):
                squares[colour, vertex, i] = square
                crowned[colour, vertex, i] = square in side.kings
            for low, high in side.edges:
                adjacency[colour, i, high, low] = True
    if squares[:, vertices:].any():
        raise InputError(f"with {vertices} pieces a side, number the vertices below {vertices}")

    def bitboards(squares: np.ndarray) -> list[Bitboard]:
        """For each row of squares, their bitboards."""
        return [take(board.by_square, row) for row in squares]

    white = np.array([diagram.turn == "white" for diagram in diagrams])
    ours, theirs = np.where(white, squares[::-1], squares)
    both = [a | b for a, b in zip(bitboards(ours), bitboards(theirs), strict=True)]
    alive = (squares != 0).mT @ (np.uint32(1) << np.arange(board.home, dtype=np.uint32))
    variants = [side.variant for diagram in diagrams for side in diagram.sides]
    columns = Variants(
        *(
            None if field[0] is None else np.array(field)
            for field in zip(*as_data(variants, board), strict=True)
        )
    )
    sides = (
        Side(
            from_adjacency(adjacency[side, :, :vertices, :vertices]), take(columns, np.s_[side::2])
        )
        for side in (BLACK, WHITE)
    )
    return Position(
        us=union(bitboards(ours)),
        them=union(bitboards(theirs)),
        kings=union(bitboards(np.concatenate(squares * crowned))),
        vertices=number_pieces(both[:vertices], geometry),
        alive=pack_alive(alive[BLACK], alive[WHITE], geometry),
        quiet=np.array([diagram.quiet_plies for diagram in diagrams], np.uint32),
        white=white,
        sides=tuple(sides),
        geometry=geometry,
    )


def from_words(position: Position) -> Diagram:
    """The diagram of one position whose words are on the host."""
    board = position.board
    kings, *planes = (
        set(board.squares_of(plane)) for plane in (position.kings, *position.vertices)
    )

    def written_out(pieces: Bitboard, side: Side) -> SideDiagram:
        numbered = {
            square: sum(1 << b for b, plane in enumerate(planes) if square in plane)
            for square in board.squares_of(pieces)
        }
        men = {square: vertex for square, vertex in numbered.items() if square not in kings}
        crowned = {square: vertex for square, vertex in numbered.items() if square in kings}
        return SideDiagram(men, crowned, to_pairs(side.graph), side.variants.variant(board))

    pieces = (position.them, position.us) if position.white else (position.us, position.them)
    black, white = map(written_out, pieces, position.sides)
    return Diagram(black, white, COLOURS[int(position.white)], int(position.quiet), board.size)


@functools.lru_cache(1024)
def _refuse_a_slip(key: str) -> None:
    """Refuses an unknown key of the top level that is a known one, misplaced or misspelt."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s.-]+", "_", key.strip()).lower()
    setting = _FOR_ONE_SIDE.sub("", words)
    for known in _SIDE_KEYS:
        if _is_near(setting, known):
            raise InputError(
                f"{shown(key)} is at the top level, but {known!r} belongs to a side: move it into"
                " black or white, or rename a key of your own"
            )
    for known in _TOP_KEYS:
        if _is_near(words, known):
            raise InputError(
                f"unknown key {shown(key)}: write {known!r}, or rename a key of your own"
            )


def _is_near(word: str, known: str) -> bool:
    """Whether a word is a known key, but for one typing error in every five letters or so.

    The shortest keys are one letter away from ordinary words ("mean", "rings", "while"), so a
    letter that they do not have makes another word.
    """
    if word in (known + "s", known.removesuffix("_plies")) or sorted(word) == sorted(known):
        return True
    if len(known) <= 5 and set(word) - set(known):
        return False
    return difflib.SequenceMatcher(None, word, known).ratio() >= 0.8


def _read_side(colour: str, side: Any, variant: Variant, board: Board) -> SideDiagram:
    if not isinstance(side, Mapping) or "edges" not in side:
        raise InputError(f"{colour} needs men, kings and edges, not {shown(side)}")
    for key in side:
        one_of(f"key of {colour}", key, _SIDE_KEYS)
    variant = dataclasses.replace(
        variant, **{key: side[key] for key in _VARIANT_KEYS if key in side}
    )
    men, kings = (
        _pieces(f"{colour}'s {kind}", side.get(kind, {}), board) for kind in ("men", "kings")
    )
    return SideDiagram(men, kings, _edges(colour, side["edges"], board.home), variant)


def _pieces(name: str, pieces: Any, board: Board) -> dict[int, int]:
    if not isinstance(pieces, Mapping):
        raise InputError(f"{name} must map squares to vertices, not {shown(pieces)}")
    placed = {}
    for key, vertex in pieces.items():
        number = (
            int(key) if isinstance(key, str) and key.strip().isdecimal() and len(key) < 9 else key
        )
        square = whole_number(f"a square of {name}", number, 1, len(board.squares))
        if square in placed:
            raise InputError(f"two pieces stand on square {square}: remove one")
        placed[square] = whole_number(f"a vertex of {name}", vertex, 0, board.home - 1)
    return placed


def _edges(colour: str, edges: Any, vertices: int) -> list[tuple[int, int]]:
    try:
        ends = [(a, b) for a, b in edges]
    except (TypeError, ValueError):
        raise InputError(
            f"{colour}'s edges must be pairs of vertices, not {shown(edges)}"
        ) from None
    name, last = f"an end of {colour}'s edges", vertices - 1
    ends = [(whole_number(name, a, 0, last), whole_number(name, b, 0, last)) for a, b in ends]
    for a, b in ends:
        if a == b:
            raise InputError(f"{colour}'s vertex {a} is linked to itself: remove that edge")
    return ends
