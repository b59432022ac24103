"""Writing a network, with its squares if it has them, as node-link JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jaxcheckers import figures
from jaxcheckers.formats.network_files import FORMAT, NOT_TEXT, VERSION
from jaxcheckers.networks.network import as_network
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PathLike, check_writable, write_text


def check_network_path(path: PathLike, *, overwrite: bool = False) -> None:
    """Refuses what `write_network` would refuse."""
    check_writable(path, overwrite=overwrite)
    if Path(path).suffix.lower() in (*figures.FORMATS, *NOT_TEXT):
        raise InputError(f"{path} is to hold the network as JSON: end its name in .json")


def write_network(
    network: Any, path: PathLike, *, about: Mapping[str, Any] | None = None, overwrite: bool = False
) -> None:
    """Saves one graph in a file that `as_network` and NetworkX's `node_link_graph` both read.

    Args:
        network: Anything that `as_network` takes, if it is one graph. Its placement is saved too.
        path: The file.
        about: Notes to keep with it, such as how it was found.
        overwrite: Whether to replace a file that exists.
    """
    check_network_path(path, overwrite=overwrite)
    network = as_network(network)
    nodes: list[dict[str, Any]] = [{"id": label} for label in network.labels]
    if not isinstance(network.placement, str):
        for node, square in zip(nodes, network.placement, strict=False):
            node["square"] = square
    edges = [{"source": source, "target": target} for source, target in network.edges]
    head = {"format": FORMAT, "version": VERSION, "directed": False, "multigraph": False}
    if network.placement in ("back", "front"):
        head["placement"] = network.placement
    whole = {**head, "graph": dict(about or {}), "nodes": nodes, "edges": edges}

    def on_lines(value: Any) -> str:
        if not isinstance(value, list) or not value:
            return json.dumps(value, ensure_ascii=False)
        return "[\n    " + ",\n    ".join(map(on_lines, value)) + "\n  ]"

    lines = ",\n".join(f'  "{key}": {on_lines(value)}' for key, value in whole.items())
    write_text(path, f"{{\n{lines}\n}}\n", overwrite=overwrite)
