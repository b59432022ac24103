"""Finished work in the form in which it is saved, or sent between machines."""

import zlib
from collections.abc import Generator, Iterable
from typing import NamedTuple

import numpy as np

from jaxcheckers.matches.results import Games, Tally
from jaxcheckers.matches.schedule import Matchups, Segment, play_segments
from jaxcheckers.runtime.games import Record
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress

SECONDS_PER_SAVE = 2.0

_GAME = np.dtype(
    [
        ("score", "<f4"),
        ("plies", "<u4"),
        ("ending", "u1"),
        ("a_is_black", "?"),
        ("friendly_captures", "<u2", 2),
        ("links_laid", "<u2", 2),
        ("links_cut", "<u2", 2),
    ]
)


class Chunk(NamedTuple):
    """The outcome of one segment."""

    segment: Segment
    counts: list[int]  # A `Tally`'s.
    seconds: float  # Its share of the time, by its plies.
    device: str
    games: bytes | None  # If records are kept: `unpack` reads them.


def play_chunks(
    matchups: Matchups,
    segments: Iterable[Segment],
    hardware: Hardware,
    records: bool,
    progress: Progress | None = None,
) -> Generator[list[Chunk], None, None]:
    """Plays some segments here, and every few seconds yields the pairs that have ended."""
    device = hardware.devices[0].device_kind
    unshared = 0.0  # The seconds that are in no chunk yet.
    for parts, seconds in play_segments(matchups, segments, hardware, progress, SECONDS_PER_SAVE):
        unshared += seconds
        if parts:
            pace = unshared / sum(record.plies.sum().item() + 1 for _, record in parts)
            yield [_chunk(segment, record, pace, device, records) for segment, record in parts]
            unshared = 0.0


def _chunk(segment: Segment, record: Record, pace: float, device: str, records: bool) -> Chunk:
    tally = Tally()
    tally.add(record)
    seconds = pace * (tally.plies.item() + 1)
    return Chunk(
        segment, tally.counts.tolist(), seconds, device, _pack(record) if records else None
    )


def _pack(record: Record) -> bytes:
    rows = np.empty(len(record.plies), _GAME)
    for name, column in Games.of(record)._asdict().items():
        rows[name] = column
    return zlib.compress(rows.tobytes(), 1)


def unpack(games: bytes) -> Games:
    """The records in `Chunk.games`."""
    rows = np.frombuffer(zlib.decompress(games), _GAME)
    return Games(*(rows[name].copy() for name in Games._fields))
