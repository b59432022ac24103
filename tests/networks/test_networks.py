"""The closure against NetworkX, and the set-ups against their distributions."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jaxcheckers as jc
from jaxcheckers.compiler import kernels
from jaxcheckers.networks import graph
from tests.support import keys

SET_UPS = 20_000


@kernels.fuse
def closed(words, alive):
    reach = graph.closure(words, alive)
    largest = [graph.largest_component(reach, all_ties=ties) for ties in (False, True)]
    return graph.components(reach), largest, graph.to_adjacency(words)


def as_word(vertices):
    return sum(1 << vertex for vertex in vertices)


@given(
    st.sets(st.sampled_from(graph.pairs(12)), max_size=20), st.sets(st.integers(0, 11), max_size=12)
)
def test_the_closure_agrees_with_networkx(edges, dead):
    whole = nx.empty_graph(12)
    whole.add_edges_from(edges)
    matrix = nx.to_numpy_array(whole, nodelist=range(12), dtype=bool)
    whole.remove_nodes_from(dead)
    expected = sorted(nx.connected_components(whole), key=min)
    size = max(map(len, expected), default=0)
    tied = [as_word(component) for component in expected if len(component) == size]

    found, (lowest, every), unpacked = closed(
        graph.from_adjacency(matrix), np.uint32(as_word(whole))
    )
    assert [int(word) for word in found if word] == list(map(as_word, expected))
    assert tuple(map(int, lowest)) == (sum(tied[:1]), size)
    assert tuple(map(int, every)) == (sum(tied), size)
    np.testing.assert_array_equal(unpacked, matrix)


def set_ups(black, white="complete"):
    return jc.new_game(keys(SET_UPS), black, white)


def degrees_by_square(states, side):
    """[set-ups, 12], with the squares counted from the owner's side."""
    vertices = np.asarray(states.vertices)[:, :: (1, -1)[side]][:, :12]
    return np.take_along_axis(np.asarray(states.adjacency)[:, side].sum(-1), vertices, 1)


@pytest.mark.parametrize(
    ("links", "exact"), [(2, 0.19231), (6, 0.42514), (11, 0.81887), (20, 0.98687), (30, 0.99944)]
)
def test_random_networks_have_the_exact_mean_largest_component(links, exact):
    states = set_ups(f"random:{links}")
    matrices, sizes = np.asarray(states.adjacency)[:, 0], np.asarray(states.mobile)[:, :12].mean(1)
    assert (matrices.sum((1, 2)) == 2 * links).all()
    assert matrices.mean(0)[np.triu_indices(12, 1)] == pytest.approx(links / 66, abs=0.016)
    assert sizes.mean() == pytest.approx(exact, abs=4 * sizes.std() / np.sqrt(SET_UPS) + 1e-5)


def test_a_hub_gets_any_number_and_any_square_independently():
    states = set_ups("hub:11")
    square = degrees_by_square(states, 0).argmax(1)
    number = np.asarray(states.adjacency)[:, 0].sum(-1).argmax(1)
    counts, expected = np.bincount(12 * square + number, minlength=144), SET_UPS / 144
    assert ((counts - expected) ** 2 / expected).sum() < 143 + 4 * np.sqrt(2 * 143)


def test_a_second_hub_starts_at_12_links():
    degrees = np.sort(degrees_by_square(set_ups("hub:14"), 0))
    assert (degrees == [1] * 7 + [2] * 3 + [4, 11]).all()


def test_back_and_front_fill_rows_by_degree_and_shuffle_each():
    states = set_ups("random:18@back", "random:18@front")
    for side, order in (0, 1), (1, -1):
        rows = degrees_by_square(states, side).reshape(-1, 3, 4)[:, ::order]
        assert (rows.min(2)[:, :-1] >= rows.max(2)[:, 1:]).all()
        assert np.ptp(rows.mean(0), axis=1).max() < 0.05


def test_explicit_squares_are_seen_from_the_owners_side():
    star = jc.as_network("hub:11", placement=[5, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12])
    states = set_ups(star, star)
    for side in 0, 1:
        assert (degrees_by_square(states, side).argmax(1) == 4).all()
