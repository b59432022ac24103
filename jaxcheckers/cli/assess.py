"""`jaxcheckers assess`."""

import json
import textwrap
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MACHINE, Json, progress_bar, with_settings
from jaxcheckers.studies.assess.result import check_report
from jaxcheckers.studies.assess.run import RULES, VARIANTS, assess


@with_settings("seed", *VARIANTS, *RULES, *MACHINE, per_side=True)
def command(
    network: Annotated[
        str, typer.Argument(help="A file of up to 30 vertices, or example:abilene.")
    ],
    out: Annotated[str | None, typer.Option(help="An HTML file for the report.")] = None,
    add: Annotated[int, typer.Option(help="The number of new links to seek.")] = 2,
    effort: Annotated[
        float, typer.Option(help="Scales the games: 4 halves the intervals, and 0.25 is quick.")
    ] = 1.0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the report.")] = False,
    folder: Annotated[
        str | None,
        typer.Option(help="Keeps the games, so that the command resumes. [default: OUT.progress]"),
    ] = None,
    pieces: Annotated[
        int | None, typer.Option(help="Fill the network up to so many, or draw a family on them.")
    ] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Find what a network is worth, its weak points, and how to improve it. It is side A."""
    if out is not None:
        check_report(out, overwrite=overwrite)
        folder = folder or f"{out}.progress"
    settings |= {"add": add, "pieces": pieces, "effort": effort, "folder": folder}
    with progress_bar(100, "per cent") as show:
        progress = (lambda done: show(int(100 * done))) if show else None
        result = assess(network, progress=progress, **settings)
    # Printed first, so that the answers are not lost if the disk is full.
    if as_json:
        print(json.dumps(result.as_dict()))
    else:
        for number, sentence in enumerate(result.findings, 1):
            print(textwrap.fill(f"{number}. {sentence}", 96, subsequent_indent="   "))
        print(f"{result.games:,} games in {result.seconds:.0f} s")
    if out is not None:
        result.save(out, overwrite=overwrite)
        if not as_json:
            print("Report:", out)
