"""The graphs that a number of links fixes, as lists of pairs."""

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
        import networkx

        return list(networkx.hnm_harary_graph(vertices, links).edges)
    apart = min(links, vertices - 1 - links)
    path = range(2 * apart, apart + links)
    return [(2 * n, 2 * n + 1) for n in range(apart)] + [(v, v + 1) for v in path]
