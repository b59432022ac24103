"""Round robins, from Python and from the command line."""

import csv
import json

import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run

FIELD = ["random:4", "hub:11@back", "complete", "random:11"]
QUICK = {"depth": 0, "games": 2000}


@pytest.fixture(scope="module")
def result():
    return jc.tournament(FIELD, **QUICK)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_each_cell_is_the_match_with_its_seed(result):
    assert len({match.settings["seed"] for match in result.matches}) == 6
    for match in result.matches:
        a, b, seed = (match.settings[key] for key in ("a", "b", "seed"))
        alone = jc.match(a, b, seed=seed, **QUICK)
        i, j = FIELD.index(a), FIELD.index(b)
        assert (result.scores[i, j], result.scores[j, i]) == (alone.score, 1 - alone.score)
        assert result.stderr[i, j] == result.stderr[j, i] == alone.stderr
    assert result.standings()[-1]["name"] == "random:4"


def test_ratings_are_those_of_the_table(result):
    for own, plain in zip(result.ratings, jc.rate(result.scores, 2000, result.stderr), strict=True):
        assert own == pytest.approx(plain)


def test_neither_the_order_nor_a_further_entrant_changes_a_game(result):
    other = jc.tournament(["hub:5", *FIELD[::-1]], lanes=240, workers=1, **QUICK)
    assert np.array_equal(other.scores[:0:-1, :0:-1], result.scores)


def test_a_second_entry_of_the_winner_halves_its_share_and_moves_no_rating(result):
    best = result.ratings.nash.argmax()
    twice = jc.tournament([*FIELD, FIELD[best]], **QUICK)
    assert (twice.names[-1], len(twice.matches)) == (f"{FIELD[best]} (2)", 6)
    assert np.array_equal(twice.ratings.elo, result.ratings.elo[[0, 1, 2, 3, best]])
    assert twice.ratings.nash[[best, -1]] == pytest.approx([result.ratings.nash[best] / 2] * 2)


def test_an_interrupted_tournament_resumes_to_the_same_result(tmp_path):
    settings, reports = {"depth": 0, "games": 50_000, "workers": 1}, []

    def interrupt(games):
        if games > 150_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jc.tournament(FIELD, tmp_path, progress=interrupt, **settings)
    assert not (tmp_path / "results.csv").exists()
    resumed = jc.tournament(FIELD[::-1], tmp_path, progress=reports.append, **settings)
    assert reports[0] > 100_000
    assert resumed.matches == jc.tournament(FIELD, **settings).matches
    for field, seed in (FIELD[1:], 0), (FIELD, 1):
        with pytest.raises(jc.InputError, match="choose another folder"):
            jc.tournament(field, tmp_path, seed=seed, **settings)


def test_the_command_prints_and_saves_what_python_gives(result, tmp_path, capsys):
    command = ["tournament", *FIELD, "--depth", "0", "--games", "2000", "--out", str(tmp_path)]
    assert run([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["scores"] == result.scores.tolist()
    assert printed["standings"] == result.standings()
    saved = rows_of(tmp_path / "ratings.csv")
    assert [float(row["elo"]) for row in saved] == sorted(result.ratings.elo, reverse=True)
    scores = [float(row["score"]) for row in rows_of(tmp_path / "results.csv")]
    assert scores == [match.score for match in result.matches]
    assert (tmp_path / "payoff.png").read_bytes().startswith(b"\x89PNG")
    assert run(command) == 0
    assert f"{result.scores[0, 1]:.3f} ({result.stderr[0, 1]:.3f})" in capsys.readouterr().out


def test_a_network_that_cannot_move_has_an_open_interval_and_its_name_stays_text(tmp_path):
    field = {"=frozen": "random:0", "hub": "hub:11", "all": "complete"}
    result = jc.tournament(field, tmp_path, min_component=2, depth=0, games=200)
    last = json.loads(json.dumps(result.as_dict(), allow_nan=False))["standings"][-1]
    assert (last["name"], last["elo_low"], last["nash"]) == ("=frozen", None, 0)
    assert rows_of(tmp_path / "ratings.csv")[-1]["name"] == "'=frozen"


@pytest.mark.parametrize(
    ("networks", "settings", "cause"),
    [
        (["hub:3"], {}, "entrants must be .* from 2"),
        (["hub:3"] * 201, {}, "to 200"),
        (["hub:66", "complete"], {}, "same network"),
        (["hub:3", "hob:3"], {}, "hob:3"),
        (["hub:3", np.zeros((2, 12, 12))], {}, "stack"),
        (FIELD, {"depth_a": 1}, "depth_a"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(networks, settings, cause, tmp_path):
    with pytest.raises(jc.InputError, match=cause):
        jc.tournament(networks, tmp_path / "new", **settings)
    assert not (tmp_path / "new").exists()
