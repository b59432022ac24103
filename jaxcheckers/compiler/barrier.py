"""Keeps XLA's CPU backend from merging the loop that makes an array into a loop that reads it."""

import numpy as np
from jax import Array, lax


def written_out(flags: Array) -> Array:
    """The same booleans, which a CPU first writes to memory in a vectorised loop of their own.

    A merged loop follows its reader's shape, and if that is flat it works out every index by
    division. XLA's CPU backend ignores `optimization_barrier`, but it never merges a reduction of
    two arrays into its reader. So this reduces two copies of each flag, beside their opposites.
    """

    def first(left: tuple[Array, Array], right: tuple[Array, Array]) -> tuple[Array, Array]:
        return left[0] | right[0] & ~left[1], left[1] | right[1] & ~left[0]

    def reduced(flags: Array) -> Array:
        copies = lax.broadcast_in_dim(flags, (*flags.shape, 2), range(flags.ndim))
        return lax.reduce((copies, ~copies), (np.False_, np.False_), first, (flags.ndim,))[0]

    return lax.platform_dependent(flags, cpu=reduced, default=lambda flags: flags)
