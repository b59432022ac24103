"""The engine against answers that other programs gave."""

import collections
import math

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from tests.reference import USUAL, Size
from tests.support import cases, keys

PERFTS = cases("perft.jsonl")


@pytest.mark.parametrize("case", PERFTS, ids=lambda case: case["fen"][:20])
def test_perft(case):
    counts = case["counts"][:9]
    assert [jc.perft(n + 1, jc.read_fen(case["fen"])) for n in range(len(counts))] == counts


@pytest.mark.parametrize("case", PERFTS[1:], ids=lambda case: case["fen"][:20])
def test_perft_by_the_walk_that_the_search_uses(case, monkeypatch):
    monkeypatch.setattr("jaxcheckers.matches.perft._ROOTS", 1)
    assert jc.perft(6, jc.read_fen(case["fen"])) == case["counts"][5]


@pytest.mark.parametrize(
    ("case", "depth"),
    [
        pytest.param(case, depth, marks=[pytest.mark.slow] * (depth is None))
        for case in cases("board_perft.jsonl")
        for depth in (4, None)
        if depth is None or case["pieces"] < 20
    ],
    ids=lambda value: "{board}-{pieces}".format(**value) if isinstance(value, dict) else value,
)
def test_perft_on_other_boards(case, depth):
    counts, size = case["counts"][:depth], {"board": case["board"], "pieces": case["pieces"]}
    assert [jc.perft(n + 1, **size) for n in range(len(counts))] == counts


@pytest.mark.slow
@pytest.mark.parametrize("board", [10, 12])
def test_the_walk_follows_every_route_of_the_longest_captures(board, monkeypatch):
    """A king in a lattice of men, whose routes the host also lists one by one."""
    size = Size(board)
    lattice = [(r, c) for r in range(1, board - 1, 2) for c in range(1, board - 1, 2)]
    men = {size.squares[place]: vertex for vertex, place in enumerate(lattice)}
    position = {
        "board": board,
        "turn": "black",
        "black": {"kings": {size.squares[0, 2]: 0}, "edges": []},
        "white": {"men": men, "edges": []},
    }
    listed = jc.perft(1, position)
    monkeypatch.setattr("jaxcheckers.matches.perft._ROOTS", 1)
    assert jc.perft(1, position) == listed > 100


@pytest.mark.slow
def test_perft_to_depth_12():
    assert [jc.perft(depth) for depth in (10, 11, 12)] == PERFTS[0]["counts"][9:12]


def whole_moves(state, path=()):
    for action in np.flatnonzero(state.legal_actions):
        square, direction = int(action) // 4 + 1, int(action) % 4
        after = jc.play(state, np.int32(action))
        jumped = np.count_nonzero(after.board) < np.count_nonzero(state.board)
        route = (*(path or [square]), USUAL.along(square, direction, 2 if jumped else 1))
        if after.turn == state.turn:
            yield from whole_moves(after, route)
        else:
            yield route, (int(after.turn), after.board.tolist())


@pytest.mark.parametrize("case", cases("draughts.jsonl"), ids=lambda case: case["name"])
def test_plain_draughts(case):
    results = (jc.from_position(jc.read_fen(fen)) for fen in case["fen_after"])
    expected = {
        tuple(move): (int(state.turn), state.board.tolist())
        for move, state in zip(case["legal_moves"], results, strict=True)
    }
    assert dict(whole_moves(jc.from_position(jc.read_fen(case["fen"])))) == expected


@pytest.mark.parametrize(
    ("name", "depth"),
    [
        pytest.param(name, depth, marks=[pytest.mark.slow] * ("variant" in name and depth != 3))
        for name in ("positions.jsonl", "variant_positions.jsonl")
        for depth in (1, 2, 3, 4)
    ],
)
def test_analysis(name, depth):
    positions = [case for case in cases(name) if case["depth"] == depth]
    assert len(positions) >= 50
    analyses = [analysis.as_dict() for analysis in jc.analyse(positions, depth=depth)]
    assert analyses == [case["expected"] for case in positions]


@pytest.mark.parametrize(
    "name", ["board_positions.jsonl", "quiescence_positions.jsonl", "secret_positions.jsonl"]
)
@pytest.mark.parametrize("some", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_analysis_with_later_settings(name, some):
    """Each depth and quiescence is a program of its own, so the quick run takes one, up to 8x8."""
    groups = collections.defaultdict(list)
    for case in cases(name):
        if not some or case.get("board", 8) <= 8:
            groups[case["depth"], case.get("quiescence", 0)].append(case)
    for depth, quiescence in [min(groups)] if some else groups:
        positions = groups[depth, quiescence]
        analyses = jc.analyse(positions, depth=depth, quiescence=quiescence)
        assert [a.as_dict() for a in analyses] == [case["expected"] for case in positions]


@pytest.mark.slow
def test_the_root_of_a_search_finds_the_value_of_the_position():
    positions = [case for case in cases("positions.jsonl") if case["depth"] == 4]
    states = jax.tree.map(lambda *rows: np.stack(rows), *map(jc.from_position, positions))
    _, values = jax.vmap(lambda key, state: jc.best_action(key, state, 4))(keys(75), states)
    forced = {"win": math.inf, "loss": -math.inf}
    expected = [case["expected"]["value"] for case in positions]
    assert values.tolist() == pytest.approx(
        [forced[value.split()[0]] if isinstance(value, str) else value for value in expected]
    )


def check_outcome(case, games):
    settings = {name: case.get(name) for name in ("depth", "board", "pieces")}
    result = jc.match(case["a"], case["b"], **settings, games=games, records=True)
    scores, plies = result.records.score, result.records.plies
    for name, sample in ("score", scores), ("draw_rate", scores == 0.5), ("mean_plies", plies):
        pairs = sample.reshape(-1, 2).mean(1, dtype=float)
        error = math.sqrt(pairs.var() / len(pairs) + sample.var(dtype=float) / case["games"])
        rounding = 0.005 if name == "mean_plies" else 0.00005
        assert abs(pairs.mean() - case[name]) < 4 * error + rounding, name


OUTCOMES = pytest.mark.parametrize(
    "case", cases("outcomes.json"), ids=lambda case: "{a}-{b}-{depth}".format(**case)
)


@OUTCOMES
def test_outcomes(case):
    check_outcome(case, case["games"] // 8)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    cases("board_outcomes.jsonl"),
    ids="{0[board]}-{0[pieces]}-{0[depth]}".format,
)
def test_outcomes_on_other_boards(case):
    check_outcome(case, case["games"] // 4)


@pytest.mark.slow
@OUTCOMES
def test_outcomes_of_many_games(case):
    check_outcome(case, 2 * case["games"])
