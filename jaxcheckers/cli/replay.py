"""`jaxcheckers replay`."""

import dataclasses
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MATCH_SETTINGS, Json, with_settings
from jaxcheckers.formats.pdn import Reading, read_games, write_pdn
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.matches.config import MAX_GAMES
from jaxcheckers.matches.transcripts import match_games
from jaxcheckers.support.errors import InputError, shown, whole_number
from jaxcheckers.viz.replay import check_replay, write_replay
from jaxcheckers.viz.story import AMBIGUOUS, CUT_SHORT, VERDICTS
from jaxcheckers.viz.words import counted

MAX_COUNT = 100_000

_GAME = "A match's games count from 0, with A as Black in the even ones; a file's count from 1."
_OUT = "A page (.html), an animation (.svg) or a game file (.pdn). [default: game-N.html]"


@with_settings("seed", *MATCH_SETTINGS, per_side=True)
def command(
    a: Annotated[str, typer.Argument(help="A PDN file, or network A of a match.")],
    b: Annotated[str | None, typer.Argument(help="Network B of the match.")] = None,
    game: Annotated[int | None, typer.Option("--game", "--index", help=_GAME)] = None,
    count: Annotated[int, typer.Option(help="So many games from there on, into a .pdn.")] = 1,
    out: Annotated[str | None, typer.Option(help=_OUT)] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    games: Annotated[int | None, typer.Option(help="The match's size; it changes no game.")] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Save a game of a match, or of a PDN file, as a web page."""
    if games is not None:
        settings["games"] = games
    lowest = 1 if b is None else 0
    first = whole_number("--game", lowest if game is None else game, lowest, MAX_GAMES)
    wanted = range(first, first + whole_number("--count", count, 1, MAX_COUNT))
    out = f"game-{first}.html" if out is None else out
    check_replay(out, overwrite=overwrite)
    if count > 1 and Path(out).suffix.lower() != ".pdn":
        raise InputError("only a game file holds several games: add --out FILE.pdn")

    if b is not None:
        found = match_games(a, b, wanted, **settings)
    elif ":" in a and not Path(a).exists():
        raise InputError(f"{shown(a)} is no file: to replay a match, name network B as well")
    elif settings:
        option = next(iter(settings)).replace("_", "-")
        raise InputError(f"--{option} is for a match: name two networks, or leave it out")
    else:
        found = list(map(_as_far_as_legal, read_games(a, wanted)))
    if count > 1:
        write_pdn(out, found, overwrite=overwrite)
    else:
        write_replay(out, found[0], overwrite=overwrite)

    rows = [
        {"game": n, "result": one.result, "plies": one.plies}
        for n, one in zip(wanted, found, strict=True)
    ]
    if as_json:
        print(json.dumps({"file": out, "games": rows}))
    elif count > 1:
        print(f"Wrote {out}: games {first} to {wanted[-1]}")
    else:
        verdict = "Cut short" if CUT_SHORT in found[0].tags else VERDICTS[found[0].score]
        print(f"Wrote {out}: game {first}. {verdict}, {counted(found[0].plies, 'ply', 'plies')}.")


def _as_far_as_legal(reading: Reading) -> Transcript:
    """A game with a bad move is worth seeing up to that move. One with no moves to show is not."""
    game, error, notes = reading
    if error and error.move is None:
        raise InputError(str(error))
    for finding in notes + ([error] if error else []):
        print("jaxcheckers:", finding, file=sys.stderr)
    if not (error and error.move):
        return game
    number, _, move = error.move.partition(" ")
    fault = f"move {number.strip('.')} ({move}): {error.reason}"
    tag = AMBIGUOUS if error.kind == "ambiguous" else CUT_SHORT
    return dataclasses.replace(game, tags={**game.tags, tag: fault})
