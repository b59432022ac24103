"""Every compiler trick in the package. They change speed, never a result.

XLA's CPU backend gives each output of elementwise code a loop of its own, and computes shared
work again in each. A step of the search has dozens of outputs that share nearly everything.
The one operation that it compiles to a single vectorised loop with many outputs is a variadic
reduction, so `fuse` hands it the function as the body of one.
"""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.extend import core
from jax.interpreters import batching, mlir

from jaxcheckers.compiler import partition

T = TypeVar("T")

# Later versions of XLA fuse nothing into a kernel that has more operands, not even a broadcast.
_MAX_BROADCASTS = math.inf if jax.__version_info__ < (0, 11) else 93

_EMPTY, _INPUT, _OUTPUT = np.int32(0), np.int32(1), np.int32(2)


class Shared(NamedTuple):
    """Marks an argument of a fused function that is not mapped over, such as a model's arrays."""

    value: Any


def fuse(function: Callable[..., T]) -> Callable[..., T]:
    """Maps a function of scalars over arrays that broadcast together, in as few kernels as fit.

    Arguments and results are pytrees. The function sees a `Shared` argument's value, whole. Runs of
    elementwise code become kernels, and any other code between them is left to XLA. The function
    is not differentiated.
    """

    def unwrapped(*args: Any) -> T:
        return function(*(arg.value if isinstance(arg, Shared) else arg for arg in args))

    @functools.wraps(function)
    def fused(*args: Any) -> T:
        leaves, structure = jax.tree.flatten(args)
        leaves = list(map(jnp.asarray, leaves))
        shards = frozenset().union(*map(_varying_over, leaves))
        mapped = [not isinstance(arg, Shared) for arg in args for _ in jax.tree.leaves(arg)]
        shape = jnp.broadcast_shapes(*(x.shape for x in itertools.compress(leaves, mapped)))
        leaves = [
            _vary(shards, jnp.broadcast_to(x, shape)) if m else x
            for x, m in zip(leaves, mapped, strict=True)
        ]
        types = (
            jax.ShapeDtypeStruct(() if m else x.shape, x.dtype)
            for x, m in zip(leaves, mapped, strict=True)
        )
        traced, results = jax.make_jaxpr(unwrapped, return_shape=True)(
            *jax.tree.unflatten(structure, types)
        )
        jaxpr = partition.simplified(traced.jaxpr)

        run = functools.partial(_run_in_parts, jaxpr, traced.consts)
        for _ in shape:
            run = jax.vmap(run, [0 if m else None for m in mapped])
        outputs = [_vary(shards, jnp.asarray(x)) for x in run(*leaves)]
        return jax.tree.unflatten(jax.tree.structure(results), outputs)

    return jax.jit(fused)


def _varying_over(x: Array) -> frozenset[Any]:
    return jax.typeof(x).manual_axis_type.varying


def _vary(axes: frozenset[Any], x: Array) -> Array:
    """Inside a `shard_map`, types a value as differing between the shards of these axes."""
    missing = tuple(axes - _varying_over(x))
    return lax.pcast(x, missing, to="varying") if missing else x


def _run_in_parts(jaxpr: core.Jaxpr, consts: Sequence[Any], *args: Array) -> list[Array]:
    values: dict[Any, Any] = dict(
        zip([*jaxpr.constvars, *jaxpr.invars], [*consts, *args], strict=True)
    )

    def read(atom: Any) -> Any:
        dtype = atom.aval.dtype
        return np.array(atom.val, dtype) if isinstance(atom, core.Literal) else values[atom]

    for part, elementwise in partition.parts(jaxpr):
        body, operands = core.ClosedJaxpr(part, ()), list(map(read, part.invars))
        if elementwise and operands:
            outputs = _kernel.bind(*operands, body=body)
        else:
            outputs = core.jaxpr_as_fun(body)(*operands)
        values.update(zip(part.outvars, outputs, strict=True))
    return list(map(read, jaxpr.outvars))


def repeat(step: Callable[[T], T], times: int | Array, state: T) -> T:
    """Applies a fused step an even number of times, rounded up, without copying the state.

    A kernel cannot write over its own input. So the steps go in pairs, of which the second writes
    back to where the first one read.
    """
    return lax.fori_loop(0, (times + 1) // 2, lambda _, state: step(step(state)), state)


def compiler_options(platform: str) -> dict[str, Any]:
    """Options for a top-level `jit` of fused code that is to have one core to itself."""
    if platform != "cpu":
        return {}
    return {
        "xla_cpu_prefer_vector_width": 512,
        "xla_disable_hlo_passes": "cpu-parallel-task-assigner",
    }


def _as_map(*operands: Array, body: core.ClosedJaxpr) -> Sequence[Array]:
    function = core.jaxpr_as_fun(body)
    for _ in operands[0].shape:
        function = jax.vmap(function)
    return function(*operands)


def _as_reduction(*operands: Array, body: core.ClosedJaxpr) -> Sequence[Array]:
    """Reduces two copies of the operands with an operation whose answer is the body's.

    An element is a row of slots, tagged as empty, as holding the inputs, or as holding the
    outputs. Combining two elements takes one that is not empty and turns inputs into outputs.
    That is associative and commutative, so any order of reduction gives the same answer. The
    tags are constants, and the compiler folds them and the second copy away.
    """
    if len(body.out_avals) == 1:
        return _as_map(*operands, body=body)
    slots = list(operands)
    free = list(range(len(slots)))
    homes = []
    for result in body.out_avals:
        home = next((i for i in free if slots[i].dtype == result.dtype), len(slots))
        if home == len(slots):
            slots.append(jnp.zeros_like(operands[0], result.dtype))
        else:
            free.remove(home)
        homes.append(home)

    def combine(left: Sequence[Array], right: Sequence[Array]) -> tuple[Array, ...]:
        empty = right[0] == _EMPTY
        tag, *row = (lax.select(empty, a, b) for a, b in zip(left, right, strict=True))
        pending = tag == _INPUT
        # A call hides the body from a StableHLO pass that would follow its every path.
        results = jax.jit(core.jaxpr_as_fun(body))(*row[: len(operands)])
        for home, result in zip(homes, results, strict=True):
            row[home] = lax.select(pending, result, row[home])
        return lax.select(pending, _OUTPUT, tag), *row

    tags = lax.full_like(operands[0], _INPUT, np.int32)
    empty = _EMPTY, *(np.zeros((), x.dtype) for x in slots)
    _, *row = _combine_each((tags, *slots), empty, combine)
    return [row[home] for home in homes]


def _combine_each(elements: tuple[Array, ...], empty: Any, combine: Any) -> Sequence[Array]:
    """Combines each element with a copy of itself or, a quarter slower, with padding."""
    shape = elements[0].shape
    axes = range(len(shape))
    if len(elements) <= _MAX_BROADCASTS:
        pairs = tuple(lax.broadcast_in_dim(x, (*shape, 2), axes) for x in elements)
        return lax.reduce(pairs, empty, combine, (len(shape),))
    window, padding = [1 for _ in axes] + [2], [(0, 0) for _ in axes] + [(1, 0)]
    columns = tuple(x[..., None] for x in elements)
    return [x[..., 0] for x in lax.reduce_window(columns, empty, combine, window, padding=padding)]


def _result_types(*operands: Any, body: core.ClosedJaxpr) -> list[Any]:
    return [operands[0].update(dtype=result.dtype, weak_type=False) for result in body.out_avals]


def _batch(
    operands: Sequence[Array], axes: Sequence[int | None], *, body: core.ClosedJaxpr
) -> tuple[Sequence[Array], Sequence[int]]:
    leading = (
        x if axis is None else jnp.moveaxis(x, axis, 0)
        for x, axis in zip(operands, axes, strict=True)
    )
    results = _kernel.bind(*jnp.broadcast_arrays(*leading), body=body)
    return results, [0] * len(results)


def _lowering(form: Callable[..., Sequence[Array]]) -> Callable[..., Any]:
    """Lowers a kernel in one of its forms. A body knows nothing of a `shard_map` around it."""

    def plain(types: Sequence[Any]) -> list[Any]:
        return [t.update(manual_axis_type=jax.sharding.ManualAxisType()) for t in types]

    def lower(context: Any, *operands: Any, body: core.ClosedJaxpr) -> Any:
        context = context.replace(
            avals_in=plain(context.avals_in), avals_out=plain(context.avals_out)
        )
        return mlir.lower_fun(form, multiple_results=True)(context, *operands, body=body)

    return lower


_kernel = core.Primitive("fused_elementwise")
_kernel.multiple_results = True
_kernel.def_impl(_as_map)
_kernel.def_abstract_eval(_result_types)
batching.primitive_batchers[_kernel] = _batch
mlir.register_lowering(_kernel, _lowering(_as_map))
mlir.register_lowering(_kernel, _lowering(_as_reduction), "cpu")
