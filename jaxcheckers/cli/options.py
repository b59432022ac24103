"""The options that commands share, and the progress bar."""

import contextlib
import dataclasses
import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

from jaxcheckers.evaluation.weights import read_weights
from jaxcheckers.game.variants import Variant
from jaxcheckers.matches.config import RULE_DEFAULTS, SIDE_DEFAULTS

Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]

Command = Callable[..., None]

_SETTINGS: dict[str, tuple[Any, str]] = {
    "depth": (int, "Search depth in plies; 0 plays at random."),
    "weights": (str, "paper, tuned, neural, expert, a file from learn, or men=1,kings=2.5."),
    "quiescence": (int, "Plies past the depth to follow captures. The evaluation's by default."),
    "pieces": (int, "Pieces a side, up to 30. By default the largest graph's, or a full home."),
    **{field.name: (field.type, field.metadata["help"]) for field in dataclasses.fields(Variant)},
    "board": (int, "6, 8, 10 or 12. By default the smallest, from 8, that holds the pieces."),
    "vary_openings": (bool, "Vary the first moves where games would repeat. On by default."),
    "ties": (str, "Which of equally large components moves: lowest or all."),
    "min_component": (int, "2 freezes lone pieces."),
    "quiet_limit": (int, "Plies without a capture that draw the game."),
}
_MACHINE: dict[str, tuple[type, str]] = {
    "client": (str, "Play on Dask, at an address such as tcp://HOST:8786."),
    "workers": (int, "Threads; one a core by default."),
    "lanes": (int, "Games that a worker plays at once."),
}
_SEED = int, "The same seed gives the same result. [default: 0]"
_OPTIONS: dict[str, tuple[Any, str]] = {"seed": _SEED, **_SETTINGS, **_MACHINE}

MATCH_SETTINGS = tuple(_SETTINGS)  # Those of a match, but for its games and its seed.
MACHINE = tuple(_MACHINE)  # Where a study is played. They change no result.


def with_settings(*names: str, per_side: bool = False) -> Callable[[Command], Command]:
    """Gives a command options for some settings, which it takes as `**settings` if they are given.

    With `per_side`, each setting of a side also gets its `-a` and `-b` options.
    """

    def parameters(name: str) -> Iterator[inspect.Parameter]:
        kind, text = _OPTIONS[name]
        default = None if kind is bool else (SIDE_DEFAULTS | RULE_DEFAULTS).get(name)
        texts = {name: text if default is None else f"{text} [default: {default}]"}
        if per_side and name in SIDE_DEFAULTS:
            texts |= {f"{name}_{side}": f"The same for {side.upper()} alone." for side in "ab"}
        flags = ["--scheduler"] if name == "client" else []
        for option, help_text in texts.items():
            annotation = Annotated[kind | None, typer.Option(*flags, help=help_text)]  # type: ignore[valid-type]
            yield inspect.Parameter(
                option, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        added = [parameter for name in names for parameter in parameters(name)]

        @functools.wraps(command)
        def with_given(**options: Any) -> None:
            for parameter in added:
                if (value := options.pop(parameter.name)) is not None:
                    is_weights = parameter.name.startswith("weights")
                    options[parameter.name] = read_weights(value) if is_weights else value
            command(**options)

        with_given.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
        with_given.__annotations__ = {p.name: p.annotation for p in own + added}
        return with_given

    return decorate


@contextlib.contextmanager
def progress_bar(total: int | None, unit: str = "games") -> Iterator[Callable[[int], None] | None]:
    """A function to call with the number done, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        "{task.completed:,}" if total is None else "{task.completed:,}/{task.total:,}",
        unit,
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda done: bar.update(task, completed=done)
