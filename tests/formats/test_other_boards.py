"""FEN, PDN, positions and placed networks on the boards of 6, 10 and 12."""

import dataclasses
import json

import networkx as nx
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.formats.pdn import to_pdn
from jaxcheckers.game.diagram import start_diagram
from tests import reference
from tests.viz.games import random_game


def test_a_fen_is_read_on_the_board_that_is_given():
    fen = "W:W7,K72:B66,K67"
    assert jc.write_fen(jc.read_fen(fen, board=12)) == fen
    with pytest.raises(jc.InputError, match=r"1 to 50.* board of 10"):
        jc.read_fen(fen, board=10)
    with pytest.raises(jc.InputError, match="7 pieces in the FEN: 6 is the most"):
        jc.read_fen("B:W18:B1-7", board=6)


def test_a_position_keeps_its_own_board(tmp_path):
    side = {"men": {}, "edges": []}
    position = {"turn": "black", "black": side, "white": side}
    (path := tmp_path / "two.jsonl").write_text(json.dumps([position, position | {"board": 6}]))
    assert [diagram.board for diagram in jc.read_positions(path, board=10)] == [10, 6]


def test_games_of_every_board_share_a_file(tmp_path):
    games = [
        random_game(seed, size=reference.Size(board))[0]
        for seed in range(4)
        for board in (6, 8, 10, 12)
    ]
    games += [
        jc.Transcript(("16-21", "31-26"), start_diagram(10)),
        jc.Transcript(("13-19",), start_diagram(12, 13), names=(["Ada"], ["Bo Berg"])),
    ]
    jc.write_pdn(path := tmp_path / "games.pdn", games)
    assert jc.read_pdn(path) == games


def test_a_secret_is_saved_as_version_2(tmp_path):
    for board in 6, 8:
        start = start_diagram(board)
        white = dataclasses.replace(start.white, variant=jc.Variant(secret=True))
        text = to_pdn(game := jc.Transcript((), dataclasses.replace(start, white=white)))
        assert '[NetworkCheckers "2"]' in text
        assert '[WhiteSecret "True"]' in text
    (path := tmp_path / "game.pdn").write_text(text)
    assert jc.read_pdn(path) == [game]


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        ('[GameType "20,W,10,10,N2,0"] 1. 32-28', "other_game", "GameType"),
        ('[Board "10"] 1. 33-28', "other_game", "past 32"),
        ('[BoardSize "10"] 1. 16-21', "other_game", "BoardSize"),
        ('[NetworkCheckers "2"] [BoardSize "9"] 1. 16-21', "set_up", "6, 8, 10 or 12"),
        ('[NetworkCheckers "2"] [BoardSize "10"] 1. 16-51', "illegal", "1 to 50"),
        ('[NetworkCheckers "2"] [BoardSize "10"] 1. 33-28', "illegal", "no piece on square 33"),
        ('[NetworkCheckers "2"] [BoardSize "10"] 1. 16-22', "illegal", "cannot go there"),
    ],
)
def test_a_bad_game_is_called_what_it_is(tmp_path, text, kind, reason):
    (path := tmp_path / "game.pdn").write_text(f"{text} *")
    (error,) = jc.check(path).errors
    assert error.kind == kind
    assert reason in error.reason


@pytest.mark.parametrize("board", [6, 8, 10, 12])
def test_a_placed_network_keeps_its_board(tmp_path, board):
    network = jc.as_network(nx.path_graph(3), [6, 1, 4], board=board)
    jc.write_network(network, path := tmp_path / "placed.json")
    again = jc.as_network(path)
    assert (again.board, again.placement) == (board, (6, 1, 4))
    assert json.loads(path.read_text())["version"] == (1 if board == 8 else 2)


def test_squares_with_no_board_are_on_the_board_of_8(tmp_path):
    nodes = [{"id": "a", "square": 1}, {"id": "b", "square": 13}]
    (path := tmp_path / "placed.json").write_text(json.dumps({"nodes": nodes, "edges": []}))
    with pytest.raises(jc.InputError, match="from 1 to 12"):
        jc.as_network(path)


def test_perft_and_analyse_take_a_board(capsys):
    game = reference.Game.of(
        {
            "turn": "black",
            "black": {"men": {n + 1: n for n in range(4)}, "kings": {}, "edges": []},
            "white": {"men": {18 - n: n for n in range(4)}, "kings": {}, "edges": []},
        },
        ties="all",
        size=reference.Size(6),
    )
    nodes = sum(len(game.after(hop).hops()) for hop in game.hops())
    assert run(["perft", "2", "--board", "6", "--pieces", "4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["nodes"] == nodes

    assert run(["analyse", "B:W14:B11", "--board", "6", "--depth", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["value"] == "win in 1"
