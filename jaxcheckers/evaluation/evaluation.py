"""Evaluations: what a position is worth to its side to move, with a man as the unit."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import unstable
from jaxcheckers.evaluation import expert, neural
from jaxcheckers.evaluation.advisors import ADVISORS, PAPER_ADVISORS, Advisor, balance
from jaxcheckers.game.position import Position
from jaxcheckers.support.bits import Word
from jaxcheckers.support.errors import InputError, one_of, shown

PAPER_WEIGHTS = {"men": 1.0, "kings": 2.5, "subgraph": 1.0, "rank": 0.01}
MAX_WEIGHT = 1e9


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Evaluation:
    """A function `evaluate(params, position)` of one position, with its pytree of parameters.

    Attributes:
        function: It must work under `jit` and `vmap`.
        params: Its first argument.
        quiescence: The quiescence with which it plays, unless another is set.
        scales_rank: Whether its weight of `rank` is for the board of 8, and is scaled to others.
    """

    function: Callable[[Any, Position], Array] = dataclasses.field(metadata={"static": True})
    params: Any
    quiescence: int = dataclasses.field(default=0, metadata={"static": True})
    scales_rank: bool = dataclasses.field(default=False, metadata={"static": True}, repr=False)

    def __call__(self, position: Position) -> Array:
        """The worth of a position."""
        value = jnp.asarray(self.function(self.params, position), jnp.float32)
        if value.shape != jnp.shape(position.white):
            raise InputError(
                f"an evaluation must give one number for a position, not shape {value.shape}"
            )
        return value

    def named_params(self) -> dict[str, Any]:
        """Every array of the parameters, by name. Advisors come in their own order."""
        if isinstance(self.function, Linear):
            return {name: self.params[name] for name, _ in self.function.advisors}
        return {name_of(path): leaf for path, leaf in jax.tree.leaves_with_path(self.params)}


@dataclasses.dataclass(frozen=True)
class Linear:
    """The function of a weighted sum of advisors. Its parameters are `{advisor: weight}`."""

    advisors: tuple[tuple[str, Advisor], ...]

    def __call__(self, weights: Mapping[str, Word], position: Position) -> Array:
        """The weighted sum."""
        values = [balance(advisor, position) for _, advisor in self.advisors]
        return self.weigh(weights, values, position.board.size)

    def weigh(self, weights: Mapping[str, Word], values: list[Array], board: int) -> Array:
        """The weighted sum of the advisors' values."""
        terms = []
        for (name, _), value in zip(self.advisors, values, strict=True):
            weight = jnp.asarray(weights[name], jnp.float32)
            if name == "rank" and board > 8:  # It passes 4,096 there, so it is taken in two parts.
                terms.append((weight, high := _leading_bits(value, 12)))
                value -= high
            terms.append((weight, value))
        return _exact_dot(terms, 100 if board <= 8 else 10_000)


PAPER_SUM = Linear(tuple(PAPER_ADVISORS.items()))


def linear(
    weights: Mapping[str, float], advisors: Mapping[str, Advisor] | None = None
) -> Evaluation:
    """A weighted sum of the built-in advisors and any of a user's own. One left out weighs 0."""
    known = {**ADVISORS, **(advisors or {})}
    for name in weights:
        one_of("advisor", name, known)
    used = {name: advisor for name, advisor in known.items() if name in {*weights, *PAPER_ADVISORS}}
    return Evaluation(
        Linear(tuple(used.items())), {name: _weight(name, weights.get(name, 0)) for name in used}
    )


def name_of(path: Any) -> str:
    """What a parameter is called, from its path in the pytree: `men`, or `layers.0.bias`."""
    return jax.tree_util.keystr(path, simple=True, separator=".") or "weight"


def kind_of(evaluation: Evaluation) -> str:
    """`"linear"`, `"neural"`, `"expert"`, or the name of a user's function."""
    function = evaluation.function
    if isinstance(function, Linear):
        return "linear"
    if function is neural.evaluate:
        return "neural"
    if function in (expert.evaluate, expert.evaluate_trained):
        return "expert"
    return function_name(function)


def own_advisors(evaluation: Evaluation) -> dict[str, Advisor]:
    """Those advisors of a linear evaluation that are the user's."""
    advisors = evaluation.function.advisors if isinstance(evaluation.function, Linear) else ()
    return {name: advisor for name, advisor in advisors if advisor is not ADVISORS.get(name)}


def is_built_in(evaluation: Evaluation) -> bool:
    """Whether none of its code is the user's."""
    if isinstance(evaluation.function, Linear):
        return not own_advisors(evaluation)
    return evaluation.function in (neural.evaluate, expert.evaluate, expert.evaluate_trained)


def with_constants(evaluation: Evaluation) -> Evaluation:
    """The same values, but faster for the built-in `expert`, whose weights become constants."""
    if evaluation.function is not expert.evaluate:
        return evaluation
    pairs = zip(*map(jax.tree.leaves, (evaluation.params, expert.trained())), strict=True)
    if all(isinstance(own, np.ndarray) and np.array_equal(own, other) for own, other in pairs):
        return dataclasses.replace(evaluation, function=expert.evaluate_trained, params=None)
    return evaluation


def title_of(evaluation: Evaluation) -> str:
    """What an error calls an evaluation."""
    own = ", ".join(own_advisors(evaluation))
    return f"with your advisors ({own})" if own else kind_of(evaluation)


def function_name(function: Any) -> str:
    """What results call a user's function, or an object that acts as one."""
    return getattr(function, "__name__", type(function).__name__)


def _weight(name: str, weight: Any) -> Word:
    if unstable.is_traced(weight):
        return weight.astype(np.float32)
    number = np.asarray(weight)
    if number.ndim or number.dtype.kind not in "iuf" or not abs(number) <= MAX_WEIGHT:
        raise InputError(
            f"the weight of {name} must be a finite number, at most {MAX_WEIGHT:.0e} in size,"
            f" not {shown(weight)}"
        )
    return np.float32(weight)


def _exact_dot(terms: list[tuple[Array, Array]], per_man: int) -> Array:
    """A weighted sum in which equal values tie exactly, on any device and under any weights.

    The sum is taken in such parts of a man that the paper's weights are whole numbers. Each weight
    is split into two halves of 12 bits, so that its products with whole values below 4,096 are
    exact. It then makes no difference where a compiler fuses a multiplication with an addition.
    """
    total: Word = np.float32(0)
    for weight, value in terms:
        high, low = _halves(weight, per_man)
        total = total + high * value + low * value
    return total * np.float32(1 / per_man)


@functools.partial(jax.jit, static_argnums=1)
def _halves(weight: Array, per_man: int) -> tuple[Array, Array]:
    whole = _without_last_bit(per_man * weight)
    high = _leading_bits(whole, 12)
    return high, whole - high


@jax.custom_jvp
def _without_last_bit(number: Array) -> Array:
    """Keeps the multiplication that made a number from being fused into what uses it."""
    return _leading_bits(number, 23)


_without_last_bit.defjvps(lambda tangent, *_: tangent)


def _leading_bits(number: Word, kept: int) -> Array:
    mask = np.uint32(2**32 - 2 ** (24 - kept))
    return lax.bitcast_convert_type(
        lax.bitcast_convert_type(number, jnp.uint32) & mask, jnp.float32
    )
