"""Studies of the games that the paper only sketches: veto, link range, spare links and cuts.

    python experiments/studies/variants.py [--games 10000] [--out FOLDER]

Run again on the same folder, it resumes, and draws the plots anew.
"""

import argparse
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jaxcheckers as jc
from jaxcheckers import figures

LINKS = (0, 3, 6, 9, 11, 13, 16, 20, 25, 30, 40, 50, 66)
RANGES = range(8)
BUDGET = 16
SPARE = (0, 1, 2, 4, 6, 8, 10, 12, 16)

Play = Callable[..., list[jc.MatchResult]]
figure = functools.partial(figures.figure, overwrite=True)


def draw(axes: Any, x: Sequence[int], lines: dict[str, list[jc.MatchResult]], **texts: str) -> None:
    """Draws a line of scores for each label, and prints them."""
    print(f"{texts['title']}, at {list(x)}")
    for number, (label, results) in enumerate(lines.items()):
        scores, intervals = [r.score for r in results], [r.interval for r in results]
        figures.curve(axes, x, scores, intervals, number, label=label)
        print(f"  {label}:", *(f"{score:.3f}" for score in scores))
    figures.mark_even(axes)
    axes.set(**texts)
    axes.legend()


def at_equal_links(play: Play, name: str, a: str, b: str, **settings: Any) -> list[jc.MatchResult]:
    """The scores of one family against another, for each link count."""
    return [play(f"{name}-{n}", a=f"{a}:{n}", b=f"{b}:{n}", **settings)[0] for n in LINKS]


def the_paper_under_veto(play: Play, path: Path) -> None:
    """Figs. 2 and 3, with both sides under veto."""
    networks = [f"random:{n}" for n in LINKS]
    more_links = {
        f"against random:{n}": play(f"veto-fig2-{n}", a=networks, b=f"random:{n}", control="veto")
        for n in (12, 36, 60)
    }
    against_hubs = {
        f"depth {d}": at_equal_links(
            play, f"veto-fig3-{d}", "random", "hub", control="veto", depth=d
        )
        for d in range(4)
    }
    with figure(path, 1, 2) as (left, right):
        score = "score of the random network"
        draw(left, LINKS, more_links, title="More links, under veto", xlabel="links", ylabel=score)
        title = "Random against hub, under veto"
        draw(right, LINKS, against_hubs, title=title, xlabel="links a side", ylabel=score)


def veto_against_direction(play: Play, axes: Any) -> None:
    """The two kinds of control, on the same family and number of links."""
    lines = {
        family: at_equal_links(play, f"control-{family}", family, family, control_a="veto")
        for family in ("random", "hub")
    }
    title, score = "Veto against direction", "score of the side under veto"
    draw(axes, LINKS, lines, title=title, xlabel="links a side", ylabel=score)


def link_range(play: Play, axes: Any) -> None:
    """A side with a limited range, against the same network without one."""
    lines = {
        name: play(f"range-{n}", a=name, b=name, link_range_a=list(RANGES))
        for n, name in enumerate(("random:20", "hub:20", "complete"))
    }
    title, score = "Limited against unlimited range", "score of the limited side"
    draw(axes, RANGES, lines, title=title, xlabel="link range, in king-steps", ylabel=score)


def repair_against_redundancy(play: Play, axes: Any) -> None:
    """One budget, split between starting and spare links, against a side that lays it all first."""

    def split(spare: int, cuts: int) -> jc.MatchResult:
        sides = {"a": f"random:{BUDGET - spare}", "b": f"random:{BUDGET}"}
        return play(f"repair-{spare}-{cuts}", **sides, spare_links_a=spare, cuts_b=cuts)[0]

    lines = {f"{cuts} enemy cuts": [split(spare, cuts) for spare in SPARE] for cuts in (0, 4)}
    title, links = "Repair against redundancy", f"spare links, of {BUDGET} in all"
    draw(axes, SPARE, lines, title=title, xlabel=links, ylabel=f"score against random:{BUDGET}")


def main() -> None:
    """Plays the studies, and draws them."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=10_000, help="for each point")
    parser.add_argument("--out", type=Path, default=Path("results/variants"))
    options = parser.parse_args()

    def play(name: str, **grid: Any) -> list[jc.MatchResult]:
        grid = {"depth": 2, "games": options.games} | grid
        return jc.sweep(grid, options.out / "sweeps" / name, plots=False)

    the_paper_under_veto(play, options.out / "veto.png")
    with figure(options.out / "veto-direction.png") as (axes,):
        veto_against_direction(play, axes)
    with figure(options.out / "changing-links.png", 1, 2) as (left, right):
        link_range(play, left)
        repair_against_redundancy(play, right)


if __name__ == "__main__":
    main()
