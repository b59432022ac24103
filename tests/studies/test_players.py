"""Tournaments that rank players."""

import csv
import json

import jax.numpy as jnp
import numpy as np
import pytest
from jax.tree_util import Partial

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.studies.tournament.entry import RoundRobin

NETWORKS = ["random:20", "hub:11"]
PLAYERS = {
    "0": {"depth": 0},
    "paper:1": {"depth": 1},
    "men=-1:1": {"depth": 1, "weights": {"men": -1}},
}
QUICK = {"games": 400}


@pytest.fixture(scope="module")
def result():
    return jc.tournament(NETWORKS, players=PLAYERS, **QUICK)


def test_two_players_score_the_mean_of_a_match_on_each_network(result):
    assert len({match.settings["seed"] for match in result.matches}) == 6
    pooled = np.full((3, 3), 0.0)
    for match in result.matches:
        names = [match.settings[f"player_{side}"] for side in "ab"]
        own = {
            f"{key}_{side}": value
            for side, name in zip("ab", names, strict=True)
            for key, value in PLAYERS[name].items()
        }
        network = match.settings["a"]
        alone = jc.match(network, network, seed=match.settings["seed"], **own, **QUICK)
        i, j = map(result.names.index, names)
        pooled[i, j] += alone.score / 2
        pooled[j, i] += (1 - alone.score) / 2
    assert result.scores == pytest.approx(pooled + np.eye(3) / 2)
    assert result.ratings.elo == pytest.approx(jc.rate(result.scores, 800, result.stderr).elo)


def test_the_command_resumes_and_grows_by_players_and_networks(result, tmp_path, capsys):
    def command(networks, players):
        flags = [word for player in players for word in ("--player", player)]
        assert run(["tournament", *networks, *flags, "--games", "400", "--out", str(tmp_path)]) == 0
        return capsys.readouterr().out

    command(NETWORKS[:1], ["0", "paper:1"])
    assert "  player  " in command(NETWORKS[::-1], list(PLAYERS)[::-1])
    rows = list(csv.DictReader((tmp_path / "ratings.csv").read_text().splitlines()))
    assert [float(row["elo"]) for row in rows] == sorted(result.ratings.elo, reverse=True)
    assert (tmp_path / "results.csv").read_text().startswith("player_a,player_b,a,b,")
    reports = []
    jc.tournament(NETWORKS, tmp_path, players=PLAYERS, progress=reports.append, **QUICK)
    assert not reports


def test_a_name_gives_weights_depth_and_quiescence(tmp_path):
    path = tmp_path / "run.json"
    path.write_text(json.dumps({"version": 1, "evaluation": "linear", "weights": [{"men": 7}]}))
    players = [4, "5+1", "men=2", f"{path}#0:2+3", {"weights": "men=3", "quiescence": 0}]
    entered = RoundRobin.of("complete", players=players, depth=1, quiescence=2)
    sides = {side for m in entered.matchups for side in map(described, (m.a, m.b))}
    assert sides == {(1, 4, 2), (1, 5, 1), (2, 1, 2), (7, 2, 3), (3, 1, 0)}
    assert entered.names[0] == "depth 4"


def described(side):
    return float(side.evaluation.params["men"]), side.depth, side.quiescence


def preferring(scores, key, state):
    return jnp.where(state.legal_action_mask, scores, -1000).argmax()


@pytest.mark.slow
def test_checkpoints_of_one_policy_are_told_apart_and_resume(tmp_path):
    def checkpoints(*seeds):
        scores = (np.random.default_rng(seed).random(72, np.float32) for seed in seeds)
        return {f"step {n}": Partial(preferring, own) for n, own in enumerate(scores)}

    settings = {"board": 6, "games": 100}
    first = jc.tournament("random:8", tmp_path, players=checkpoints(0, 1), **settings)
    reports = []
    grown = jc.tournament(
        "random:8", tmp_path, players=checkpoints(0, 1, 2), progress=reports.append, **settings
    )
    assert min(reports) >= 100
    assert grown.scores[0, 1] == first.scores[0, 1]
    assert len({match.settings["seed"] for match in grown.matches}) == 3
    with pytest.raises(jc.InputError, match="has changed"):
        jc.tournament("random:8", tmp_path, players=checkpoints(0, 1, 3), **settings)


def test_a_network_that_is_listed_twice_counts_once():
    assert len(RoundRobin.of(["complete", "hub:66"], players=[0, 1]).matchups) == 1


@pytest.mark.parametrize(
    ("players", "cause"),
    [
        (["tuned"], "players must be .* from 2"),
        ("tuned", "players are a list"),
        (["paper:3", 3], "same player"),
        (["paper:13", 3], "depth must be"),
        (["tunde:2", 3], "unknown evaluation 'tunde'"),
        ([{"control": "veto"}, 3], "control"),
        ([2.5, 3], "unknown player"),
    ],
)
def test_bad_players_are_refused_before_a_folder_is_made(players, cause, tmp_path):
    with pytest.raises(jc.InputError, match=cause):
        jc.tournament("complete", tmp_path / "new", players=players)
    assert not (tmp_path / "new").exists()
