"""Why hubs win: a star with its hub on each of the 12 home squares."""

from pathlib import Path

import command_line
import numpy as np

import jaxcheckers as jc
from jaxcheckers import figures

SQUARES, DEPTHS = range(1, 13), range(4)
# The second is a tree, which starts as well connected as the star does.
OPPONENTS = "random:11", "connected:11"


def study(out: Path, quick: bool) -> str:
    """Plots the star's score by square, and tabulates it by row."""
    stars = [
        jc.as_network("hub:11", np.roll(SQUARES, 1 - square), name=f"hub on {square}")
        for square in SQUARES
    ]
    grid = {"b": OPPONENTS, "depth": DEPTHS, "a": stars, "games": 100 if quick else 20_000}
    results = jc.sweep(grid, out / "sweep", plots=False)
    shape = len(OPPONENTS), len(DEPTHS), len(SQUARES)
    scores = np.reshape([result.score for result in results], shape)
    intervals = np.reshape([result.interval for result in results], (*shape, 2))

    with figures.figure(out / "hub-squares.png", 1, 2, sharey=True, overwrite=True) as panels:
        for n, axes in enumerate(panels):
            for depth in DEPTHS:
                line = scores[n, depth], intervals[n, depth], depth
                figures.curve(axes, SQUARES, *line, label=f"depth {depth}")
            figures.mark_even(axes)
            axes.set(title=f"A star against {OPPONENTS[n]}", xticks=SQUARES)
            axes.set_xlabel("the hub's square: 1-4 is the back row, 9-12 the front")
        panels[0].set_ylabel("the star's score")
        panels[0].legend()

    rows = [
        [opponent, depth, *(f"{x.mean():.3f}" for x in (*np.split(line, 3), line))]
        for opponent, lines in zip(OPPONENTS, scores, strict=True)
        for depth, line in zip(DEPTHS, lines, strict=True)
    ]
    return command_line.markdown(["against", "depth", "back", "middle", "front", "all"], rows)


if __name__ == "__main__":
    command_line.run("hub-squares", __doc__, study)
