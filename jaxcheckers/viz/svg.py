"""Scenes as SVG. Nothing is told by colour alone."""

import functools
import html
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from jaxcheckers.game.board import COLOURS, board_of
from jaxcheckers.support.errors import printable
from jaxcheckers.viz.events import Change, Names
from jaxcheckers.viz.scene import Link, Scene, SideView, cell

CELL = 60
CAPTION = 28  # The height of a line of text under the board.

_LINK_COLOURS = ("#0072b2", "#d55e00")  # Okabe and Ito's blue and vermilion.
_LOSS, _GAIN = "#b5177b", "#00875f"
_DISCS = (("#20242b", "#686e78"), ("#ffffff", "#e6e3dc"))  # Each side's fill, and that greyed.
_INKS = ("#ffffff", "#111111")
_ENOUGH_ROOM = 32  # Between a link and the middle of a square that it passes.
_MANY_LINKS = 36

# The attributes of each kind of line, which the key to a page uses too.
STROKES = {
    "black": f'fill="none" stroke="{_LINK_COLOURS[0]}"',
    "white": f'fill="none" stroke="{_LINK_COLOURS[1]}" stroke-dasharray="7 4"',
    "lost": f'fill="none" stroke="{_LOSS}" stroke-width="3" stroke-linecap="round"'
    ' stroke-dasharray="0 7"',
    "gained": f'fill="none" stroke="{_GAIN}" stroke-width="9" opacity=".45"',
}
FAINT = 'stroke-width="1.2" opacity=".35"'
ROUTE = 'fill="#f7ea72" stroke="#8a7d1c"'


def escape(text: str) -> str:
    """A user's text, as it may stand in SVG."""
    return html.escape(printable(text))


def picture(scenes: Sequence[Scene]) -> str:
    """Scenes side by side, four to a row, each over its status."""
    size = CELL * scenes[0].board
    across, down = min(len(scenes), 4), -(-len(scenes) // 4)
    boards = "".join(
        f'<g transform="translate({n % 4 * (size + 16)} {n // 4 * (size + CAPTION)})">'
        f"{board(scene.board)}{figures(scene, _numbers(scene))}"
        f"{caption(scene.status, scene.board)}</g>"
        for n, scene in enumerate(scenes)
    )
    width, height = across * (size + 16) - 16, down * (size + CAPTION)
    return document(boards, width, height, f'width="{min(width * 4 // 5, 1000)}"')


def _numbers(scene: Scene) -> Names:
    """Each piece's vertex as its label, unless all pairs are linked."""
    return [
        ["" if view.is_complete else str(v) for v in range(max(view.squares, default=0) + 1)]
        for view in scene.sides
    ]


def document(body: str, width: int, height: int, attributes: str = "") -> str:
    """An SVG element that holds the shapes which `figures` uses."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {attributes}'
        f' font-family="system-ui,sans-serif" text-anchor="middle"><defs>{_shapes()}</defs>'
        f'<rect width="{width}" height="{height}" fill="#fbf9f4"/>{body}</svg>'
    )


def board(size: int) -> str:
    """The dark squares, with their numbers."""
    squares = board_of(size).squares
    return (
        f'<path fill="#e3ddcf" d="{_cells(squares, size)}"/>'
        f'<g font-size="10" fill="#6b6453">{_square_numbers(squares, size)}</g>'
    )


def caption(text: str, size: int, line: int = 0, weight: int = 400) -> str:
    """A line of text under a board of some size."""
    return (
        f'<text x="{CELL * size // 2}" y="{CELL * size + 20 + CAPTION * line}" font-size="16"'
        f' font-weight="{weight}" fill="#111">{escape(text)}</text>'
    )


def figures(
    scene: Scene, labels: Names, route: Sequence[int] = (), changes: Sequence[Change] = ()
) -> str:
    """The links and pieces of a scene, with the marks of the move that led to it."""
    size = scene.board
    layers = [f'<path {ROUTE} d="{_cells(route, size)}"/>'] if route else []
    layers += (_link_marks(change, size) for change in changes)
    layers += (_links(side, view, size) for side, view in enumerate(scene.sides))
    if route:
        layers.append(_arrow(route, size))
    layers += (_pieces(side, view, labels[side], size) for side, view in enumerate(scene.sides))
    layers += (_piece_marks(side, c, labels[side], size) for side, c in enumerate(changes))
    if route:
        layers.append(
            '<g class="route" font-size="14" font-weight="700" fill="#111" stroke="#f7ea72"'
            f' stroke-width="3" paint-order="stroke">{_square_numbers(route, size, 13)}</g>'
        )
    return "".join(layers)


def _shapes() -> str:
    def ringed(colour: str, sign: str) -> str:
        return (
            f'<circle r="27" fill="none" stroke="{colour}" stroke-width="4.5"/>'
            f'<circle cx="20" cy="20" r="9" fill="{colour}"/>'
            f'<path d="{sign}" stroke="#fff" stroke-width="2.5"/>'
        )

    shapes = {
        "crown": '<path d="M-10-14l-3-13 7 5 6-8 6 8 7-5-3 13z" fill="#f0c020" stroke="#111"'
        ' stroke-width="1.5" stroke-linejoin="round"/>',
        "left": ringed(_LOSS, "M15 20h10"),
        "joined": ringed(_GAIN, "M15 20h10M20 15v10"),
        "taken": f'<path d="M-22-22l12 12M22-22l-12 12M-22 22l12-12M22 22l-12-12" stroke="{_LOSS}"'
        ' stroke-width="6" stroke-linecap="round"/>',
    }
    for colour, (fill, grey), rim in zip(COLOURS, _DISCS, _LINK_COLOURS, strict=True):
        shapes |= {
            f"{colour}-main": f'<circle r="22" fill="{fill}" stroke="{rim}" stroke-width="4"/>',
            f"{colour}-stray": f'<circle r="18" fill="{fill}" stroke="#777"/><circle r="23"'
            f' fill="none" stroke="{rim}" stroke-width="3" stroke-dasharray="6 6.04"/>',
            f"{colour}-cut-off": f'<circle r="19" fill="{grey}" stroke="#777" stroke-width="1.5"/>',
            f"{colour}-taken": f'<circle r="19" fill="{fill}" stroke="#777" opacity=".6"/>',
        }
    return "".join(f'<g id="jc-{name}">{shape}</g>' for name, shape in shapes.items())


def _corner(square: int, size: int) -> tuple[int, int]:
    x, y = cell(square, size)
    return CELL * x, CELL * y


def _centre(square: int, size: int) -> complex:
    return complex(*_corner(square, size)) + CELL / 2 * (1 + 1j)


def _point(point: complex) -> str:
    return f"{point.real:.0f} {point.imag:.0f}"


def _cells(squares: Iterable[int], size: int) -> str:
    corners = (_corner(square, size) for square in squares)
    return "".join(f"M{x} {y}h{CELL}v{CELL}h-{CELL}z" for x, y in corners)


def _square_numbers(squares: Iterable[int], size: int, drop: int = 10) -> str:
    corners = {square: _corner(square, size) for square in squares}
    numbers = (f'<text x="{x + 1}" y="{y + drop}">{n}</text>' for n, (x, y) in corners.items())
    return f'<g text-anchor="start">{"".join(numbers)}</g>'


def _arrow(route: Sequence[int], size: int) -> str:
    """The way that a piece went, as far as the rim of its disc."""
    *way, end = (_centre(square, size) for square in route)
    heading = (end - way[-1]) / abs(end - way[-1])
    tip = end - 26 * heading
    left, right = (tip - heading * (10 + turn) for turn in (7j, -7j))
    return (
        f'<path d="M{"L".join(map(_point, [*way, tip]))}M{_point(left)}L{_point(tip)}'
        f'L{_point(right)}" fill="none" stroke="#333" stroke-width="3" stroke-linecap="round"'
        ' stroke-linejoin="round"/>'
    )


def _links(side: int, view: SideView, size: int) -> str:
    if view.is_complete:
        return ""
    stroke = STROKES[COLOURS[side]]
    many = len(view.links) > _MANY_LINKS
    weight = 'stroke-width="1.6" opacity=".7"' if many else 'stroke-width="2.5"'
    faint = _lines("out-of-range", f"{stroke} {FAINT}", view.out_of_range, view.squares, size)
    return faint + _lines("links", f"{stroke} {weight}", view.links, view.squares, size)


def _link_marks(change: Change, size: int) -> str:
    if change.after.is_complete:
        return ""
    squares = change.before.squares | change.after.squares
    lost = (change.before.links - change.after.links) | change.cut
    gained = change.laid | change.restored
    return "".join(
        _lines(kind, STROKES[kind], links, squares, size)
        for kind, links in (("lost", lost), ("gained", gained))
    )


def _lines(
    kind: str, stroke: str, links: Iterable[Link], squares: Mapping[int, int], size: int
) -> str:
    ends = sorted(sorted((squares[a], squares[b])) for a, b in links)
    arcs = "".join(_arc(one, other, size) for one, other in ends)
    return f'<path class="{kind}" {stroke} d="{arcs}"/>' if arcs else ""


@functools.cache
def _arc(one: int, other: int, size: int) -> str:
    """A link, with the bend that keeps it furthest from the other squares and from the edge."""
    squares = dict.fromkeys([one, other, *board_of(size).squares])
    start, end, *others = (_centre(square, size) for square in squares)
    bends = np.array(sorted(np.arange(-12, 13) / 25, key=abs))
    controls = (start + end) / 2 + 1j * bends * (end - start)
    t = np.linspace(0, 1, 41)
    curves = (1 - t) ** 2 * start + 2 * t * (1 - t) * controls[:, None] + t**2 * end
    clear = abs(curves[..., None] - np.array(others)).min((1, 2))
    places = np.hstack([curves.real, curves.imag])
    inside = np.minimum(places, CELL * size - places).min(1)
    room = np.minimum(np.minimum(clear, 4 * inside), _ENOUGH_ROOM)
    control = controls[np.argmax((room - 20 * abs(bends)).round(3))]  # A bend must earn its place.
    return f"M{_point(start)}Q{_point(control)} {_point(end)}"


def _pieces(side: int, view: SideView, labels: Sequence[str], size: int) -> str:
    return "".join(
        _piece(side, vertex, view.standing(vertex), view, labels[vertex], size)
        for vertex in sorted(view.squares)
    )


def _piece_marks(side: int, change: Change, labels: Sequence[str], size: int) -> str:
    marks = [_piece(side, v, "taken", change.before, labels[v], size) for v in sorted(change.taken)]
    for shape, vertices in ("left", change.cut_off), ("joined", change.joined):
        centres = (_centre(change.after.squares[vertex], size) for vertex in sorted(vertices))
        marks += (f'<use href="#jc-{shape}" x="{c.real:.0f}" y="{c.imag:.0f}"/>' for c in centres)
    return "".join(marks)


def _piece(side: int, vertex: int, standing: str, view: SideView, label: str, size: int) -> str:
    shapes = [f"{COLOURS[side]}-{standing}"]
    if standing == "taken":
        shapes.append("taken")
    elif vertex in view.kings:
        shapes.append("crown")
    uses = "".join(f'<use href="#jc-{shape}"/>' for shape in shapes)
    return (
        f'<g data-piece="{COLOURS[side]}-{vertex}" data-standing="{standing}"'
        f' transform="translate({_point(_centre(view.squares[vertex], size))})">'
        f"{uses}{_label(label, _INKS[side]) if label else ''}</g>"
    )


def _label(label: str, ink: str) -> str:
    """Text that fits a disc. Its width is estimated in ordinary characters."""
    width = sum(
        1.5 if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in label
    )
    height = min(20, round(48 / width))
    return (
        f'<text y="{0.36 * height:.0f}" font-size="{height}" font-weight="600" fill="{ink}">'
        f"{escape(label)}</text>"
    )
