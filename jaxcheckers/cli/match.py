"""`jaxcheckers match`."""

import json
from typing import Annotated, Any

import typer

from jaxcheckers.cli.options import Json, Lanes, Seed, Workers, progress_bar, with_settings
from jaxcheckers.cli.text import columns, with_interval
from jaxcheckers.evaluation.evaluation import PAPER_WEIGHTS
from jaxcheckers.matches.config import DEFAULT_GAMES, RULE_DEFAULTS, SIDE_DEFAULTS
from jaxcheckers.matches.match import match
from jaxcheckers.matches.results import EVENTS, MatchResult
from jaxcheckers.networks.labelled import filled_up

_NETWORK = "A network: random:20, hub:11@back, scale-free:20, complete or a file."


@with_settings(*SIDE_DEFAULTS, *RULE_DEFAULTS, per_side=True)
def command(
    a: Annotated[str, typer.Argument(help=_NETWORK)],
    b: Annotated[str, typer.Argument(help="Its opponent.")],
    games: Annotated[int, typer.Option(help="Rounded up to an even number.")] = DEFAULT_GAMES,
    seed: Seed = 0,
    as_json: Json = False,
    workers: Workers = None,
    lanes: Lanes = None,
    **settings: Any,
) -> None:
    """Play network A against network B, and report A's score."""
    with progress_bar(games + games % 2) as progress:
        result = match(
            a,
            b,
            games=games,
            seed=seed,
            workers=workers,
            lanes=lanes,
            progress=progress,
            **settings,
        )
    print(json.dumps(result.as_dict()) if as_json else _for_a_person(result))


def _for_a_person(result: MatchResult) -> str:
    def shares(counts: dict[str, int]) -> str:
        return ", ".join(
            f"{name.replace('_', ' ')} {n:,} ({n / result.games:.1%})" for name, n in counts.items()
        )

    rows = {
        "A": _side(result.settings, "a"),
        "B": _side(result.settings, "b"),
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
    return "\n".join(columns(list(rows.items())))


def _side(settings: dict[str, Any], letter: str) -> str:
    """A side's network and depth, and those of its other settings that are not the defaults."""
    own = {name: settings[f"{name}_{letter}"] for name in SIDE_DEFAULTS}
    if own["weights"] == PAPER_WEIGHTS:
        own["weights"] = "paper"
    elif isinstance(own["weights"], dict):
        own["weights"] = ",".join(f"{name}={x:g}" for name, x in own["weights"].items())
    name = settings[letter] + filled_up(settings.get(f"added_vertices_{letter}", 0))
    parts = [f"{name} at depth {own.pop('depth')}"]
    parts += (f"{key.replace('_', ' ')} {x}" for key, x in own.items() if x != SIDE_DEFAULTS[key])
    return ", ".join(parts)
