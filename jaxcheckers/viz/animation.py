"""A game as an animated SVG."""

import itertools
import textwrap

from jaxcheckers.viz import svg
from jaxcheckers.viz.story import Story

_MOVE_SECONDS, _EVENT_SECONDS, _ENDING_SECONDS = 0.7, 2.5, 5.0
_LETTERS_PER_CELL = 6.5


def to_animation(story: Story) -> str:
    """An SVG that plays the game in a loop. It needs no script, so it plays in an `<img>`."""
    last, ending = story.frames[-1], story.ending
    warnings = " ".join(ending.warnings)
    last_words = warnings if ending.text in warnings else f"{ending.text} {warnings}"
    slides = [
        (frame, frame.heading, frame.text, _EVENT_SECONDS if frame.is_event else _MOVE_SECONDS)
        for frame in story.frames
    ]
    slides.append((last, ending.verdict, last_words, _ENDING_SECONDS))
    times = [0, *itertools.accumulate(seconds for *_, seconds in slides)]

    board = last.scene.board
    parts, most_lines = [svg.board(board)], 0
    for n, (frame, heading, text, _) in enumerate(slides):
        lines = textwrap.wrap(text, int(_LETTERS_PER_CELL * board))
        most_lines = max(most_lines, len(lines))
        start, stop = times[n] / times[-1], times[n + 1] / times[-1]
        parts += [
            f'<g display="{"none" if n else "inline"}"><animate attributeName="display"'
            f' values="none;inline;none" keyTimes="0;{start:.6f};{stop:.6f}"'
            f' calcMode="discrete" dur="{times[-1]:.1f}s" repeatCount="indefinite"/>',
            svg.figures(frame.scene, story.labels, frame.route, frame.changes),
            svg.caption(heading, board, weight=700),
            *(svg.caption(line, board, row) for row, line in enumerate(lines, 1)),
            "</g>\n",
        ]
    width = svg.CELL * board
    height = width + svg.CAPTION * (1 + most_lines) + 4
    return svg.document("".join(parts), width, height, f'width="{width}"') + "\n"
