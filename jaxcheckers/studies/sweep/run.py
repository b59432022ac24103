"""Running a sweep, and writing its folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jaxcheckers.formats import result_tables
from jaxcheckers.matches.config import SIDE_DEFAULTS
from jaxcheckers.matches.many import play_matches
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.matches.store import Store
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.studies.sweep.grid import Cell, Grid, as_grid
from jaxcheckers.studies.sweep.plots import plot_scores
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PathLike, write_csv

RESULTS, GAMES, PLOT = "results.csv", "games.parquet", "score.png"


def sweep(
    grid: PathLike | Mapping[str, Any] | Grid,
    out: PathLike | None = None,
    *,
    records: bool = False,
    plots: bool = True,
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
            resumes. Without one, nothing is saved.
        records: Whether the folder also gets `games.parquet`, with a row for each game.
        plots: Whether it gets `score.png`.
        client: A Dask client, or its scheduler's address, to play there.
        progress: Called now and then with the number of games finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
    """
    grid = as_grid(grid)
    matchups = [cell.matchup for cell in grid.cells]
    hardware = Hardware.choose(devices, workers, lanes) if client is None else None
    where: dict[str, Any] = {"client": client, "hardware": hardware, "progress": progress}
    if out is None:
        if records:
            raise InputError("records are written to a folder: give one as out")
        return play_matches(matchups, **where)

    seeds = grid.axes["seed"]
    about = {
        "seed": seeds[0] if len(seeds) == 1 else seeds,
        "common_random_numbers": grid.common_random_numbers,
        "axes": grid.axes,
    }
    folder = Path(out)
    with Store(
        out, matchups, records=records, about=about, outputs=(RESULTS, GAMES, PLOT)
    ) as store:
        results = play_matches(matchups, store, **where)
        # A file that is there was written whole from these same games, and may have been edited.
        if not (folder / RESULTS).exists():
            order = enumerate(store.first_order())
            write_csv(folder / RESULTS, (_row(n, grid.cells[i], results[i]) for n, i in order))
        if records and not (folder / GAMES).exists():
            result_tables.write_games(folder / GAMES, store)
        if plots and not (folder / PLOT).exists():
            plot_scores(grid, results, folder / PLOT)
    return results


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
