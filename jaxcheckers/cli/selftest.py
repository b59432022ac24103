"""`jaxcheckers selftest`."""

import json
from typing import Annotated

import typer

from jaxcheckers.cli.options import Json
from jaxcheckers.matches.selftest import selftest


def command(
    depth: Annotated[
        list[int] | None, typer.Option(help="A depth to test; 0 and 3 by default.")
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, max=600, help="The least time of a timed match.")
    ] = 2,
    as_json: Json = False,
) -> None:
    """Check that your GPU plays the same games as the CPU, and print its speed.

    The exit status is 1 if any game differs.
    """
    results = selftest(depth or (0, 3), seconds=seconds)
    if as_json:
        print(json.dumps(list(map(vars, results))))
    else:
        for result in results:
            verdict = "the same games as" if result.same_games else "OTHER GAMES than"
            print(
                f"{result.device}, depth {result.depth}: {verdict} the CPU,"
                f" {result.games_per_second:,.0f} games a second"
            )
    if not all(result.same_games for result in results):
        raise typer.Exit(1)
