"""Results as tables: a row for each match, or a Parquet row for each game."""

import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from jaxcheckers.game.rules import Ending
from jaxcheckers.matches.results import EVENTS, Games, MatchResult
from jaxcheckers.support.writing import PathLike, writing

GAMES_FORMAT = {"format": "jaxcheckers-games", "version": "1"}
_ROWS_IN_GROUP = 1 << 19

# For each cell, its games a part at a time, each part with the number of its first game.
Cells = Iterable[Iterable[tuple[int, Games]]]


def as_row(result: MatchResult) -> dict[str, Any]:
    """A match's settings and figures, each under the key that `match` gives it, for a CSV."""
    row: dict[str, Any] = {}
    figures = result.as_dict()
    for key, value in (figures.pop("settings") | figures).items():
        if key == "endings":
            row |= {f"ended_{name}": count for name, count in value.items()}
        elif key in EVENTS:
            row |= {f"{key}_{side}": count for side, count in value.items()}
        elif isinstance(value, dict):
            row[key] = ",".join(f"{name}={weight}" for name, weight in value.items())
        elif isinstance(value, list | tuple):
            row[key] = json.dumps(value, ensure_ascii=False)
        else:
            row[key] = value
        if key == "interval":
            row["interval_low"], row["interval_high"] = value
    return row


def write_games(path: PathLike, cells: Cells) -> None:
    """Writes every game of a sweep, a part at a time."""
    import pyarrow
    from pyarrow import parquet

    names = pyarrow.array([ending.name.lower() for ending in Ending])

    def table(parts: list[dict[str, np.ndarray]]) -> Any:
        columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
        columns["ending"] = names.take(columns["ending"])
        return pyarrow.table(columns, metadata=GAMES_FORMAT)

    tables = map(table, _row_groups(cells))
    first = next(tables)
    with writing(path) as file, parquet.ParquetWriter(file, first.schema) as writer:
        for group in itertools.chain([first], tables):
            writer.write_table(group)


def _row_groups(cells: Cells) -> Iterator[list[dict[str, np.ndarray]]]:
    group, rows = [], 0
    for cell, parts in enumerate(cells):
        for first, games in parts:
            group.append(_columns(cell, first, games))
            if (rows := rows + len(games.score)) >= _ROWS_IN_GROUP:
                yield group
                group, rows = [], 0
    if group:
        yield group


def _columns(cell: int, first: int, games: Games) -> dict[str, np.ndarray]:
    size = len(games.score)
    columns: dict[str, Any] = {
        "cell": np.full(size, cell, np.int32),
        "game": np.arange(first, first + size),
    }
    for name, column in games._asdict().items():
        by_side = name in EVENTS
        columns |= (
            {f"{name}_a": column[:, 0], f"{name}_b": column[:, 1]} if by_side else {name: column}
        )
    return columns
