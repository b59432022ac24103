"""A position written out square by square, checked on the host."""

import dataclasses
import difflib
import functools
import itertools
import operator
import re
from collections.abc import Mapping, Sequence
from typing import Any

import jax
import numpy as np

from jaxcheckers.game.board import BLACK, COLOURS, SQUARES, WHITE, bit_of, squares_of
from jaxcheckers.game.position import Position, Side, number_pieces
from jaxcheckers.game.variants import BASE_GAME, Variant, Variants, traits
from jaxcheckers.networks.graph import PAIRS, VERTICES, from_adjacency, to_pairs
from jaxcheckers.support.errors import InputError, one_of, shown, whole_number

CROWNING_SQUARES = (SQUARES[-4:], SQUARES[:4])
_VARIANT_KEYS = tuple(field.name for field in dataclasses.fields(Variant))
_TOP_KEYS = ("turn", *COLOURS, "quiet_plies")
_SIDE_KEYS = ("men", "kings", "edges", *_VARIANT_KEYS)
# A side's setting as `match` and `make` take it for one side, such as control_a or cuts_white.
_FOR_ONE_SIDE = re.compile(r"^(black|white)_|_(black|white|a|b)$")
_BITBOARDS = {square: 1 << bit_of(square) for square in SQUARES}


@dataclasses.dataclass(frozen=True)
class SideDiagram:
    """One side. `men` and `kings` map a square to the vertex on it."""

    men: Mapping[int, int]
    kings: Mapping[int, int]
    edges: Sequence[tuple[int, int]] = PAIRS
    variant: Variant = BASE_GAME

    def __post_init__(self) -> None:
        if self.edges is not PAIRS:  # One spelling, so that equal networks compare equal.
            edges = {(a, b) if a < b else (b, a) for a, b in self.edges}
            object.__setattr__(self, "edges", tuple(sorted(edges)))


@dataclasses.dataclass(frozen=True)
class Diagram:
    """A position between moves, with both networks."""

    black: SideDiagram
    white: SideDiagram
    turn: str = "black"
    quiet_plies: int = 0

    def __post_init__(self) -> None:
        one_of("turn", self.turn, COLOURS)
        armies = (self.black, self.white)
        squares = [square for army in armies for square in itertools.chain(army.men, army.kings)]
        if (square := _repeated(squares)) is not None:
            raise InputError(f"two pieces stand on square {square}: remove one")
        for colour, army, far_row in zip(COLOURS, armies, CROWNING_SQUARES, strict=True):
            if (vertex := _repeated([*army.men.values(), *army.kings.values()])) is not None:
                raise InputError(f"two {colour} pieces are vertex {vertex}: number each once")
            for square in army.men:
                if square in far_row:
                    raise InputError(f"the {colour} man on square {square} must be a king there")

    def __str__(self) -> str:
        from jaxcheckers.game.state import from_position

        return str(from_position(self))

    def _repr_svg_(self) -> str:
        from jaxcheckers.game.state import from_position

        return from_position(self).to_svg()


def _repeated(items: list[int]) -> int | None:
    return None if len(set(items)) == len(items) else max(items, key=items.count)


START = Diagram(
    SideDiagram({square: square - 1 for square in range(1, 13)}, {}),
    SideDiagram({square: square - 21 for square in range(21, 33)}, {}),
)


def as_diagram(position: Diagram | Mapping[str, Any], variant: Variant = BASE_GAME) -> Diagram:
    """Checks a position given as a mapping. Its top level may have keys of the user's own.

    A side plays by `variant`, except in what it says for itself.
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
    turn = position["turn"]
    return Diagram(
        _army("black", position["black"], variant),
        _army("white", position["white"], variant),
        turn.lower() if isinstance(turn, str) else turn,
        whole_number("quiet_plies", position.get("quiet_plies", 0), 0, 2**31 - 1),
    )


def to_columns(diagrams: Sequence[Diagram]) -> Position:
    """Diagrams as NumPy columns. The positions have yet to be settled by the rules."""
    size = len(diagrams)
    squares = np.zeros((2, VERTICES, size), np.uint32)
    kings = np.zeros(size, np.uint32)
    adjacency = np.zeros((2, size, VERTICES, VERTICES), bool)
    for i, diagram in enumerate(diagrams):
        for side, army in (BLACK, diagram.black), (WHITE, diagram.white):
            for square, vertex in itertools.chain(army.men.items(), army.kings.items()):
                squares[side, vertex, i] = _BITBOARDS[square]
            kings[i] |= sum(_BITBOARDS[square] for square in army.kings)
            for a, b in army.edges:
                adjacency[side, i, max(a, b), min(a, b)] = True

    white = np.array([diagram.turn == "white" for diagram in diagrams])
    pieces = np.bitwise_or.reduce(squares, 1)
    living = (squares != 0).astype(np.uint32) << np.arange(VERTICES, dtype=np.uint32)[:, None]
    alive = np.bitwise_or.reduce(living, 1)
    variants = [army.variant for diagram in diagrams for army in (diagram.black, diagram.white)]
    columns = [
        None if field[0] is None else np.array(field)
        for field in zip(*traits(variants), strict=True)
    ]
    sides = (
        Side(
            from_adjacency(adjacency[side]),
            Variants(*jax.tree.map(operator.itemgetter(np.s_[side::2]), columns)),
        )
        for side in (BLACK, WHITE)
    )
    return Position(
        us=np.where(white, pieces[WHITE], pieces[BLACK]),
        them=np.where(white, pieces[BLACK], pieces[WHITE]),
        kings=kings,
        vertices=number_pieces(list(squares[BLACK] | squares[WHITE])),
        alive=alive[BLACK] | alive[WHITE] << 16,
        quiet=np.array([diagram.quiet_plies for diagram in diagrams], np.uint32),
        white=white,
        sides=tuple(sides),
    )


def from_words(position: Position) -> Diagram:
    """The diagram of one position whose words are on the host."""
    planes, kings = list(map(int, position.vertices)), int(position.kings)

    def army(pieces: int, side: Side) -> SideDiagram:
        men, crowned = (
            {
                square: sum(1 << b for b, plane in enumerate(planes) if plane & _BITBOARDS[square])
                for square in squares_of(pieces & kind)
            }
            for kind in (~kings, kings)
        )
        return SideDiagram(men, crowned, to_pairs(side.graph), side.traits.variant())

    pieces = (position.them, position.us) if position.white else (position.us, position.them)
    black, white = map(army, map(int, pieces), position.sides)
    return Diagram(black, white, COLOURS[int(position.white)], int(position.quiet))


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


def _army(colour: str, side: Any, variant: Variant) -> SideDiagram:
    if not isinstance(side, Mapping) or "edges" not in side:
        raise InputError(f"{colour} needs men, kings and edges, not {shown(side)}")
    for key in side:
        one_of(f"key of {colour}", key, _SIDE_KEYS)
    variant = dataclasses.replace(
        variant, **{key: side[key] for key in _VARIANT_KEYS if key in side}
    )
    men, kings = (_pieces(f"{colour}'s {kind}", side.get(kind, {})) for kind in ("men", "kings"))
    return SideDiagram(men, kings, _edges(colour, side["edges"]), variant)


def _pieces(name: str, pieces: Any) -> dict[int, int]:
    if not isinstance(pieces, Mapping):
        raise InputError(f"{name} must map squares to vertices, not {shown(pieces)}")
    placed = {}
    for key, vertex in pieces.items():
        number = (
            int(key) if isinstance(key, str) and key.strip().isdecimal() and len(key) < 9 else key
        )
        square = whole_number(f"a square of {name}", number, 1, 32)
        if square in placed:
            raise InputError(f"two pieces stand on square {square}: remove one")
        placed[square] = whole_number(f"a vertex of {name}", vertex, 0, VERTICES - 1)
    return placed


def _edges(colour: str, edges: Any) -> list[tuple[int, int]]:
    try:
        pairs = [(a, b) for a, b in edges]
    except (TypeError, ValueError):
        raise InputError(
            f"{colour}'s edges must be pairs of vertices, not {shown(edges)}"
        ) from None
    name, last = f"an end of {colour}'s edges", VERTICES - 1
    pairs = [(whole_number(name, a, 0, last), whole_number(name, b, 0, last)) for a, b in pairs]
    for a, b in pairs:
        if a == b:
            raise InputError(f"{colour}'s vertex {a} is linked to itself: remove that edge")
    return pairs
