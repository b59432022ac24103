"""Cuts a plain table, as text or as a spreadsheet's cells, into rows."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from jaxcheckers.networks.labelled import MAX_VERTICES
from jaxcheckers.support.errors import InputError, shown

MARK = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|%|//")  # Begins a comment, or a name such as #1.
COMMENT = re.compile(r"""["']?[#%/]+["']?([\s=*-]|$)""")  # Seldom begins a name.

_DECORATION = re.compile(r"```.*|sep=.|[ |:+]*---[-|:+ ]*")  # Of Markdown, and Excel's hint.
_SAMPLE = 1000  # The separator is chosen from so many lines.
_ATTRIBUTES = re.compile(r"""[\s,;|]"?\{(\}|['"].*\})"?$""")  # NetworkX ends each link with these.
_WEIGHT = re.compile(r"""['"]weight['"]+: (?:np\.\w+\()?([^,})]+)""")
_TUPLE = re.compile(r"\(([^(),]*,[^(){]*?)(, \{.*\})?\),?")  # As Python prints a link.
_REMARK = re.compile(r"\s(#|//|%)\s(?!\s*\d+$)")
_DECIMAL_COMMA = re.compile(r"[^\s,]+ [^\s,]+ -?\d+,\d+")


class Row(NamedTuple):
    """A line that holds something."""

    line: int
    text: str
    cells: list[str]
    weight: str | None = None  # From the attributes that NetworkX puts after a link, if it has any.

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        """A cell, which is empty past the end of the line."""
        return self.cells[column] if column < len(self.cells) else ""

    def refuse(self, problem: str) -> InputError:
        """The error for this line."""
        return InputError(f"line {self.line}, {shown(self.text)}, {problem}")


def from_text(text: str) -> list[Row]:
    """The rows of some text, split at whichever separator its lines share."""
    lines = [line.strip(" \x1a") for line in text.split("\n")]
    lines = ["" if _DECORATION.fullmatch(line) else line for line in lines]
    separator = _separator(lines)
    numbered = enumerate(lines, 1)
    rows, seen = [], Counter[str]()
    for number, line in numbered:
        # Only an edge list goes on for so long, and a third copy of a line adds nothing to it.
        seen[line] += number > 2 * MAX_VERTICES and not line.count('"') % 2
        if line and seen[line] < 3:
            rows.append(_row(number, line, separator, numbered))
    return _trimmed(rows)


def from_cells(sheet: Iterable[Sequence[Any]]) -> list[Row]:
    """The rows of a spreadsheet."""

    def text(value: Any) -> str:
        value = getattr(value, "value", value)  # An error, such as #N/A, has its text there.
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else str(int(value) if whole else value).strip()

    rows = (list(map(text, values)) for values in sheet)
    return _trimmed([Row(n, ",".join(cells), cells) for n, cells in enumerate(rows, 1)])


def _separator(lines: list[str]) -> str:
    """A tab, semicolon, comma or bar if enough lines have it, or else a space."""
    some = list(itertools.islice(filter(str.strip, lines), _SAMPLE))
    some = [line for line in some if not COMMENT.match(line)]
    some = [line for line in some if not MARK.match(line)] or some
    bare = [re.sub('"[^"]*"', "_", _link_alone(line[:1000])[0]) for line in some]
    bare = [line.replace(",", ".") if _DECIMAL_COMMA.fullmatch(line) else line for line in bare]
    counts = {mark: sum(mark in line for line in bare) for mark in "\t;,| "}
    best = max("\t;,|", key=counts.__getitem__)
    if bare and best in bare[0] and " " not in bare[0]:
        return best
    is_even = len({len(line.split()) for line in bare}) == 1 and best not in bare[0]
    enough = len(bare) - 1 if is_even else len(bare) / 2
    return best if counts[best] >= max(1, min(enough, counts[" "])) else " "


def _link_alone(line: str) -> tuple[str, str | None]:
    """A line without Python's brackets or NetworkX's attributes, and the weight among those."""
    if not line.endswith(("}", '}"', ")", "),")) or len(line) > 1000:
        return line, None
    weight = found[1] if (found := _WEIGHT.search(line)) else ""
    if link := _TUPLE.fullmatch(line):
        return re.sub(r"(^|(?<=, ))'|'($|(?=,))", '"', link[1]), weight if link[2] else None
    attributes = _ATTRIBUTES.search(line)
    return (line[: attributes.start()], weight) if attributes else (line, None)


def _row(number: int, text: str, separator: str, following: Iterator[tuple[int, str]]) -> Row:
    line, weight = _link_alone(text)
    if '"' in line and not (line[0] != '"' and COMMENT.match(line)):
        # A quoted cell may go on over the following lines. If it takes the last, it is unclosed.
        first = line.replace("\t", " ") if separator == " " else line
        lines = itertools.chain([first], (more for _, more in following), ["\0\0"])
        reader = csv.reader((f"{x}\n" for x in lines), delimiter=separator, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = ["\0\0\n"]
        if cells[-1].endswith("\0\0\n"):
            raise Row(number, text, []).refuse("has a quote that is not closed: close it")
    else:
        cells = line.split() if separator == " " else line.split(separator)
    if "#" in line or "%" in line or "//" in line:
        cells = _without_remark(cells, line, separator)
    return Row(number, text, list(map(str.strip, cells)), weight)


def _without_remark(cells: list[str], line: str, separator: str) -> list[str]:
    """Drops a comment that follows a link. A `#` with a number is part of a name."""
    for n, cell in enumerate(cells[1:], 1):
        if f'"{cell}"' in line:
            continue
        if separator == " " and n > 1 and re.match(r"#(?!\d)|(//|%)$", cell):
            return cells[:n]
        if remark := _REMARK.search(cell):
            return [*cells[:n], cell[: remark.start()]]
    return cells


def _trimmed(rows: list[Row]) -> list[Row]:
    """Without empty rows, or empty columns to the left and right."""
    rows = [row for row in rows if any(row.cells)]
    for side in 0, -1:
        if any(row.cells[side] and len(row.filled) > 1 for row in rows):
            continue
        wide = [row for row in rows if len(row.filled) > 1]
        used = [n for row in wide for n, cell in enumerate(row.cells) if cell]
        kept = slice(min(used, default=0), None) if side == 0 else slice(max(used, default=0) + 1)
        rows = [
            row._replace(cells=row.cells[kept] if any(row.cells[kept]) else row.filled)
            for row in rows
        ]
    return rows
