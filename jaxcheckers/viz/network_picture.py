"""A picture of a network, and of how it falls apart."""

import textwrap
from typing import Any

import numpy as np

from jaxcheckers import figures
from jaxcheckers.game.board import Board, board_of
from jaxcheckers.networks.graph import MAX_VERTICES
from jaxcheckers.networks.labelled import filled_up
from jaxcheckers.networks.measures import CURVES, Measures, measure, one_graph
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.support.writing import PathLike
from jaxcheckers.viz.words import counted

_MOST_AROUND = 16  # With more vertices on a ring, their names stand along its spokes.


def draw_network(
    network: Any,
    path: PathLike,
    *,
    seed: int = 0,
    pieces: int | None = None,
    overwrite: bool = False,
) -> None:
    """Saves a PNG, SVG or PDF of a network beside its curves, as `measure` gives them."""
    figures.check_picture(path, overwrite=overwrite)
    graph = one_graph(network, seed, pieces)
    draw_measured(graph, measure(graph, seed=seed), path, overwrite=overwrite)


def draw_measured(graph: Network, measures: Measures, path: PathLike, *, overwrite: bool) -> None:
    """Like `draw_network`, for one graph that has been measured."""
    panel = (4.6, 3.9) if graph.size <= _MOST_AROUND else (6.0, 5.2)
    with figures.figure(path, 1, 2, panel=panel, overwrite=overwrite) as (left, right):
        plot_network(left, graph)
        for number, name in enumerate(CURVES):
            marks = {"markersize": 7 - 1.5 * number, "markevery": 1 + graph.size // 32}
            label = name.replace("_", " ") + " found" * (measures.sampled and "worst" in name)
            right.plot(getattr(measures, name), label=label, **figures.series(number) | marks)
        right.set(xlabel="vertices removed", ylabel="largest component")
        right.set_ylim(-0.025 * graph.size, 1.025 * graph.size)
        right.locator_params(integer=True)
        right.set_title(
            f"Schneider's R = {measures.schneider_r:.3f}" + " (sampled)" * measures.sampled
        )
        right.legend()


def plot_network(axes: Any, network: Any) -> None:
    """Draws one graph on Matplotlib axes: on its home squares if it has them, else on a ring.

    A graph that is too large to play is laid out by springs, without names.
    """
    import networkx
    from matplotlib.collections import LineCollection

    network = as_network(network)
    size, links = network.size, network.pairs
    graph = networkx.from_numpy_array(network.adjacency, edge_attr=None)
    parts = sorted(networkx.connected_components(graph), key=len, reverse=True)
    placed, named = network.board is not None, size <= MAX_VERTICES
    if placed:
        places = _on_board(axes, np.array(network.placement), board_of(network.board))
    elif named:
        order = [v for part in parts for v in networkx.dfs_preorder_nodes(graph, min(part))]
        angles = 2 * np.pi * np.argsort(order) / size
        places = np.stack([np.sin(angles), np.cos(angles)], 1)
        across, up = (1.6, 1.4) if size <= _MOST_AROUND else (1.75, 1.75)
        axes.set(xlim=(-across, across), ylim=(-up, up))
    else:
        places = np.array(list(networkx.spring_layout(graph, seed=0).values()))

    paths = [_around_the_others(places, *link) if placed else places[[*link]] for link in links]
    if not placed and _MOST_AROUND < size <= MAX_VERTICES:
        paths = list(map(_bowed_inwards, paths))
    axes.add_collection(LineCollection(paths, color="#555555", linewidth=1 if named else 0.3))
    areas = (50 + 22 * np.minimum(network.adjacency.sum(1), 30)) * min(1, 12 / size)
    faces = [figures.COLOURS[0] if v in parts[0] else "white" for v in graph]
    rims = ["black"] * len(network.labels) + ["#BBBBBB"] * network.added
    axes.scatter(*places.T, areas, faces, edgecolors=rims, linewidths=1 if named else 0.3, zorder=3)
    for name, place in zip(network.labels if named else (), places, strict=False):
        if placed:
            _label(axes, str(name), place, np.array([0, -0.3]))
        else:
            _label(axes, str(name), place, place * 0.14, along=size > _MOST_AROUND)

    key = "blue: the largest component" + "; baseline at the bottom" * placed
    counts = f"{counted(len(network.labels), 'vertex', 'vertices')}, {counted(len(links), 'link')}"
    filling = filled_up(network.added, size).replace(" ", "\n", 1)
    axes.set_title(f"{network.name[-48:]}\n{counts}{filling}")
    axes.text(0.5, 0, key, transform=axes.transAxes, ha="center", va="top", color=figures.GREY)
    axes.set_aspect(1.4 if placed else 1)
    axes.set_axis_off()


def _on_board(axes: Any, squares: np.ndarray, board: Board) -> np.ndarray:
    """Draws the home rows as their owner sees them, and gives each vertex's place."""
    from matplotlib import patches

    rows, columns = board.coordinates(squares)
    for square, row, column in zip(squares, rows, columns, strict=True):
        axes.add_patch(patches.Rectangle((column - 0.5, row - 0.5), 1, 1, color="#ECECEC"))
        axes.text(column - 0.46, row + 0.45, square, va="top", color=figures.GREY, size=6)
    axes.set(xlim=(-0.7, board.size - 0.3), ylim=(-0.9, board.per_row - 1.1))
    return np.stack([columns, rows], 1).astype(float)


def _around_the_others(places: np.ndarray, i: int, j: int) -> np.ndarray:
    """The flattest arc between two pieces that keeps clear of the rest."""
    along = np.linspace(0, 1, 33)[:, None]
    step, others = places[j] - places[i], np.delete(places, [i, j], 0)
    bulge = 4 * along * (1 - along) * np.array([-step[1], step[0]]) / np.hypot(*step)
    heights = sorted(np.arange(-8, 9) / 10, key=abs)
    arcs = [places[i] + along * step + height * bulge for height in heights]
    clear = [np.linalg.norm(arc[:, None] - others, axis=2).min(initial=0.36) for arc in arcs]
    return arcs[np.argmax(clear)]


def _bowed_inwards(ends: np.ndarray) -> np.ndarray:
    """A chord that stands clear of a crowded ring, however near its ends are."""
    along = np.linspace(0, 1, 17)[:, None]
    bulge = np.minimum(np.linalg.norm(ends[1] - ends[0]), 0.5) * along * (1 - along)
    return (ends[0] + along * (ends[1] - ends[0])) * (1 - 1.5 * bulge)


def _label(
    axes: Any, name: str, place: np.ndarray, away: np.ndarray, *, along: bool = False
) -> None:
    """Writes a name beside its vertex: level, or `along` the way that leads away from it."""
    side = int(np.copysign(1, away[0]) if along else np.sign(away[0].round(2)))
    text = "\n".join(textwrap.wrap(name, 14, max_lines=2, placeholder="…"))
    backing = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5}
    angle = np.angle(side * complex(*away), deg=True) if along else 0
    style = {"ha": ("center", "left", "right")[side], "rotation": angle, "rotation_mode": "anchor"}
    axes.text(*place + away, text, va="center", size=8, bbox=backing, **style)
