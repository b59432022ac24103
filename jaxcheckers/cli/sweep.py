"""`jaxcheckers sweep`."""

import json
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MACHINE, Json, progress_bar, with_settings
from jaxcheckers.cli.text import columns, filling_notes, unusual_size
from jaxcheckers.matches.manifest import MANIFEST
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.studies.sweep.grid import Grid, as_grid
from jaxcheckers.studies.sweep.run import GAMES, PLOT, RESULTS, sweep
from jaxcheckers.viz.words import counted

_MAX_ROWS_SHOWN = 40


@with_settings(*MACHINE)
def command(
    file: Annotated[str, typer.Argument(help="A TOML file: a, b, and any setting of match.")],
    out: Annotated[
        str, typer.Option(help="The folder for the results. Give it again to resume or extend.")
    ],
    records: Annotated[
        bool, typer.Option("--records", help=f"Also write {GAMES}, with a row for each game.")
    ] = False,
    plots: Annotated[bool, typer.Option(help=f"Draw {PLOT}.")] = True,
    as_json: Json = False,
    **machine: Any,
) -> None:
    """Play a match for every combination of the settings in FILE."""
    began = time.perf_counter()
    grid = as_grid(file, out)
    with progress_bar(grid.games) as progress:
        results = sweep(grid, out, records=records, plots=plots, progress=progress, **machine)
    seconds = time.perf_counter() - began
    paths = (Path(out, name) for name in (RESULTS, MANIFEST, PLOT, GAMES))
    files = [str(path) for path in paths if path.exists()]
    if as_json:
        totals = {"cells": len(results), "games": grid.games, "seconds": seconds, "files": files}
        print(json.dumps({**totals, "results": [result.as_dict() for result in results]}))
    else:
        sides = (side for cell in grid.cells for side in (cell.matchup.a, cell.matchup.b))
        print(*_table(grid, results), "", *filling_notes(side.network for side in sides), sep="\n")
        cells = counted(len(results), "cell")
        print(f"{cells}, {grid.games:,} games; this run took {seconds:.1f} s")
        print("Results:", *files)


def _table(grid: Grid, results: list[MatchResult]) -> list[str]:
    keys = [key for key, axis in grid.axes.items() if len(axis) > 1 and key not in ("a", "b")]
    sizes = [unusual_size(result.settings) for result in results]
    rows = [["a", "b", *keys, "A's score", "95% interval", "size" * any(sizes)]]
    for cell, result, size in zip(grid.cells[:_MAX_ROWS_SHOWN], results, sizes, strict=False):
        names = result.settings["a"], result.settings["b"], *(str(cell.place[k]) for k in keys)
        interval = "{:.4f} to {:.4f}".format(*result.interval)
        rows.append([*names, f"{result.score:.4f}", interval, size])
    lines = columns(rows)
    more = len(results) - _MAX_ROWS_SHOWN
    return [*lines, f"and {more:,} more"] if more > 0 else lines
