"""The one style of every plot. Nothing here touches pyplot, and importing it is free."""

import contextlib
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jaxcheckers.support.errors import one_of
from jaxcheckers.support.writing import PathLike, check_writable, writing

# Okabe and Ito's palette, which stays distinct without colour vision. Markers differ as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#777777"
FORMATS = (".png", ".svg", ".pdf")

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "savefig.dpi": 110,
    "svg.hashsalt": "jaxcheckers",
    "text.parse_math": False,  # A user's `$` is a dollar.
}


def check_picture(path: PathLike, *, overwrite: bool = False) -> None:
    """Refuses what `figure` would refuse. Call it before the work that the picture is to show."""
    one_of("picture format", Path(path).suffix.lower(), FORMATS)
    check_writable(path, overwrite=overwrite)


@contextlib.contextmanager
def figure(
    path: PathLike,
    rows: int = 1,
    columns: int = 1,
    *,
    panel: tuple[float, float] = (4.4, 3.3),
    overwrite: bool = False,
    **subplots: Any,
) -> Iterator[list[Any]]:
    """Yields a flat list of axes, each `panel` inches in size, and saves them when the block ends.

    `subplots` goes to Matplotlib's function of that name, and `axes[0].figure` is the figure.
    """
    check_picture(path, overwrite=overwrite)
    from matplotlib import rc_context, rcsetup
    from matplotlib.figure import Figure

    style = {**_STYLE, "axes.prop_cycle": rcsetup.cycler("color", COLOURS)}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        whole = Figure((panel[0] * columns, panel[1] * rows), layout="constrained")
        yield list(whole.subplots(rows, columns, squeeze=False, **subplots).flat)
        with writing(path, overwrite=overwrite) as file:
            whole.savefig(file, format=Path(path).suffix[1:].lower())


def short(name: str) -> str:
    """A name cut down to fit a label. A path keeps its end."""
    return name if len(name) <= 28 else f"…{name[-27:]}"


def series(number: int) -> dict[str, Any]:
    """The colour, marker and dashes of a plot's nth series, as keywords for `plot`."""
    turn, n = divmod(number, len(COLOURS))
    return {"color": COLOURS[n], "marker": MARKERS[n], "linestyle": ("-", "--", ":")[turn % 3]}


def curve(
    axes: Any, x: Any, y: Any, intervals: Sequence[Any], number: int = 0, **line: Any
) -> None:
    """Draws the nth series, in a band that runs through a `(low, high)` for each point."""
    line = series(number) | line
    axes.plot(x, y, **line)
    axes.fill_between(x, *np.transpose(intervals), color=line["color"], alpha=0.2, linewidth=0)


def mark_even(axes: Any, score: float = 0.5) -> None:
    """Draws the level at which neither side is ahead."""
    axes.axhline(score, color=GREY, linewidth=0.8, linestyle=":")
