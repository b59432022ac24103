"""A game as one self-contained HTML page."""

import base64
import dataclasses
import hashlib
import string
from importlib import resources
from pathlib import Path

from jaxcheckers.formats.pdn import to_pdn
from jaxcheckers.game.board import COLOURS
from jaxcheckers.game.options import DEFAULT_RULES, MAX_QUIET_LIMIT
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.game.variants import BASE_GAME
from jaxcheckers.networks.graph import VERTICES
from jaxcheckers.support.errors import InputError, one_of, shown
from jaxcheckers.support.writing import PathLike, check_writable, write_text
from jaxcheckers.viz import svg
from jaxcheckers.viz.animation import Frame, frames, to_animation
from jaxcheckers.viz.svg import escape

VERDICTS = {"1-0": "Black won", "0-1": "White won", "1/2-1/2": "Drawn", "*": "No result"}

_LEFT, _RIGHT, _TOP, _BOTTOM = 26, 350, 8, 116  # The chart's plotting area.


def to_html(game: Transcript) -> str:
    """The page. Its own policy lets it run one script and load nothing."""
    film = frames(game)
    template, style, script = (
        resources.files("jaxcheckers.viz").joinpath(f"replay.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    boards = "".join(
        f'<g class="frame" display="{"none" if n else "inline"}" data-status="{_status(frame)}"'
        f' data-black="{_strength(frame, 0)}" data-white="{_strength(frame, 1)}"'
        f' data-x="{_x(n, film):.1f}">{frame.figures}</g>\n'
        for n, frame in enumerate(film)
    )
    labelled = 'id="board" role="img" aria-labelledby="status"'
    return string.Template(template).substitute(
        title=escape(game.tags.get("Event") or "Network checkers"),
        black=escape(game.tags.get("Black", "")),
        white=escape(game.tags.get("White", "")),
        summary=escape(_summary(game)),
        board=svg.document(svg.board() + boards, svg.SIZE, svg.SIZE, labelled),
        last=len(film) - 1,
        chart=_chart(film),
        moves=_move_list(film),
        black_line=svg.line_style(0),
        white_line=svg.line_style(1),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


_WRITERS = {".html": to_html, ".htm": to_html, ".svg": to_animation, ".pdn": to_pdn}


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


def _summary(game: Transcript) -> str:
    """The result, and whatever differs from the default rules."""
    parts = [f"{VERDICTS[game.result]}, {game.plies:,} plies"]
    for owner, own, usual in (
        ("Rules", game.rules, DEFAULT_RULES),
        ("Black", game.start.black.variant, BASE_GAME),
        ("White", game.start.white.variant, BASE_GAME),
    ):
        changed = [
            f"{name.replace('_', ' ')} {value}"
            for name, value in dataclasses.asdict(own).items()
            if value not in (getattr(usual, name), MAX_QUIET_LIMIT)
        ]
        parts += [f"{owner}: {', '.join(changed)}"] if changed else []
    return ". ".join(parts) + "."


def _status(frame: Frame) -> str:
    return escape(f"{frame.number} {frame.move} \N{MIDDLE DOT} {frame.scene.status}".strip())


def _strength(frame: Frame, side: int) -> str:
    camp = frame.scene.camps[side]
    return f"{camp.largest} of {len(camp.squares)} connected{camp.stock}"


def _x(index: int, film: list[Frame]) -> float:
    return _LEFT + (_RIGHT - _LEFT) * index / max(len(film) - 1, 1)


def _y(size: int) -> int:
    return _BOTTOM - (_BOTTOM - _TOP) * size // VERTICES


def _chart(film: list[Frame]) -> str:
    """The size of each largest component after each move."""
    parts = [
        f'<path class="rule" d="M{_LEFT} {_y(size)}H{_RIGHT}"/>'
        f'<text x="{_LEFT - 6}" y="{_y(size) + 4}" text-anchor="end">{size}</text>'
        for size in range(0, VERTICES + 1, 4)
    ]
    parts += (
        f'<text x="{_x(n, film):.1f}" y="{_BOTTOM + 16}" text-anchor="middle">'
        f"{film[n].number.strip('.') or 0}</text>"
        for n in sorted({(len(film) - 1) * quarter // 4 for quarter in range(5)})
    )
    for side, colour in enumerate(COLOURS):
        # One line runs just above the other, so that equal sizes show both.
        heights = [_y(frame.scene.camps[side].largest) + 2.5 * side - 1.25 for frame in film]
        steps = "".join(f"H{_x(n, film):.1f}V{y}" for n, y in enumerate(heights))
        parts.append(
            f'<path id="{colour}-size" {svg.line_style(side)} stroke-width="2.2"'
            f' d="M{_LEFT} {heights[0]}{steps}"/>'
        )
    parts.append(f'<line id="now" x1="{_LEFT}" x2="{_LEFT}" y1="2" y2="{_BOTTOM + 4}"/>')
    return "".join(parts)


def _move_list(film: list[Frame]) -> str:
    """A row for each move number, with a button for each move."""
    rows: dict[str, list[str]] = {}
    for n, frame in enumerate(film[1:], 1):
        cells = rows.setdefault(frame.number.strip("."), ["", ""])
        cells[frame.number.endswith("...")] += (
            f'<button type="button" data-frame="{n}">{escape(frame.move)}</button>'
        )
    return "".join(
        f'<tr><th scope="row">{number}</th><td>{black}</td><td>{white}</td></tr>\n'
        for number, (black, white) in rows.items()
    )
