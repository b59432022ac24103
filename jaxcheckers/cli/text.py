"""Pieces of what commands print for a person."""

from collections.abc import Iterable, Sequence

from jaxcheckers.networks.labelled import filled_up
from jaxcheckers.networks.network import Network
from jaxcheckers.support.errors import printable


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def with_interval(score: float, interval: tuple[float, float]) -> str:
    """A score and its 95% interval."""
    return "{:.4f} (95% interval {:.4f} to {:.4f})".format(score, *interval)


def filling_notes(networks: Iterable[Network]) -> list[str]:
    """Lines that say which networks were filled up, and what was ignored in their files."""
    notes = []
    for network in networks:
        if network.added:
            notes.append(network.name + filled_up(network.added))
        if network.ignored:
            notes.append(f"{network.name}: ignored {', '.join(network.ignored)}")
    return list(dict.fromkeys(notes))
