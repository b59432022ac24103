"""An assessment as a web page, for a reader who has never heard of the game."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import jaxcheckers
from jaxcheckers.game.board import board_of
from jaxcheckers.game.transcript import Transcript
from jaxcheckers.viz import pages, replay, summary
from jaxcheckers.viz.network_map import lay_out, link_path
from jaxcheckers.viz.story import story_of
from jaxcheckers.viz.summary import Data
from jaxcheckers.viz.words import listed, short_labels

_FAMILIES = {
    "hub": "Everyone linked to a hub",
    "scale-free": "A few busy members",
    "connected": "Random, in one piece",
    "random": "Random",
    "small-world": "A ring with short cuts",
    "regular": "Links spread evenly",
}
_MOST_CAPTIONS = 16  # With more vertices, the map has room for their labels alone.
_MOST_TICKS, _MOST_NAMED = 6, 3


class Axis(NamedTuple):
    """The scale of a chart of intervals, in points."""

    ticks: list[int]
    neutral: int

    @classmethod
    def over(cls, rows: Iterable[Data], neutral: int) -> "Axis":
        """One that holds the neutral value, and some estimates' intervals."""
        ends = [neutral, *(100 * end for row in rows for end in row["interval"])]
        for step in 1, 2, 5, 10, 25, 50:
            low, high = math.floor(min(ends) / step), math.ceil(max(ends) / step)
            if high - low <= _MOST_TICKS:
                break
        return cls([n * step for n in range(low, max(high, low + 1) + 1)], neutral)

    def at(self, points: float) -> str:
        """A place along it, for SVG or CSS."""
        return f"{(points - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2%}"


def to_html(data: Data, game: Transcript) -> str:
    """The page of an assessment as JSON holds it, and of the game that it describes."""
    names = [row["name"] for row in data["vertices"]]
    body = pages.render(
        "report.html",
        data=data,
        labels=dict(zip(names, short_labels(list(map(str, names))), strict=True)),
        map=_map(data),
        home=_home(data),
        replay=replay.fragment(story_of(game), opens_at=data["game"]["frame"]),
        version=jaxcheckers.__version__,
        axis=Axis.over,
        summary=summary,
        family=_family,
        highest=_highest,
    )
    return pages.page(f"{data['name']} under attack", body, [*replay.ASSETS, "report.css"])


def _map(data: Data) -> dict[str, Any]:
    """The network's picture. Its shape does not depend on the results."""
    names = sorted((row["name"] for row in data["vertices"]), key=repr)
    links = sorted(tuple(map(names.index, row["ends"])) for row in data["links"])
    has_captions = len(names) <= _MOST_CAPTIONS
    places, size = lay_out(len(names), [(i, j) for i, j in links], 74 if has_captions else 52)

    def paths(rows: Iterable[Sequence[Any]], clearance: float) -> list[str]:
        return [link_path(places, size, names.index(a), names.index(b), clearance) for a, b in rows]

    return {
        "size": size,
        "captions": has_captions,
        "places": dict(zip(names, places.tolist(), strict=True)),
        "links": paths((row["ends"] for row in data["links"]), 25),
        "additions": paths(data["additions"]["links"], 45 if has_captions else 30),
    }


def _home(data: Data) -> list[tuple[int, int, int, Any]]:
    """Each piece's square, row, column and name, as its owner sees the board."""
    board = board_of(data["settings"]["board"])
    squares = sorted(data["placement"]["squares"].items(), key=lambda item: item[1])
    return [(square, *board.coordinates(square), name) for name, square in squares]


def _family(name: str) -> str:
    return _FAMILIES[name.partition(":")[0]] + ", kept at the back" * name.endswith("@back")


def _highest(rows: Sequence[Data], measure: str) -> str:
    """The vertices that a static measure puts first."""
    top = max(row[measure] for row in rows)
    names = [summary.short(row["name"]) for row in rows if top and math.isclose(row[measure], top)]
    if len(names) in (0, len(rows)):
        return "no one"
    more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    return listed(names[:_MOST_NAMED] + more)
