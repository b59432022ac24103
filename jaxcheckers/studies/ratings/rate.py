"""What a table of scores says of each entrant."""

from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.studies.ratings import elo, nash
from jaxcheckers.support.errors import InputError


class Ratings(NamedTuple):
    """One row for each entrant, in the table's order."""

    elo: np.ndarray  # A lead of 400 is odds of ten to one.
    elo_interval: np.ndarray  # [n, 2], 95%. An end that the games do not bound is infinite.
    nash: np.ndarray  # Its share of the maximum-entropy Nash mixture.
    nash_score: np.ndarray  # Its score against that mixture, which is at most 0.5.


def rate(scores: Any, games: Any, stderr: Any = None) -> Ratings:
    """Elo ratings and the Nash mixture for a round robin.

    Args:
        scores: `[n, n]`: each row's score against each column, so that opposite cells add up to 1.
            The diagonal is ignored.
        games: The games of each match: one number, or `[n, n]`.
        stderr: The standard error of each score, likewise. By default it is that of independent
            games without draws.
    """
    scores = _table("scores", scores, np.shape(np.asarray(scores, object))[:1] * 2, 0.5, (0, 1))
    _refuse(abs(scores + scores.T - 1) > 1e-6, "scores must add up to 1 with the opposite cell")
    scores = scores / (scores + scores.T)
    games = _table("games", games, scores.shape, 1, (1, 1e18))
    _refuse(games != games.T, "games must equal the opposite cell")
    if stderr is None:
        stderr = np.sqrt(scores * scores.T / games)
    stderr = _table("stderr", stderr, scores.shape, 0, (0, 1))
    _refuse(~np.isclose(stderr, stderr.T), "stderr must equal the opposite cell")
    return with_mixture(scores, *elo.fit(scores, games, stderr))


def with_mixture(scores: np.ndarray, ratings: np.ndarray, intervals: np.ndarray) -> Ratings:
    """Completes the Elo ratings of a checked table."""
    shares = nash.mixture(scores)
    return Ratings(ratings, intervals, shares, scores @ shares)


def _table(
    name: str, given: Any, shape: tuple[int, ...], diagonal: float, limits: tuple[float, float]
) -> np.ndarray:
    try:
        table = np.asarray(given, float)
    except (TypeError, ValueError):
        table = None
    if table is None or table.shape not in (shape, ()) or min(shape, default=0) < 2:
        raise InputError(f"{name} must be a square table of numbers, for two entrants or more")
    table = np.where(np.eye(shape[0], dtype=bool), diagonal, table)
    low, high = limits
    _refuse(~((low <= table) & (table <= high)), f"{name} must be from {low:g} to {high:g}")
    return table


def _refuse(wrong: np.ndarray, rule: str) -> None:
    if wrong.any():
        raise InputError(f"{rule}: correct the cell {np.argwhere(wrong)[0].tolist()}")
