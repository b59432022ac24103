"""`jaxcheckers learn`."""

import json
import os
import sys
import warnings
from typing import Annotated, Any

import numpy as np
import typer

from jaxcheckers.cli.options import MATCH_SETTINGS, Json, progress_bar, with_settings
from jaxcheckers.cli.text import with_interval
from jaxcheckers.figures import check_picture
from jaxcheckers.learning.config import DEFAULTS, OPTIMIZERS, PAPER_START
from jaxcheckers.learning.learn import learn
from jaxcheckers.learning.optimizer import DivergedWarning, divergence
from jaxcheckers.learning.result import TEST_GAMES, LearnResult
from jaxcheckers.matches.config import MAX_GAMES
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.support.errors import InputError, shown, whole_number
from jaxcheckers.support.writing import check_writable
from jaxcheckers.viz.words import counted

_START = ",".join(f"{name}={weight:g}" for name, weight in PAPER_START.params.items())
_SHARED = [name for name in MATCH_SETTINGS if name not in ("weights", "vary_openings")]


def _option(name: str, text: str, *flags: str) -> Any:
    """An option whose help ends with its default under each method."""
    values = {method: own[name] for method, own in DEFAULTS.items() if name in own}
    default = ", ".join(f"{method} {value}" for method, value in values.items())
    if len(set(values.values())) == 1:
        default = str(values["batch"])
    return typer.Option(*flags, help=f"{text} [default: {default}]")


@with_settings("seed", *_SHARED, "workers", per_side=True)
def command(
    network: Annotated[str, typer.Argument(help="The learner's network, such as random:20.")],
    against: Annotated[str | None, typer.Option(help="The opponent's, if it differs.")] = None,
    method: Annotated[str, typer.Option(help="online, batch or texel.")] = "online",
    games: Annotated[int | None, _option("games", "For each learner.")] = None,
    learners: Annotated[int, typer.Option(help="Independent learners.")] = 1,
    weights: Annotated[
        str | None, typer.Option(help="Sets both --weights-a and --weights-b. No default.")
    ] = None,
    weights_a: Annotated[
        str | None, typer.Option(help=f"Where the learner starts. [default: {_START}]")
    ] = None,
    weights_b: Annotated[
        str | None, typer.Option(help="The opponent's, as for match. [default: paper]")
    ] = None,
    advisors: Annotated[str | None, typer.Option(help="More to learn: mobility,back_row.")] = None,
    frozen: Annotated[
        str | None, typer.Option(help="Weights to hold still, or none. [default: online rank]")
    ] = None,
    optimizer: Annotated[str | None, _option("optimizer", f"{', '.join(OPTIMIZERS)}.")] = None,
    step_size: Annotated[str | None, _option("step_size", "In the first game.")] = None,
    halving: Annotated[str | None, _option("halving", "The game by which it has halved.")] = None,
    epsilon: Annotated[str | None, _option("epsilon", "The chance of a random move.")] = None,
    lam: Annotated[str | None, _option("lam", "In the first game.", "--lambda")] = None,
    final_lam: Annotated[
        str | None, typer.Option("--final-lambda", help="In the last game, if it differs.")
    ] = None,
    beta: Annotated[str | None, _option("beta", "Q is sigmoid(beta x value).")] = None,
    self_play: Annotated[bool, typer.Option("--self-play", help="For --method batch.")] = False,
    batch_games: Annotated[int | None, _option("batch_games", "Games in a batch.")] = None,
    epochs: Annotated[int | None, _option("epochs", "Passes over each batch.")] = None,
    test_games: Annotated[int, typer.Option(help="Fresh games to test in, or 0.")] = TEST_GAMES,
    out: Annotated[str | None, typer.Option(help="A JSON file for the weights.")] = None,
    history: Annotated[str | None, typer.Option(help="A CSV file for the history.")] = None,
    plot: Annotated[str | None, typer.Option(help="A PNG, SVG or PDF of the history.")] = None,
    checkpoint: Annotated[str | None, typer.Option(help="A file to save and resume by.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace results.")] = False,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Learn an evaluation's weights by play. The defaults are the paper's run.

    The learner is side A, and its opponent side B. The options from --step-size to --beta take one
    number, or one for each learner with commas between.
    """
    whole_number("the test games", test_games, 0, MAX_GAMES)
    _check_files(out, history, plot, checkpoint, overwrite)
    rates = {"step_size": step_size, "halving": halving, "epsilon": epsilon}
    rates |= {"lam": lam, "final_lam": final_lam, "beta": beta}
    settings |= {name: _numbers(text) for name, text in rates.items()}
    settings |= {"weights": weights, "weights_a": weights_a, "weights_b": weights_b}
    each = DEFAULTS.get(method, DEFAULTS["online"])["games"] if games is None else games
    quietly = warnings.catch_warnings(action="ignore", category=DivergedWarning)
    with progress_bar(each * learners) as progress, quietly:
        result = learn(
            network,
            against,
            method=method,
            games=games,
            learners=learners,
            advisors=_names(advisors),
            frozen=_names(frozen),
            optimizer=optimizer,
            self_play=self_play,
            batch_games=batch_games,
            epochs=epochs,
            checkpoint=checkpoint,
            progress=progress,
            **settings,
        )
    if result.diverged:
        print(f"Left out of the result: {divergence(result.diverged)}", file=sys.stderr)
    failures = []
    for path, write in (out, result.save), (history, result.save_history), (plot, result.plot):
        try:
            if path is not None:
                write(path, overwrite=overwrite)
        except InputError as error:
            failures.append(error)  # Raised once the weights have been printed.

    strength, workers = None, settings.get("workers")
    if test_games:
        with progress_bar(test_games + test_games % 2, "test games") as progress:
            strength = result.strength(games=test_games, workers=workers, progress=progress)
    more = {"strength": strength and strength.as_dict(), "seconds": result.seconds}
    print(json.dumps(result.as_dict() | more) if as_json else _for_a_person(result, strength))
    if failures:
        if not as_json:
            print(f"\nThe weights file, in full:\n{json.dumps(result.as_dict())}")
        raise failures[0]
    if not as_json and (saved := list(filter(None, (out, history, plot)))):
        print("Saved:", *saved)


def _check_files(out: Any, history: Any, plot: Any, checkpoint: Any, overwrite: bool) -> None:
    paths = [os.path.realpath(path) for path in (out, history, plot, checkpoint) if path]
    if len(set(paths)) < len(paths):
        raise InputError(
            "--out, --history, --plot and --checkpoint share a file: give each its own"
        )
    for path, check in (out, check_writable), (history, check_writable), (plot, check_picture):
        if path is not None:
            check(path, overwrite=overwrite)


def _names(text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [name for name in text.lower().replace(",", " ").split() if name != "none"]


def _numbers(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"{shown(text)} is no list of numbers: write 0.05, or 0.01,0.05") from None


def _for_a_person(result: LearnResult, strength: MatchResult | None) -> str:
    settings, values = result.settings, result.piece_values
    learners, frozen = len(result.healthy), settings["frozen"]

    def table(title: str, columns: dict[str, np.ndarray]) -> list[str]:
        lines = [f"{title:<18}{'mean':>9}{'spread':>9}" if learners > 1 else title]
        for name, all_learners in columns.items():
            column = all_learners[result.healthy]
            spread = f"{column.std(ddof=1):9.4f}" if learners > 1 else ""
            note = "  frozen" if name in frozen else ""
            lines.append(f"  {name:<16}{column.mean():9.4f}{spread}{note}")
        return [*lines, ""] if columns else []

    lines = [
        f"{counted(learners, 'learner')}, {settings['games']:,} games each, on"
        f" {settings['a']} at depth {settings['depth_a']}, in {result.seconds:.1f} s",
        "",
        *table("Weights", {name: column[-1] for name, column in result.history.weights.items()}),
    ]
    if values and values["man"].all():
        values["king / man"] = values["king"] / values["man"]
    lines += table("Piece values", values)
    if values and result.always_connected:
        lines += ["Here subgraph = men + kings, so play identifies only the piece values.", ""]
    if strength:
        whose = "The learners' mean" if learners > 1 else "It"
        lines.append(
            f"{whose} scores {with_interval(strength.score, strength.interval)} against the"
            f" opponent, in {strength.games:,} fresh games."
        )
    return "\n".join(lines).rstrip()
