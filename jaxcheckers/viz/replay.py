"""A game as a web page, or as a part of one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from jaxcheckers.formats.pdn import to_pdn
from jaxcheckers.game.board import BLACK, COLOURS, WHITE
from jaxcheckers.game.options import MAX_QUIET_LIMIT
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.support.errors import InputError, one_of, shown
from jaxcheckers.support.writing import PathLike, check_writable, write_text
from jaxcheckers.viz import charts, pages, svg
from jaxcheckers.viz.animation import to_animation
from jaxcheckers.viz.story import Frame, Story, story_of
from jaxcheckers.viz.words import SIDES, counted

ASSETS = ("replay.css", "replay.js")  # What a page that holds a `fragment` needs.


def fragment(story: Story, *, opens_at: int = 0, alone: bool = False) -> Markup:
    """The replay, for the body of a `pages.page` that has `ASSETS`.

    Args:
        story: The game, from `story_of`.
        opens_at: The frame that is shown first, and without scripts.
        alone: Whether it is the whole page. It then has a title, answers the keys wherever the
            focus is, and keeps its move in the page's address.
    """
    return pages.render(
        "replay.html",
        story=story,
        opens_at=opens_at,
        alone=alone,
        title=_title(story.game),
        tags=_known(story.game.tags),
        sides=SIDES,
        colours=COLOURS,
        rules=list(_rules(story)),
        rows=_score_sheet(story.frames),
        rosters=[_roster(story, side) for side in (BLACK, WHITE)],
        charts=charts,
        svg=svg,
    )


def to_html(game: Transcript) -> str:
    """The page of one game."""
    return pages.page(_title(game), fragment(story_of(game), alone=True), ASSETS)


_WRITERS = {
    ".html": to_html,
    ".htm": to_html,
    ".svg": lambda game: to_animation(story_of(game)),
    ".pdn": to_pdn,
}


def check_replay(path: PathLike, *, overwrite: bool = False) -> None:
    """Refuses a path that `write_replay` would refuse."""
    one_of("kind of file", Path(path).suffix.lower(), _WRITERS)
    check_writable(path, overwrite=overwrite)


def write_replay(path: PathLike, game: Transcript, *, overwrite: bool = False) -> None:
    """Saves a game as its name asks: a page (`.html`), an animation (`.svg`) or `.pdn`."""
    if not isinstance(game, Transcript):
        raise InputError(f"write_replay takes a path and then one Transcript, not {shown(game)}")
    check_replay(path, overwrite=overwrite)
    write_text(path, _WRITERS[Path(path).suffix.lower()](game), overwrite=overwrite)


def _known(tags: Mapping[str, str]) -> dict[str, str]:
    """The tags that say something. PDN writes `?` for what is unknown, in a date's parts too."""
    texts = {name: re.sub(r"(\.\?\?)+$", "", str(text).strip()) for name, text in tags.items()}
    return {name: text for name, text in texts.items() if text.strip("?.-* ")}


def _title(game: Transcript) -> str:
    tags = _known(game.tags)
    players = " against ".join(tags[side] for side in SIDES) if tags.keys() >= {*SIDES} else ""
    return tags.get("Event") or players or "Network checkers"


def _rules(story: Story) -> Iterator[str]:
    """The variants and options that a reader must know of, in plain words."""
    for side, view in zip(SIDES, story.frames[0].scene.sides, strict=True):
        variant = view.variant
        if view.is_complete and story.has_network:
            yield f"{side} starts with every pair of pieces linked, so those links are not drawn."
        if variant.control == "veto":
            yield (
                f"{side} plays by veto: all its pieces may move, but each must jump any piece"
                " outside its own group, even a friend."
            )
        if variant.link_range is not None:
            yield f"{side}'s links work over at most {counted(variant.link_range, 'square')}."
        if variant.spare_links:
            yield f"{side} may lay {counted(variant.spare_links, 'new link')}."
        if variant.cuts:
            yield f"{side} may cut {counted(variant.cuts, 'enemy link')}, each in place of a move."
        if variant.secret:
            yield (
                f"{side}'s links are secret: its opponent sees only which pieces are in its main"
                " group."
            )
    if story.game.rules.ties == "all":
        yield "Groups that tie for the largest all count as the main group."
    if story.game.rules.min_component > 1:
        yield "A lone piece is never a main group."
    if (limit := story.game.rules.quiet_limit) < MAX_QUIET_LIMIT:
        yield f"The game is drawn after {counted(limit, 'turn')} in a row with no capture."


def _score_sheet(frames: Sequence[Frame]) -> dict[int, tuple[list[int], list[int]]]:
    """For each move number, the frames of Black's move and those of White's."""
    rows: dict[int, tuple[list[int], list[int]]] = {}
    for index, frame in enumerate(frames[1:], 1):
        rows.setdefault(frame.number, ([], []))[frame.mover].append(index)
    return rows


def _roster(story: Story, side: int) -> list[int]:
    """The vertices that have labels, by name, with `Relay 2` before `Relay 10`."""
    names, labels = story.names[side], story.labels[side]
    vertices = story.frames[0].scene.sides[side].squares

    def order(vertex: int) -> str:
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), names[vertex].casefold())

    return sorted((vertex for vertex in vertices if labels[vertex]), key=order)
