"""Game files in Portable Draughts Notation: reading, checking and writing them."""

import bisect
import dataclasses
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from jaxcheckers.formats.fen import numbered
from jaxcheckers.formats.pdn_syntax import RESULTS, Entry, entries
from jaxcheckers.formats.pdn_tags import (
    ENGLISH_DRAUGHTS,
    OWN_TAGS,
    OtherGameError,
    read_board,
    read_set_up,
    set_up_tags,
)
from jaxcheckers.formats.validation import Replayed, replay_all
from jaxcheckers.game.board import board_of
from jaxcheckers.game.notation import is_lay, waypoints
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.support.errors import InputError, printable, shown
from jaxcheckers.support.reading import ENCODINGS, read_text
from jaxcheckers.support.writing import PathLike, write_text

MAX_MOVES = 10_000  # In one game.
_MOVES_AT_ONCE = 500_000


class Finding(NamedTuple):
    """Something wrong with a game, or worth knowing about it."""

    game: int  # Counted from 1.
    event: str | None  # Its `Event` tag.
    line: int
    ply: int | None  # Counted from 1, if it is about a move.
    move: str | None  # As a score sheet has it, such as `12. 9-13` or `12... 22-18`.
    kind: str  # `syntax`, `set_up`, `other_game`, `illegal`, `ambiguous`, `too_long` or `note`.
    reason: str

    def __str__(self) -> str:
        event = f" ({shown(self.event)})" if self.event else ""
        move = f", {self.move}" if self.move else ""
        return f"line {self.line}, game {self.game}{event}{move}: {self.reason}"


@dataclasses.dataclass
class CheckResult:
    """What a file holds. A game has at most one error, and its plies count as far as that."""

    games: int = 0
    plies: int = 0
    errors: list[Finding] = dataclasses.field(default_factory=list)
    notes: list[Finding] = dataclasses.field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        findings = {key: [f._asdict() for f in getattr(self, key)] for key in ("errors", "notes")}
        return {"games": self.games, "plies": self.plies, **findings}


class Reading(NamedTuple):
    """One game of a file, with those of its moves that could be played."""

    game: Transcript
    error: Finding | None
    notes: list[Finding]


def check(path: PathLike) -> CheckResult:
    """Replays every game of a PDN file, and reports each bad one."""
    result = CheckResult()
    for game, error, notes in read_games(path):
        result.games += 1
        result.plies += game.plies
        result.errors += [error] if error else []
        result.notes += notes
    return result


def read_pdn(path: PathLike, *, skip_bad: bool = False) -> list[Transcript]:
    """The games of a PDN file, checked, with every move written in full."""
    games = []
    for game, error, _ in read_games(path):
        if error is None:
            games.append(game)
        elif not skip_bad:
            raise InputError(f"{path}, {error} (skip_bad=True leaves out such games)")
    return games


def write_pdn(path: PathLike, games: Iterable[Transcript], *, overwrite: bool = False) -> None:
    """Saves games, with the tags that each needs to replay exactly."""
    games = [games] if isinstance(games, Transcript) else games
    write_text(path, "\n".join(map(to_pdn, games)), overwrite=overwrite)


def to_pdn(game: Transcript) -> str:
    """One game as PDN text. A tag's name gets a capital, and its line breaks become spaces."""
    tags = {name[:1].upper() + name[1:]: value for name, value in game.tags.items()}
    for name in tags:
        if not re.fullmatch(r"[A-Z][A-Za-z0-9_]*", name) or name.lower() in OWN_TAGS:
            raise InputError(
                f"the tag name {shown(name)} is reserved, or not PDN: use a letter from A to Z,"
                " and then such letters, digits and _"
            )
    if len(tags) < len(game.tags):
        raise InputError("two tag names differ only in their first letter's case: rename one")
    for move in game.moves:
        waypoints(move, game.start.geometry)
    tags |= {"Result": game.result, **set_up_tags(game)}
    header = "".join(f'[{name} "{_quoted(value)}"]\n' for name, value in tags.items())
    words = [
        f"{number}~{move}" if opens and (n == 0 or not number.endswith("...")) else move
        for n, (move, (number, opens)) in enumerate(zip(game.moves, game.numbering(), strict=True))
    ]
    body = textwrap.fill(" ".join([*words, game.result]), 79, break_on_hyphens=False)
    return f"{header}\n{body.replace('~', ' ')}\n"


def _quoted(value: object) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", printable(re.sub("[\t\r\n]", " ", str(value))))


def read_games(path: PathLike, only: range | None = None) -> Iterator[Reading]:
    """Every game of a file, good or bad, or only those with some numbers."""
    # Old collections come in many encodings, and in all of them the moves are ASCII.
    text = read_text(path, (*ENCODINGS, "latin_1"))
    line_ends = [end.start() for end in re.finditer("\n", text)]
    drafts: list[_Draft] = []
    number = size = 0
    for number, entry in enumerate(entries(text), 1):
        if only is None or number in only:
            drafts.append(_Draft(number, entry, line_ends))
            size += len(entry.moves) + len(entry.tags)
        if size >= _MOVES_AT_ONCE:
            yield from _replayed(drafts)
            drafts, size = [], 0
    if number == 0:
        raise InputError(f"{path} holds no game: PDN has tags in [ ], then moves such as 1. 11-15")
    if only and only[-1] > number:
        raise InputError(f"{path} has no game {only[-1]}: its games are 1 to {number:,}")
    yield from _replayed(drafts)


def _replayed(drafts: list["_Draft"]) -> Iterator[Reading]:
    return map(_Draft.finish, drafts, replay_all([draft.game for draft in drafts]))


class _Draft:
    """A game whose text has been read, and whose moves have yet to be played."""

    def __init__(self, number: int, entry: Entry, line_ends: list[int]) -> None:
        self.number, self.entry, self.line_ends = number, entry, line_ends
        self.notes = [self._finding(place, "note", note) for place, note in entry.notes]
        self.error = (
            self._finding(entry.fault[0], "syntax", entry.fault[1]) if entry.fault else None
        )
        own = {OWN_TAGS[k.lower()]: v for k, v in entry.tags.items() if k.lower() in OWN_TAGS}
        tags = {name: value for name, value in entry.tags.items() if name.lower() not in OWN_TAGS}
        result = RESULTS.get(own.get("Result", "").strip(), "*")
        self.game = Transcript(result=entry.result or "*" if result == "*" else result, tags=tags)
        if entry.set_up:
            own["FEN"] = entry.set_up
        if entry.is_cut_off and entry.moves:
            note = "the file ends before this game's result: it may have been cut off"
            self.notes.append(self._finding(entry.move_places[-1], "note", note))
        try:
            self._set_up(own)
        except InputError as error:
            kind = "other_game" if isinstance(error, OtherGameError) else "set_up"
            self.error = self.error or self._finding(entry.place, kind, str(error))

    def _set_up(self, tags: dict[str, str]) -> None:
        moves, turned, board = tuple(self.entry.moves), False, read_board(tags)
        if board == 8 and moves and _is_lettered(moves[0]):
            turned = self._is_turned(tags)
            moves = tuple(numbered(move, turned=turned) for move in moves)
        if tags.get("FEN", "").lstrip().startswith("?"):
            tags["FEN"] = self._with_turn(tags["FEN"].lstrip()[1:], moves, board)
        fields, notes = read_set_up(tags, board, turned=turned)
        for note in notes:
            self._note(note)
        if board == 8:
            _refuse_other_games(moves, from_start=not tags.get("FEN"))
        self.game = dataclasses.replace(self.game, moves=moves, **fields)
        if len(moves) > MAX_MOVES:
            self._stop_at(MAX_MOVES, "too_long", f"a game has at most {MAX_MOVES:,} moves")
            self.game = dataclasses.replace(self.game, moves=())
        geometry = self.game.start.geometry
        for index, move in enumerate(self.game.moves):
            try:
                waypoints(move, geometry)
            except InputError as error:
                self._stop_at(index, "illegal", str(error))
                self.game = dataclasses.replace(self.game, moves=moves[:index])
                break

    def _is_turned(self, tags: dict[str, str]) -> bool:
        """Whether Black sits on the first rank, in a game whose squares have letters."""
        first, variant = self.entry.moves[0], self.entry.tags.get("Variant", "")
        is_named = bool(re.search("(?i)english|^american( checkers)?$", variant))
        if not is_named and not tags.get("GameType"):  # Russian draughts looks just the same.
            raise OtherGameError(
                f"its squares have letters, as in {shown(first)}, and it has no"
                f' [GameType "{ENGLISH_DRAUGHTS}"]'
            )
        if fen := tags.get("FEN", "").strip():
            return is_named and not fen.startswith("?")  # PlayStrategy calls the first side White.
        return first[1] < "5"

    def _with_turn(self, pieces: str, moves: tuple[str, ...], board: int) -> str:
        """A FEN whose turn was `?`. It goes to the owner of the first piece to move."""
        start = read_set_up({"FEN": "W" + pieces}, board)[0]["start"]
        first = waypoints(moves[0], start.geometry)[0] if moves else None
        turn = "White" if first in (*start.white.men, *start.white.kings) else "Black"
        self._note(f"the FEN does not say whose turn it is: taken as {turn}'s")
        return turn[0] + pieces

    def finish(self, replayed: Replayed) -> Reading:
        """The game as it could be played."""
        if replayed.fault:
            is_legal = len(replayed.moves) == len(self.game.moves)
            if not (is_legal and self.error):
                index, reason = replayed.fault
                self._stop_at(index, "ambiguous" if is_legal else "illegal", reason)
        elif replayed.loser and self.game.score not in (None, replayed.loser == "white"):
            loser, result = replayed.loser.title(), self.game.result
            self._note(f"{loser} has lost on the board, but the result is {result}")
        return Reading(dataclasses.replace(self.game, moves=replayed.moves), self.error, self.notes)

    def _stop_at(self, index: int, kind: str, reason: str) -> None:
        moves = self.game.moves
        number, _ = list(self.game.numbering())[index]
        self.error = self._finding(self.entry.move_places[index], kind, reason)._replace(
            ply=index + 1 - sum(map(is_lay, moves[:index])), move=f"{number} {moves[index]}"
        )

    def _note(self, text: str) -> None:
        self.notes.append(self._finding(self.entry.place, "note", text))

    def _finding(self, place: int, kind: str, reason: str) -> Finding:
        line = bisect.bisect_left(self.line_ends, place) + 1
        return Finding(self.number, self.entry.tags.get("Event"), line, None, None, kind, reason)


def _is_lettered(move: str) -> bool:
    return re.match("[a-h][1-8]", move) is not None


def _refuse_other_games(moves: tuple[str, ...], *, from_start: bool) -> None:
    """The first move tells. Later on, a square past 32 is more likely a slip of the pen."""
    if moves and moves[0][0].isdigit():
        squares = list(map(int, re.findall("[0-9]+", moves[0])))
        if max(squares) > board_of(8).squares[-1]:
            raise OtherGameError(f"its first move, {shown(moves[0])}, has a square past 32")
        if from_start and squares[0] > 20:
            raise OtherGameError(f"White moves first, with {shown(moves[0])}")
