"""The command line's cache folder, which holds JAX's compiled programs and our traced ones."""

import contextlib
import os
import re
import warnings
import zlib
from pathlib import Path
from typing import Any

import jax
import platformdirs

from jaxcheckers.compiler import programs

_FAILURE = re.compile(r"Error (?:reading|writing) persistent compilation cache entry for '(\w+)'")


def turn_on() -> None:
    """Keeps programs in JAX's cache folder if it has one, and otherwise in the user's."""
    own = jax.config.jax_compilation_cache_dir  # type: ignore[attr-defined]
    folder = Path(own or platformdirs.user_cache_dir("jaxcheckers", appauthor=False))
    if "://" in str(own):
        return
    with contextlib.suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if os.access(folder, os.W_OK):
        jax.config.update("jax_compilation_cache_dir", str(folder))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        programs.keep_traces_in(folder)
        _repair_on_warning(folder)


def _repair_on_warning(folder: Path) -> None:
    """Deletes an entry that was cut short, as by a full disk, in place of JAX's warning about it.

    JAX never writes over an entry, so it would warn and compile again on every run. It warns before
    it compiles, so the same run then writes a whole one.
    """
    show = warnings.showwarning

    def repair_or_show(message: Warning | str, *details: Any, **more: Any) -> None:
        if failure := _FAILURE.match(str(message)):
            for entry in folder.glob(f"{failure[1]}-*-cache"):
                _delete_unless_whole(entry)
        else:
            show(message, *details, **more)

    warnings.filterwarnings("always", _FAILURE.pattern)
    warnings.showwarning = repair_or_show


def _delete_unless_whole(entry: Path) -> None:
    """Where JAX packs entries with Zstandard, none passes for whole, and they are compiled anew."""
    with contextlib.suppress(OSError):
        try:
            zlib.decompress(entry.read_bytes())
        except zlib.error:
            entry.unlink()
