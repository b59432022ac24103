"""Paired differences, and matches that stop at a precision."""

import json

import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.matches import statistics


@pytest.mark.parametrize("precision", [0.1, 0.02, 0.005])
@pytest.mark.parametrize(
    "chances",
    [
        [0.2, 0.2, 0.2, 0.2, 0.2],
        [0.006, 0, 0, 0, 0.994],
        [0.022, 0, 0, 0, 0.978],
        [0.9, 0, 0.1, 0, 0],
        [0.01, 0, 0.99, 0, 0],
    ],
)
def test_an_interval_at_which_a_match_stopped_still_covers(chances, precision):
    rng, truth, covered = np.random.default_rng(0), np.dot(chances, range(5)) / 4, 0
    for _ in range(2000):
        counts, so_far = np.zeros(5, int), None
        while more := statistics.pairs_for_precision(so_far, counts.sum(), precision) - sum(counts):
            counts += rng.multinomial(more, chances)
            so_far = statistics.estimate(counts.tolist())
        assert so_far.reach <= precision
        covered += so_far.interval[0] <= truth <= so_far.interval[1]
    assert covered >= 0.93 * 2000


@pytest.mark.parametrize("chances", [[0.2, 0.5, 0.3], [0, 0.97, 0.03], [0.01, 0.98, 0.01]])
def test_a_mean_of_paired_differences_with_unequal_games_covers(chances):
    rng, truth, covered = np.random.default_rng(0), chances[2] - chances[0], 0
    for _ in range(1000):
        samples = (rng.choice([-1, 0, 1], pairs, p=chances) for pairs in (20, 400))
        parts = list(map(statistics.paired_estimate, samples))
        low, high = statistics.weighted_estimate(parts, [0.5, 0.5]).interval
        covered += low <= truth <= high
    assert covered >= 930


def test_a_match_that_stops_is_the_match_of_as_many_games(capsys):
    line = ["match", "random:20", "hub:20", "--depth", "0", "--precision", "0.01", "--json"]
    assert run(line) == 0
    printed = json.loads(capsys.readouterr().out)
    plain = jc.match("random:20", "hub:20", depth=0, games=printed["games"], workers=1)
    assert (printed["score"], printed["interval"]) == (plain.score, list(plain.interval))
    assert 0.009 < plain.interval[1] - plain.score <= 0.01
    assert jc.match("random:20", "hub:20", depth=0, precision=0.01, games=700).games == 700
    with pytest.raises(jc.InputError, match="precision"):
        jc.match("random:20", "hub:20", precision=0)


def test_a_comparison_is_of_two_matches_and_narrower_than_they_allow(capsys):
    line = "compare hub:40 hub:39 --against random:20 --depth 0 --games 4000"
    assert run([*line.split(), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    one, other = (jc.match(a, "random:20", depth=0, games=4000) for a in ("hub:40", "hub:39"))
    assert printed["difference"] == pytest.approx(one.score - other.score)
    assert 0 < printed["stderr"] < 0.7 * np.hypot(one.stderr, other.stderr)
    assert run(line.split()) == 0
    assert f"{printed['difference']:.4f}" in capsys.readouterr().out

    with pytest.raises(jc.InputError, match="records=True"):
        jc.paired_difference(one, other)
    kept = (jc.match("hub:9", "hub:9", depth=0, games=9, seed=n, records=True) for n in (0, 1))
    with pytest.raises(jc.InputError, match="same games and seed"):
        jc.paired_difference(*kept)
