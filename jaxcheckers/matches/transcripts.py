"""Plays some games of a match again, and writes down their moves."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

import jax
import numpy as np
from jax import Array

from jaxcheckers.game.actions import to_action
from jaxcheckers.game.diagram import from_words
from jaxcheckers.game.notation import Played, spell
from jaxcheckers.game.state import State, try_action
from jaxcheckers.game.transcript import Transcript, outcome, result_of
from jaxcheckers.matches import setup
from jaxcheckers.matches.config import MAX_GAMES, Contender, Matchup
from jaxcheckers.matches.policies import PlayPolicies, illegal_action
from jaxcheckers.matches.schedule import order_for, task_for
from jaxcheckers.runtime.games import Game, PlayGames
from jaxcheckers.search.alphabeta import Searcher
from jaxcheckers.search.requests import Request, SearchPositions, answer
from jaxcheckers.support.bits import select
from jaxcheckers.support.columns import take
from jaxcheckers.support.errors import whole_number

_FEW_LANES, _MANY_LANES = 16, 240

_draw = jax.jit(setup.draw)


def match_games(a: Any, b: Any, indices: int | Iterable[int], **settings: Any) -> list[Transcript]:
    """Games of `match(a, b, **settings)`, move for move.

    They are counted from 0, as `records` are, and A is Black in the even ones.
    """
    matchup = Matchup.of(a, b, **settings)
    stacked = any(side.network.stack_size for side in (matchup.a, matchup.b))
    games = 2 * matchup.pairs if stacked or settings.get("games") is not None else MAX_GAMES
    indices = indices if isinstance(indices, Iterable) else [indices]
    wanted = [whole_number("a game's index", index, 0, games - 1) for index in indices]
    lanes = _FEW_LANES if len(wanted) <= _FEW_LANES else _MANY_LANES
    blocks = (wanted[first : first + lanes] for first in range(0, len(wanted), lanes))
    return [game for block in blocks for game in _play(matchup, block, lanes)]


def _play(matchup: Matchup, indices: list[int], lanes: int) -> Iterator[Transcript]:
    padded = np.resize(indices, lanes)
    orders = [order_for(matchup, range(i // 2, i // 2 + 1)) for i in padded.tolist()]
    lineups, pair = jax.device_get(_draw(setup.joined(orders), matchup.rules))
    games = jax.tree.map(lambda first, second: np.where(padded % 2, second, first), *pair)

    task, state = task_for(matchup), State(games.start, np.zeros(lanes, np.uint32), matchup.rules)
    histories: list[list[Played]] = [[] for _ in indices]
    while not (over := jax.device_get(_is_over(state))).all():
        state, *columns = jax.device_get(_act(task, games, state))
        for lane, (legal, *played) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
            if lane < len(indices) and not over[lane]:
                if not legal:
                    raise illegal_action(indices[lane], int(state.ply[lane]))
                histories[lane].append(Played(*played))

    scores = np.asarray(state.result)
    for lane, (index, history) in enumerate(zip(indices, histories, strict=True)):
        sides = [
            (_title(letter, side), _names(side, take(lineup.origins, lane)))
            for letter, side, lineup in zip("AB", (matchup.a, matchup.b), lineups, strict=True)
        ]
        titles, names = zip(*(sides[::-1] if index % 2 else sides), strict=True)
        tags = {"Event": f"Match game {index}, seed {matchup.seed}"}
        tags |= {"Black": titles[0], "White": titles[1]}
        start, result = from_words(take(games.start, lane)), result_of(scores[lane])
        yield Transcript(spell(history), start, matchup.rules, result, tags, names)


_is_over = jax.jit(lambda state: state.over)


@jax.jit
def _act(task: PlayGames | PlayPolicies, games: Game, state: State) -> tuple[Any, ...]:
    """Plays one action in each game. Also says if it was legal, which it was, and what it did."""
    agent = games.agent(state.position.white)
    request = Request(state.position, agent, games.key, state.ply)
    action = _search(task.games if isinstance(task, PlayPolicies) else task, request)
    if isinstance(task, PlayPolicies):
        action = select(agent.policy != 0, task.ask(games, state), action)
    after, legal = try_action(state, action)
    return after, legal, action, *outcome(state.position, action, after.position)


def _search(task: PlayGames, request: Request) -> Array:
    searcher = task.searcher
    if isinstance(searcher, Searcher):  # An answer needs room for a score, even at depth 0.
        searcher = dataclasses.replace(searcher, max_depth=max(searcher.max_depth, 1))
    return to_action(answer(SearchPositions(searcher, task.panel), request).choice)


def _title(letter: str, side: Contender) -> str:
    player = f"at depth {side.depth}" if side.policy is None else "with a policy"
    return f"{letter}: {side.network.name} {player}"


def _names(side: Contender, origins: Any) -> tuple[str, ...]:
    """What the user calls each vertex. A set-up renumbers them."""
    vertices = side.network.vertices
    return tuple(str(vertices[origin]) for origin in origins)
