"""FEN, the standard one-line form of a plain draughts position."""

import re
from collections.abc import Mapping
from typing import Any

from jaxcheckers.game.board import COLOURS, Board, board_of
from jaxcheckers.game.diagram import Diagram, SideDiagram, as_diagram, crowning_squares
from jaxcheckers.game.state import State
from jaxcheckers.game.variants import BASE_GAME, Variant
from jaxcheckers.networks.graph import pairs
from jaxcheckers.support.errors import InputError, shown

_FEN = re.compile(r"([BW])((?::[BW][^:]*?)+)(?::H[0-9]+)?(?::F[0-9]+)?\.?")
_PIECES = re.compile(r"(K?)([0-9]{1,4})(?:-([0-9]{1,4}))?")
_SQUARES = board_of(8).squares  # Only the board of 8 is ever lettered, or turned.
_LETTERED = {
    f"{'hgfedcba'[column]}{8 - row}": square
    for square, (row, column) in zip(_SQUARES, map(board_of(8).coordinates, _SQUARES), strict=True)
}

_Pieces = tuple[dict[int, int], dict[int, int]]  # Men and kings, as a `SideDiagram` has them.


def read_fen(text: str, variant: Variant = BASE_GAME, *, board: int = 8) -> Diagram:
    """The position of a FEN such as `B:W21,K22:B1-4`, with every pair of pieces linked."""
    return _diagram(*_parse(text, board_of(board)), board_of(board), variant)


def read_loose_fen(text: str, board: int = 8, *, turned: bool = False) -> tuple[Diagram, list[str]]:
    """Like `read_fen`, but a man on its crowning row is read as a king, with a note of it.

    If the board is `turned`, the FEN calls the side that moves first White, and numbers the squares
    from the other end.
    """
    (sides, turn), notes = _parse(text, board_of(board)), []
    if turned:
        turn = COLOURS[turn == "black"]
        sides = [(_turned(men), _turned(kings)) for men, kings in reversed(sides)]
    for colour, (men, kings), far_row in zip(COLOURS, sides, crowning_squares(board), strict=True):
        for square in sorted(men.keys() & far_row):
            kings[square] = men.pop(square)
            notes.append(f"the {colour} man on square {square} is on its last row: read as a king")
    return _diagram(sides, turn, board_of(board)), notes


def write_fen(position: State | Diagram | Mapping[str, Any]) -> str:
    """The FEN of a position. It has no room for networks, or for the board's size."""
    position = position.diagram() if isinstance(position, State) else as_diagram(position)

    def pieces(side: SideDiagram) -> str:
        squares = sorted([*side.men, *side.kings])
        return ",".join(f"K{square}" if square in side.kings else str(square) for square in squares)

    return f"{position.turn[0].upper()}:W{pieces(position.white)}:B{pieces(position.black)}"


def is_fen(text: str) -> bool:
    """Whether a text begins as a FEN does."""
    return re.match(r"[BW]:[BW]", _bare(text[:99])) is not None


def numbered(text: str, *, turned: bool = False) -> str:
    """A move or a FEN with numbers for squares such as e3. White sits on the first rank.

    If the board is `turned`, Black does. A light square is left as it is.
    """

    def number(name: re.Match[str]) -> str:
        square = _LETTERED.get(name[0].lower())
        return name[0] if square is None else str(len(_SQUARES) + 1 - square if turned else square)

    return re.sub("[a-hA-H][1-8]", number, text)


def _turned(pieces: dict[int, int]) -> dict[int, int]:
    return {len(_SQUARES) + 1 - square: vertex for square, vertex in pieces.items()}


def _bare(text: str) -> str:
    """Without spaces, quotes or a PDN tag round it, and with Red called Black."""
    text = "".join(text.upper().split()).removeprefix("[FEN").removesuffix("]")
    return text.strip("\"'").replace("R", "B")


def _diagram(
    sides: list[_Pieces], turn: str, board: Board, variant: Variant = BASE_GAME
) -> Diagram:
    black, white = (SideDiagram(men, kings, pairs(board.home), variant) for men, kings in sides)
    return Diagram(black, white, turn, board=board.size)


def _parse(text: str, board: Board) -> tuple[list[_Pieces], str]:
    """A side's pieces may be listed in several sections, or in none if it has none."""
    parts = isinstance(text, str) and _FEN.fullmatch(_bare(text))
    if not parts:
        raise InputError(f"{shown(text)} is not a FEN: write it like B:W21,22,K23:B1,2,K3")
    sections = parts[2].split(":")[1:]
    lists = {letter: [x[1:] for x in sections if x[0] == letter] for letter in "BW"}
    sides = [_pieces(colour, ",".join(lists[colour[0].upper()]), board) for colour in COLOURS]
    return sides, "black" if parts[1] == "B" else "white"


def _pieces(colour: str, text: str, board: Board) -> _Pieces:
    men: dict[int, int] = {}
    kings: dict[int, int] = {}
    last = board.squares[-1]
    for item in filter(None, text.split(",")):
        piece = _PIECES.fullmatch(numbered(item) if board.size == 8 else item)
        if not piece or not 1 <= int(piece[2]) <= int(piece[3] or piece[2]) <= last:
            raise InputError(
                f"{shown(item)} in the FEN is no square: use 1 to {last}, K5 or 1-4 on the board"
                f" of {board.size}"
            )
        for square in range(int(piece[2]), int(piece[3] or piece[2]) + 1):
            if square in men or square in kings:
                raise InputError(f"two pieces stand on square {square}: remove one")
            (kings if piece[1] else men)[square] = len(men) + len(kings)
    if (pieces := len(men) + len(kings)) > board.home:
        raise InputError(f"{colour} has {pieces} pieces in the FEN: {board.home} is the most")
    return men, kings
