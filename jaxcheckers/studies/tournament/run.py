"""Running a round robin, and writing its folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jaxcheckers.formats.result_tables import as_row
from jaxcheckers.matches.many import play_matches
from jaxcheckers.matches.store import Store
from jaxcheckers.runtime.hardware import Hardware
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
        out: A folder for the tables and the heat map. A tournament that was begun there resumes.
            Without one, nothing is saved.
        client: A Dask client, or its scheduler's address, to play there.
        progress: Called now and then with the number of games finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: Those of `match` that hold for both sides. `games` is for each match.
    """
    if isinstance(networks, RoundRobin) and settings:
        raise InputError("a RoundRobin has its own settings: give them to RoundRobin.of")
    entered = networks if isinstance(networks, RoundRobin) else RoundRobin.of(networks, **settings)
    matchups = list(entered.matchups.values())
    hardware = Hardware.choose(devices, workers, lanes) if client is None else None
    where: dict[str, Any] = {"client": client, "hardware": hardware, "progress": progress}
    if out is None:
        return TournamentResult.of(entered, play_matches(matchups, **where))

    folder, names = Path(out), sorted(entrant.name for entrant in entered.entrants)
    about = {"seed": entered.seed, "entrants": names}
    with Store(out, matchups, about=about, outputs=OUTPUTS) as store:
        if store.manifest.get("entrants") != names:
            raise InputError(f"{out} holds a run with other entrants: choose another folder")
        result = TournamentResult.of(entered, play_matches(matchups, store, **where))
        # As in a sweep, a file that is there came from these same games.
        if not (folder / RESULTS).exists():
            rows = map(as_row, result.matches)
            write_csv(folder / RESULTS, ({"a": row["a"], "b": row["b"], **row} for row in rows))
        if not (folder / RATINGS).exists():
            write_csv(folder / RATINGS, result.standings())
        if not (folder / PLOT).exists():
            draw_tournament(result, folder / PLOT)
    return result
