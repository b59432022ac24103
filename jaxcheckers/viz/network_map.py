"""Where a report draws a network's vertices, so that no two discs touch."""

from collections.abc import Sequence

import numpy as np

_WIDTH, _MARGIN = 560, np.array([62, 44])
_ROUNDS = 200


def lay_out(
    vertices: int, links: Sequence[tuple[int, int]], gap: float
) -> tuple[np.ndarray, list[int]]:
    """Each vertex's place, at least `gap` from the others, and the size of the picture."""
    import networkx

    graph = networkx.empty_graph(vertices)
    graph.add_edges_from(links)
    hops = networkx.floyd_warshall_numpy(graph)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1  # Between components.
    distances = {v: dict(enumerate(row)) for v, row in enumerate(hops)}
    places = np.array(list(networkx.kamada_kawai_layout(graph, distances).values()))

    places -= places.mean(0)
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T  # Its long axis lies level.
    spans = np.ptp(places, axis=0).clip(1e-6)
    width = _WIDTH - 2 * _MARGIN[0]
    least_height = 2.4 * vertices * gap**2 / width
    room = np.array([width, min(max(width * spans[1] / spans[0], least_height), 1.2 * width)])
    places = (places - places.min(0)) / spans * room

    places += np.random.default_rng(0).normal(size=places.shape)  # So that none coincide.
    for _ in range(_ROUNDS):
        apart = places[:, None] - places[None]
        lengths = np.linalg.norm(apart, axis=2, keepdims=True).clip(1e-6)
        places = (places + (apart / lengths * (gap - lengths).clip(0)).sum(1) / 3).clip(0, room)
    return (places + _MARGIN).round(1), (room + 2 * _MARGIN).round().astype(int).tolist()
