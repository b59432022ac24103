"""The static view of a network: its shape, its weak points, and how it falls apart."""

import dataclasses
from typing import Any

import numpy as np

from jaxcheckers.networks import attacks
from jaxcheckers.networks.labelled import Label
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.support.errors import InputError

CURVES = attacks.Curves._fields
MAX_MEASURED = 1_000  # Vertices.

_MOST_FLOW_WORK = 30_000_000  # The flows that node connectivity needs, times the links.


@dataclasses.dataclass(frozen=True)
class Measures:
    """One graph's measures, over its n vertices.

    A curve gives the size of the largest component after 0 to n vertices are removed.
    """

    name: str
    vertices: list[Label]
    added_vertices: int  # The unlinked ones that fill it up to `pieces`, if that was given.
    edges: list[tuple[Label, Label]]
    links: int
    degrees: list[int]
    squares: list[int] | None  # Each vertex's home square, if it has a fixed one.
    board: int | None  # The board that those are on.
    components: int
    largest_component: int
    diameter: int  # Of the largest component; among equals, the greatest.
    efficiency: float  # The mean of 1 / distance over all pairs.
    algebraic_connectivity: float  # The Laplacian's second eigenvalue.
    node_connectivity: int | None  # None if the graph is too large and dense to work it out.
    cut_vertices: list[Label]  # Those whose loss splits a component.
    bridges: list[tuple[Label, Label]]  # The links whose loss does.
    schneider_r: float  # The mean of `degree_attack` / n over 1 to n removals.
    sampled: bool  # Whether the curves and `schneider_r` are estimates.
    random_failure: list[float]  # The mean over all sets of victims.
    degree_attack: list[float]  # Each victim has the highest degree left: the mean over ties.
    betweenness_attack: list[float]  # Likewise, by the highest betweenness.
    worst_attack: list[int]  # The least over all sets of victims or, if sampled, an upper bound.

    def as_dict(self) -> dict[str, Any]:
        """The measures as JSON holds them."""
        links = {key: list(map(list, getattr(self, key))) for key in ("edges", "bridges")}
        return vars(self) | links


def one_graph(network: Any, seed: int = 0, pieces: int | None = None) -> Network:
    """The graph that `measure` measures."""
    network = as_network(network)
    if network.size > MAX_MEASURED:
        raise InputError(
            f"{network.name} has {network.size:,} vertices, and at most {MAX_MEASURED:,} are"
            " measured or drawn: take a part of it"
        )
    return (network if pieces is None else network.sized(pieces)).draw(seed)


def measure(network: Any, *, seed: int = 0, pieces: int | None = None) -> Measures:
    """Measures anything that `as_network` takes, over its own vertices.

    Args:
        network: A graph of up to 1,000 vertices, or a family.
        seed: Chooses the graph that a family gives, and the samples of a large graph's curves.
        pieces: The vertices of a family, 12 by default. A graph is filled up to so many.
    """
    import networkx
    from scipy.sparse import csgraph, csr_array

    network = one_graph(network, seed, pieces)
    adjacency, size, names = network.adjacency, network.size, network.vertices
    graph = networkx.from_numpy_array(adjacency, edge_attr=None)
    cut_vertices = sorted(networkx.articulation_points(graph))
    bridges = sorted(map(sorted, networkx.bridges(graph)))

    distances = csgraph.shortest_path(csr_array(adjacency), unweighted=True)
    reached = np.isfinite(distances)
    in_largest = reached.sum(1) == reached.sum(1).max()
    degrees = adjacency.sum(1)
    spectrum = np.linalg.eigvalsh(np.diag(degrees) - adjacency)

    sampled = size > attacks.EXACT_UP_TO
    curves = attacks.sampled_curves(adjacency, seed) if sampled else attacks.exact_curves(adjacency)
    return Measures(
        name=network.name,
        vertices=list(names),
        added_vertices=network.added,
        edges=network.edges,
        links=graph.number_of_edges(),
        degrees=degrees.tolist(),
        squares=None if isinstance(network.placement, str) else list(network.placement),
        board=network.board,
        components=networkx.number_connected_components(graph),
        largest_component=int(reached.sum(1).max()),
        diameter=int(distances[reached & in_largest].max()),
        efficiency=_tidy((1 / distances[distances > 0]).sum() / max(size * (size - 1), 1)),
        algebraic_connectivity=_tidy(spectrum[:2].max()),
        node_connectivity=_node_connectivity(adjacency, bool(reached.all()), bool(cut_vertices)),
        cut_vertices=[names[vertex] for vertex in cut_vertices],
        bridges=[(names[a], names[b]) for a, b in bridges],
        schneider_r=_tidy(curves.degree_attack[1:].sum() / size**2),
        sampled=sampled,
        random_failure=list(map(_tidy, curves.random_failure)),
        degree_attack=list(map(_tidy, curves.degree_attack)),
        betweenness_attack=list(map(_tidy, curves.betweenness_attack)),
        worst_attack=curves.worst_attack.tolist(),
    )


def _node_connectivity(adjacency: np.ndarray, connected: bool, has_cut_vertex: bool) -> int | None:
    """The fewest vertices whose loss disconnects the rest, by Esfahanian and Hakimi's method.

    NetworkX has the same method, but its flows run in Python, which is too slow for large graphs.
    """
    from scipy import sparse

    if not connected or has_cut_vertex:
        return int(connected)
    size, weakest = len(adjacency), adjacency.sum(1).argmin()
    around = adjacency[weakest]
    if (least := int(around.sum())) <= 2:
        return least

    # A least cut parts the weakest vertex from another, or else parts two of its neighbours.
    tried = np.triu(np.outer(around, around), 1)
    tried[weakest] = np.arange(size) != weakest
    shared_neighbours = adjacency.astype(float) @ adjacency
    ends = np.argwhere(tried & ~adjacency & (shared_neighbours < least)).tolist()
    if len(ends) * adjacency.sum() // 2 > _MOST_FLOW_WORK:
        return None
    # Vertex v is entered at v and left at size + v, with room for one path in between.
    blocks = [[None, sparse.eye_array(size)], [sparse.csr_array(adjacency), None]]
    room = sparse.block_array(blocks, format="csr", dtype=np.int32)
    flows = (int(sparse.csgraph.maximum_flow(room, size + a, b).flow_value) for a, b in ends)
    return min([least, *flows])


def _tidy(number: Any) -> float:
    """Drops the rounding error, which depends on how the vertices are numbered."""
    return abs(round(float(number), 10))
