"""The picture of a learning run."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jaxcheckers.figures import curve, figure, mark_even
from jaxcheckers.support.writing import PathLike

_SPREAD = (5, 95)  # The percentiles of the learners at the edges of a band.
_SCORE_POINTS = 25  # One game's score is too noisy to draw.


def plot_history(
    path: PathLike,
    games: np.ndarray,
    panels: Mapping[str, Mapping[str, np.ndarray]],
    training_score: np.ndarray,
    overwrite: bool = False,
) -> None:
    """Draws a panel for each set of `[points, learners]` columns, and one for the score."""
    panels = {title: columns for title, columns in panels.items() if columns}
    learners = training_score.shape[1]
    with figure(path, 1, len(panels) + 1, overwrite=overwrite) as all_axes:
        for axes, (title, columns) in zip(all_axes, panels.items(), strict=False):
            for number, (name, column) in enumerate(columns.items()):
                _band(axes, games, column, number, label=name.replace("_", " "))
            axes.set(title=title, xlabel="games")
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=4, fontsize=8)

        ends = np.unique(np.linspace(0, len(games) - 1, _SCORE_POINTS + 1).round().astype(int))
        points = np.add.reduceat(training_score[1:] * np.diff(games)[:, None], ends[:-1])
        _band(all_axes[-1], games[ends[1:]], points / np.diff(games[ends])[:, None], 0, marker="o")
        mark_even(all_axes[-1])
        all_axes[-1].set(title="Score in training, with exploration", xlabel="games", ylim=(0, 1))
        if learners > 1:
            all_axes[0].figure.suptitle(f"Mean and middle 90% of {learners:,} learners")


def _band(axes: Any, games: np.ndarray, column: np.ndarray, number: int, **line: Any) -> None:
    spread = np.percentile(column, _SPREAD, axis=1).T
    curve(axes, games, column.mean(1), list(spread), number, markevery=0.15, **line)
