"""`jaxcheckers perft`."""

import json
import time
from typing import Annotated

import typer

from jaxcheckers.cli.options import Json
from jaxcheckers.formats.fen import read_fen
from jaxcheckers.game.diagram import START
from jaxcheckers.matches.perft import perft


def command(
    depth: Annotated[int, typer.Argument(help="Whole moves.")],
    fen: Annotated[str | None, typer.Option(help="The position; the start by default.")] = None,
    as_json: Json = False,
) -> None:
    """Count the ways to play DEPTH moves of plain draughts.

    The draw rule does not apply.
    """
    began = time.perf_counter()
    nodes = perft(depth, START if fen is None else read_fen(fen))
    seconds = time.perf_counter() - began
    if as_json:
        print(json.dumps({"nodes": nodes, "depth": depth, "seconds": seconds}))
    else:
        print(f"{nodes:,} nodes at depth {depth}, in {seconds:.1f} s")
