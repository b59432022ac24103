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
    players: Any = None,
    functions_unchanged: bool = False,
    client: Any = None,
    progress: Progress | None = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> TournamentResult:
    """Plays a match between every two networks, or every two players, and rates them.

    Args:
        networks: A list of what `as_network` takes, or `{name: network}`.
        out: A folder for the tables and the heat map. A tournament that was begun there resumes,
            and may gain games and entrants. Without one, nothing is saved.
        players: A list or a `{name: player}`, to be ranked in place of the networks. Every two
            play a match on each network, which both sides have. A player is a depth, a name such
            as `"tuned:3"`, an `Evaluation`, a policy, or a dictionary of `weights`, `depth`,
            `quiescence` and `policy`. What it leaves open is taken from the settings.
        functions_unchanged: As for `sweep`.
        client: A Dask client, or its scheduler's address, to play there.
        progress: Called now and then with the number of games finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: Those of `match` that hold for both sides. `games` is for each match.
    """
    if isinstance(networks, RoundRobin) and (settings or players is not None):
        raise InputError("a RoundRobin has its own settings: give them to RoundRobin.of")
    is_checked = isinstance(networks, RoundRobin)
    entered = networks if is_checked else RoundRobin.of(networks, out, players, **settings)
    matchups = entered.matchups
    where = {"client": client, "devices": devices, "workers": workers, "lanes": lanes}
    with Study("tournament", out, progress, outputs=OUTPUTS, **where) as study:
        if not (folder := study.folder):
            return TournamentResult.of(entered, study.play(matchups))
        about: dict[str, Any] = {"seed": entered.seed, "entrants": sorted(entered.names)}
        about["kept"] = folder.manifest["kept"] | {"pieces": entered.networks[0].size}
        if entered.kind == "player":
            about["players"] = dict(zip(entered.names, entered.numbers, strict=True))
        folder.plan(matchups, about, functions_unchanged)
        result = TournamentResult.of(entered, study.play(matchups))
        first = ("player_a", "player_b") * (entered.kind == "player") + ("a", "b")
        rows = (dict.fromkeys(first) | as_row(match) for match in result.matches)
        folder.write(RESULTS, lambda path: write_csv(path, rows))
        folder.write(RATINGS, lambda path: write_csv(path, result.standings()))
        folder.write(PLOT, lambda path: draw_tournament(result, path))
    return result
