"""The one error that bad input raises, and the checks that many callers share."""

import contextlib
import numbers
import re
from collections.abc import Collection, Iterator
from typing import cast

import numpy as np

# Control characters, the overrides of writing direction, the halves of surrogate pairs (Python's
# stand-ins for the bytes of a file name that are not UTF-8), and two codes that XML forbids.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""


@contextlib.contextmanager
def located(place: object) -> Iterator[None]:
    """Puts a place, such as a file's path, before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(printable(f"{place}: {error}")) from None


def printable(text: str) -> str:
    """One line that is safe for a terminal, a table or XML: other characters become escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shown(value: object, width: int = 60) -> str:
    """A user's value as it may stand inside a one-line message."""
    try:
        text = " ".join(repr(value).split())
    except ValueError:  # Python does not print a number of thousands of digits.
        return "a huge number"
    return text if len(text) <= width else text[: width - 3] + "..."


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """`value` as an int, if it is a whole number from `lowest` to `highest`."""
    if type(value) is int and lowest <= value <= highest:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if whole and lowest <= (number := int(cast(int, value))) <= highest:
        return number
    raise InputError(
        f"{name} must be a whole number from {lowest:,} to {highest:,}, not {shown(value)}"
    )


def real_number(name: str, value: object, lowest: float, highest: float) -> float:
    """`value` as a float, if it is a number from `lowest` to `highest`."""
    real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if real and lowest <= cast(float, value) <= highest:
        return float(cast(float, value))
    raise InputError(f"{name} must be a number from {lowest:g} to {highest:g}, not {shown(value)}")


def switch(name: str, value: object) -> bool:
    """`value` as a bool, if it is one."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """`value`, if it is one of `choices`."""
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"unknown {name} {shown(value)}: use one of {', '.join(choices)}")
