"""`jaxcheckers design`."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MACHINE, MATCH_SETTINGS, Json, progress_bar, with_settings
from jaxcheckers.cli.text import columns, name_of, with_interval
from jaxcheckers.studies.design.result import DesignResult, check_files
from jaxcheckers.studies.design.run import LEVEL_GAMES, design
from jaxcheckers.viz.words import listed


@with_settings("seed", *MATCH_SETTINGS, *MACHINE, per_side=True)
def command(
    links: Annotated[
        int | None, typer.Option(help="A new network's budget: exactly so many are used.")
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", help="Keep this network's links, and place its pieces.")
    ] = None,
    add: Annotated[int, typer.Option(help="With --from: new links to seek as well.")] = 0,
    against: Annotated[
        list[str] | None,
        typer.Option(help="An opponent; repeat it for others. Otherwise its peers, or everyone."),
    ] = None,
    max_degree: Annotated[int | None, typer.Option(help="The most links at one piece.")] = None,
    out: Annotated[
        str | None, typer.Option(help="A JSON file for the network. A PNG goes beside it.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace those files.")] = False,
    folder: Annotated[
        str | None,
        typer.Option(help="Keeps the games, so that the search resumes. [default: OUT.progress]"),
    ] = None,
    effort: Annotated[float, typer.Option(help="Scales the default numbers of games.")] = 1.0,
    search_games: Annotated[int | None, typer.Option(help="Games spent on choosing.")] = None,
    games: Annotated[int | None, typer.Option(help="Fresh games that give the score.")] = None,
    level_games: Annotated[
        int, typer.Option(help="After a search under one player: games at the levels of skill.")
    ] = LEVEL_GAMES,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Search for the links and the placement that score best. The design is side A.

    It searches over three levels of skill. With both --links and --against, or with --depth,
    --weights or --quiescence, it searches under that one player.
    """
    files = [] if out is None else [out, str(check_files(out, overwrite=overwrite))]
    if folder is None and out is not None:
        folder = f"{out}.progress"
    settings |= {"start": start, "add": add, "max_degree": max_degree}
    settings |= {"effort": effort, "search_games": search_games}
    settings |= {"games": games, "level_games": level_games}
    settings |= {"folder": folder}
    with progress_bar(None) as progress:
        result = design(links, against or None, progress=progress, **settings)
    # Printed first, so that the search is not lost if the disk is full.
    if as_json:
        print(json.dumps({**result.as_dict(), "files": files}))
    else:
        print(*columns([*_network(result), *_scores(result), *_effort(result)]), sep="\n")
    if out is not None:
        result.save(out, overwrite=overwrite)
        if not as_json:
            print("Saved:", *files)


def _network(result: DesignResult) -> Iterator[tuple[str, str]]:
    network = result.network
    if result.added is None:
        yield "Links, by home square", " ".join(f"{a}-{b}" for a, b in network.edges) or "none"
        return
    for a, b in result.added:
        yield "New link", f"{a} - {b}"
    for square, vertex in sorted(zip(network.placement, map(str, network.vertices), strict=True)):
        yield f"Square {square}", vertex


def _scores(result: DesignResult) -> Iterator[tuple[str, str]]:
    def text(row: dict[str, Any]) -> str:
        return with_interval(row["score"], row["interval"])

    opponents = list(dict.fromkeys(name_of(match.settings, "b") for match in result.matches))
    if result.field:
        for row in result.field:
            share = f", {row['nash']:.0%} of the Nash mixture" if row["nash"] else ""
            yield f"Against {row['name']}", text(row) + share
        yield "Against that mixture", text(vars(result))
    elif len(opponents) == len(result.matches) > 1:
        for name, match in zip(opponents, result.matches, strict=True):
            yield f"Against {name}", text(vars(match))
        yield "Mean score", text(vars(result))
    else:
        yield f"Against {listed(opponents)}", text(vars(result))
    for level in result.levels:
        yield f"Under {level['name']}", text(level)
    if result.best_reply:
        yield "The best reply scores", text(result.best_reply)
        yield "Exploitability", f"at least {result.exploitability:.4f}"
    if result.as_good:
        yield "As good or better", f"{listed(result.as_good)}, as far as these games show"
    if result.converged is False:
        yield "Not settled", "the last best response still gained on the mixture"


def _effort(result: DesignResult) -> Iterator[tuple[str, str]]:
    yield "Scored on", f"{result.games:,} fresh games"
    yield "Chosen from", f"{result.candidates:,} candidates, in {result.search_games:,} games"
    yield "Time", f"{result.seconds:.1f} s"
