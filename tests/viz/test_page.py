"""The replay page, in real Chromium."""

import dataclasses
import itertools
import math
import os
import pathlib
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.viz import pages, replay
from jaxcheckers.viz.story import story_of
from tests import reference
from tests.support import VARIANTS
from tests.viz.games import HUB_FALLS, THIRTY, random_game, thirty_a_side

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
DESKTOP, UPRIGHT, SIDEWAYS = (1280, 720), (375, 667), (667, 375)
COLOURS = ("black", "white")

pytestmark = pytest.mark.skipif(
    not CHROMIUM and "CI" not in os.environ, reason="Chromium is not on the PATH"
)


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_page()
        browser.close()


@pytest.fixture(scope="module")
def veto_and_range():
    """From `replay random:14 hub:20 --depth 2 --control-a veto --link-range-b 3 --game 4`."""
    (game,) = jc.read_pdn(pathlib.Path(__file__).with_name("veto_and_range.pdn"))
    return game


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a game, a story or some HTML. The console must stay clean, and nothing be fetched."""
    messages, requests, opened = [], [], []
    listeners = {
        "console": lambda message: messages.append(message.text),
        "pageerror": lambda error: messages.append(error),
        "request": lambda request: requests.append(request.url.partition("#")[0]),
    }

    def visit(game, screen=DESKTOP, anchor=""):
        if isinstance(game, jc.Transcript):
            game = replay.to_html(game)
        elif not isinstance(game, str):
            game = pages.page("A game", replay.fragment(game, alone=True), replay.ASSETS)
        path = tmp_path / f"game-{len(opened)}.html"
        path.write_text(game, "utf-8")
        opened.append(path.as_uri())
        tab.set_viewport_size(dict(zip(["width", "height"], screen, strict=True)))
        tab.goto(path.as_uri() + anchor)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert (messages, requests) == ([], opened)


@pytest.fixture
def visit_pdn(visit, tmp_path):
    """Opens the page that the command makes of a game file."""

    def visit_pdn(text):
        source, page = tmp_path / "club.pdn", tmp_path / "club.html"
        source.write_text(text)
        assert run(["replay", str(source), "--out", str(page), "--overwrite"]) == 0
        return visit(page.read_text("utf-8"))

    return visit_pdn


def words(page, selector):
    return " ".join(page.locator(selector).inner_text().split())


def count(page, selector):
    return page.locator(selector).count()


def is_in_view(page, selector):
    """Whether all of an element is on the screen, with nothing over its top, middle or bottom."""
    return page.locator(selector).evaluate(
        """element => {
          const { left, right, top, bottom } = element.getBoundingClientRect();
          const heights = [top + 2, (top + bottom) / 2, bottom - 2];
          return left >= 0 && right <= innerWidth && heights.every(
            (y) => element.contains(document.elementFromPoint((left + right) / 2, y)));
        }"""
    )


def test_every_control_steps(visit):
    page = visit(HUB_FALLS)
    slider, start = page.locator("input"), page.locator(".board").inner_html()
    page.keyboard.press("ArrowRight")
    assert page.locator(".board").inner_html() != start
    assert slider.get_attribute("aria-valuetext") == "Move 1, Black: 11-15"
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert page.locator(".board").inner_html() == start

    slider.fill("3")
    assert words(page, ".player [data-slot=white]") == "2 of 11 connected"
    page.keyboard.press("ArrowLeft")  # The slider has the focus, and must not step a second time.
    assert slider.input_value() == "2"
    page.locator(".chart circle.black").click()
    assert slider.input_value() == "4"
    page.locator(".tick").first.click()
    assert slider.input_value() == "0"

    page.get_by_role("button", name="11-15").click()
    page.get_by_role("button", name="Next move").click()
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".telling")).to_contain_text("25x18")


def test_thirty_pieces_can_be_told_apart(visit):
    page = visit(thirty_a_side())
    labels = page.locator(".board [data-piece^=black] text")
    assert len(set(labels.all_text_contents())) == 30
    assert max(labels.evaluate_all("all => all.map(text => text.getBBox().width)")) <= 44
    assert sorted(page.locator(".rosters .black bdi").all_text_contents()) == sorted(THIRTY)

    entry = page.locator(".rosters .white button", has_text="Router 3")
    entry.click()
    page.keyboard.press("End")
    assert page.locator(".found").text_content() == entry.locator("b").text_content()
    assert page.locator(".found").get_attribute("data-piece") == f"white-{THIRTY.index('Router 3')}"
    assert page.locator(".traced").get_attribute("d").count("Q") == 3
    page.locator(f".board [data-piece=black-{THIRTY.index('Newark')}]").click()
    assert words(page, ".name-tag").startswith("Newark: ")


def test_events_are_named_and_marked(visit, veto_and_range):
    page = visit(veto_and_range, anchor="#move-9-white")
    assert "stretches 5 links out of range, and cuts off 5 of its own" in words(page, ".telling")
    assert "White's main group falls from 10 to 5." in words(page, ".telling")
    assert count(page, ".board [data-standing=stray]") == 2
    page.keyboard.press("n")
    page.keyboard.press("n")
    assert "Move 11, Black" in words(page, ".telling")
    assert "takes its own piece 2" in words(page, ".sheet [aria-current]")
    page.wait_for_url(re.compile("#move-11-black$"))
    page.keyboard.press("p")
    assert "Move 10, Black" in words(page, ".telling")
    assert all(mark in words(page, ".key") for mark in ("out of range", "squares", "veto"))


READ_EVERY_FRAME = """() => [...document.querySelectorAll("template")].map((_, index) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const frame = {
    pieces: Object.fromEntries(
      all(".board [data-piece]").map(({ dataset }) => [dataset.piece, dataset.standing])),
    rings: ["left", "joined"].map((ring) => all(`.board [href="#jc-${ring}"]`).length),
    strengths: all(".player [data-slot]").map((slot) => slot.textContent),
    text: all(".telling")[0].textContent,
    listed: all(".sheet [aria-current][data-event]").length > 0,
    charted: all(`.chart [data-frame="${index}"]`).length > 0,
  };
  all("[data-step=ArrowRight]")[0].click();
  return frame;
})"""


def main_group(game, side):
    return {game.board[square][1] for square in game.largest(side)}


def assert_frame_tells(frame, before, after):
    pieces, rings, is_event = {}, [0, 0], False
    for side, colour in enumerate(COLOURS):
        living, old, new = after.squares(side), main_group(before, side), main_group(after, side)
        taken = before.squares(side).keys() - living.keys()
        for vertex, square in living.items():
            outside = "stray" if square in after.mobile(side) else "cut-off"
            pieces[f"{colour}-{vertex}"] = "main" if vertex in new else outside
        pieces |= {f"{colour}-{vertex}": "taken" for vertex in taken}
        cut_off = old - new - taken
        rings = [rings[0] + len(cut_off), rings[1] + len(new - old)]
        relinked = before.sides[side].edges != after.sides[side].edges
        is_event |= bool(taken or old != new or relinked)

        assert re.match(
            f"{len(new)} of {len(living)} |{len(living)} piece", frame["strengths"][side]
        )
        assert "takes" in frame["text"] or not taken
        assert "link between" in frame["text"] or not relinked
        assert f"cuts off {len(cut_off)} " in frame["text"] or len(cut_off) < 2
        if "connected" in frame["strengths"][side] and len(old) != len(new):
            assert re.search(f"from {len(old)} to {len(new)}\\.|of {len(new)}, is", frame["text"])
    assert (frame["pieces"], frame["rings"]) == (pieces, rings)
    assert frame["listed"] == frame["charted"] == is_event


@pytest.mark.parametrize(
    ("board", "variants", "rules", "deeds"),
    [
        *((board, (), {}, ["takes", "cuts off"]) for board in (6, 8, 10, 12)),
        *(
            pytest.param(
                board, (*VARIANTS, "secret"), {}, ["takes", "lays"], marks=pytest.mark.slow
            )
            for board in (6, 10, 12)
        ),
        (8, VARIANTS, {}, ["takes its own", "stretches", "brings", "lays", "cuts the", "connects"]),
        *(
            pytest.param(8, (variant,), rules, ["takes"], marks=pytest.mark.slow)
            for variant in VARIANTS
            for rules in ({}, {"ties": "all", "min_component": 2})
        ),
    ],
)
def test_events_agree_with_the_reference(visit, board, variants, rules, deeds):
    told = ""
    for seed in range(3 if board == 12 else 8):
        game, stops = random_game(seed, variants, reference.Size(board), **rules)
        frames = visit(game).evaluate(READ_EVERY_FRAME)
        for frame, pair in zip(frames, itertools.pairwise([stops[0], *stops]), strict=True):
            assert_frame_tells(frame, *pair)
            told += frame["text"]
    assert [deed for deed in deeds if deed not in told] == []


def test_a_bad_record_says_where_it_stops(visit_pdn):
    page = visit_pdn('[Result "0-1"]\n1. 11-15 22-18 2. 9-13 0-1')
    assert words(page, ".summary") == "Cut short after 1 move."
    stop, claim = page.locator(".warning").all_inner_texts()
    assert "move 2 (9-13): Black must capture" in stop
    assert "0-1 (White won), which these moves do not reach" in claim
    page.keyboard.press("End")
    assert stop in words(page, ".telling")

    page = visit_pdn('[FEN "B:W14:B9"]\n1. 9x18 0-1')
    assert words(page, ".summary") == "Black won after 1 move."
    assert "contradicts the board" in words(page, ".warning")

    page = visit_pdn('[FEN "B:W6,7,14,15,32:B2"]\n1. 2x18 *')
    assert "ambiguous at move 1 (2x18)" in words(page, ".warning")

    page = visit_pdn("1. 9-20 22-18")
    assert words(page, ".summary") == "Cut short before the first move."


def test_plain_draughts_is_drawn_plainly(visit_pdn):
    tags = '[Event "?"] [Site "Glasgow"] [Date "1894.??.??"] [Round "3"] [Black "A"] [White "B"]'
    page = visit_pdn(f"{tags}\n1. 11-15 22-18 2. 15x22 1-0")
    assert page.title() == "A against B"
    assert words(page, ".summary") == "Black won after 2 moves. Glasgow · 1894 · Round 3"
    assert page.locator(".tick").all_text_contents() == ["start", "1", "2"]
    page.keyboard.press("End")
    assert count(page, ".board :is(.links, .lost, [data-piece] text)") == 0
    assert "Black won" in words(page, ".telling")
    assert "to move" not in words(page, ".telling")
    numbers = page.locator(".board [data-slot] > :last-child text")  # What is drawn last is on top.
    assert numbers.all_text_contents() == ["15", "22"]


@pytest.mark.parametrize("screen", [DESKTOP, UPRIGHT, SIDEWAYS, (320, 568)])
def test_the_board_and_its_controls_stay_in_view(visit, veto_and_range, screen):
    for game in veto_and_range, thirty_a_side():
        page = visit(game, screen)
        assert page.evaluate("document.documentElement.scrollWidth") <= screen[0]
        assert page.locator(".board").bounding_box()["width"] >= min(*screen, 375) - 100
        for chosen in None, ".sheet button", ".rosters button":
            if chosen:
                page.locator(chosen).last.click()
            assert is_in_view(page, ".board")
            assert is_in_view(page, "nav")


def test_the_list_and_the_focus_follow_the_keys(visit, veto_and_range):
    page = visit(veto_and_range)
    page.locator(".sheet button").first.click()
    for key in "End", "ArrowLeft", *["p"] * 7, "n":
        page.keyboard.press(key)
        assert is_in_view(page, ".sheet [aria-current]:focus")
        assert is_in_view(page, ".sheet thead")


def test_evaluations_are_shown_if_known(visit):
    assert count(visit(HUB_FALLS), ".values") == 0
    page = visit(dataclasses.replace(HUB_FALLS, values=(0.0, -1.26, math.inf, None)))
    assert count(page, ".values .chart") == 1
    for opinion in "Black thinks it is level", "1.3 pieces behind", "a forced win":
        page.keyboard.press("ArrowRight")
        assert opinion in words(page, ".telling")


def test_names_stay_text(visit):
    player = '<script>document.title = "ran"</script> "{{ title }}" &amp;'
    names = ["<script>", '"></template></svg><img src=x>', "a\0\x1b\u202eb", *"defghijkl"]
    tags = {"Event": "</title><script>", "Black": player, "Site": "<img src=x>\0"}
    page = visit(
        dataclasses.replace(HUB_FALLS, names=(names, names), tags=tags), anchor="#move-2-black"
    )
    assert page.title() == "</title><script>"
    assert (count(page, "script"), count(page, "img")) == (1, 0)
    assert page.locator(".who").first.text_content() == player
    assert f"takes {names[1]}," in words(page, ".telling")
    assert page.locator("main").text_content().replace("\n", "").isprintable()


def test_replays_inside_a_page_keep_to_themselves(visit):
    story = story_of(HUB_FALLS)
    body = replay.fragment(story) + replay.fragment(story, opens_at=3)
    page = visit(pages.page("A report", body, replay.ASSETS))
    page.keyboard.press("ArrowRight")
    page.locator(".board").first.click()
    page.keyboard.press("ArrowRight")
    assert [slider.input_value() for slider in page.locator("input").all()] == ["1", "3"]
    assert count(page, "h1") == 0


@pytest.mark.slow
def test_the_animation_shows_one_frame_at_a_time(tab, tmp_path):
    jc.write_replay(path := tmp_path / "game.svg", HUB_FALLS)
    tab.goto(path.as_uri())
    tab.evaluate("document.documentElement.pauseAnimations()")
    slides = {0.1: "Start", 2.4: "Black takes Relay station 2", 8: "Unfinished", 12.2: "Start"}
    for seconds, caption in slides.items():
        tab.evaluate(f"document.documentElement.setCurrentTime({seconds})")
        expect(tab.locator("g:has(> animate):visible")).to_contain_text(caption)
