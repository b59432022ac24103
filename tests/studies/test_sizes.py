"""Sweeps and tournaments of networks that do not have twelve vertices."""

import csv
import json

import networkx as nx
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.studies.sweep.grid import as_grid
from jaxcheckers.studies.tournament.entry import RoundRobin

QUICK = {"depth": 0, "games": 200}


def sizes(matchups):
    return [(m.board, m.a.network.size, m.b.network.size) for m in matchups]


def cells(**grid):
    return [cell.matchup for cell in as_grid(grid).cells]


def test_a_cell_takes_the_size_of_its_own_largest_graph_or_a_full_home():
    graphs = [nx.path_graph(n) for n in (5, 15, 21)]
    assert sizes(cells(a=graphs, b=nx.path_graph(7))) == [(8, 7, 7), (10, 15, 15), (12, 21, 21)]
    assert sizes(cells(a="hub:5", b="hub:5", board=[6, 10])) == [(6, 6, 6), (10, 20, 20)]
    assert sizes(cells(a="hub:5", b="hub:5", pieces=[4, 13])) == [(8, 4, 4), (10, 13, 13)]


def test_links_go_as_far_as_the_pieces_allow():
    grid = {"a": "random:{links}", "b": "hub:{links}", "links": "0..435 by 145"}
    assert [m.a.network.links for m in cells(**grid, pieces=30)] == [0, 145, 290, 435]
    with pytest.raises(jc.InputError, match="random:145 must be from 0 to 66 on 12 vertices"):
        cells(**grid)


@pytest.mark.slow
def test_a_sweep_across_sizes_gives_each_cell_its_match(tmp_path, capsys):
    text = 'a = "hub:4"\nb = "random:4"\nboard = [6, 10]\npieces = 4\ndepth = 0\ngames = 200'
    (tmp_path / "grid.toml").write_text(text)
    assert run(["sweep", str(tmp_path / "grid.toml"), "--out", str(tmp_path / "out")]) == 0
    assert "4 pieces a side, on the board of 10" in capsys.readouterr().out
    rows = list(csv.DictReader((tmp_path / "out/results.csv").read_text().splitlines()))
    assert [row["board"] for row in rows] == ["6", "10"]
    for row in rows:
        own = {name: int(row[name]) for name in ("board", "pieces", "seed")}
        assert jc.match("hub:4", "random:4", **own, **QUICK).plies == int(row["plies"])


def test_a_match_says_its_size_and_what_was_filled_up(tmp_path, capsys):
    (tmp_path / "path.csv").write_text("source,target\nAda,Bo\nBo,Cy\n")
    flags = "hub:4 --board 6 --pieces 4 --depth 0 --games 20 --no-vary-openings"
    assert run(["match", str(tmp_path / "path.csv"), *flags.split()]) == 0
    printed = capsys.readouterr().out
    assert "path.csv (filled up to 4 with 1 unlinked vertex) at depth 0\n" in printed
    assert "4 pieces a side, on the board of 6\n" in printed


def test_the_largest_graph_sets_the_size_of_every_match_of_a_tournament():
    field = ["hub:8", "complete", nx.path_graph(5), nx.path_graph(14)]
    assert set(sizes(RoundRobin.of(field).matchups)) == {(10, 14, 14)}


def test_a_tournaments_folder_keeps_its_size(tmp_path):
    field, settings = ["hub:4", "random:4", nx.path_graph(4)], QUICK | {"board": 6}
    first = jc.tournament(field[:2], tmp_path, pieces=4, **settings)
    assert json.loads((tmp_path / "manifest.json").read_text())["kept"] == {"pieces": 4}
    grown = jc.tournament([*field[:2], nx.path_graph(3)], tmp_path, **settings)
    assert grown.scores[0, 1] == first.scores[0, 1]
    assert {match.settings["pieces_a"] for match in grown.matches} == {4}
    with pytest.raises(jc.InputError, match="of 4 pieces a side, and graph has 5 vertices"):
        jc.tournament([*field, nx.path_graph(5)], tmp_path, **settings)
