"""Elementwise code as one JAX operation, which each kind of device then compiles in its own way.

A CPU cuts it into kernels that it can vectorise. A GPU keeps it whole, and repeats it inside one
kernel. Any other device gets a plain `vmap`.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import partition, reduction, unstable
from jaxcheckers.compiler.pairs import in_pairs
from jaxcheckers.compiler.unstable import ClosedJaxpr, Jaxpr, Literal, jaxpr_as_fun

Function = Callable[..., Sequence[Array]]


def fused(traced: ClosedJaxpr) -> Function:
    """A traced function as a function again, in which each elementwise run is one operation."""
    jaxpr = partition.simplified(traced.jaxpr)
    return lambda *args: _evaluate(jaxpr, partition.parts(jaxpr), _once, [*traced.consts, *args])


def repeated(traced: ClosedJaxpr, times: int) -> Function:
    """A traced step, whose results replace its last arguments, applied about so many times."""
    jaxpr = partition.simplified(traced.jaxpr)
    fixed = len(jaxpr.invars) - len(jaxpr.outvars)
    if not partition.is_elementwise(jaxpr):
        return functools.partial(_in_pairs, fused(traced), times, fixed)

    needed = {*jaxpr.invars[fixed:], *partition.read_by(jaxpr)}
    names = [*jaxpr.constvars, *jaxpr.invars]
    body = partition.part([v for v in names if v in needed], jaxpr.outvars, jaxpr.eqns, jaxpr)

    def run(*args: Array) -> Sequence[Array]:
        operands = (x for v, x in zip(names, [*traced.consts, *args], strict=True) if v in needed)
        return _loop(*operands, body=ClosedJaxpr(body, ()), times=times)

    return run


def rewritten(words: Sequence[Array]) -> Sequence[Array]:
    """Arrays of one shape, which a GPU copies in one kernel and any other device leaves alone."""
    types = (jax.ShapeDtypeStruct((), x.dtype) for x in words)
    return words and _rewrite(*words, body=jax.make_jaxpr(lambda *same: same)(*types))


def sealed(function: Function, types: Sequence[Any]) -> Function:
    """A function of scalars as one operation, into which a user's `shard_map` does not look.

    It would refuse a loop that was traced apart from it.
    """
    return functools.partial(_seal, body=jax.make_jaxpr(function)(*types))


def _evaluate(
    jaxpr: Jaxpr, parts: Iterable[tuple[Jaxpr, bool]], kernel: Function, args: Sequence[Array]
) -> list[Array]:
    """Runs a jaxpr's parts in turn, and gives the elementwise ones to `kernel`."""
    values: dict[Any, Any] = dict(zip([*jaxpr.constvars, *jaxpr.invars], args, strict=True))

    def read(atom: Any) -> Any:
        dtype = atom.aval.dtype
        return np.array(atom.val, dtype) if isinstance(atom, Literal) else values[atom]

    for part, elementwise in parts:
        body, operands = ClosedJaxpr(part, ()), list(map(read, part.invars))
        if elementwise and operands:
            outputs = kernel(*jnp.broadcast_arrays(*operands), body=body)
        else:
            outputs = jaxpr_as_fun(body)(*operands)
        values.update(zip(part.outvars, outputs, strict=True))
    return list(map(read, jaxpr.outvars))


def _in_kernels(
    limits: partition.Limits, kernel: Function, *operands: Array, body: ClosedJaxpr
) -> Sequence[Array]:
    outputs = _evaluate(body.jaxpr, partition.parts(body.jaxpr, limits), kernel, operands)
    return [jnp.broadcast_to(x, operands[0].shape) for x in outputs]


def _nested(body: ClosedJaxpr) -> ClosedJaxpr:
    """A long body as calls of shorter ones, each a reduction of its own within the same kernel."""
    if len(list(partition.parts(body.jaxpr, partition.FUNCTION))) <= 1:
        return body
    cut = functools.partial(_in_kernels, partition.FUNCTION, reduction.on_gpu, body=body)
    return jax.make_jaxpr(cut)(*body.in_avals)


def _gpu_kernel(*operands: Array, body: ClosedJaxpr) -> Sequence[Array]:
    return reduction.on_gpu(*operands, body=_nested(body))


_on_cpu = functools.partial(_in_kernels, partition.CPU, reduction.on_cpu)
_on_gpu = functools.partial(_in_kernels, partition.GPU, _gpu_kernel)


def _in_pairs(step: Function, times: int, fixed: int, *args: Array) -> Sequence[Array]:
    bound = functools.partial(jax.jit(step), *args[:fixed])
    return in_pairs(lambda state: list(bound(*state)), times, list(args[fixed:]))


def _loop_of(form: Function, *operands: Array, body: ClosedJaxpr, times: int) -> Sequence[Array]:
    fixed = len(operands) - len(body.out_avals)
    return _in_pairs(functools.partial(form, body=body), times, fixed, *operands)


def _loop_on_gpu(*operands: Array, body: ClosedJaxpr, times: int) -> Sequence[Array]:
    if len(operands) <= partition.GPU.slots:
        return reduction.loop_on_gpu(*operands, body=_nested(body), times=times)
    return _loop_of(_on_gpu, *operands, body=body, times=times)


def _batch(
    bind: Function, operands: Sequence[Array], axes: Sequence[int | None], **params: Any
) -> tuple[Sequence[Array], Sequence[int]]:
    """Under `vmap`, an operation is the same operation on arrays that have one more axis."""
    leading = (
        x if axis is None else jnp.moveaxis(x, axis, 0)
        for x, axis in zip(operands, axes, strict=True)
    )
    results = bind(*jnp.broadcast_arrays(*leading), **params)
    return results, [0] * len(results)


_define = functools.partial(unstable.elementwise_primitive, batch=_batch)
_once = _define("fused_elementwise", reduction.as_map, cpu=_on_cpu, gpu=_on_gpu)
_loop = _define(
    "repeated_elementwise",
    functools.partial(_loop_of, reduction.as_map),
    cpu=functools.partial(_loop_of, _on_cpu),
    gpu=_loop_on_gpu,
)
_rewrite = _define("rewritten", lambda *words, body: words, gpu=reduction.on_gpu)
_seal = _define("sealed", reduction.as_map)
