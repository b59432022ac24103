"""A study's folder grows, resumes under a later release, and knows whose games it holds."""

import csv
import json
import sys

import distributed
import jax.numpy as jnp
import numpy as np
import pytest
from jax.tree_util import Partial
from pyarrow import parquet

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.matches import cluster, config, manifest, study
from jaxcheckers.studies.sweep.grid import as_grid
from jaxcheckers.support import fingerprint

SMALL = {"games": 1000, "a": ["random:11", "hub:20@back"], "b": "hub:11", "depth": 0}
FIELD = ["random:4", "hub:11@back", "random:11"]


@pytest.fixture
def played(monkeypatch):
    """The number of games in each batch that is really played."""
    games, play_chunks = [], study.play_chunks

    def watched(matchups, segments, *rest):
        games.append(2 * study.count_pairs(segments))
        return play_chunks(matchups, segments, *rest)

    monkeypatch.setattr(study, "play_chunks", watched)
    return games


def table(path):
    rows = csv.DictReader(path.read_text().splitlines())
    return [{key: value for key, value in row.items() if key != "seconds"} for row in rows]


def test_a_grown_sweep_equals_one_played_in_one_go(tmp_path, played):
    grown, whole = tmp_path / "grown", tmp_path / "whole"
    larger = SMALL | {"games": 5000, "a": ["hub:5", *SMALL["a"]]}
    options = {"records": True, "plots": False}
    jc.sweep(SMALL, grown, **options)
    (grown / "results.csv").write_text("my notes")
    jc.sweep(SMALL | {"games": 5000}, grown, **options)
    assert jc.sweep(larger, grown, **options) == jc.sweep(larger, whole, **options)
    assert played == [2000, 8000, 5000, 15_000]
    assert table(grown / "results.csv") == table(whole / "results.csv")
    assert parquet.read_table(grown / "games.parquet") == parquet.read_table(
        whole / "games.parquet"
    )
    assert (grown / "manifest.json").read_text() == (whole / "manifest.json").read_text()
    assert (grown / "earlier/1/results.csv").read_text() == "my notes"
    assert len(table(grown / "earlier/2/results.csv")) == 2


def test_cells_that_differ_only_in_their_games_count_each_game_once(tmp_path, played):
    for games in [300, 1000], [100, 300, 700, 1000, 1500]:
        grid = SMALL | {"games": games}
        expected = jc.sweep(grid)
        assert jc.sweep(grid, tmp_path, plots=False) == expected
        played.clear()
        assert (jc.sweep(grid, tmp_path, plots=False), played) == (expected, [])


def test_a_tournament_gains_entrants(tmp_path, played, monkeypatch):
    monkeypatch.setattr("jaxcheckers.studies.tournament.run.draw_tournament", lambda *_: None)
    for field in FIELD, [*FIELD, "complete"], [*FIELD, "complete", "hub:66"]:
        result = jc.tournament(field, tmp_path, depth=0, games=200)
        assert {row["name"] for row in table(tmp_path / "ratings.csv")} == set(field)
    assert played == [600, 600]
    assert result.matches == jc.tournament(field, depth=0, games=200).matches
    for weights in "men=1", "men=2", "men=3", "tuned":
        with pytest.raises(jc.InputError, match="weights_a was"):
            jc.tournament(field, tmp_path, depth=0, games=200, weights=weights)
    with pytest.raises(jc.InputError, match="holds a tournament"):
        jc.sweep(SMALL, tmp_path)


def test_a_later_release_continues_unless_it_plays_other_games(tmp_path, monkeypatch):
    jc.sweep(SMALL, tmp_path, plots=False)
    monkeypatch.setattr(jc, "__version__", "99")
    longer = SMALL | {"games": 1200}
    assert jc.sweep(longer, tmp_path, plots=False) == jc.sweep(longer)
    (later,) = json.loads((tmp_path / "manifest.json").read_text())["later_versions"]
    assert later["jaxcheckers"] == "99"
    monkeypatch.setattr(manifest, "ENGINE", manifest.ENGINE + 1)
    assert jc.sweep(longer, tmp_path, plots=False) == jc.sweep(longer)
    with pytest.raises(jc.InputError, match="plays other games"):
        jc.sweep(SMALL | {"games": 1400}, tmp_path)
    assert (tmp_path / "results.csv").exists()


def test_a_folder_supplies_the_settings_that_it_keeps(tmp_path, monkeypatch):
    first = jc.sweep(SMALL | {"seed": 0}, tmp_path, plots=False)
    saved = json.loads((tmp_path / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps(saved | {"kept": {"cuts": 0}}))
    monkeypatch.setitem(config.SIDE_DEFAULTS, "cuts", 2)
    assert jc.sweep(SMALL, tmp_path, plots=False) == first


def preferring(scores, key, state):
    return jnp.where(state.legal_action_mask, scores, -1.0).argmax()


def test_a_folder_tells_an_edited_policy_from_an_upgrade(tmp_path, played, monkeypatch):
    monkeypatch.setattr("jaxcheckers.studies.tournament.run.draw_tournament", lambda *_: None)
    scores = np.arange(128, dtype=np.float32)

    def league(scores):
        policy = Partial(preferring, scores.copy())
        return jc.tournament(FIELD, tmp_path, policy=policy, games=20).scores.tolist()

    first = league(scores)
    assert league(scores) == first
    with pytest.raises(jc.InputError, match="the function that plays A has changed"):
        league(scores[::-1])

    monkeypatch.setattr(fingerprint, "_libraries", lambda: ["jax=99"])
    operations = fingerprint._operations
    monkeypatch.setattr(fingerprint, "_operations", lambda jaxpr: [b"new", *operations(jaxpr)])
    with pytest.raises(jc.InputError, match="has changed"):
        league(scores[::-1])
    assert (league(scores), played) == (first, [60])


def test_two_functions_of_one_name_get_their_own_games():
    def valuing(sign):
        return jc.Evaluation(lambda _, position: sign * jnp.bitwise_count(position.them), None)

    weights = [valuing(np.uint8(0)), valuing(np.uint8(1))]
    grid = {"a": "complete", "b": "complete", "depth": 1, "games": 2, "weights_a": weights}
    one, other = (cell.matchup for cell in as_grid(grid).cells)
    assert one.key != other.key


def test_a_design_resumes(tmp_path, played):
    settings = {"depth": 0, "search_games": 20_000, "games": 2000, "level_games": 0}

    def interrupt(games):
        if games > 10_000:
            raise KeyboardInterrupt

    whole = jc.design(9, "hub:9", **settings)
    with pytest.raises(KeyboardInterrupt):
        jc.design(9, "hub:9", folder=tmp_path, progress=interrupt, **settings)
    played.clear()
    resumed = jc.design(9, "hub:9", folder=tmp_path, **settings)
    assert (resumed.network.edges, resumed.matches) == (whole.network.edges, whole.matches)
    assert resumed.search_games == whole.search_games
    assert sum(played) < 14_000


def test_a_cluster_without_dask_leaves_no_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    (tmp_path / "grid.toml").write_text('a = "hub:3"\nb = "hub:4"\n')
    files = [str(tmp_path / "grid.toml"), "--out", str(tmp_path / "out")]
    assert run(["sweep", *files, "--scheduler", "tcp://127.0.0.1:0"]) == 2
    assert "needs Dask" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_cluster_without_workers_says_so(monkeypatch, caplog):
    monkeypatch.setattr(cluster, "_SECONDS_TO_FIRST_WARNING", 0)
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(
        n_workers=0, processes=False, scheduler_kwargs={"dashboard": False}, **on_loopback
    ) as empty:
        tasks = cluster._tasks

        def start_a_worker(*args):
            empty.scale(1)
            return tasks(*args)

        monkeypatch.setattr(cluster, "_tasks", start_a_worker)
        assert jc.sweep(SMALL, client=empty.scheduler_address) == jc.sweep(SMALL)
    assert caplog.text.count("has had no workers") == 1


@pytest.mark.parametrize("grid", [[1], None, 3])
def test_a_grid_of_the_wrong_type_is_refused(grid):
    with pytest.raises(jc.InputError, match="a TOML file or a dictionary"):
        jc.sweep(grid)
