"""Other people's libraries on our environment: PettingZoo, mctx and Optax."""

import jax
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from experiments import mctx_search, self_play
from jaxcheckers.env import aec

# PettingZoo's checks spare its own board games these remarks, by name.
remarks = pytest.mark.filterwarnings(
    "ignore:Observation (is not a NumPy array|space for each agent probably should be)",
    "ignore:Action mask numpy array is all zeros",
)


@remarks
def test_pettingzoo_accepts_it():
    env = aec.env("random:20", "hub:11", render_mode="ansi")
    api_test(env, num_cycles=300)

    env.reset(seed=1)
    assert "Black to move" in env.render()
    env.step(127)
    assert env.rewards == {"player_0": -1, "player_1": 1}
    assert all(env.terminations.values())


@remarks
def test_pettingzoo_can_seed_it():
    envs = [aec.env("random:20", "hub:11") for _ in range(2)]
    seed_test(iter(envs).__next__, num_cycles=100)

    for seed, env in enumerate(envs):
        env.reset(seed)
    first, second = (env.observe("player_0")["observation"] for env in envs)
    assert not np.array_equal(first, second)


@remarks
@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"spare_links": 2, "cuts": 2, "control": "veto"}, {}])
def test_pettingzoo_accepts_variants_and_games_that_end_at_once(settings):
    api_test(aec.env("random:2", "random:2", **settings), num_cycles=300)


def test_mctx_finds_the_win_that_needs_a_triple_jump():
    with jax.numpy_dtype_promotion("standard"), jax.numpy_rank_promotion("allow"):
        game = mctx_search.solve(mctx_search.PUZZLE)
    assert (game.moves, game.result) == (("2x9x18x27",), "1-0")


def test_self_play_learns_to_beat_random_play():
    with jax.numpy_dtype_promotion("standard"):  # Optax needs it.
        params = self_play.train(jax.random.key(0), 80)
    result = self_play.measure(params, games=1000)
    assert result.interval[0] > 0.6
