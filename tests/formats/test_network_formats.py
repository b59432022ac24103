"""Networks as other programs save them: kept cases, random graphs in every format, and noise."""

import contextlib
import csv
import json
import random
import re

import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse

import jaxcheckers as jc
from jaxcheckers.formats import network_tables
from jaxcheckers.formats.networks import read_graph
from tests.support import ROOT, cases

FILES = ROOT / "tests/cases/files"
EXPECTED = {name: x for name, x in cases("files/expected.json").items() if "games" not in x}
CAUSES = {
    "cytoscape-sif.sif": "SIF",
    "first-link-lost.csv": "line 1, 'Unit 1,Unit 2', could be a link or a header",
    "gephi-gdf.gdf": "GDF",
    "konect-bipartite.txt": "bipartite",
    "r-missing.csv": "line 3.*lacks one end",
    "sndlib.txt": "SNDlib",
    "tgf.tgf": "Trivial Graph Format",
    "ucinet-dl.dl": "UCINET",
}
AWKWARD = [
    *("Ada", "Bo Berg", "Chloé", "O'Neil", "Smith, J.", "a;b", "x|y", "#1", "%CPU", "=1+1"),
    *("<b>&", "Unit 2", "007", "-", "R&D (old)", "True", "a:b", "{x}", "graph", 'the "Hub"', 3, 10),
]


def links_of(graph):
    ends = np.argwhere(graph.adjacency)
    return {frozenset((graph.labels[i], graph.labels[j])) for i, j in ends}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_saved_cases(name):
    expected = EXPECTED[name]
    if cause := expected.get("refused", CAUSES.get(name)):
        assert "refused" in expected or expected["or_refused"]
        with pytest.raises(jc.InputError, match=f"{re.escape(name)}: .*{cause}"):
            jc.as_network(FILES / name)
        return
    network = jc.as_network(FILES / name)
    largest = max(map(len, nx.connected_components(nx.Graph(network.edges))))
    assert (len(network.labels), network.links) == (expected["vertices"], expected["links"])
    assert largest == expected["largest_component"]
    assert list(network.labels) == expected.get("names", list(network.labels))


def random_graph(rng, names):
    """Each vertex has a link. Some pairs have weight 0, and some vertices a loop."""
    graph = nx.Graph()
    graph.add_nodes_from(names)
    for name in names:
        graph.add_edge(
            name, rng.choice([x for x in names if x != name]), weight=rng.choice([1, 2.5])
        )
    for _ in range(rng.randrange(len(names))):
        if not graph.has_edge(*(ends := rng.choices(names, k=2))):
            graph.add_edge(*ends, weight=rng.choice([0, 1, 7]))
    return graph


def true_links(graph):
    return {frozenset((a, b)) for a, b, weight in graph.edges(data="weight") if weight and a != b}


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)), "utf-8")


def write_dot(graph, path):
    def quoted(name):
        return json.dumps(str(name), ensure_ascii=False)

    nx.nx_pydot.write_dot(nx.relabel_nodes(graph, quoted), path)


WRITERS = {
    "graphml": nx.write_graphml_xml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "dot": write_dot,
    "json": as_json(lambda graph: nx.node_link_data(graph, edges="links")),
    "adjacency.json": as_json(nx.adjacency_data),
    "cyjs": as_json(nx.cytoscape_data),
}


@pytest.mark.filterwarnings("ignore:.*is not processed")
@pytest.mark.parametrize("ending", WRITERS)
def test_what_networkx_writes_comes_back(ending, tmp_path):
    rng = random.Random(ending)
    # NetworkX's Pajek writer does not escape quotes.
    names = [x for x in AWKWARD if ending != "net" or not re.search("['\"]", str(x))]
    for number in range(4 if ending == "dot" else 16):
        graph = random_graph(rng, rng.sample(names, rng.randint(2, 16)))
        kind = rng.choice([nx.Graph, nx.DiGraph, nx.MultiGraph])
        path = tmp_path / (f"net.{ending}" if number % 2 else "net.txt")
        WRITERS[ending](kind(graph), path)
        found = read_graph(path)
        assert (set(found.labels), links_of(found)) == (set(graph), true_links(graph))


@pytest.mark.parametrize("ending", WRITERS)
def test_nodes_with_names_are_numbered_alike_in_every_format(ending, tmp_path):
    graph = nx.path_graph(4)
    nx.set_node_attributes(graph, dict(enumerate(["Oak", "Ash", "Yew", "Elm"])), "name")
    if ending == "dot":
        (tmp_path / "net").write_text(
            "graph {0 [label=Oak] 1 [label=Ash] 2 [label=Yew] 3 [label=Elm] 0--1--2--3}"
        )
    else:
        WRITERS[ending](graph, tmp_path / "net")
    edges = [("Ash", "Oak"), ("Ash", "Yew"), ("Elm", "Yew")]
    assert sorted(jc.as_network(tmp_path / "net").edges) == edges
    placed = jc.as_network(graph, {0: 1, 1: 2, 2: 3, 3: 4})
    assert (sorted(placed.edges), placed.placement[:4]) == (edges, (2, 4, 1, 3))


def tables_of(graph):
    names, matrix = list(graph), nx.to_numpy_array(graph).tolist()
    links = list(graph.edges(data="weight"))
    yield [["source", "target", "weight"], *links]
    yield [["", "To", "From", "Value"], *([n, *link] for n, link in enumerate(links))]
    yield [["", *names], *([name, *row] for name, row in zip(names, matrix, strict=True))]
    yield [["", *names], *([n, *row] for n, row in enumerate(matrix, 1))]
    yield [names, *matrix]


@pytest.mark.parametrize("delimiter", ",;\t| ")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
def test_what_csv_writes_comes_back(delimiter, quoting, tmp_path):
    rng, path = random.Random(f"{delimiter}{quoting}"), tmp_path / "net.csv"
    # Among bare spaces, an unquoted mark could be the separator.
    is_bare = (delimiter, quoting) == (" ", csv.QUOTE_MINIMAL)
    names = [name for name in AWKWARD if not (is_bare and name in ("a;b", "x|y"))]
    for _ in range(12):
        graph = random_graph(rng, rng.sample(names, rng.randint(4, 16)))
        for rows in tables_of(graph):
            encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
            with open(path, "w", encoding=encoding, newline="") as file:
                csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
            found = read_graph(path)
            assert (set(found.labels), links_of(found)) == (set(graph), true_links(graph)), rows


def test_what_a_workbook_holds_comes_back(tmp_path):
    graph = random_graph(random.Random(0), [name for name in AWKWARD if name != "=1+1"])
    for rows in tables_of(graph):
        book = openpyxl.Workbook()
        book.active.append(["Made by", "Ada"])
        sheet = book.create_sheet("links")
        for row in [[], *rows]:
            sheet.append([None, *row])
        book.save(tmp_path / "net.xlsx")
        found = read_graph(tmp_path / "net.xlsx")
        assert (set(found.labels), links_of(found)) == (set(graph), true_links(graph))
        assert "the sheet 'Sheet'" in found.ignored


def test_what_has_only_numbers_comes_back(tmp_path):
    rng, path = random.Random(0), tmp_path / "net"
    for _ in range(25):
        graph = random_graph(rng, list(range(rng.randint(4, 40))))
        matrix = nx.to_numpy_array(graph)
        header = ",".join(f'"V{n + 1}"' for n in graph)
        for write in (
            lambda file, x=matrix: scipy.io.mmwrite(file, x),
            lambda file, x=matrix: scipy.io.mmwrite(file, scipy.sparse.coo_array(np.triu(x))),
            lambda file, x=matrix: np.save(file, x),
            lambda file, x=matrix: np.savetxt(file, x, header="a remark"),
            lambda file, x=matrix, h=header: np.savetxt(file, x, "%g", ",", header=h, comments=""),
            lambda file, x=graph: nx.write_edgelist(x, file),
            lambda file, x=graph: nx.write_weighted_edgelist(x, file),
        ):
            with open(path, "wb") as file:
                write(file)
            expected = (matrix != 0) & ~np.eye(len(matrix), dtype=bool)
            assert read_graph(path).adjacency.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "*Network x\n% remark\n*Vertices 4\n*Arcs\n1 2\n*Edges\n2 3 2\n3 4 0\n",
        '*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n4 "d"\n*Edgeslist\n2 1 3\n',
        "*Vertices 4\n*Matrix\n0 1 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n",
        "/* remark */ digraph { node [shape=box]; subgraph cluster_0 { b:n -> {a c} } d }",
        '<graphml><graph><node id="d"/><edge source="a" target="b" directed="true"/>'
        '<edge source="b" target="c"/></graph></graphml>',
        '[{"data": {"id": "a"}}, {"data": {"id": "b"}}, {"data": {"id": "c"}},'
        ' {"data": {"id": "d"}}, {"data": {"source": "a", "target": "b"}},'
        ' {"data": {"source": "b", "target": "c"}}]',
        '[["a", "b", 1], ["b", "c", 2], ["c", "d", 0], ["a", "d", 0]]',
        "*Vertices 4\n1 x\n2 x\n3 y\n4 y\n*Edges\n1 2\n2 3\n",
        "graph [ node [id 1] node [id 2] node [id 3] node [id 4] edge [source 1 target 2 key 0]"
        " edge [source 2 target 1 key 0] edge [source 2 target 3] ]",
        "```\n| from | to |\n|---|---|\n| a | b |\n| b | c |\n| d | |\n```",
        "#links from Ada to Bo\n1 2\n2 3\n4",
        "from,to,weight\n#1,#2\n#2,#3,1\n# checked\n#4",
        "a b 0,5\nb c 1,5\nc d 0,0\n",
        '"a" "b" "c" "d"\n"a" NA 1 0 0\n"b" 1 NA 1 0\n"c" 0 1 NA 0\n"d" 0 0 0 NA\n',
        ",a,b,c,d\na,,1,,\nb,,,1,\nc,,,,\nd,,,,\n",
        '"","V1","V2","V3"\n"1","a","b",1\n"2","b","c",1\n"3","c","d",0\n',
        "caller,callee,weight\na,b,1\nb,c,2\nc,d,0\n",
    ],
    ids=lambda text: text[:20],
)
def test_a_path_of_three_and_a_lone_vertex(text, tmp_path):
    (tmp_path / "net").write_text(text)
    assert np.argwhere(np.triu(found := read_graph(tmp_path / "net").adjacency)).tolist() == [
        [0, 1],
        [1, 2],
    ]
    assert len(found) == 4


def test_a_damaged_table_gives_a_graph_or_an_input_error():
    rng = random.Random(0)
    tables = [name for name in EXPECTED if name.endswith((".csv", ".txt"))]
    texts = [(FILES / name).read_text("cp1252") for name in tables]
    scraps = [*' ,;|\t\n"#%(){}-01\0', "NA", "V1", "source,target", "1e999", "\n,,\n", " {}"]
    read = 0
    for _ in range(5000):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 6)):
            place = rng.randrange(len(text) + 1)
            text = text[:place] + rng.choice(scraps) + text[place + rng.choice([0, 1, 4, 30]) :]
        with contextlib.suppress(jc.InputError):
            graph = network_tables.read(text, rng.choice([None, None, *network_tables.READINGS]))
            assert (graph.adjacency == graph.adjacency.T).all()
            assert not graph.adjacency.diagonal().any()
            read += 1
    assert read > 500
