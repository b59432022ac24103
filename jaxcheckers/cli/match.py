"""`jaxcheckers match`."""

import json
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import MATCH_SETTINGS, Json, progress_bar, with_settings
from jaxcheckers.cli.text import columns, name_of, unusual_size, with_interval
from jaxcheckers.matches.config import DEFAULT_GAMES, SIDE_DEFAULTS, Matchup
from jaxcheckers.matches.match import match
from jaxcheckers.matches.results import EVENTS, MatchResult

_NETWORK = "A network: random:20, hub:11@back, scale-free:20, complete or a file."
_USUAL = SIDE_DEFAULTS | {"quiescence": 0}


@with_settings("seed", *MATCH_SETTINGS, "workers", "lanes", per_side=True)
def command(
    a: Annotated[str, typer.Argument(help=_NETWORK)],
    b: Annotated[str, typer.Argument(help="Its opponent.")],
    games: Annotated[
        int | None, typer.Option(help=f"Rounded up to an even number. [default: {DEFAULT_GAMES}]")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(help="Play until the 95% interval is +/- this, or --games if that is given."),
    ] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Play network A against network B, and report A's score."""
    if games is None and precision is None:
        games = DEFAULT_GAMES
    with progress_bar(games and games + games % 2) as progress:
        result = match(a, b, games=games, precision=precision, progress=progress, **settings)
    print(json.dumps(result.as_dict()) if as_json else _for_a_person(result))


def _for_a_person(result: MatchResult) -> str:
    def shares(counts: dict[str, int]) -> str:
        return ", ".join(
            f"{name.replace('_', ' ')} {n:,} ({n / result.games:.1%})" for name, n in counts.items()
        )

    rows = {
        "A": _side(result.settings, "a"),
        "B": _side(result.settings, "b"),
        "Size": unusual_size(result.settings),
        "A's score": with_interval(result.score, result.interval),
        "A's games": shares({"won": result.wins, "drawn": result.draws, "lost": result.losses}),
        "Endings": shares({name: n for name, n in result.endings.items() if n}),
        "Mean length": f"{result.plies / result.games:.1f} plies",
    }
    for letter in "ab":
        if ignored := result.settings.get(f"ignored_{letter}"):
            rows[f"Ignored in {letter.upper()}"] = ", ".join(ignored)
    for name in EVENTS:
        if any((counts := getattr(result, name)).values()):
            rows[name.replace("_", " ").capitalize()] = (
                f"{counts['a']:,} by A, {counts['b']:,} by B"
            )
    rows["Speed"] = (
        f"{result.games:,} games in {result.seconds:.1f} s,"
        f" {result.games / result.seconds:,.0f} a second"
    )
    return "\n".join(columns([(title, text) for title, text in rows.items() if text]))


def _side(settings: dict[str, Any], letter: str) -> str:
    """A side's network and depth, and those of its other settings that are not the defaults."""
    own = {name: settings[f"{name}_{letter}"] for name in SIDE_DEFAULTS}
    if own["weights"] == _paper_weights(settings["board"]):
        own["weights"] = "paper"
    elif isinstance(own["weights"], dict):
        own["weights"] = ",".join(f"{name}={x:g}" for name, x in own["weights"].items())
    del own["pieces"]
    parts = [f"{name_of(settings, letter)} at depth {own.pop('depth')}"]
    for key, value in own.items():
        if value != _USUAL[key]:
            parts.append(key if value is True else f"{key.replace('_', ' ')} {value}")
    return ", ".join(parts)


def _paper_weights(board: int) -> dict[str, float] | str:
    """What results record as the weights of `paper`, which depend on the board."""
    return Matchup.of("complete", "complete", board=board).settings()["weights_a"]
