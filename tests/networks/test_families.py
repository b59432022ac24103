"""The families against NetworkX and exact counts."""

import jax
import networkx as nx
import numpy as np
import pytest

import jaxcheckers as jc
from tests.support import keys

SET_UPS = 4000


def drawn(name):
    """Black's matrices in many new games. Every name runs the same program."""
    states = jax.vmap(lambda key: jc.new_game(key, name))(keys(SET_UPS))
    return np.asarray(jax.jit(lambda states: states.adjacency[:, 0])(states))


def assert_same_mean(ours, theirs):
    error = np.hypot(*(np.std(x) / np.sqrt(len(x)) for x in (ours, theirs)))
    assert abs(np.mean(ours) - np.mean(theirs)) < 4 * error


def is_connected(matrices):
    return np.linalg.matrix_power(matrices + np.eye(12), 11).all((1, 2))


@pytest.mark.parametrize("family", ["scale-free", "small-world", "connected"])
def test_every_draw_has_exactly_its_links(family):
    for links in (0, 1, 5, 11, 12, 20, 33, 61, 65, 66)[3 * (family == "connected") :]:
        matrices = drawn(f"{family}:{links}")
        assert (matrices.sum((1, 2)) == 2 * links).all()
        if family != "small-world" and links >= 11:
            assert is_connected(matrices).all()


@pytest.mark.parametrize(("links", "each"), [(11, 1), (21, 2), (30, 3)])
def test_scale_free_has_the_degrees_of_barabasi_and_albert(links, each):
    seeds = range(1500)
    graphs = [nx.barabasi_albert_graph(12, each, n, nx.complete_graph(each + 1)) for n in seeds]
    theirs = np.array([[degree for _, degree in graph.degree] for graph in graphs])
    ours = drawn(f"scale-free:{links}").sum(2)
    assert_same_mean(ours.max(1), theirs.max(1))
    assert_same_mean((ours == each).sum(1), (theirs == each).sum(1))


def test_connected_trees_are_uniform():
    # By Prüfer's code, a vertex of a uniform tree is a leaf with chance (11/12) ** 10.
    leaves = (drawn("connected:11").sum(2) == 1).sum(1)
    assert_same_mean(leaves, [12 * (11 / 12) ** 10])


def test_a_small_world_is_a_ring_with_an_eighth_of_its_links_moved():
    ring = nx.to_numpy_array(nx.circulant_graph(12, [1, 2]), nodelist=range(12), dtype=bool)
    family = jc.as_network("small-world:24")
    kept = [(family.draw(seed).adjacency & ring).sum() / 2 for seed in range(600)]
    moved = np.random.default_rng(0).binomial(24, 1 / 8, 10**5)
    assert_same_mean(kept, 24 - moved + moved**2 / (42 + moved))  # Some land on the ring again.


def test_a_new_family_or_link_count_compiles_nothing(caplog):
    jc.match("scale-free:20", "hub:11", depth=0, games=100)
    with jax.log_compiles():
        for name in "scale-free:31", "small-world:9@back", "connected:14":
            jc.match(name, "random:20", depth=0, games=100)
    assert "Compiling" not in caplog.text


def test_a_familys_games_depend_on_their_numbers_alone():
    few, many = (
        jc.match("connected:11", "scale-free:14", depth=0, records=True, **options).records
        for options in ({"games": 50, "workers": 1}, {"games": 1000, "workers": 3})
    )
    assert few.plies.tolist() == many.plies[:50].tolist()


def test_too_few_links_to_connect_are_refused():
    with pytest.raises(jc.InputError, match=r"connected:10 must be from 11 to 66"):
        jc.as_network("connected:10").draw()
