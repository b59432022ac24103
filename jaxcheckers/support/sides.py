"""Settings that hold for both sides or, with a suffix such as `_a` or `_black`, for one."""

from collections.abc import Iterable, Mapping
from typing import Any


def with_suffixes(names: Iterable[str], *suffixes: str) -> tuple[str, ...]:
    """Each name as it stands, and then with each suffix."""
    return tuple(name + suffix for name in names for suffix in ("", *suffixes))


def for_side(given: Mapping[str, Any], defaults: Mapping[str, Any], suffix: str) -> dict[str, Any]:
    """A side's value of each of `defaults`: its own, or that of both. None is not a value."""
    known = {**defaults, **{name: value for name, value in given.items() if value is not None}}
    return {name: known.get(name + suffix, known[name]) for name in defaults}
