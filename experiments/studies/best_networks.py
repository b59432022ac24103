"""Which network should I build? Designs one for each budget, and enters it in tournaments.

    python experiments/studies/best_networks.py FOLDER

Run again, it resumes. It prints the tables of docs/design.md, and draws its pictures.
"""

import argparse
from pathlib import Path

import networkx

import jaxcheckers as jc
from jaxcheckers import figures

BUDGETS = (8, 11, 15, 20)
LIMITS = {"design": None, "design, degree 4": 4}
RIVALS = ("hub:{}@back", "hub:{}", "scale-free:{}", "random:{}", "small-world:{}")
DESIGN_DEPTH = 2
GAMES_AT_DEPTH = {2: 10_000, 3: 6_000, 4: 2_000}


def designed(folder, links, limit):
    """The best network found against the hub on the back row."""
    path = folder / f"links-{links}{f'-degree-{limit}' if limit else ''}.json"
    if not path.exists():
        against = RIVALS[0].format(links)
        jc.design(links, against, max_degree=limit, depth=DESIGN_DEPTH, games=40_000).save(path)
    return jc.as_network(path)


def print_row(*cells):
    """A row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def describe(designs):
    """Each winner's shape, and its score against the hub when placed in three ways."""
    print_row(
        "links", "entrant", "busiest square (degree)", "left out", "score", "@back", "@random"
    )
    for links, own in designs.items():
        for name, network in own.items():
            graph = networkx.Graph(network.edges)
            square, degree = max(sorted(graph.degree), key=lambda item: item[1])
            left_out = {*network.vertices} - max(networkx.connected_components(graph), key=len)
            placed = [jc.as_network(network, placement) for placement in (None, "back", "random")]
            grid = {"a": placed, "b": RIVALS[0].format(links), "depth": DESIGN_DEPTH}
            scores = (f"{result.score:.3f}" for result in jc.sweep(grid))
            print_row(links, name, f"{square} ({degree})", sorted(left_out), *scores)


def compare(folder, designs):
    """Plays the tournaments, and gives each design's worst score against a named network."""
    print_row("links", "depth", *LIMITS, "first by Elo", "Nash mixture")
    results = {}
    for links, own in designs.items():
        entrants = own | {name: name for name in (rival.format(links) for rival in RIVALS)}
        for depth, games in GAMES_AT_DEPTH.items():
            out = folder / f"links-{links}-depth-{depth}"
            results[links, depth] = result = jc.tournament(entrants, out, depth=depth, games=games)
            worst = (f"{row[len(own) :].min():.3f}" for row in result.scores[: len(own)])
            rows = result.standings()
            mixture = "; ".join(f"{row['name']} {row['nash']:.0%}" for row in rows if row["nash"])
            print_row(links, depth, *worst, rows[0]["name"], mixture)
    return results


def draw(folder, designs, results):
    """The winners on their squares, and the payoff tables at the depth of their design."""
    with figures.figure(folder / "designs.png", 4, 2, panel=(3.9, 2.5), overwrite=True) as axes:
        winners = ((links, *item) for links, own in designs.items() for item in own.items())
        for panel, (links, name, network) in zip(axes, winners, strict=True):
            jc.plot_network(panel, network)
            panel.set_title(f"{links} links: {name}")
            panel.texts[-1].remove()  # The key, which one caption can give for all.
    with figures.figure(folder / "payoffs.png", 2, 2, panel=(4.6, 3.7), overwrite=True) as axes:
        for panel, links in zip(axes, BUDGETS, strict=True):
            jc.plot_payoffs(panel, results[links, DESIGN_DEPTH])
            panel.set_title(f"{links} links, depth {DESIGN_DEPTH}")


def main(folder):
    """Runs the study."""
    designs = {
        links: {name: designed(folder, links, limit) for name, limit in LIMITS.items()}
        for links in BUDGETS
    }
    describe(designs)
    draw(folder, designs, compare(folder, designs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?", default="best-networks")
    main(parser.parse_args().folder)
