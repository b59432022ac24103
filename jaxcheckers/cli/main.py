"""The `jaxcheckers` command: its subcommands, its errors and its compile cache."""

import contextlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import jax
import platformdirs
import typer

import jaxcheckers
from jaxcheckers.cli import (
    analyse,
    check,
    design,
    learn,
    match,
    network,
    perft,
    replay,
    sweep,
    tournament,
)
from jaxcheckers.compiler import programs
from jaxcheckers.support.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130
_IN_DIGITS = "write a whole number in plain digits, such as 100000."

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("match")(match.command)
app.command("analyse")(analyse.command)
app.command("learn")(learn.command)
app.command("network")(network.command)
app.command("sweep")(sweep.command)
app.command("tournament")(tournament.command)
app.command("design")(design.command)
app.command("check")(check.command)
app.command("replay")(replay.command)
# So that a negative depth is read as a depth, and not as an option.
app.command("perft", context_settings={"ignore_unknown_options": True})(perft.command)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Network checkers: what is a network worth under attack?"""
    if version or context.invoked_subcommand is None:
        print(f"jaxcheckers {jaxcheckers.__version__}" if version else context.get_help())
        raise typer.Exit


def run(arguments: Sequence[str]) -> int:
    """Runs one command line, and returns its exit status."""
    try:
        return app(arguments, prog_name="jaxcheckers", standalone_mode=False) or 0
    except InputError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}. See --help."
        message = re.sub(r"Input should be a valid integer.*?\.", _IN_DIGITS, message)
    print("jaxcheckers:", *message.split(), file=sys.stderr)
    return BAD_INPUT


def use_compile_cache() -> None:
    """Keeps traced and compiled programs in JAX's cache folder if it has one, or in the user's."""
    own = jax.config.jax_compilation_cache_dir  # type: ignore[attr-defined]
    folder = Path(own or platformdirs.user_cache_dir("jaxcheckers", appauthor=False))
    if "://" in str(own):
        return
    with contextlib.suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if os.access(folder, os.W_OK):
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        programs.keep_traces_in(folder)
