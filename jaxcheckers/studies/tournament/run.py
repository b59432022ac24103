"""Running a round robin, and writing its folder."""

from collections.abc import Sequence
from typing import Any

from jaxcheckers.formats.result_tables import as_row
from jaxcheckers.matches.study import Study
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.studies.tournament.entry import RoundRobin
from jaxcheckers.studies.tournament.plots import draw_tournament
from jaxcheckers.studies.tournament.result import TournamentResult
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PathLike, write_csv

OUTPUTS = RESULTS, RATINGS, PLOT = "results.csv", "ratings.csv", "payoff.png"


def tournament(
    networks: Any,
    out: PathLike | None = None,
    *,
    functions_unchanged: bool = False,
    client: Any = None,
    progress: Progress | None = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> TournamentResult:
    """Plays a match between every two networks, and rates them.

    Args:
        networks: A list of what `as_network` takes, or `{name: network}`.
        out: A folder for the tables and the heat map. A tournament that was begun there resumes,
            and may gain games and entrants. Without one, nothing is saved.
        functions_unchanged: As for `sweep`.
        client: A Dask client, or its scheduler's address, to play there.
        progress: Called now and then with the number of games finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: Those of `match` that hold for both sides. `games` is for each match.
    """
    if isinstance(networks, RoundRobin) and settings:
        raise InputError("a RoundRobin has its own settings: give them to RoundRobin.of")
    is_checked = isinstance(networks, RoundRobin)
    entered = networks if is_checked else RoundRobin.of(networks, out, **settings)
    matchups = list(entered.matchups.values())
    where = {"client": client, "devices": devices, "workers": workers, "lanes": lanes}
    with Study("tournament", out, progress, outputs=OUTPUTS, **where) as study:
        if not (folder := study.folder):
            return TournamentResult.of(entered, study.play(matchups))
        about = {"seed": entered.seed, "entrants": sorted(each.name for each in entered.entrants)}
        folder.plan(matchups, about, functions_unchanged)
        result = TournamentResult.of(entered, study.play(matchups))
        rows = ({"a": row["a"], "b": row["b"], **row} for row in map(as_row, result.matches))
        folder.write(RESULTS, lambda path: write_csv(path, rows))
        folder.write(RATINGS, lambda path: write_csv(path, result.standings()))
        folder.write(PLOT, lambda path: draw_tournament(result, path))
    return result
