"""Matches: what their games depend on, and what they report."""

import threading

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.game.actions import to_action
from jaxcheckers.matches import setup
from jaxcheckers.matches.config import Matchup
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.search.agent import Player
from jaxcheckers.search.requests import Request, answer, search_task
from tests import reference

STAR = np.zeros((12, 12), int)
STAR[0, 1:4] = STAR[1:4, 0] = 1


def records(a="random:14", b="hub:11", **settings):
    return tuple(jc.match(a, b, records=True, **settings).records)


@pytest.mark.parametrize(("depth", "games"), [(0, 9000), (3, 700)])
def test_games_do_not_depend_on_lanes_workers_devices_or_their_number(depth, games):
    first, second = jax.devices("cpu")
    expected = records(depth=depth, games=games)
    for hardware in (
        {"devices": second, "workers": 1},
        {"devices": [first, second], "workers": 5},
        {"lanes": 7},
    ):
        np.testing.assert_equal(records(depth=depth, games=games, **hardware), expected)
    np.testing.assert_equal(records(depth=depth, games=101), tuple(x[:102] for x in expected))


def test_seeds_that_differ_only_in_high_bits_give_different_games():
    totals = {
        jc.match("hub:9", "hub:9", depth=0, seed=seed).plies for seed in (1, 2**32 + 1, 2**63 + 1)
    }
    assert len(totals) == 3


def test_totals_agree_with_the_records():
    result = jc.match("random:6", "hub:6", depth=0, games=5001, records=True)
    games = result.records
    assert result.games == len(games.score) == 5002
    assert (result.losses, result.draws, result.wins) == tuple(
        np.bincount((2 * games.score).astype(int))
    )
    assert result.plies == games.plies.sum()
    assert list(result.endings.values()) == np.bincount(games.ending)[1:].tolist()
    assert min(result.endings.values()) > 0
    assert ((games.ending == jc.Ending.BLOCKED_AT_START.value) == (games.plies < 2)).all()
    pairs = games.score.astype(float).reshape(-1, 2).mean(1)
    assert result.score == pytest.approx(pairs.mean())
    assert result.stderr == pytest.approx(pairs.std(ddof=1) / np.sqrt(len(pairs)))
    assert result.interval[0] < result.score < result.interval[1]


def as_reference(state, variants):
    position = {"turn": "black"}
    for side, colour in enumerate(reference.COLOURS):
        men = {s: int(state.vertices[s - 1]) for s in (range(1, 13), range(21, 33))[side]}
        edges = np.argwhere(state.adjacency[side]).tolist()
        position[colour] = {"men": men, "kings": {}, "edges": edges, **vars(variants[side])}
    return reference.Game.of(position)


@pytest.mark.parametrize(
    "settings",
    [
        {"depth_a": 2, "depth_b": 1, "weights_b": {"men": 1, "kings": -1}},
        pytest.param(
            {"depth_a": 1, "depth_b": 0, "control_a": "veto", "cuts_a": 2, "spare_links": 2},
            marks=pytest.mark.slow,
        ),
    ],
    ids=["base", "variants"],
)
def test_a_match_plays_by_the_reference(settings):
    """Each game is followed by single searches, whose every choice the reference must allow."""
    matchup = Matchup.of("random:9", "random:9", games=8, **settings)
    played = jc.match("random:9", "random:9", games=8, records=True, **settings).records
    table = setup.fill(setup.set_ups_for(matchup, range(4)), matchup.rules, Hardware.choose())
    rows = jax.device_get(table.take(np.arange(8, dtype=np.int32)))
    task, _ = search_task(Player.of(2, "paper", 0, 8), matchup.rules, rows.start.in_use)

    for i in range(8):
        row = jax.tree.map(lambda column, i=i: column[i], rows)
        sides = (matchup.a, matchup.b)[:: (1, -1)[i % 2]]
        state = jc.State(row.start, np.uint32(0), matchup.rules)
        game, events = as_reference(state, [side.variant for side in sides]), np.zeros((3, 2), int)
        while not game.over():
            side, agent = sides[game.turn], (row.black, row.white)[game.turn]
            choice = answer(task, Request(state.position, agent, row.key, state.ply)).choice
            action = int(to_action(choice, matchup.geometry))
            assert action in reference.best_actions(game, side.depth, side.evaluation.params)[0]
            after = game.after(action)
            shot = len(game.squares(game.turn)) - len(after.squares(game.turn))
            events[:, game.turn ^ i % 2] += (
                shot,
                reference.USUAL.lay <= action < reference.USUAL.cut,
                action >= reference.USUAL.cut,
            )
            game, state = after, jc.play(state, action)
        assert played.plies[i] == state.ply
        assert played.score[i] == (game.turn != i % 2 if game.lost() else 0.5)
        counted = played.friendly_captures[i], played.links_laid[i], played.links_cut[i]
        np.testing.assert_array_equal(counted, events)


def test_renumbering_a_placed_network_does_not_move_its_score():
    """Three equal stars: without a fresh numbering, the lowest numbers would pick which moves."""
    matrix, squares = sum(np.roll(STAR, (4 * n, 4 * n), (0, 1)) for n in range(3)), np.arange(1, 13)
    first, second = (
        jc.match(jc.as_network(matrix[::s, ::s], squares[::s]), "random:6", depth=0, games=200_000)
        for s in (1, -1)
    )
    assert abs(first.score - second.score) < 4 * np.hypot(first.stderr, second.stderr)


def test_a_stack_gives_each_set_up_its_own_network():
    empty, full = np.zeros((12, 12)), 1 - np.eye(12)
    mixed = records(np.stack([empty, full] * 50), depth=0)[1].reshape(50, 2, 2)
    for n, matrix in enumerate([empty, full]):
        alone = records(matrix, depth=0, games=200)[1].reshape(50, 2, 2)
        np.testing.assert_array_equal(mixed[:, n], alone[:, n])


def test_new_networks_and_weights_compile_nothing(caplog):
    def play(a, b, **settings):
        return jc.match(a, b, games=4, **settings)

    play("random:20", "hub:20")
    jax.config.update("jax_log_compiles", True)
    try:
        play("hub:7@back", "complete", weights_a={"men": 2, "rank": -1}, seed=5)
        play(STAR, np.stack([STAR, STAR]), depth_b=1)
        play(jc.as_network("random:3", range(1, 13)), "random:40@front")
        assert "Compiling" not in caplog.text
        jax.jit(lambda x: x + 1)(1)
        assert "Compiling" in caplog.text
    finally:
        jax.config.update("jax_log_compiles", False)


@pytest.mark.parametrize("devices", ["cpu", [], [0]])
def test_devices_must_be_jaxs(devices):
    with pytest.raises(jc.InputError, match=r"devices is a list such as jax\.devices"):
        jc.match("random:20", "hub:20", devices=devices)


def test_progress_counts_up_and_an_interrupt_stops_the_workers():
    seen = []

    def progress(done):
        seen.append(done)
        if len(set(seen)) > 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jc.match("random:20", "hub:20", games=10**14, progress=progress)
    assert seen == sorted(seen)
    for thread in threading.enumerate():
        if thread.name.startswith("jaxcheckers"):
            thread.join(60)
            assert not thread.is_alive()


def test_every_set_up_number_has_its_own_key():
    matchup, hardware = Matchup.of("random:20", "hub:20", depth=0), Hardware.choose()

    def keys(*runs):
        set_ups = setup.joined([setup.set_ups_for(matchup, run) for run in runs])
        key = setup.fill(set_ups, matchup.rules, hardware).take(np.arange(2000, dtype=np.int32)).key
        return list(zip(key.low.tolist(), key.high.tolist(), strict=True))

    across = keys(range(2**32 - 500, 2**32 + 500))
    assert across == keys(range(2**32 - 500, 2**32), range(2**32, 2**32 + 500))
    assert len({*across, *keys(range(1000))}) == 4000
