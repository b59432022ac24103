"""Replacing finished games under a user's own `vmap`, at the cost of those games alone.

Under `vmap` a `cond` runs both branches in every lane, and a set-up costs as much as twenty steps.
So the CPU's batched form is written by hand: it gathers the few lanes that want a game. An
accelerator would have to ask the host how many those are, and sets up a game in every lane instead.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import unstable
from jaxcheckers.game.state import State
from jaxcheckers.support import rng
from jaxcheckers.support.bits import select

# A round serves one lane in so many: a few more than finish in one step of random play.
_LANES_PER_PLACE = 40
_VECTOR = 16


def renew(deal: Callable[[rng.Key], State], wanted: Array, key: rng.Key, game: State) -> State:
    """`deal(key)` where it is wanted, and `game` elsewhere. `deal` also takes arrays of keys."""
    return lax.platform_dependent(
        cpu=lambda: _where_wanted(deal, wanted, key, game),
        default=lambda: select(wanted, deal(key), game),
    )


def _where_wanted(
    deal: Callable[[rng.Key], State], wanted: Array, key: rng.Key, game: State
) -> State:
    if unstable.PLAIN:
        return lax.cond(wanted, lambda: deal(key), lambda: game)

    @unstable.custom_vmap
    def one(wanted: Array, key: rng.Key, game: State) -> State:
        if not wanted.ndim:
            return lax.cond(wanted, lambda: deal(key), lambda: game)
        games = _in_rounds(deal, *jax.tree.map(jnp.ravel, (wanted, key, game)))
        return jax.tree.map(lambda leaf: leaf.reshape(wanted.shape), games)

    @one.def_vmap
    def many(size: int, batched: Any, *args: Any) -> tuple[State, Any]:
        def in_every_lane(leaf: Array, has_lanes: bool) -> Array:
            return leaf if has_lanes else lax.broadcast(leaf, (size,))

        games = one(*jax.tree.map(in_every_lane, list(args), batched))
        return games, jax.tree.map(lambda _: True, games)

    return one(wanted, key, game)


def _in_rounds(
    deal: Callable[[rng.Key], State], wanted: Array, keys: rng.Key, games: State
) -> State:
    places = _VECTOR * -(-len(wanted) // (_LANES_PER_PLACE * _VECTOR))
    queue = jnp.cumsum(wanted, dtype=jnp.int32)
    everybody = lax.iota(np.int32, len(wanted))
    nobody = jnp.full(places, len(wanted), jnp.int32)  # A lane past the end, for an empty place.

    def serve(loop: tuple[Array, State]) -> tuple[Array, State]:
        served, games = loop
        place = jnp.where(wanted, queue - 1 - served, places)
        lanes = nobody.at[place].set(everybody, mode="drop", wrap_negative_indices=False)
        fresh = deal(jax.tree.map(lambda word: word.at[lanes].get(mode="clip"), keys))
        return served + places, jax.tree.map(
            lambda old, new: old.at[lanes].set(new, mode="drop", wrap_negative_indices=False),
            games,
            fresh,
        )

    return lax.while_loop(lambda loop: loop[0] < queue[-1], serve, (jnp.int32(0), games))[1]
