"""Users' own policies, as the game loop asks them for their actions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.tree_util import Partial

from jaxcheckers.env.state import EnvState, Policy
from jaxcheckers.game.rules import Ending
from jaxcheckers.game.state import State
from jaxcheckers.runtime.games import Game, Record
from jaxcheckers.support import rng
from jaxcheckers.support.bits import count, select
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.fingerprint import as_partial

_POLICY_DRAWS = np.uint32(1 << 31)  # Sets the policies' keys apart from other random numbers.


class Policies(NamedTuple):
    """A's policy and B's, or None for a side that searches. An agent names them as 1 and 2."""

    a: Partial | None
    b: Partial | None

    @classmethod
    def of(cls, *policies: Policy | None) -> "Policies | None":
        """None if neither side has one. The arrays of a policy that is a `Partial` stay data."""
        if all(policy is None for policy in policies):
            return None
        return cls(*(None if policy is None else as_partial(policy) for policy in policies))

    def __call__(self, games: Game, states: State) -> Array:
        """For each game, the action of the mover's policy, or -1 if it has none."""
        position = states.position
        may_link = np.False_ if position.may_link is None else position.may_link
        moment = (
            states.ply << position.geometry.piece_count_bits | count(~position.empty)
        ) << 1 | may_link.astype(np.uint32)
        keys = rng.derive(games.key, _POLICY_DRAWS | moment)
        actions = jnp.full(states.ply.shape, -1, jnp.int32)
        for number, policy in enumerate(self, 1):
            if policy is not None:
                chosen = jax.vmap(policy)(rng.key_to_jax(keys), EnvState.of(states, keys))
                its_turn = games.agent(position.white).policy == number
                actions = select(its_turn, _checked(chosen), actions)
        return actions


def refuse_illegal_actions(records: Record, games: Sequence[int]) -> None:
    """Raises an error if one ended any of these games. Scoring it as a loss would hide it."""
    for row in np.flatnonzero(records.ending == Ending.NONE.value).tolist():
        game, plies = games[row], int(records.plies[row])
        raise InputError(
            f"the policy of {'AB'[(game + plies) % 2]} chose an illegal action in game {game},"
            f" after {plies} plies: choose among state.legal_action_mask"
        )


def _checked(actions: Any) -> Array:
    if not isinstance(actions, Array) or actions.ndim != 1 or actions.dtype.kind not in "iu":
        raise InputError("a policy must return one whole number, the action, for one state")
    narrow = actions.astype(jnp.int32)
    return select(narrow.astype(actions.dtype) == actions, narrow, np.int32(-1))
