"""One network, however it was saved; and what a bad file is told."""

import contextlib
import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.formats import network_tables

NAMES = ["=Ada", "Bo Berg", "Chloé", "Dan", "Eve", "Farid", "Gus", "Hana", "Zoë O'Neil"]
NUMBERED = nx.gnm_random_graph(9, 13, seed=3)
NAMED = nx.relabel_nodes(NUMBERED, dict(enumerate(NAMES)))
MATRIX = nx.to_numpy_array(NUMBERED, nodelist=range(9), dtype=int)


def lines(form, graph=NAMED):
    return "".join(form.format(a, b, n=n) + "\n" for n, (a, b) in enumerate(graph.edges))


def grid(separator, top=(), side=None):
    rows = [[*([side[n]] if side else []), *row] for n, row in enumerate(MATRIX)]
    return "".join(separator.join(map(str, row)) + "\n" for row in [top, *rows] if len(row))


NAMED_TEXTS = {
    "printed by Python": "\n".join(map(str, NAMED.edges)),
    "printed with its data": "\n".join(map(str, NAMED.edges(data=True))),
    "no header": lines("{},{}"),
    "header": "source,target\n" + lines("{},{}"),
    "from and to": "From; To\n" + lines("{}; {}"),
    "tabs": "Node 1\tNode 2\n" + lines("{}\t{}"),
    "mark and CRLF": "\ufeff" + ("source,target\n" + lines("{},{}")).replace("\n", "\r\n"),
    "comments": "# the team, 2026\n" + lines("{},{}  # checked") + "% the end\n",
    "title and empty rows": "Our team,,\n,,\nsource,target,\n\n" + lines("{},{},\n,,"),
    "title with a comma": "Links, as of May\nfrom,to\n" + lines("{},{}"),
    "title and no header": "Our team\n\n" + lines("{};{}"),
    "both ways": lines("{0},{1}\n{1},{0}"),
    "reversed": "".join(reversed(lines("{1},{0}").splitlines(keepends=True))),
    "quoted": lines('"{}" "{}"'),
    "Excel's hint": "sep=;\n" + lines("{};{};0,5"),
    "a margin": lines(",{},{}"),
    "pandas": ",source,target\n" + lines("{n},{},{}"),
    "Gephi": "Source,Target,Type,Id,Label,Weight\n" + lines("{},{},Directed,{n},,1.0"),
    "NetworkX with commas": lines("{},{},{{'weight': 2, 'kind': 'radio'}}"),
    "decomposed accents": lines("{},{}").replace("é", "e\u0301", 1),
    "matrix with names": grid(",", ["", *NAMES], NAMES),
    "Gephi's matrix": grid(";", ["", *NAMES], NAMES),
    "matrix with names on top": "Our team\n" + grid(",", NAMES),
    "matrix with names beside": grid("\t", side=NAMES),
    "node-link": json.dumps(nx.node_link_data(NAMED, edges="edges")),
    "older node-link": json.dumps(nx.node_link_data(NAMED, edges="links")),
    "GraphML": "\n".join(nx.generate_graphml(NAMED)),
    "GML": "\n".join(nx.generate_gml(NAMED)),
    "GEXF": "\n".join(nx.generate_gexf(NAMED)),
}
NUMBERED_TEXTS = {
    "printed by Python": "\n".join(map(str, NUMBERED.edges)),
    "NetworkX": "\n".join(nx.generate_edgelist(NUMBERED)),
    "weighted": lines("{} {} 2.5", NUMBERED),
    "any header": "caller,callee\n" + lines("{},{}", NUMBERED),
    "title": "A test network\n" + lines("{} {}", NUMBERED),
    "floats": lines("{:.1f},{:.18e}", NUMBERED),
    "matrix": grid(" "),
    "pandas matrix": grid(",", ["", *range(9)], list(map(str, range(9)))),
    "matrix under numbers": grid(",", range(9)),
    "JSON matrix": json.dumps(MATRIX.tolist()),
    "JSON pairs": json.dumps(list(NUMBERED.edges)),
    "graph6": nx.to_graph6_bytes(NUMBERED, nodes=range(9)).decode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="net.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return str(tmp_path / name)

    return save


@pytest.mark.parametrize("form", [*NAMED_TEXTS, *(f"{form} " for form in NUMBERED_TEXTS)])
def test_one_network_however_it_was_saved(form, saved):
    named = form in NAMED_TEXTS
    network = jc.as_network(saved(NAMED_TEXTS[form] if named else NUMBERED_TEXTS[form.strip()]))
    assert list(network.labels) == (NAMES if named else list(range(9)))
    assert network.adjacency.tolist() == MATRIX.tolist()


def test_graphs_arrays_and_files_play_the_same_games(saved, tmp_path):
    np.save(tmp_path / "net.npy", MATRIX)
    adjacency_list = saved("\n".join(nx.generate_adjlist(NUMBERED)), "net.adjlist")
    forms = NAMED, nx.MultiDiGraph(NUMBERED), MATRIX, tmp_path / "net.npy", adjacency_list
    results = [jc.match(form, "hub:11", depth=0, games=400, pieces=12) for form in forms]
    assert len({(result.wins, result.draws, result.plies) for result in results}) == 1
    assert results[0].settings["vertices_a"][:9] == NAMES
    assert results[0].settings["added_vertices_a"] == 3


@given(st.sets(st.sampled_from([(a, b) for a in range(12) for b in range(a)]), min_size=1))
def test_no_edge_list_is_mistaken_for_a_matrix(edges):
    for form in "{} {}", "{},{},1", "n{};n{}", "m{},m{},2":
        graph = network_tables.read("\n".join(form.format(*edge) for edge in edges))
        assert graph.adjacency.sum() == 2 * len(edges)


@given(st.lists(st.text('ab01 ,;\t"#{}.-', max_size=8), max_size=6).map("\n".join))
def test_any_text_gives_a_graph_or_an_input_error(text):
    with contextlib.suppress(jc.InputError):
        adjacency = network_tables.read(text).adjacency
        assert (adjacency == adjacency.T).all()
        assert not adjacency.diagonal().any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n1,2,3\n2,3,1\n", "line 1, '0,1,2', could be a link or a row of a matrix"),
        ("0 1 0 1\n1 0 1 0\n0 1 0 1\n", "line 1.*not square"),
        ("0 1 0 0\n1 0 1\n0 1 0 1\n0 0 1 0", "line 2.*not square"),
        ("source,weight\nAda,1\n", "line 1.*no column for a link's other end"),
        (",Ada,Bo,Cy\n", "line 1.*no rows below"),
        ("u,v\na,b\n", "line 1.*a link or a header"),
        (",A,B,C\nx,0,1,0\ny,1,0,1\nz,0,1,0\n", "line 1.*other vertices"),
        (",A,B\nA,0,1\nB,1,0\nTotal,1,1\n", "line 4.*heads no column"),
        ("from,to,weight\nAda,Bo,1\nTotal,,1\n", "line 3.*lacks one end"),
        ("from,to\nAda,Bo\n#Ada,Cy\n", "'#Ada' and 'Ada'"),
        ('from,to\n"Ada,Bo\nBo,Cy\n', "line 2.*not closed"),
        ("0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n", "line 1.*adjlist"),
        ("graph G {\n a -- ;\n}", "not DOT"),
        ("*Vertices 999999999\n", "at most 5,000"),
        ("[[1" + "0" * 400 + ", 2]]", "digits"),
        ('{"edges": [], "edges": []}', "twice"),
        ("caller,callee\nAda,Bo\nBo,Cy\n", "line 1.*a link, a header or a title"),
        ("Figure 1\n1 2\n2 3\n", "line 1.*a link, a header or a title"),
        ("Ada Bo {}\nBo Cy Dee {}\n", "line 2.*more cells"),
        ("0 1 2 3\n1 2\n", "line 1.*more cells.*adjlist"),
        ("\n".join(nx.generate_multiline_adjlist(NUMBERED)), "multiline"),
        ("0-1\n1-2\n", "line 2.*two names"),
        ("from,to\nAda,Bo\nBo,Cy\nAda Cy\n", "line 4.*one separator"),
        ("from,to\nAda,Bo\n#N/A,Bo\n", "line 3.*lacks one end"),
        (",2\n1,2\n2,3\n", "line 1.*lacks one end"),
        ("from,to\nAda,Bo\nbo,Cy\n", "'Bo' and 'bo'"),
        ("", "no vertices"),
        ("<graphml><graph>", "not GraphML"),
        ('{"nodes": [{"id": 1}], "edges": [[1, 2]]}', "ends at 2"),
        ('{"nodes": [{"id": 1, "square": 3}, {"id": 2}], "edges": []}', "no square for vertex 2"),
        ('{"format": "jaxcheckers-network", "version": 3}', "version 3"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_told_why(text, cause, saved):
    with pytest.raises(jc.InputError, match=rf"net\.txt.*{cause}"):
        jc.as_network(saved(text))


@pytest.mark.parametrize(
    ("reading", "text", "edges"),
    [
        ("edges", "0,1,2\n1,2,3\n2,3,1", [(0, 1), (1, 2), (2, 3)]),
        ("matrix", "0,1,2\n1,2,3\n2,3,1", [(0, 1), (0, 2), (1, 2)]),
        ("edges", "u,v\na,b", [("a", "b"), ("u", "v")]),
        ("edges+header", "u,v\na,b", [("a", "b")]),
        ("edges+header", "caller,callee\nAda,Bo", [("Ada", "Bo")]),
        ("edges", "HQ,#1\n#1,#2", [("#1", "#2"), ("#1", "HQ")]),
        ("edges+header", "from,to\nEU,NA", [("EU", "NA")]),
        ("edges", "Bo,bo,friend", [("Bo", "bo")]),
        ("adjlist", "0 1 2\n1\n2", [(0, 1), (0, 2)]),
    ],
)
def test_a_prefix_settles_a_doubtful_table(reading, text, edges, saved):
    with pytest.raises(jc.InputError) if reading != "adjlist" else contextlib.nullcontext():
        jc.as_network(saved(text))
    assert sorted(jc.as_network(f"{reading}:{saved(text)}@back").edges) == edges


def test_the_output_says_what_was_ignored(saved, capsys):
    path = saved("Our team\nfrom,to,weight,kind\na,b,2,x\nb,a,1,x\nb,c,0,x\nc,c,1,x")
    assert run(["network", path]) == 0
    assert (
        "links of weight 0, repeated links, self-loops, weights, line 1, the column 'kind'"
        in capsys.readouterr().out
    )
    assert run(["match", path, "hub:11", "--pieces", "12", "--depth", "0", "--games", "2"]) == 0
    assert "Ignored in A" in capsys.readouterr().out
    assert jc.as_network(np.triu(np.ones((3, 3)))).ignored == ("direction", "self-loops")


def test_a_graph_too_large_to_play_is_refused(saved):
    path = saved(nx.to_graph6_bytes(nx.path_graph(31)).decode())
    with pytest.raises(jc.InputError, match=r"net\.txt has 31 vertices.* at most 30"):
        jc.match(path, "hub:11")


def test_names_are_safe_to_print(saved):
    network = jc.as_network(saved("from,to\n\x1b[31mAda\x1b[0m,B\x07o", "a\x1b\udcff.csv"))
    assert network.labels == ("Ada", "Bo")
    assert network.name.isprintable()


def test_a_pickle_is_not_loaded(tmp_path):
    np.save(tmp_path / "net.npy", np.array([{}]), allow_pickle=True)
    with pytest.raises(jc.InputError, match="not an array of numbers"):
        jc.as_network(tmp_path / "net.npy")


def test_a_suffix_places_a_file_whatever_its_name(saved):
    path = saved(lines("{},{}"), "Team@Home.CSV")
    assert jc.as_network(path).placement == "random"
    placed = jc.as_network(f"{path}@back")
    assert (placed.name, placed.placement) == (f"{path}@back", "back")


def test_a_placed_network_reads_back_here_and_in_networkx(tmp_path):
    path, squares = tmp_path / "placed", dict(zip(NAMES, range(12, 3, -1), strict=True))
    jc.write_network(jc.as_network(NAMED, squares), path)
    network = jc.as_network(path)
    assert network.sized(12).placement == (*range(12, 3, -1), 1, 2, 3)
    theirs = nx.node_link_graph(json.loads(path.read_text("utf-8")), edges="edges")
    assert nx.utils.edges_equal(theirs.edges, NAMED.edges)
    assert nx.utils.edges_equal(network.edges, NAMED.edges)
    assert dict(theirs.nodes(data="square")) == squares
    assert jc.as_network(f"{path}@random").name.endswith("@random")
    with pytest.raises(jc.InputError, match="already exists"):
        jc.write_network("hub:3", path)
    with pytest.raises(jc.InputError, match="not one graph"):
        jc.write_network("random:3", tmp_path / "other")


def test_the_network_command_keeps_names_and_says_what_it_added(saved, tmp_path, capsys):
    path, picture = saved(lines("{},{}").replace("Gus", "<b>$Gus$")), tmp_path / "net.svg"
    assert run(["network", path, "--pieces", "12", "--picture", str(picture)]) == 0
    assert "filled up to 12 with 3 unlinked" in capsys.readouterr().out
    assert "Zoë O'Neil" in picture.read_text("utf-8")
    assert "<b>" not in picture.read_text("utf-8")
    assert run(["network", path, "--picture", str(picture)]) == 2
    assert "already exists" in capsys.readouterr().err

    assert run(["match", path, "hub:11", "--pieces", "12", "--depth", "0", "--games", "2"]) == 0
    assert "filled up to 12 with 3 unlinked" in capsys.readouterr().out


def test_the_network_command_draws_a_family_by_its_seed(tmp_path, capsys):
    def measures(*arguments):
        assert run(["network", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    first = measures("scale-free:20", "--seed", "1", "--out", str(tmp_path / "drawn.json"))
    assert (first["links"], len(first["edges"]), first["largest_component"]) == (20, 20, 12)
    assert measures(str(tmp_path / "drawn.json"))["edges"] == first["edges"]
    assert measures("scale-free:20", "--seed", "2")["edges"] != first["edges"]


def test_a_placed_network_is_drawn_on_its_squares(tmp_path):
    jc.draw_network(jc.as_network("hub:14", range(1, 13)), tmp_path / "placed.svg")
    assert "baseline at the bottom" in (tmp_path / "placed.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "edges", "vertices"),
    [
        ("source,target\nAda,Bo\nSite A\nSite B\nSite C", {("Ada", "Bo")}, 5),
        ("graph tree {}\ntree leaf {}", {("graph", "tree"), ("leaf", "tree")}, 3),
        ("0,1\n1,2\n4\n5\n6\n7", {(0, 1), (1, 2)}, 7),
        ("Ada,Bo # 2nd link\nBo,Cy // backup", {("Ada", "Bo"), ("Bo", "Cy")}, 3),
        ("A,B\nB,C\n1,2\n2,3\n3,4", {("A", "B"), ("B", "C"), (1, 2), (2, 3), (3, 4)}, 7),
    ],
)
def test_no_link_is_taken_for_a_title_or_a_comment(text, edges, vertices, tmp_path):
    (tmp_path / "links.csv").write_text(text)
    network = jc.as_network(tmp_path / "links.csv")
    assert (set(network.edges), len(network.labels)) == (edges, vertices)


def test_a_name_that_looks_like_a_comment_is_refused(tmp_path):
    (tmp_path / "links.csv").write_text("HQ,#1\n#1,#2\n#2,Bo")
    with pytest.raises(jc.InputError, match=r"line 2.*comment or a link"):
        jc.as_network(tmp_path / "links.csv")


def test_a_saved_network_keeps_its_rule_of_placement(tmp_path):
    jc.write_network("hub:11@back", tmp_path / "hub.json")
    assert jc.as_network(tmp_path / "hub.json").placement == "back"
    with pytest.raises(jc.InputError, match="JSON"):
        jc.write_network("hub:11", tmp_path / "hub.npy")


@pytest.mark.parametrize("out", ["net.svg", "net.png", ""])
def test_the_network_command_refuses_a_bad_name_before_it_draws(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(["network", "hub:11", "--picture", "net.png", "--out", out]) == 2
    assert not list(tmp_path.iterdir())
