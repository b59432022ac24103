"""The graphs that a number of links fixes, as lists of pairs."""

import math

from jaxcheckers.networks.graph import pairs

Links = list[tuple[int, int]]


def hub(vertices: int, links: int) -> Links:
    """Each hub is completed before the next is begun."""
    return list(pairs(vertices)[:links])


def ring(vertices: int, links: int) -> Links:
    """The shortest links round a ring: first to neighbours, then to those two steps away."""
    steps = range(1, vertices // 2 + 1)
    return [(v, (v + step) % vertices) for step in steps for v in range(vertices)][:links]


def regular(vertices: int, links: int) -> Links:
    """Degrees that differ by one at most, and the highest connectivity for so many links.

    That is Harary's graph. With too few links to connect the vertices, it is as many separate pairs
    as even degrees need, and then one path.
    """
    if links >= vertices:
        rings, rest = divmod(links, vertices)
        return ring(vertices, rings * vertices) + _across(vertices)[:rest]
    apart = min(links, vertices - 1 - links)
    path = range(2 * apart, apart + links)
    return [(2 * n, 2 * n + 1) for n in range(apart)] + [(v, v + 1) for v in path]


def _across(vertices: int) -> Links:
    """The longest links of a ring, in an order that gives every vertex one before any has two."""
    half = vertices // 2
    if vertices % 2:
        return [(v, (v + half) % vertices) for v in range(vertices)]
    # The diameters, then every other link of the one or two cycles that the next longest make.
    step = half - 1
    cycles = math.gcd(step, vertices)
    starts = (c + 2 * n * step for c in range(cycles) for n in range(vertices // cycles // 2))
    diameters = [(v, v + half) for v in range(half)]
    return diameters + [(v % vertices, (v + step) % vertices) for v in starts]
