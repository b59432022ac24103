"""What the studies of hubs, variants and secrecy share: each plays its grids with several players.

Run again on the same folder, a study resumes, and makes its pictures and tables anew.
"""

import argparse
import dataclasses
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jaxcheckers as jc
from jaxcheckers import figures

Lines = dict[str, list[jc.MatchResult]]
figure = functools.partial(figures.figure, overwrite=True)


@dataclasses.dataclass(frozen=True)
class Player:
    """Who plays both sides, and where the games are kept."""

    weights: str
    depth: int
    games: int
    folder: Path
    workers: int | None

    def __str__(self) -> str:
        return f"{self.weights}, depth {self.depth}"

    def play(self, name: str, **grid: Any) -> list[jc.MatchResult]:
        """The results of a sweep, which resumes under its name."""
        grid |= {"weights": self.weights, "depth": self.depth, "games": self.games}
        return jc.sweep(grid, self.folder / name, plots=False, workers=self.workers)


def draw(axes: Any, x: Sequence[float], lines: Lines, **texts: Any) -> None:
    """Draws a line of scores for each label."""
    for number, (label, results) in enumerate(lines.items()):
        scores, intervals = [r.score for r in results], [r.interval for r in results]
        figures.curve(axes, x, scores, intervals, number, label=label)
    figures.mark_even(axes)
    axes.set(**texts)
    axes.legend()


def print_table(title: str, columns: Sequence[Any], lines: Lines) -> None:
    """Prints the scores in Markdown, each with half the width of its 95% interval."""
    rows = [[title, *columns], ["---"] * (1 + len(columns))]
    for label, results in lines.items():
        cells = (f"{r.score:.3f} ± {(r.interval[1] - r.interval[0]) / 2:.3f}" for r in results)
        rows.append([label, *cells])
    print(*(f"| {' | '.join(map(str, row))} |" for row in rows), "", sep="\n", flush=True)


def run(
    name: str, summary: str, study: Callable[[list[Player], Path], None], usual: dict[str, int]
) -> None:
    """Reads the command line, and calls `study(players, folder)`.

    `usual` has the default players, each with its number of games for a point.
    """
    parser = argparse.ArgumentParser(description=summary)
    parser.add_argument("--players", nargs="+", default=list(usual), help="as WEIGHTS:DEPTH")
    parser.add_argument("--games", type=int, help=f"for each point; by default {usual}")
    parser.add_argument("--out", type=Path, default=Path("results", name))
    parser.add_argument("--workers", type=int, help="threads; one a core by default")
    options = parser.parse_args()

    def player(text: str) -> Player:
        weights, _, depth = text.rpartition(":")
        if not (weights and depth.isdecimal()):
            parser.error(f"write a player as in paper:2, not {text}")
        games = options.games or usual.get(text, min(usual.values()))
        folder = options.out / f"{Path(weights).stem}-{depth}"
        return Player(weights, int(depth), games, folder, options.workers)

    try:
        study([player(text) for text in options.players], options.out)
    except jc.InputError as error:
        parser.exit(2, f"{error}\n")
