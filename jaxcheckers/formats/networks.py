"""Reading and writing networks' files. A format is one entry of `FORMATS`.

A library reads each format. Where it would refuse or misread a sound file, the text is mended.
"""

import contextlib
import functools
import io
import re
import shlex
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from jaxcheckers import figures
from jaxcheckers.formats import network_json, network_tables
from jaxcheckers.networks.labelled import (
    Labelled,
    check_size,
    from_matrix,
    from_networkx,
    from_nodes,
)
from jaxcheckers.networks.naming import as_network
from jaxcheckers.support.errors import InputError, located, one_of, shown
from jaxcheckers.support.reading import decode, read_bytes
from jaxcheckers.support.writing import PathLike, check_writable, write_text

MAX_BYTES = 32 << 20
_MAX_DOT_CHARACTERS = 200_000  # pydot is slow.
_SIGNATURE_LENGTH = 1 << 14  # A format's signature is sought in this much of a file.


class Format(NamedTuple):
    """A kind of file that holds a network."""

    name: str
    endings: tuple[str, ...]  # Each may also stand before a path, as in `gml:team.txt`.
    # A pattern for how the file begins. If the pattern is bytes, `read` is given bytes.
    signature: str | bytes | None
    read: Callable[[Any], Labelled] | None = None  # Without one, the user is told to convert it.


def _flattened_xml(text: str, namespace: str, keep: str = "") -> ElementTree.Element:
    """XML in the namespace that NetworkX expects, with nested nodes and edges at the top."""
    root = ElementTree.fromstring(text.strip())
    for element in root.iter():
        if not (keep and keep in element.tag):
            element.tag = f"{{{namespace}}}{element.tag.rpartition('}')[2]}"
    if len(graphs := root.findall("{*}graph")) != 1:
        raise InputError(f"it holds {len(graphs)} graphs: save exactly one")
    (graph,) = graphs
    for kind in "node", "edge":
        tag, top = f"{{{namespace}}}{kind}", graph.find(f"{{*}}{kind}s")
        top = graph if top is None else top
        for parent in [parent for parent in graph.iter() if parent is not top]:
            top.extend(parent.findall(tag))
            parent[:] = [child for child in parent if child.tag != tag]
    return root


def _graphml(text: str) -> Labelled:
    import networkx

    root = _flattened_xml(text, "http://graphml.graphdrawing.org/xmlns", keep="yworks")
    for key in root.iterfind("{*}key"):  # As text, no attribute's value can spoil the file.
        key.attrib |= {"attr.type": "string", "attr.name": key.get("attr.name", key.get("id", ""))}
    for edge in root.iterfind(".//{*}edge"):
        edge.attrib.pop("directed", None)
    graph = networkx.parse_graphml(ElementTree.tostring(root), force_multigraph=True)
    for *_, attributes in graph.edges(data=True):
        attributes |= graph.graph["edge_default"] | attributes
    return from_networkx(graph)


def _gexf(text: str) -> Labelled:
    import networkx

    root = _flattened_xml(text, "http://www.gexf.net/1.2draft")
    for element in root.iter():  # Times and types are of no use here, and can spoil the file.
        element[:] = [child for child in element if not child.tag.endswith(("spells", "slices"))]
        for name in "start", "end", "mode", "type":
            element.attrib.pop(name, None)
    for attribute in root.iterfind(".//{*}attribute"):
        attribute.set("type", "string")
    return from_networkx(networkx.read_gexf(io.BytesIO(ElementTree.tostring(root))))


def _gml(text: str) -> Labelled:
    import networkx

    def quoted(found: re.Match[str]) -> str:
        """Gephi writes a bare word where GML needs a string."""
        return f'{found[1]}"{found[2]}"' if found[1] else found[0]

    text = re.sub(
        r'(?m)"[^"]*"|^([ \t]*\w+[ \t]+)([^\s"\[\]\d+.-][^\s"\[\]]*)[ \t]*$', quoted, text
    )
    text = re.sub(r'("[^"]*")|\bkey(?=\s)', lambda x: x[1] or "unused", text)  # Keys may repeat.
    text = re.sub(r"(?m)(^[ \t]*graph\s*\[)", r"\1 multigraph 1 ", text, count=1)
    return from_networkx(networkx.parse_gml(text, label=None))


def _pajek(text: str) -> Labelled:
    import networkx

    # NetworkX wants a line for every vertex, and then one section with a line for every link.
    size, vertices, section, links = 0, {}, "", []
    for line in text.split("\n"):
        first, *others = line.split() or ["%"]
        if first.startswith("*"):
            section = first.lower()
            if section == "*vertices" and size:
                raise InputError("it is a Pajek project of several parts: save the network alone")
            size = check_size(int(others[0])) if section == "*vertices" else size
            links += ["*matrix"] * (section == "*matrix")
        elif first.startswith("%"):
            continue
        elif section == "*vertices":
            vertices[int(first)] = line if others else f"{first} {first}"
        elif section in ("*edgeslist", "*arcslist"):
            links += [f"{first} {other}" for other in others]
        elif section in ("*edges", "*arcs", "*matrix"):
            links.append(line)
    if len({shlex.split(line)[1] for line in vertices.values()}) < len(vertices):
        vertices = {n: f"{n} {n}" for n in vertices}  # NetworkX would merge those with one label.
    lowest = 0 if 0 in vertices else 1
    listed = [vertices.get(n, f"{n} {n}") for n in range(lowest, lowest + size)]
    kind = "*arcs" if re.search(r"(?im)^\*arcs.*\s+\d", text) else "*edges"
    heading = [] if links[:1] == ["*matrix"] else [kind]
    graph = networkx.parse_pajek([f"*vertices {size}", *listed, *heading, *links])
    if len(graph) != size:
        raise InputError(f"it declares {size} vertices, and its lines name {len(graph)}: mend it")
    return from_networkx(graph)


def _dot(text: str) -> Labelled:
    import pydot

    if len(text) > _MAX_DOT_CHARACTERS:
        raise InputError(f"DOT is read up to {_MAX_DOT_CHARACTERS:,} characters: use GraphML")
    with contextlib.redirect_stdout(io.StringIO()) as complaint:  # pydot prints its errors.
        graphs = pydot.graph_from_dot_data(text)
    if not graphs:
        raise ValueError(complaint.getvalue().strip().rpartition("\n")[2])
    if len(graphs) > 1:
        raise InputError(f"it holds {len(graphs)} graphs: keep one")
    nodes: dict[str, dict[str, str]] = {}
    links: list[tuple[str, str, dict[str, str]]] = []

    def unquoted(word: Any) -> str:
        return re.sub(r'(?s)\A"(.*)"\Z', r"\1", str(word)).replace('\\"', '"')

    def attributes(item: Any) -> dict[str, str]:
        return {key: unquoted(value) for key, value in item["attributes"].items()}

    def visit(part: Any) -> Iterator[str]:
        """Gathers a node or a subgraph, either of which may end an edge, and gives its nodes."""
        if isinstance(part, str):
            name = unquoted(re.sub(r'(:\w+|:"[^"]*")+\Z', "", part))  # Without its port.
            nodes.setdefault(name, {})
            yield name
            return
        for word, mentions in part["nodes"].items():
            if word not in ("node", "edge", "graph"):  # These set defaults.
                yield (name := next(visit(word)))
                nodes[name] |= {k: v for item in mentions for k, v in attributes(item).items()}
        for ends, mentions in part["edges"].items():
            sources, targets = (list(visit(end)) for end in ends)
            links.extend((a, b, attributes(x)) for x in mentions for a in sources for b in targets)
            yield from sources + targets
        for mentions in part["subgraphs"].values():
            for subgraph in mentions:
                yield from visit(subgraph)

    list(visit(graphs[0].obj_dict))
    return from_nodes(nodes, links, directed=graphs[0].get_type() == "digraph")


def _graph6(text: str) -> Labelled:
    import networkx

    if len(text.split()) > 1:
        raise InputError(f"it holds {len(text.split()):,} graph6 graphs: keep one")
    if not re.match(_GRAPH6, text):
        raise ValueError(text)
    return from_networkx(networkx.from_graph6_bytes(text.strip().encode()))


def _matrix_market(text: str) -> Labelled:
    import scipy.io

    text = f"%%{text.strip().lstrip('%')}\n"  # Some files begin with a single %.
    check_size(max(scipy.io.mminfo(io.StringIO(text))[:2]))
    matrix = scipy.io.mmread(io.StringIO(text))
    return from_matrix(matrix.toarray() if hasattr(matrix, "toarray") else matrix)


def _numpy(data: bytes) -> Labelled:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError):
        raise InputError("not an array of numbers: write it with numpy.save") from None
    return from_matrix(array)


def _workbook(data: bytes, reading: str | None = None) -> Labelled:
    import python_calamine as calamine

    book = calamine.load_workbook(io.BytesIO(data))
    visible = calamine.SheetVisibleEnum.Visible
    sheets = {
        sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False)
        for sheet in book.sheets_metadata
        if sheet.visible == visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
    }
    cells = {
        name: sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for name, sheet in sheets.items()
    }
    return network_tables.read_sheets(cells, reading)


_GRAPH6 = r"\s*(>>graph6<<)?[?-~]+\s*\Z"
_TABLE = r"(#.*\n)*[\w\"]"
_COMMENTS = r"(?:\s|(?:#|%|//).*|/\*(?s:.*?)\*/|<[?!](?s:.*?)>)*+"
_WORKBOOK = Format(
    "a workbook", ("xlsx", "xlsm", "xlsb", "xls", "ods"), b"PK\3\4|\xd0\xcf", _workbook
)

FORMATS = (
    Format("a NumPy array", ("npy",), b"\x93NUMPY", _numpy),
    Format("a NumPy archive", ("npz",), b"(?s)PK\3\4.{26}\\w+\\.npy"),
    _WORKBOOK,
    Format("a compressed file", ("gz", "bz2", "zip"), b"\x1f\x8b|BZh\\d1AY"),
    Format("GraphML", ("graphml",), _COMMENTS + r"<(\w+:)?graphml", _graphml),
    Format("GEXF", ("gexf",), _COMMENTS + r"<gexf", _gexf),
    Format("GML", ("gml",), r"(?m)(.*\n)*?[ \t]*graph\s*\[\s*([#\]]|\w+\s)(?!\s*=)", _gml),
    Format("Matrix Market", ("mtx",), r"(?i)\s*%+MatrixMarket", _matrix_market),
    Format("Pajek", ("pajek", "paj"), r"(?i)" + _COMMENTS + r"\*(network|vertices)\s", _pajek),
    Format(
        "DOT",
        ("dot", "gv"),
        rf'(?i){_COMMENTS}(strict\s+)?(di)?graph\s*("[^"]*"|\w+)?\s*{{(?![\'}}])',
        _dot,
    ),
    Format("JSON", ("json", "cyjs"), r"\s*[\[{]\s*([^\w\s]|\d|\Z)", network_json.read),
    Format("graph6", ("g6", "graph6"), _GRAPH6, _graph6),
    Format(
        "an adjacency list",
        ("adjlist",),
        None,
        functools.partial(network_tables.read, reading="adjlist"),
    ),
    Format("a multiline adjacency list", (), _COMMENTS + r"(\S+ 0\n)*\S+ \d+\n\S+ \{.*\}\n"),
    Format("Cytoscape's SIF", ("sif",), None),
    Format("Gephi's GDF", ("gdf",), r"(?i)\s*nodedef>"),
    Format("a Gephi project", ("gephi",), None),
    Format("a Numbers document", ("numbers",), None),
    Format("Trivial Graph Format", ("tgf",), r"(\d+ [^\d\s].*\n)+#\s*\n\d"),
    Format("UCINET's DL", ("dl",), r"(?i)\s*dl[\s,]+(n|nr|nm|format)\s*="),
    Format("SNDlib's format", (), r"\s*\?SNDlib"),
    Format("KONECT's bipartite format", (), r"%\s*bip\b"),
    Format("DIMACS", (), r"(c\b.*\n)*p [a-z]+ \d+ \d+"),
    Format("LEDA's format", (), _COMMENTS + r"LEDA\.GRAPH"),
    Format("LGL", ("lgl",), None),
    Format("XML of another kind", (), r"\s*<(\?xml|!DOCTYPE)"),
)
_BY_ENDING = {ending: entry for entry in FORMATS for ending in entry.endings}


def read_graph(path: PathLike, kind: str | None = None) -> Labelled:
    """The graph in a file. `kind` is a format's ending, or one of a table's `READINGS`."""
    if kind is not None:
        one_of("format", kind, dict.fromkeys([*network_tables.READINGS, *_BY_ENDING]))
    data = read_bytes(path, MAX_BYTES)
    with located(path):
        return _read(data, Path(path).suffix.lower()[1:], kind)


def _read(data: bytes, ending: str, kind: str | None) -> Labelled:
    """The user's word chooses the format, or else the file's signature, or else its ending."""
    if not data:
        raise InputError("it is empty, and so has no vertices: save it again")
    if kind in network_tables.READINGS:
        is_workbook = _by_signature(data) is _WORKBOOK
        read = functools.partial(_workbook if is_workbook else network_tables.read, reading=kind)
        return _read_as(
            Format("a table", (), _WORKBOOK.signature if is_workbook else None, read), data
        )
    named = _BY_ENDING.get(kind or ending)
    if named and (kind or named.signature is None):
        return _read_as(named, data)
    if signed := _by_signature(data) or _by_signature(text := decode(data)):
        return _read_as(signed, data)
    try:
        return _read_as(named, data) if named else network_tables.read(text)
    except InputError:
        if named and named.read and re.match(_TABLE, text):  # People give a table any ending.
            with contextlib.suppress(InputError):
                return network_tables.read(text)
        raise


def _read_as(entry: Format, data: bytes) -> Labelled:
    if entry.read is None:
        raise InputError(f"this is {entry.name}, which is not read: convert it to GraphML or CSV")
    try:
        with warnings.catch_warnings(action="ignore"):
            return entry.read(data if isinstance(entry.signature, bytes) else decode(data))
    except InputError:
        raise
    except Exception as error:  # The libraries raise whatever their own parts raise.
        raise InputError(f"not {entry.name} ({shown(str(error), 120)}): export it again") from None


def _by_signature(contents: Any) -> Format | None:
    start = contents[:_SIGNATURE_LENGTH]
    signed = (entry for entry in FORMATS if isinstance(entry.signature, type(contents)))
    return next((entry for entry in signed if re.match(entry.signature or "", start)), None)


def check_network_path(path: PathLike, *, overwrite: bool = False) -> None:
    """Refuses what `write_network` would refuse."""
    check_writable(path, overwrite=overwrite)
    ending = Path(path).suffix.lower()
    entry = _BY_ENDING.get(ending[1:])
    if ending in figures.FORMATS or (entry and not isinstance(entry.signature, str)):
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
    write_text(path, network_json.to_text(as_network(network), about), overwrite=overwrite)
