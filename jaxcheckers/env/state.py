"""A game with what reinforcement learning adds to it: rewards, flags and an observation."""

import dataclasses
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from jaxcheckers.env.observation import observe, observe_packed
from jaxcheckers.game.state import State
from jaxcheckers.support import rng
from jaxcheckers.support.writing import PathLike, write_text

ENV_ID = "network_checkers"


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class EnvState(State):
    """A `State` with the attributes of a Pgx state. Player 0 is Black, and player 1 is White.

    The observation and the mask are worked out when they are read, so a loop pays only for what
    it uses.
    """

    rewards: Array  # float32[2]: what the last step paid each player.
    terminated: Array  # bool
    truncated: Array  # bool, never set: the rules end every game.
    forfeited: Array  # bool: an illegal action ended the game on the board.
    key: rng.Key  # For new games and for the opponent.
    final: State | None  # With auto-reset: the game as the last step left it, before any reset.

    @classmethod
    def of(cls, game: State, key: rng.Key) -> "EnvState":
        """A game that has paid nothing yet."""
        no = jnp.zeros(jnp.shape(game.ply), bool)
        rewards = jnp.zeros((*no.shape, 2), jnp.float32)
        return cls(game.position, game.ply, game.rules, rewards, no, no, no, key, None)

    @property
    def env_id(self) -> str:
        """The environment's `id`."""
        return ENV_ID

    @property
    def current_player(self) -> Array:
        """Who acts next. It stays the same through a multi-jump, and after laying a link."""
        return self.turn

    @property
    def observation(self) -> Array:
        """`bool[rows, squares in a row, planes]`, for the current player."""
        return observe(self.game, self.position.white)

    @property
    def packed_observation(self) -> Array:
        """`uint8[rows, squares in a row, bytes]`: the observation, with eight planes to a byte."""
        return observe_packed(self.game, self.position.white)

    @property
    def final_observation(self) -> Array:
        """The observation before any reset: where `terminated` is set, that of the game's end."""
        game = self.game if self.final is None else self.final
        return observe(game, game.position.white)

    @property
    def legal_action_mask(self) -> Array:
        """`bool[actions]`. As in Pgx it is all true in a finished game, and so is never empty."""
        return _mask(self.game, self.forfeited)

    def save_svg(self, filename: PathLike, *, overwrite: bool = False) -> None:
        """Writes the picture of `to_svg` to a file."""
        write_text(filename, self.to_svg(), overwrite=overwrite)

    def replace(self, **changes: Any) -> "EnvState":
        """A copy with some fields changed."""
        return dataclasses.replace(self, **changes)


Policy = Callable[[Array, EnvState], Array]
"""`policy(key, state)` gives the action for one game. It must work under `jit` and `vmap`."""


@jax.jit
def _mask(game: State, forfeited: Array) -> Array:
    return game.legal_actions | (game.over | forfeited)[..., None]
