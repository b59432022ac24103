"""A sweep's picture: the score along its longest axis, with a line or a panel for the others."""

import collections
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from jaxcheckers import figures
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.studies.sweep.grid import Grid
from jaxcheckers.support.writing import PathLike

MAX_PANELS = 24
_MAX_NAMED_TICKS = 40
_MAX_NAMED_LINES = 10
_LINK_COUNT = re.compile(r"(?<=:)\d+(?=$|@)")


def plot_scores(grid: Grid, results: Sequence[MatchResult], path: PathLike) -> None:
    """Draws A's score with its 95% intervals. Past `MAX_PANELS`, it says how many are left out."""
    places = _places(grid)
    values = {key: list(dict.fromkeys(place[key] for place in places)) for key in places[0]}
    varied = [key for key in values if len(values[key]) > 1]
    varied.sort(key=lambda key: (key == "seed", -len(values[key]), not _numeric(values[key])))
    across, *others = varied or ["a"]
    by_line, by_panel = others[:1], others[1:]

    panels: dict[str, Any] = collections.defaultdict(lambda: collections.defaultdict(dict))
    for place, result in zip(places, results, strict=True):
        panels[_caption(place, by_panel)][_caption(place, by_line)][place[across]] = result
    names = list(dict.fromkeys(_caption(place, by_line) for place in places))
    shown = list(panels)[:MAX_PANELS]
    columns = min(math.ceil(math.sqrt(len(shown))), 4)
    size = (7.5, 4.5) if len(shown) == 1 else (4.8, 3.3)

    with figures.figure(path, -(-len(shown) // columns), columns, panel=size, sharey=True) as axes:
        for panel, caption in zip(axes, shown, strict=False):
            for name, points in panels[caption].items():
                _draw_line(panel, values[across], points, names.index(name), len(names))
            figures.mark_even(panel)
            panel.set(title=caption, xlabel=across.replace("_", " "), ylabel="A's score")
        for panel in axes[len(shown) :]:
            panel.remove()
        fixed = [key for key in values if key not in varied and key not in ("seed", "weights")]
        left_out = f"\nthe first {len(shown)} of {len(panels):,} panels" * (
            len(panels) > len(shown)
        )
        axes[0].figure.suptitle(_caption(places[0], fixed) + left_out, wrap=True)
        if by_line:
            _add_legend(axes[0].figure, names)


def _places(grid: Grid) -> list[dict[str, Any]]:
    """Each cell's place, where an axis of families is split into the family and its links."""
    places = [dict(cell.place) for cell in grid.cells]
    for side in "ab":
        names = grid.axes[side]
        counts = {"".join(_LINK_COUNT.findall(name)) for name in names}
        families = {_LINK_COUNT.sub("", name) for name in names}
        if "" not in counts and len(counts) > 2 and len(families) < len(names):
            for place in places:
                place[f"links of {side}"] = int(_LINK_COUNT.findall(place[side])[0])
                place[side] = _LINK_COUNT.sub("n", place[side])
    return places


def _numeric(values: Sequence[Any]) -> bool:
    return not any(isinstance(value, str | bool) for value in values)


def _caption(place: dict[str, Any], keys: Sequence[str]) -> str:
    return ", ".join(f"{key.replace('_', ' ')} = {_short(place[key])}" for key in keys)


def _short(value: Any) -> str:
    return figures.short(str(value).replace("{links}", "links"))


def _style(number: int, lines: int) -> dict[str, Any]:
    from matplotlib import colormaps

    if lines <= _MAX_NAMED_LINES:
        return figures.series(number)
    return {"color": colormaps["viridis"](number / (lines - 1)), "marker": ".", "linestyle": "-"}


def _draw_line(
    panel: Any, along: list[Any], points: dict[Any, MatchResult], number: int, lines: int
) -> None:
    style, numeric = _style(number, lines), _numeric(along)
    xs = sorted(points) if numeric else list(points)
    scores = np.array([points[x].score for x in xs])
    intervals = np.array([points[x].interval for x in xs])
    if numeric and len(xs) > 1:
        figures.curve(panel, xs, scores, list(intervals), **style)
        panel.xaxis.get_major_locator().set_params(integer=True)
        return
    ticks = {value: n for n, value in enumerate(along)}
    at = xs if numeric else [ticks[x] + 0.5 * (number + 0.5) / lines - 0.25 for x in xs]
    panel.errorbar(at, scores, abs(intervals.T - scores), capsize=2, **style | {"linestyle": ""})
    if not numeric and len(along) <= _MAX_NAMED_TICKS:
        panel.set_xticks(range(len(along)), map(_short, along), rotation=30, ha="right")
        panel.set_xlim(-0.5, len(along) - 0.5)


def _add_legend(figure: Any, names: list[str]) -> None:
    """Names every line or, where colour runs along a scale, lines at even steps along it."""
    from matplotlib.lines import Line2D

    chosen = np.unique(np.linspace(0, len(names) - 1, _MAX_NAMED_LINES).round().astype(int))
    handles = [Line2D([], [], **_style(n, len(names))) for n in chosen]
    figure.legend(handles, [names[n] for n in chosen], loc="outside right center")
