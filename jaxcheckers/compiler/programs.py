"""The engine's top-level programs, and the store in which the command line keeps them traced.

JAX turns a function into machine code in two stages: it traces it to a text, and compiles that.
Its compile cache is looked up by the text, so it saves only the second stage, and the first takes
longer than most matches. The store saves the first: it finds the text by the program's arguments.
"""

import contextlib
import functools
import hashlib
import json
import re
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import jax
import jaxlib.version
from jax import export

from jaxcheckers.compiler import unstable

T = TypeVar("T")

_NAMED_FUNCTION = re.compile(r"<function ([\w.]+) at 0x[0-9a-fA-F]+>")

_store: Path | None = None
_registering = threading.Lock()


def keep_traces_in(folder: Path) -> None:
    """Turns the store on. It tells functions apart by name, so it is not for users' own code."""
    global _store
    _store = folder


def storable(kind: type[T]) -> type[T]:
    """Lets programs return a registered dataclass, whose static fields JSON can hold."""
    export.register_pytree_node_serialization(
        kind,
        serialized_name=f"{kind.__module__}.{kind.__qualname__}",
        serialize_auxdata=lambda static: json.dumps(static).encode(),
        deserialize_auxdata=lambda text: tuple(json.loads(text)),
        from_children=lambda static, children: kind(*children, *static),
    )
    return kind


@functools.cache
def program(function: Callable[..., Any], platform: str) -> Any:
    """`jax.jit(function)`, for fused code that is to have one core or device to itself.

    The function's arguments are pytrees and say all that it depends on. Its results are made of
    tuples, named tuples, dictionaries and `storable` classes.
    """
    jit = functools.partial(jax.jit, compiler_options=unstable.compiler_options(platform))
    if _store is None or unstable.PLAIN:
        return jit(function)
    return _Stored(function, platform, jit, _store)


class _Stored:
    """Stands in for `jit(function)`, and takes its traces from a folder."""

    def __init__(self, function: Callable[..., Any], platform: str, jit: Any, folder: Path) -> None:
        self.function, self.platform, self.jit, self.folder = function, platform, jit, folder
        self._load_once = functools.cache(self._load)

    def __call__(self, *args: Any) -> Any:
        jitted, leaves = self._for(args)
        return jitted(*leaves)

    def eval_shape(self, *args: Any) -> Any:
        jitted, leaves = self._for(args)
        return jitted.eval_shape(*leaves)

    def _for(self, args: Any) -> tuple[Any, list[Any]]:
        leaves, structure = jax.tree.flatten(args)
        types = tuple(jax.ShapeDtypeStruct(leaf.shape, leaf.dtype) for leaf in leaves)
        device = jax.default_device.value or jax.local_devices(backend=self.platform)[0]
        return self._load_once(structure, types, device), leaves

    def _load(self, structure: Any, types: Any, device: Any) -> Any:
        def flat(*leaves: Any) -> Any:
            return self.function(*structure.unflatten(leaves))

        name = f"{self.function.__module__} {self.function} {structure} {types}"
        name = _NAMED_FUNCTION.sub(r"\1", name)
        if " at 0x" in name:  # Something is known only by its address, which no later run shares.
            return self.jit(flat)
        digest = hashlib.sha256(f"{_versions()} {self.platform} {name}".encode()).hexdigest()
        exported = _exported(self.folder / f"{digest}.trace", flat, types, self.platform)
        # With no device named, JAX would compile it twice: for NumPy arguments, and for arguments
        # that are its own results.
        placed = unstable.make_single_device_sharding(device)
        return self.jit(exported.call, in_shardings=placed)


def _exported(
    path: Path, function: Callable[..., Any], types: Any, platform: str
) -> export.Exported:
    """The trace in a file, which is written anew if it is missing or its checksum is wrong."""
    for kind in tuple.__subclasses__():  # JAX saves only the named tuples that it was told of.
        if kind.__module__.startswith("jaxcheckers."):
            with _registering:  # Threads may trace at once, and JAX refuses a second telling.
                _register(kind)
    with contextlib.suppress(OSError):
        data = bytearray(path.read_bytes())
        if data[:32] == hashlib.sha256(data[32:]).digest():
            return export.deserialize(data[32:])
    # JAX would trace for its default platform, which beside a GPU is not the CPU. It does not take
    # the name "gpu", so that one is left to the default.
    platforms = None if platform == jax.default_backend() else [platform]
    data = export.export(jax.jit(function), platforms=platforms)(*types).serialize()
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch, path.name)
        partial.write_bytes(hashlib.sha256(data).digest() + data)
        partial.replace(path)
    return export.deserialize(data)  # Read back, so that every run compiles the same text.


@functools.cache
def _register(kind: type) -> None:
    name = f"{kind.__module__}.{kind.__qualname__}"
    export.register_namedtuple_serialization(kind, serialized_name=name)


@functools.cache
def _versions() -> str:
    """All that a trace depends on besides its arguments."""
    source = hashlib.sha256()
    package = Path(__file__).parents[1]
    for path in sorted([*package.rglob("*.py"), *package.rglob("trained/*.json")]):
        source.update(path.read_bytes())
    wide = jax.dtypes.canonicalize_dtype(int)
    return f"{source.hexdigest()} {jax.__version__} {jaxlib.version.__version__} {wide}"
