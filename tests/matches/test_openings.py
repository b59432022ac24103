"""Varied openings, for evaluations that seldom tie."""

import dataclasses

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.matches.config import Matchup
from jaxcheckers.search.openings import OPENING_PLIES
from tests import reference
from tests.followed import hops_of

OWN = {"men": 1, "kings": 1.375, "subgraph": 0.875, "rank_squares": 0.125}


class WithRankSquares(reference.Game):
    def advisors(self, side):
        men = (s for s, (owner, _, king) in self.board.items() if owner == side and not king)
        squares = sum(self.size.row(square, side) ** 2 for square in men)
        return super().advisors(side) | {"rank_squares": squares}


def games(weights, count=16, **settings):
    return jc.match_games("hub:14", "complete", range(count), depth=1, weights=weights, **settings)


def test_no_opening_move_is_worse_than_the_best_by_more_than_the_margin():
    margin = Matchup.of("hub:14", "complete", weights=OWN).players[0].margin
    assert 0 < margin < (OWN["men"] + OWN["subgraph"]) / 2
    losses = {True: [], False: []}  # In the opening, and after it.
    for transcript in games(OWN, count=6):
        for ply, plain, action in hops_of(transcript):
            game = WithRankSquares(*(getattr(plain, f.name) for f in dataclasses.fields(plain)))
            best = reference.best_actions(game, 1, OWN)[1]
            losses[ply < OPENING_PLIES].append(best - reference.action_value(game, action, 1, OWN))
    assert 0 < max(losses[True]) <= margin
    assert max(losses[False]) == 0


@pytest.mark.parametrize("factor", [1 / 1024, 4096])
def test_the_scale_of_an_evaluation_changes_no_game(factor):
    scaled = {name: weight * factor for name, weight in OWN.items()}
    assert games(scaled) == games(OWN)


def test_only_a_match_in_which_neither_side_ties_often_is_varied():
    def margins(**settings):
        return [bool(p.margin) for p in Matchup.of("hub:14", "complete", **settings).players]

    assert margins(weights=OWN) == [True, True]
    for settings in {"vary_openings": False}, {"depth_b": 0}, {"weights_a": "paper"}:
        assert margins(weights=OWN, **settings) == [False, False]


PAIRS = [("tuned", "tuned"), ("neural", "tuned"), ("neural", "neural")]


@pytest.mark.slow
@pytest.mark.parametrize(("a", "b"), PAIRS)
def test_nine_games_in_ten_differ_within_twenty_plies(a, b):
    played = jc.match_games("complete", "complete", range(2000), depth=2, weights_a=a, weights_b=b)
    assert len({game.moves[:20] for game in played}) >= 1800


@pytest.mark.slow
def test_a_small_change_of_weights_hardly_moves_the_score():
    tuned, noise = jc.read_weights("tuned"), np.random.default_rng(0)
    params = jax.tree.map(lambda weight: np.float32(weight * noise.normal(1, 0.02)), tuned.params)
    first, second = (
        jc.match("complete", "complete", depth=2, weights_a="neural", weights_b=weights)
        for weights in (tuned, dataclasses.replace(tuned, params=params))
    )
    assert abs(first.score - second.score) < 1.96 * (first.stderr + second.stderr)
