"""An evaluation that gives NaN is an error wherever it plays."""

import re

import jax
import jax.numpy as jnp
import pytest
from jax import lax

import jaxcheckers as jc
from jaxcheckers.formats.fen import read_fen
from tests.support import keys

SMALL = {"board": 6, "depth": 1}
MESSAGE = r"the evaluation share_of_kings gives NaN in the position ([BW]:W[\d,]+:B[\d,]+)"
LAST_CAPTURE = {
    "turn": "black",
    "board": 6,
    "black": {"men": {"5": 0}, "kings": {}, "edges": []},
    "white": {"men": {"8": 0}, "kings": {}, "edges": []},
}


def count(board):
    return lax.population_count(board).astype(jnp.float32)


def share_of_kings(params, position):
    """0 / 0 until the first king."""
    return params["scale"] * count(position.us & position.kings) / count(position.kings)


def by_ratio(params, position):
    """0 / 0 only once a side has no pieces."""
    ours, theirs = count(position.us), count(position.them)
    return params["scale"] * (ours - theirs) * jnp.minimum(ours, theirs) / jnp.minimum(ours, theirs)


FAULTY = jc.Evaluation(share_of_kings, {"scale": 1.0})
START = jc.make(board=6).init(jax.random.key(0))


def test_a_match_names_the_evaluation_and_a_position():
    with pytest.raises(jc.InputError, match=MESSAGE) as error:
        jc.match("hub:5", "random:6", weights_b=FAULTY, games=20, **SMALL)
    assert "K" not in re.search(MESSAGE, str(error.value))[1]


def test_an_analysis_names_the_position_in_which_it_happens():
    position = LAST_CAPTURE | {"white": {"men": {"8": 0, "18": 1}, "kings": {}, "edges": []}}
    with pytest.raises(jc.InputError, match=MESSAGE) as error:
        jc.analyse([position], depth=1, weights=FAULTY)
    named = read_fen(re.search(MESSAGE, str(error.value))[1], board=6)
    assert (named.turn, [*named.white.men], len(named.black.men)) == ("white", [18], 1)


@pytest.mark.parametrize("method", ["online", pytest.param("batch", marks=pytest.mark.slow)])
def test_learning_stops_with_the_same_error(method):
    with pytest.raises(jc.InputError, match=MESSAGE):
        jc.learn("hub:5", weights_a=FAULTY, method=method, games=4, **SMALL)


@pytest.mark.parametrize("transform", ["none", "jit", "vmap"])
def test_a_single_search_fails_under_any_transformation(transform):
    def search(key):
        return jc.best_action(key, START, 1, FAULTY)

    call = {"none": search, "jit": jax.jit(search), "vmap": jax.jit(jax.vmap(search))}[transform]
    with pytest.raises(Exception, match=MESSAGE):  # JAX wraps the error in one of its own.
        jax.block_until_ready(call(keys(3) if transform == "vmap" else keys(1)[0]))


def test_an_environments_opponent_fails():
    env = jc.make(board=6, opponent=jc.agent(1, FAULTY), player="white")
    with pytest.raises(Exception, match=MESSAGE):
        jax.block_until_ready(env.init(jax.random.key(0)))


def test_nan_in_a_finished_game_is_no_error():
    own = jc.Evaluation(by_ratio, {"scale": 1.0})
    assert jc.analyse([LAST_CAPTURE], depth=1, weights=own)[0].value == "win in 1"
    assert jc.match("complete", "complete", weights=own, games=100, **SMALL).endings["no_pieces"]
