"""An evaluation that gives NaN. Under it a search would still choose moves, but blindly.

Compiled code cannot raise. So a search that meets NaN keeps the position and never chooses, and
whoever waits for it on the host calls `check`. Only users' own functions are watched.
"""

import dataclasses
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.position import Position
from jaxcheckers.support.bits import ZERO, Bitboard, Count, Flag, select, union
from jaxcheckers.support.errors import InputError

T = TypeVar("T")


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Fault:
    """The first position, if any, at which a lane's evaluation gave NaN."""

    found: Flag
    evaluation: Count  # Its index in `names`.
    pieces: tuple[Bitboard, Bitboard, Bitboard]  # The mover's, the opponent's, and the kings.
    white: Flag
    names: tuple[str, ...] = dataclasses.field(metadata={"static": True})
    geometry: Geometry

    @classmethod
    def at(cls, position: Position, found: Flag, evaluation: Count, names: tuple) -> "Fault":
        """A fault, if `found`. With only one evaluation, its index is None."""
        pieces = position.us, position.them, position.kings
        index = ZERO if evaluation is None else evaluation
        return cls(found, index, pieces, position.white, names, position.geometry)

    def or_else(self, later: "Fault") -> "Fault":
        """The first of two."""
        return select(self.found, self, later)


def _faults_in(states: Any) -> list[Fault]:
    """The faults of all the searches that a pytree holds."""
    leaves = jax.tree.leaves(states, is_leaf=lambda node: isinstance(node, Fault))
    return [leaf for leaf in leaves if isinstance(leaf, Fault)]


def any_in(states: Any) -> Flag:
    """Whether any search in a pytree of lanes has met NaN."""
    return union([np.False_, *(fault.found.any() for fault in _faults_in(states))])


def check_under_jit(states: T) -> T:
    """`check` for compiled code, where JAX wraps the error in its own. It returns its argument.

    Under `vmap` a `cond` would call the host every time. A loop calls it only if a lane needs it.
    """

    def call_the_host(states: T) -> T:
        jax.debug.callback(check, _faults_in(states))
        return jax.tree.map(jnp.zeros_like, states)

    return lax.while_loop(any_in, call_the_host, states) if _faults_in(states) else states


def check(states: Any) -> None:
    """Raises an error if any search in a pytree of lanes has met NaN."""
    for faults in _faults_in(states):
        if (found := np.ravel(faults.found)).any():
            lane = found.argmax()
            raise _error(jax.tree.map(lambda leaf, lane=lane: np.ravel(leaf)[lane], faults))


def _error(fault: Fault) -> InputError:
    us, them, kings = (fault.geometry.board.squares_of(pieces) for pieces in fault.pieces)
    black, white = (
        ",".join(f"{'K' * (square in kings)}{square}" for square in side)
        for side in ((them, us) if fault.white else (us, them))
    )
    return InputError(
        f"the evaluation {fault.names[fault.evaluation]} gives NaN in the position"
        f" {'W' if fault.white else 'B'}:W{white}:B{black}: guard it against 0 / 0 and the like"
    )
