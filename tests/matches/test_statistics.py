"""How often the 95% interval covers the true score."""

import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.matches.statistics import estimate


def coverage(win, draw, games, repeats=3000):
    one_game = [1 - win - draw, draw, win]
    samples = np.random.default_rng(0).multinomial(
        games // 2, np.convolve(one_game, one_game), repeats
    )
    intervals = np.array([estimate(pairs.tolist()).interval for pairs in samples])
    return np.mean((intervals[:, 0] <= win + draw / 2) & (win + draw / 2 <= intervals[:, 1]))


@pytest.mark.parametrize("games", [200, 2000, 20_000])
@pytest.mark.parametrize(
    ("win", "draw"),
    [(0.5, 0), (0.3, 0.1), (0.13, 0.74), (0.04, 0.95), (0.002, 0), (0.998, 0), (0.97, 0.028)],
)
def test_the_interval_covers_made_up_scores(win, draw, games):
    assert 0.92 <= coverage(win, draw, games) <= 0.995


@pytest.mark.parametrize(("a", "b"), [("random:11", "hub:11"), ("random:0", "complete")])
def test_the_interval_covers_the_score_of_real_games(a, b):
    results = jc.sweep({"a": a, "b": b, "depth": 0, "games": 1000, "seed": range(800)})
    truth = np.mean([result.score for result in results])
    assert 0.92 <= np.mean([r.interval[0] <= truth <= r.interval[1] for r in results]) <= 0.98
