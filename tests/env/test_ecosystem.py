"""Other people's libraries on our environment: PettingZoo, mctx and Optax."""

import pickle

import jax
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import jaxcheckers as jc
from experiments.examples import mctx_search, self_play
from jaxcheckers.env import aec
from tests.support import keys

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


def test_a_pickled_adapter_goes_on_with_the_same_game():
    env = pickle.loads(pickle.dumps(aec.raw_env("random:20", "hub:11")))
    env.reset(seed=1)
    copy = pickle.loads(pickle.dumps(env))
    for one in env, copy:
        one.step(one.last()[0]["action_mask"].argmax())
    assert copy.game.ply == 1
    np.testing.assert_equal(copy.last(), env.last())


def test_a_truncated_agent_leaves_with_none():
    env = aec.env("random:20", "hub:11")
    env.reset(seed=1)
    env.truncations = dict.fromkeys(env.agents, True)  # As a wrapper with a time limit does.
    for _ in env.agent_iter(max_iter=2):
        env.step(None)
    assert not env.agents


def test_a_state_has_the_id_and_the_picture_of_pgx(tmp_path):
    env = jc.make()
    state = env.start(jax.random.key(0), jc.read_fen("B:W30:B9"))
    assert state.env_id == env.id == "network_checkers"
    state.save_svg(tmp_path / "state.svg")
    assert (tmp_path / "state.svg").read_text("utf-8") == state.to_svg()


def test_no_tracer_leaks():
    env = jc.make("random:20", "hub:11", auto_reset=True, opponent=jc.agent(depth=1))

    def play(key):
        state = env.init(key)
        return env.step(state, env.random_action(key, state)).observation

    with jax.checking_leaks():
        lowered = jax.jit(jax.vmap(play)).lower(keys(2))
    assert lowered.out_info.shape == (2, 8, 4, 32)


@remarks
@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"spare_links": 2, "cuts": 2, "control": "veto"}, {}])
def test_pettingzoo_accepts_variants_and_games_that_end_at_once(settings):
    api_test(aec.env("random:2", "random:2", **settings), num_cycles=300)


@pytest.mark.slow
def test_mctx_finds_the_win_that_needs_a_triple_jump():
    with jax.numpy_dtype_promotion("standard"), jax.numpy_rank_promotion("allow"):
        game = mctx_search.solve(mctx_search.PUZZLE)
    assert (game.moves, game.result) == (("2x9x18x27",), "1-0")


@pytest.mark.slow
def test_self_play_learns_to_beat_random_play():
    with jax.numpy_dtype_promotion("standard"):  # Optax needs it.
        params = self_play.train(jax.random.key(0), 80)
    result = self_play.measure(params, games=1000)
    assert result.interval[0] > 0.6
