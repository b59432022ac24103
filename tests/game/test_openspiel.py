"""Random games on the complete graph, hop for hop beside OpenSpiel's checkers."""

import functools

import jax
import numpy as np
import pyspiel
import pytest

import jaxcheckers as jc
from tests.reference import Size
from tests.support import keys

SYMBOLS = {1: "o", 2: "8", -1: "+", -2: "*"}


def name(size, square):
    row, column = size.places[square]
    return "abcdefghijkl"[column] + str(row + 1)


def spelt(size, action, board):
    square, direction = action // 4 + 1, action % 4
    near = size.along(square, direction, 1)
    return name(size, square) + name(
        size, size.along(square, direction, 2) if board[near - 1] else near
    )


def picture(size, board):
    rows = [["."] * size.board for _ in range(size.board)]
    for square, (row, column) in size.places.items():
        rows[row][column] = SYMBOLS.get(board[square - 1], ".")
    return ["".join(row) for row in reversed(rows)]


def random_game(size, key):
    def hop(state, key):
        action = jc.random_action(key, state)
        seen = state.board, state.legal_actions, state.turn, state.ending, state.result, action
        return jc.play(state, action), seen

    start = jc.new_game(
        key, rules=jc.Rules(quiet_limit=40), board=size.board, pieces=3 * size.board // 2
    )
    return jax.lax.scan(hop, start, jax.random.split(key, 75 * size.board))[1]


@pytest.mark.parametrize(
    ("board", "games"),
    [
        (8, 300),
        pytest.param(10, 30, marks=pytest.mark.slow),
        pytest.param(12, 15, marks=pytest.mark.slow),
    ],
)
def test_random_games_agree_hop_for_hop(board, games):
    size = Size(board)
    played = jax.jit(jax.vmap(functools.partial(random_game, size)))(keys(games))
    game = pyspiel.load_game("checkers", {"rows": board, "columns": board})
    endings = set()
    for hops in zip(*map(np.asarray, played), strict=True):
        theirs = game.new_initial_state()
        for board, legal, turn, ending, result, action in zip(*hops, strict=True):
            assert [
                line[-size.board :] for line in str(theirs).splitlines()[: size.board]
            ] == picture(size, board)
            assert theirs.is_terminal() == (ending != jc.Ending.NONE)
            if ending:
                assert theirs.returns()[0] == 2 * result - 1
                endings.add(jc.Ending(ending))
                break
            offered = {theirs.action_to_string(a): a for a in theirs.legal_actions()}
            assert theirs.current_player() == turn
            assert set(offered) == {spelt(size, a, board) for a in np.flatnonzero(legal)}
            theirs.apply_action(offered[spelt(size, action, board)])
        assert theirs.is_terminal()
    assert endings >= {jc.Ending.NO_PIECES, jc.Ending.QUIET_LIMIT}
    assert size.board > 8 or jc.Ending.BLOCKED in endings
