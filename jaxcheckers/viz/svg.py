"""Scenes as SVG. Nothing is told by colour alone, and the colours are Okabe and Ito's."""

import functools
import html
import re
from collections.abc import Sequence

import numpy as np

from jaxcheckers.game.board import COLOURS, SQUARES
from jaxcheckers.game.notation import NUMBERS
from jaxcheckers.viz.scene import Scene, SideView, cell

CELL = 60
SIZE = 8 * CELL
CAPTION = 28  # The height of a line of text under the board.
LINK_COLOURS = ("#0072b2", "#d55e00")

Names = Sequence[Sequence[str]]

_DISCS = (("#20242b", "#aeb6c2"), ("#ffffff", "#555c66"))  # Each side's fill, and its shading.
_INKS = ("#ffffff", "#111111")
_LONGEST_NAME = 13
_ENOUGH_ROOM = 32  # Between a link and the middle of a square that it passes.
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """A user's text, as it may stand in SVG or HTML."""
    return html.escape(_NOT_XML.sub(" ", text))


def picture(scenes: Sequence[Scene]) -> str:
    """Scenes side by side, four to a row, each over its status."""
    across, down = min(len(scenes), 4), -(-len(scenes) // 4)
    boards = "".join(
        f'<g transform="translate({n % 4 * (SIZE + 16)} {n // 4 * (SIZE + CAPTION)})">'
        f"{board()}{figures(scene)}{caption(scene.status)}</g>"
        for n, scene in enumerate(scenes)
    )
    width, height = across * (SIZE + 16) - 16, down * (SIZE + CAPTION)
    return document(boards, width, height, f'width="{min(width * 4 // 5, 1000)}"')


def document(body: str, width: int, height: int, attributes: str = "") -> str:
    """An SVG element that holds the shapes which `figures` uses."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {attributes}'
        f' font-family="system-ui,sans-serif" text-anchor="middle"><defs>{_shapes()}</defs>'
        f'<rect width="{width}" height="{height}" fill="#fbf9f4"/>{body}</svg>'
    )


def board() -> str:
    """The dark squares, with their numbers."""
    corners = {square: [CELL * n for n in cell(square)] for square in SQUARES}
    numbers = (f'<text x="{x + 2}" y="{y + 10}">{s}</text>' for s, (x, y) in corners.items())
    return (
        f'<path fill="#ddd6c6" d="{_cells(SQUARES)}"/>'
        f'<g font-size="10" fill="#6b6453" text-anchor="start">{"".join(numbers)}</g>'
    )


def caption(text: str, line: int = 0) -> str:
    """A line of text under the board."""
    y = SIZE + 20 + CAPTION * line
    return f'<text x="{SIZE // 2}" y="{y}" font-size="16" fill="#111">{escape(text)}</text>'


def figures(scene: Scene, names: Names = (NUMBERS, NUMBERS), route: Sequence[int] = ()) -> str:
    """The links and pieces of a scene, and the squares that the last move visited."""
    trail = (
        f'<path fill="#f0e442" fill-opacity=".5" stroke="#6b6453" d="{_cells(route)}"/>'
        if route
        else ""
    )
    links = (_links(side, camp) for side, camp in enumerate(scene.camps))
    pieces = (_pieces(side, camp, names[side]) for side, camp in enumerate(scene.camps))
    return "".join([trail, *links, *pieces])


def line_style(side: int) -> str:
    """The attributes of one side's lines: Black's are solid, and White's are dashed."""
    dashes = ' stroke-dasharray="7 4"' if side else ""
    return f'fill="none" stroke="{LINK_COLOURS[side]}"{dashes}'


def _shapes() -> str:
    shapes = [
        '<path id="jc-crown" d="M-12-11l-3-15 8 6 7-10 7 10 8-6-3 15z" fill="#f0c020"'
        ' stroke="#111" stroke-width="1.5" stroke-linejoin="round"/>'
    ]
    for colour, (fill, shade) in zip(COLOURS, _DISCS, strict=True):
        disc = f'<circle r="21" fill="{fill}" stroke="#111" stroke-width="1.5"/>'
        shapes += (
            f'<pattern id="jc-{colour}-shade" width="5" height="5" patternUnits="userSpaceOnUse"'
            f' patternTransform="rotate(45)"><rect width="2" height="5" fill="{shade}"/></pattern>'
            f'<g id="jc-{colour}">{disc}</g><g id="jc-{colour}-mobile">{disc}'
            f'<circle r="20" fill="url(#jc-{colour}-shade)"/><circle r="11.5" fill="{fill}"/></g>',
        )
    return "".join(shapes)


def _cells(squares: Sequence[int]) -> str:
    return "".join(f"M{CELL * x} {CELL * y}h{CELL}v{CELL}h-{CELL}z" for x, y in map(cell, squares))


def _centre(square: int) -> tuple[int, int]:
    x, y = cell(square)
    return CELL * x + CELL // 2, CELL * y + CELL // 2


def _links(side: int, camp: SideView) -> str:
    def arcs(links: list[tuple[int, int]]) -> str:
        return "".join(_arc(*sorted((camp.squares[a], camp.squares[b]))) for a, b in links)

    weight = 'stroke-width="2.5"' if len(camp.links) <= 30 else 'stroke-width="1.2" opacity=".6"'
    drawn = f'<path {line_style(side)} {weight} d="{arcs(camp.links)}"/>'
    if camp.out_of_range:
        drawn += f'<path {line_style(side)} opacity=".35" d="{arcs(camp.out_of_range)}"/>'
    return drawn


@functools.cache
def _arc(one: int, other: int) -> str:
    """A link, with the bend that keeps it furthest from the other squares and from the edge."""
    start, end, *others = (
        complex(*_centre(square)) for square in dict.fromkeys([one, other, *SQUARES])
    )
    t = np.linspace(0, 1, 41)

    def room(control: complex) -> float:
        curve = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
        inside = min(min(axis.min(), SIZE - axis.max()) for axis in (curve.real, curve.imag))
        return round(min(abs(curve[:, None] - others).min(), 4 * inside, _ENOUGH_ROOM), 3)

    bends = sorted(np.arange(-0.5, 0.51, 0.02), key=lambda bend: round(abs(bend), 2))
    control = max(((start + end) / 2 + 1j * bend * (end - start) for bend in bends), key=room)
    points = (f"{point.real:.0f} {point.imag:.0f}" for point in (start, control, end))
    return "M{}Q{} {}".format(*points)


def _pieces(side: int, camp: SideView, names: Sequence[str]) -> str:
    parts: list[str] = []
    for vertex, square in sorted(camp.squares.items()):
        (x, y), name = _centre(square), names[vertex]
        shapes = [COLOURS[side] + "-mobile" * (square in camp.mobile)]
        shapes += ["crown"] * (square in camp.army.kings)
        parts += (f'<use href="#jc-{shape}" x="{x}" y="{y}"/>' for shape in shapes)
        if len(name) <= 2:
            parts.append(f'<text x="{x}" y="{y + 5}">{escape(name)}</text>')
        else:
            parts.append(_name_tag(name, x, y))
    return f'<g font-size="14" font-weight="600" fill="{_INKS[side]}">{"".join(parts)}</g>'


def _name_tag(name: str, x: int, y: int) -> str:
    """A name that is too long for its piece stands at the piece's foot."""
    short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    x = max(4 * len(short), min(x, SIZE - 4 * len(short)))
    return (
        f'<text x="{x}" y="{y + 27}" font-size="12" fill="#111" stroke="#fff" stroke-width="4"'
        f' stroke-linejoin="round" paint-order="stroke">{escape(short)}</text>'
    )
