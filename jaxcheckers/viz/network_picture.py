"""A picture of a network, and of how it falls apart."""

import textwrap
from typing import Any

import numpy as np

from jaxcheckers import figures
from jaxcheckers.game.board import board_of
from jaxcheckers.networks.labelled import filled_up
from jaxcheckers.networks.measures import CURVES, measure
from jaxcheckers.networks.naming import as_network
from jaxcheckers.support.writing import PathLike


def draw_network(network: Any, path: PathLike, *, seed: int = 0, overwrite: bool = False) -> None:
    """Saves a PNG, SVG or PDF of a network beside its curves. A family is drawn by the seed."""
    with figures.figure(path, 1, 2, panel=(4.6, 3.9), overwrite=overwrite) as (left, right):
        network = as_network(network).draw(seed)
        measures = measure(network)
        plot_network(left, network)
        for number, name in enumerate(CURVES):
            style = figures.series(number) | {"markersize": 7 - 2 * number}
            right.plot(getattr(measures, name), label=name.replace("_", " "), **style)
        right.set(xlabel="vertices removed", ylabel="largest component", ylim=(-0.3, 12.3))
        right.set_title(f"Schneider's R = {measures.schneider_r:.3f}")
        right.legend()


def plot_network(axes: Any, network: Any) -> None:
    """Draws one graph on Matplotlib axes: on its home squares if it has them, else on a ring."""
    import networkx

    network = as_network(network)
    graph = networkx.empty_graph(network.size)
    graph.add_edges_from(network.pairs)
    parts = sorted(networkx.connected_components(graph), key=len, reverse=True)
    placed = not isinstance(network.placement, str)
    if placed:
        places = _on_board(axes, np.array(network.placement))
    else:
        order = [v for part in parts for v in networkx.dfs_preorder_nodes(graph, min(part))]
        angles = 2 * np.pi * np.argsort(order) / network.size
        places = np.stack([np.sin(angles), np.cos(angles)], 1)
        axes.set(xlim=(-1.6, 1.6), ylim=(-1.4, 1.4))

    for i, j in network.pairs:
        path = _around_the_others(places, i, j) if placed else places[[i, j]]
        axes.plot(*path.T, color="#555555", linewidth=1)
    for v, name in enumerate(network.vertices):
        added, largest = v >= len(network.labels), v in parts[0]
        face, rim = figures.COLOURS[0] if largest else "white", "#BBBBBB" if added else "black"
        axes.scatter(*places[v], 50 + 22 * graph.degree[v], face, edgecolors=rim, zorder=3)
        if not added:
            _label(axes, str(name), places[v], np.array([0, -0.3]) if placed else places[v] * 0.14)

    key = "blue: the largest component" + "; baseline at the bottom" * placed
    axes.set_title(
        f"{network.name[-48:]}\n{len(network.pairs)} links{filled_up(network.added, network.size)}"
    )
    axes.text(0.5, 0, key, transform=axes.transAxes, ha="center", va="top", color=figures.GREY)
    axes.set_aspect(1.4 if placed else 1)
    axes.set_axis_off()


def _on_board(axes: Any, squares: np.ndarray) -> np.ndarray:
    """Draws the three home rows as their owner sees them, and gives each vertex's place."""
    from matplotlib import patches

    rows, columns = board_of(8).coordinates(squares)
    for square, row, column in zip(squares, rows, columns, strict=True):
        axes.add_patch(patches.Rectangle((column - 0.5, row - 0.5), 1, 1, color="#ECECEC"))
        axes.text(column - 0.46, row + 0.45, square, va="top", color=figures.GREY, size=6)
    axes.set(xlim=(-0.7, 7.7), ylim=(-0.9, 2.9))
    return np.stack([columns, rows], 1).astype(float)


def _around_the_others(places: np.ndarray, i: int, j: int) -> np.ndarray:
    """The flattest arc between two pieces that keeps clear of the rest."""
    along = np.linspace(0, 1, 33)[:, None]
    step, others = places[j] - places[i], np.delete(places, [i, j], 0)
    bulge = 4 * along * (1 - along) * np.array([-step[1], step[0]]) / np.hypot(*step)
    heights = sorted(np.arange(-8, 9) / 10, key=abs)
    arcs = [places[i] + along * step + height * bulge for height in heights]
    return max(arcs, key=lambda arc: min(np.linalg.norm(arc[:, None] - others, axis=2).min(), 0.36))


def _label(axes: Any, name: str, place: np.ndarray, away: np.ndarray) -> None:
    side = int(np.sign(away[0].round(2)))
    text = "\n".join(textwrap.wrap(name, 14, max_lines=2, placeholder="…"))
    backing = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5}
    align = ("center", "left", "right")[side]
    axes.text(*place + away, text, ha=align, va="center", size=8, bbox=backing)
