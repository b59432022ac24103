"""The `jaxcheckers` command: its subcommands, its output and its errors."""

import contextlib
import io
import re
import sys
from collections.abc import Sequence
from typing import Annotated, TextIO

import typer

import jaxcheckers
from jaxcheckers.cli import (
    analyse,
    assess,
    check,
    compare,
    design,
    learn,
    match,
    network,
    perft,
    replay,
    selftest,
    sweep,
    tournament,
)
from jaxcheckers.support.errors import InputError, printable
from jaxcheckers.support.writing import failing_clearly

READER_GONE, BAD_INPUT, INTERRUPTED = 1, 2, 130
_IN_DIGITS = "write a whole number in plain digits, such as 100000."

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("assess")(assess.command)
app.command("match")(match.command)
app.command("compare")(compare.command)
app.command("analyse")(analyse.command)
app.command("learn")(learn.command)
app.command("network")(network.command)
app.command("sweep")(sweep.command)
app.command("tournament")(tournament.command)
app.command("design")(design.command)
app.command("check")(check.command)
app.command("replay")(replay.command)
app.command("selftest")(selftest.command)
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
        with contextlib.redirect_stdout(_Output(sys.stdout)):
            return app(arguments, prog_name="jaxcheckers", standalone_mode=False) or 0
    except _ReaderGoneError:
        return READER_GONE
    except InputError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}. See --help."
        message = re.sub(r"Input should be a valid integer.*?\.", _IN_DIGITS, message)
    with contextlib.suppress(OSError):  # Standard error may be on the same full disk.
        print("jaxcheckers:", *map(printable, message.split()), file=sys.stderr)
    return BAD_INPUT


class _ReaderGoneError(Exception):
    """The program that read the output, such as `head`, has all that it wants."""


class _Output(io.TextIOBase):
    """Standard output that passes on no control character, and fails in one line."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        lines = "\n".join(map(printable, text.split("\n")))
        with failing_clearly("standard output"):
            try:
                print(lines, end="", file=self.stream, flush=True)
            except BrokenPipeError:
                raise _ReaderGoneError from None
        return len(text)
