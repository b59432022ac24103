"""What a tournament reports."""

import dataclasses
import math
from typing import Any

import numpy as np

from jaxcheckers.matches.results import MatchResult
from jaxcheckers.studies.ratings import elo
from jaxcheckers.studies.ratings.rate import Ratings, with_mixture
from jaxcheckers.studies.tournament.entry import RoundRobin


@dataclasses.dataclass(frozen=True, eq=False)
class TournamentResult:
    """The payoff table and the ratings, with the entrants in the order in which they were given."""

    names: list[str]
    scores: np.ndarray  # [n, n]: the row's score against the column.
    stderr: np.ndarray  # [n, n]
    ratings: Ratings
    matches: list[MatchResult]

    @classmethod
    def of(cls, round_robin: RoundRobin, matches: list[MatchResult]) -> "TournamentResult":
        """Rates a finished tournament. One that entered twice counts once towards Elo.

        Two players' score is the mean of their matches, of which there is one on each network.
        """
        numbers, each = round_robin.numbers, len(matches) // len(round_robin.pairings)
        shape = (max(numbers) + 1,) * 2
        scores, stderr, named = np.full(shape, 0.5), np.zeros(shape), []
        for n, (i, j) in enumerate(round_robin.pairings):
            own = matches[n * each : (n + 1) * each]
            scores[i, j] = np.mean([match.score for match in own])
            scores[j, i] = 1 - scores[i, j]
            stderr[i, j] = stderr[j, i] = math.hypot(*(match.stderr for match in own)) / each
            if round_robin.kind == "player":
                own = [_with_players(match, *map(round_robin.name_of, (i, j))) for match in own]
            named += own
        games = np.full(shape, float(each * matches[0].games))
        ratings, intervals = elo.fit(scores, games, stderr)
        cells = np.ix_(numbers, numbers)
        return cls(
            round_robin.names,
            scores[cells],
            stderr[cells],
            with_mixture(scores[cells], ratings[numbers], intervals[numbers]),
            named,
        )

    @property
    def order(self) -> list[int]:
        """The entrants' numbers, from the highest Elo rating down."""
        return sorted(range(len(self.names)), key=lambda n: (-self.ratings.elo[n], self.names[n]))

    def standings(self) -> list[dict[str, Any]]:
        """A row for each entrant, best first. An end of an interval is None if it is unbounded."""

        def row(n: int) -> dict[str, Any]:
            rating, interval, share, score = (column[n].tolist() for column in self.ratings)
            low, high = (end if math.isfinite(end) else None for end in interval)
            return {
                "name": self.names[n],
                "elo": rating,
                "elo_low": low,
                "elo_high": high,
                "mean_score": float(np.delete(self.scores[n], n).mean()),
                "nash": share,
                "nash_score": score,
            }

        return list(map(row, self.order))

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        return {
            "names": self.names,
            "games": sum(match.games for match in self.matches),
            "scores": self.scores.tolist(),
            "stderr": self.stderr.tolist(),
            "standings": self.standings(),
            "matches": [match.as_dict() for match in self.matches],
        }


def _with_players(match: MatchResult, a: str, b: str) -> MatchResult:
    return dataclasses.replace(match, settings={"player_a": a, "player_b": b, **match.settings})
