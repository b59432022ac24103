"""Random games on the complete graph, hop for hop beside OpenSpiel's checkers."""

import jax
import numpy as np
import pyspiel

import jaxcheckers as jc
from tests.reference import PLACES, along
from tests.support import keys

GAMES = 300
SYMBOLS = {1: "o", 2: "8", -1: "+", -2: "*"}


def name(square):
    row, column = PLACES[square]
    return "abcdefgh"[column] + str(row + 1)


def spelt(action, board):
    square, direction = action // 4 + 1, action % 4
    near = along(square, direction, 1)
    return name(square) + name(along(square, direction, 2) if board[near - 1] else near)


def picture(board):
    rows = [["."] * 8 for _ in range(8)]
    for square, (row, column) in PLACES.items():
        rows[row][column] = SYMBOLS.get(board[square - 1], ".")
    return ["".join(row) for row in reversed(rows)]


@jax.jit
@jax.vmap
def random_game(key):
    def hop(state, key):
        action = jc.random_action(key, state)
        seen = state.board, state.legal_actions, state.turn, state.ending, state.result, action
        return jc.play(state, action), seen

    start = jc.new_game(key, rules=jc.Rules(quiet_limit=40))
    return jax.lax.scan(hop, start, jax.random.split(key, 400))[1]


def test_random_games_agree_hop_for_hop():
    endings = set()
    for hops in zip(*map(np.asarray, random_game(keys(GAMES))), strict=True):
        theirs = pyspiel.load_game("checkers").new_initial_state()
        for board, legal, turn, ending, result, action in zip(*hops, strict=True):
            assert [line[1:] for line in str(theirs).splitlines()[:8]] == picture(board)
            assert theirs.is_terminal() == (ending != jc.Ending.NONE)
            if ending:
                assert theirs.returns()[0] == 2 * result - 1
                endings.add(jc.Ending(ending))
                break
            offered = {theirs.action_to_string(a): a for a in theirs.legal_actions()}
            assert theirs.current_player() == turn
            assert set(offered) == {spelt(a, board) for a in np.flatnonzero(legal)}
            theirs.apply_action(offered[spelt(action, board)])
        assert theirs.is_terminal()
    assert endings == {jc.Ending.NO_PIECES, jc.Ending.BLOCKED, jc.Ending.QUIET_LIMIT}
