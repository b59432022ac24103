"""The paper's statements about graphs alone, worked out exactly."""

import functools
import itertools
import math
from fractions import Fraction

import networkx as nx

import jaxcheckers as jc


@functools.cache
def graphs(vertices: int, links: int, at_most: int) -> int:
    """The labelled graphs whose components have at most so many vertices.

    Choose the first vertex's component, then any such graph on the rest.
    """
    if vertices == 0:
        return int(links == 0)
    return sum(
        math.comb(vertices - 1, size - 1)
        * connected(size, inside)
        * graphs(vertices - size, links - inside, at_most)
        for size in range(1, min(at_most, vertices) + 1)
        for inside in range(min(links, math.comb(size, 2)) + 1)
    )


@functools.cache
def connected(vertices: int, links: int) -> int:
    """The connected labelled graphs: all of them, less those with only smaller components."""
    return math.comb(math.comb(vertices, 2), links) - graphs(vertices, links, vertices - 1)


def largest_component(links: int) -> Fraction:
    """The mean size of the largest component of `random:links`."""
    too_small = sum(graphs(12, links, at_most) for at_most in range(1, 12))
    return 12 - Fraction(too_small, math.comb(66, links))


def equation_9() -> float:
    """The mean largest component of 4 vertices and 3 links, less a vertex of highest degree."""
    every_graph = itertools.combinations(itertools.combinations(range(4), 2), 3)
    left = [jc.measure(nx.Graph(links)).degree_attack[1] for links in every_graph]
    return sum(left) / len(left)


def new_hubs() -> list[int]:
    """The link counts at which `hub` begins each hub after its first."""
    hubs = [len({hub for hub, _ in jc.as_network(f"hub:{n}").edges}) for n in range(67)]
    return [hubs.index(count) for count in range(2, hubs[-1] + 1)]
