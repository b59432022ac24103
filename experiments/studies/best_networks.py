"""Which network should I build? Designs one for each budget, and tries it under other players.

    python experiments/studies/best_networks.py FOLDER [--effort 1]

Run again, it resumes. It prints the tables of docs/research/designs.md, and draws its picture.
"""

import argparse
import itertools
import json
from pathlib import Path

import jaxcheckers as jc
from jaxcheckers import figures

BUDGETS, LIMITS = (11, 15, 20), (None, 4)
RIVALS = {
    None: ("hub:{}@back", "hub:{}", "scale-free:{}@back", "connected:{}", "small-world:{}"),
    4: ("connected:{}", "small-world:{}"),
}
# The players of the check, and their games in a match. The search uses expert up to depth 3.
PLAYERS = {
    ("paper", 3): 8000,
    ("paper", 4): 4000,
    ("paper", 5): 2000,
    ("tuned", 3): 2000,
    ("tuned", 4): 1000,
    ("expert", 4): 4000,
}


def print_row(*cells):
    """A row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def designed(folder, links, limit, effort):
    """The file of a network that nothing is to beat."""
    path = folder / f"links-{links}{f'-degree-{limit}' if limit else ''}.json"
    if not path.exists():
        jc.design(links, max_degree=limit, effort=effort, folder=f"{path}.progress").save(path)
    return path


def describe(designs):
    """Each design's shape, and what its own search said of it."""
    print_row("links", "limit", "busiest square (degree)", "frozen", "best reply", "as good")
    for (links, limit), path in designs.items():
        measures, about = jc.measure(path), json.loads(path.read_text())["graph"]
        degree = max(measures.degrees)
        busiest = f"{measures.degrees.index(degree) + 1} ({degree})"
        frozen = len(measures.vertices) - measures.largest_component
        reply = f"{about['best_reply']['score']:.3f}"
        print_row(links, limit or "", busiest, frozen, reply, ", ".join(about["as_good"]))


def check(folder, designs):
    """Each design's worst score against its rivals, under each player."""
    print_row("links", "limit", *(f"{weights} {depth}" for weights, depth in PLAYERS))
    for (links, limit), path in designs.items():
        rivals, cells = [rival.format(links) for rival in RIVALS[limit]], []
        for (weights, depth), games in PLAYERS.items():
            grid = {"a": str(path), "b": rivals, "weights": weights, "depth": depth, "games": games}
            results = jc.sweep(grid, folder / f"{path.stem}-{weights}-{depth}", plots=False)
            worst = min(results, key=lambda result: result.score)
            cells.append(f"{worst.score:.3f} ({worst.stderr:.3f}, {worst.settings['b']})")
        print_row(links, limit or "", *cells)


def draw(folder, designs):
    """The designs on their squares."""
    with figures.figure(folder / "designs.png", 3, 2, panel=(3.9, 2.5), overwrite=True) as axes:
        for panel, ((links, limit), path) in zip(axes, designs.items(), strict=True):
            jc.plot_network(panel, path)
            panel.set_title(f"{links} links" + f", at most {limit} at a piece" * bool(limit))
            panel.texts[-1].remove()  # The key, which one caption can give for all.


def main(folder, effort):
    """Runs the study."""
    designs = {case: designed(folder, *case, effort) for case in itertools.product(BUDGETS, LIMITS)}
    describe(designs)
    draw(folder, designs)
    check(folder, designs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", default="best-networks")
    parser.add_argument("--effort", type=float, default=1)
    main(**vars(parser.parse_args()))
