"""Running a sweep, and writing its folder."""

from collections.abc import Mapping, Sequence
from typing import Any

from jaxcheckers.formats import result_tables
from jaxcheckers.matches.config import SIDE_DEFAULTS
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.matches.study import Study
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.studies.sweep.grid import Cell, Grid, as_grid
from jaxcheckers.studies.sweep.plots import plot_scores
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PathLike, write_csv

OUTPUTS = RESULTS, GAMES, PLOT = "results.csv", "games.parquet", "score.png"


def sweep(
    grid: PathLike | Mapping[str, Any] | Grid,
    out: PathLike | None = None,
    *,
    records: bool = False,
    plots: bool = True,
    functions_unchanged: bool = False,
    client: Any = None,
    progress: Progress | None = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
) -> list[MatchResult]:
    """Plays a match for every cell of a grid, and gives the results with the last axis fastest.

    Args:
        grid: A TOML file, or a dictionary with the same keys: `a`, `b` and any setting of `match`.
            A list or a range is an axis.
        out: A folder for `results.csv`, the manifest and the plots. A sweep that was begun there
            resumes, and may gain games and cells. Without one, nothing is saved.
        records: Whether the folder also gets `games.parquet`, with a row for each game.
        plots: Whether it gets `score.png`.
        functions_unchanged: Your word that a folder from version 0.1.0 was begun with the same
            functions of your own. It knows only their names, and needs this to be continued.
        client: A Dask client, or its scheduler's address, to play there.
        progress: Called now and then with the number of games finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
    """
    grid = as_grid(grid, out)
    if records and out is None:
        raise InputError("records are written to a folder: give one as out")
    matchups = [cell.matchup for cell in grid.cells]
    where = {"client": client, "devices": devices, "workers": workers, "lanes": lanes}
    with Study("sweep", out, progress, outputs=OUTPUTS, records=records, **where) as study:
        if not (folder := study.folder):
            return study.play(matchups)
        order = folder.plan(matchups, _about(grid), functions_unchanged)
        results = study.play(matchups)
        rows = (_row(number, grid.cells[n], results[n]) for number, n in enumerate(order))
        folder.write(RESULTS, lambda path: write_csv(path, rows))
        if records:
            games = (folder.store.games(matchups[n]) for n in order)
            folder.write(GAMES, lambda path: result_tables.write_games(path, games))
        if plots:
            folder.write(PLOT, lambda path: plot_scores(grid, results, path))
    return results


def _about(grid: Grid) -> dict[str, Any]:
    seeds = grid.axes["seed"]
    return {
        "seed": seeds[0] if len(seeds) == 1 else seeds,
        "common_random_numbers": grid.common_random_numbers,
        "axes": grid.axes,
    }


def _row(number: int, cell: Cell, result: MatchResult) -> dict[str, Any]:
    links = {f"links_{side}": getattr(cell.matchup, side).network.links for side in "ab"}
    sides = {side: result.settings[side] for side in "ab"}
    row = {"cell": number, **sides, **links, "sweep_seed": cell.place["seed"]}
    row |= result_tables.as_row(result)
    for side in "ab":  # Weights go by the name that the grid gave them.
        key = f"weights_{side}"
        row[key] = cell.place.get(key, cell.place["weights"])
    for name in SIDE_DEFAULTS:  # A setting that the grid gave both sides keeps its own column.
        if name in cell.place:
            row[name] = cell.place[name]
    return row
