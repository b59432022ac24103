"""The environment for PettingZoo's agent-by-agent API. It needs the `pettingzoo` extra."""

from typing import Any

import jax
import numpy as np

from jaxcheckers.env.environment import Env, make
from jaxcheckers.game.board import COLOURS
from jaxcheckers.support import rng
from jaxcheckers.support.errors import InputError, one_of

try:
    from gymnasium import spaces
    from gymnasium.utils import seeding
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError("the PettingZoo adapter needs the extra jaxcheckers[pettingzoo]") from error

_init = jax.jit(Env.init, static_argnums=0)


class NetworkCheckers(AECEnv):
    """`player_0` is Black and `player_1` is White. The arguments are those of `make`.

    A pickled or deep copy goes on with the same game.
    """

    metadata = {  # noqa: RUF012
        "name": "network_checkers_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        black: Any = "complete",
        white: Any = "complete",
        *,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if settings.keys() & {"auto_reset", "opponent", "player"}:
            raise InputError("in PettingZoo the caller plays both sides and resets: remove that")
        if render_mode is not None:
            one_of("render mode", render_mode, ("ansi", "human"))
        self.render_mode = render_mode
        self._env = make(black, white, **settings)
        self._random = seeding.np_random()[0]

        self.possible_agents = [f"player_{side}" for side in range(len(COLOURS))]
        shapes = {
            "observation": self._env.observation_shape,
            "action_mask": (self._env.num_actions,),
        }
        self.observation_spaces = {
            agent: spaces.Dict({key: spaces.Box(0, 1, n, np.int8) for key, n in shapes.items()})
            for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(self._env.num_actions) for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        """`observation`, which is `EnvState.observation`, and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """One hop or link action."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> None:
        """Draws new networks. Without a seed, it goes on from the last one."""
        if seed is not None:
            self._random = seeding.np_random(seed)[0]
        key = rng.Key(*self._random.integers(2**32, size=2, dtype=np.uint32))
        self.game = _init(self._env, rng.key_to_jax(key))
        self.agents = self.possible_agents.copy()
        self.infos: dict[str, dict] = {agent: {} for agent in self.agents}
        self.truncations = dict.fromkeys(self.agents, False)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._report()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """What an agent sees. Its mask is empty unless it is to act."""
        side = self.possible_agents.index(agent)
        to_act = agent == self.agent_selection and not self.game.terminated
        return {
            "observation": np.array(self._env.observe(self.game, side), np.int8),
            "action_mask": np.array(self.game.legal_action_mask, np.int8) * to_act,
        }

    def step(self, action: int | None) -> None:
        """Plays the selected agent's action. An illegal one loses."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise InputError(f"{self.agent_selection} is still playing: give an action, not None")
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.game = self._env.step(self.game, np.asarray(action).item())
        self._report()
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The board as text: returned in the mode `ansi`, and printed in the mode `human`."""
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _report(self) -> None:
        self.rewards = dict(zip(self.agents, self.game.rewards.tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(self.game.terminated))
        self.agent_selection = self.agents[int(self.game.position.white)]
        if self.render_mode == "human":
            self.render()


# PettingZoo's names for an environment with and without its wrappers. This one needs none.
env = raw_env = NetworkCheckers
