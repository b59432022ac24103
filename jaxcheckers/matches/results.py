"""What a match reports, and the running totals behind it."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.game.rules import Ending
from jaxcheckers.matches.statistics import estimate
from jaxcheckers.runtime.games import Record

EVENTS = ("friendly_captures", "links_laid", "links_cut")


class Games(NamedTuple):
    """One record for each game, as NumPy columns. Games 2n and 2n + 1 share a set-up."""

    score: np.ndarray  # float32: A's 1, 0.5 or 0.
    plies: np.ndarray  # uint32: whole moves.
    ending: np.ndarray  # uint8: an `Ending`.
    a_is_black: np.ndarray  # bool
    friendly_captures: np.ndarray  # uint16[games, 2]: by A and by B.
    links_laid: np.ndarray  # Likewise.
    links_cut: np.ndarray  # Likewise.

    @classmethod
    def of(cls, record: Record) -> "Games":
        """The games of some whole pairs."""
        a_is_black = np.arange(len(record.plies)) % 2 == 0
        events = np.zeros((len(EVENTS), len(a_is_black), 2), np.uint16)
        for counts, name in zip(events, EVENTS, strict=True):
            if by_colour := getattr(record, name):
                counts[:] = np.where(a_is_black, by_colour, by_colour[::-1]).T
        score = half_points(record).astype(np.float32) / 2
        return cls(score, record.plies.copy(), record.ending.astype(np.uint8), a_is_black, *events)

    @property
    def pair_scores(self) -> np.ndarray:
        """A's mean score on each set-up."""
        return (self.score[::2] + self.score[1::2]) / 2


@dataclasses.dataclass(frozen=True)
class MatchResult:
    """The outcome of a match, for A."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    stderr: float
    interval: tuple[float, float]  # 95%
    plies: int
    seconds: float = dataclasses.field(compare=False)
    endings: dict[str, int]
    friendly_captures: dict[str, int]  # By "a" and by "b", as are the next two.
    links_laid: dict[str, int]
    links_cut: dict[str, int]
    settings: dict[str, Any]
    records: Games | None = dataclasses.field(default=None, repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """All but the records, as JSON holds it."""
        return {key: value for key, value in vars(self).items() if key != "records"}


def half_points(record: Record, alternating: bool = True) -> np.ndarray:
    """A's 2, 1 or 0 in each game of some pairs or, without `alternating` colours, Black's."""
    won = record.plies.astype(np.uint8) & 1  # Black loses after an even number of plies.
    won[1::2] ^= alternating
    return np.where(record.ending == Ending.QUIET_LIMIT.value, np.uint8(1), 2 * won)


def _counts(values: np.ndarray, kinds: int) -> list[int]:
    """`np.bincount` for a few kinds of byte, which it would first widen to 64 bits."""
    return [int(np.count_nonzero(values == kind)) for kind in range(kinds)]


class Tally:
    """Running totals over whole pairs of games, for A."""

    def __init__(self) -> None:
        # The rest are views of `counts`, so adding two tallies is adding two vectors.
        self.counts = np.zeros(6 + len(Ending) + 2 * len(EVENTS), np.int64)
        self.pairs = self.counts[:5]  # By the half points that A took.
        self.plies = self.counts[5:6]
        self.endings = self.counts[6 : 6 + len(Ending)]
        self.events = self.counts[6 + len(Ending) :].reshape(len(EVENTS), 2)  # By A and by B.

    def add(self, record: Record) -> None:
        """Counts the records of some pairs."""
        points = half_points(record)
        self.pairs += _counts(points[::2] + points[1::2], 5)
        self.endings += _counts(record.ending.astype(np.uint8), len(Ending))
        self.plies += record.plies.sum(dtype=np.int64)
        for name, totals in zip(EVENTS, self.events, strict=True):
            for colour, counts in enumerate(getattr(record, name)):
                totals += [counts[first::2].sum(dtype=np.int64) for first in (colour, 1 - colour)]

    def result(
        self, seconds: float, settings: dict[str, Any], records: Games | None = None
    ) -> MatchResult:
        """The totals so far."""
        pairs = self.pairs.tolist()
        games, drawn = 2 * sum(pairs), int(self.endings[Ending.QUIET_LIMIT])
        wins = (sum(points * n for points, n in enumerate(pairs)) - drawn) // 2
        events: dict[str, Any] = {
            name: {"a": a, "b": b}
            for name, (a, b) in zip(EVENTS, self.events.tolist(), strict=True)
        }
        return MatchResult(
            games=games,
            wins=wins,
            draws=drawn,
            losses=games - wins - drawn,
            **estimate(pairs)._asdict(),
            plies=self.plies.item(),
            seconds=seconds,
            endings={end.name.lower(): int(self.endings[end]) for end in Ending if end},
            **events,
            settings=settings,
            records=records,
        )
