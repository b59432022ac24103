"""Reading a network's file. Its contents tell which format it has."""

import io
import json
import os
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from jaxcheckers.formats import network_tables
from jaxcheckers.networks import labelled
from jaxcheckers.networks.labelled import Labelled
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.reading import read_text

FORMAT, VERSION = "jaxcheckers-network", 1
MAX_BYTES = 1 << 20
NOT_TEXT = (".npy", ".xlsx", ".xls", ".ods", ".numbers", ".gephi")

_GRAPH6 = re.compile(r"(>>graph6<<)?([?-~]+)")
# Formats that would otherwise pass for an edge list.
_NOT_READ = {
    "Pajek": re.compile(r"^\*vertices\s+\d", re.IGNORECASE | re.MULTILINE),
    "DOT": re.compile(r"^(strict )?(di)?graph\b[^{\n]*\{(\s*$|.*-[->])", re.MULTILINE),
    "a multiline adjacency list": re.compile(r"^\S+ \d+\r?\n\S+ \{.*\}\r?$", re.MULTILINE),
}


def read(path: str) -> Labelled:
    """The graph in an edge list, a matrix, node-link JSON, GraphML, GEXF, GML or graph6."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix in NOT_TEXT and suffix != ".npy":
        raise InputError(f"{path} is a program's own kind of file: export the links as CSV")
    if os.path.getsize(path) > MAX_BYTES:
        raise InputError(f"{path} is over 1 MiB: a network has at most 12 vertices")
    text = "" if suffix == ".npy" else read_text(path)
    try:
        return _from_numpy(path) if suffix == ".npy" else _from_text(text, suffix)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _from_numpy(path: str) -> Labelled:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except (OSError, ValueError, EOFError):
        raise InputError("not an array of numbers: write it with numpy.save") from None
    return labelled.from_matrix(array)


def _from_text(text: str, suffix: str) -> Labelled:
    bare = text.strip()
    if bare.startswith(("{", "[")) or suffix == ".json":
        return _from_json(text)
    if re.match(r"<(\?xml|!|graphml|gexf)", bare) or suffix in (".graphml", ".gexf"):
        return _through_networkx("GEXF" if "<gexf" in bare else "GraphML", bare)
    if re.search(r"^graph\s*\[", bare, re.MULTILINE):
        return _through_networkx("GML", bare)
    if suffix in (".g6", ".graph6") or _GRAPH6.fullmatch(bare):
        if len(bare.split()) > 1:
            raise InputError(f"it holds {len(bare.split()):,} graph6 graphs: keep one")
        return _through_networkx("graph6", bare)
    for name, sign in _NOT_READ.items():
        if sign.search(bare):
            raise InputError(f"this is {name}, which is not read: export the links as CSV")
    return (
        network_tables.read_adjacency_list(text)
        if suffix == ".adjlist"
        else network_tables.read(text)
    )


def _through_networkx(kind: str, text: str) -> Labelled:
    import networkx

    if kind == "graph6" and not _GRAPH6.fullmatch(text):
        raise InputError(f"{shown(text)} is not graph6: export it again")
    parsers = {
        "GraphML": networkx.parse_graphml,
        "GEXF": lambda text: networkx.read_gexf(io.StringIO(text)),
        "GML": lambda text: networkx.parse_gml(text, label=None),
        "graph6": lambda text: networkx.from_graph6_bytes(text.encode()),
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = parsers[kind](text)
    except Exception as error:  # Its readers raise whatever their own parts raise.
        raise InputError(f"not {kind} ({shown(str(error))}): export it again") from None
    nodes = [{**data, "id": node} for node, data in graph.nodes(data=True)]
    return _from_nodes(nodes, list(graph.edges()))


def _from_json(text: str) -> Labelled:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON ({error}): export it again") from None
    if isinstance(data, list) and all(isinstance(row, list) for row in data):
        is_links = all(len(row) == 2 for row in data)
        return labelled.from_links([], data) if is_links else labelled.from_matrix(data)
    data = data if isinstance(data, dict) else {}
    if data.get("format") == FORMAT and data.get("version") != VERSION:
        raise InputError(
            f"its format has version {shown(data.get('version'))}, and only {VERSION} is known"
            " here: upgrade jaxcheckers"
        )
    nodes, edges = data.get("nodes", data.get("vertices", [])), data.get("edges", data.get("links"))
    if not isinstance(nodes, list) or not isinstance(edges, list):
        raise InputError('it is no network: node-link JSON has lists of "nodes" and of "edges"')
    links = [[e.get("source"), e.get("target")] if isinstance(e, dict) else e for e in edges]
    for edge, link in zip(edges, links, strict=True):
        if not isinstance(link, list) or len(link) != 2 or None in link:
            raise InputError(f'{shown(edge)} is no link: give it a "source" and a "target"')
    if not nodes:
        return labelled.from_links([], links)
    nodes = [{"id": n, **x} if isinstance(x, dict) else {"id": x} for n, x in enumerate(nodes)]
    graph = _from_nodes(nodes, links)
    placement = data.get("placement") if data.get("format") == FORMAT else None
    return graph._replace(squares=graph.squares or placement)


def _from_nodes(nodes: list[dict[str, Any]], links: Sequence[Any]) -> Labelled:
    """A graph whose links refer to ids. Labels name the vertices, if each has one of its own."""
    names = [node["id"] for node in nodes]
    for key in "name", "Label", "label":
        texts = [labelled.as_label(node.get(key, "")) for node in nodes]
        if "" not in texts and len(set(texts)) == len(nodes):
            names = texts
    by_id = {labelled.as_label(node["id"]): name for node, name in zip(nodes, names, strict=True)}

    def name_of(end: Any) -> Any:
        if (label := labelled.as_label(end)) not in by_id:
            raise InputError(f"a link ends at {shown(end)}, which is not among the nodes: add it")
        return by_id[label]

    graph = labelled.from_links(names, (list(map(name_of, link)) for link in links))
    squares = {name: x["square"] for name, x in zip(names, nodes, strict=True) if "square" in x}
    return graph._replace(squares=squares or None)
