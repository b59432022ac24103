"""Networks as JSON: our own files, and those of NetworkX, D3, Gephi and Cytoscape."""

import json
from collections.abc import Mapping
from typing import Any

from jaxcheckers.formats import network_tables
from jaxcheckers.networks.labelled import Labelled, as_label, from_links, from_nodes, names_of
from jaxcheckers.networks.network import Network
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.parsing import parse_json

# Version 2 adds `board`. A network that is not placed on another board than 8 is written as 1.
FORMAT, VERSIONS = "jaxcheckers-network", (1, 2)

_END_KEYS = ("source", "from"), ("target", "to")


def read(text: str) -> Labelled:
    """The graph in node-link JSON, a list of links or a matrix."""
    data = parse_json(text, "the text")
    if isinstance(data, list) and all(isinstance(row, list) for row in data):
        if all(len(row) == 2 for row in data):  # An end that is null leaves the other unlinked.
            vertices = {as_label(end) for row in data for end in row if end is not None}
            return from_links(vertices, ((a, b, None) for a, b in data if None not in (a, b)))
        if not any(isinstance(cell, dict) for row in data for cell in row):
            return network_tables.read_sheets({"": data})
    data = data if isinstance(data, dict) else {"elements": data}
    if data.get("format") == FORMAT and data.get("version") not in VERSIONS:
        raise InputError(
            f"its format has version {shown(data.get('version'))}, and only 1 and 2 are known"
            " here: upgrade jaxcheckers"
        )
    listed, edges = _nodes_and_edges(data)
    nodes = {as_label(_id(node, n)): node for n, node in enumerate(listed)}
    if len(nodes) < len(listed):
        raise InputError("two nodes have the same id: give each its own")
    ends = [as_label(_end(edge, *keys)) for edge in edges for keys in _END_KEYS]
    nodes = nodes or {end: {} for end in ends}
    ids = _resolved(ends, nodes)
    links = zip(ids[::2], ids[1::2], edges, strict=True)
    graph = from_nodes(nodes, links, directed=data.get("directed") is True)
    names = names_of(nodes)
    squares = {names[n]: node["square"] for n, node in nodes.items() if "square" in node}
    placement = data.get("placement") if data.get("format") == FORMAT else None
    return graph._replace(squares=squares or placement, board=data.get("board", 8))


def _nodes_and_edges(data: dict[str, Any]) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Each node and each link as one flat dictionary."""
    lists = data.get("elements", data)  # Cytoscape has them one level down, apart or mixed.
    if isinstance(lists, list):
        mixed = [_as_edge(item) for item in lists]
        is_link = [not item.keys().isdisjoint(_END_KEYS[0]) for item in mixed]
        lists = {"nodes": [], "edges": []}
        for item, link in zip(mixed, is_link, strict=True):
            lists["edges" if link else "nodes"].append(item)
        lists = lists if any(is_link) else {}
    lists = lists if isinstance(lists, dict) else {}
    nodes: Any = lists.get("nodes", lists.get("vertices", []))
    edges = lists.get("edges", lists.get("links"))
    if edges is None and "adjacency" in lists:  # As NetworkX's adjacency_data gives it.
        pairs = zip(nodes, lists["adjacency"], strict=True)
        edges = [{**x, "source": node["id"], "target": x["id"]} for node, xs in pairs for x in xs]
    if not isinstance(nodes, list) or not isinstance(edges, list):
        raise InputError('it is no network: node-link JSON has lists of "nodes" and of "edges"')
    flat_nodes = [_flat(node) if isinstance(node, dict) else {"id": node} for node in nodes]
    return flat_nodes, list(map(_as_edge, edges))


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """Cytoscape keeps an item's attributes under `data`, and Gephi under `attributes`."""
    inner = item.get("data", item.get("attributes"))
    return inner | item if isinstance(inner, dict) else item


def _as_edge(item: Any) -> dict[str, Any]:
    match item:
        case dict():
            return _flat(item)
        case [source, target]:
            return {"source": source, "target": target}
        case [source, target, extra]:
            attributes = extra if isinstance(extra, dict) else {"weight": extra}
            return attributes | {"source": source, "target": target}
    raise InputError(f'{shown(item)} is no link: give it a "source" and a "target"')


def _id(node: dict[str, Any], default: Any) -> Any:
    return node.get("id", node.get("key", default))


def _end(edge: dict[str, Any], key: str, other_key: str) -> Any:
    end = edge.get(key, edge.get(other_key))
    end = _id(end, end.get("name")) if isinstance(end, dict) else end  # D3 puts the node there.
    if end is None:
        raise InputError(f'{shown(edge)} is no link: give it a "source" and a "target"')
    return end


def _resolved(ends: list[Any], nodes: dict[Any, Any]) -> list[Any]:
    """The ids of ends that are all ids, all names, or all places in the list of nodes."""
    by_name = {name: node for node, name in names_of(nodes).items()}
    ways = {node: node for node in nodes}, by_name, dict(enumerate(nodes))
    ids = max(ways, key=lambda way: sum(end in way for end in ends))
    for end in ends:
        if end not in ids:
            raise InputError(f"a link ends at {shown(end)}, which is not among the nodes: add it")
    return [ids[end] for end in ends]


def to_text(network: Network, about: Mapping[str, Any] | None) -> str:
    """Node-link JSON, with a line for each node and each link."""
    nodes: list[dict[str, Any]] = [{"id": label} for label in network.labels]
    if not isinstance(network.placement, str):
        for node, square in zip(nodes, network.placement, strict=False):
            node["square"] = square
    edges = [{"source": source, "target": target} for source, target in network.edges]
    head = {"format": FORMAT, "version": VERSIONS[0], "directed": False, "multigraph": False}
    if network.board not in (None, 8):  # Version 1 would be read as the board of 8.
        head |= {"version": VERSIONS[1], "board": network.board}
    if network.placement in ("back", "front"):
        head["placement"] = network.placement
    whole = {**head, "graph": dict(about or {}), "nodes": nodes, "edges": edges}

    def on_lines(value: Any) -> str:
        if not isinstance(value, list) or not value:
            return json.dumps(value, ensure_ascii=False)
        return "[\n    " + ",\n    ".join(map(on_lines, value)) + "\n  ]"

    lines = ",\n".join(f'  "{key}": {on_lines(value)}' for key, value in whole.items())
    return f"{{\n{lines}\n}}\n"
