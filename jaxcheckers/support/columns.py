"""Tables on the host: pytrees whose leaves are NumPy columns, with a row for each item."""

from collections.abc import Callable, Iterable
from typing import Any

import jax
import numpy as np

_BLOCK = 4080  # Rows in one call: any number of positions then needs one program.


def take(columns: Any, rows: Any) -> Any:
    """Some rows of a pytree of columns. A scalar holds for every row, and is kept."""
    return jax.tree.map(lambda column: column[rows] if np.ndim(column) else column, columns)


def concatenate(parts: Iterable[Any]) -> Any:
    """The rows of several pytrees of one structure, one after another."""
    return jax.tree.map(lambda *columns: np.concatenate(columns), *parts)


def in_blocks(kernel: Callable[..., Any], size: int, *columns: Any) -> Any:
    """Applies a jitted function to columns of any length, in calls of one shape."""

    def filled(column: Any) -> np.ndarray:
        whole = np.zeros(_BLOCK, column.dtype)
        whole[: np.size(column) if np.ndim(column) else _BLOCK] = column
        return whole

    def block(first: int) -> Any:
        part = take(columns, slice(first, first + _BLOCK))
        return kernel(*jax.tree.map(filled, part))

    blocks = [block(first) for first in range(0, max(size, 1), _BLOCK)]
    return take(concatenate(blocks), slice(size))
