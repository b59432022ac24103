"""`expert`: a weighted sum of `features`, beside a small hidden layer on them.

Each board has its own weights. They and the activations are rounded to binary fractions, so that
every sum is exact and a value is the same at any batch size and on any device.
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

from jaxcheckers.evaluation.features import SCALES, features
from jaxcheckers.evaluation.rounding import rounded
from jaxcheckers.game.position import Position
from jaxcheckers.networks.placement import HOMES
from jaxcheckers.support.bits import total

QUIESCENCE = 2
HIDDEN = 8
_SCALES = np.array(2 * list(SCALES.values()), np.float32)
_WEIGHT_LIMIT, _WEIGHT_BITS = 8.0, 10
_ACTIVATION_LIMIT, _ACTIVATION_BITS, _OUTPUT_BITS = 16.0, 7, 5
_PATIENCE, _LONGEST_WAIT = 128, 80  # In plies. See `evaluate`.

Params = Mapping[str, Mapping[str, Any]]


def evaluate(params: Params, position: Position) -> Array:
    """The worth of a position.

    It fades as the plies pass without a capture, so the side that leads looks for one.
    """
    weights, inputs = params[f"board_{position.board.size}"], features(position)
    matrix = rounded(weights["inputs"] / _SCALES[None], -_WEIGHT_LIMIT, _WEIGHT_LIMIT, _WEIGHT_BITS)
    bias = rounded(weights["bias"], -_WEIGHT_LIMIT, _WEIGHT_LIMIT, _WEIGHT_BITS)
    direct, *sums = (row + bias[n] for n, row in enumerate(_products(matrix, inputs)))
    hidden = [rounded(row, 0, _ACTIVATION_LIMIT, _ACTIVATION_BITS) for row in sums]
    output = rounded(weights["output"], -_WEIGHT_LIMIT, _WEIGHT_LIMIT, _OUTPUT_BITS)
    value = direct + total(unit * output[n] for n, unit in enumerate(hidden))
    waited = jnp.minimum(position.quiet, _LONGEST_WAIT).astype(jnp.int32).astype(jnp.float32)
    return value * (1 - waited / _PATIENCE)


def _products(matrix: Any, vector: Sequence[Array]) -> list[Array]:
    """A matrix times a vector. With constants it is scalar code, which joins a kernel."""
    if isinstance(matrix, np.ndarray):
        return [total(x * w for x, w in zip(vector, row, strict=True)) for row in matrix]
    return list(jnp.dot(matrix, jnp.stack(vector), precision=lax.Precision.HIGHEST))


def untrained(seed: int) -> Params:
    """Weights that count material, beside a random hidden layer that says nothing yet."""
    inputs = np.random.default_rng(seed).normal(0, 0.15, (1 + HIDDEN, len(_SCALES)))
    worth = [{"men": 2, "kings": 2.5, "cut_off": 0.5}.get(name, 0) for name in SCALES]
    inputs[0] = np.concatenate([worth, np.negative(worth)]) * _SCALES
    weights = {"inputs": inputs, "bias": np.zeros(1 + HIDDEN), "output": np.zeros(HIDDEN)}
    return {f"board_{size}": jax.tree.map(np.float32, weights) for size in HOMES}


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
