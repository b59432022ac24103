"""The search against plain minimax."""

import collections
import dataclasses
import math
import random

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.game.actions import to_action
from jaxcheckers.matches import setup
from jaxcheckers.search import scores
from jaxcheckers.search.agent import Player
from jaxcheckers.search.requests import Request, answer, search_task
from tests import reference
from tests.support import VARIANTS, keys, states_of

ADVISORS = ("men", "kings", "subgraph", "rank")
OTHER_RULES = {"ties": "all", "min_component": 2, "quiet_limit": 79}


def as_described(value):
    if abs(value) < reference.WIN / 2:
        return pytest.approx(float(value), abs=1e-4, rel=1e-5)
    return f"{'win' if value > 0 else 'loss'} in {reference.WIN - abs(value)}"


@pytest.mark.parametrize(
    ("variants", "depths", "most", "count", "rules", "quiescence", "size"),
    [
        ((), (1, 2, 3), 12, 400, {}, 0, (8,)),
        ((), (1, 2, 3), 8, 150, OTHER_RULES, 0, (8,)),
        ((), (4, 5, 6, 7, 8), 2, 40, {}, 0, (8,)),
        pytest.param(("control",), (1, 2, 3), 9, 150, {}, 0, (8,), marks=pytest.mark.slow),
        (("spare_links", "cuts"), (1, 2, 3), 5, 200, {}, 0, (8,)),
        pytest.param(VARIANTS, (1, 2, 3), 5, 200, {}, 0, (8,), marks=pytest.mark.slow),
        ((), (1, 2), 12, 200, {}, 3, (8,)),
        (("secret", "control", "link_range", "spare_links"), (1, 2), 6, 100, OTHER_RULES, 1, (6,)),
        pytest.param((), (1, 2), 17, 60, {}, 0, (12, 17), marks=pytest.mark.slow),
        ((), (1, 2, 3), 5, 60, {}, 0, (10, 5)),
    ],
    ids=str,
)
def test_each_lane_equals_minimax_at_its_own_depth_and_weights(
    variants, depths, most, count, rules, quiescence, size
):
    rng, size = random.Random(str((variants, depths, rules))), reference.Size(*size)
    positions = [reference.random_position(rng, variants, most, size) for _ in range(count)]
    own_depths = [rng.choice(depths) for _ in positions]
    own_quiescence = [rng.randint(0, quiescence) for _ in positions]
    own_weights = [
        {name: rng.choice([0, 0, -2.5, -1, -0.01, 0.01, 1, 2.5]) for name in ADVISORS}
        for _ in positions
    ]
    states = states_of(positions, size, **rules)
    player = Player.of(max(depths), "paper", quiescence, size.board)
    task, agent = search_task(player, states.rules, states.position.in_use)
    if quiescence:
        agent = agent._replace(quiescence=np.uint32(own_quiescence))
    columns = {name: np.float32([weights[name] for weights in own_weights]) for name in ADVISORS}
    agent = agent._replace(depth=np.uint32(own_depths), weights=(columns,))
    choices, found = answer(task, Request(states.position, agent))

    kinds = set()
    actions = to_action(choices, states.position.geometry).tolist()
    rows = positions, own_depths, own_quiescence, own_weights, actions, found.tolist()
    for position, depth, plies, weights, action, score in zip(*rows, strict=True):
        game = reference.Game.of(position, size=size, **rules)
        if game.over():
            assert scores.describe(score) == as_described(reference.value(game, 0))
            continue
        actions, value = reference.best_actions(game, depth, weights, plies)
        assert scores.describe(score) == as_described(value)
        assert action in actions
        kinds.add((action >= size.lay) + (action >= size.cut))
    assert len(kinds) == 1 + ("spare_links" in variants) + ("cuts" in variants)


@pytest.mark.parametrize("depth", [1, 3])
def test_ties_are_broken_uniformly(depth):
    weights = {"men": 1}
    position = jc.read_fen("B:W29,30,31,32:B1,2,3,9,10,K12")
    state = jc.from_position(position)
    actions, _ = jax.vmap(lambda key: jc.best_action(key, state, depth, weights))(keys(6000))
    shares = collections.Counter(actions.tolist())
    assert sorted(shares) == np.flatnonzero(state.legal_actions).tolist()
    expected = 6000 / len(shares)
    assert all(abs(n - expected) < 4 * math.sqrt(expected) for n in shares.values())


def test_equal_advisor_values_tie_exactly_under_awkward_weights():
    weights = {"men": 1 / 3, "kings": math.pi, "subgraph": -math.e, "rank": 0.0123456}
    rng = random.Random(0)
    positions = [reference.random_position(rng, most=6) for _ in range(100)]
    tied = 0
    for position, analysis in zip(
        positions, jc.analyse(positions, depth=2, weights=weights), strict=True
    ):
        game = reference.Game.of(position)
        if analysis.moves and not game.steps_and_jumps[1]:
            exact = {reference.action_value(game, hop, 2, weights) for hop in game.hops()}
            assert len(set(analysis.moves.values())) == len(exact)
            tied += len(exact) < len(analysis.moves)
    assert tied > 10


def test_a_win_beats_any_evaluation():
    position = jc.read_fen("B:W29:BK21,K26,28")  # 28-32 crowns a man, and 26-22 wins.
    (analysis,) = jc.analyse([position], depth=3, weights={"kings": 1e9})
    assert analysis.value == "win in 3"
    assert analysis.moves["28-32"] != "win in 1"
    assert any(isinstance(value, float) and value > 1e9 for value in analysis.moves.values())


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize(
    "weights", ["paper", {"men": -0.7, "kings": 1 / 3, "rank": -0.011}], ids=str
)
def test_games_are_the_same_without_the_closed_form(depth, weights, monkeypatch):
    def games():
        return jc.match(
            "random:14", "hub:20", depth=depth, weights=weights, games=600, records=True
        )

    def task_without(matchup, task_for=setup.task_for):
        task = task_for(matchup)
        assert task.searcher.closed_form
        searcher = dataclasses.replace(task.searcher, closed_form=False)
        return dataclasses.replace(task, searcher=searcher)

    with_it = games()
    monkeypatch.setattr(setup, "task_for", task_without)
    np.testing.assert_equal(tuple(games().records), tuple(with_it.records))
