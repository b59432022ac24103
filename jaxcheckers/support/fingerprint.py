"""Knowing a user's function by what it computes, so that saved work is never taken for another's.

The traced program, with its constants, shows every edit. But a new version of JAX traces the same
function differently. So a fingerprint also keeps the function's answers to some fixed examples,
and these decide where the software has changed.
"""

import functools
import hashlib
import importlib.metadata
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.tree_util import Partial

import jaxcheckers

# Gives a function's arguments: the same ones in every release.
Examples = Callable[[], tuple[Any, ...]]

_LIBRARIES = ("jax", "numpy", "optax", "flax", "equinox", "dm-haiku")  # Their code is in traces.
_ROUNDING = 1e-5  # Compilers differ in the last bits of a float.
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Fingerprint(NamedTuple):
    """What is saved of a function. It goes into JSON as a list: read it with `Fingerprint(*x)`."""

    program: str  # Its `program_hash`.
    software: str  # The versions that traced it.
    answers: list[float]

    @classmethod
    def of(cls, function: Callable[..., Any], examples: Examples) -> "Fingerprint":
        """Traces `function(*examples())`, and runs it."""
        return cls(program_hash(function, examples), _software(), _answers(function, examples))

    def matches(self, other: "Fingerprint") -> bool:
        """Whether the two are of one function."""
        if self.program == other.program:
            return True
        if self.software == other.software or len(self.answers) != len(other.answers):
            return False
        ours, theirs = np.array(self.answers), np.array(other.answers)
        typical = np.median([0, *np.abs(ours[np.isfinite(ours)])])
        return np.allclose(ours, theirs, _ROUNDING, _ROUNDING * typical, equal_nan=True)


def program_hash(function: Callable[..., Any], examples: Examples) -> str:
    """A hash of a function's traced program, its constants and, if it is a `Partial`, its arrays.

    JAX keeps the trace of a function even if a variable that it reads has since changed. Where
    that has happened its caches are cleared, so that what runs next is what was hashed.
    """
    arguments = as_partial(function), *jax.eval_shape(examples)
    traced = jax.make_jaxpr(_caller())(*arguments)
    parts = list(_parts(traced))
    traces = _traces_of(jax.tree.structure(arguments), tuple(traced.in_avals))
    traces.add(_hash(parts))
    if len(traces) > 1:
        jax.clear_caches()
        traces.intersection_update([_hash(parts)])
    if b"pure_callback" in parts or b"io_callback" in parts:  # The trace cannot see into these.
        parts.append(repr(_answers(function, examples)).encode())
    arrays = [_as_numpy(leaf) for leaf in jax.tree.leaves(arguments[0])]
    return _hash([*parts, *_parts(arrays)])


def as_partial(function: Callable[..., Any]) -> Partial:
    """A function as a pytree, which `jit` can take as an argument."""
    return function if isinstance(function, Partial) else Partial(function)


def _caller() -> Callable[..., Any]:
    """A new function each time, for which JAX has no earlier trace."""
    return lambda function, *args: function(*args)


@functools.lru_cache(maxsize=4096)
def _traces_of(*function_and_types: Any) -> set[str]:
    """The hashes of the traces that this process has made of one function."""
    return set()


def _hash(parts: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def _parts(value: Any) -> Iterator[bytes]:
    """The contents of a jaxpr, or of one of the parameters of an operation in it."""
    if hasattr(value, "eqns"):
        yield from _parts(getattr(value, "consts", ()))
        yield from _operations(getattr(value, "jaxpr", value))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _parts(item)
    elif hasattr(value, "shape") and hasattr(value, "__array__") and not isinstance(value, type):
        array = _as_numpy(value)
        yield f"{array.dtype}{array.shape}".encode() + array.tobytes()
    elif isinstance(value, set | frozenset):
        yield from sorted(repr(item).encode() for item in value)
    elif isinstance(value, type) or not callable(value):
        yield _ADDRESS.sub("", repr(value)).encode()


def _operations(jaxpr: Any) -> Iterator[bytes]:
    numbers = {variable: n for n, variable in enumerate([*jaxpr.constvars, *jaxpr.invars])}

    def operands(atoms: Any) -> Iterator[bytes]:
        for atom in atoms:
            yield str(atom.aval).encode()
            yield from _parts(np.asarray(atom.val) if hasattr(atom, "val") else numbers[atom])

    for operation in jaxpr.eqns:
        yield operation.primitive.name.encode()
        yield from operands(operation.invars)
        yield from _parts([item for item in sorted(operation.params.items()) if item[0] != "name"])
        for variable in operation.outvars:
            numbers[variable] = len(numbers)
    yield from operands(jaxpr.outvars)


def _answers(function: Callable[..., Any], examples: Examples) -> list[float]:
    results = jax.tree.leaves(jax.jit(_caller())(as_partial(function), *examples()))
    return [float(number) for result in results for number in _as_numpy(result).ravel()]


def _as_numpy(array: Any) -> np.ndarray:
    is_key = isinstance(array, jax.Array) and jnp.issubdtype(array.dtype, jax.dtypes.prng_key)
    return np.asarray(jax.random.key_data(array) if is_key else array)


def _software() -> str:
    wide = jax.dtypes.canonicalize_dtype(int)
    return " ".join([f"jaxcheckers={jaxcheckers.__version__}", *_libraries(), str(wide)])


@functools.cache
def _libraries() -> list[str]:
    installed = (d for name in _LIBRARIES for d in importlib.metadata.distributions(name=name))
    return [f"{distribution.name}={distribution.version}" for distribution in installed]
