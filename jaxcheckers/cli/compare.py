"""`jaxcheckers compare`."""

import json
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MATCH_SETTINGS, Json, progress_bar, with_settings
from jaxcheckers.cli.text import columns, name_of, with_interval
from jaxcheckers.matches.compare import Comparison, compare
from jaxcheckers.matches.config import DEFAULT_GAMES


@with_settings("seed", *MATCH_SETTINGS, "workers", "lanes", per_side=True)
def command(
    first: Annotated[str, typer.Argument(help="A network.")],
    second: Annotated[str, typer.Argument(help="The network to compare it with.")],
    against: Annotated[str, typer.Option(help="The opponent of both, which is side B.")],
    games: Annotated[int, typer.Option(help="For each of the two.")] = DEFAULT_GAMES,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Play two networks against a third on the same set-ups, and report the difference."""
    with progress_bar(2 * (games + games % 2)) as progress:
        result = compare(first, second, against, games=games, progress=progress, **settings)
    print(json.dumps(result.as_dict()) if as_json else _for_a_person(result))


def _for_a_person(result: Comparison) -> str:
    matches = result.first, result.second
    rows = [(name_of(m.settings, "a"), with_interval(m.score, m.interval)) for m in matches]
    rows += [
        ("First minus second", with_interval(result.difference, result.interval)),
        ("Against", f"{name_of(result.first.settings, 'b')}, {result.first.games:,} games each"),
    ]
    return "\n".join(columns(rows))
