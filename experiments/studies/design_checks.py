"""Checks `design` and `assess` against answers that are found another way.

    python experiments/studies/design_checks.py [bias | one-link | gains | known]

bias      Over several seeds, its reported score beside that of a separate match.
one-link  Its choice among the 66 placed networks with one link, beside a match for each.
gains     Over several seeds, the gains that `assess` reports beside those of separate matches.
known     The weak points that `assess` finds in two cliques with a relay, a star and a ring.
"""

import argparse
import itertools
import math
import statistics

import networkx

import jaxcheckers as jc

JOB = {"links": 13, "against": "hub:13@back", "depth": 2, "level_games": 0}


def bias(seeds=12):
    """The searches are short, since that is where a winner owes most to luck."""
    gaps, variance = [], 0
    for seed in range(seeds):
        found = jc.design(**JOB, search_games=50_000, games=20_000, seed=seed)
        check = jc.match(found.network, JOB["against"], depth=2, games=20_000, seed=100 + seed)
        gaps.append(found.score - check.score)
        variance += found.stderr**2 + check.stderr**2
        print(f"seed {seed:2}: reported {found.score:.4f}, separate match {check.score:.4f}")
    print(f"mean difference {sum(gaps) / seeds:+.4f} +/- {math.sqrt(variance) / seeds:.4f}")


def one_link():
    """Prints the best few of the 66, and the place of the one that was found."""
    opponent, squares = "random:1", range(1, 13)
    found = jc.design(1, opponent, depth=2, search_games=400_000, level_games=0)

    def placed(link):
        graph = networkx.empty_graph(squares)
        graph.add_edge(*link)
        return jc.as_network(graph, squares, name=str(link))

    every = list(map(placed, itertools.combinations(squares, 2)))
    results = jc.sweep({"a": every, "b": opponent, "depth": 2, "games": 20_000})
    results.sort(key=lambda result: -result.score)
    for result in results[:4]:
        print(f"{result.settings['a']:8} {result.score:.4f} +/- {result.stderr:.4f}")
    (link,) = found.network.edges
    place = 1 + [result.settings["a"] for result in results].index(str(link))
    print(f"design found {link}, in place {place} of 66, and reported {found.score:.4f}")


def gains(seeds=10):
    """The searches are as short as they can be, and the players quick, to give luck most room."""
    graph, gaps = networkx.Graph(jc.as_network("example:abilene").edges), []
    for seed in range(seeds):
        found = jc.assess(graph, levels=[[("paper", 1)]], effort=0.048, seed=seed)
        linked = networkx.compose(graph, networkx.Graph(found.additions["links"]))
        placed = jc.as_network(graph, found.placement["squares"])
        for better, advice in (linked, found.additions), (placed, found.placement):
            check = jc.compare(better, graph, found.peers, depth=1, games=20_000, seed=100 + seed)
            gaps.append(advice["gain"] - check.difference)
            print(f"seed {seed}: reported {advice['gain']:.4f}, separate {check.difference:.4f}")
    error = statistics.stdev(gaps) / math.sqrt(len(gaps))
    print(f"mean difference {statistics.mean(gaps):+.4f} +/- {error:.4f}")


def known(effort=0.16):
    """With the usual levels of skill. The barbell's relay is vertex 5, between 4 and 6."""
    barbell = networkx.barbell_graph(5, 1)
    networkx.add_star(barbell, [11, *range(6, 11)])
    graphs = {"cliques": barbell, "star": networkx.star_graph(11), "ring": networkx.cycle_graph(12)}
    for name, graph in graphs.items():
        found = jc.assess(graph, effort=effort)
        print(name, found.rankings)
        print("  vertices:", [(row["name"], round(row["loss"], 3)) for row in found.vertices[:4]])
        print("  links:", [(row["ends"], round(row["loss"], 3)) for row in found.links[:3]])


if __name__ == "__main__":
    checks = {"bias": bias, "one-link": one_link, "gains": gains, "known": known}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("check", nargs="?", choices=checks, help="all by default")
    chosen = parser.parse_args().check
    for name in [chosen] if chosen else checks:
        checks[name]()
