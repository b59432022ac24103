"""Whole games with secret networks and with quiescence, against the plain reference."""

import pytest

import jaxcheckers as jc
from tests import reference
from tests.followed import hops_of

WEIGHTS = {"men": 1, "kings": 2.5, "subgraph": 1}


@pytest.mark.parametrize(
    "more",
    [
        {},
        pytest.param(
            {"control_b": "veto", "link_range_a": 2, "ties": "all"}, marks=pytest.mark.slow
        ),
    ],
    ids=["base", "variants"],
)
def test_each_side_plays_the_best_move_that_it_can_see(more):
    settings = {"board": 6, "depth": 1, "weights": WEIGHTS, "quiet_limit": 12, **more}
    games = jc.match_games(
        "hub:5", "random:6", range(16), secret_a=True, quiescence_b=2, **settings
    )
    deceived = saw_further = 0
    for number, transcript in enumerate(games):
        for _, game, action in hops_of(transcript):
            quiescence = 0 if game.turn == number % 2 else 2
            assert action in reference.best_actions(game, 1, WEIGHTS, quiescence)[0]
            saw_further += action not in reference.best_actions(game, 1, WEIGHTS)[0]
            truths = {
                a: reference.action_value(game, a, 1, WEIGHTS, 0, quiescence) for a in game.hops()
            }
            deceived += truths[action] < max(truths.values())
    assert deceived
    assert saw_further


@pytest.mark.slow
def test_a_match_against_a_secret_hub_is_played_as_the_reference_would():
    settings = {"secret_a": True, "games": 2, "quiet_limit": 20}
    played = jc.match("hub:11", "hub:11", records=True, **settings).records
    games = jc.match_games("hub:11", "hub:11", range(2), **settings)
    assert [len(transcript.moves) for transcript in games] == played.plies.tolist()
    for transcript in games:
        for _, game, action in hops_of(transcript):
            assert action in reference.best_actions(game, 3)[0]


def test_cuts_against_a_secret_side_are_refused():
    with pytest.raises(jc.InputError, match="cannot cut links that are secret"):
        jc.match("hub:11", "hub:11", secret_a=True, cuts_b=1)
