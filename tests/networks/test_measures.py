"""The static measures against NetworkX and brute force."""

import itertools
import json

import networkx as nx
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.networks import attacks, measures


def largest(graph):
    return max(map(len, nx.connected_components(graph)), default=0)


def degrees(graph):
    return dict(graph.degree)


def attacked(graph, rank, known):
    """The mean curve over every way to break the ties, by plain recursion."""
    if not graph:
        return np.zeros(1)
    if (key := frozenset(graph)) not in known:
        ranks = rank(graph)
        tied = (v for v in graph if ranks[v] > max(ranks.values()) - 1e-9)
        rest = [attacked(nx.Graph(graph.subgraph(key - {v})), rank, known) for v in tied]
        known[key] = np.r_[largest(graph), np.mean(rest, 0)]
    return known[key]


@pytest.mark.parametrize(("size", "links"), [(1, 0), (2, 1), (5, 2), (8, 9), (9, 22), (10, 14)])
def test_small_graphs_are_measured_exactly(size, links):
    graph = nx.gnm_random_graph(size, links, seed=size)
    found = jc.measure(graph)
    assert not found.sampled
    assert found.betweenness_attack == pytest.approx(attacked(graph, nx.betweenness_centrality, {}))
    curve = attacked(graph, degrees, {})
    assert found.degree_attack == pytest.approx(curve)
    assert found.schneider_r == pytest.approx(curve[1:].sum() / size**2)
    for lost in range(size + 1):
        sizes = [largest(graph.subgraph(s)) for s in itertools.combinations(graph, size - lost)]
        assert found.random_failure[lost] == pytest.approx(np.mean(sizes))
        assert found.worst_attack[lost] == min(sizes)


def two_cliques():
    """Every degree is at least 5, but three links join the halves."""
    graph = nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(7))
    graph.add_edges_from([(0, 6), (1, 7), (2, 8)])
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        *(nx.gnm_random_graph(12, links, seed=links) for links in (8, 14, 25, 40, 55, 66)),
        *(two_cliques(), nx.cycle_graph(9), nx.random_regular_graph(5, 40, seed=0)),
    ],
)
def test_the_shape_agrees_with_networkx(graph):
    found = jc.measure(graph)
    parts = [graph.subgraph(p) for p in nx.connected_components(graph) if len(p) == largest(graph)]
    assert nx.utils.edges_equal(found.edges, graph.edges)
    assert (found.links, found.largest_component) == (len(graph.edges), largest(graph))
    assert found.diameter == max(map(nx.diameter, parts))
    assert found.efficiency == pytest.approx(nx.global_efficiency(graph))
    assert found.algebraic_connectivity == pytest.approx(nx.laplacian_spectrum(graph)[1], abs=1e-9)
    assert found.node_connectivity == nx.node_connectivity(graph)


def test_node_connectivity_is_left_out_where_it_would_take_too_long(monkeypatch):
    monkeypatch.setattr(measures, "_MOST_FLOW_WORK", 10)
    assert jc.measure(two_cliques()).node_connectivity is None


def test_sampled_curves_are_near_the_exact_ones():
    adjacency = nx.to_numpy_array(nx.florentine_families_graph(), dtype=bool)
    exact, sampled = attacks.exact_curves(adjacency), attacks.sampled_curves(adjacency, 0)
    for name in "random_failure", "degree_attack", "betweenness_attack":
        assert getattr(sampled, name) == pytest.approx(getattr(exact, name), abs=0.15)
    assert (sampled.worst_attack >= exact.worst_attack).all()


def test_a_star_of_a_thousand_has_its_known_curves():
    found = jc.measure(nx.star_graph(999))
    assert (found.sampled, found.cut_vertices, len(found.bridges)) == (True, [0], 999)
    assert found.degree_attack == found.worst_attack == [1000, *[1] * 999, 0]
    assert found.betweenness_attack == found.degree_attack
    assert found.random_failure[500] == pytest.approx(250.5, abs=100)  # The hub lives, or not.
    with pytest.raises(jc.InputError, match="1,001 vertices, and at most 1,000"):
        jc.measure(nx.star_graph(1000))


def test_the_complete_graph_and_the_star_have_schneiders_extremes():
    assert jc.measure("complete").schneider_r == pytest.approx((1 - 1 / 12) / 2)
    assert jc.measure("hub:11").degree_attack == [12, *[1] * 11, 0]


def test_the_command_names_weak_points_and_takes_sizes(tmp_path, capsys):
    def printed(*arguments):
        assert run(["network", *arguments]) == 0
        return capsys.readouterr().out

    nx.write_graphml(nx.florentine_families_graph(), path := str(tmp_path / "florence.graphml"))
    assert "Albizzi, Guadagni, Medici, Salviati" in printed(path)
    assert ["Pazzi", "Salviati"] in json.loads(printed(path, "--json"))["bridges"]
    assert "filled up to 16 with 1 unlinked" in printed(path, "--pieces", "16")
    assert len(json.loads(printed("regular:30", "--board", "10", "--json"))["vertices"]) == 20

    picture = tmp_path / "karate.svg"
    nx.write_graphml(nx.karate_club_graph(), path)
    assert "(sampled)" in printed(path, "--picture", str(picture))
    assert "(sampled)" in picture.read_text("utf-8")
