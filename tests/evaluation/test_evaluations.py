"""The advisors against plain definitions, and the built-in evaluations."""

import random

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation.advisors import ADVISORS, MoverOnly, balance
from jaxcheckers.evaluation.weights import as_evaluation
from jaxcheckers.matches.config import Matchup
from jaxcheckers.studies.sweep.grid import as_grid
from jaxcheckers.support.columns import take
from tests import reference
from tests.support import ROOT, states_of

PLACES, along = reference.USUAL.places, reference.USUAL.along


def enemy_jumps(game):
    """Each first jump over an enemy, as its action and its victim's square."""
    for action in game.steps_and_jumps[1]:
        victim = along(action // 4 + 1, action % 4, 1)
        if game.board[victim][0] != game.turn:
            yield action, victim


def is_exposed(game, action, distance):
    """Whether a piece that was mobile before a hop could jump the hopper where it lands."""
    target = along(action // 4 + 1, action % 4, distance)
    board, enemy = game.after(action).board, 1 - game.turn
    return any(
        along(square, direction, 1) == target and along(square, direction, 2) not in {None, *board}
        for square in game.mobile(enemy) & board.keys()
        for direction in range(4)
        if board[square][2] or direction // 2 == enemy
    )


def hanging(game):
    ours = game.largest(game.turn)
    threatened = {victim for _, victim in enemy_jumps(game.but(turn=1 - game.turn))}
    spared = game.but(board={square: game.board[square] for square in ours - threatened})
    return len(spared.board) - len(spared.largest(game.turn))


def plain_measures(game):
    side, jumps, steps = game.turn, list(enemy_jumps(game)), game.steps_and_jumps[0]
    men = [s for s in game.squares(side).values() if not game.board[s][2]]
    rows = [abs(PLACES[square][0] - 7 * side) for square in men]
    onward = (game.after(action) for action, _ in jumps)
    return game.advisors(side) | {
        "advance": sum(rows),
        "rank_squares": sum(row**2 for row in rows),
        "cut_off": len(game.squares(side)) - len(game.largest(side)),
        "back_row": rows.count(0),
        "mobility": len(steps),
        "safe_mobility": min(sum(not is_exposed(game, step, 1) for step in steps), 3),
        "threats": len({victim for _, victim in jumps}),
        "hanging": hanging(game),
        "severing": hanging(game.but(turn=1 - side)),
        "capture": int(bool(jumps)),
        "free_capture": int(any(not is_exposed(game, action, 2) for action, _ in jumps)),
        "double_capture": int(any(after.jumper and any(enemy_jumps(after)) for after in onward)),
    }


@pytest.mark.parametrize("variants", [(), ("control", "link_range")])
def test_every_advisor_is_what_its_definition_says(variants):
    rng = random.Random(1)
    positions = [reference.random_position(rng, variants) for _ in range(400)]
    advise = kernels.fuse(lambda p: {name: balance(f, p) for name, f in ADVISORS.items()})
    found = jax.tree.map(np.asarray, advise(states_of(positions).position))
    for n, position in enumerate(positions):
        game = reference.Game.of(position)
        ours, theirs = plain_measures(game), plain_measures(game.but(turn=1 - game.turn))
        for name, advisor in ADVISORS.items():
            expected = ours[name] - (0 if isinstance(advisor, MoverOnly) else theirs[name])
            assert found[name][n] == expected, (name, position)
    assert all(len(set(values)) > 1 for values in found.values())


def with_colours_swapped(position):
    def turned(army):
        kinds = "men", "kings"
        return army | {kind: {33 - s: vertex for s, vertex in army[kind].items()} for kind in kinds}

    turn = "white" if position["turn"] == "black" else "black"
    armies = {"black": turned(position["white"]), "white": turned(position["black"])}
    return position | {"turn": turn, **armies}


def test_the_network_gives_one_value_whatever_the_batch_or_the_colour():
    rng = random.Random(2)
    positions = [reference.random_position(rng) for _ in range(120)]
    columns = states_of(positions + list(map(with_colours_swapped, positions))).position
    columns = jax.tree.map(lambda leaf: np.broadcast_to(leaf, 240), columns)
    evaluate = kernels.fuse(lambda evaluation, position: evaluation(position))
    network = kernels.Shared(as_evaluation("neural"))

    together = np.asarray(evaluate(network, columns))
    assert len(set(together)) > 100
    np.testing.assert_array_equal(together[:120], together[120:])
    for size in 1, 15:
        parts = [take(columns, slice(n, n + size)) for n in range(0, 60, size)]
        values = np.concatenate([evaluate(network, part) for part in parts])
        np.testing.assert_array_equal(values, together[:60])

    # Before any training it is the sum that it was given, to within its rounding.
    weights = {"men": 1, "kings": 2.5, "severing": 0.75, "mobility": -0.125}
    untrained = evaluate(kernels.Shared(jc.untrained_neural(weights)), columns)
    np.testing.assert_allclose(untrained, jc.linear(weights)(columns), atol=1e-4)


@pytest.mark.parametrize(("name", "least"), [("tuned", 0.8), ("neural", 0.85)])
def test_a_built_in_evaluation_is_its_weights_file_and_beats_the_papers(name, least):
    from_file = jc.read_weights(ROOT / "jaxcheckers" / "evaluation" / "trained" / f"{name}.json")
    assert from_file.function == as_evaluation(name).function
    np.testing.assert_equal(from_file.params, as_evaluation(name).params)
    result = jc.match("random:20", "random:20", weights_a=name, games=480, seed=99, workers=1)
    assert result.score > least


@pytest.mark.slow
def test_the_network_plays_the_same_games_at_any_batch_size():
    settings = {"weights_a": "neural", "depth": 2, "games": 400}
    results = [jc.match("random:20", "hub:11", lanes=lanes, **settings) for lanes in (3, 48, 240)]
    assert results[0] == results[1] == results[2]


def test_an_evaluation_must_give_one_number():
    both = jc.Evaluation(lambda params, position: params, np.ones(2, np.float32))
    with pytest.raises(jc.InputError, match=r"one number for a position, not shape \(2,\)"):
        both(take(states_of([reference.random_position(random.Random(0))]).position, 0))


def test_python_takes_whatever_the_command_line_takes_as_weights(tmp_path):
    path = tmp_path / "w.json"
    path.write_text('{"version": 1, "weights": [{"men": 1}, {"men": 3}]}')
    for given, men in (path, 2), (str(path), 2), (f"{path}#1", 3), ("men=4", 4):
        matchup = Matchup.of("hub:3", "hub:4", weights_a=given)
        assert matchup.a.evaluation == jc.linear({"men": men})
    (cell,) = as_grid({"a": "hub:3", "b": "hub:4", "weights": path}).cells
    assert cell.place["weights"] == str(path)
    assert cell.matchup.b.evaluation == jc.linear({"men": 2})
    with pytest.raises(jc.InputError, match="unknown evaluation"):
        jc.match("hub:3", "hub:4", weights=tmp_path / "missing.json")


@pytest.mark.parametrize(
    "bad", [float("nan"), 1e300, np.float32("-inf"), np.array([[1, np.nan]], jnp.bfloat16)]
)
def test_parameters_that_are_not_finite_are_refused_by_name(bad):
    for leaf in bad, jax.device_put(np.float32("nan")):
        own = jc.Evaluation(max, {"layers": [1.0, leaf]})
        with pytest.raises(jc.InputError, match=r"layers\.1 holds NaN or infinity"):
            jc.match("hub:3", "hub:4", weights_b=own)


def test_other_parameters_pass():
    own = jc.Evaluation(max, [2, True, np.arange(3), np.zeros(0), jax.random.key(0), None])
    assert as_evaluation(own) is own
    assert jax.jit(lambda x: as_evaluation(jc.Evaluation(max, x)).params)(1.0) == 1
    with pytest.raises(jc.InputError, match="takes a function and then its params"):
        as_evaluation(jc.Evaluation({"scale": 1.0}, max))
