"""How XLA is made to compile elementwise code with many outputs as one kernel.

XLA gives each output of elementwise code, or on a GPU each few dozen, a loop of its own, and
computes shared work again in each. A step of the search has dozens of outputs that share nearly
everything. The one operation that always compiles to a single loop with many outputs is a reduction
of several arrays at once. So the code is handed to it as the combining function of a reduction
that has nothing to reduce: each lane is combined with a copy of itself.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import unstable
from jaxcheckers.compiler.unstable import ClosedJaxpr, jaxpr_as_fun

# From JAX 0.11, a reduction with more operands than this would have its copies made in memory.
_MAX_BROADCASTS = math.inf if unstable.version < (0, 11) else 93

# Code with one output needs no trick, unless it is so long that XLA would cut it into many loops.
_MAX_PLAIN_LOOP = 200

# A GPU spreads a reduction over several threads if its last axis has 32 entries or more, or a
# number that divides 32. With three, one thread does all of a lane's.
_GPU_ROWS = 3

_EMPTY, _INPUT, _OUTPUT = np.int32(0), np.int32(1), np.int32(2)


def as_map(*operands: Array, body: ClosedJaxpr) -> Sequence[Array]:
    """A kernel as a plain `vmap` of its body, for eager calls and for other devices."""
    function = jaxpr_as_fun(body)
    for _ in operands[0].shape:
        function = jax.vmap(function)
    return function(*operands)


def _as_reduction(
    reduce: Callable[..., Any], *operands: Array, body: ClosedJaxpr
) -> Sequence[Array]:
    """A kernel as a reduction of copies of its operands, whose answer is the body's.

    What is reduced is a row of *slots* with a tag, which says that the slots are empty, hold the
    body's inputs, or hold its outputs. Combining two rows takes one that is not empty and, if it
    holds inputs, replaces them by the outputs. That is associative and commutative, so any order of
    reduction gives the same answer. The tags are constants, so the compiler works them out, and
    neither they nor the copies are left in the machine code.
    """
    if len(body.out_avals) == 1 and len(body.eqns) <= _MAX_PLAIN_LOOP:
        return as_map(*operands, body=body)

    # Each output's home is the slot of an input of its type or, if none is left, a new one.
    slots, inputs = list(operands), len(operands)
    free = list(range(inputs))
    homes = []
    for result in body.out_avals:
        home = next((i for i in free if slots[i].dtype == result.dtype), len(slots))
        if home == len(slots):
            slots.append(jnp.zeros_like(operands[0], result.dtype))
        else:
            free.remove(home)
        homes.append(home)

    # JAX keeps this function, so it must not refer to `operands` or `slots`, which are tracers.
    def combine(left: Sequence[Array], right: Sequence[Array]) -> tuple[Array, ...]:
        empty = right[0] == _EMPTY
        tag, *row = (lax.select(empty, a, b) for a, b in zip(left, right, strict=True))
        pending = tag == _INPUT
        # Without the `jit`, a StableHLO pass would follow every path through the body.
        results = jax.jit(jaxpr_as_fun(body))(*row[:inputs])
        for home, result in zip(homes, results, strict=True):
            row[home] = lax.select(pending, result, row[home])
        return lax.select(pending, _OUTPUT, tag), *row

    tags = lax.full_like(operands[0], _INPUT, np.int32)
    empty = _EMPTY, *(np.zeros((), x.dtype) for x in slots)
    _, *row = reduce((tags, *slots), empty, combine)
    return [row[home] for home in homes]


def _with_copies(copies: int, columns: Sequence[Array], empty: Any, combine: Any) -> Any:
    shape = columns[0].shape
    rows = tuple(lax.broadcast_in_dim(x, (*shape, copies), range(len(shape))) for x in columns)
    return lax.reduce(rows, empty, combine, (len(shape),))


def _with_one_more(columns: Sequence[Array], empty: Any, combine: Any) -> Any:
    """Combines each lane's row with a copy of itself or, a quarter slower, with an empty row."""
    if len(columns) <= _MAX_BROADCASTS:
        return _with_copies(2, columns, empty, combine)
    # A window of two on a new axis of length one: its padding is the empty row.
    axes = range(columns[0].ndim)
    window, padding = [1 for _ in axes] + [2], [(0, 0) for _ in axes] + [(1, 0)]
    singles = tuple(x[..., None] for x in columns)
    return [x[..., 0] for x in lax.reduce_window(singles, empty, combine, window, padding=padding)]


on_cpu = functools.partial(_as_reduction, _with_one_more)
on_gpu = functools.partial(_as_reduction, functools.partial(_with_copies, _GPU_ROWS))


def loop_on_gpu(*operands: Array, body: ClosedJaxpr, times: int) -> Sequence[Array]:
    """Many steps as one kernel, in which each lane stays in its thread's registers.

    A lane's row is followed by empty ones, and combining two rows takes a step from the one that is
    not empty. A thread combines them in order, and so takes a step for each. Another order would
    take fewer steps, but at least one, and no game depends on how many are taken at a time. The
    empty rows are padding, which is never in memory. They lie on two axes, one before the lanes and
    one after, because the last must be short.
    """
    lanes, fixed = operands[0].ndim, len(operands) - len(body.out_avals)
    padding = [(0, (times - 1) // _GPU_ROWS, 0), *[(0, 0, 0)] * lanes, (0, _GPU_ROWS - 1, 0)]
    columns = jnp.ones_like(operands[0], bool), *operands
    empty = tuple(np.zeros((), x.dtype) for x in columns)
    rows = (lax.pad(x[None, ..., None], e, padding) for x, e in zip(columns, empty, strict=True))

    def combine(left: Sequence[Array], right: Sequence[Array]) -> tuple[Array, ...]:
        row = [lax.select(right[0], b, a) for a, b in zip(left[1:], right[1:], strict=True)]
        return left[0] | right[0], *row[:fixed], *jax.jit(jaxpr_as_fun(body))(*row)

    return lax.reduce(tuple(rows), empty, combine, (0, lanes + 1))[1 + fixed :]
