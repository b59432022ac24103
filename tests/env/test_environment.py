"""The environment: against the plain reference, and against Pgx's conventions."""

import random

import chex
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.extend.core import jaxprs_in_params

import jaxcheckers as jc
from jaxcheckers.env.auto_reset import renew
from tests import reference
from tests.support import VARIANTS, keys, squares, states_of

LANES = 48
ENV = jc.make("random:20", "hub:6", quiet_limit=20)
RESETTING = jc.make("random:20", "hub:6", quiet_limit=20, auto_reset=True)
init, step = jax.jit(jax.vmap(ENV.init)), jax.jit(jax.vmap(ENV.step))
sample = jax.jit(jax.vmap(ENV.random_action))


def lane(states, n):
    return jax.tree.map(lambda leaf: np.asarray(leaf)[n], states)


def as_reference(state):
    diagram = state.diagram()
    armies = {"black": diagram.black, "white": diagram.white}
    position = {c: {"men": a.men, "kings": a.kings, "edges": a.edges} for c, a in armies.items()}
    return reference.Game.of(position | {"turn": diagram.turn}, **vars(state.rules))


def payoff(game):
    return [2 * game.turn - 1, 1 - 2 * game.turn] if game.lost() else [0, 0]


def test_whole_games_agree_with_the_reference_and_pay_once():
    state = init(keys(LANES))
    games = [as_reference(lane(state, n)) for n in range(LANES)]
    paid, endings = [False] * LANES, set()
    for turn in range(150):
        mask, player = np.asarray(state.legal_action_mask), np.asarray(state.current_player)
        actions = sample(keys(LANES, turn), state)
        state = step(state, actions)
        rewards, terminated = np.asarray(state.rewards), np.asarray(state.terminated)
        for n, action in enumerate(actions.tolist()):
            assert player[n] == games[n].turn
            assert np.flatnonzero(mask[n]).tolist() == (games[n].actions() or list(range(128)))
            if not games[n].over():
                games[n] = games[n].after(action)
            due = games[n].over() and not paid[n]
            assert rewards[n].tolist() == (payoff(games[n]) if due else [0, 0])
            assert terminated[n] == games[n].over()
            paid[n] |= due
            endings |= {tuple(rewards[n])} if due else set()
    assert all(paid)
    assert {(1, -1), (0, 0)} <= endings
    assert not state.truncated.any()


def test_it_has_the_types_of_pgx_and_traces_once():
    traced = jax.jit(jax.vmap(chex.assert_max_traces(lambda *args: ENV.step(*args), n=1)))
    state = init(keys(LANES))
    for turn in range(3):
        state = traced(state, sample(keys(LANES, turn), state))
    assert (ENV.num_players, ENV.num_actions, ENV.observation_shape) == (2, 128, (8, 4, 32))
    for name, shape, dtype in [
        ("current_player", (), np.int32),
        ("observation", (8, 4, 32), bool),
        ("packed_observation", (8, 4, 4), np.uint8),
        ("legal_action_mask", (128,), bool),
        ("rewards", (2,), np.float32),
        ("terminated", (), bool),
        ("truncated", (), bool),
    ]:
        assert (getattr(state, name).shape, getattr(state, name).dtype) == ((LANES, *shape), dtype)


def test_an_illegal_action_loses_and_changes_nothing_else():
    before = init(keys(LANES))
    wrapped = np.asarray(sample(keys(LANES), before))[:3] + np.int32([128, -128, 2**30])
    actions = np.resize(np.int32([*wrapped, 0, 127, 128, -1, -(2**31), 2**31 - 1]), LANES)
    actions[9:] = 127
    after = step(before, actions)
    assert after.terminated.all()
    assert after.legal_action_mask.all()
    assert (np.asarray(after.rewards) == [-1, 1]).all()

    later = step(after, sample(keys(LANES), before))
    assert later.terminated.all()
    assert not later.rewards.any()
    chex.assert_trees_all_equal(before.game, after.game, later.game)


def test_a_game_that_is_over_at_the_start_pays_through_step():
    blocked = {
        "turn": "black",
        "black": {"men": {4: 0, 12: 1}, "edges": []},
        "white": {"men": {8: 0, 11: 1}, "edges": []},
    }
    state = jax.vmap(ENV.start)(keys(LANES), states_of([blocked] * LANES, quiet_limit=20))
    assert not state.terminated.any()
    assert not state.rewards.any()
    state = step(state, np.arange(LANES, dtype=np.int32))
    assert state.terminated.all()
    assert (np.asarray(state.rewards) == [-1, 1]).all()


def test_auto_reset_keeps_the_end_and_draws_new_networks():
    resetting = jax.jit(jax.vmap(RESETTING.step))
    state = init(keys(LANES))
    state = state.replace(final=state.game)
    networks = {row.tobytes() for row in np.asarray(state.adjacency[:, 0])}
    ended = 0
    for turn in range(120):
        actions = sample(keys(LANES, turn), state.replace(final=None))
        if turn == 60:  # Every lane at once, which takes several rounds.
            actions = jnp.full_like(actions, -1)
        plain = step(state.replace(final=None, terminated=state.truncated), actions)
        state = resetting(state, actions)
        chex.assert_trees_all_equal(
            (state.final, state.rewards, state.terminated, state.final_observation),
            (plain.game, plain.rewards, plain.terminated, plain.observation),
        )
        done = np.asarray(state.terminated)
        chex.assert_trees_all_equal(lane(state.game, ~done), lane(plain.game, ~done))
        if done.any():
            assert not np.asarray(state.ply)[done].any()
            assert (np.asarray(state.board)[done] == [1] * 12 + [0] * 8 + [-1] * 12).all()
            adjacency = np.asarray(state.adjacency)[done]
            assert (adjacency.sum((2, 3)) == [40, 12]).all()
            networks |= {row.tobytes() for row in adjacency[:, 0]}
            ended += done.sum()
    assert ended > LANES
    assert len(networks) == LANES + ended

    # A lane's new game does not depend on the batch round it.
    actions = np.where(np.arange(LANES) % 3 == 0, -1, sample(keys(LANES), plain)).astype(np.int32)
    whole = resetting(state, actions)
    chex.assert_trees_all_equal(RESETTING.step(lane(state, 3), 10**30), lane(whole, 3))


def operations_off_the_cpu(jaxpr):
    for eqn in jaxpr.eqns:
        inner = list(jaxprs_in_params(eqn.params))
        if platforms := eqn.params.get("branches_platforms"):
            inner = [inner[platforms.index(None)]]
        else:
            yield eqn.primitive.name
        for each in inner:
            yield from operations_off_the_cpu(each)


def test_on_a_gpu_a_step_never_asks_the_host_and_resets_alike(monkeypatch):
    state = init(keys(LANES))
    state, actions = state.replace(final=state.game), sample(keys(LANES), state)
    actions = actions.at[::3].set(-1)
    for function, args in (RESETTING.init, [keys(LANES)]), (RESETTING.step, [state, actions]):
        traced = jax.jit(jax.vmap(function)).trace(*args)
        assert not {"while", "cond"} & set(operations_off_the_cpu(traced.jaxpr))
    assert "stablehlo.while" not in traced.lower(lowering_platforms=("cuda",)).as_text()

    def deal(key):
        return jax.tree.map(lambda leaf: key.low.astype(leaf.dtype), state.game)

    def renewed():
        return jax.vmap(lambda *args: renew(deal, *args))(actions < 0, state.key, state.game)

    on_cpu = renewed()
    monkeypatch.setattr(jax.lax, "platform_dependent", lambda cpu, default: default())
    chex.assert_trees_all_equal(renewed(), on_cpu)


@pytest.mark.slow
def test_auto_reset_under_two_vmaps_and_under_the_wrapper_of_pgx():
    from pgx.experimental import auto_reset

    state, actions = jax.vmap(RESETTING.init)(keys(6)), np.int32([-1, 33, -1, -1, 36, 36])
    square = jax.tree.map(lambda leaf: leaf.reshape(2, 3, *leaf.shape[1:]), (state, actions))
    nested = jax.vmap(jax.vmap(RESETTING.step))(*square)
    flat = jax.tree.map(lambda leaf: leaf.reshape(6, *leaf.shape[2:]), nested)
    chex.assert_trees_all_equal(flat, jax.vmap(RESETTING.step)(state, actions))

    wrapped = jax.jit(jax.vmap(auto_reset(ENV.step, ENV.init)))
    state = wrapped(init(keys(LANES)), np.full(LANES, -1, np.int32), keys(LANES, 1))
    assert state.terminated.all()
    state = wrapped(state, sample(keys(LANES), state), keys(LANES, 2))
    assert (np.asarray(state.ply) == 1).all()


@pytest.mark.slow
def test_every_variant_is_in_the_actions_and_the_observation():
    env = jc.make(control="veto", link_range=3, spare_links_black=1, cuts_white=2)
    assert env.variants == (jc.Variant("veto", 3, 1, 0), jc.Variant("veto", 3, 0, 2))
    assert env.num_actions == 260

    rng = random.Random(0)
    positions = [reference.random_position(rng, VARIANTS) for _ in range(LANES)]
    games = [reference.Game.of(position) for position in positions]
    state = jax.vmap(env.start)(keys(LANES), states_of(positions))
    kinds = set()
    for _ in range(3):
        seen, masks = np.asarray(state.observation), np.asarray(state.legal_action_mask)
        for game, planes, mask in zip(games, seen, masks, strict=True):
            assert np.flatnonzero(mask).tolist() == (game.actions() or list(range(260)))
            found = [squares(plane) for plane in planes.reshape(32, -1).T]
            assert found[:-1] == expected_planes(game)
        actions = [rng.choice(game.actions() or [0]) for game in games]
        kinds |= {
            (action >= reference.USUAL.lay) + (action >= reference.USUAL.cut) for action in actions
        }
        state = jax.jit(jax.vmap(env.step))(state, np.int32(actions))
        games = [g if g.over() else g.after(a) for g, a in zip(games, actions, strict=True)]
        assert state.terminated.tolist() == [game.over() for game in games]
    assert kinds == {0, 1, 2}


def expected_planes(game):
    def first(number):
        return set(range(1, min(number, 32) + 1))

    sides, board = (game.turn, 1 - game.turn), game.board
    planes = [
        {square for square, piece in board.items() if piece[::2] == (side, king)}
        for side in sides
        for king in (False, True)
    ]
    # Components are those of the move's start until it ends, but for the pieces that it took.
    planes += [Anything() if game.jumper else game.mobile(0) | game.mobile(1)]
    planes += [{hop // 4 + 1 for hop in game.hops()}, first(32 * game.turn)]
    planes += [first(32 * game.quiet // 80)]
    planes += [{square for square in board if board[square][1] == v} for v in range(12)]
    planes += [
        {s for s, (side, u, _) in board.items() if (min(u, v), max(u, v)) in game.links(side)}
        for v in range(12)
    ]
    for amount in (
        lambda side: 32 * (side.control == "veto"),
        lambda side: side.link_range or 7,
        lambda side: side.spare_links,
        lambda side: side.cuts,
    ):
        planes += [first(amount(game.sides[side])) for side in sides]
    return planes


class Anything:
    def __eq__(self, other):
        return True


def test_the_other_player_sees_the_same_board_from_its_side():
    state = init(keys(LANES))
    black, white = (np.asarray(ENV.observe(state, np.full(LANES, side))) for side in (0, 1))
    assert (black == state.observation).all()
    assert (black[..., [2, 3, 0, 1]] == white[..., :4]).all()
    assert (black[..., 7:] == white[..., 7:]).all()
    assert white[..., 6].all()
    assert (np.packbits(black, -1, bitorder="little") == state.packed_observation).all()


def test_a_built_in_agent_replies_with_a_best_move():
    env = jc.make(opponent=jc.agent(1), quiet_limit=20)
    rng = random.Random(1)
    positions = [reference.random_position(rng) | {"quiet_plies": 0} for _ in range(LANES)]
    positions = [position | {"turn": "black"} for position in positions]
    games = [reference.Game.of(position, quiet_limit=20) for position in positions]
    actions = [rng.choice(game.actions() or [0]) for game in games]
    state = jax.vmap(ENV.start)(keys(LANES), states_of(positions, quiet_limit=20))
    state = jax.jit(jax.vmap(env.step))(state, np.int32(actions))

    def replies(game):
        if game.turn == 0 or game.over():
            return [game.board]
        return [end for a in reference.best_actions(game, 1)[0] for end in replies(game.after(a))]

    for n, (game, action) in enumerate(zip(games, actions, strict=True)):
        if not game.over():
            assert as_reference(lane(state, n)).board in replies(game.after(action))


@pytest.mark.slow
def test_the_player_can_be_white_through_resets():
    env = jc.make("random:30", "random:30", opponent=jc.agent(2), player="white", auto_reset=True)

    def advance(state, key):
        state = env.step(state, env.random_action(key, state))
        return state, (state.current_player, state.rewards[1])

    def run(key):
        return jax.lax.scan(advance, env.init(key), jax.random.split(key, 200))[1]

    players, rewards = map(np.asarray, jax.jit(jax.vmap(run))(keys(LANES)))
    assert (players == 1).mean() > 0.99  # But for games that are over before White's first move.
    assert (rewards == -1).sum() > max(LANES, 3 * (rewards == 1).sum())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: jc.make(depth=3), "unknown setting 'depth'"),
        (lambda: jc.make("random:67"), "from 0 to 66"),
        (lambda: jc.make(opponent=2), "jaxcheckers.agent"),
        (lambda: jc.make(player="red"), "black, white"),
        (lambda: jc.make(player="white"), "give an opponent"),
        (lambda: jc.make(np.zeros((3, 12, 12))), "one matrix"),
        (lambda: jc.agent(-1), "depth"),
        (lambda: ENV.step(init(keys(LANES)), np.zeros(LANES, np.int32)), "vmap"),
        (lambda: step(init(keys(LANES)), np.zeros(LANES, np.float32)), "whole number"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(jc.InputError, match=cause):
        call()


def test_a_given_position_plays_by_the_environments_variants():
    position, key = jc.read_fen("B:W30:B1,2"), jax.random.key(0)
    env = jc.make(spare_links_black=2)
    assert env.start(key, position).position.side.variants.spare_links == 2
    with pytest.raises(jc.InputError, match="auto_reset"):
        jc.make(auto_reset=True, cuts=1).start(key, jc.from_position(position))


def test_play_takes_an_environments_state():
    env = jc.make("random:20", "hub:20")
    state = env.init(jax.random.key(0))
    action = env.random_action(jax.random.key(1), state)
    assert jc.play(state, action).board.tolist() == env.step(state, action).board.tolist()
