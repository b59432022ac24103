"""The environment on other boards, with secret networks, and with quiescent agents."""

import random

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from tests import reference
from tests.followed import as_reference
from tests.support import keys, states_of

SIX = reference.Size(6)


@pytest.mark.parametrize(
    ("board", "pieces"), [(6, 6), (10, 4), pytest.param(12, 30, marks=pytest.mark.slow)]
)
def test_a_game_on_another_board_agrees_with_the_reference(board, pieces):
    env = jc.make("random:5", "hub:4", board=board, pieces=pieces, quiet_limit=30)
    state, chooser = env.init(jax.random.key(0)), random.Random(0)
    game = as_reference(state.diagram(), pieces, quiet_limit=30)
    assert env.observation_shape == (board, board // 2, 8 + 2 * pieces)
    while not game.over():
        assert np.flatnonzero(state.legal_action_mask).tolist() == game.actions()
        planes = np.asarray(state.observation).reshape(board * board // 2, -1)
        for square, (side, vertex, king) in game.board.items():
            assert planes[square - 1, [2 * (side != game.turn) + king, 8 + vertex]].all()
        packed = np.asarray(state.packed_observation).reshape(len(planes), -1)
        assert (packed == np.packbits(planes, -1, bitorder="little")).all()
        assert planes[:, :4].sum() == len(game.board)
        action = chooser.choice(game.actions())
        game, state = game.after(action), env.step(state, action)
    assert state.terminated
    assert state.rewards[0] == (2 * game.turn - 1 if game.lost() else 0)


def test_the_observation_does_not_depend_on_a_secret_sides_links():
    """Each position is set beside one whose White has other links, but as large a component."""
    rng, positions, others = random.Random(0), [], []
    while len(positions) < 200:
        position = reference.random_position(rng, ["control"], size=SIX)
        position["white"]["secret"] = True
        other = position | {"white": position["white"] | {"edges": rng.sample(SIX.pairs, 3)}}
        first, second = (reference.Game.of(p, size=SIX) for p in (position, other))
        if first.largest(1) == second.largest(1) and first.links(1) != second.links(1):
            positions.append(position)
            others.append(other)
    env = jc.make(board=6, secret_white=True)
    observe = jax.jit(jax.vmap(env.observe, (0, None)))
    first, second = states_of(positions), states_of(others)
    np.testing.assert_array_equal(observe(first, 0), observe(second, 0))
    assert (observe(first, 1) != observe(second, 1)).any((1, 2, 3)).all()

    black_to_move = ~np.asarray(first.position.white)
    states = (jax.vmap(env.start)(keys(len(positions)), games) for games in (first, second))
    np.testing.assert_array_equal(*(state.packed_observation[black_to_move] for state in states))


def test_an_agent_follows_captures_and_sees_no_secret():
    rng = random.Random(1)
    positions = [reference.random_position(rng, ["secret"], size=SIX) for _ in range(120)]
    weights = {"men": 1, "kings": 2, "subgraph": 1}
    policy = jc.agent(1, weights, quiescence=2)
    actions = jax.jit(jax.vmap(policy))(keys(len(positions)), states_of(positions)).tolist()
    saw_further = 0
    for position, action in zip(positions, actions, strict=True):
        if not (game := reference.Game.of(position, size=SIX)).over():
            best, hasty = (reference.best_actions(game, 1, weights, q)[0] for q in (2, 0))
            assert action in best
            saw_further += best != hasty
    assert saw_further
