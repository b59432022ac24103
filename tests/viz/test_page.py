"""The replay page, in real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import jaxcheckers as jc
from jaxcheckers.game.diagram import as_diagram

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PLAYER = '<script>document.title = "ran"</script> "$title" &amp;'

# White's hub stands on 18, and falls to Black's second move.
GAME = jc.Transcript(
    ("11-15", "22-18", "15x22", "25x18"),
    as_diagram(
        {
            "turn": "black",
            "black": {
                "men": {v + 1: v for v in range(12)},
                "edges": [[v, v + 1] for v in range(11)],
            },
            "white": {
                "men": {v + 21: v for v in range(12)},
                "edges": [[0, 4], *([1, v] for v in range(12) if v != 1)],
            },
        }
    ),
    tags={"Event": "</title><script>", "Black": PLAYER},
    names=(["<script>", "</svg>", *"cdefghijkl"], range(12)),
)

pytestmark = pytest.mark.skipif(
    not CHROMIUM and "CI" not in os.environ, reason="Chromium is not on the PATH"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, tmp_path):
    """The page of the game. Afterwards, the console must be clean and nothing fetched."""
    jc.write_replay(path := tmp_path / "game.html", GAME)
    page, messages, requests = browser.new_page(), [], []
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", lambda error: messages.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert (messages, requests) == ([], [path.as_uri()])


def pieces(page, kind):
    return page.locator(f'#board use[href="#jc-{kind}"]:visible').count()


def test_stepping_changes_the_board(page):
    board, status = page.locator("#board"), page.locator("#status")
    start = board.screenshot()
    page.keyboard.press("ArrowRight")
    assert status.inner_text() == "1. 11-15 · White to move"
    assert board.screenshot() != start
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert board.screenshot() == start
    assert (pieces(page, "white-mobile"), pieces(page, "white")) == (12, 0)

    page.locator("#slider").fill("3")
    assert (pieces(page, "white-mobile"), pieces(page, "white")) == (2, 9)
    assert page.locator("#white").inner_text() == "2 of 11 connected"
    assert page.locator("[aria-current]").inner_text() == "15x22"
    page.keyboard.press("ArrowRight")  # The slider has the focus, and must not step a second time.
    page.keyboard.press("ArrowLeft")
    assert page.locator("#slider").input_value() == "3"

    page.get_by_role("button", name="22-18").click()
    page.get_by_role("button", name="Next move").click()
    page.get_by_role("button", name="Play").click()
    expect(status).to_contain_text("25x18")
    assert (pieces(page, "black-mobile"), pieces(page, "black")) == (10, 1)


def test_the_animation_shows_one_frame_at_a_time(browser, tmp_path):
    jc.write_replay(path := tmp_path / "game.svg", GAME)
    page = browser.new_page()
    page.goto(path.as_uri())
    page.evaluate("document.documentElement.pauseAnimations()")
    for seconds, heading in (0.1, "Start"), (2.4, "2. 15x22"), (6, "Black to move"), (7.1, "Start"):
        page.evaluate(f"document.documentElement.setCurrentTime({seconds})")
        expect(page.locator("g:has(> animate):visible > text").first).to_have_text(heading)
        expect(page.locator("g:has(> animate):visible")).to_have_count(1)


def test_names_stay_text(page):
    assert page.title() == "</title><script>"
    assert page.locator("script").count() == 1
    assert PLAYER in page.locator(".player").first.text_content()
    assert {"<script>", "</svg>"} < set(page.locator("#board text:visible").all_text_contents())


@pytest.mark.parametrize(("width", "height"), [(320, 700), (1280, 720)])
def test_the_board_and_its_controls_fit_the_screen(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#board").bounding_box()["width"] > 280
    controls = page.locator("nav").bounding_box()
    assert controls["y"] + controls["height"] <= height
