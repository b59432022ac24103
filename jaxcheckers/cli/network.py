"""`jaxcheckers network`."""

import json
import math
from typing import Annotated

import typer

from jaxcheckers.cli.options import Json
from jaxcheckers.figures import check_picture
from jaxcheckers.formats.networks import check_network_path, write_network
from jaxcheckers.game.geometry import default_pieces
from jaxcheckers.networks.labelled import filled_up
from jaxcheckers.networks.measures import CURVES, Measures, measure, one_graph
from jaxcheckers.networks.naming import as_network
from jaxcheckers.viz.network_picture import draw_measured

_MOST_COLUMNS, _MOST_LISTED = 16, 30


def command(
    network: Annotated[str, typer.Argument(help="A file, or a family such as scale-free:20.")],
    seed: Annotated[int, typer.Option(help="Chooses a family's graph, and any samples.")] = 0,
    pieces: Annotated[int | None, typer.Option(help="A family's vertices; 12 by default.")] = None,
    board: Annotated[int | None, typer.Option(help="Draw a family on this board's home.")] = None,
    picture: Annotated[str | None, typer.Option(help="A PNG, SVG or PDF to draw it in.")] = None,
    out: Annotated[str | None, typer.Option(help="A JSON file to save the graph in.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace those files.")] = False,
    as_json: Json = False,
) -> None:
    """Measure a network, and how it falls apart under attack."""
    if picture is not None:
        check_picture(picture, overwrite=overwrite)
    if out is not None:
        check_network_path(out, overwrite=overwrite)
    given = as_network(network)
    full_home = default_pieces([], board)
    graph = one_graph(
        given, seed, full_home if pieces is None and not given.has_own_size else pieces
    )
    measures = measure(graph, seed=seed)
    if picture is not None:
        draw_measured(graph, measures, picture, overwrite=overwrite)
    if out is not None:
        write_network(graph, out, overwrite=overwrite)
    print(
        json.dumps(measures.as_dict() | {"ignored": graph.ignored})
        if as_json
        else _for_a_person(measures, graph.ignored)
    )


def _for_a_person(measures: Measures, ignored: tuple[str, ...]) -> str:
    size, connectivity = len(measures.vertices), measures.node_connectivity
    own = measures.vertices[: size - measures.added_vertices]
    rows = {
        "Network": measures.name,
        "Vertices": f"{len(own)}{filled_up(measures.added_vertices, size)}",
        "Links": measures.links,
        **({"Ignored": ", ".join(ignored)} if ignored else {}),
        "Components": measures.components,
        "Largest component": f"{measures.largest_component}, of diameter {measures.diameter}",
        "Efficiency": f"{measures.efficiency:.4f}",
        "Algebraic connectivity": f"{measures.algebraic_connectivity:.4f}",
        "Node connectivity": "not worked out: too dense" if connectivity is None else connectivity,
        "Cut vertices": _some([str(vertex) for vertex in measures.cut_vertices]),
        "Bridges": _some([f"{a} - {b}" for a, b in measures.bridges]),
        "Schneider's R": f"{measures.schneider_r:.4f}" + " (sampled)" * measures.sampled,
    }
    lines = [f"{name:<24}{text}" for name, text in rows.items()]

    lines += ["", *_curves(measures)]
    if size > _MOST_LISTED:
        return "\n".join(lines)

    lines += ["", "Neighbours"]
    for number, vertex in enumerate(own):
        others = (b if a == vertex else a for a, b in measures.edges if vertex in (a, b))
        square = f" (square {measures.squares[number]})" if measures.squares else ""
        lines.append(f"{vertex}{square}: {', '.join(map(str, others)) or 'none'}")
    return "\n".join(lines)


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    text = ", ".join(names[:_MOST_LISTED]) or "none"
    return text + f" and {more} more, which --json lists" * (more > 0)


def _curves(measures: Measures) -> list[str]:
    size = len(measures.vertices)
    removals = range(0, size, math.ceil(size / _MOST_COLUMNS))
    digits = 2 if size < 100 else 0
    note = " (sampled; the worst attack is the worst found)" * measures.sampled
    lines = [f"Largest component after removing vertices{note}"]
    lines.append(f"{'removed':<18}" + "".join(f"{n:>6}" for n in removals))
    for name in CURVES:
        curve = getattr(measures, name)
        sizes = "".join(f" {curve[n]:5.{digits}f}" for n in removals)
        lines.append(f"{name.replace('_', ' '):<18}{sizes}")
    return lines
