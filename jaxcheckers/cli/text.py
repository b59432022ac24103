"""Pieces of what commands print for a person."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jaxcheckers.networks.labelled import filled_up
from jaxcheckers.networks.network import USUAL_PIECES, Network
from jaxcheckers.support.errors import printable
from jaxcheckers.viz.words import counted


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def with_interval(score: float, interval: tuple[float, float]) -> str:
    """A score and its 95% interval."""
    return "{:.4f} (95% interval {:.4f} to {:.4f})".format(score, *interval)


def name_of(settings: Mapping[str, Any], letter: str) -> str:
    """The network of side `"a"` or `"b"` in a result's settings, and whether it was filled up."""
    added = settings.get(f"added_vertices_{letter}", 0)
    return settings[letter] + filled_up(added, settings[f"pieces_{letter}"])


def unusual_size(settings: Mapping[str, Any]) -> str:
    """A result's board and pieces in words, or nothing if they are those of English draughts."""
    board, a, b = (settings[name] for name in ("board", "pieces_a", "pieces_b"))
    if (board, a, b) == (8, USUAL_PIECES, USUAL_PIECES):
        return ""
    pieces = f"{counted(a, 'piece')} {'a side' if a == b else f'against {b}'}"
    return f"{pieces}, on the board of {board}"


def filling_notes(networks: Iterable[Network]) -> list[str]:
    """Lines that say which networks were filled up, and what was ignored in their files."""
    notes = []
    for network in networks:
        if network.added:
            notes.append(network.name + filled_up(network.added, network.size))
        if network.ignored:
            notes.append(f"{network.name}: ignored {', '.join(network.ignored)}")
    return list(dict.fromkeys(notes))
