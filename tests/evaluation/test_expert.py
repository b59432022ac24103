"""`expert`: its features against plain definitions, its exactness, and its files."""

import dataclasses
import json
import random
from collections import Counter

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation import expert
from jaxcheckers.evaluation.evaluation import is_built_in, kind_of, with_constants
from jaxcheckers.evaluation.features import FEATURES, chase, features
from jaxcheckers.support.columns import take
from tests import reference
from tests.evaluation.test_evaluations import with_colours_swapped
from tests.support import ROOT, states_of

SHIPPED = ROOT / "jaxcheckers" / "evaluation" / "trained" / "expert.json"


def plain_features(game):
    size, side, last = game.size, game.turn, game.size.board - 1
    ours, pieces, enemies = (
        set(game.squares(side).values()),
        game.mobile(side),
        game.mobile(1 - side),
    )
    crowned = {square for square, (_, _, king) in game.board.items() if king}
    men, kings, guards = pieces - crowned, pieces & crowned, ours - crowned
    empty, forward = size.places.keys() - game.board.keys(), (2 * side, 2 * side + 1)

    def row(square):
        return size.row(square, side)

    def column(square):
        return abs(size.places[square][1] - last * side)

    def on_rim(square):
        return bool({0, last} & set(size.places[square]))

    def distance(square):
        return min((size.distance(square, enemy) for enemy in enemies), default=last)

    def runs(square, steps):
        ahead = {size.along(square, d, 1) for d in forward} & empty if steps else ()
        return any(row(s) == last or (distance(s) > 1 and runs(s, steps - 1)) for s in ahead)

    def victims(board):
        return {
            size.along(square, d, 1)
            for square in enemies
            for d in range(4)
            if (square in crowned or d not in forward)
            and size.along(square, d, 2) in size.places.keys() - board.keys()
        }

    steps = {a: size.along(a // 4 + 1, a % 4, 1) for a in game.steps_and_jumps[0]}
    safe = {target for a, target in steps.items() if target not in victims(game.after(a).board)}
    threatened = victims(game.board) & ours
    force = [2 * len(army) + len(army & crowned) for army in (pieces, enemies)]

    at, reach = game.squares(side), game.sides[side].link_range
    links = [(at[a], at[b]) for a, b in game.links(side)]
    links = [link for link in links if reach is None or size.distance(*link) <= reach]
    degree = Counter(end for link in links for end in link)
    hubs = {a for a, b in links + [link[::-1] for link in links] if degree[b] == 1} & pieces
    load = sum(degree[s] == 1 for s in ours) // max(len(hubs), 1)
    squares, half = len(size.places), size.board // 2
    return {
        "men": len(men),
        "kings": len(kings),
        "cut_off": len(ours - pieces),
        "lead": 64 * max(force[0] - force[1], 0) // sum(force),
        "advance": sum(map(row, men)),
        "back_row": sum(row(s) == 0 for s in guards),
        "bridge": sum(row(s) == 0 and (squares + 1 - s if side else s) % 2 for s in guards),
        "runaways": sum(runs(s, 3) for s in men),
        "centre": sum(min(row(s), column(s), last - row(s), last - column(s)) > 1 for s in pieces),
        "pairs": sum(any(size.along(s, d ^ 2, 1) in ours for d in forward) for s in pieces),
        "kings_in_corner": sum(on_rim(s) and abs(row(s) - column(s)) == last - 1 for s in kings),
        "kings_away": sum(distance(s) > 2 for s in kings),
        "steps": len(set(steps.values())),
        "safe_steps": min(len(safe), 5),
        "cramped": len(safe) < 2,
        "threatened": bool(threatened),
        "thin": sum(degree[s] < 3 for s in ours),
        "hubs": len(hubs),
        "load_threatened": load * bool(hubs & threatened),
        "load_on_rim": load * sum(map(on_rim, hubs)),
        "load_near": load * sum(distance(s) <= 2 for s in hubs),
        "load_forward": load * sum((row(s) >= half - 2) + (row(s) >= half - 1) for s in hubs),
        "distance": sum(max(distance(s) - 2, 0) for s in kings),
        "on_rim": sum(map(on_rim, kings)),
        "enemies_on_rim": sum(map(on_rim, enemies & crowned)),
    }


def measured(position):
    """The mover's features, and its features as the opponent's."""
    return features(position)[0] | chase(position), features(position.flipped())[1]


@pytest.mark.parametrize(
    ("size", "variants"),
    [
        (reference.USUAL, ("control", "link_range")),
        (reference.Size(10, 7), ()),
        pytest.param(reference.Size(6), (), marks=pytest.mark.slow),
        pytest.param(reference.Size(12), (), marks=pytest.mark.slow),
    ],
)
def test_every_feature_is_what_its_definition_says(size, variants):
    rng = random.Random(1)
    positions = [reference.random_position(rng, variants, size.vertices, size) for _ in range(300)]
    columns, as_opponent = kernels.fuse(measured)(states_of(positions, size).position)
    np.testing.assert_equal(jax.device_get(as_opponent), {n: columns[n] for n in FEATURES})
    found = np.array(list(columns.values()))
    for values, position in zip(found.T, positions, strict=True):
        expected = plain_features(reference.Game.of(position, size=size))
        assert dict(zip(columns, values.tolist(), strict=True)) == expected, position
    assert all(len(set(values)) > 1 for values in found)


def test_it_gives_one_value_whatever_the_batch_or_the_colour_and_as_constants():
    rng = random.Random(2)
    positions = [reference.random_position(rng) for _ in range(120)]
    columns = states_of(positions + list(map(with_colours_swapped, positions))).position
    columns = jax.tree.map(lambda leaf: np.broadcast_to(leaf, 240), columns)
    evaluate = kernels.fuse(lambda evaluation, position: evaluation(position))
    built_in = jc.read_weights("expert")

    together = np.asarray(evaluate(kernels.Shared(built_in), columns))
    assert len(set(together)) > 100
    np.testing.assert_array_equal(together[:120], together[120:])
    few = evaluate(kernels.Shared(built_in), take(columns, slice(7)))
    np.testing.assert_array_equal(few, together[:7])
    # Called eagerly, no multiplication is fused with an addition.
    np.testing.assert_array_equal(with_constants(built_in)(columns), together)


def test_only_the_built_in_weights_become_constants():
    built_in, from_file = jc.read_weights("expert"), jc.read_weights(SHIPPED)
    for evaluation in built_in, from_file, with_constants(from_file):
        assert (kind_of(evaluation), evaluation.quiescence) == ("expert", expert.QUIESCENCE)
        assert is_built_in(evaluation)
    assert with_constants(from_file).params is None
    other = dataclasses.replace(built_in, params=jax.tree.map(np.copy, built_in.params))
    other.params["board_10"]["difference"][0, 0] += 1
    assert with_constants(other) is other


def test_a_file_with_a_matrix_of_the_wrong_shape_is_refused(tmp_path):
    contents = json.loads(SHIPPED.read_text())
    contents["weights"][0]["board_8.together"].pop()
    (tmp_path / "w.json").write_text(json.dumps(contents))
    with pytest.raises(jc.InputError, match=r"board_8\.together has the wrong shape"):
        jc.read_weights(tmp_path / "w.json")


@pytest.mark.slow
def test_it_beats_tuned():
    settings = {"weights_a": "expert", "weights_b": "tuned", "games": 480, "workers": 1}
    assert jc.match("small-world:24", "small-world:24", **settings).score > 0.65


@pytest.mark.slow
def test_three_pieces_mostly_beat_two():
    settings = {"pieces_a": 3, "pieces_b": 2, "weights": "expert", "games": 200, "workers": 1}
    assert jc.match("complete", "complete", **settings).score > 0.75


@pytest.mark.slow
def test_learning_changes_one_boards_weights_and_its_file_reads_back(tmp_path):
    settings = {"method": "batch", "self_play": True, "games": 20, "depth": 1, "workers": 1}
    result = jc.learn("random:8", weights="expert", board=6, **settings)
    result.save(tmp_path / "w.json")
    learned, start = jc.read_weights(tmp_path / "w.json"), jc.read_weights("expert")
    np.testing.assert_equal(learned.params, result.evaluation().params)
    assert learned.quiescence == result.evaluation().quiescence == start.quiescence
    for name, array in learned.named_params().items():
        assert np.array_equal(array, start.named_params()[name]) != name.startswith("board_6")
