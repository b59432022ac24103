"""Elo ratings and the Nash mixture, on made-up tables whose answers are known."""

import itertools

import numpy as np
import pytest
from scipy import optimize

import jaxcheckers as jc
from jaxcheckers.studies.ratings import elo
from tests.support import cases

MANY = 10**9
CYCLE = np.array([[0.5, 0.8, 0.2], [0.2, 0.5, 0.8], [0.8, 0.2, 0.5]])


def from_elo(ratings):
    return 1 / (1 + 10 ** (np.subtract.outer(ratings, ratings) / -400))


def from_upper(table):
    upper = np.triu(table, 1)
    return upper + np.tril(1 - upper.T, -1) + np.eye(len(upper)) / 2


def with_loser(scores):
    return from_upper(np.pad(scores, (0, 1), constant_values=1))


def test_ratings_that_made_a_table_are_recovered():
    ratings = jc.rate(from_elo([-700, 100, 350, 250]), MANY)
    assert ratings.elo == pytest.approx([-700, 100, 350, 250], abs=1e-3)
    assert ratings.nash == pytest.approx([0, 0, 1, 0])
    assert ratings.nash_score == pytest.approx(from_elo([-700, 100, 350, 250])[:, 2])


def test_two_entrants_have_the_textbook_interval():
    ratings = jc.rate([[0.5, 0.75], [0.25, 0.5]], MANY, stderr=0.01)
    reach = 1.96 * 0.01 * 400 / np.log(10) / (0.75 * 0.25) / 2
    lead = 200 * np.log10(3)
    assert ratings.elo_interval[0] == pytest.approx([lead - reach, lead + reach], abs=1e-3)


def test_a_cycle_is_level():
    ratings = jc.rate(CYCLE, 1000)
    assert ratings.elo == pytest.approx([0, 0, 0], abs=1e-6)
    assert ratings.nash == pytest.approx([1 / 3] * 3)


def test_in_an_uneven_cycle_each_share_follows_the_other_two_entrants_margin():
    scores = from_upper([[0, 0.6, 0.3], [0, 0, 0.8], [0, 0, 0]])
    assert jc.rate(scores, 1000).nash == pytest.approx([3 / 6, 2 / 6, 1 / 6])


def test_copies_split_their_share_and_move_no_other():
    ratings = jc.rate(CYCLE[np.ix_([0, 1, 2, 2], [0, 1, 2, 2])], 1000)
    assert ratings.nash == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6], abs=1e-6)
    assert ratings.nash_score == pytest.approx([0.5] * 4)
    assert ratings.elo[2] == pytest.approx(ratings.elo[3])
    assert ratings.elo[1] > ratings.elo[2] > ratings.elo[0]  # Elo rewards beating the copies.


def test_an_entrant_that_never_wins_has_no_lower_bound_and_disturbs_no_other():
    scores = from_elo([100, 0, -100])
    without, ratings = jc.rate(scores, 10_000), jc.rate(with_loser(scores), 10_000)
    assert ratings.elo_interval[:3] == pytest.approx(without.elo_interval, abs=0.1)
    low, high = ratings.elo_interval[3]
    assert low == -np.inf < ratings.elo[3] < high < -1000
    assert jc.rate(with_loser(CYCLE), 100).nash == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])


def test_an_entrant_that_always_wins_has_no_upper_bound():
    ratings = jc.rate(with_loser(CYCLE).T, 1000)
    assert ratings.elo[:3] == pytest.approx([0, 0, 0], abs=1e-6)
    assert 500 < ratings.elo_interval[3, 0] < ratings.elo[3] < ratings.elo_interval[3, 1] == np.inf
    assert ratings.nash == pytest.approx([0, 0, 0, 1])


@pytest.mark.parametrize(("size", "games", "gap"), [(30, 10**6, 1000), (100, 2, 100)])
def test_a_strict_pecking_order_keeps_its_order(size, games, gap):
    ratings = jc.rate(from_upper(np.ones((size, size))), games)
    assert (np.diff(ratings.elo) < -gap).all()
    assert ratings.nash == pytest.approx(np.eye(size)[0])


def test_the_mixture_is_only_as_even_as_an_outsider_allows():
    # The first two draw. The third would beat them if the first had under three quarters.
    scores = from_upper([[0, 0.5, 0.6], [0, 0, 0.2], [0, 0, 0]])
    assert jc.rate(scores, 1000).nash == pytest.approx([0.75, 0.25, 0], abs=1e-6)
    assert jc.rate(np.full((5, 5), 0.5), 10).nash == pytest.approx([0.2] * 5)


@pytest.mark.parametrize("seed", range(4))
def test_no_equilibrium_has_more_entropy(seed):
    """Entropy is concave, so it is enough that no equilibrium lies uphill."""
    rng = np.random.default_rng(seed)
    for size, levels in itertools.product((3, 6, 12, 30), ([0.4, 0.5, 0.5, 0.6], rng.random(99))):
        rows = rng.integers(size, size=size + 2)
        scores = from_upper(rng.choice(levels, (size, size)))[np.ix_(rows, rows)]
        shares = jc.rate(scores, 100).nash
        assert (scores @ shares).max() < 0.5 + 1e-7
        equilibria = {"A_ub": scores - 0.5, "b_ub": 0 * rows, "A_eq": [rows**0], "b_eq": [1]}
        logs = np.log(shares.clip(1e-300))
        assert optimize.linprog(logs, **equilibria).fun == pytest.approx(logs @ shares, abs=1e-4)


@pytest.mark.parametrize("twist", [0, 0.15], ids=["transitive", "with a cycle"])
def test_intervals_cover_the_ratings_of_the_true_table(twist):
    truth = from_elo([120, 0, -20, -100])
    truth[:3, :3] += twist * np.sign(CYCLE - 0.5)
    target, rng, covered = jc.rate(truth, MANY).elo, np.random.default_rng(0), []
    for _ in range(300):
        low, high = jc.rate(from_upper(rng.binomial(400, truth) / 400), 400).elo_interval.T
        covered.append((low < target) & (target < high))
    assert 0.93 < np.mean(covered) < 0.97


@pytest.mark.parametrize(
    ("truth", "games"),
    [([0, 400, 800, 1200], 40), (np.arange(8) * 300, 100), (np.arange(16) * 100, 40)],
    ids=["4 entrants", "8 entrants", "16 entrants"],
)
def test_intervals_cover_the_ratings_of_far_spread_entrants(truth, games):
    odds, target = from_elo(truth), truth - np.mean(truth)
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        scores = from_upper(rng.binomial(games, odds) / games)
        stderr = np.sqrt(scores * scores.T / games)
        low, high = elo.fit(scores, np.full(scores.shape, games), stderr)[1].T
        covered.append((low < target) & (target < high))
    assert 0.93 < np.mean(covered) < 0.99


def test_ordinary_intervals_are_the_textbook_ones():
    """In a level field of n, a rating's variance is 4 (n - 1) / (n² games), in logits."""
    low, high = jc.rate(np.full((4, 4), 0.5), 200).elo_interval.T
    reach = 1.96 * 400 / np.log(10) * np.sqrt(4 * 3 / (16 * 200))
    assert (high - low) / 2 == pytest.approx([reach] * 4, rel=0.01)


def test_a_table_of_near_ties_is_solved():
    table = cases("near_ties.json")
    ratings = jc.rate(table["scores"], table["games"])
    assert ratings.nash == pytest.approx(np.array([0, 1, 0, 2000, 2001, 0, 0, 6001, 2001]) / 12004)
    assert ratings.nash_score.max() == pytest.approx(0.5, abs=1e-12)


@pytest.mark.parametrize("games", [10**4, 10**5, 10**6, 10**8])
def test_no_entrant_beats_the_mixture_of_near_copies(games):
    rng = np.random.default_rng(games)
    for size in rng.integers(3, 25, 30):
        rows = rng.integers(size // 2 + 1, size=size)
        copies = from_upper(rng.choice([0.3, 0.4, 0.5, 0.5, 0.6, 0.7], (size, size)))
        half_points = rng.integers(-1, 2, (size, size)) / (2 * games)
        ratings = jc.rate(from_upper(copies[np.ix_(rows, rows)] + half_points), games)
        assert ratings.nash.sum() == pytest.approx(1)
        assert ratings.nash_score.max() <= 0.5 + 2 / games


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0.5]], 10), "two entrants"),
        ((0.5, 10), "square"),
        (([[0.5, 0.5], [0.5]], 10), "square"),
        (([[0.5, 0.7], [0.7, 0.5]], 10), r"add up to 1.*\[0, 1\]"),
        (([[0.5, np.nan], [0.5, 0.5]], 10), "from 0 to 1"),
        ((CYCLE, 0), "games"),
        ((CYCLE, [1, 2, 3]), "games"),
        ((CYCLE, 10, CYCLE), "stderr"),
    ],
)
def test_a_bad_table_is_refused(arguments, cause):
    with pytest.raises(jc.InputError, match=cause):
        jc.rate(*arguments)
