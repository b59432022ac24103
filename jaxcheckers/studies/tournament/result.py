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
        """Rates a finished tournament. A network that entered twice counts once towards Elo."""
        players = round_robin.players
        shape = (max(players) + 1,) * 2
        scores, stderr = np.full(shape, 0.5), np.zeros(shape)
        for (i, j), match in zip(round_robin.matchups, matches, strict=True):
            scores[i, j], scores[j, i] = match.score, 1 - match.score
            stderr[i, j] = stderr[j, i] = match.stderr
        ratings, intervals = elo.fit(scores, np.full(shape, float(matches[0].games)), stderr)
        cells = np.ix_(players, players)
        return cls(
            [entrant.name for entrant in round_robin.entrants],
            scores[cells],
            stderr[cells],
            with_mixture(scores[cells], ratings[players], intervals[players]),
            matches,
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
