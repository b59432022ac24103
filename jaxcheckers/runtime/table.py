"""A table of jobs, packed into one array so that a refill is one gather."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax


class Table(NamedTuple):
    """Rows that are each a pytree of scalars: booleans, or numbers of 32 bits."""

    words: Any  # uint32[blocks, leaves, rows in a block]
    blank: Any  # A row of zeros, for its structure and types.

    @classmethod
    def of(cls, columns: Any) -> "Table":
        """One block, from a pytree whose leaves are columns, or scalars that hold for every row."""
        leaves = jax.tree.leaves(columns)
        xp = jnp if any(isinstance(leaf, Array) for leaf in leaves) else np
        words = (x.astype(np.uint32) if x.dtype == bool else x.view(np.uint32) for x in leaves)
        blank = jax.tree.map(lambda leaf: np.zeros((), leaf.dtype), columns)
        return cls(xp.stack(xp.broadcast_arrays(*words))[None], blank)

    @property
    def capacity(self) -> int:
        """The number of rows."""
        return self.words.shape[0] * self.words.shape[2]

    def padded(self, capacity: int) -> "Table":
        """A table on the host, filled up with rows of zeros so that its shape is a known one."""
        words = np.pad(self.words, [(0, 0), (0, 0), (0, capacity - self.capacity)])
        return self._replace(words=words)

    def take(self, rows: Array) -> Any:
        """Some rows, as a pytree of columns. A row past the end reads as the last."""
        _, leaves, size = self.words.shape
        rows = jnp.minimum(rows, self.capacity - 1)
        first_words = rows + lax.div(rows, np.int32(size)) * ((leaves - 1) * size)
        index = first_words[None] + np.arange(leaves, dtype=np.int32)[:, None] * size
        flat = self.words.ravel()
        words = flat.at[index].get(mode="promise_in_bounds", wrap_negative_indices=False)
        blanks, structure = jax.tree.flatten(self.blank)
        columns = (
            column != 0 if blank.dtype.kind == "b" else column.view(blank.dtype)
            for column, blank in zip(words, blanks, strict=True)
        )
        return jax.tree.unflatten(structure, columns)
