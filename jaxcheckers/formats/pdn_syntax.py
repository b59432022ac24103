"""Cuts PDN text into games. A fault spoils only the game that it is in."""

import dataclasses
import functools
import re
from collections.abc import Iterator

from jaxcheckers.support.errors import printable, shown

# PDN's other results count two points for a win, and `0-0` is a game that both sides forfeited.
RESULTS = {
    **{result: result for result in ("1-0", "0-1", "1/2-1/2", "*")},
    **{"2-0": "1-0", "0-2": "0-1", "1-1": "1/2-1/2", "½-½": "1/2-1/2", "0-0": "*"},
}

_DASH = r"[-\u2010-\u2015]"
_GAP = r"[ \t]{0,4}+"
# A tag's value may go on in the next line, unless it seems to have ended or a tag stands there.
_LINE_BREAK = r'(?<!\])\n(?![^\n]*\[\s*+\w++\s*+")'
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<result>(?:(?:1/2|½){_GAP}{_DASH}{_GAP}(?:1/2|½)|(?:[12]{_DASH}0|0{_DASH}[012]|1{_DASH}1))
                 (?![0-9])|\*)
    | (?P<move>[0-9]{{1,3}}+(?:{_GAP}(?:{_DASH}|[xX:\u00d7])\s{{0,4}}+[0-9]{{1,3}}+(?![0-9]))++
             | [a-h][1-8](?:(?:{_DASH}|[xX:\u00d7])?[a-h][1-8])++(?![0-9])
             | (?:lay|cut):[0-9]{{1,3}}+-[0-9]{{1,3}}+(?![0-9]))[!?*]*+
    | (?P<number>[0-9]++{_GAP}[.\u2026]++)
    | (?P<tag>\[\s*+(?P<name>\w++)\s*+
              "(?P<value>(?:[^"\\\n]++|{_LINE_BREAK}|\\(?!"\][^"\n]*+(?!")).|"(?!\s*+\]))*+\\?)"\s*+\])
    | (?P<set_up>/\s*+(?i:FEN)\s*+"(?P<fen>[^"/]*+)"\s*+/)
    | (?P<comment>\{{(?:[^}}\n]++|\n(?!\[\w++[ \t]++"[^\n]*"\]))*+\}}?)
    | (?P<idle>[%;][^\n]*+|\$[0-9]++|[!?.,\u2026\x1a\ufeff]++)
    | (?P<open>\() | (?P<close>\))
    | (?P<broken>\[[^\n]*+)
    | (?P<word>[^\s\[{{}}()]++|\}})
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(["\\])')


@dataclasses.dataclass
class Entry:
    """One game's part of the text. Places are offsets into it."""

    place: int = -1
    tags: dict[str, str] = dataclasses.field(default_factory=dict)
    set_up: str | None = None  # The FEN of a set-up command.
    moves: list[str] = dataclasses.field(default_factory=list)
    move_places: list[int] = dataclasses.field(default_factory=list)
    result: str | None = None
    fault: tuple[int, str] | None = None  # No move is kept after it.
    notes: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    has_body: bool = False
    is_cut_off: bool = False  # Whether the text ends before its result.
    variations: list[int] = dataclasses.field(default_factory=list)  # Those that are open.

    def fail(self, place: int, reason: str) -> None:
        """Keeps the first fault."""
        self.fault = self.fault or (place, reason)

    def add_move(self, move: str, place: int) -> None:
        """A jump from the square on which the last jump ended is the same move, going on."""
        if self.variations or self.fault:
            return
        square, jumps, rest = move.partition("x")
        if jumps and self.moves and self.moves[-1].endswith(f"x{square}"):
            self.moves[-1] += f"x{rest}"
        else:
            self.moves.append(move)
            self.move_places.append(place)

    def closed(self) -> "Entry":
        """The entry, now that its text has ended."""
        if self.variations:
            self.fail(self.variations[0], "this ( is never closed: add its )")
        return self


def entries(text: str) -> Iterator[Entry]:
    """The games of a text. One ends at its result, or where the tags of the next begin."""
    return (
        entry for entry in _cut(text) if entry.tags or entry.set_up or entry.moves or entry.fault
    )


def _cut(text: str) -> Iterator[Entry]:
    entry = Entry()
    for token in _TOKEN.finditer(text.rstrip()):
        kind = str(token.lastgroup)
        word, place = token[kind], token.start(kind)
        if entry.place >= 0 and _begins_another(entry, kind, token):
            ended, entry = entry, Entry()
            # A game has one start, so a set-up in the middle of one cuts it in two.
            if kind == "set_up" and ended.result is None:
                entry.tags = dict(ended.tags)
                ended.tags = {k: v for k, v in ended.tags.items() if k.lower() != "result"}
                entry.notes.append((place, "a set-up command among the moves begins a new game"))
            yield ended.closed()
        if entry.place < 0 and kind in ("tag", "set_up", "broken", "move", "number"):
            entry.place = place

        if kind in ("move", "number"):
            entry.has_body = True
            if kind == "move":
                entry.add_move(_tidy(word), place)
        elif kind == "tag":
            entry.tags[token["name"]] = _value(token["value"])
        elif kind == "set_up":
            entry.set_up = entry.set_up if entry.variations else token["fen"]
        elif kind == "result":
            if entry.place >= 0 and not entry.variations:
                entry.result = RESULTS[_tidy(word)]
        elif kind != "idle":
            _aside(entry, kind, word, place)
    if entry.place >= 0:
        entry.is_cut_off = entry.result is None
        yield entry.closed()


def _begins_another(entry: Entry, kind: str, token: re.Match[str]) -> bool:
    if kind in ("move", "number"):
        return entry.result is not None
    if kind == "set_up":
        return entry.result is not None or (bool(entry.moves) and not entry.variations)
    if kind == "tag":
        name = token["name"]
        repeated = name in entry.tags and (name == "FEN" or name == next(iter(entry.tags)))
        return entry.has_body or entry.result is not None or repeated
    return kind == "broken" and (entry.result is not None or (entry.has_body and "\n" in token[0]))


def _aside(entry: Entry, kind: str, word: str, place: int) -> None:
    """Deals with what is neither a tag nor a move."""
    if kind == "comment":
        if not word.endswith("}"):
            entry.fail(place, "this { is never closed: add its }")
    elif word.upper().startswith("/FEN") and not entry.variations:
        entry.place = place if entry.place < 0 else entry.place
        entry.fail(place, 'this set-up command is broken: write it like /FEN "B:W21:B1"/')
    elif kind == "broken":
        entry.fail(place, f'{shown(word)} is no tag: write it like [Event "Final"]')
    elif entry.place < 0 or entry.result is not None:
        _skip(entry, word, place)  # Between games, people write anything.
    elif kind == "open":
        entry.variations.append(place)
    elif kind == "close" and entry.variations:
        entry.variations.pop()
    elif kind == "close":
        entry.fail(place, "this ) closes nothing: remove it")
    elif word == "}":
        entry.fail(place, "this } closes nothing: comments cannot be nested")
    elif entry.variations or word == str((len(entry.moves) + 3) // 2):
        pass  # The latter is a move's number without its dot.
    elif re.search(r"[0-9]", word):
        entry.fail(place, f"{shown(word)} is no move: write moves like 9-13, and prose in {{ }}")
    else:
        _skip(entry, word, place)


def _value(written: str) -> str:
    return printable(re.sub("[\t\n]", " ", _ESCAPE.sub(r"\1", written)))


def _skip(entry: Entry, word: str, place: int) -> None:
    if not entry.notes:
        entry.notes.append((place, f"skipped text outside a comment, from {shown(word)}"))


@functools.lru_cache(maxsize=1 << 14)
def _tidy(word: str) -> str:
    word = re.sub(_DASH, "-", "".join(word.split()))
    word = re.sub("(?<=[1-8])(?=[a-h])", "-", word)
    return word if word.startswith(("lay", "cut")) else re.sub("[X:\u00d7]", "x", word)
