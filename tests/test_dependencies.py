"""Each library that the package needs, put to use once.

`.ci/run` also runs this file with the oldest and the newest versions that pyproject.toml allows.
"""

import json

import jax
import networkx as nx
import openpyxl
import pytest
from pyarrow import parquet

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.env import aec
from tests.support import cases

LINKS = [("Zoë", "Ann"), ("Ann", "Bo"), ("Bo", "Cy")]


def test_a_match_plays_the_games_of_the_first_release(capsys):
    assert run(["match", "random:20", "hub:20", "--depth", "2", "--games", "200", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [result[key] for key in ("wins", "draws", "losses", "plies")] == [43, 111, 46, 25651]
    assert run(["match", "hub:1", "hub:1", "--games", "1e5"]) == 2
    assert "--games" in capsys.readouterr().err


def test_a_sweep_writes_its_records_and_its_plot(tmp_path):
    grid = {"a": ["random:20", "hub:11"], "b": "hub:20", "depth": 2, "games": 20}
    results = jc.sweep(grid, tmp_path / "out", records=True)
    scores = parquet.read_table(tmp_path / "out/games.parquet")["score"].to_pylist()
    assert sum(scores) == pytest.approx(sum(20 * result.score for result in results))
    assert (tmp_path / "out/score.png").read_bytes().startswith(b"\x89PNG")


def test_learning_moves_the_weights():
    (weights,) = jc.learn("random:20", games=2, learners=1, depth=1).weights
    assert weights["men"] != 1
    assert weights["rank"] == pytest.approx(0.01)


def write_excel(path):
    book = openpyxl.Workbook()
    for row in [("source", "target"), *LINKS]:
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("n.json", lambda path: jc.write_network(nx.Graph(LINKS), path)),
        ("n.graphml", lambda path: nx.write_graphml(nx.Graph(LINKS), path)),
        ("n.dot", lambda path: path.write_text('graph { "Zoë" -- Ann -- Bo -- Cy }', "utf-8")),
        ("n.csv", lambda path: path.write_text("Zoë,Ann\nAnn,Bo\nBo,Cy\n", "utf-16")),
        ("n.xlsx", write_excel),
    ],
)
def test_a_network_file_is_read(name, write, tmp_path):
    write(tmp_path / name)
    network = jc.as_network(tmp_path / name)
    found = {frozenset(edge) for edge in network.edges}
    assert found == set(map(frozenset, LINKS))


def test_a_table_is_rated():
    assert jc.rate(**cases("near_ties.json")).nash_score.max() == pytest.approx(0.5)


def test_the_adapter_plays_and_a_page_is_written(tmp_path):
    env = aec.env("hub:11", "hub:11")
    env.reset(seed=0)
    env.step(env.action_space("player_0").sample(env.last()[0]["action_mask"]))
    assert jax.device_get(env.game.ply) == 1
    jc.write_replay(tmp_path / "game.html", jc.Transcript())
    assert "<svg" in (tmp_path / "game.html").read_text("utf-8")
