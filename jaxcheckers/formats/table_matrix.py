"""Tells whether a plain table is an adjacency matrix, and reads it."""

import re

import numpy as np

from jaxcheckers.formats.table_rows import COMMENT, MARK, Row
from jaxcheckers.networks.labelled import Labelled, as_label, as_number, from_matrix
from jaxcheckers.support.errors import shown

MAX_TITLE_ROWS = 30
MAX_BARE_COLUMNS = 4  # Of an edge list with no header: two ends, a weight and a time.

_NO_LINK = ("", "-", "\N{EN DASH}", "\N{EM DASH}", ".")


def read_matrix(
    rows: list[Row], *, sure: bool = False, has_header: bool = False
) -> Labelled | None:
    """The graph, if the rows are a matrix.

    Args:
        rows: The table, with any titles above it and any notes below.
        sure: Whether the user has said that it is one.
        has_header: Whether a row would do as an edge list's header. That then settles any doubt.
    """
    if len(rows) > 2 * MAX_TITLE_ROWS + max(len(row.cells) for row in rows):
        return None
    rows = [row for row in rows if not _is_comment(row)]
    wide = [n for n, row in enumerate(rows) if len(row.filled) > 1]
    for first in wide[:MAX_TITLE_ROWS]:
        for end in dict.fromkeys([len(rows), wide[-1] + 1]):
            table = rows[first:end]
            mirrored = [row._replace(cells=row.cells[::-1]) for row in table]  # Names on the right.
            graph = _named_twice(table) or _by_shape(table, sure=sure, has_header=has_header)
            graph = graph or (None if table[0].cells[-1] else _named_twice(mirrored))
            if graph:
                return graph.ignoring(*(f"line {row.line}" for row in rows[:first] + rows[end:]))
        if not _has_text(rows[first].filled[1:]):
            break  # A row of numbers is no title.
    return None


def _is_comment(row: Row) -> bool:
    return bool(COMMENT.match(row.text) or (MARK.match(row.text) and len(row.cells) == 1))


def _entries(cells: list[list[str]]) -> np.ndarray:
    """The numbers in some cells, and NaN for any other text."""
    return np.array([[0 if x in _NO_LINK else as_number(x) for x in row] for row in cells], float)


def _has_text(cells: list[str]) -> bool:
    return bool(np.isnan(_entries([cells])).any())


def _counts(names: list[str]) -> bool:
    """Whether names only number the rows or columns, as 0, 1, 2 or R's V1, V2, V3 do."""
    numbers = [name.lstrip("VX") for name in names]
    return any(numbers == [str(n + start) for n in range(len(names))] for start in (0, 1))


def _named_twice(rows: list[Row]) -> Labelled | None:
    """A matrix with the same names across its top and down its side, in any order."""
    top, *body = rows
    # A row with no name and no number, such as one of units, is no part of the matrix.
    body = [row for row in body if row.cells[0] or any(map(as_number, row.cells))]
    if len(body) < 2:
        return None
    lacks_corner = top.cells[0] and len(top.cells) == len(body[0].cells) - 1
    titles = ["", *top.cells] if lacks_corner else top.cells
    down = [row.cells[0] for row in body]
    columns = {as_label(name): n for n, name in enumerate(titles) if n and name}
    if len(columns.keys() & map(as_label, down)) < max(2, len(body) / 2):
        return None
    if all(_has_text(row.cells[1:2]) for row in body):
        return None
    if as_number(titles[0]) is not None:  # The top row may as well be weights, or a link.
        is_plain = all(as_number(cell) in (0, 1) for row in body for cell in row.cells[1:])
        if not (is_plain and len(body) > 2 and _counts(down) and titles[1:] == down):
            return None

    for row in body:
        if as_label(row.cells[0]) not in columns:
            raise row.refuse("is a row of the matrix whose name heads no column: name both alike")
    used = [columns[as_label(name)] for name in down]
    for row in body:
        if len(row.cells) <= max(used) or any(row.cells[len(titles) :]):
            raise row.refuse("does not have one cell for each column of the matrix: mend it")
    unused = sorted(set(range(1, len(titles))) - set(used))
    for n in unused:
        if any(as_number(row.cell(n)) is not None for row in body):
            raise top.refuse(f"has a column, {shown(titles[n])}, with no row: name both alike")
    graph = _from_cells(body, [[row.cells[n] for n in used] for row in body], down)
    return graph.ignoring(*(f"the column {shown(titles[n])}" for n in unused if titles[n]))


def _by_shape(rows: list[Row], *, sure: bool, has_header: bool) -> Labelled | None:
    """A square of numbers, bare or with names above it, beside it or both."""
    above, beside = _where_names_are(rows)
    body = rows[above:]
    size = len(body)
    if size < 2 or any(len(row.cells) != size + beside for row in body):
        return None
    across = rows[0].filled[-size:] if above else []
    down = [row.cells[0] for row in body] if beside else []
    if (above and len(set(across)) < size) or (beside and len(set(down)) < size):
        return None
    cells = [row.cells[beside:] for row in body]
    if not sure and not _is_matrix(
        _entries(cells), body[0], framed=above and beside, has_header=has_header
    ):
        return None
    return _from_cells(body, cells, _names(rows[0], across, down))


def _where_names_are(rows: list[Row]) -> tuple[bool, bool]:
    """Whether a matrix of this shape has names above it, and whether beside it."""
    (corner, *top), width = rows[0].cells, len(rows[-1].cells)
    if len(rows) != width:
        return len(rows) > width, len(rows) < width
    side = [row.cells[0] for row in rows[1:]]
    has_names = _has_text(top) or _counts(top) or _counts(side)
    both = len(top) < width - 1 or (as_number(corner) is None and has_names)
    return both, both


def _is_matrix(entries: np.ndarray, first: Row, *, framed: bool, has_header: bool) -> bool:
    """Whether a square is a matrix. If it is narrow, it could also be a few weighted links."""
    size, diagonal = len(entries), np.nan_to_num(entries.diagonal())
    apart = entries[~np.eye(size, dtype=bool)]
    is_symmetric = np.array_equal(entries, entries.T, equal_nan=True)
    is_wide = size > MAX_BARE_COLUMNS and not has_header
    if np.isnan(apart).any():  # A few bad cells are reported later. A column of them is text.
        return is_wide and np.isnan(apart).sum() < size - 1
    if size == 2:  # With no names beside it, it is the one link that it seems to be.
        could_be, is_certain = is_symmetric and not diagonal.any() and len(first.cells) > 2, framed
    elif np.isin([*apart, *diagonal], (0, 1)).all():
        could_be = is_certain = True
    elif is_symmetric:
        could_be, is_certain = True, size > 3 or not np.ptp(diagonal)
    else:
        could_be, is_certain = not diagonal.any(), is_wide
    if could_be and not is_certain and not has_header:
        raise first.refuse(
            "could be a link or a row of a matrix: put edges: or matrix: before the file's name"
        )
    return bool(could_be and is_certain)


def _names(top: Row, across: list[str], down: list[str]) -> list[str] | None:
    """The names that say most. Those that only count become numbers."""

    def plain(names: list[str]) -> list[str]:
        """R turns a column's `Bo Berg` into `Bo.Berg`, and its `7` into `X7`."""
        return [re.sub(r"^X(?=\d)|\W", "", name).casefold() for name in names]

    telling = [names for names in (down, across) if names and not _counts(names)]
    if len(telling) == 2 and plain(down) != plain(across):
        raise top.refuse("names other vertices than the matrix's rows do: name both alike")
    return telling[0] if telling else [name.lstrip("VX") for name in down or across] or None


def _from_cells(body: list[Row], cells: list[list[str]], names: list[str] | None) -> Labelled:
    entries = _entries(cells)
    np.fill_diagonal(entries, np.nan_to_num(entries.diagonal()))  # People put any mark there.
    if np.isnan(entries).any():
        row, column = np.argwhere(np.isnan(entries))[0]
        cell = shown(cells[row][column])
        raise body[row].refuse(f"has {cell} where the matrix needs a number: write 0 for no link")
    return from_matrix(entries, names)
