"""An environment in the shape of Pgx."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.env.auto_reset import renew
from jaxcheckers.env.observation import observe
from jaxcheckers.env.state import ENV_ID, EnvState, Policy
from jaxcheckers.evaluation.weights import EvaluationLike
from jaxcheckers.game.actions import count_actions
from jaxcheckers.game.board import COLOURS
from jaxcheckers.game.diagram import Diagram, as_diagram
from jaxcheckers.game.geometry import Geometry, fit
from jaxcheckers.game.options import Rules
from jaxcheckers.game.state import State, attempt, from_position, new_game, random_action
from jaxcheckers.game.variants import BASE_GAME, Variant, Variants, as_data, check_opponents
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.search.agent import Player
from jaxcheckers.search.requests import best_action
from jaxcheckers.support import rng
from jaxcheckers.support.bits import select
from jaxcheckers.support.errors import InputError, one_of, shown
from jaxcheckers.support.sides import for_side, with_suffixes

_RULES = tuple(field.name for field in dataclasses.fields(Rules))
_SETTINGS = ("board", *_RULES, *with_suffixes(["pieces", *vars(BASE_GAME)], "_black", "_white"))

# The uses of a state's key.
_NEXT_STEP, _NEW_GAME, _REPLY, _OPENING = range(4)


@dataclasses.dataclass(frozen=True, eq=False)
class Env:
    """Pure functions of one game, for a user's own `jit`, `vmap` and `scan`. See `make`."""

    black: Network
    white: Network
    geometry: Geometry
    rules: Rules
    variants: tuple[Variant, Variant]
    auto_reset: bool
    opponent: Policy | None
    player: str

    id = ENV_ID
    version = "v1"
    num_players = 2
    random_action = staticmethod(random_action)

    @property
    def num_actions(self) -> int:
        """Four hops a square and, with spare links or cuts, a lay and a cut for each pair."""
        return count_actions(self.geometry, self._in_use.has_link_actions)

    @property
    def _in_use(self) -> Variants:
        return as_data(self.variants, self.geometry.board)[0]

    @functools.cached_property
    def observation_shape(self) -> tuple[int, ...]:
        """`(8, 4, 32)` for 12 pieces on the board of 8, with more planes for variants."""
        return jax.eval_shape(lambda: self.init(jax.random.key(0)).observation).shape

    def init(self, key: Array) -> EnvState:
        """A new game. If it is over before the first action, the first `step` pays for it."""
        return self.start(key, self._new_game(key))

    def start(self, key: Array, game: State | Diagram | Mapping[str, Any]) -> EnvState:
        """Like `init`, from a `State` or from a position that is given outright.

        A side of such a position plays by the environment's variant, unless it has its own.
        """
        if not isinstance(game, State):
            diagram = as_diagram(game, board=self.geometry.size)
            black, white = (
                dataclasses.replace(side, variant=variant) if side.variant == BASE_GAME else side
                for side, variant in zip(diagram.sides, self.variants, strict=True)
            )
            diagram = dataclasses.replace(diagram, black=black, white=white)
            pieces = self.geometry.vertices if diagram.board == self.geometry.size else None
            game = from_position(diagram, self.rules, pieces=pieces)
        pairs = zip(game.position.in_use, self._in_use, strict=True)
        same = (game.rules, game.position.geometry) == (self.rules, self.geometry)
        same &= all((a is None) == (b is None) for a, b in pairs)
        if self.auto_reset and not same:
            raise InputError("with auto_reset, start from a game with the environment's settings")
        own_key = rng.derive(rng.key_from_jax(key), 2)  # A set-up uses 0 and 1.
        game, forfeited = self._reply(game.game, np.False_, rng.derive(own_key, _OPENING))
        state = EnvState.of(game, own_key)
        return state.replace(
            forfeited=jnp.asarray(forfeited), final=game if self.auto_reset else None
        )

    def step(self, state: EnvState, action: Array | int, key: Array | None = None) -> EnvState:
        """Plays one hop or link action. An illegal one loses, and leaves the board as it was.

        A key is not needed. If one is given, new games and the opponent draw from it.
        """
        if isinstance(action, int):
            action = max(-1, min(action, 2**31 - 1))  # So that any number fits an int32.
        if jnp.shape(action) != () or jnp.shape(state.ply) != ():
            raise InputError("step takes one game and one action: use jax.vmap(env.step) for many")
        return _step(self, state, action, state.key if key is None else rng.key_from_jax(key))

    def observe(self, state: EnvState, player_id: Array | int | None = None) -> Array:
        """The observation for a player; by default, the current one."""
        if player_id is None:
            return state.observation
        return observe(state.game, jnp.asarray(player_id) == 1)

    def _new_game(self, key: Array) -> State:
        return new_game(
            key,
            self.black,
            self.white,
            self.rules,
            variants=self.variants,
            board=self.geometry.size,
            pieces=(self.black.size, self.white.size),
        )

    def _reply(self, game: State, forfeited: Any, key: rng.Key) -> tuple[State, Array]:
        """Lets the opponent, if there is one, act until the turn is the player's."""
        if (opponent := self.opponent) is None:
            return game, forfeited

        def has_turn(loop: tuple[State, Array, rng.Key]) -> Array:
            game, forfeited, _ = loop
            return (game.turn != COLOURS.index(self.player)) & ~game.over & ~forfeited

        def act(loop: tuple[State, Array, rng.Key]) -> tuple[State, Array, rng.Key]:
            game, forfeited, key = loop
            action = opponent(rng.key_to_jax(key), EnvState.of(game, key))
            return *_act(game, forfeited, action), rng.derive(key, _NEXT_STEP)

        return lax.while_loop(has_turn, act, (game, forfeited, key))[:2]


@functools.partial(jax.jit, static_argnums=0)
def _step(env: Env, state: EnvState, action: Array, key: rng.Key) -> EnvState:
    game, forfeited = _act(state.game, state.forfeited, action)
    game, forfeited = env._reply(game, forfeited, rng.derive(key, _REPLY))
    paid = np.False_ if env.auto_reset else state.terminated
    terminated, reward, next_key = _account(game, forfeited, paid, key)

    final = game if env.auto_reset else None
    if env.auto_reset:

        def deal(key: rng.Key) -> State:
            return env._new_game(rng.key_to_jax(rng.derive(key, _NEW_GAME)))

        game, forfeited = renew(deal, terminated, key, game), jnp.zeros_like(forfeited)
        if env.player == "white":
            game, forfeited = env._reply(game, forfeited, rng.derive(key, _OPENING))
    return state.replace(
        position=game.position,
        ply=game.ply,
        rewards=jnp.stack([reward, 0 - reward]),
        terminated=terminated,
        forfeited=forfeited,
        key=next_key,
        final=final,
    )


@kernels.fuse
def _act(game: State, forfeited: Array, action: Array) -> tuple[State, Array]:
    after, legal = attempt(game, action)
    return select(forfeited, game, after), forfeited | ~legal & ~game.over


@kernels.fuse
def _account(
    game: State, forfeited: Array, paid: Array, key: rng.Key
) -> tuple[Array, Array, rng.Key]:
    """Whether the game has ended, what Black is owed, and the next step's key."""
    score = select(forfeited, game.turn.astype(jnp.float32), game.result)
    reward = select(paid, np.float32(0), 2 * score - 1)
    return game.over | forfeited, reward, rng.derive(key, _NEXT_STEP)


def make(
    black: Any = "complete",
    white: Any = "complete",
    *,
    auto_reset: bool = False,
    opponent: Policy | None = None,
    player: str = "black",
    **settings: Any,
) -> Env:
    """An environment. With its defaults the game is English draughts.

    Args:
        black: Anything that `as_network` takes, except a stack of matrices.
        white: Likewise.
        auto_reset: Whether the step that ends a game also draws new networks and starts the next.
            It still returns the ended game's `rewards` and `terminated`, and keeps it as `final`.
        opponent: A policy, such as `agent(depth=2)`, whose actions are played inside `step`.
        player: The colour that is left to the caller, if there is an opponent.
        **settings: `board`, as for `match`, and those of `Rules`. `pieces` and those of `Variant`,
            for both sides or, with `_black` or `_white` added, for one.
    """
    for name in settings:
        one_of("setting", name, _SETTINGS)
    pieces = [for_side(settings, {"pieces": None}, f"_{colour}")["pieces"] for colour in COLOURS]
    geometry, networks = fit([as_network(black), as_network(white)], settings.get("board"), pieces)
    if any(network.stack_size is not None for network in networks):
        raise InputError("make takes one matrix a side: for a stack, vmap env.start and new_game")
    if opponent is not None and not callable(opponent):
        raise InputError(
            f"the opponent is a function such as jaxcheckers.agent(depth=2), not {shown(opponent)}"
        )

    def variant(colour: str) -> Variant:
        return Variant(**for_side(settings, vars(BASE_GAME), f"_{colour}"))

    rules = Rules(**{name: settings[name] for name in _RULES if name in settings})
    variants = variant("black"), variant("white")
    check_opponents(*variants)
    if one_of("player", player, COLOURS) == "white" and opponent is None:
        raise InputError("player is the colour that an opponent leaves to you: give an opponent")
    return Env(networks[0], networks[1], geometry, rules, variants, auto_reset, opponent, player)


def agent(
    depth: int = 3, weights: EvaluationLike = "paper", *, quiescence: int | None = None
) -> Policy:
    """A built-in agent as a policy: exact alpha-beta or, at depth 0, `random_action`."""
    depth, evaluation, plies, _ = Player.of(depth, weights, quiescence, board=8)
    if depth == 0:
        return random_action
    return lambda key, state: best_action(key, state, depth, evaluation, quiescence=plies)[0]
