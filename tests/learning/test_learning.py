"""The learners, against the paper's equations and a plain sequential version."""

import functools
import math

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

import jaxcheckers as jc
from jaxcheckers.learning import batch, online
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.optimizer import Optimizer, Rates
from jaxcheckers.learning.runner import Runner
from jaxcheckers.matches import setup
from jaxcheckers.runtime.games import Game
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.lanes import in_lanes
from jaxcheckers.support import rng
from tests import sequential
from tests.sequential import NAMES
from tests.support import states_of

# No two sets of advisor values tie under these, so the plain version finds the same gradient.
UNEVEN = {"men": 1.0137, "kings": 1.2391, "subgraph": 0.8863, "rank": 0.00317}

SHALLOW = {"depth_a": 1, "depth_b": 1, "games": 2}
LINK_ACTIONS = SHALLOW | {"spare_links": 2, "cuts": 2}
ALL_VARIANTS = LINK_ACTIONS | {"games": 3, "control_a": "veto", "link_range_b": 3}


def weights_of(result, learner):
    return np.stack([result.history.weights[name][1:, learner] for name in NAMES], 1)


def two_kings_apart(black_men, quiet_plies=0):
    black = {"men": black_men, "kings": {"1": 0, "3": 1}, "edges": [[0, 1], [1, 2]]}
    white = {"men": {}, "kings": {"20": 0}, "edges": []}
    return {"turn": "black", "quiet_plies": quiet_plies, "black": black, "white": white}


def test_the_update_is_eqs_15_and_16_through_one_of_the_tied_leaves():
    # With men and kings both at 1, crowning on 29 or 30 ties with the four king steps, at 4.
    tied, drawn = two_kings_apart({"25": 2}), two_kings_apart({"25": 2}, quiet_plies=79)
    roots = states_of([tied] * 15 + [drawn]).position
    roots = jax.tree.map(lambda leaf: np.broadcast_to(leaf, 16), roots)
    start = jc.linear({"men": 1, "kings": 1, "subgraph": 1})
    config = Config.of("complete", None, depth=1, weights=start)
    runner = Runner(config, Hardware.choose())
    task = runner.task(config.matchup)
    optimizer = Optimizer(optax.sgd, dict(zip(NAMES, np.float32([1, 1, 1, 0]), strict=True)))
    rates = Rates(*np.float32([0.05, 500, 0, 0, 0, 0.5]))
    agent = setup.set_ups_for(config.matchup, range(1)).a.agent._replace(policy=np.uint32(1))

    @jax.jit
    def one_move_then_a_loss(root, number):
        game = Game(root, rng.derive(rng.key_from_seed(0), number), agent, agent)
        game = jax.tree.map(lambda leaf: jnp.broadcast_to(leaf, 16), game)
        play = in_lanes(type(task).begin)(task, game)
        play = jax.lax.fori_loop(0, 3, lambda _, p: task.search_all(game, p, p.agent), play)
        play, (fresh, turn, _) = task.move_all(game, play)

        def update(turn):
            learner = online.Learner.between_games(
                optimizer.start(start.params), rates, np.int32(0)
            )
            learner = online.after_turn(runner.leaves, optimizer, learner, turn)
            return online.after_game(optimizer, learner, np.float32(0)).weights.params

        return fresh, play.search.root.kings, jax.vmap(update)(turn)

    fresh, kings, learned = one_move_then_a_loss(roots, np.arange(16, dtype=np.uint32))
    learned = np.stack([learned[name] for name in NAMES], 1)
    crowned = np.bitwise_count(np.asarray(kings))[:15] == 4
    assert fresh.all()
    assert 0 < crowned.sum() < 15

    q = 1 / (1 + math.exp(-0.5 * 4))
    advisors = np.where(crowned[:, None], [0, 2, 2, 0], [1, 1, 2, 0])
    by_hand = [1, 1, 1, 0] + 0.05 * (0 - q) * 0.5 * q * (1 - q) * advisors
    np.testing.assert_allclose(learned[:15], by_hand, rtol=1e-6)
    assert learned[15].tolist() == [1, 1, 1, 0]  # A leaf that ends the game has no gradient.


@pytest.mark.parametrize(
    ("network", "settings"),
    [
        ("random:20", {"depth_a": 3, "depth_b": 1, "games": 2}),
        ("random:14", {"depth_a": 2, "depth_b": 3, "games": 1}),
        pytest.param("random:7", LINK_ACTIONS, marks=pytest.mark.slow),
        pytest.param(
            "hub:6", SHALLOW | {"board": 6, "quiescence": 2, "secret": True}, marks=pytest.mark.slow
        ),
        pytest.param("random:5", SHALLOW | {"board": 10, "pieces": 5}, marks=pytest.mark.slow),
        pytest.param("random:12", ALL_VARIANTS, marks=pytest.mark.slow),
    ],
    ids=["depths 3 and 1", "depths 2 and 3", "link actions", "secret", "board 10", "all variants"],
)
def test_a_run_is_the_sequential_run(network, settings):
    each = {
        "step_size": [0.05, 0.2],
        "epsilon": [0.05, 0.3],
        "lam": [0, 0.9],
        "final_lam": [0, 0.3],
    }
    result = jc.learn(network, learners=2, seed=5, weights_a=UNEVEN, **each, **settings)
    depths = settings["depth_a"], settings["depth_b"]
    for learner, (step_size, epsilon, *lams) in enumerate(zip(*each.values(), strict=True)):
        games = sequential.set_ups(network, learner, seed=5, **settings)
        lams = np.linspace(*lams, settings["games"])
        weights, scores = sequential.sarsa(
            games, depths, UNEVEN, step_size, epsilon, lams, settings.get("quiescence", 0)
        )
        assert result.history.training_score[1:, learner].tolist() == scores
        assert np.abs(weights[-1] - list(UNEVEN.values())).max() > 1e-3
        np.testing.assert_allclose(weights_of(result, learner), weights, atol=2e-5)


def test_lambda_0_is_the_default_and_a_learner_does_not_depend_on_the_others():
    alone = jc.learn("random:20", games=8)
    among = jc.learn("random:20", games=8, learners=40, lam=[0] + [0.8] * 39, workers=3)
    with_traces = jc.learn("random:20", games=8, lam=0.8)
    np.testing.assert_array_equal(weights_of(among, 0), weights_of(alone, 0))
    assert with_traces.weights != alone.weights
    assert len({weights["men"] for weights in among.weights}) == 40


@pytest.mark.slow
def test_a_learner_with_adam_does_not_depend_on_the_others_either():
    settings = {"games": 600, "depth": 1, "workers": 1, "optimizer": "adam", "step_size": 0.01}
    alone, among = (jc.learn("random:20", learners=n, **settings) for n in (1, 2))
    assert among.weights[0] == alone.weights[0]


def test_on_the_complete_graph_only_the_piece_values_move():
    result = jc.learn("random:66", games=150, learners=8)
    men, kings, subgraph, rank = (result.history.weights[name] for name in NAMES)
    np.testing.assert_allclose(subgraph - men - kings, -1, atol=1e-4)
    assert (kings[-1] > subgraph[-1]).all()
    assert (subgraph[-1] > men[-1]).all()
    assert (rank == np.float32(0.01)).all()
    assert result.piece_values.keys() == {"man", "king"}
    np.testing.assert_array_equal(result.piece_values["king"], kings[-1] + subgraph[-1])


def test_a_run_in_which_all_diverge_stops_and_leaves_no_checkpoint_of_it(tmp_path):
    with pytest.raises(jc.DivergedError, match=r"learner 0 diverged by game 9.* 1 more: lower"):
        jc.learn("random:20", games=9, learners=2, step_size=1e9, checkpoint=tmp_path / "c")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "method", [{"games": 260}, {"method": "batch", "games": 400, "batch_games": 200}], ids=str
)
def test_a_diverging_learner_leaves_the_others_as_they_were(method, tmp_path):
    settings = {"depth": 1, "learners": 3, **method}
    healthy = jc.learn("random:20", step_size=0.05, **settings)
    settings |= {"step_size": [0.05, 1e9, 0.05], "checkpoint": tmp_path / "c"}
    for _ in "the run", "its checkpoint":
        with pytest.warns(UserWarning, match="learner 1 diverged by game 2"):
            result = jc.learn("random:20", **settings)
        assert result.weights == [healthy.weights[0], None, healthy.weights[2]]
    np.testing.assert_array_equal(weights_of(result, 2), weights_of(healthy, 2))
    assert result.evaluation().params["men"] == pytest.approx(healthy.params["men"][::2].mean())
    with pytest.raises(jc.DivergedError, match="learner 1 diverged"):
        result.evaluation(1)


def test_a_checkpoint_knows_a_users_functions_by_what_they_compute(tmp_path):
    def learn(rate, scale):
        def royals(position):
            return scale * piece_count(position.us & position.kings)

        settings = {"optimizer": optax.sgd(rate), "advisors": {"royals": royals}}
        return jc.learn("random:20", games=2, depth=1, checkpoint=tmp_path / "c", **settings)

    assert learn(0.1, 1).weights == learn(0.1, 1).weights
    with pytest.raises(jc.InputError, match="whose optimizer computed something else"):
        learn(0.2, 1)
    with pytest.raises(jc.InputError, match="whose evaluation computed something else"):
        learn(0.1, 2)


@pytest.mark.slow
def test_an_optimiser_is_traced_again_when_a_variable_that_it_reads_has_changed():
    def optimizer(step_size):
        return optax.sgd(factor * step_size)

    runs = []
    for factor in 0, 1:  # noqa: B007
        runs.append(jc.learn("random:20", games=2, depth=1, optimizer=optimizer))
    assert runs[0].weights[0]["men"] == 1 != runs[1].weights[0]["men"]
    assert runs[0].settings != runs[1].settings


def test_a_run_that_is_stopped_resumes_to_the_same_result(tmp_path):
    settings = {"games": 300, "learners": 2, "lam": 0.9, "final_lam": 0.1, "seed": 3}
    path, seen = tmp_path / "run.checkpoint", []

    def stop_once_saved(games):
        if path.exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jc.learn("random:8", checkpoint=path, progress=stop_once_saved, **settings)
    resumed = jc.learn("random:8", checkpoint=path, progress=seen.append, **settings)
    whole = jc.learn("random:8", **settings)
    assert 300 < seen[0] <= seen[-1] == 600
    assert resumed.as_dict() == whole.as_dict()
    assert list(resumed.history.rows()) == list(whole.history.rows())

    with pytest.raises(jc.InputError, match="a run with seed 3, not 4"):
        jc.learn("random:8", checkpoint=path, **settings | {"seed": 4})


def piece_count(board):
    return jax.lax.population_count(board).astype(jnp.float32)


def by_arrays(params, position):
    """Men and kings, weighed by an array."""
    sides = position.us, position.them
    counts = [[piece_count(s & k) for k in (~position.kings, position.kings)] for s in sides]
    return (params["layer"]["pieces"] * (jnp.array(counts[0]) - jnp.array(counts[1]))).sum()


@pytest.mark.slow
def test_a_users_function_of_arrays_learns_as_the_same_sum_of_advisors_does():
    start = {"men": 1.0137, "royals": 1.2391}
    own = jc.Evaluation(by_arrays, {"layer": {"pieces": np.float32(list(start.values()))}})
    settings = {"games": 4, "learners": 2, "depth": 2, "lam": 0.5}
    arrays = jc.learn("random:20", weights_a=own, optimizer=optax.sgd(0.1), **settings)
    royals = {"royals": lambda position: piece_count(position.us & position.kings)}
    settings |= {"frozen": NAMES[1:], "step_size": 0.1, "halving": math.inf}
    summed = jc.learn("random:20", weights_a=jc.linear(start, royals), **settings)
    expected = np.stack([summed.params["men"], summed.params["royals"]], 1)
    assert np.abs(expected - list(start.values())).min() > 1e-4
    np.testing.assert_allclose(arrays.params["layer"]["pieces"], expected, atol=1e-5)
    assert arrays.weights[0].keys() == {"layer.pieces"}


def test_a_batch_holds_the_turns_of_the_sequential_games():
    settings = {"method": "batch", "games": 3, "depth": 2, "weights_a": UNEVEN, "epsilon": 0.2}
    runner = Runner(Config.of("random:20", None, **settings), Hardware.choose())
    params = runner.config.matchup.a.evaluation.params
    turns, game, scores = batch.record(runner, 0, params, range(3))
    q = functools.partial(runner.leaves.q, params, beta=np.float32(0.5))
    q = np.asarray(jax.jit(jax.vmap(q))(turns))

    weights = np.array(list(UNEVEN.values()))
    for n, (start, key) in enumerate(sequential.set_ups("random:20", 0, **settings)):
        *lines, score = sequential.turns(start, key, n % 2, (2, 2), weights, 0.2)
        assert scores[n] == score
        expected = [sequential.sigmoid(0.5 * value) for value, _ in lines]
        np.testing.assert_allclose(q[game == n], expected, atol=1e-5)


@pytest.mark.parametrize("lam", [0, 0.6, 1])
def test_lambda_returns_are_q_plus_the_discounted_errors_to_come(lam):
    random = np.random.default_rng(0)
    runs = np.repeat([0, 1, 4, 5], [1, 7, 2, 30])
    q, results = random.random(len(runs)), random.choice([0, 0.5, 1], 6)
    expected = []
    for run in np.unique(runs):
        errors = np.diff(q[runs == run], append=results[run])
        expected += [errors[t:] @ lam ** np.arange(len(errors) - t) for t in range(len(errors))]
    returns = batch.lambda_returns(q, results[runs], runs, lam)
    np.testing.assert_allclose(returns, q + expected, atol=1e-6)


@pytest.mark.parametrize(
    "method",
    [{"method": "batch"}, {"method": "batch", "self_play": True}, {"method": "texel"}],
    ids=["batch", "self-play", "texel"],
)
def test_many_games_at_once_mend_bad_weights_whatever_the_workers(method):
    settings = {"depth": 2, "games": 1500, "batch_games": 500, "step_size": 0.05, **method}
    settings |= {"epochs": 4, "lam": 0.95}
    settings["weights_a"] = {"men": -0.5, "kings": -0.5, "subgraph": -0.5}
    result = jc.learn("random:20", workers=1, **settings)
    assert result.history.games.tolist() == [0, 500, 1000, 1500]
    assert result.piece_values["king"] > result.piece_values["man"] > 0
    assert result.strength(weights_a=settings["weights_a"]).score < 0.3
    assert result.strength().score > 0.42
    assert jc.learn("random:20", workers=3, **settings).weights == result.weights


@pytest.mark.slow
def test_the_papers_run_orders_the_weights_in_every_learner():
    for weights in jc.learn("random:66", learners=16).weights:
        assert weights["subgraph"] - weights["men"] - weights["kings"] == pytest.approx(
            -1, abs=1e-3
        )
        assert weights["kings"] > weights["subgraph"] > weights["men"]
