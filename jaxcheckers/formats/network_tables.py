"""A plain table as a network: a matrix or an edge list, by the rules in docs/networks.md."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jaxcheckers.formats import table_rows
from jaxcheckers.formats.table_matrix import MAX_BARE_COLUMNS, MAX_TITLE_ROWS, read_matrix
from jaxcheckers.formats.table_rows import COMMENT, MARK, Row
from jaxcheckers.networks.labelled import Labelled, as_label, as_number, from_links, weight_title
from jaxcheckers.support.errors import InputError, shown

# What a user may put before a file's name, with a colon, to say how its table is to be read.
READINGS = ("edges", "edges+header", "matrix", "adjlist")

_NOUN = "(?:node|vertex|end|endpoint|name|id|label|person|actor|site|station|unit|var)"
_SOURCE = re.compile(
    rf"{_NOUN}?(source|src|from|start|origin|sender){_NOUN}{{0,2}}|{_NOUN}[1aiu]|[vx]1|u|i"
)
_TARGET = re.compile(
    rf"{_NOUN}?(target|tgt|dst|to|end|dest|destination|receiver){_NOUN}{{0,2}}|{_NOUN}[2bjv]|[vx]2|v|j"
)
_MISSING = re.compile(r"#N/A|#[A-Z/0]+[!?]|<?NA>?|NaN|nan|inf|NULL|null|[nN]/[aA]")
_SAY_WHICH = "put edges: before the file's name if it is a link, or edges+header: if it is not"


def read(text: str, reading: str | None = None) -> Labelled:
    """The graph of a table in text."""
    return _from_rows(table_rows.from_text(text), reading)


def read_sheets(sheets: Mapping[str, Sequence[Any]], reading: str | None = None) -> Labelled:
    """The graph of the one sheet that has a header for links, or else a matrix, or else a table."""
    tables = {name: rows for name, x in sheets.items() if (rows := table_rows.from_cells(x))}
    for test in _header_of, read_matrix, lambda rows: any(len(row.filled) > 1 for row in rows):
        if len(tables) > 1 and len(fitting := [x for x in tables if test(tables[x])]) > 1:
            raise InputError(f"the sheets {shown(fitting)} each hold a table: keep or export one")
        if len(tables) > 1 and fitting:
            others = (f"the sheet {shown(name)}" for name in tables if name not in fitting)
            return _from_rows(tables[fitting[0]], reading).ignoring(*others)
    return _from_rows(next(iter(tables.values()), []), reading)


def _from_rows(rows: list[Row], reading: str | None) -> Labelled:
    if reading == "adjlist" or not rows:
        lists = [row.filled for row in rows if not MARK.match(row.text)]
        links = ((first, other, None) for first, *others in lists for other in others)
        return from_links({as_label(first) for first, *_ in lists}, links)

    sure = reading is not None  # The user has said what the table is, so no doubt is raised.
    header = None if reading in ("edges", "matrix") else _header_of(rows)
    if reading in (None, "matrix"):
        by_r = header and header.filled[0] in ("V1", "X1")  # R heads a matrix's columns so too.
        if graph := read_matrix(rows, sure=sure, has_header=bool(header and not by_r)):
            return graph
    if reading == "matrix":
        raise InputError("it is no square matrix: it needs a row and a column for each vertex")
    if header and not reading and _is_link(header, rows):
        header = None
    if header is None and reading != "edges":
        header = _unknown_header(rows, sure=sure)
    return _with_header(rows, header, sure=sure) if header else _bare(rows, sure=sure)


def _ends(header: Row) -> tuple[int, int] | None:
    """The columns of a link's two ends, if the row names them."""
    titles = [re.sub(r"[\W_]", "", cell.lower()) for cell in header.cells]
    sources, targets = (
        [n for n, title in enumerate(titles) if pattern.fullmatch(title)]
        for pattern in (_SOURCE, _TARGET)
    )
    if len(sources) > 1 and len(targets) > 1:  # Such as source, source name, target, target name.
        sources, targets = (
            sorted(x, key=lambda n: _vagueness(titles[n])) for x in (sources, targets)
        )
    return (sources[0], targets[0]) if sources and targets and header.weight is None else None


def _vagueness(title: str) -> tuple[bool, int]:
    return title in ("start", "end"), len(title)  # Beside other titles, these two are times.


def _header_of(rows: list[Row]) -> Row | None:
    """The first row that names a link's ends, in columns that the last rows have too."""
    width = max((len(row.cells) for row in rows[-MAX_TITLE_ROWS:][1:]), default=2)
    for row in rows[:MAX_TITLE_ROWS]:
        if (ends := _ends(row)) and max(ends) < max(width, 2) and not COMMENT.match(row.text):
            return row
    return None


def _series(name: str) -> str:
    """What names such as n1 and n2, or A and B, have in common."""
    return re.sub(r"\d+|\b\w\b", "#", name)


def _is_link(header: Row, rows: list[Row]) -> bool:
    """Whether what looks like a header is a link, as `node1,node2` is above `node2,node3`."""
    if len(header.filled) > 2 and as_number(header.filled[2]) is None:
        return False
    titles = header.filled[:2]
    names = {cell for row in rows if row.cells != header.cells for cell in row.cells[:2]}
    in_use = not names.isdisjoint(titles)
    in_series = set(map(_series, titles)) <= {_series(x) for x in names if as_number(x) is None}
    is_first = all(len(row.filled) < 2 for row in rows[: rows.index(header)])
    if in_use and (not is_first or (in_series and "#" in _series(titles[0]))):
        return True
    if in_use or in_series:
        raise header.refuse(f"could be a link or a header: {_SAY_WHICH}")
    return False


def _unknown_header(rows: list[Row], *, sure: bool) -> Row | None:
    """The first line, if it is a header in other words. Doubt about that is an error."""
    wide = [row for row in rows if len(row.filled) > 1 and not MARK.match(row.text)]
    if not wide or sure:
        return wide[0] if wide else None
    first, *others = wide
    if not others and len(first.filled) > 2 and _are_words(first.filled):
        raise first.refuse("has too many names for a link, and no rows below it: add them")
    if not others or first.weight is not None:
        return None
    if first.cells in (["", "0", "1"], ["", "0", "1", "2"]):  # pandas, for unnamed columns.
        return first
    names = {cell for row in others for cell in row.cells[:2]}
    words = [as_number(cell) is None for cell in first.cells[:2]]
    above_numbers = any(words) and all(as_number(name) is not None for name in names)
    apart = names.isdisjoint(first.cells[:2])
    if apart and weight_title(first.cells[1:2]) and _SOURCE.fullmatch(first.cells[0].lower()):
        raise first.refuse("has no column for a link's other end: add one called target")
    if apart and weight_title(first.cells[2:3]):
        return first
    if above_numbers and all(words) and len(others[0].cells) == 2:
        return first
    in_series = set(map(_series, first.cells[:2])) <= set(map(_series, names))
    if above_numbers or (apart and not in_series):
        raise first.refuse(f"could be a link, a header or a title: {_SAY_WHICH}")
    return None


def _with_header(rows: list[Row], header: Row, *, sure: bool) -> Labelled:
    """An edge list below its header."""
    above = [row for row in rows[: rows.index(header)] if not MARK.match(row.text)]
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if _has_row_numbers(header, body):
        header = header._replace(cells=["", *header.cells])
    first = int(not header.cells[0])
    ends = _ends(header) or (first, first + 1)
    body = _without_comments(body, len(header.cells), headed=True, sure=sure)
    for row in body:
        if any(row.cells[len(header.cells) :]):
            raise row.refuse("has more cells than the header: give each column a title")
    names = {row.cell(n) for row in body for n in ends} if above else set()
    for row in above:
        if len(row.filled) > 1 and row.filled[0] in names:
            raise row.refuse("stands above the header: move the header to the top")

    # R and pandas number the columns that have no title. The third is then the weight.
    unnamed = header.cell(ends[1] + 1) in ("V3", "X3", "2")
    title = header.cell(ends[1] + 1) if unnamed else weight_title(header.cells)
    weight = header.cells.index(title) if title else None
    unused = [x for n, x in enumerate(header.cells) if x and n not in (*ends, weight)]
    return _from_links(body, ends, weight, sure=sure).ignoring(
        *(f"line {row.line}" for row in above + [header] * (not _ends(header))),
        *(f"the column {shown(title)}" for title in unused if _ends(header)),
    )


def _has_row_numbers(header: Row, body: list[Row]) -> bool:
    """Whether each row begins with its number, which has no title, as R's write.table has it."""
    numbers = {row.cells[0] for row in body if len(row.cells) == len(header.cells) + 1}
    is_numbered = len(numbers) == len(body) and all(map(str.isdecimal, numbers))
    # Without quotes or names, the numbers could be the first ends of weighted links.
    return is_numbered and any(row.text[0] == '"' or _are_words(row.cells[1:3]) for row in body)


def _are_words(cells: list[str]) -> bool:
    return all(as_number(cell) is None for cell in cells)


def _bare(rows: list[Row], *, sure: bool) -> Labelled:
    """An edge list with no header. All that may follow a link's ends is a weight and a time."""
    widths = Counter(len(row.cells) for row in rows if not MARK.match(row.text))
    width = max(widths.keys() - {1}, key=widths.__getitem__, default=2)
    rows = _without_comments(rows, width, headed=False, sure=sure)
    links = [row for row in rows if any(row.cells[1:]) and row.cells[0]]
    if rows and not links and all(row.cells[0] for row in rows):
        raise rows[-1].refuse("is no link: write two names on each line, with a comma between")
    titles = [] if sure or not links else [x for x in rows[: rows.index(links[0])] if x.cells[0]]
    if titles:
        names = {cell for row in links for cell in row.cells[:2]}
        titles = [row for row in titles if row.cells[0] not in names]
        for row in titles:
            if _series(row.cells[0]) in map(_series, names):
                raise row.refuse(
                    "could be a title or a vertex: remove it, or put edges: before the file's name"
                )
    if not sure:
        _check_columns(links)
    body = [row for row in rows if row not in titles] if titles else rows
    graph = _from_links(body, (0, 1), 2, sure=sure)
    return graph.ignoring(
        *(f"line {row.line}" for row in titles), *["the columns after the third"] * (width > 3)
    )


def _check_columns(links: list[Row]) -> None:
    """Refuses rows that hold more than links, and may list a vertex's neighbours."""
    if len(links) > 2 and all(len(x.cells) > 2 and set(x.cells) <= {"0", "1"} for x in links):
        uneven = (row for row in links if len(row.cells) != len(links))
        raise next(uneven, links[0]).refuse(
            f"is in a matrix of {len(links)} rows, which is not square: give each row as many cells"
        )
    firsts = [row.cells[0] for row in links]
    extras = [row.filled[2:] for row in links if len(row.cells) > 2]
    lists_neighbours = (
        bool(extras)
        and len(extras[0]) > 1
        and len(set(firsts)) == len(firsts)
        and set(firsts).issuperset(cell for cells in extras for cell in cells)
    )
    fewest = min(map(len, extras)) if len(extras) == len(links) > 0 else 0
    for row in links if extras else []:
        extra = row.filled[2:]
        numeric = all(re.match(r"[-+.]?\d", cell) or as_number(cell) is not None for cell in extra)
        too_many = len(extra) > min(fewest, MAX_BARE_COLUMNS - 2) or row.weight is not None
        if extra and (too_many or lists_neighbours or not numeric):
            raise row.refuse(
                "has more cells than a link, and is no row of a square matrix: put edges: before"
                " the file's name to use its first two columns, or adjlist: if it lists neighbours"
            )


def _without_comments(rows: list[Row], width: int, *, headed: bool, sure: bool) -> list[Row]:
    """A line that begins with `#`, `%` or `//` is a comment, unless it fills the columns."""
    marked = [row for row in rows if MARK.match(row.cells[0])]
    if not marked:
        return rows
    uses = Counter(cell for row in rows if not COMMENT.match(row.text) for cell in row.cells[:2])

    def is_comment(row: Row) -> bool:
        first, second = row.cell(0), row.cell(1)
        fills = bool(len(row.cells) == width and second and re.search(r"\w", first))
        if COMMENT.match(row.text):  # With a space after its mark, it could be a link set aside.
            seems_link = fills and uses[first] > 0
            is_doubtful = seems_link or (fills and headed and uses[second] > 0)
        else:
            is_name = bool(re.fullmatch(r".\d+", first)) or uses[first] > 1
            is_meant = headed or sure or row.text.startswith('"')
            seems_link = is_name or (fills and (is_meant or uses[second] > 1))
            is_doubtful = seems_link and not is_meant
        if is_doubtful and not sure:
            raise row.refuse(
                f"could be a comment or a link: put edges{'+header' * headed}: before the file's"
                f" name to read it as a {'link' if seems_link else 'comment'}"
            )
        return not seems_link

    comments = {row.line for row in marked if is_comment(row)}
    return [row for row in rows if row.line not in comments]


def _from_links(
    rows: list[Row], ends: tuple[int, int], weight: int | None, *, sure: bool
) -> Labelled:
    """A row with one name is a vertex. It need not be listed unless it has no link."""
    links, alone = [], []
    for row in rows:
        source, target = row.cell(ends[0]), row.cell(ends[1])
        given = row.weight or (None if weight is None else row.cell(weight)) or None
        if source and target:
            links.append((source, target, given))
        elif target or (source and (as_number(given or "") or source.lower() == "total")):
            raise row.refuse("lacks one end of its link: fill it in, or remove the line")
        elif source:
            alone.append(row)
    linked = {name for link in links for name in link[:2]}
    names = linked | {row.cell(ends[0]) for row in alone}

    for row in alone:
        if (
            len(linked.intersection(re.split(r"[\s,;|>-]+", row.cell(ends[0])))) > 1
            and row.cell(ends[0]) not in linked
        ):
            raise row.refuse("is not split like the other lines: use one separator throughout")
    if not sure:
        _check_missing(rows, ends, set(filter(_MISSING.fullmatch, names)))
        _check_spellings(names)
    distinct = dict.fromkeys(links)
    graph = from_links(set(map(as_label, names)), distinct)
    return graph.ignoring("repeated links") if len(distinct) < len(links) else graph


def _check_missing(rows: list[Row], ends: tuple[int, int], marks: set[str]) -> None:
    """Refuses an end such as NA. R puts quotes round it if it is a name."""
    for row in rows if marks else []:
        for mark in marks & {row.cell(n) for n in ends}:
            if mark.startswith("#") or f'"{mark}"' not in row.text:
                raise row.refuse(
                    f"lacks one end of its link: leave the cell empty, or if {mark} is a name, put"
                    " edges: or edges+header: before the file's name"
                )


def _check_spellings(names: Iterable[str]) -> None:
    """Refuses two names that are probably one, typed in two ways."""
    seen: dict[str, str] = {}
    for name in sorted(str(as_label(name)) for name in names):
        plain = re.sub(r"^#(?!\d)|[.:]$", "", unicodedata.normalize("NFKC", name))
        if (other := seen.setdefault(plain.casefold() if plain[1:] else plain, name)) != name:
            raise InputError(
                f"{shown(other)} and {shown(name)} are nearly the same name: spell them alike, or"
                " put edges: or edges+header: before the file's name if they differ"
            )
