"""Edge lists and adjacency matrices, as NetworkX, Gephi, a spreadsheet or a person saves them."""

import csv
import itertools
import re
import shlex
import unicodedata
from typing import NamedTuple

from jaxcheckers.networks.labelled import Labelled, as_label, from_links, from_matrix
from jaxcheckers.support.errors import InputError, shown

_NOUN = "(?:node|vertex|end|endpoint|name|id|label|person|actor|site|station|unit)"
_SOURCE = re.compile(rf"{_NOUN}?(source|src|from|start|origin|sender){_NOUN}?|{_NOUN}[1aiu]|v1|u|i")
_TARGET = re.compile(
    rf"{_NOUN}?(target|tgt|dst|to|end|dest|destination|receiver){_NOUN}?|{_NOUN}[2bjv]|v2|v|j"
)
_MISSING = re.compile(r"#N/A|#[A-Z/0]+[!?]|NaN|nan|inf|NULL|null|[nN]/[aA]")
_COMMENT = re.compile(rf"""(?!{_MISSING.pattern})["']?(#|%|//|```)|sep=.$""")
_ATTRIBUTES = re.compile(r"""[\s,;|]"?\{.*\}"?$""")  # NetworkX ends each link with a dictionary.
_PAIR = re.compile(r"\((?P<ends>[^()]*?,[^()]*?)(, \{.*\})?\),?")  # As Python prints a link.
_REMARK = re.compile(r"""\s(#(?!\d|\s+\d+\s*([,;|"\t]|$))|(//|%)\s)""")
_MAX_TITLE_ROWS = 30
_MAX_LINE = 1000
_ADD_A_HEADER = "put the line source,target above the links, and commas between names"


class Row(NamedTuple):
    """A line that holds something."""

    line: int
    cells: list[str]
    is_link: bool  # Whether its form leaves no doubt of that.

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        """A cell, which is empty past the end of the line."""
        return self.cells[column] if column < len(self.cells) else ""

    def refuse(self, problem: str) -> InputError:
        """The error for this line."""
        return InputError(f"line {self.line}, {shown(' '.join(self.filled), 40)}, {problem}")


def read(text: str) -> Labelled:
    """The graph of an edge list or an adjacency matrix."""
    rows = _rows(text)
    for number, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if (ends := _named_columns(row)) and not _is_in_use(row, ends, rows):
            return _from_edge_list(_below_header(rows, number, ends), ends, row)
    if rows and all(len(row.filled) == 1 for row in rows):
        raise rows[-1].refuse("is no link: write two names on each line, with a comma between")
    return _as_matrix(rows) or _from_edge_list(_without_title(rows), (0, 1))


def read_adjacency_list(text: str) -> Labelled:
    """The graph in which each line lists a vertex and then its neighbours."""
    lists = [row.filled for row in _rows(text)]
    links = ((first, other) for first, *others in lists for other in others)
    return from_links(dict.fromkeys(as_label(first) for first, *_ in lists), links)


def _rows(text: str) -> list[Row]:
    """Splits the lines at whichever of the usual separators they share, or else at spaces."""
    every = {n: _unwrapped(line.strip(" ")) for n, line in enumerate(text.split("\n"), 1)}
    lines = {n: line for n, line in every.items() if not _COMMENT.match(line.strip())}
    for n, line in lines.items():
        if len(line) > _MAX_LINE:
            raise InputError(f"line {n} is over {_MAX_LINE:,} characters: keep at most 12 vertices")
    bare = {n: _ATTRIBUTES.sub("", _without_remark(line)) for n, line in lines.items()}
    bare = {n: line for n, line in bare.items() if line.strip('\t;,|" ')}

    def split(separator: str) -> list[Row]:
        return [
            Row(n, _cells(line, separator), bool(_ATTRIBUTES.search(lines[n])))
            for n, line in bare.items()
        ]

    def with_two_cells(rows: list[Row]) -> int:
        return sum(len(row.cells) > 1 for row in rows)

    rows = max(map(split, "\t;,|"), key=with_two_cells)
    if 2 * with_two_cells(rows) < len(rows) and not any(map(_named_columns, rows)):
        rows = max(rows, split(" "), key=with_two_cells)
    _check_comments({n: line for n, line in every.items() if n not in lines}, rows)
    rows = [row for row in rows if row.filled]
    for row in rows:
        if bare[row.line].count('"') % 2 and len(rows[0].cells) > 1:
            raise row.refuse("has a quote that is not closed: keep each link on one line")
    wide = [row for row in rows if len(row.filled) > 1]
    margin = min((row.cells.index(row.filled[0]) for row in wide), default=0)
    return [row._replace(cells=row.cells[margin:]) for row in rows if any(row.cells[margin:])]


def _unwrapped(line: str) -> str:
    """The line, with `(0, 1)` or `('a', 'b', {})` written as a row of a CSV file."""
    pair = len(line) <= _MAX_LINE and _PAIR.fullmatch(line.strip())
    return re.sub(r"(^|(?<=, ))'|'($|(?=,))", '"', pair["ends"]) if pair else line


def _check_comments(comments: dict[int, str], rows: list[Row]) -> None:
    """Refuses to skip a line that begins with a vertex's name, such as `#1`."""
    names = {cell for row in rows if len(row.filled) > 1 for cell in row.filled}
    for n, line in comments.items():
        first = re.split(r"[\s,;|]", line.strip())[0].strip("\"'")
        if first in names and re.search(r"\w", first):
            problem = "could be a comment or a link: rename the vertex, or remove the comment"
            raise Row(n, [line], False).refuse(problem)


def _without_remark(line: str) -> str:
    """Drops a comment at the end of a line. A `#` with a number is part of a name."""
    remark = _REMARK.search(line)
    link = line[: remark.start()] if remark else line
    return link if len(re.split(r"[\s,;|]+", link.strip())) > 1 else line


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        try:
            return shlex.split(line) if '"' in line else line.split()
        except ValueError:
            return line.split()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def _named_columns(row: Row) -> tuple[int, int] | None:
    """The columns of a link's two ends, if the row is a header."""
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]
    sources, targets = (
        [n for n, name in enumerate(names) if pattern.fullmatch(name)]
        for pattern in (_SOURCE, _TARGET)
    )
    if len(sources) > 1 and len(targets) > 1:  # Such as source, source name, target, target name.
        sources.sort(key=lambda n: len(names[n]))
        targets.sort(key=lambda n: len(names[n]))
    return (sources[0], targets[0]) if sources and targets and not row.is_link else None


def _is_in_use(header: Row, ends: tuple[int, int], rows: list[Row]) -> bool:
    """Whether what looks like a header names vertices, as `node1,node2` can."""
    names = {header.cells[n] for n in ends}
    return any(names & set(row.cells) for row in rows if row.filled != header.filled)


def _below_header(rows: list[Row], number: int, ends: tuple[int, int]) -> list[Row]:
    body = [row for row in rows[number:] if row.filled != rows[number].filled]
    names = {row.cell(n) for row in body for n in ends}
    for row in rows[:number]:
        if len(row.filled) > 1 and row.filled[0] in names:
            raise row.refuse("stands above the header: move the header to the top")
    return body


def _number(cell: str) -> float | None:
    try:
        return float({"true": "1", "false": "0"}.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return None


def _all_numbers(cells: list[str]) -> bool:
    return all(_number(cell) is not None for cell in cells if cell)


def _as_matrix(rows: list[Row]) -> Labelled | None:
    """The graph, if the rows are a square of numbers with or without names along its sides."""
    if any(row.is_link for row in rows):
        return None
    wide = [n for n, row in enumerate(rows) if len(row.filled) > 1]
    for first in wide[:_MAX_TITLE_ROWS]:  # What stands above it is a title.
        if graph := _from_square(rows[first:]) or _from_square(rows[first : wide[-1] + 1]):
            return graph
        if _all_numbers(rows[first].cells[1:]):
            break
    return None


def _from_square(rows: list[Row]) -> Labelled | None:
    def entries(body: list[Row], skipped: int) -> list[list[float]] | None:
        size = len(body)
        cells = [row.cells[skipped:] for row in body]
        fits = all(len(row) >= size and not any(row[size:]) and _all_numbers(row) for row in cells)
        if size < 2 or not fits or not any(row[size - 1] for row in cells):
            return None
        matrix = [[_number(cell) or 0 for cell in row[:size]] for row in cells]
        # A few weighted links can be square too, but they are not all zeros and ones.
        return matrix if size > 3 or set(itertools.chain(*matrix)) <= {0, 1} else None

    top, *body = rows
    across, down = top.filled[-len(body) :], [row.cells[0] for row in body]
    same_names = sorted(map(str, map(as_label, across))) == sorted(map(str, map(as_label, down)))
    if same_names and len(set(down)) == len(body) and (matrix := entries(body, 1)):
        by_name = dict(zip(map(as_label, down), matrix, strict=True))
        return from_matrix([by_name[as_label(name)] for name in across], across)
    if len(set(top.filled)) == len(top.filled) == len(body) > 2 and (matrix := entries(body, 0)):
        return from_matrix(matrix, across)
    if matrix := entries(rows, 0):
        return from_matrix(matrix)
    names = [row.cells[0] for row in rows]
    if len(set(names)) == len(rows) > 2 and (matrix := entries(rows, 1)):
        return from_matrix(matrix, names)
    return None


def _without_title(rows: list[Row]) -> list[Row]:
    """The links of a list that has no known header. Doubt about its first line is an error."""
    linked = {cell for row in rows if len(row.filled) > 1 for cell in row.filled[:2]}

    def is_title(row: Row) -> bool:
        return len(row.filled) == 1 and row.cell(1) not in linked

    rows = list(itertools.dropwhile(is_title, rows))
    numeric = [_all_numbers(row.cells[:2]) for row in rows]
    if True in numeric and all(numeric[(first := numeric.index(True)) :]):
        used = {cell for row in rows[first:] for cell in row.cells[:2]}
        few = first <= len(rows) / 2 and sum(len(row.filled) == 2 for row in rows[:first]) < 2
        if few and not any(used & set(row.cells[:2]) for row in rows[:first]):
            return rows[first:]
    others = {cell for row in rows[1:] for cell in row.cells[:2]}
    if others and not rows[0].is_link:
        ends, shapes = rows[0].cells[:2], set(map(_shape, others))
        apart = others.isdisjoint(ends) and not shapes.issuperset(map(_shape, ends))
        if apart or (all(numeric[1:]) and not numeric[0]):
            raise rows[0].refuse(f"could be a link, a header or a title: {_ADD_A_HEADER}")
    return rows


def _shape(name: str) -> str:
    """What names from one series, such as n1 and n2 or A and B, have in common."""
    return re.sub(r"\d+|\b\w\b", "#", name)


def _from_edge_list(rows: list[Row], ends: tuple[int, int], header: Row | None = None) -> Labelled:
    """A row with one name is a vertex. It need not be listed unless it has no link."""
    named = [(row, [name for name in map(row.cell, ends) if name]) for row in rows]
    links = [names for _, names in named if len(names) == 2]
    linked = set(itertools.chain(*links))
    _check_columns([row for row, names in named if len(names) == 2], header)
    _check_spellings(linked)

    vertices = dict.fromkeys(as_label(name) for link in links for name in link)
    for row, names in named:
        if any(map(_MISSING.fullmatch, names)) or (names and not row.cell(ends[0])):
            raise row.refuse("lacks one end of its link: fill it in, or remove the line")
        if len(names) == 1:
            if len(linked.intersection(re.split(r"[\s,;|>-]+", names[0]))) > 1:
                raise row.refuse("is not split like the other lines: use one separator throughout")
            vertices[as_label(names[0])] = None
    return from_links(vertices, links)


def _check_spellings(names: set[str]) -> None:
    """Refuses two names that are probably one, typed in two ways."""
    seen: dict[str, str] = {}
    for name in sorted(str(as_label(name)) for name in names):
        plain = unicodedata.normalize("NFKC", name).rstrip(".")
        if (other := seen.setdefault(plain.casefold() if plain[1:] else plain, name)) != name:
            raise InputError(
                f"{shown(other)} and {shown(name)} are nearly the same name: spell them alike, or"
                " rename one"
            )


def _check_columns(links: list[Row], header: Row | None) -> None:
    """Without a header, all that may follow a link's ends is a weight, and then on every line."""
    if header:
        titles = [cell.lower() for cell in header.cells]
    else:
        weighted = all(_number(row.cell(2)) is not None and not row.is_link for row in links)
        titles = ["source", "target", "weight"][: 2 + weighted]
    for row in links:
        if any(row.cells[len(titles) :]):
            kind = "the header" if header else "a link, and is no row of a square matrix"
            other = "" if header else ", or end an adjacency list's name in .adjlist"
            raise row.refuse(f"has more cells than {kind}: {_ADD_A_HEADER}{other}")
        if "weight" in titles and _number(row.cell(titles.index("weight"))) == 0:
            raise row.refuse(
                "has weight 0: remove it, since every line counts as a link. A matrix holds only 0"
                " and 1"
            )
