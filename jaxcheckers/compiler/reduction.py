"""How XLA is made to compile elementwise code with many outputs as one loop.

XLA's CPU backend gives each output of elementwise code a loop of its own, and computes shared
work again in each. A step of the search has dozens of outputs that share nearly everything.
The one operation that it compiles to a single vectorised loop with many outputs is a reduction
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

from jaxcheckers.compiler import partition, unstable
from jaxcheckers.compiler.unstable import ClosedJaxpr, Literal, jaxpr_as_fun

# From JAX 0.11, a reduction with more operands than this would have its copies made in memory.
_MAX_BROADCASTS = math.inf if unstable.version < (0, 11) else 93

# Code with one output needs no trick, unless it is so long that XLA would cut it into many loops.
_MAX_PLAIN_LOOP = 200

_EMPTY, _INPUT, _OUTPUT = np.int32(0), np.int32(1), np.int32(2)


def in_parts(traced: ClosedJaxpr) -> Callable[..., list[Array]]:
    """A traced function as a function again, in which each elementwise part is one kernel."""
    jaxpr = partition.simplified(traced.jaxpr)

    def run(*args: Array) -> list[Array]:
        names = [*jaxpr.constvars, *jaxpr.invars]
        values: dict[Any, Any] = dict(zip(names, [*traced.consts, *args], strict=True))

        def read(atom: Any) -> Any:
            dtype = atom.aval.dtype
            return np.array(atom.val, dtype) if isinstance(atom, Literal) else values[atom]

        for part, elementwise in partition.parts(jaxpr):
            body, operands = ClosedJaxpr(part, ()), list(map(read, part.invars))
            if elementwise and operands:
                outputs = _kernel(*operands, body=body)
            else:
                outputs = jaxpr_as_fun(body)(*operands)
            values.update(zip(part.outvars, outputs, strict=True))
        return list(map(read, jaxpr.outvars))

    return run


def sealed(function: Callable[..., list[Array]], types: Sequence[Any]) -> Callable[..., Any]:
    """A function of scalars as one operation, into which a user's `shard_map` does not look.

    It would refuse a loop that was traced apart from it.
    """
    return functools.partial(_seal, body=jax.make_jaxpr(function)(*types))


def _as_map(*operands: Array, body: ClosedJaxpr) -> Sequence[Array]:
    """A kernel as a plain `vmap` of its body, for eager calls and for accelerators."""
    function = jaxpr_as_fun(body)
    for _ in operands[0].shape:
        function = jax.vmap(function)
    return function(*operands)


def _as_reduction(*operands: Array, body: ClosedJaxpr) -> Sequence[Array]:
    """A kernel as a reduction of two copies of its operands, whose answer is the body's.

    What is reduced is a row of *slots* with a tag, which says that the slots are empty, hold the
    body's inputs, or hold its outputs. Combining two rows takes one that is not empty and, if it
    holds inputs, replaces them by the outputs. That is associative and commutative, so any order of
    reduction gives the same answer. The tags are constants, so the compiler works them out, and
    neither they nor the second copy are left in the machine code.
    """
    if len(body.out_avals) == 1 and len(body.eqns) <= _MAX_PLAIN_LOOP:
        return _as_map(*operands, body=body)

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
    _, *row = _combine_each((tags, *slots), empty, combine)
    return [row[home] for home in homes]


def _combine_each(columns: tuple[Array, ...], empty: Any, combine: Any) -> Sequence[Array]:
    """Combines each lane's row with a copy of itself or, a quarter slower, with an empty row."""
    shape = columns[0].shape
    axes = range(len(shape))
    if len(columns) <= _MAX_BROADCASTS:
        pairs = tuple(lax.broadcast_in_dim(x, (*shape, 2), axes) for x in columns)
        return lax.reduce(pairs, empty, combine, (len(shape),))
    # A window of two on a new axis of length one: its padding is the empty row.
    window, padding = [1 for _ in axes] + [2], [(0, 0) for _ in axes] + [(1, 0)]
    singles = tuple(x[..., None] for x in columns)
    return [x[..., 0] for x in lax.reduce_window(singles, empty, combine, window, padding=padding)]


def _batch(
    bind: Callable[..., Any],
    operands: Sequence[Array],
    axes: Sequence[int | None],
    *,
    body: ClosedJaxpr,
) -> tuple[Sequence[Array], Sequence[int]]:
    """Under `vmap`, a kernel is the same kernel on arrays that have one more axis."""
    leading = (
        x if axis is None else jnp.moveaxis(x, axis, 0)
        for x, axis in zip(operands, axes, strict=True)
    )
    results = bind(*jnp.broadcast_arrays(*leading), body=body)
    return results, [0] * len(results)


_kernel = unstable.elementwise_primitive(
    "fused_elementwise", anywhere=_as_map, on_cpu=_as_reduction, batch=_batch
)
_seal = unstable.elementwise_primitive("sealed", anywhere=_as_map, on_cpu=_as_map, batch=_batch)
