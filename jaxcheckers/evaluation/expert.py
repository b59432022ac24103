"""`expert`: a weighted sum of both sides' `features`, and a small hidden layer on them.

A hidden unit is another such sum, counted only above 0. One can learn to wake in an endgame that we
lead, say, and reward what wins it. Each unit counts for the mover and, with the sides exchanged,
against it. Adding and subtracting the sides' features first gives both at once.

One more term, `_closing`, is for a side that clearly leads. It makes that side crown its men, close
in and trade down, where the rest might be content to wait.

Each board has its own weights. They are rounded to binary fractions, so that every sum is exact
and a value is the same at any batch size and on any device.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.evaluation.features import FEATURES, Features, chase, features
from jaxcheckers.evaluation.rounding import rounded
from jaxcheckers.game.position import Position
from jaxcheckers.networks.placement import HOMES
from jaxcheckers.support.bits import select, total

QUIESCENCE = 2
HIDDEN = 4
# What `_closing` weighs, with the weight from which learning starts: features of the leader, of the
# other side, and of the `chase`. A player that never closes in would not find out what it gains.
CLOSING = (
    {"lead": 0.06, "advance": 0.25, "kings": 3},
    {"safe_steps": -0.25, "kings_in_corner": -1},
    {"distance": -0.4, "on_rim": -0.5, "enemies_on_rim": -0.5},
)
_CLEAR_LEAD = 16  # That of a king and a man over a king.
_SPREADS = np.array([spread for _, spread in FEATURES.values()], np.float32)
_WEIGHT_LIMIT, _WEIGHT_BITS = 4.0, 10
_CLOSING_LIMIT, _CLOSING_BITS = 256.0, 7  # The term has 15 bits and its gate 8.
_PATIENCE, _LONGEST_WAIT = 128, 80  # In plies.

Params = Mapping[str, Mapping[str, Any]]


def evaluate(params: Params, position: Position) -> Array:
    """The worth of a position. It fades with each quiet ply, so the leader looks for a capture."""
    weights = params[f"board_{position.board.size}"]
    us, them = features(position)
    value = _layers(weights, us, them) + _closing(weights["closing"], position, us, them)
    waited = jnp.minimum(position.quiet, _LONGEST_WAIT).astype(jnp.int32).astype(jnp.float32)
    return value * (1 - waited / _PATIENCE)


def _layers(weights: Mapping[str, Any], us: Features, them: Features) -> Array:
    """The plain sum and the hidden units. Row 0 of each matrix is the plain sum's."""
    together = [us[name] + them[name] - 2 * usual for name, (usual, _) in FEATURES.items()]
    together.append(jnp.ones_like(together[0]))  # Its weights are the biases.
    difference = [us[name] - them[name] for name in FEATURES]
    spreads = np.append(_SPREADS, np.float32(1))
    shared = _products(weights["together"] / spreads[None], together, _WEIGHT_BITS)
    leads = _products(weights["difference"] / _SPREADS[None], difference, _WEIGHT_BITS)
    units = zip(shared[1:], leads[1:], strict=True)
    return shared[0] + leads[0] + sum(jax.nn.relu(a + b) - jax.nn.relu(a - b) for a, b in units)


def _closing(weights: Any, position: Position, us: Features, them: Features) -> Array:
    """A term for the leader's progress, which counts with the square of the lead."""
    lead = us["lead"] - them["lead"]
    groups = (
        *select(lead > 0, (us, them), (them, us)),
        chase(select(lead > 0, position, position.flipped())),
    )
    inputs = [group[name] for group, names in zip(groups, CLOSING, strict=True) for name in names]
    (term,) = _products(weights, inputs, _CLOSING_BITS)
    gate = jnp.clip(lead / _CLEAR_LEAD, -1, 1)
    return gate * abs(gate) * jnp.clip(term, -_CLOSING_LIMIT, _CLOSING_LIMIT)


def _products(weights: Any, inputs: Sequence[Array], bits: int) -> list[Array]:
    """A matrix times some inputs. With constants it is scalar code, which joins a kernel."""
    matrix = rounded(weights, -_WEIGHT_LIMIT, _WEIGHT_LIMIT, bits)
    if isinstance(matrix, np.ndarray):
        return [total(x * w for x, w in zip(inputs, row, strict=True)) for row in matrix]
    return list(jnp.dot(matrix, jnp.stack(inputs), precision=lax.Precision.HIGHEST))


def untrained(seed: int) -> Params:
    """Weights that count material and close in, beside faint random hidden units."""
    generator = np.random.default_rng(seed)
    weights = {
        name: generator.normal(0, 0.03, (1 + HIDDEN, inputs)).astype(np.float32)
        for name, inputs in (("together", len(FEATURES) + 1), ("difference", len(FEATURES)))
    }
    worth = {"men": 2, "kings": 2.5, "cut_off": 0.5}
    weights["difference"][0] = [worth.get(name, 0) for name in FEATURES] * _SPREADS / 2
    weights["together"][0] = 0
    closing = [weight for group in CLOSING for weight in group.values()]
    weights["closing"] = np.array([closing], np.float32)
    return {f"board_{size}": dict(weights) for size in HOMES}


@functools.cache
def trained() -> Params:
    """The weights of the built-in `expert`."""
    (named,) = json.loads((Path(__file__).parent / "trained/expert.json").read_bytes())["weights"]
    return {
        board: {name: np.float32(named[f"{board}.{name}"]) for name in weights}
        for board, weights in untrained(0).items()
    }


def evaluate_trained(_: None, position: Position) -> Array:
    """`evaluate`, with the built-in weights as constants."""
    return evaluate(trained(), position)
