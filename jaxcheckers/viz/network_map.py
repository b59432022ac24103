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


def link_path(places: np.ndarray, size: Sequence[int], i: int, j: int, clearance: float) -> str:
    """A link as an SVG path: the flattest arc that keeps clear of other vertices, or clearest."""
    start, end, others = places[i], places[j], np.delete(places, [i, j], 0)
    along, across = np.linspace(0, 1, 33)[:, None], (end - start)[::-1] * [-1, 1]

    def room(control: np.ndarray) -> float:
        curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
        if curve.min() < 0 or (curve > size).any():
            return -1
        return np.linalg.norm(curve[:, None] - others, axis=2).min(initial=clearance)

    bends = sorted(np.arange(-12, 13) / 20, key=abs)
    control = max(((start + end) / 2 + bend * across for bend in bends), key=room)
    return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *control, *end)
