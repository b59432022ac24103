"""`jaxcheckers analyse`."""

import json
import os
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import Json, with_settings
from jaxcheckers.formats.fen import is_fen, read_fen
from jaxcheckers.formats.positions import read_positions
from jaxcheckers.game.options import Rules
from jaxcheckers.game.variants import Variant
from jaxcheckers.matches.analysis import Analysis, analyse
from jaxcheckers.matches.config import RULE_DEFAULTS


@with_settings("weights", "quiescence", "control", "link_range", "secret", *RULE_DEFAULTS)
def command(
    file: Annotated[str, typer.Argument(help="A file of JSON Lines or FENs, or one FEN.")],
    depth: Annotated[int, typer.Option(help="Search depth in plies, from 1.")] = 3,
    board: Annotated[int, typer.Option(help="6, 8, 10 or 12.")] = 8,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Give the exact value of every legal move of each position.

    --board, --control, --link-range and --secret hold wherever a position does not give its own.
    """
    search = {name: settings.pop(name) for name in ("weights", "quiescence") if name in settings}
    rules = Rules(**{name: settings.pop(name) for name in RULE_DEFAULTS if name in settings})
    variant = Variant(**settings)
    if is_fen(file) and not os.path.exists(file):
        positions = [read_fen(file, variant, board=board)]
    else:
        positions = read_positions(file, variant, board=board)
    analyses = analyse(positions, depth=depth, rules=rules, **search)
    for number, (position, analysis) in enumerate(zip(positions, analyses, strict=True), 1):
        print(
            json.dumps(analysis.as_dict())
            if as_json
            else _for_a_person(number, position.turn, analysis)
        )


def _for_a_person(number: int, turn: str, analysis: Analysis) -> str:
    lines = [f"Position {number}, {turn} to move: {analysis.value}"]
    for colour, squares in analysis.mobile.items():
        lines.append(f"  mobile {colour}: {' '.join(map(str, squares)) or 'none'}")
    width = max(map(len, analysis.moves), default=0)
    lines += (f"  {move:<{width}}  {value}" for move, value in analysis.moves.items())
    return "\n".join(lines)
