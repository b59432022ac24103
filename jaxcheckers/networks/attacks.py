"""How a graph falls apart with no one playing: its largest component as vertices are removed.

A small graph has few sets of survivors, so its curves are exact. Those of a larger one come from
sampled orders of removal.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

EXACT_UP_TO = 16  # Vertices.

# In a large graph, betweenness is estimated from so many sources, and only so many times.
_MOST_SOURCES = _MOST_RANKINGS = 100
_DIGITS = 8  # Betweenness that agrees to so many decimals is tied.


class Curves(NamedTuple):
    """The size of the largest component after 0 to n removals."""

    random_failure: np.ndarray
    degree_attack: np.ndarray
    betweenness_attack: np.ndarray
    worst_attack: np.ndarray


def exact_curves(adjacency: np.ndarray) -> Curves:
    """The curves from every set of survivors. A set is a number with a bit for each vertex."""
    vertices = len(adjacency)
    survivors, bits = np.arange(1 << vertices), 1 << np.arange(vertices)
    by_losses = [
        survivors[np.bitwise_count(survivors) == vertices - n] for n in range(vertices + 1)
    ]
    sizes = _largest_of_every_set(adjacency @ bits, by_losses)

    def attack(rank: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Follows the chance of each set of survivors, sharing it out among tied victims."""
        chance, curve = (survivors == survivors[-1]).astype(float), np.zeros(vertices + 1)
        for lost, sets in enumerate(by_losses[:-1]):
            sets = sets[chance[sets] > 0]
            curve[lost] = chance[sets] @ sizes[sets]
            alive = sets[:, None] & bits != 0
            ranks = np.where(alive, rank(alive), -1)
            victims = ranks == ranks.max(1, keepdims=True)
            rows, victim = np.nonzero(victims)
            np.add.at(chance, sets[rows] ^ bits[victim], (chance[sets] / victims.sum(1))[rows])
        return curve

    links = adjacency.astype(float)
    return Curves(
        random_failure=np.array([sizes[sets].mean() for sets in by_losses]),
        degree_attack=attack(lambda alive: alive @ links),
        betweenness_attack=attack(lambda alive: _betweenness(links, alive, sources=alive)),
        worst_attack=np.array([sizes[sets].min() for sets in by_losses]),
    )


def _largest_of_every_set(neighbours: np.ndarray, by_losses: list[np.ndarray]) -> np.ndarray:
    """It is the component of the set's lowest vertex, or else the largest of the rest."""
    around = np.zeros(1, int)  # For each set: its vertices and their neighbours.
    for vertex, row in enumerate(neighbours):
        around = np.append(around, around | row | 1 << vertex)
    sizes = np.zeros(len(around), int)
    for sets in reversed(by_losses):
        component = sets & -sets
        for _ in neighbours:
            component = around[component] & sets
        sizes[sets] = np.maximum(np.bitwise_count(component), sizes[sets ^ component])
    return sizes


def sampled_curves(adjacency: np.ndarray, seed: int) -> Curves:
    """Estimates of the curves. The worst attack is the least that any sample reached."""
    vertices, random = len(adjacency), np.random.default_rng(seed)
    neighbours = [
        int.from_bytes(row.tobytes(), "little") for row in np.packbits(adjacency, 1, "little")
    ]
    orders = (
        [random.permutation(vertices) for _ in range(100_000 // vertices)],
        _by_degree(adjacency, 20_000 // vertices, random),
        _by_betweenness(adjacency, max(1, 50_000 // vertices**2), random),
    )
    samples = [np.array([_curve(neighbours, order.tolist()) for order in some]) for some in orders]
    failure, degree, betweenness = (sample.mean(0) for sample in samples)
    return Curves(failure, degree, betweenness, worst_attack=np.concatenate(samples).min(0))


def _curve(neighbours: list[int], order: list[int]) -> list[int]:
    """The curve of one order of removal, found by putting the vertices back (Newman and Ziff)."""
    parent, members = list(range(len(order))), [1 << vertex for vertex in range(len(order))]
    present, curve = 0, [0]
    for vertex in reversed(order):
        while unjoined := neighbours[vertex] & present & ~members[vertex]:
            root = unjoined.bit_length() - 1
            while parent[root] != root:
                parent[root] = parent[parent[root]]
                root = parent[root]
            parent[root] = vertex
            members[vertex] |= members[root]
        present |= 1 << vertex
        curve.append(max(curve[-1], members[vertex].bit_count()))
    return curve[::-1]


def _by_degree(adjacency: np.ndarray, samples: int, random: np.random.Generator) -> np.ndarray:
    """Orders in which each victim has the highest degree left."""
    degrees, victims = np.tile(adjacency.sum(1, float), (samples, 1)), []
    for _ in adjacency:
        victims.append(victim := np.argmax(degrees + random.random(degrees.shape), 1))
        degrees -= adjacency[victim]
        degrees[np.arange(samples), victim] = -np.inf
    return np.stack(victims, 1)


def _by_betweenness(adjacency: np.ndarray, samples: int, random: np.random.Generator) -> np.ndarray:
    """Orders in which each victim has the highest betweenness left."""
    from scipy import sparse

    vertices, links = len(adjacency), sparse.csr_array(adjacency, dtype=float)
    alive, victims = np.ones((samples, vertices), bool), []
    at_once = -(-vertices // _MOST_RANKINGS)
    for left in range(vertices, 0, -at_once):
        places = np.where(alive, random.random(alive.shape), 1).argsort().argsort()
        ranks = _betweenness(links, alive, sources=alive & (places < _MOST_SOURCES))
        ranked = np.lexsort((random.random(alive.shape), -ranks, ~alive))
        victims.append(ranked[:, : min(at_once, left)])
        np.put_along_axis(alive, victims[-1], False, 1)
    return np.concatenate(victims, 1)


def _betweenness(links: Any, alive: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Brandes' algorithm, for each row of survivors, over the paths from its row of sources.

    Every row has the same number of sources. Each of them is searched from in a column of its own.
    """
    row, source = np.nonzero(sources)
    paths = (np.arange(alive.shape[1])[:, None] == source).astype(float)  # Shortest, to a vertex.
    levels = [paths > 0]
    unseen = alive.T[:, row] & ~levels[0]
    while levels[-1].any():
        arriving = links @ paths * unseen
        levels.append(arriving > 0)
        paths += arriving
        unseen &= ~levels[-1]
    dependency, shares = np.zeros_like(paths), 1 / np.maximum(paths, 1)
    for depth in range(len(levels) - 2, 1, -1):
        dependency += (
            links @ ((1 + dependency) * shares * levels[depth]) * paths * levels[depth - 1]
        )
    return dependency.T.reshape(len(alive), -1, alive.shape[1]).sum(1).round(_DIGITS)
