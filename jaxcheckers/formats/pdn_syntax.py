"""Cuts PDN text into games. A fault spoils only the game that it is in."""

import dataclasses
import functools
import re
from collections.abc import Iterator

from jaxcheckers.support.errors import shown

# PDN's other results count two points for a win, and `0-0` is a game that both sides forfeited.
RESULTS = {
    **{result: result for result in ("1-0", "0-1", "1/2-1/2", "*")},
    **{"2-0": "1-0", "0-2": "0-1", "1-1": "1/2-1/2", "½-½": "1/2-1/2", "0-0": "*"},
}

_DASH = r"[-\u2010-\u2015]"
_GAP = r"[ \t]{0,4}+"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<result>(?:(?:1/2|½){_GAP}{_DASH}{_GAP}(?:1/2|½)|(?:[12]{_DASH}0|0{_DASH}[012]|1{_DASH}1))
                 (?![0-9])|\*)
    | (?P<move>[0-9]{{1,3}}+(?:{_GAP}(?:{_DASH}|[xX:\u00d7])\s{{0,4}}+[0-9]{{1,3}}+(?![0-9]))++
             | (?:lay|cut):[0-9]{{1,3}}+-[0-9]{{1,3}}+(?![0-9]))[!?*]*+
    | (?P<number>[0-9]++{_GAP}[.\u2026]++)
    | (?P<tag>\[\s*+(?P<name>\w++)\s*+
              "(?P<value>(?:[^"\\\n]++|\\(?!"\][^"\n]*+(?!")).|"(?![ \t]*+\]))*+\\?)"\s*+\])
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
    tag_places: dict[str, int] = dataclasses.field(default_factory=dict)
    moves: list[str] = dataclasses.field(default_factory=list)
    move_places: list[int] = dataclasses.field(default_factory=list)
    result: str | None = None
    fault: tuple[int, str] | None = None  # No move is kept after it.
    notes: list[tuple[int, str]] = dataclasses.field(default_factory=list)
    has_body: bool = False
    variations: list[int] = dataclasses.field(default_factory=list)  # Those that are open.

    def fail(self, place: int, reason: str) -> None:
        """Keeps the first fault."""
        self.fault = self.fault or (place, reason)

    def closed(self) -> "Entry":
        """The entry, now that its text has ended."""
        if self.variations:
            self.fail(self.variations[0], "this ( is never closed: add its )")
        return self


def entries(text: str) -> Iterator[Entry]:
    """The games of a text. One ends at its result, or where the tags of the next begin."""
    return (entry for entry in _cut(text) if entry.tags or entry.moves or entry.fault)


def _cut(text: str) -> Iterator[Entry]:
    entry = Entry()
    for token in _TOKEN.finditer(text.rstrip()):
        kind = str(token.lastgroup)
        word, place = token[kind], token.start(kind)
        if entry.place >= 0 and _begins_another(entry, kind, token):
            yield entry.closed()
            entry = Entry()
        if entry.place < 0 and kind in ("tag", "broken", "move", "number"):
            entry.place = place

        if kind in ("move", "number"):
            entry.has_body = True
            if kind == "move" and not entry.variations and not entry.fault:
                entry.moves.append(_tidy(word))
                entry.move_places.append(place)
        elif kind == "tag":
            entry.tags[token["name"]] = _ESCAPE.sub(r"\1", token["value"])
            entry.tag_places[token["name"]] = place
        elif kind == "result":
            if entry.place >= 0 and not entry.variations:
                entry.result = RESULTS[_tidy(word)]
        elif kind != "idle":
            _aside(entry, kind, word, place)
    if entry.place >= 0:
        yield entry.closed()


def _begins_another(entry: Entry, kind: str, token: re.Match[str]) -> bool:
    if kind in ("move", "number"):
        return entry.result is not None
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
    elif re.fullmatch(r"[a-h][1-8](?:[-x:]?[a-h][1-8])+[!?]*", word):
        if not entry.fault:
            entry.moves.append(word)  # It is good PDN, though of another game.
            entry.move_places.append(place)
    elif re.search(r"[0-9]", word):
        entry.fail(place, f"{shown(word)} is no move: write moves like 9-13, and prose in {{ }}")
    else:
        _skip(entry, word, place)


def _skip(entry: Entry, word: str, place: int) -> None:
    if not entry.notes:
        entry.notes.append((place, f"skipped text outside a comment, from {shown(word)}"))


@functools.lru_cache(maxsize=1 << 14)
def _tidy(word: str) -> str:
    word = re.sub(_DASH, "-", "".join(word.split()))
    return word if word[0].isalpha() else re.sub("[X:\u00d7]", "x", word)
