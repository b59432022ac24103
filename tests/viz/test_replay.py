"""A match's games played again, policies in a match, and pictures of positions."""

import json
import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import jax
import jax.numpy as jnp
import networkx as nx
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.viz.replay import to_html
from tests.support import ROOT, states_of

SVG = "{http://www.w3.org/2000/svg}"
POSITION = {
    "turn": "black",
    "black": {"men": {9: 0, 12: 4}, "kings": {1: 7}, "edges": [[0, 7], [0, 5]]},
    "white": {"men": {14: 2, 30: 3}, "kings": {}, "edges": [[2, 3]]},
}


def nth_legal(n, key, state):
    """A policy that leans towards the first legal actions, or the last."""
    noise = jax.random.uniform(key, state.legal_action_mask.shape)
    lean = n * jnp.linspace(0, 1, len(noise))
    return jnp.argmax(jnp.where(state.legal_action_mask, noise + lean, -99))


def assert_replays(tmp_path, a, b, **settings):
    records = jc.match(a, b, games=400, records=True, **settings).records
    indices = [*range(10), 77, 398, 399]
    games = jc.match_games(a, b, indices, **settings)
    for i, game in zip(indices, games, strict=True):
        assert (1 - game.score if i % 2 else game.score) == records.score[i]
        assert game.plies == records.plies[i]
        assert len(game.moves) - game.plies == records.links_laid[i].sum()
        assert sum(move.startswith("cut") for move in game.moves) == records.links_cut[i].sum()
    jc.write_pdn(tmp_path / "match.pdn", games)
    assert jc.read_pdn(tmp_path / "match.pdn") == games


EVERY_VARIANT = {"control_a": "veto", "link_range_b": 3, "spare_links": 2, "cuts": 2}
POLICY = jax.tree_util.Partial(nth_legal, np.float32(2))


@pytest.mark.parametrize(
    "settings",
    [
        {"depth": 3, "depth_b": 1, "seed": 4},
        {"depth": 0, "policy_b": POLICY},
        *(
            pytest.param(settings, marks=pytest.mark.slow)
            for settings in (
                {"depth": 0},
                {"depth": 1, "weights_a": {"men": 1, "rank": -1}},
                {"depth": 2, "ties": "all", "min_component": 2, "quiet_limit": 9},
                {"depth": 2, "depth_a": 0, **EVERY_VARIANT},
                {"depth": 2, "policy_a": POLICY, **EVERY_VARIANT},
                {"policy": POLICY},
            )
        ),
    ],
)
def test_game_i_replays_to_its_record(tmp_path, settings):
    assert_replays(tmp_path, "random:9", "hub:14@back", **settings)


def test_vertices_keep_the_users_names_and_squares():
    path = nx.path_graph(map(chr, range(ord("a"), ord("m"))))
    placed = jc.as_network(path, placement=range(12, 0, -1))
    games = jc.match_games(placed, "hub:11", [6, 7], depth=3, depth_b=1)
    for side, (game, colour) in enumerate(zip(games, ["black", "white"], strict=True)):
        army, names = getattr(game.start, colour), [ord(n) - ord("a") for n in game.names[side]]
        assert names != sorted(names)
        assert {abs(names[a] - names[b]) for a, b in army.edges} == {1}
        homes = {names[v]: 33 - square if side else square for square, v in army.men.items()}
        assert homes == {vertex: 12 - vertex for vertex in range(12)}


def test_a_policy_plays_its_side_whatever_the_batch():
    def result(lean, **hardware):
        policy = jax.tree_util.Partial(nth_legal, np.float32(lean))
        return jc.match("random:9", "hub:14", depth=0, policy_b=policy, games=4000, **hardware)

    at_random = jc.match("random:9", "hub:14", depth=0, games=4000)
    assert abs(result(0).score - at_random.score) < 5 * at_random.stderr
    assert result(9) == result(9, workers=1) != result(0)


def test_a_bad_policy_stops_the_match():
    def match(policy):
        return jc.match("random:9", "hub:14", depth=0, policy_b=policy, games=10)

    with pytest.raises(jc.InputError, match="policy of B chose an illegal action in game 0"):
        match(jax.tree_util.Partial(nth_legal, np.float32(-1e9)))
    with pytest.raises(jc.InputError, match="one whole number"):
        match(lambda key, state: state.legal_action_mask)
    with pytest.raises(jc.InputError, match="a policy is a function"):
        match("greedy")


def test_a_position_prints_itself():
    assert str(jc.from_position(POSITION)).splitlines() == [
        " 1 |       B7        .         .         .  | 4",
        " 5 |  .         .         .         .       | 8",
        " 9 |       b0        .         .        (b4)| 12",
        "13 |  .         w2        .         .       | 16",
        "17 |       .         .         .         .  | 20",
        "21 |  .         .         .         .       | 24",
        "25 |       .         .         .         .  | 28",
        "29 |  .         w3        .         .       | 32",
        "Black to move. Capitals are kings; pieces in brackets are cut off.",
        "Black: largest component 2; links 0-7",
        "White: largest component 2; all pairs linked",
    ]


def test_a_position_draws_itself():
    state = jc.from_position(POSITION)
    assert state._repr_svg_() == state.diagram()._repr_svg_()
    groups = ET.fromstring(state.to_svg()).iterfind(".//*[@data-piece]")
    assert {
        (use.get("href"), g.get("transform")) for g in groups for use in g.iter(SVG + "use")
    } == {
        ("#jc-black-main", "translate(90 30)"),
        ("#jc-crown", "translate(90 30)"),
        ("#jc-black-main", "translate(90 150)"),
        ("#jc-black-cut-off", "translate(450 150)"),
        ("#jc-white-main", "translate(150 210)"),
        ("#jc-white-main", "translate(150 450)"),
    }
    assert states_of([POSITION] * 20).to_svg().count("Black to move") == 8


@pytest.mark.slow
@pytest.mark.parametrize("page", ["environment", "game-files", "replay"])
def test_the_manuals_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert capsys.readouterr().out or list(tmp_path.iterdir())


def test_replay_on_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    match = "replay random:9 hub:14 --depth-b 1 --seed 4 --game 5"
    games = jc.match_games("random:9", "hub:14", [5, 6, 7], depth_b=1, seed=4)
    assert run([*match.split(), "--count", "3", "--out", "some.pdn"]) == 0
    assert jc.read_pdn("some.pdn") == games

    assert run(match.split()) == 0
    capsys.readouterr()
    assert run(["replay", "some.pdn", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["games"][0]["plies"] == games[0].plies
    assert (tmp_path / "game-1.html").read_text("utf-8") == to_html(replace(games[0], values=()))
    assert (tmp_path / "game-5.html").read_text("utf-8") == to_html(games[0])

    assert run(["replay", "some.pdn", "--game", "2", "--out", "loop.svg"]) == 0
    assert len(list(ET.parse("loop.svg").iter(SVG + "animate"))) == games[1].plies + 2

    (tmp_path / "bad.pdn").write_text("11-15 22-18 9-13")
    assert run(["replay", "bad.pdn", "--overwrite"]) == 0
    out, err = capsys.readouterr()
    assert "Cut short, 2 plies" in out
    assert "must capture" in err

    for line, cause in [
        (match, "already exists"),
        ("replay some.pdn --game 4", "1 to 3"),
        ("replay some.pdn --game 0", "from 1"),
        ("replay some.pdn --game 2 --depth 2", "--depth is for a match"),
        ("replay some.pdn --game 2 --count 2", "--out FILE.pdn"),
        ("replay some.pdn --out game.gif", ".html"),
        ("replay hub:3 hub:3 --games 10 --game 10", "0 to 9"),
    ]:
        assert run(line.split()) == 2
        assert cause in capsys.readouterr().err
