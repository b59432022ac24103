"""`expert`: a weighted sum of both sides' `features`, and a few more that gates turn up or down.

A gate is itself such a sum, clipped to between 0 and 2. One can learn to open in an endgame that we
lead, say, and let through a term for closing in. Each gated term counts for the mover and, with the
sides exchanged, against it. Adding and subtracting the sides' features first gives both at once.

One more term, `_closing`, is for a side that clearly leads. It makes that side crown its men, close
in and trade down, where the rest might be content to wait.

Each board has its own weights. Weights and gates are rounded to binary fractions, so that every
product is exact and a value is the same at any batch size and on any device.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.evaluation.features import FEATURES, Features, features
from jaxcheckers.evaluation.rounding import rounded
from jaxcheckers.game.position import Position
from jaxcheckers.networks.placement import HOMES
from jaxcheckers.support.bits import select, total

QUIESCENCE = 2
GATES = 3
# The features of the leader, and of the other side, that `_closing` weighs.
CLOSING = (
    ("lead", "advance", "kings", "king_distance", "kings_on_rim"),
    ("safe_steps", "kings_in_corner", "kings_on_rim"),
)
_CLEAR_LEAD = 16  # That of a king and a man over a king.
_USUAL, _SPREADS = np.array(list(FEATURES.values()), np.float32).T
_WEIGHT_LIMIT, _WEIGHT_BITS = 4.0, 10
# With these a term has 16 bits and its gate 8, so their product is exact.
_TERM_LIMIT, _GATE_BITS, _CLOSING_LIMIT, _CLOSING_BITS = 32.0, 6, 1024.0, 5
_PATIENCE, _LONGEST_WAIT = 128, 80  # In plies.

Params = Mapping[str, Mapping[str, Any]]


def evaluate(params: Params, position: Position) -> Array:
    """The worth of a position. It fades with each quiet ply, so the leader looks for a capture."""
    weights = params[f"board_{position.board.size}"]
    us, them = features(position), features(position.flipped())
    ours, theirs = weighted_sums(weights, us, them)
    value = ours[0] + (gated(ours[1:]) - gated(theirs[1:]))
    return faded(value + _closing(weights["closing"], us, them), position)


def weighted_sums(
    weights: Mapping[str, Any], us: Features, them: Features
) -> tuple[list[Array], list[Array]]:
    """The plain sum, the gates' and the terms': for us, and with the sides exchanged."""
    together = [us[name] + them[name] - 2 * usual for name, (usual, _) in FEATURES.items()]
    together.append(jnp.ones_like(together[0]))  # Its weights are the biases.
    difference = [us[name] - them[name] for name in FEATURES]
    spreads = np.append(_SPREADS, np.float32(1))
    shared = _products(weights["together"] / spreads[None], together, _WEIGHT_BITS)
    leads = _products(weights["difference"] / _SPREADS[None], difference, _WEIGHT_BITS)
    pairs = list(zip(shared, leads, strict=True))
    return [a + b for a, b in pairs], [a - b for a, b in pairs]


def _closing(weights: Any, us: Features, them: Features) -> Array:
    """A term for the leader's progress, which counts with the square of the lead."""
    lead = us["lead"] - them["lead"]
    leader, trailer = select(lead > 0, (us, them), (them, us))
    inputs = [leader[name] for name in CLOSING[0]] + [trailer[name] for name in CLOSING[1]]
    (term,) = _products(weights, inputs, _CLOSING_BITS)
    gate = jnp.clip(lead / _CLEAR_LEAD, -1, 1)
    return gate * abs(gate) * jnp.clip(term, -_CLOSING_LIMIT, _CLOSING_LIMIT)


def faded(value: Array, position: Position) -> Array:
    """A value, less its share for the plies since the last capture."""
    waited = jnp.minimum(position.quiet, _LONGEST_WAIT).astype(jnp.int32).astype(jnp.float32)
    return value * (1 - waited / _PATIENCE)


def gated(sums: Sequence[Array]) -> Array:
    """The total of some terms, each times its gate. The gates' sums come first."""
    return total(
        rounded(1 + gate, 0, 2, _GATE_BITS) * jnp.clip(term, -_TERM_LIMIT, _TERM_LIMIT)
        for gate, term in zip(sums[:GATES], sums[GATES:], strict=True)
    )


def _products(weights: Any, inputs: Sequence[Array], bits: int) -> list[Array]:
    """A matrix times some inputs. With constants it is scalar code, which joins a kernel."""
    matrix = rounded(weights, -_WEIGHT_LIMIT, _WEIGHT_LIMIT, bits)
    if isinstance(matrix, np.ndarray):
        return [total(x * w for x, w in zip(inputs, row, strict=True)) for row in matrix]
    return list(jnp.dot(matrix, jnp.stack(inputs), precision=lax.Precision.HIGHEST))


def untrained(seed: int) -> Params:
    """Weights that count material, beside random gates on terms that say nothing yet."""
    generator = np.random.default_rng(seed)
    weights = {
        "together": np.zeros((1 + 2 * GATES, len(FEATURES) + 1), np.float32),
        "difference": np.zeros((1 + 2 * GATES, len(FEATURES)), np.float32),
    }
    for matrix in weights.values():
        matrix[1 : 1 + GATES] = generator.normal(0, 0.05, matrix[:GATES].shape)
    weights["closing"] = np.zeros((1, sum(map(len, CLOSING))), np.float32)
    worth = {"men": 2, "kings": 2.5, "cut_off": 0.5}
    weights["difference"][0] = [worth.get(name, 0) for name in FEATURES] * _SPREADS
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
