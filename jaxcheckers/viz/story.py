"""A game as it is told: a frame for each move, and how the record ends.

The page and the animation both draw a `Story`, and work nothing out for themselves.
"""

import dataclasses
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jax
import numpy as np

from jaxcheckers.formats.validation import replay_all
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.support.errors import InputError, printable, shown
from jaxcheckers.viz.events import Change, Names, consequences, summarise
from jaxcheckers.viz.scene import Scene, scenes_of
from jaxcheckers.viz.words import SIDES, counted, short_labels

# Tags that say what was wrong with the file from which a game was read. Each holds the move and
# the reason. As tags, they stay with the game when it is saved again.
CUT_SHORT, AMBIGUOUS = "CutShort", "Ambiguous"

VERDICTS = {1.0: "Black won", 0.0: "White won", 0.5: "Drawn", None: "No result"}
_LONGEST_NAME = 32  # In a sentence.


@dataclasses.dataclass(frozen=True)
class Frame:
    """A position, and the move that led to it. The start has no move."""

    scene: Scene
    changes: tuple[Change, ...]  # To Black's network and to White's.
    text: str  # What happened, in sentences.
    summary: str = ""  # The gist of it, if the move did more than shift a piece.
    number: int = 0  # As on a score sheet, where Black's move and White's reply share one.
    mover: int = 0
    move: str = ""  # Such as `9x18`, or just `lay` or `cut`.
    route: tuple[int, ...] = ()  # The squares that the move names.
    value: float | None = None  # To the mover, by its own search.

    @property
    def heading(self) -> str:
        """Such as `Move 12, White: 22-18`."""
        return f"Move {self.number}, {SIDES[self.mover]}: {self.move}" if self.move else "Start"

    @property
    def opinion(self) -> str:
        """What the mover thought of its chances, if that is known."""
        side, value = SIDES[self.mover], self.value
        if value is None:
            return ""
        if math.isinf(value):
            return f"{side} sees a forced {'win' if value > 0 else 'loss'}."
        lead = f"{abs(value):.1f} pieces {'ahead' if value > 0 else 'behind'}"
        return f"{side} thinks it is {lead if round(value, 1) else 'level'}."

    @property
    def is_event(self) -> bool:
        """Whether a piece was taken, a link was laid or cut, or a main group changed."""
        return any(change.is_event for change in self.changes)


class Ending(NamedTuple):
    """How a record ends."""

    verdict: str  # A few words, such as `White won`.
    text: str  # What is said at the last position.
    warnings: tuple[str, ...]  # Where the record is not to be trusted.


@dataclasses.dataclass(frozen=True)
class Story:
    """A whole game. The pieces of a side that has no network to follow have empty labels."""

    game: Transcript
    frames: list[Frame]
    names: Names
    labels: Names
    ending: Ending

    @property
    def has_network(self) -> bool:
        """Whether links matter at all. In plain draughts they do not."""
        return not all(view.is_complete for frame in self.frames for view in frame.scene.sides)

    @property
    def heaviest_blow(self) -> tuple[int, int] | None:
        """The frame and the side of the greatest fall in a main group that cut pieces off."""
        falls = {
            (index, side): change.fall
            for index, frame in enumerate(self.frames)
            for side, change in enumerate(frame.changes)
            if change.cut_off and change.fall > 1
        }
        return max(falls, key=falls.__getitem__, default=None)


def story_of(game: Transcript) -> Story:
    """Plays a game through, and tells it."""
    ((moves, fault, _, positions),) = replay_all([game], keep_positions=True)
    if len(moves) < len(game.moves) and fault:
        raise InputError(f"moves[{fault[0]}], {shown(game.moves[fault[0]])}: {fault[1]}")
    columns = jax.tree.map(lambda *words: np.array(words), *positions)
    return tell(
        dataclasses.replace(game, moves=moves), list(scenes_of(columns, game.rules, game.start))
    )


def tell(game: Transcript, scenes: Sequence[Scene]) -> Story:
    """The story of a game whose moves are written in full, given the scene of each position."""
    # A transcript names every vertex of a full home. Those that are not in play claim no label.
    sizes = [side.vertices for side in game.start.sides]
    names = [
        [printable(name).strip() for name in side[:size]]
        for side, size in zip(game.names, sizes, strict=True)
    ]
    labels = [
        short_labels(names[side]) if _needs_labels(scenes, side, names[side]) else [""] * len(own)
        for side, own in enumerate(names)
    ]
    called = list(map(_called, names, labels))
    unchanged = tuple(Change(view, view) for view in scenes[0].sides)
    frames = [Frame(scenes[0], unchanged, _opening(scenes[0])), *_frames(game, scenes, called)]
    return Story(game, frames, names, labels, _ending(game, frames[-1]))


def _needs_labels(scenes: Sequence[Scene], side: int, names: Sequence[str]) -> bool:
    """Where every pair is linked, a mere number would only be mistaken for a square's."""
    has_network = not all(scene.sides[side].is_complete for scene in scenes)
    return has_network or not all(map(str.isdecimal, names))


def _called(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """One side's pieces as a sentence names them. A label helps where a name is not enough."""

    def called(name: str, label: str) -> str:
        if len(name) > _LONGEST_NAME:
            return f"{name[: _LONGEST_NAME - 1]}… ({label})"
        if not name or names.count(name) > 1:
            return f"{name or 'piece'} ({label})"
        return f"piece {name}" if name.isdecimal() else name

    return [label and called(name, label) for name, label in zip(names, labels, strict=True)]


def _opening(scene: Scene) -> str:
    sizes = (
        f"{side} has {counted(len(view.squares), 'piece')}"
        + ("." if view.is_complete else f", with {len(view.main_group)} in its main group.")
        for side, view in zip(SIDES, scene.sides, strict=True)
    )
    return " ".join(sizes)


def _frames(game: Transcript, scenes: Sequence[Scene], called: Names) -> Iterator[Frame]:
    values = itertools.chain(game.values, itertools.repeat(None))
    steps = zip(itertools.pairwise(scenes), game.moves, game.numbering(), values, strict=False)
    for (before, after), written, (number, _), value in steps:
        mover, changes = before.turn, tuple(map(Change, before.sides, after.sides))
        move = written.partition(":")[0]  # A link action's vertices are told by name instead.
        route = tuple(map(int, re.findall("[0-9]+", move)))
        summary = summarise(changes, mover, called)
        action = summary or _plain_move(changes[mover], route, called[mover])
        text = " ".join([f"{SIDES[mover]} {action}.", *consequences(changes)])
        yield Frame(
            after, changes, text, summary, int(number.strip(".")), mover, move, route, value
        )


def _plain_move(change: Change, route: Sequence[int], called: Sequence[str]) -> str:
    vertex = next(v for v, square in change.before.squares.items() if square == route[0])
    return f"moves {called[vertex] or 'a piece'} from square {route[0]} to {route[-1]}"


def _ending(game: Transcript, last: Frame) -> Ending:
    board = last.scene
    claim = f"The record gives the result {game.result} ({VERDICTS[game.score]})"
    warnings = []
    if stop := game.tags.get(CUT_SHORT):
        warnings.append(f"The record is cut short at {stop}.")
    if doubt := game.tags.get(AMBIGUOUS):
        warnings.append(f"The record is ambiguous at {doubt}. One reading is shown.")

    if board.score is not None:
        verdict, text = VERDICTS[board.score], _last_words(board)
        if game.score not in (None, board.score):
            warnings.append(f"{claim}, which contradicts the board. {text}")
    elif stop:
        verdict, text = "Cut short", warnings[0]
        if game.score is not None:
            warnings.append(f"{claim}, which these moves do not reach.")
    elif game.score is None:
        verdict, text = "Unfinished", f"The record ends with no result. {board.status}."
    else:
        verdict = VERDICTS[game.score]
        likely = "by agreement" if game.score == 0.5 else "when a player resigns"
        text = f"{verdict} before the end of play, as {likely}."
    return Ending(verdict, text, tuple(warnings))


def _last_words(scene: Scene) -> str:
    """How a game ended on the board, and the network's part in that."""
    view = scene.sides[scene.turn]
    frozen = len(view.squares) - len(view.mobile)
    if scene.score == 0.5 or not frozen:
        return f"{scene.status}."
    return f"{scene.status}, with {frozen} of its {counted(len(view.squares), 'piece')} cut off."
