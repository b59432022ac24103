"""What each vertex and each link is worth, beside what the graph's shape would have said."""

import dataclasses
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.networks.network import Network
from jaxcheckers.studies.arena import Sample
from jaxcheckers.studies.assess.findings import Finding, finding, holds

_RISK = 0.05  # Of claiming a ranking where there is none, and of leaving out the true leader.
_REFINEMENTS = 6  # Of the vertices' colours, which make the test of isomorphism quick.


class Part(NamedTuple):
    """A vertex or a link."""

    about: dict[str, Any]  # Its name and its static measures.
    damaged: int  # The network without it, by its place in `WeakPoints.networks`.


class WeakPoints:
    """The damaged networks that must be played, and what their games mean.

    Unless the pieces have fixed squares, isomorphic graphs are the same player. They are played
    once, so parts that symmetry makes equal get exactly equal losses.
    """

    def __init__(self, network: Network) -> None:
        import networkx

        self._intact, self.networks = network, list[Network]()
        self._known: dict[Any, list[tuple[Any, int]]] = {}  # By a hash: graphs and their places.
        graph, names = networkx.from_numpy_array(network.adjacency), network.labels
        between, cuts = (
            networkx.betweenness_centrality(graph),
            {*networkx.articulation_points(graph)},
        )
        self.vertices = [
            Part(
                {"name": names[v], "degree": degree, "betweenness": between[v], "cut": v in cuts},
                self._without(list(graph.edges(v))),
            )
            for v, degree in graph.degree
        ]
        bridges = set(map(frozenset, networkx.bridges(graph)))
        self.links = [
            Part(
                {"ends": [names[i], names[j]], "betweenness": x, "cut": {i, j} in bridges},
                self._without([(i, j)]),
            )
            for (i, j), x in networkx.edge_betweenness_centrality(graph).items()
        ]

    def _without(self, links: Sequence[tuple[int, int]]) -> int:
        import networkx

        matrix = self._intact.adjacency
        for i, j in links:
            matrix[i, j] = matrix[j, i] = False
        graph = networkx.from_numpy_array(matrix)
        is_placed = not isinstance(self._intact.placement, str)
        colours = list(graph) if is_placed else [0] * len(graph)
        for _ in range(_REFINEMENTS):
            colours = [hash((colours[v], *sorted(colours[w] for w in graph[v]))) for v in graph]
        networkx.set_node_attributes(graph, dict(enumerate(colours)), "colour")
        alike = self._known.setdefault(tuple(sorted(colours)), [])
        for other, place in alike:
            if networkx.vf2pp_is_isomorphic(graph, other, node_label="colour"):
                return place
        alike.append((graph, len(self.networks)))
        self.networks.append(dataclasses.replace(self._intact, matrix=matrix))
        return len(self.networks) - 1


def ranked(
    parts: Sequence[Part], intact: Sample, damaged: Sequence[Sample]
) -> tuple[list[Finding], dict[str, Any]]:
    """Some parts with their losses, costliest first, and how far that order can be trusted.

    A part is a *leader* if it may be the costliest. Where all may be, the ranking is unresolved.
    """
    losses = {part.damaged: intact.minus(damaged[part.damaged]) for part in parts}
    order = sorted(losses, key=lambda n: -losses[n].overall.score)
    leaders = _leaders(order, damaged)
    rows = [
        part.about | finding("loss", losses[n]) | {"leader": n in leaders}
        for n in order
        for part in parts
        if part.damaged == n
    ]
    verdict = "unresolved"
    if rest := [damaged[n] for n in order if n not in leaders]:
        verdict = holds(Sample.mean(rest).minus(Sample.mean([damaged[n] for n in leaders])))
    return rows, {"resolved": bool(rest), "holds": verdict, "symmetric": len(order) == 1}


def _leaders(order: Sequence[int], damaged: Sequence[Sample]) -> Sequence[int]:
    """Those that the first was not shown to exceed, allowing for the number of comparisons."""
    if (rivals := len(order) - 1) < 1:
        return order
    gaps = (damaged[n].minus(damaged[order[0]]).overall for n in order[1:])
    # In units of each gap's own interval, which is wider than its standard error on few games.
    normal = statistics.NormalDist()
    z = np.array([gap.score / gap.reach for gap in gaps]) * normal.inv_cdf(0.975)
    if z.max() < normal.inv_cdf(1 - _RISK / (rivals * len(order))):
        return order
    limit = normal.inv_cdf(1 - _RISK / rivals)
    return [order[0], *(n for n, own in zip(order[1:], z, strict=True) if own < limit)]
