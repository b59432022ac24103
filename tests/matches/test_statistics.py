"""How often the 95% interval covers the true score."""

import itertools

import numpy as np
import pytest
from scipy import stats

import jaxcheckers as jc
from jaxcheckers.matches.statistics import estimate, weighted_estimate

PAIR_SCORES = np.arange(5) / 4


def covered(samples, truth):
    """Whether each sample's interval holds each true score."""
    low, high = np.array([estimate(pairs).interval for pairs in np.asarray(samples).tolist()]).T
    return (low[:, None] <= truth) & (truth <= high[:, None])


def test_exact_coverage_over_every_sample_of_twenty_pairs():
    samples = [(*some, 20 - sum(some)) for some in itertools.product(range(21), repeat=4)]
    samples = np.array([sample for sample in samples if sample[-1] >= 0])
    rng = np.random.default_rng(0)
    odds = np.vstack([rng.dirichlet([evenness] * 5, 100) for evenness in (0.1, 0.3, 1, 5)])
    logs = stats.multinomial.logpmf(samples, 20, [0.2] * 5)[:, None]
    chances = np.exp(logs + samples @ np.log(5 * odds.clip(1e-300)).T)
    assert chances.sum(0) == pytest.approx(1)
    assert (chances * covered(samples, odds @ PAIR_SCORES)).sum(0).min() >= 0.93


@pytest.mark.parametrize("pairs", [20, 21, 27, 50, 100, 1000])
def test_exact_coverage_where_pairs_end_in_two_ways(pairs):
    """The hardest cases: nearly level, one-sided, and all or nothing."""
    counts, odds = np.arange(pairs + 1), np.geomspace(1e-5, 0.5, 600)
    chances = stats.binom.pmf(counts[:, None], pairs, odds)
    for usual, rare in itertools.permutations(range(5), 2):
        samples = np.zeros((pairs + 1, 5), int)
        samples[:, usual], samples[:, rare] = pairs - counts, counts
        truth = (usual + odds * (rare - usual)) / 4
        assert (chances * covered(samples, truth)).sum(0).min() >= 0.93


@pytest.mark.parametrize("pairs", [[62, 250, 376, 250, 62], [50, 100, 200, 300, 350]])
def test_an_ordinary_interval_is_the_textbook_one(pairs):
    scores = np.repeat(PAIR_SCORES, pairs)
    reach = np.abs(np.array(estimate(pairs).interval) - scores.mean())
    assert reach == pytest.approx([1.96 * stats.sem(scores)] * 2, rel=0.01)


def test_one_changed_pair_hardly_changes_the_width():
    level, changed = (np.ptp(estimate([0, 0, 100 - n, n, 0]).interval) for n in (0, 1))
    assert level < changed < 1.1 * level


def test_the_mean_of_equal_matches_has_the_interval_of_all_their_pairs():
    mean = weighted_estimate([estimate([200, 100, 400, 100, 200])] * 4, [0.25] * 4)
    assert mean.interval == pytest.approx(estimate([800, 400, 1600, 400, 800]).interval, abs=1e-4)


@pytest.mark.parametrize(("a", "b"), [("random:11", "hub:11"), ("random:0", "complete")])
def test_the_interval_covers_the_score_of_real_games(a, b):
    results = jc.sweep({"a": a, "b": b, "depth": 0, "games": 1000, "seed": range(800)})
    truth = np.mean([result.score for result in results])
    assert np.mean([r.interval[0] <= truth <= r.interval[1] for r in results]) >= 0.93
    # Where a result rests on two or three wins, it is about half as wide again as the true spread.
    width = np.mean([np.ptp(r.interval) for r in results])
    assert width < 2 * 2 * 1.96 * np.std([r.score for r in results])
