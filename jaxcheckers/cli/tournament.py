"""`jaxcheckers tournament`."""

import json
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MACHINE, MATCH_SETTINGS, Json, progress_bar, with_settings
from jaxcheckers.cli.text import columns, filling_notes, unusual_size
from jaxcheckers.matches.config import DEFAULT_GAMES
from jaxcheckers.matches.manifest import MANIFEST
from jaxcheckers.studies.tournament.entry import RoundRobin
from jaxcheckers.studies.tournament.result import TournamentResult
from jaxcheckers.studies.tournament.run import OUTPUTS, tournament

_MAX_IN_TABLE = 12
_PLAYER = (
    "Rank players on the networks. Give it once for each: WEIGHTS, DEPTH or WEIGHTS:DEPTH, as in"
    " tuned:3, with +QUIESCENCE after a depth if you wish."
)


@with_settings("seed", *MATCH_SETTINGS, *MACHINE)
def command(
    networks: Annotated[list[str], typer.Argument(help="Named as for match.")],
    players: Annotated[list[str] | None, typer.Option("--player", help=_PLAYER)] = None,
    games: Annotated[int, typer.Option(help="For each match.")] = DEFAULT_GAMES,
    out: Annotated[
        str | None,
        typer.Option(help="A folder for tables and a heat map. Give it again to resume or extend."),
    ] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Play every network, or every --player, against every other, and rank them."""
    began = time.perf_counter()
    machine = {name: settings.pop(name, None) for name in MACHINE}
    entered = RoundRobin.of(networks, out, players, games=games, **settings)
    with progress_bar(entered.games) as progress:
        result = tournament(entered, out, progress=progress, **machine)
    seconds = time.perf_counter() - began
    files = [] if out is None else [str(Path(out, name)) for name in (*OUTPUTS, MANIFEST)]
    if as_json:
        print(json.dumps({**result.as_dict(), "seconds": seconds, "files": files}))
        return
    print(*_standings(result, entered.kind), "", sep="\n")
    if len(result.names) <= _MAX_IN_TABLE:
        print("The row's score against the column, with its standard error")
        print(*_payoffs(result), "", sep="\n")
    size = unusual_size(result.matches[0].settings)
    total = f"{entered.games:,} games; this run took {seconds:.1f} s"
    print(*filling_notes(entered.networks), *filter(None, [size, total]), sep="\n")
    if files:
        print("Results:", *files)


def _standings(result: TournamentResult, kind: str) -> list[str]:
    rows = [["", kind, "Elo", "95% interval", "mean score", "Nash share", "against Nash"]]
    for place, (n, row) in enumerate(zip(result.order, result.standings(), strict=True), 1):
        interval = "{:+.1f} to {:+.1f}".format(*result.ratings.elo_interval[n])
        shares = (f"{row[key]:.3f}" for key in ("mean_score", "nash", "nash_score"))
        rows.append([str(place), row["name"], f"{row['elo']:+.1f}", interval, *shares])
    return columns(rows)


def _payoffs(result: TournamentResult) -> list[str]:
    def cell(i: int, j: int) -> str:
        return "" if i == j else f"{result.scores[i, j]:.3f} ({result.stderr[i, j]:.3f})"

    order = result.order
    rows = [[str(place), *(cell(i, j) for j in order)] for place, i in enumerate(order, 1)]
    return columns([["", *(row[0] for row in rows)], *rows])
