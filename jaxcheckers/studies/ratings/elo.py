"""Elo ratings: the Bradley-Terry model, fitted to a whole table at once."""

import math

import numpy as np

from jaxcheckers.matches.statistics import Z_95

_ELO_PER_LOGIT = 400 / math.log(10)
_MAX_STEPS = 500


def fit(scores: np.ndarray, games: np.ndarray, stderr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entrant's rating and its 95% interval, from `[n, n]` tables of independent matches.

    Every match gets one extra draw, which keeps a rating finite where nothing was won. The
    intervals are the sandwich estimate, so they hold even where no ratings can fit the table.
    """
    weights = games + 1
    shares = (games * scores + 0.5) / weights
    # A match whose games all ended alike has no measured error: count each pair as one toss.
    measured = (stderr > 0) & (scores * scores.T > 0)
    variances = np.where(measured, stderr**2, 2 * shares * (1 - shares) / weights)

    logits = np.zeros(len(scores))
    for _ in range(_MAX_STEPS):  # Newton's method, with the first entrant held at 0.
        expected = 1 / (1 + np.exp(logits[None, :] - logits[:, None]))
        response = np.zeros_like(scores)
        response[1:, 1:] = np.linalg.inv(_laplacian(weights * expected * expected.T)[1:, 1:])
        step = response @ (weights * (shares * expected.T - shares.T * expected)).sum(1)
        logits += step / max(abs(step).max(), 1)
        if abs(step).max() < 1e-9:
            break

    field = _main_field(scores)
    response -= response[field].mean(0, keepdims=True)
    covariance = response @ _laplacian(weights**2 * variances) @ response.T
    ratings = _ELO_PER_LOGIT * (logits - logits[field].mean())
    reach = Z_95 * _ELO_PER_LOGIT * np.sqrt(covariance.diagonal().clip(0))
    beats_field = scores[:, field.argmax()] == 1
    low = np.where(field | beats_field, ratings - reach, -np.inf)
    high = np.where(field | ~beats_field, ratings + reach, np.inf)
    return ratings, np.stack([low, high], 1)


def _laplacian(weights: np.ndarray) -> np.ndarray:
    between = weights - np.diag(weights.diagonal())
    return np.diag(between.sum(1)) - between


def _main_field(scores: np.ndarray) -> np.ndarray:
    """The largest group, and among equals the best, in which chains of points run both ways.

    The games bound no other entrant's distance from it, so it alone sets the zero of the scale.
    """
    from scipy.sparse import csgraph

    _, groups = csgraph.connected_components(scores > 0, connection="strong")
    return groups == groups[np.lexsort((scores.sum(1), np.bincount(groups)[groups]))[-1]]
