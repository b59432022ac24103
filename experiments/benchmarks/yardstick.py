"""Builds and runs `yardstick.c`, the tuned C program that speed is measured against."""

import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# What the program is built with, such as (("SIZE", 10), ("PIECES", 15), ("QUIESCENCE", 2)).
Defines = tuple[tuple[str, int], ...]


@functools.cache
def _built(defines: Defines) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="yardstick-")
    source, compiler = Path(__file__).with_suffix(".c"), os.environ.get("CC", "cc")
    flags = ["-O3", "-march=native", "-fopenmp", *(f"-D{name}={n}" for name, n in defines)]
    subprocess.run([compiler, *flags, source, "-o", Path(folder.name, "yardstick")], check=True)
    return folder


def run(*arguments: object, threads: int | None = None, defines: Defines = ()) -> dict[str, Any]:
    """What the program prints, on all cores unless `threads` says otherwise."""
    environment = os.environ | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    command = [Path(_built(defines).name, "yardstick"), *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=environment))


def games_per_second(
    depth: int,
    a: str,
    b: str,
    seconds: float = 1.5,
    threads: int | None = None,
    defines: Defines = (),
) -> float:
    """Its speed over a run of about so many seconds, half of it with each side as Black."""
    games = max(int(_rough_speed(depth, a, b, threads, defines) * seconds / 2), 256)
    halves = [
        run("play", games, depth, *sides, threads=threads, defines=defines)
        for sides in ((a, b), (b, a))
    ]
    return 2 / sum(1 / half["games_per_second"] for half in halves)


@functools.cache
def _rough_speed(depth: int, a: str, b: str, threads: int | None, defines: Defines) -> float:
    games = max(100_000 // 4**depth, 128)
    return run("play", games, depth, a, b, threads=threads, defines=defines)["games_per_second"]
