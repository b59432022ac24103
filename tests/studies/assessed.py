"""One quick assessment, which several tests share."""

import functools

import networkx

import jaxcheckers as jc

LEVELS = [[("paper", 0)], [("paper", 0)]]  # Two levels, with one program to compile.
QUICK = {"levels": LEVELS, "effort": 0.0064}


def two_cliques():
    """Of five and of six, with a relay between them."""
    cliques = networkx.complete_graph(5), networkx.complete_graph(6)
    graph = networkx.union(*cliques, rename=("a", "b"))
    networkx.add_path(graph, ["a0", "relay", "b0"])
    return graph


@functools.cache
def assessed():
    return jc.assess(two_cliques(), **QUICK)
