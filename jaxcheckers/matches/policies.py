"""Games in which a user's own policy plays a side.

A policy can cost as much as thousands of steps. So a lane waits when it is a policy's turn, and the
policy is asked about all the lanes at once, between strides.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import kernels
from jaxcheckers.env.state import EnvState, Policy
from jaxcheckers.game.rules import Ending
from jaxcheckers.game.state import State, attempt
from jaxcheckers.runtime.games import Game, Ongoing, PlayGames, Record
from jaxcheckers.search.agent import Agent
from jaxcheckers.support import rng
from jaxcheckers.support.bits import Word, count, select
from jaxcheckers.support.errors import InputError

_POLICY_DRAWS = np.uint32(1 << 31)


class Hosted(NamedTuple):
    """A game under way."""

    ongoing: Ongoing
    spoilt: Word  # Bool: a policy chose an illegal action. The record then has no ending.


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class PlayPolicies:
    """The task of playing games to their end, with a policy for one side or both."""

    games: PlayGames
    policies: tuple[Any, ...]  # For A and for B: a `Partial`, or None.

    @classmethod
    def of(cls, games: PlayGames, policies: Sequence[Policy | None]) -> "PlayPolicies":
        """The arrays of a policy that is a `jax.tree_util.Partial` stay data."""
        partial = jax.tree_util.Partial
        kept = (p if p is None or isinstance(p, partial) else partial(p) for p in policies)
        return cls(games, tuple(kept))

    @property
    def stride(self) -> int:
        """The steps in which most searches choose."""
        return (1, 5, 15, 41, 129)[min(self.games.searcher.max_depth, 4)]

    def begin(self, game: Game) -> Hosted:
        """The game before its first move."""
        return Hosted(self.games.begin(game), np.False_)

    def step(self, game: Game, hosted: Hosted) -> Hosted:
        """A step of the built-in side."""
        stepped = self.games.step(game, hosted.ongoing)
        return hosted._replace(ongoing=select(_waits(game, hosted), hosted.ongoing, stepped))

    def between_strides(self, games: Game, hosted: Hosted) -> Hosted:
        """Plays one action in each lane that waits for a policy."""
        action = self.ask(games, _state(self.games, hosted.ongoing))
        return _obey(kernels.Shared(self.games), games, hosted, action)

    def ask(self, games: Game, states: State) -> Array:
        """For each game, the action of the mover's policy, or -1 if it has none."""
        position = states.position
        may_link = np.False_ if position.may_link is None else position.may_link
        moment = (states.ply << 5 | count(~position.empty)) << 1 | may_link.astype(np.uint32)
        keys = rng.derive(games.key, _POLICY_DRAWS | moment)
        actions = jnp.full(states.ply.shape, -1, jnp.int32)
        for number, policy in enumerate(self.policies, 1):
            if policy is not None:
                chosen = jax.vmap(policy)(rng.key_to_jax(keys), EnvState.of(states, keys))
                its_turn = games.agent(position.white).policy == number
                actions = select(its_turn, _checked(chosen), actions)
        return actions

    def report(self, game: Game, hosted: Hosted) -> tuple[Array, Record]:
        """Whether the game is over or spoilt, and its record."""
        done, record = self.games.report(game, hosted.ongoing)
        return done | hosted.spoilt, record


def with_policies(agents: list[Agent], policies: Sequence[Policy | None]) -> list[Agent]:
    """Marks the agents for which a policy plays."""
    if all(policy is None for policy in policies):
        return agents
    numbers = (0 if policy is None else n for n, policy in enumerate(policies, 1))
    return [agent._replace(policy=np.uint32(n)) for agent, n in zip(agents, numbers, strict=True)]


def refuse_unfinished(records: Record, first: int) -> None:
    """Raises the error of the first spoilt game among some records, which begin at game `first`."""
    for row in np.flatnonzero(records.ending == Ending.NONE.value)[:1].tolist():
        raise illegal_action(first + row, records.plies[row])


def illegal_action(game: int, plies: int) -> InputError:
    """The error for a policy's illegal action. Scoring it as a loss would hide the fault."""
    return InputError(
        f"the policy of {'AB'[(game + plies) % 2]} chose an illegal action in game {game}, after"
        f" {plies} plies: choose among state.legal_action_mask"
    )


def _checked(actions: Any) -> Array:
    if not isinstance(actions, Array) or actions.ndim != 1 or actions.dtype.kind not in "iu":
        raise InputError("a policy must return one whole number, the action, for one state")
    narrow = actions.astype(jnp.int32)
    return select(narrow.astype(actions.dtype) == actions, narrow, np.int32(-1))


def _state(task: PlayGames, ongoing: Ongoing) -> State:
    return State(ongoing.search.root, ongoing.ply, task.searcher.rules)


def _waits(game: Game, hosted: Hosted) -> Array:
    search = hosted.ongoing.search
    return search.chosen & (game.agent(search.for_white).policy != 0)


@kernels.fuse
def _obey(task: PlayGames, game: Game, hosted: Hosted, action: Array) -> Hosted:
    before = _state(task, hosted.ongoing)
    due = _waits(game, hosted) & ~before.over & ~hosted.spoilt
    after, legal = attempt(before, action)
    ongoing = task.advance(game, hosted.ongoing, due & legal, before.position, after.position)
    return Hosted(ongoing, hosted.spoilt | due & ~legal)
