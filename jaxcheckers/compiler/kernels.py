"""`fuse`: code for one lane, run over many. It gives what `vmap` gives, many times faster.

A *lane* is one game among those that are played side by side, and a *kernel* is one compiled loop
over the lanes. `operations.py` carries a function to the device, `partition.py` cuts it into parts
that each fit a kernel there, and `reduction.py` makes XLA compile each part as one.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax import Array

from jaxcheckers.compiler import unstable
from jaxcheckers.compiler.pairs import in_pairs
from jaxcheckers.compiler.unstable import compiler_options as compiler_options

T = TypeVar("T")


class Shared(NamedTuple):
    """Marks an argument of a fused function that is not mapped over, such as a model's arrays."""

    value: Any


def fuse(function: Callable[..., T]) -> Callable[..., T]:
    """Maps a function of scalars over arrays that broadcast together, in as few kernels as fit.

    Arguments and results are pytrees. The function sees a `Shared` argument's value, whole. Runs of
    elementwise code become kernels, and any other code between them is left to XLA. The function
    is not differentiated. The keyword `times` is for `repeat`.
    """

    @functools.wraps(function)
    def fused(*args: Any, times: int | None = None) -> T:
        leaves, structure = jax.tree.flatten(args)
        leaves = list(map(jnp.asarray, leaves))
        mapped = [not isinstance(arg, Shared) for arg in args for _ in jax.tree.leaves(arg)]
        shape = jnp.broadcast_shapes(*(x.shape for x in itertools.compress(leaves, mapped)))
        leaves = [
            jnp.broadcast_to(x, shape) if m else x for x, m in zip(leaves, mapped, strict=True)
        ]

        def one_lane(*leaves: Array) -> T:
            args = jax.tree.unflatten(structure, leaves)
            return function(*(arg.value if isinstance(arg, Shared) else arg for arg in args))

        if unstable.PLAIN:
            return _over_lanes(one_lane, mapped, len(shape))(*leaves)
        return _in_kernels(one_lane, leaves, mapped, len(shape), times)

    del fused.__wrapped__  # `jit` would look for `times` among the arguments of `function`.
    return jax.jit(fused, static_argnames="times")


def _over_lanes(function: Callable[..., T], mapped: Sequence[bool], axes: int) -> Callable[..., T]:
    for _ in range(axes):
        function = jax.vmap(function, [0 if m else None for m in mapped])
    return function


def _in_kernels(
    one_lane: Callable[..., T],
    leaves: Sequence[Array],
    mapped: Sequence[bool],
    axes: int,
    times: int | None,
) -> T:
    from jaxcheckers.compiler import operations  # It needs JAX's unstable names.

    pairs = list(zip(leaves, mapped, strict=True))
    types = [jax.ShapeDtypeStruct(() if m else x.shape, x.dtype) for x, m in pairs]
    traced, results = jax.make_jaxpr(one_lane, return_shape=True)(*types)

    # Inside a user's `shard_map`, every lane's value may differ between shards if any input does.
    shard_axes = frozenset().union(*map(unstable.shard_axes, leaves))
    inputs = (unstable.with_shard_axes(shard_axes, x) if m else x for x, m in pairs)
    run = operations.fused(traced) if times is None else operations.repeated(traced, times)
    if shard_axes and all(mapped) and not any(result.shape for result in traced.out_avals):
        run = operations.sealed(run, types)
    outputs = _over_lanes(run, mapped, axes)(*inputs)
    outputs = [unstable.with_shard_axes(shard_axes, jnp.asarray(x)) for x in outputs]
    return jax.tree.unflatten(jax.tree.structure(results), outputs)


def repeat(step: Callable[..., T], times: int | Array, state: T) -> T:
    """Applies a fused step about so many times. The state is its last argument, and its result.

    If `times` is a Python number, a GPU takes all the steps in one kernel.
    """
    if isinstance(times, int) and not unstable.PLAIN:
        return step(state, times=times)
    return in_pairs(step, times, state)


def rewritten(state: T) -> T:
    """The same state, for the end of a loop's body. A GPU writes all of it anew in one kernel.

    A word that only one kernel of the body writes would otherwise be copied by a launch of its own,
    since that kernel cannot write over its input.
    """
    if unstable.PLAIN:
        return state
    from jaxcheckers.compiler import operations

    leaves, structure = jax.tree.flatten(state)
    words = iter(operations.rewritten([x for x in leaves if x.ndim == 1]))
    return jax.tree.unflatten(structure, [next(words) if x.ndim == 1 else x for x in leaves])
