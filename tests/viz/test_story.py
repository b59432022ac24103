"""The words of a replay: labels, events and endings."""

import dataclasses
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jaxcheckers as jc
from jaxcheckers.game.diagram import as_diagram, start_diagram
from jaxcheckers.viz.animation import to_animation
from jaxcheckers.viz.replay import to_html
from jaxcheckers.viz.scene import cell
from jaxcheckers.viz.story import story_of
from jaxcheckers.viz.words import short_labels
from tests.viz.games import HUB_FALLS, RELAYS, thirty_a_side

# Black takes White's last piece.
WON = jc.Transcript(("9x18",), jc.read_fen("B:W14:B9"))


def test_labels_keep_what_tells_names_apart():
    assert short_labels(RELAYS) == [*(f"R{n}" for n in range(1, 10)), "Hea", "HO", "Dep"]
    assert short_labels(["Relay 1", "Router 1", "R1", "7"]) == ["Re1", "Ro1", "R1", "7"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text("aAß 12-\0東", max_size=7) | st.text(), min_size=1, max_size=30))
def test_labels_are_short_and_differ_whatever_the_order(names):
    labels = short_labels(names)
    assert len(set(labels)) == len(names)
    assert all(1 <= len(label) <= 3 for label in labels)
    turned = zip(names[::-1], short_labels(names[::-1]), strict=True)
    assert set(turned) == set(zip(names, labels, strict=True))


@pytest.mark.parametrize("board", [6, 8, 10, 12])
def test_squares_are_numbered_along_the_dark_cells(board):
    dark = [(x, y) for y in range(board) for x in range(board) if (x + y) % 2]
    assert [cell(square, board) for square in range(1, len(dark) + 1)] == dark


def test_captures_are_told():
    story = story_of(HUB_FALLS)
    assert [frame.text for frame in story.frames[2:]] == [
        "White moves Relay station 2 from square 22 to 18.",
        "Black takes Relay station 2, and cuts off 9 pieces."
        " White's main group falls from 12 to 2.",
        "White takes Head office, and cuts off Depot. Black's main group falls from 12 to 10.",
    ]
    assert story.heaviest_blow == (3, 1)


def test_vertices_that_are_not_in_play_claim_no_label():
    start = start_diagram(8, 3)
    black = dataclasses.replace(start.black, edges=[(0, 1)], variant=jc.Variant(secret=True))
    game = jc.Transcript((), dataclasses.replace(start, black=black), names=("123", "123"))
    assert story_of(game).labels == [["1", "2", "3"], ["", "", ""]]
    assert "links are secret" in to_html(game)


def test_link_actions_and_takeovers_are_told():
    start = {
        "turn": "black",
        "black": {"men": {9: 0, 10: 1, 1: 2}, "edges": [[0, 1]], "spare_links": 1},
        "white": {"men": {17: 0, 22: 1, 30: 2}, "edges": [[0, 1]], "cuts": 1},
    }
    game = jc.Transcript(("lay:1-2", "1-5", "cut:0-1"), as_diagram(start))
    assert [frame.summary for frame in story_of(game).frames[1:]] == [
        "lays a link between piece 1 and piece 2, and connects its own piece 2",
        "",
        "cuts the link between piece 0 and piece 1, and cuts off piece 0",
    ]
    start["white"] = {
        "men": {14: 0, 29: 1, 30: 2, 31: 3, 32: 4},
        "edges": [[0, 1], [0, 2], [3, 4]],
    }
    assert story_of(jc.Transcript(("9x18",), as_diagram(start))).frames[1].text == (
        "Black takes piece 0, and cuts off 2 pieces."
        " Another group, of 2, is now White's main group."
    )


@pytest.mark.parametrize(
    ("game", "result", "verdict", "words"),
    [
        (WON, "1-0", "Black won", "White has no pieces"),
        (WON, "*", "Black won", "White has no pieces"),
        (HUB_FALLS, "0-1", "White won", "resigns"),
        (HUB_FALLS, "1/2-1/2", "Drawn", "agreement"),
        (HUB_FALLS, "*", "Unfinished", "Black to move"),
    ],
)
def test_a_game_ends_on_its_result(game, result, verdict, words):
    ending = story_of(dataclasses.replace(game, result=result)).ending
    assert (ending.verdict, ending.warnings) == (verdict, ())
    assert words in ending.text


def test_the_board_overrules_a_result():
    drawn = jc.Transcript(("11-15",), rules=jc.Rules(quiet_limit=1), result="1-0")
    ending = story_of(drawn).ending
    assert ending[:2] == ("Drawn", "Drawn after 1 ply with no capture.")
    assert "contradicts the board" in ending.warnings[0]


def test_an_animation_is_xml_whatever_the_names():
    names = ["<b>&", "\0\x1b\ud800\uffff", "\u202e\x85", "]]>", *"efghijkl"]
    drawn = to_animation(story_of(dataclasses.replace(HUB_FALLS, names=(names, names))))
    root = ET.fromstring(drawn.encode())
    assert not root.findall(".//{*}b")
    assert "".join(root.itertext()).replace("\n", "").isprintable()
    assert ET.fromstring(to_animation(thirty_a_side())).get("width") == "720"
