"""The static view of a network: its shape, and how it falls apart with no one playing.

Twelve vertices have only 4,096 sets of survivors, so every curve is exact.
"""

import dataclasses
from typing import Any

import numpy as np

from jaxcheckers.compiler import kernels
from jaxcheckers.networks import graph as graphs
from jaxcheckers.networks.graph import Graph
from jaxcheckers.networks.labelled import Label
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.support.bits import Word

VERTICES = 12
CURVES = ("random_failure", "degree_attack", "worst_attack")

_SURVIVORS = np.arange(1 << VERTICES, dtype=np.uint32)
_BITS = np.uint32(1) << np.arange(VERTICES, dtype=np.uint32)
_BY_LOSSES = [_SURVIVORS[np.bitwise_count(_SURVIVORS) == VERTICES - n] for n in range(VERTICES + 1)]


@dataclasses.dataclass(frozen=True)
class Measures:
    """One graph's measures, over all twelve vertices.

    A curve gives the size of the largest component after 0 to 12 vertices are removed.
    """

    name: str
    vertices: list[Label]
    added_vertices: int  # The unlinked ones that fill it up to twelve.
    edges: list[tuple[Label, Label]]
    links: int
    degrees: list[int]
    squares: list[int] | None  # Each vertex's home square, if it has a fixed one.
    components: int
    largest_component: int
    diameter: int  # Of the largest component; among equals, the greatest.
    efficiency: float  # The mean of 1 / distance over all pairs.
    algebraic_connectivity: float  # The Laplacian's second eigenvalue.
    schneider_r: float  # The mean of `degree_attack` / 12 over 1 to 12 removals.
    random_failure: list[float]  # The mean over all sets of victims.
    degree_attack: list[float]  # Each victim has the highest degree left: the mean over ties.
    worst_attack: list[int]  # The least over all sets of victims.

    def as_dict(self) -> dict[str, Any]:
        """The measures as JSON holds them."""
        return {**vars(self), "edges": list(map(list, self.edges))}


def measure(network: Any, *, seed: int = 0) -> Measures:
    """Measures anything that `as_network` takes. From a family it draws one graph by the seed."""
    import networkx

    network = as_network(network).sized(VERTICES).draw(seed)
    adjacency = network.adjacency
    degrees = adjacency.sum(1)
    graph = networkx.empty_graph(VERTICES)
    graph.add_edges_from(network.pairs)
    distances = dict(networkx.all_pairs_shortest_path_length(graph))
    sizes = np.asarray(_largest_component(network.graph, _SURVIVORS))
    attacked = _degree_attack(network, sizes)
    largest = [row for row in distances.values() if len(row) == sizes[-1]]
    inverses = [1 / d for row in distances.values() for d in row.values() if d]
    return Measures(
        name=network.name,
        vertices=list(network.vertices),
        added_vertices=network.added,
        edges=network.edges,
        links=graph.number_of_edges(),
        degrees=degrees.tolist(),
        squares=None if isinstance(network.placement, str) else list(network.placement),
        components=networkx.number_connected_components(graph),
        largest_component=int(sizes[-1]),
        diameter=max(max(row.values()) for row in largest),
        efficiency=_tidy(sum(inverses) / (VERTICES * (VERTICES - 1))),
        algebraic_connectivity=_tidy(np.linalg.eigvalsh(np.diag(degrees) - adjacency)[1]),
        schneider_r=_tidy(sum(attacked[1:]) / VERTICES**2),
        random_failure=[_tidy(sizes[sets].mean()) for sets in _BY_LOSSES],
        degree_attack=list(map(_tidy, attacked)),
        worst_attack=[int(sizes[sets].min()) for sets in _BY_LOSSES],
    )


@kernels.fuse
def _largest_component(graph: Graph, alive: Word) -> Word:
    return graphs.largest_component(graphs.closure(graph, alive), all_ties=False)[1]


def _degree_attack(network: Network, sizes: np.ndarray) -> list[float]:
    """Follows the chance of each set of survivors, sharing it out among tied victims."""
    neighbours = network.adjacency @ _BITS
    chance, curve = (_SURVIVORS[-1] == _SURVIVORS).astype(float), []
    for sets in _BY_LOSSES:
        sets = sets[chance[sets] > 0]
        curve.append(chance[sets] @ sizes[sets])
        living = sets[:, None] & _BITS != 0
        rank = living * (1 + np.bitwise_count(sets[:, None] & neighbours))
        victims = rank == rank.max(1, keepdims=True)
        rows, victim = np.nonzero(victims & living)
        np.add.at(chance, sets[rows] ^ _BITS[victim], (chance[sets] / victims.sum(1))[rows])
    return curve


def _tidy(number: Any) -> float:
    """Drops the rounding error, which depends on how the vertices are numbered."""
    return abs(round(float(number), 10))
