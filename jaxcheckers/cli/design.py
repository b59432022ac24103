"""`jaxcheckers design`."""

import json
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import Json, Lanes, Seed, Workers, progress_bar, with_settings
from jaxcheckers.cli.text import columns, name_of, with_interval
from jaxcheckers.matches.config import RULE_DEFAULTS, SIDE_DEFAULTS
from jaxcheckers.studies.design.result import DesignResult, check_files
from jaxcheckers.studies.design.run import FRESH_GAMES, SEARCH_GAMES, design


@with_settings(*SIDE_DEFAULTS, *RULE_DEFAULTS, per_side=True)
def command(
    links: Annotated[int, typer.Option(help="The budget: exactly so many are used.")],
    against: Annotated[list[str], typer.Option(help="An opponent. Repeat it to add others.")],
    max_degree: Annotated[int | None, typer.Option(help="The most links at one piece.")] = None,
    out: Annotated[
        str | None, typer.Option(help="A JSON file for the network. A PNG goes beside it.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace those files.")] = False,
    folder: Annotated[
        str | None,
        typer.Option(help="Keeps the games, so that the search resumes. [default: OUT.progress]"),
    ] = None,
    search_games: Annotated[int, typer.Option(help="Games spent on choosing.")] = SEARCH_GAMES,
    games: Annotated[int, typer.Option(help="Fresh games that give the score.")] = FRESH_GAMES,
    seed: Seed = 0,
    as_json: Json = False,
    workers: Workers = None,
    lanes: Lanes = None,
    **settings: Any,
) -> None:
    """Search for the links and the placement that score best. The design is side A."""
    files = [] if out is None else [out, str(check_files(out, overwrite=overwrite))]
    if folder is None and out is not None:
        folder = f"{out}.progress"
    settings |= {"max_degree": max_degree, "seed": seed, "workers": workers, "lanes": lanes}
    settings |= {"folder": folder}
    with progress_bar(search_games + games) as progress:
        result = design(
            links, against, search_games=search_games, games=games, progress=progress, **settings
        )
    # Printed first, so that the search is not lost if the disk is full.
    print(json.dumps({**result.as_dict(), "files": files}) if as_json else _for_a_person(result))
    if out is not None:
        result.save(out, overwrite=overwrite)
        if not as_json:
            print("Saved:", *files)


def _for_a_person(result: DesignResult) -> str:
    links = " ".join(f"{a}-{b}" for a, b in result.network.edges)
    rows = [("Links, by home square", links or "none")]
    for match in result.matches:
        name = name_of(match.settings, "b")
        rows.append((f"Against {name}", with_interval(match.score, match.interval)))
    if len(result.matches) > 1:
        rows.append(("Mean score", with_interval(result.score, result.interval)))
    rows += [
        ("Scored on", f"{result.games:,} fresh games"),
        ("Chosen from", f"{result.candidates:,} candidates, in {result.search_games:,} games"),
        ("Time", f"{result.seconds:.1f} s"),
    ]
    return "\n".join(columns(rows))
