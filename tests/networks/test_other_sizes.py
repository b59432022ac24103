"""Families and placements on other numbers of vertices than 12."""

import collections
import itertools
import math

import jax
import networkx as nx
import numpy as np
import pytest
from scipy import stats

import jaxcheckers as jc
from jaxcheckers.networks import families, near_trees, shapes
from jaxcheckers.support import rng
from tests.support import keys

DRAWS = 20_000


def drawer(kind, vertices, draws=DRAWS):
    """A function from a number of links to many matrices, before a set-up renumbers them."""
    network = jc.as_network(f"{kind}:{vertices}").sized(vertices)

    @jax.jit
    def rows(links, many):
        def one(key):
            return families.draw_graph(network.family, network.graph, links, rng.key_from_jax(key))

        return jax.vmap(one)(many)

    def draw(links):
        matrices = np.stack(rows(np.uint32(links), keys(draws, links)), 1)
        matrices = matrices[..., None] >> np.arange(vertices) & 1
        assert (matrices.sum((1, 2)) == 2 * links).all()
        return matrices

    return draw


def every_graph(vertices, links, *, connected):
    """Each such graph's matrix, as bytes."""
    for edges in itertools.combinations(itertools.combinations(range(vertices), 2), links):
        graph = nx.empty_graph(vertices)
        graph.add_edges_from(edges)
        if not connected or nx.is_connected(graph):
            yield nx.to_numpy_array(graph, dtype=bool).tobytes()


def assert_uniform(matrices, population):
    counts = collections.Counter(matrix.astype(bool).tobytes() for matrix in matrices)
    population = list(population)
    assert counts.keys() <= set(population)
    assert stats.chisquare([counts[graph] for graph in population]).pvalue > 1e-4


def renumbered(matrices):
    orders = np.random.default_rng(0).random(matrices.shape[:2]).argsort()
    return [matrix[order][:, order] for matrix, order in zip(matrices, orders, strict=True)]


def test_random_graphs_are_uniform():
    assert_uniform(drawer("random", 5)(4), every_graph(5, 4, connected=False))


def test_connected_graphs_are_uniform_by_both_methods(monkeypatch):
    monkeypatch.setattr(near_trees, "RARE_ABOVE", 0)
    monkeypatch.setattr(near_trees, "EXCESS_LIMIT", 4)  # So 8 links are drawn by rejection.
    monkeypatch.setattr(near_trees, "_chances", near_trees._chances.__wrapped__)
    draw = drawer("connected", 5)
    for links in range(4, 9):
        assert_uniform(renumbered(draw(links)), every_graph(5, links, connected=True))


def assert_mean(values, exact):
    assert abs(values.mean() - exact) < 4 * stats.sem(values)


@pytest.mark.slow
def test_connected_graphs_on_30_vertices_have_the_known_means():
    n, draw = 30, drawer("connected", 30, 2000)
    trees, rings = draw(29), draw(30)
    for matrices in trees, rings, draw(44), draw(45):  # The last is drawn by rejection.
        assert np.linalg.matrix_power(matrices + np.eye(n), n).all()

    # By Prüfer's code, a vertex's degree less one is binomial.
    for degree in range(1, 6):
        exact = n * stats.binom.pmf(degree - 1, n - 2, 1 / n)
        assert_mean((trees.sum(2) == degree).sum(1), exact)

    # With one more link, the graphs whose cycle has length k are in proportion to n!/(n-k)!/n^k.
    weights = {k: math.perm(n, k) / n**k for k in range(3, n + 1)}
    for _ in range(n):
        inner = rings.sum(2) > 1
        rings = rings * inner[:, None] * inner[..., None]
    assert_mean(inner.sum(1), np.average(list(weights), weights=list(weights.values())))


def regular(vertices, links):
    graph = nx.empty_graph(vertices)
    graph.add_edges_from(shapes.regular(vertices, links))
    return graph


def test_regular_graphs_have_even_degrees_at_every_size():
    for vertices in range(1, 31):
        for links in range(math.comb(vertices, 2) + 1):
            graph = regular(vertices, links)
            assert (len(graph), len(graph.edges)) == (vertices, links)
            assert nx.number_of_selfloops(graph) == 0
            assert np.ptp([degree for _, degree in graph.degree]) <= 1


@pytest.mark.parametrize(
    "vertices", [n if n < 11 else pytest.param(n, marks=pytest.mark.slow) for n in range(2, 31)]
)
def test_regular_graphs_have_hararys_connectivity(vertices):
    # Each graph holds the one before, so only the fewest links for each connectivity need a test.
    assert nx.is_connected(regular(vertices, vertices - 1))
    for links in range(vertices, math.comb(vertices, 2) + 1):
        graph, harary = regular(vertices, links), 2 * links // vertices
        if links > vertices and harary == 2 * (links - 1) // vertices:
            assert all(graph.has_edge(*link) for link in shapes.regular(vertices, links - 1))
        else:
            assert nx.node_connectivity(graph) == harary


def test_back_and_front_deal_among_the_squares_of_part_filled_rows():
    # The board of 6 has three squares to a row, so five pieces make rows of three and two.
    states = jc.new_game(keys(4000), "random:5@back", "random:5@front", board=6, pieces=5)
    for side, order in (0, 1), (1, -1):
        vertices = np.asarray(states.vertices)[:, ::order]
        assert (vertices[:, :5] >= 0).all()
        assert (vertices[:, 5:9] < 0).all()
        degrees = np.take_along_axis(
            np.asarray(states.adjacency)[:, side].sum(2), vertices[:, :5], 1
        )
        first, last = (degrees[:, :3], degrees[:, 3:])[::order]
        assert (first.min(1) >= last.max(1)).all()
        assert max(np.ptp(first.mean(0)), np.ptp(last.mean(0))) < 0.07


def test_filling_takes_the_lowest_free_squares():
    placed = jc.as_network(nx.path_graph(3), [20, 2, 7])
    assert (placed.board, placed.sized(6).placement) == (10, (20, 2, 7, 1, 3, 4))
