"""Checks a device against the CPU, whose games it must repeat exactly, and times it."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from jaxcheckers.matches.match import match
from jaxcheckers.runtime.hardware import Hardware

_NETWORKS = "random:20", "hub:20"
_CHECKED_GAMES = 1000
_CPU_LANES = 48  # Not the usual number, so that even a CPU is checked against another arrangement.


@dataclasses.dataclass(frozen=True)
class SelfTest:
    """What one device did at one depth."""

    device: str
    depth: int
    same_games: bool  # Whether every game's record equals the CPU's.
    games_per_second: float  # Once compiled.


def selftest(
    depths: Sequence[int] = (0, 3), *, seconds: float = 2, devices: Any = None
) -> list[SelfTest]:
    """Plays `random:20` against `hub:20` on the devices and on the CPU, and compares the games.

    Args:
        depths: The depths to test.
        seconds: The least time of the match from which a speed is taken.
        devices: As for `match`.
    """
    kind, cpu = Hardware.choose(devices).devices[0].device_kind, jax.devices("cpu")[:1]
    results = []
    for depth in depths:
        settings: dict[str, Any] = {"depth": depth, "games": _CHECKED_GAMES, "records": True}
        found = match(*_NETWORKS, devices=devices, **settings).records
        expected = match(*_NETWORKS, devices=cpu, lanes=_CPU_LANES, **settings).records
        same = jax.tree.all(jax.tree.map(np.array_equal, found, expected))
        results.append(SelfTest(kind, depth, same, _speed(depth, seconds, devices)))
    return results


def _speed(depth: int, seconds: float, devices: Any) -> float:
    games = _CHECKED_GAMES
    while True:
        match(*_NETWORKS, depth=depth, games=games, devices=devices)  # A new size may compile.
        result = match(*_NETWORKS, depth=depth, games=games, devices=devices)
        if result.seconds >= seconds:
            return result.games / result.seconds
        games *= 4
