"""`jaxcheckers network`."""

import json
from typing import Annotated

import typer

from jaxcheckers.cli.options import Json
from jaxcheckers.figures import check_picture
from jaxcheckers.formats.networks import check_network_path, write_network
from jaxcheckers.networks.labelled import filled_up
from jaxcheckers.networks.measures import CURVES, Measures, measure
from jaxcheckers.networks.naming import as_network
from jaxcheckers.viz.network_picture import draw_network


def command(
    network: Annotated[str, typer.Argument(help="A file, or a family such as scale-free:20.")],
    seed: Annotated[int, typer.Option(help="Chooses the graph that a family gives.")] = 0,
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
    graph = as_network(network).draw(seed)
    measures = measure(graph)
    if picture is not None:
        draw_network(graph, picture, overwrite=overwrite)
    if out is not None:
        write_network(graph, out, overwrite=overwrite)
    print(
        json.dumps(measures.as_dict() | {"ignored": graph.ignored})
        if as_json
        else _for_a_person(measures, graph.ignored)
    )


def _for_a_person(measures: Measures, ignored: tuple[str, ...]) -> str:
    own = measures.vertices[: len(measures.vertices) - measures.added_vertices]
    rows = {
        "Network": measures.name,
        "Vertices": f"{len(own)}{filled_up(measures.added_vertices, 12)}",
        "Links": measures.links,
        **({"Ignored": ", ".join(ignored)} if ignored else {}),
        "Components": measures.components,
        "Largest component": f"{measures.largest_component}, of diameter {measures.diameter}",
        "Efficiency": f"{measures.efficiency:.4f}",
        "Algebraic connectivity": f"{measures.algebraic_connectivity:.4f}",
        "Schneider's R": f"{measures.schneider_r:.4f}",
    }
    lines = [f"{name:<24}{text}" for name, text in rows.items()]

    lines += ["", "Largest component after removing vertices"]
    lines.append(f"{'removed':<16}" + "".join(f"{n:>6}" for n in range(12)))
    for name in CURVES:
        sizes = "".join(f"{size:6.2f}" for size in getattr(measures, name)[:-1])
        lines.append(f"{name.replace('_', ' '):<16}{sizes}")

    lines += ["", "Neighbours"]
    for number, vertex in enumerate(own):
        others = (b if a == vertex else a for a, b in measures.edges if vertex in (a, b))
        square = f" (square {measures.squares[number]})" if measures.squares else ""
        lines.append(f"{vertex}{square}: {', '.join(map(str, others)) or 'none'}")
    return "\n".join(lines)
