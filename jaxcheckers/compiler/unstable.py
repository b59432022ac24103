"""Every name of JAX and XLA that an upgrade may take away, and the switch that does without them.

With `JAXCHECKERS_PLAIN=1` in the environment none of these names is needed. Lanes then run under
a plain `vmap`, which plays the same games more slowly.
"""

import functools
import os
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

PLAIN = os.environ.get("JAXCHECKERS_PLAIN", "") not in ("", "0")

if not PLAIN:
    try:
        from jax import __version_info__ as version
        from jax.core import Tracer
        from jax.custom_batching import custom_vmap
        from jax.extend.core import (
            ClosedJaxpr,
            Jaxpr,
            JaxprEqn,
            Literal,
            Primitive,
            Var,
            jaxpr_as_fun,
            jaxprs_in_params,
        )
        from jax.interpreters.batching import primitive_batchers
        from jax.interpreters.mlir import lower_fun, register_lowering
        from jax.interpreters.partial_eval import dce_jaxpr
        from jax.lax import pcast
        from jax.sharding import ManualAxisType, make_single_device_sharding
    except ImportError as error:
        raise ImportError(
            f"jaxcheckers cannot use its fast kernels with JAX {jax.__version__} ({error}):"
            " install a version that it lists, or set JAXCHECKERS_PLAIN=1 to do without them"
        ) from error

# These exist only without the switch. The functions below work either way, unless they say not.
__all__ = [
    "ClosedJaxpr",
    "Jaxpr",
    "JaxprEqn",
    "Literal",
    "Var",
    "custom_vmap",
    "dce_jaxpr",
    "jaxpr_as_fun",
    "jaxprs_in_params",
    "make_single_device_sharding",
    "version",
]


def is_traced(value: object) -> bool:
    """Whether a value is a stand-in that `jit`, `vmap` or `grad` passes in place of an array."""
    if not PLAIN:
        return isinstance(value, Tracer)
    try:
        if isinstance(value, jax.Array):
            np.asarray(value)
    except jax.errors.TracerArrayConversionError:
        return True
    return False


def arguments_read(function: Callable[..., Any], *args: Any) -> list[bool]:
    """Whether a function's result may depend on each of its arguments, which are arrays."""
    if PLAIN:
        return [True] * len(args)
    return dce_jaxpr(jax.make_jaxpr(function)(*args).jaxpr, True)[1]


def compiler_options(platform: str) -> dict[str, Any]:
    """Options for a top-level `jit` of fused code that is to have one core to itself."""
    if platform != "cpu":
        return {}
    if PLAIN:
        # XLA's own fusion copies shared work into every output, and then compiles for minutes.
        return _if_accepted(xla_disable_hlo_passes="fusion")
    return {
        "xla_cpu_prefer_vector_width": 512,
        "xla_disable_hlo_passes": "cpu-parallel-task-assigner",  # No threads within a kernel.
    }


@functools.cache
def _if_accepted(**options: Any) -> dict[str, Any]:
    try:
        jax.jit(lambda x: x + 1).lower(np.int32(0)).compile(options)
    except jax.errors.JaxRuntimeError:
        return {}
    return options


def shard_axes(x: jax.Array) -> frozenset[Any]:
    """The axes of a user's `shard_map` along which a value differs. Not with the switch."""
    return jax.typeof(x).manual_axis_type.varying


def with_shard_axes(axes: frozenset[Any], x: jax.Array) -> jax.Array:
    """Marks a value as differing along these axes too. Not with the switch."""
    missing = tuple(axes - shard_axes(x))
    return pcast(x, missing, to="varying") if missing else x


def elementwise_primitive(
    name: str, anywhere: Callable[..., Any], *, batch: Any, **on: Callable[..., Any]
) -> Callable[..., Any]:
    """Defines a JAX operation `(*operands, body)` that applies a jaxpr to each element.

    `anywhere` computes it from ordinary operations, except `on` the platforms that are named.
    `batch(operation, ...)` is its rule for `vmap`. Not with the switch.
    """

    def result_types(*operands: Any, body: Any, **_: Any) -> list[Any]:
        return [operands[0].update(dtype=out.dtype, weak_type=False) for out in body.out_avals]

    def unsharded(types: Any) -> list[Any]:
        return [t.update(manual_axis_type=ManualAxisType()) for t in types]

    def lowering(form: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, *operands: Any, **params: Any) -> Any:
            # The body was traced apart from any `shard_map`, so it must not see that one's axes.
            context = context.replace(
                avals_in=unsharded(context.avals_in), avals_out=unsharded(context.avals_out)
            )
            return lower_fun(form, multiple_results=True)(context, *operands, **params)

        return lower

    primitive = Primitive(name)
    primitive.multiple_results = True
    primitive.def_impl(anywhere)
    primitive.def_abstract_eval(result_types)
    primitive_batchers[primitive] = functools.partial(batch, primitive.bind)
    register_lowering(primitive, lowering(anywhere))
    for platform, form in on.items():
        register_lowering(primitive, lowering(form), platform)
    return primitive.bind
