"""Files of positions: JSON Lines, or one FEN on each line."""

import collections
import json
import re
from typing import Any

from jaxcheckers.formats.fen import is_fen, read_fen
from jaxcheckers.game.diagram import Diagram, as_diagram
from jaxcheckers.game.variants import BASE_GAME, Variant
from jaxcheckers.networks.placement import check_board
from jaxcheckers.support.errors import InputError, located
from jaxcheckers.support.parsing import short_int, without_repeats
from jaxcheckers.support.reading import read_text
from jaxcheckers.support.writing import PathLike

_NOT_SPACE = re.compile(r"\S")


def read_positions(
    path: PathLike, variant: Variant = BASE_GAME, *, board: int = 8
) -> list[Diagram]:
    """The positions of a file. They may also be spread over lines, or stand in a JSON list.

    They are on `board`, and a side plays by `variant`, except in what they say for themselves.
    """
    board, text = check_board(board), read_text(path)
    if is_fen(text.lstrip()):
        return _read_fens(path, text, variant, board)
    decoder = json.JSONDecoder(parse_int=short_int, object_pairs_hook=_one_piece_a_square)
    diagrams: list[Diagram] = []
    end = 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
            diagrams += (
                as_diagram(v, variant, board)
                for v in (value if isinstance(value, list) else [value])
            )
        except json.JSONDecodeError as error:
            problem = f"not JSON ({error.msg}): write one position on each line"
            raise InputError(f"{path}, line {error.lineno}: {problem}") from None
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, start.start()) + 1
            raise InputError(f"{path}, line {line}: {error}") from None
    if not diagrams:
        raise InputError(f"{path} holds no position: write one on each line")
    return diagrams


def _read_fens(path: PathLike, text: str, variant: Variant, board: int) -> list[Diagram]:
    diagrams = []
    for number, line in enumerate(text.split("\n"), 1):
        with located(f"{path}, line {number}"):
            diagrams += [read_fen(line, variant, board=board)] if line.strip() else []
    return diagrams


def _one_piece_a_square(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object. The standard reader would keep only the last of two pieces on a square."""
    for key, count in collections.Counter(key for key, _ in pairs).items():
        if count > 1 and key.isdecimal():
            raise InputError(f"two pieces stand on square {key}: remove one")
    return without_repeats(pairs)
