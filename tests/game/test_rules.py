"""The rules and their variants against the plain reference, and the pure functions under JAX."""

import dataclasses
import random

import chex
import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxcheckers as jc
from tests import reference
from tests.support import VARIANTS, keys, squares, states_of

OTHER_RULES = {"ties": "all", "min_component": 2, "quiet_limit": 79}


@jax.jit
def look(state):
    return {
        name: getattr(state, name)
        for name in ("board", "vertices", "adjacency", "mobile", "legal_actions", "turn", "ending")
    }


def check(seen, game):
    pieces = {
        square: (int(piece < 0), int(vertex), abs(piece) == 2)
        for square, piece, vertex in zip(
            game.size.places, seen["board"], seen["vertices"], strict=True
        )
        if piece
    }
    assert pieces == game.board
    assert seen["turn"] == game.turn
    assert np.flatnonzero(seen["legal_actions"]).tolist() == game.actions()
    assert (seen["ending"] != jc.Ending.NONE) == game.over()
    assert (seen["ending"] not in (jc.Ending.NONE, jc.Ending.QUIET_LIMIT)) == game.lost()
    assert (seen["ending"] == jc.Ending.NO_PIECES) == (not game.squares(game.turn))
    for side, matrix in enumerate(seen["adjacency"]):
        assert set(map(tuple, np.argwhere(np.triu(matrix)).tolist())) == game.links(side)
    if not game.jumper:
        assert squares(seen["mobile"]) == game.mobile(0) | game.mobile(1)


@pytest.mark.parametrize(
    ("variants", "rules", "size"),
    [
        ((), {}, (8,)),
        ((), OTHER_RULES, (8,)),
        (("control",), {}, (8,)),
        (("link_range",), {}, (8,)),
        (("spare_links",), {}, (8,)),
        pytest.param(("spare_links",), OTHER_RULES, (8,), marks=pytest.mark.slow),
        pytest.param(("cuts",), {}, (8,), marks=pytest.mark.slow),
        pytest.param(VARIANTS, {}, (8,), marks=pytest.mark.slow),
        (VARIANTS, OTHER_RULES, (8,)),
        pytest.param(VARIANTS, {}, (6,), marks=pytest.mark.slow),
        ((), {}, (8, 1)),
        pytest.param(VARIANTS, {}, (10, 5), marks=pytest.mark.slow),
        pytest.param((), OTHER_RULES, (12,), marks=pytest.mark.slow),
        (VARIANTS, OTHER_RULES, (12, 4)),
        pytest.param(VARIANTS, {}, (10,), marks=pytest.mark.slow),
        pytest.param(VARIANTS, {}, (12,), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_random_play_agrees_with_the_reference(variants, rules, size):
    size = reference.Size(*size)
    rng = random.Random(str((variants, rules)))
    positions = [
        reference.random_position(rng, variants, rng.choice([3, 30]), size)
        for _ in range(200 if size.board == 8 else 60)
    ]
    games = [reference.Game.of(position, size=size, **rules) for position in positions]
    states = states_of(positions, size, **rules)
    for _ in range(10):
        columns = jax.device_get(look(states))
        for i, game in enumerate(games):
            check({name: column[i] for name, column in columns.items()}, game)
        legal = [np.flatnonzero(mask).tolist() for mask in columns["legal_actions"]]
        # Hops half the time, so that the many link actions do not crowd them out.
        hops = [[a for a in actions if a < size.lay or rng.random() < 0.2] for actions in legal]
        actions = [
            rng.choice(some or every or [0]) for some, every in zip(hops, legal, strict=True)
        ]
        games = [g.after(a) if ok else g for g, a, ok in zip(games, actions, legal, strict=True)]
        states = jc.play(states, np.int32(actions))


def test_an_illegal_action_changes_nothing():
    state = jc.new_game(jax.random.key(0), "random:20", "hub:11")
    illegal = np.flatnonzero(~np.asarray(state.legal_actions)).tolist()
    legal = int(np.flatnonzero(state.legal_actions)[0])
    actions = np.int32([*illegal, -1, 128, legal + 128, legal - 128, 2**31 - 1, -(2**31)])
    after = jax.vmap(jc.play, (None, 0))(state, actions)
    chex.assert_trees_all_equal(after, jax.tree.map(lambda x: np.repeat(x, len(actions)), state))


def test_a_side_can_be_blocked_before_its_first_move():
    states = jax.vmap(lambda key: jc.new_game(key, "hub:1@back", "complete"))(keys(8))
    assert (states.ending == jc.Ending.BLOCKED_AT_START.value).all()
    assert (states.result == 0).all()
    assert not states.legal_actions.any()
    assert jc.from_position(jc.read_fen("W:W29:B25,22")).ending == jc.Ending.BLOCKED


def test_a_users_own_loop_traces_once_for_any_matrix():
    @jax.jit
    @jax.vmap
    @chex.assert_max_traces(n=1)
    def final_state(key, matrix):
        def hop(state, key):
            return jc.play(state, jc.random_action(key, state)), None

        start = jc.new_game(key, matrix, "hub:11")
        return jax.lax.scan(hop, start, jax.random.split(key, 2000))[0]

    scores = []
    for matrix in np.zeros((12, 12), bool), ~np.eye(12, dtype=bool):
        states = final_state(keys(100), jnp.tile(matrix, (100, 1, 1)))
        assert states.over.all()
        scores.append(states.result.mean())
    assert scores[0] < 0.1 < 0.5 < scores[1]


def test_random_action_is_uniform_over_hops_and_link_actions():
    for variant in jc.Variant(), jc.Variant(spare_links=1):
        state = jc.new_game(jax.random.key(1), "hub:60", variants=variant)
        actions = jax.vmap(jc.random_action, (0, None))(keys(20_000), state)
        legal = np.flatnonzero(state.legal_actions)
        assert len(legal) == 7 + 6 * variant.spare_links
        assert np.unique(actions).tolist() == legal.tolist()
        shares = np.bincount(actions)[legal] / len(actions)
        assert shares == pytest.approx(1 / len(legal), abs=0.01)


def test_the_state_is_a_pytree_that_keeps_its_rules():
    state = jc.new_game(jax.random.PRNGKey(0), rules=jc.Rules(quiet_limit=1))
    after = jax.jit(jc.play)(state, 4 * 8 + 1)
    assert (after.ending, after.result, after.ply) == (jc.Ending.QUIET_LIMIT, 0.5, 1)
    assert not dataclasses.replace(after, rules=jc.Rules()).over


def test_shard_map_gives_what_vmap_gives():
    @jax.vmap
    def two_hops(key):
        def hop(state, _):
            return jc.play(state, jc.random_action(key, state)), None

        state = jax.lax.scan(hop, jc.new_game(key, "random:20"), length=2)[0]
        return jc.best_action(key, state, 1)

    mesh, games = jax.sharding.Mesh(jax.devices(), ("games",)), jax.P("games")
    sharded = jax.jit(jax.shard_map(two_hops, mesh=mesh, in_specs=games, out_specs=games))
    np.testing.assert_equal(*jax.device_get((sharded(keys(8)), jax.jit(two_hops)(keys(8)))))


def test_a_search_inside_grad_is_a_constant():
    state = jc.from_position(jc.read_fen("B:W14,30:B9,K1"))

    def product(weight):
        return weight * jc.best_action(jax.random.key(0), state, 1, {"men": -weight, "kings": 1})[1]

    assert jax.grad(product)(2.0) == 1
