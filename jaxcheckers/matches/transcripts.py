"""Plays some games of a match again, and writes down their moves."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import jax
import numpy as np
from jax import Array

from jaxcheckers.game.actions import hop_actions
from jaxcheckers.game.diagram import from_words
from jaxcheckers.game.notation import Played, spell
from jaxcheckers.game.position import Position
from jaxcheckers.game.transcript import Transcript, outcome, result_of
from jaxcheckers.matches import setup
from jaxcheckers.matches.config import MAX_GAMES, Matchup, SideConfig
from jaxcheckers.matches.policies import refuse_illegal_actions
from jaxcheckers.matches.results import half_points
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.games import Ongoing
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.search.scores import to_value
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
    padded, geometry = np.resize(indices, lanes), matchup.geometry
    set_ups = [setup.set_ups_for(matchup, range(i // 2, i // 2 + 1)) for i in padded.tolist()]
    lineups, both = jax.device_get(_draw(setup.joined(set_ups), matchup.rules))
    games = take(both, 2 * np.arange(lanes) + padded % 2)

    task = setup.task_for(matchup, _observe, value_forced=True)
    batch = workers.Batch(len(indices), lambda: Table.of(games))
    (played,) = workers.run(task, [batch], Hardware.choose(workers=1, lanes=lanes))
    refuse_illegal_actions(played.records, indices)
    scores = half_points(played.records, alternating=False) / 2
    rows, (actions, values) = played.log

    for lane, index in enumerate(indices):
        history = list(map(Played, *(column[rows == lane].tolist() for column in actions)))
        found = zip(history, values[rows == lane].tolist(), strict=True)
        ends = (
            value for hop, value in found if hop.passed or hop.action >= hop_actions(geometry.board)
        )
        searched = tuple(None if math.isnan(value) else value for value in ends)
        sides = [
            (_title(letter, side), _names(side, take(lineup.origins, lane)))
            for letter, side, lineup in zip("AB", (matchup.a, matchup.b), lineups, strict=True)
        ]
        titles, names = zip(*(sides[::-1] if index % 2 else sides), strict=True)
        tags = {"Event": f"Match game {index}, seed {matchup.seed}"}
        tags |= {"Black": titles[0], "White": titles[1]}
        start, result = from_words(take(games.start, lane)), result_of(scores[lane])
        yield Transcript(
            spell(history, geometry), start, matchup.rules, result, tags, names, searched
        )


def _observe(ongoing: Ongoing, action: Array, after: Position) -> tuple[Any, Any]:
    """Logs every action as the fields of a `Played`, with its value, or NaN if none was sought."""
    search, agent = ongoing.search, ongoing.agent
    assert agent is not None
    value = select(agent.depth > 0, to_value(search.variation.score), np.float32(np.nan))
    return np.True_, ((action, *outcome(search.root, action, after)), value)


def _title(letter: str, side: SideConfig) -> str:
    player = f"at depth {side.depth}" if side.policy is None else "with a policy"
    return f"{letter}: {side.network.name} {player}"


def _names(side: SideConfig, origins: Any) -> tuple[str, ...]:
    """What the user calls each vertex. A set-up renumbers them."""
    vertices = side.network.vertices
    return tuple(str(vertices[origin]) for origin in origins)
