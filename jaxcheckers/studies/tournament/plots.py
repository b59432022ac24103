"""A tournament's picture: the payoff table as a heat map, beside the ratings."""

from typing import Any

import numpy as np

from jaxcheckers import figures
from jaxcheckers.studies.tournament.result import TournamentResult
from jaxcheckers.support.writing import PathLike

_MAX_WRITTEN_IN = 16  # Beyond so many entrants, cells have only their colour.
_MAX_NAMED = 60


def draw_tournament(result: TournamentResult, path: PathLike, *, overwrite: bool = False) -> None:
    """Saves a PNG, SVG or PDF of the payoff table and the ratings, with the best entrant first."""
    side = float(np.clip(0.5 * len(result.names), 3, 9))
    layout: dict[str, Any] = {"panel": (side / 2 + 3, side + 1.4), "width_ratios": (side, 2.6)}
    with figures.figure(path, 1, 2, overwrite=overwrite, sharey=True, **layout) as (left, right):
        image = plot_payoffs(left, result)
        errors = ", ± its standard error" * (len(result.names) <= _MAX_WRITTEN_IN)
        left.set_title(f"Row against column{errors}")
        left.figure.colorbar(image, ax=left, fraction=0.04, pad=0.02)
        _plot_ratings(right, result)


def plot_payoffs(axes: Any, result: TournamentResult) -> Any:
    """Draws the heat map on Matplotlib axes, and returns its image."""
    order = result.order
    scores, stderr = (table[np.ix_(order, order)] for table in (result.scores, result.stderr))
    reach = max(abs(scores - 0.5).max(), 0.05)
    shown = np.ma.masked_array(scores, np.eye(len(order), dtype=bool))
    image = axes.imshow(shown, "RdBu", vmin=0.5 - reach, vmax=0.5 + reach, aspect="auto")
    axes.grid(False)
    if len(order) <= _MAX_NAMED:
        names = [figures.short(result.names[n]) for n in order]
        axes.set_xticks(range(len(order)), names, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(order)), names)
    else:
        axes.set(xlabel="place, from 0", ylabel="place, from 0")
    if len(order) <= _MAX_WRITTEN_IN:
        for row, column in np.argwhere(~shown.mask):
            score = scores[row, column]
            colour = "white" if abs(score - 0.5) > 0.6 * reach else "black"
            text = f"{score:.3f}\n±{stderr[row, column]:.3f}"
            axes.text(column, row, text, ha="center", va="center", size=7, color=colour)
    return image


def _plot_ratings(axes: Any, result: TournamentResult) -> None:
    """An interval that is unbounded on one side runs off the edge."""
    ratings, intervals, shares, _ = (column[result.order] for column in result.ratings)
    places, ends = np.arange(len(ratings)), [*ratings, *intervals[np.isfinite(intervals)]]
    margin = 0.08 * np.ptp(ends)
    limits = min(ends) - margin, max(ends) + margin
    axes.hlines(places, *intervals.clip(*limits).T, color=figures.COLOURS[0])
    axes.plot(ratings, places, "o")
    axes.set(xlim=limits, title="Elo, with 95% intervals")
    beside = axes.get_yaxis_transform()
    for place in np.flatnonzero(shares >= 0.005):
        axes.text(1.02, place, f"Nash {shares[place]:.0%}", va="center", transform=beside)
