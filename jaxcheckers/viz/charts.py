"""Where the lines and ticks of a replay's charts lie. All of them have the frames along x."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from jaxcheckers.viz.story import Frame

LEFT, RIGHT, TOP, BOTTOM = 46, 350, 10, 110  # The plotting area.


class Chart(NamedTuple):
    """A line for each side."""

    rules: list[tuple[float, str]]  # The height and the label of each.
    lines: list[str]  # SVG paths.
    marks: list[tuple[int, int, float]]  # The frame, the side and the height of each event.


def across(index: int, frames: Sequence[Frame]) -> float:
    """The x of a frame."""
    return round(LEFT + (RIGHT - LEFT) * index / max(len(frames) - 1, 1), 2)


def move_ticks(frames: Sequence[Frame]) -> list[tuple[float, int]]:
    """Some round move numbers, each once, at the x where that move begins."""
    step = _round_step(frames[-1].number / 6)
    firsts = {frame.number: index for index, frame in reversed(list(enumerate(frames)))}
    return [(across(firsts[n], frames), n) for n in sorted(firsts) if n % step == 0]


def group_sizes(frames: Sequence[Frame]) -> Chart:
    """The size of each main group."""
    most = max(1, *(len(view.squares) for view in frames[0].scene.sides))
    step = next((most // n for n in (3, 4, 2) if most % n == 0), _round_step(most / 4))
    rules = [(_height(size, 0, most), str(size)) for size in range(0, most + 1, step)]
    lines, marks = [], []
    for side, shift in enumerate((-1.2, 1.2)):  # So that equal sizes show both lines.
        sizes = (len(frame.scene.sides[side].main_group) for frame in frames)
        heights = [round(_height(size, 0, most) + shift, 1) for size in sizes]
        steps = "".join(f"H{across(n, frames)}V{y}" for n, y in enumerate(heights))
        lines.append(f"M{LEFT} {heights[0]}{steps}")
        marks += [(n, side, y) for n, y in enumerate(heights) if frames[n].changes[side].is_event]
    return Chart(rules, lines, marks)


def evaluations(frames: Sequence[Frame]) -> Chart | None:
    """What each player took Black's lead to be. A forced result lies on the edge."""
    leads = {
        index: -frame.value if frame.mover else frame.value
        for index, frame in enumerate(frames)
        if frame.value is not None
    }
    if not leads:
        return None
    reach = _round_step(max((abs(x) for x in leads.values() if math.isfinite(x)), default=1))
    edge = 1.5 * reach
    rules = [(_height(lead, -edge, edge), f"{abs(lead):g}") for lead in (-reach, 0, reach)]
    rules += [(TOP, "Black"), (BOTTOM, "White")]
    points: list[list[str]] = [[], []]
    for index, lead in leads.items():
        points[frames[index].mover].append(f"{across(index, frames)} {_height(lead, -edge, edge)}")
    return Chart(rules, ["M" + "L".join(own) if own else "" for own in points], [])


def _height(value: float, lowest: float, highest: float) -> float:
    share = (min(max(value, lowest), highest) - lowest) / (highest - lowest)
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is no smaller than a number."""
    steps = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)
