"""How each of our readings of the paper moves its Fig. 3, at depth 2."""

from pathlib import Path

import command_line

import jaxcheckers as jc
from jaxcheckers import figures

LINKS = [2, 4, 6, 8, 11, 13, 15, 18, 21, 25, 30]
FIG_3 = {"links": LINKS, "a": "random:{links}", "b": "hub:{links}", "depth": 2}
READINGS = {
    "our defaults": {},
    "all tied components move": {"ties": "all"},
    "lone pieces are frozen": {"min_component": 2},
    "a draw after 40 plies": {"quiet_limit": 40},
    "rank sums the squares": {"weights": "men=1,kings=2.5,subgraph=1,rank_squares=0.01"},
    "hubs start at the back": {"b": "hub:{links}@back"},
    "random graphs are connected": {"a": "connected:{links}", "links": LINKS[LINKS.index(11) :]},
}


def study(out: Path, quick: bool) -> str:
    """Plots each reading beside the defaults, and tabulates some of the points."""
    curves = {}
    for name, change in READINGS.items():
        grid = FIG_3 | change | {"games": 100 if quick else 20_000}
        results = jc.sweep(grid, out / name.replace(" ", "-"), plots=False)
        curves[name] = dict(zip(grid["links"], results, strict=True))

    default, *others = READINGS
    layout = {"panel": (3, 2.5), "sharex": True, "sharey": True, "overwrite": True}
    with figures.figure(out / "readings.png", 2, 3, **layout) as panels:
        for axes, other in zip(panels, others, strict=True):
            for number, (name, label) in enumerate(
                {default: default, other: "this reading"}.items()
            ):
                points = curves[name].values()
                line = [p.score for p in points], [p.interval for p in points], number
                figures.curve(axes, list(curves[name]), *line, label=label)
            figures.mark_even(axes)
            axes.set(title=other, xlabel="links on each side", ylabel="the random side's score")
            axes.label_outer()
        panels[0].legend(loc="lower right")

    shown = 2, 6, 11, 15, 21, 30
    rows = [
        [name, *(f"{curve[n].score:.3f}" if n in curve else "" for n in shown)]
        for name, curve in curves.items()
    ]
    return command_line.markdown(["reading", *(f"{n} links" for n in shown)], rows)


if __name__ == "__main__":
    command_line.run("readings", __doc__, study)
