"""A small neural network on the board, the connectivity and the advisors.

Weights and activations are rounded to binary fractions, so that every sum is exact in float32.
The order in which a device adds them up, which changes with the batch size, then cannot change a
value. Gradients pass straight through the rounding.
"""

import functools
from collections.abc import Mapping
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.evaluation.advisors import ADVISORS, MoverOnly, measures
from jaxcheckers.evaluation.rounding import rounded
from jaxcheckers.game.position import Position
from jaxcheckers.support.bits import Word, select
from jaxcheckers.support.errors import InputError

HIDDEN = 32
# The advisors that it sees, for each side, and the power of two that each is divided by.
_INPUTS = {
    **dict.fromkeys(("men", "kings", "subgraph", "mobility"), 4),
    **dict.fromkeys(("back_row", "safe_mobility", "threats", "hanging"), 2),
    **dict.fromkeys(("severing", "capture", "free_capture", "double_capture"), 2),
    "advance": 16,
    "rank_squares": 32,
}
_COLUMNS = [
    (name, sign)
    for name in _INPUTS
    for sign in ((1,) if isinstance(ADVISORS[name], MoverOnly) else (1, -1))
]
_PLANES = 6
_MEN_PER_UNIT = 4  # Of the output, so that weights below the limit can say all that is needed.
_WEIGHT_LIMIT, _DIRECT_LIMIT, _WEIGHT_BITS = 2.0, 8.0, 9
_ACTIVATION_LIMIT, _ACTIVATION_BITS = 3.0, 7

SHAPES = {
    "board": (32 * _PLANES, HIDDEN),
    "advisors": (len(_COLUMNS), HIDDEN),
    "first_bias": (HIDDEN,),
    "second": (HIDDEN, HIDDEN),
    "second_bias": (HIDDEN,),
    "output": (HIDDEN,),
    "direct": (len(_COLUMNS),),  # From the advisors straight to the output.
}


def evaluate(params: Mapping[str, Any], position: Position) -> Array:
    """The network's value for a position."""
    check_board(position.board.size)
    squares, advisors = _inputs(position)
    limits = dict.fromkeys(params, _WEIGHT_LIMIT) | {"direct": _DIRECT_LIMIT}
    w = {name: rounded(params[name], -top, top, _WEIGHT_BITS) for name, top in limits.items()}
    dot = functools.partial(jnp.dot, precision=lax.Precision.HIGHEST)
    first = _activated(dot(squares, w["board"]) + dot(advisors, w["advisors"]) + w["first_bias"])
    second = _activated(dot(first, w["second"]) + w["second_bias"])
    return _MEN_PER_UNIT * (dot(second, w["output"]) + dot(advisors, w["direct"]))


def check_board(size: int) -> None:
    """Refuses a board whose squares the network has no weights for."""
    if size != 8:
        raise InputError(f"neural plays only on the board of 8, not {size}: use another evaluation")


def untrained(weights: Mapping[str, float], seed: int) -> dict[str, np.ndarray]:
    """Random hidden layers that say nothing yet, beside a sum of such advisors as it sees."""
    params = {name: np.zeros(shape) for name, shape in SHAPES.items()}
    generator = np.random.default_rng(seed)
    for name, spread in ("board", 0.05), ("advisors", 0.25), ("second", 0.2):
        params[name] = generator.normal(0, spread, SHAPES[name])
    params["direct"] = np.array(
        [sign * weights.get(name, 0) * _INPUTS[name] / _MEN_PER_UNIT for name, sign in _COLUMNS]
    )
    return {name: array.astype(np.float32) for name, array in params.items()}


def _inputs(position: Position) -> tuple[Array, Array]:
    """Each side's mobile men, mobile kings and cut-off pieces, as the mover sees the board."""
    boards = position.us, position.them, position.kings, position.connected
    us, them, kings, connected = select(position.white, tuple(map(_turned, boards)), boards)
    kinds = connected & ~kings, connected & kings, ~connected
    planes = [side & kind for side in (us, them) for kind in kinds]
    values = [
        measure.astype(jnp.float32) / divisor
        for name, divisor in _INPUTS.items()
        for measure in measures(ADVISORS[name], position)
    ]
    squares = jnp.stack(planes)[:, None] >> np.arange(32, dtype=np.uint32)[None] & 1
    return squares.ravel().astype(jnp.int32).astype(jnp.float32), jnp.stack(values)


def _turned(board: Word) -> Word:
    """A bitboard turned half round, which reverses its bits."""
    for half in (16, 8, 4, 2, 1):
        low = np.uint32((2**32 - 1) // (2**half + 1))
        board = (board & low) << half | board >> half & low
    return board


def _activated(sums: Array) -> Array:
    return rounded(sums, 0, _ACTIVATION_LIMIT, _ACTIVATION_BITS)
