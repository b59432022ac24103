"""The PDN tags that say where a game begins and by what rules it is played."""

import dataclasses
import functools
import json
import re
from collections.abc import Mapping
from typing import Any

from jaxcheckers.formats.fen import read_loose_fen, write_fen
from jaxcheckers.game.board import COLOURS, board_of
from jaxcheckers.game.diagram import SideDiagram, as_diagram, start_diagram
from jaxcheckers.game.options import Rules
from jaxcheckers.game.transcript import NO_AUTOMATIC_DRAW, Transcript
from jaxcheckers.game.variants import BASE_GAME
from jaxcheckers.support.errors import InputError, one_of, printable, shown

# Version 2 adds other boards and secret networks. A game that has neither is written as version 1.
VERSION_TAG, VERSIONS = "NetworkCheckers", ("1", "2")
BOARD_TAG = "BoardSize"  # `Board` is taken: it is a player's place in a team.
ENGLISH_DRAUGHTS = "21"


def _tag_names(options: Any) -> dict[str, str]:
    return {f.name.title().replace("_", ""): f.name for f in dataclasses.fields(options)}


_RULE_TAGS, _VARIANT_TAGS = _tag_names(Rules), _tag_names(BASE_GAME)
_NETWORK_TAGS = (
    VERSION_TAG,
    "QuietPlies",
    *_RULE_TAGS,
    *(c.title() + tag for c in COLOURS for tag in ("Vertices", "Links", "Names", *_VARIANT_TAGS)),
)
OWN_TAGS = {
    tag.lower(): tag for tag in ("GameType", "SetUp", "FEN", "Result", BOARD_TAG, *_NETWORK_TAGS)
}

_start = functools.cache(start_diagram)


class OtherGameError(InputError):
    """The game is not English draughts."""

    def __init__(self, sign: str) -> None:
        super().__init__(f"this is not English draughts: {sign}")


def set_up_tags(game: Transcript) -> dict[str, str]:
    """The tags of a game's start and rules. Plain draughts gets only standard ones."""
    board, fen = game.start.board, write_fen(game.start)
    # The long form of GameType tells other programs that this is not the usual board.
    tags = {"GameType": ENGLISH_DRAUGHTS + f",B,{board},{board},N1,0" * (board != 8)}
    if fen != write_fen(_start(board)):
        tags |= {"SetUp": "1", "FEN": fen}
    if board != 8:
        tags |= {VERSION_TAG: VERSIONS[1], BOARD_TAG: str(board)}
    plain = read_loose_fen(fen, board)[0], NO_AUTOMATIC_DRAW, (_numbers(board),) * 2
    if (game.start, game.rules, game.names) == plain:
        return tags

    tags.setdefault(VERSION_TAG, VERSIONS[any(side.variant.secret for side in game.start.sides)])
    tags |= {tag: str(getattr(game.rules, name)) for tag, name in _RULE_TAGS.items()}
    if game.start.quiet_plies:
        tags["QuietPlies"] = str(game.start.quiet_plies)
    for colour, side, names in zip(COLOURS, game.start.sides, game.names, strict=True):
        own = _side_tags(side, names, board)
        tags |= {colour.title() + tag: value for tag, value in own.items()}
    return tags


def _numbers(board: int) -> tuple[str, ...]:
    """The names of vertices that have none of their own."""
    return tuple(map(str, range(board_of(board).home)))


def _side_tags(side: SideDiagram, names: tuple[str, ...], board: int) -> dict[str, str]:
    pieces = sorted({**side.men, **side.kings}.items())
    tags = {
        "Vertices": " ".join(f"{square}:{vertex}" for square, vertex in pieces),
        "Links": " ".join(f"{low}-{high}" for low, high in side.edges),
    }
    if names != _numbers(board):
        plain = all(re.fullmatch(r"[\w.-]+", name) for name in names)
        tags["Names"] = " ".join(names) if plain else json.dumps(names)
    for tag, name in _VARIANT_TAGS.items():
        if (value := getattr(side.variant, name)) != getattr(BASE_GAME, name):
            tags[tag] = str(value)
    return tags


def read_board(tags: Mapping[str, str]) -> int:
    """The size of a game's board. Only our own tags tell a large board from another game's."""
    one_of(f"version of {VERSION_TAG}", tags.get(VERSION_TAG, VERSIONS[0]), VERSIONS)
    size = _options(tags, {BOARD_TAG: "board"}).get("board", 8)
    if size != 8 and VERSION_TAG not in tags:
        raise OtherGameError(f"its {BOARD_TAG} is {shown(size)}, and it has no {VERSION_TAG} tag")
    return board_of(size).size


def read_set_up(
    tags: Mapping[str, str], board: int, *, turned: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """A transcript's `start`, `rules` and `names` from `OWN_TAGS`, with notes for the reader."""
    kind = tags.get("GameType", "").partition(",")[0].strip()
    if kind not in (ENGLISH_DRAUGHTS, "", "?") and "english" not in kind.lower():
        raise OtherGameError(f"its GameType is {shown(kind)}, not {ENGLISH_DRAUGHTS}")
    start, notes = _start(board), list[str]()
    if fen := tags.get("FEN", "").strip():
        if board == 8 and re.search(r"(?<![0-9HF])(?:3[3-9]|[4-9][0-9])(?![0-9])", fen):
            raise OtherGameError("its FEN has a square past 32")
        start, notes = read_loose_fen(fen, board, turned=turned)
    if not any(tag in tags for tag in _NETWORK_TAGS):
        return {"start": start}, notes

    rules = dataclasses.replace(NO_AUTOMATIC_DRAW, **_options(tags, _RULE_TAGS))
    position = {"turn": start.turn, "board": board, **_options(tags, {"QuietPlies": "quiet_plies"})}
    position |= {colour: _side(tags, colour.title(), getattr(start, colour)) for colour in COLOURS}
    names = tuple(_names(tags, colour.title() + "Names", board) for colour in COLOURS)
    return {"start": as_diagram(position), "rules": rules, "names": names}, notes


def _options(tags: Mapping[str, str], names: Mapping[str, str], prefix: str = "") -> dict[str, Any]:
    def value(text: str) -> int | str:
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        return int(text) if re.fullmatch("[0-9]{1,10}", text) else text

    given = ((name, tags.get(prefix + tag)) for tag, name in names.items())
    return {name: value(text.strip()) for name, text in given if text is not None}


def _side(tags: Mapping[str, str], colour: str, side: SideDiagram) -> dict[str, Any]:
    pieces = {**side.men, **side.kings}
    if (tag := f"{colour}Vertices") in tags:
        given = _pairs(tags, tag, ":")
        if sorted(square for square, _ in given) != sorted(pieces):
            raise InputError(f"{tag} must list each of {colour}'s squares once, as square:vertex")
        pieces = dict(given)
    return {
        "men": {square: pieces[square] for square in side.men},
        "kings": {square: pieces[square] for square in side.kings},
        "edges": _pairs(tags, f"{colour}Links", "-") if f"{colour}Links" in tags else side.edges,
        **_options(tags, _VARIANT_TAGS, colour),
    }


def _pairs(tags: Mapping[str, str], tag: str, joint: str) -> list[tuple[int, int]]:
    pairs = []
    for item in tags[tag].replace(",", " ").split():
        if not (pair := re.fullmatch(f"([0-9]{{1,4}}){joint}([0-9]{{1,4}})", item)):
            raise InputError(f"{shown(item)} in {tag} is no pair: write it like 3{joint}7")
        pairs.append((int(pair[1]), int(pair[2])))
    return pairs


def _names(tags: Mapping[str, str], tag: str, board: int) -> tuple[str, ...]:
    numbers = _numbers(board)
    text = tags.get(tag, " ".join(numbers)).strip()
    try:
        names = json.loads(text) if text.startswith("[") else text.split()
    except (ValueError, RecursionError):
        names = []
    if len(names) != len(numbers) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{tag} must hold {len(numbers)} names: words, or a JSON list of strings")
    return tuple(map(printable, names))
