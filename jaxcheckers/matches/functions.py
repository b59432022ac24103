"""A side's own policy, evaluation or advisors as one function, to be fingerprinted."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax import Array, lax
from jax.tree_util import Partial

from jaxcheckers.env.state import EnvState, Policy
from jaxcheckers.evaluation.advisors import balance
from jaxcheckers.evaluation.evaluation import Evaluation, Linear, is_built_in, own_advisors
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.options import Rules
from jaxcheckers.game.state import State, new_game, play, random_action
from jaxcheckers.game.variants import Variant
from jaxcheckers.networks.graph import pairs
from jaxcheckers.networks.network import USUAL_PIECES
from jaxcheckers.support import rng
from jaxcheckers.support.bits import select
from jaxcheckers.support.fingerprint import Examples, as_partial

# Folders keep answers to these examples. Other examples would make an upgrade look like an edit.
_EXAMPLES = 512
_MOST_HOPS = 128  # With up to 12 pieces a side. More pieces get more, in proportion.


def own_function(evaluation: Evaluation, policy: Policy | None) -> Callable[..., Any] | None:
    """All the user's code that plays a side, as a function of `examples`; None if there is none."""
    if policy is not None:
        return Partial(_act, as_partial(policy))
    if own := own_advisors(evaluation):
        return Partial(_measure, Evaluation(Linear(tuple(own.items())), None))
    return None if is_built_in(evaluation) else Partial(_evaluate, evaluation)


@functools.cache
def examples(rules: Rules, variants: tuple[Variant, ...], geometry: Geometry) -> Examples:
    """Keys and states from every stage of random play."""
    size: dict[str, Any] = {"board": geometry.size, "pieces": geometry.vertices}
    network = f"random:{min(4 * geometry.vertices // 3, len(pairs(geometry.vertices)))}"
    most_hops = _MOST_HOPS * max(geometry.vertices, USUAL_PIECES) // USUAL_PIECES

    def example(number: Array) -> tuple[rng.Key, State]:
        key = rng.derive(rng.key_from_seed(0), number)

        def hop(step: Array, state: State) -> State:
            after = play(state, random_action(rng.key_to_jax(rng.derive(key, step)), state))
            return select(after.over | (step >= number % most_hops), state, after)

        start = new_game(rng.key_to_jax(key), network, network, rules, variants=variants, **size)
        return key, lax.fori_loop(np.uint32(0), np.uint32(most_hops), hop, start)

    return functools.partial(jax.jit(jax.vmap(example)), np.arange(_EXAMPLES, dtype=np.uint32))


def _act(policy: Policy, keys: rng.Key, states: State) -> Array:
    return jax.vmap(policy)(rng.key_to_jax(keys), EnvState.of(states, keys))


def _evaluate(evaluation: Evaluation, _: rng.Key, states: State) -> Array:
    return jax.vmap(lambda position: evaluation(position))(states.position)


def _measure(own: Any, _: rng.Key, states: State) -> list[Array]:
    """Each advisor apart, since in a sum one with a weight of 0 would not show."""
    advisors = [advisor for _, advisor in own.function.advisors]
    return jax.vmap(lambda position: [balance(f, position) for f in advisors])(states.position)
