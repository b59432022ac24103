"""`jaxcheckers perft`."""

import json
import time
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import Json, with_settings
from jaxcheckers.formats.fen import read_fen
from jaxcheckers.matches.perft import perft


@with_settings("board", "pieces")
def command(
    depth: Annotated[int, typer.Argument(help="Whole moves.")],
    fen: Annotated[str | None, typer.Option(help="The position; the start by default.")] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Count the ways to play DEPTH moves of plain draughts.

    The draw rule does not apply.
    """
    began = time.perf_counter()
    position = None if fen is None else read_fen(fen, board=settings.get("board", 8))
    nodes = perft(depth, position, **settings)
    seconds = time.perf_counter() - began
    if as_json:
        print(json.dumps({"nodes": nodes, "depth": depth, "seconds": seconds}))
    else:
        print(f"{nodes:,} nodes at depth {depth}, in {seconds:.1f} s")
