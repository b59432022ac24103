"""A game as a row of frames, and those frames as an animated SVG."""

from typing import NamedTuple

import jax
import numpy as np

from jaxcheckers.formats.validation import replay_all
from jaxcheckers.game.actions import HOP_ACTIONS
from jaxcheckers.game.board import COLOURS
from jaxcheckers.game.notation import is_lay, waypoints
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.networks.graph import PAIRS
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.viz import svg
from jaxcheckers.viz.scene import Scene, scenes

_SECONDS_PER_FRAME = 0.7
_FRAMES_AT_THE_END = 5


class Frame(NamedTuple):
    """A position, and the move that led to it."""

    scene: Scene
    number: str  # `12.` for Black's move, `12...` for White's, and nothing at the start.
    move: str  # A link action has the user's names for its vertices.
    figures: str  # SVG.


def frames(game: Transcript) -> list[Frame]:
    """The start of a game, and the position after each move."""
    ((moves, fault, _, positions),) = replay_all([game], keep_positions=True)
    if len(moves) < len(game.moves) and fault:
        raise InputError(f"moves[{fault[0]}], {shown(game.moves[fault[0]])}: {fault[1]}")
    start, *rest = scenes(jax.tree.map(lambda *words: np.array(words), *positions), game.rules)
    found = [Frame(start, "", "Start", svg.figures(start, game.names))]
    for scene, move, (number, _) in zip(rest, moves, game.numbering(), strict=True):
        route = waypoints(move)
        if route[0] >= HOP_ACTIONS:
            owner = COLOURS.index(scene.diagram.turn)  # A lay keeps the turn, and a cut passes it.
            ends = PAIRS[(route[0] - HOP_ACTIONS) % len(PAIRS)]
            route = tuple(scene.camps[owner].squares[end] for end in ends)
            names = "\N{EN DASH}".join(game.names[owner][end] for end in ends)
            move = f"{'lay' if is_lay(move) else 'cut'} {names}"
        found.append(Frame(scene, number, move, svg.figures(scene, game.names, route)))
    return found


def to_animation(game: Transcript) -> str:
    """An SVG that plays the game in a loop. It needs no script, so it plays in an `<img>`."""
    film = frames(game)
    length = len(film) + _FRAMES_AT_THE_END
    parts = [svg.board()]
    for n, frame in enumerate(film):
        sizes = "Largest components: Black {}, White {}".format(
            *(camp.largest for camp in frame.scene.camps)
        )
        heading = frame.scene.status if frame is film[-1] else f"{frame.number} {frame.move}"
        stop = length if frame is film[-1] else n + 1
        parts.append(
            f'<g display="{"none" if n else "inline"}"><animate attributeName="display"'
            f' values="none;inline;none" keyTimes="0;{n / length:.6f};{stop / length:.6f}"'
            f' calcMode="discrete" dur="{length * _SECONDS_PER_FRAME:.1f}s"'
            ' repeatCount="indefinite"/>'
            f"{frame.figures}{svg.caption(heading)}{svg.caption(sizes, 1)}</g>\n"
        )
    size = svg.SIZE, svg.SIZE + 2 * svg.CAPTION + 4
    return svg.document("".join(parts), *size, f'width="{svg.SIZE}"') + "\n"
