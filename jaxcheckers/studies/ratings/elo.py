"""Elo ratings: the Bradley-Terry model, fitted to a whole table at once."""

import math

import numpy as np

from jaxcheckers.matches.statistics import Z_95

_ELO_PER_LOGIT = 400 / math.log(10)
_MAX_STEPS = 500
_CORRECTIONS = 3


def fit(scores: np.ndarray, games: np.ndarray, stderr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entrant's rating and its 95% interval, from `[n, n]` tables of independent matches.

    The intervals are the sandwich estimate, so they hold even where no ratings can fit the table.
    """
    from scipy import special

    logits, response, extra_draws = _fit_logits(scores, games)
    field = _main_field(scores)
    ratings = _ELO_PER_LOGIT * (logits - logits[field].mean())
    response -= response[field].mean(0, keepdims=True)

    # The variance of a match's points, in which an extra draw stands for an upset that was not
    # seen, and the fewest upsets that could have caused it.
    largest_upset = np.maximum(scores, scores.T)
    variances = (games * stderr) ** 2 + extra_draws * largest_upset**2
    upsets = variances / largest_upset**2
    errors, freedom = np.transpose([_error(row, variances, upsets) for row in response])
    # Outside the field, the end that would need the wider reach of Student's t is infinite anyway.
    reach = _ELO_PER_LOGIT * errors * np.where(field, special.stdtrit(freedom, 0.975), Z_95)
    beats_field = scores[:, field.argmax()] == 1
    low = np.where(field | beats_field, ratings - reach, -np.inf)
    high = np.where(field | ~beats_field, ratings + reach, np.inf)
    return ratings, np.stack([low, high], 1)


def _fit_logits(scores: np.ndarray, games: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ratings as logits, their `_response`, and the extra draws that each match was given.

    An extra draw keeps a rating finite where nothing was won, but a whole one for every match pulls
    distant entrants together by more than their errors. Firth's correction of the bias gives each
    only its leverage: how far, from 0 to 1, it alone settles the gap between its two entrants. The
    leverages depend on the ratings, so the two are found in turn.
    """
    extra_draws = np.ones_like(scores)
    logits = _likeliest(games * scores + extra_draws / 2, np.zeros(len(scores)))
    for _ in range(_CORRECTIONS):
        information = _information(games + extra_draws, logits)
        response = _response(information)
        own = response.diagonal()
        extra_draws = (information * (own[:, None] + own - 2 * response)).clip(0, 1)
        logits = _likeliest(games * scores + extra_draws / 2, logits)
    return logits, _response(_information(games + extra_draws, logits)), extra_draws


def _likeliest(points: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """The logits that best explain each row's points against each column, by Newton's method."""
    for _ in range(_MAX_STEPS):
        expected = _expected(logits)
        surplus = (points * expected.T - points.T * expected).sum(1)
        step = _response(_information(points + points.T, logits)) @ surplus
        # A long step is halved until the likelihood is still rising at its end.
        while np.ptp(step) > 1 and _slope(points, logits + step, step) < 0:
            step /= 2
        logits = logits + step
        if abs(step).max() < 1e-9:
            break
    return logits


def _expected(logits: np.ndarray) -> np.ndarray:
    """Each row's expected score against each column."""
    return np.exp(-np.logaddexp(0, logits - logits[:, None]))


def _slope(points: np.ndarray, logits: np.ndarray, direction: np.ndarray) -> float:
    return (points * _expected(logits).T * (direction[:, None] - direction)).sum()


def _information(games: np.ndarray, logits: np.ndarray) -> np.ndarray:
    expected = _expected(logits)
    return games * expected * expected.T


def _response(information: np.ndarray) -> np.ndarray:
    """How each row's logit moves with one more point for each column. The first is held at 0."""
    between = information - np.diag(information.diagonal())
    laplacian = np.diag(between.sum(1)) - between
    return np.pad(np.linalg.inv(laplacian[1:, 1:]), (1, 0))


def _error(response: np.ndarray, variances: np.ndarray, upsets: np.ndarray) -> tuple[float, float]:
    """One rating's standard error in logits, and its degrees of freedom (Welch-Satterthwaite).

    An error that rests on few upsets is itself uncertain, and has few degrees of freedom.
    """
    parts = np.triu((response[:, None] - response) ** 2 * variances)
    counted = parts > 0
    if not counted.any():
        return 0, math.inf
    freedom = parts.sum() ** 2 / (parts[counted] ** 2 / upsets[counted]).sum()
    return math.sqrt(parts.sum()), freedom


def _main_field(scores: np.ndarray) -> np.ndarray:
    """The largest group, and among equals the best, in which chains of points run both ways.

    The games bound no other entrant's distance from it, so it alone sets the zero of the scale.
    """
    from scipy.sparse import csgraph

    _, groups = csgraph.connected_components(scores > 0, connection="strong")
    return groups == groups[np.lexsort((scores.sum(1), np.bincount(groups)[groups]))[-1]]
