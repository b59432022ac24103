"""Parsing a user's JSON and TOML. Whatever is wrong with the text is an `InputError`."""

import contextlib
import json
import tomllib
from collections.abc import Iterator
from typing import Any

from jaxcheckers.support.errors import InputError, shown

# A longer whole number would not fit a float. Python refuses even to print one of 4,300 digits.
MAX_DIGITS = 300
_TOO_LONG = f"a number has over {MAX_DIGITS} digits: shorten it"


def parse_json(text: str, source: object, *, unique_keys: bool = True) -> Any:
    """The value of a JSON text. Messages begin with `source`, which is usually the file's path.

    With `unique_keys`, a key that an object has twice is refused. Otherwise the last one holds.
    """
    with _failing_clearly(source, "JSON"):
        pairs = without_repeats if unique_keys else None
        return json.loads(text, parse_int=short_int, object_pairs_hook=pairs)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """The table of a TOML text. Messages begin with `source`."""
    with _failing_clearly(source, "TOML"):
        table = tomllib.loads(text)
        _refuse_long_numbers(table)
        return table


def short_int(digits: str) -> int:
    """A JSON decoder's `parse_int`."""
    if len(digits.lstrip("-")) > MAX_DIGITS:
        raise InputError(_TOO_LONG)
    return int(digits)


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON decoder's `object_pairs_hook`. The default keeps only the last of two equal keys."""
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen:
            raise InputError(f"{shown(key)} is given twice: remove one")
        seen[key] = value
    return seen


def _refuse_long_numbers(value: Any) -> None:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_long_numbers(item)
    elif isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
        raise InputError(_TOO_LONG)


@contextlib.contextmanager
def _failing_clearly(source: object, language: str) -> Iterator[None]:
    try:
        yield
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{source} is not {language}: {error}") from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except ValueError:  # From `int`, which `tomllib` calls on any run of digits.
        raise InputError(f"{source}: {_TOO_LONG}") from None
    except RecursionError:
        raise InputError(f"{source} is nested too deeply to be read: flatten it") from None
