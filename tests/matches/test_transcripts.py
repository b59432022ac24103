"""What a match's games say of the players' searches."""

import pytest

import jaxcheckers as jc


def test_each_move_has_the_value_that_its_player_found():
    (game,) = jc.match_games("random:9", "hub:14", 0, depth=3, depth_b=0)
    (start,) = jc.analyse([game.start], depth=3)
    assert len(game.values) == len(game.moves)
    assert game.values[0] == pytest.approx(start.value, abs=1e-5)
    assert None not in game.values[::2]
    assert set(game.values[1::2]) == {None}
