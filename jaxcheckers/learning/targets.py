"""The principal leaf of a search, and the action value Q whose gradient flows through it."""

import dataclasses
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import unstable
from jaxcheckers.evaluation.advisors import measures
from jaxcheckers.evaluation.evaluation import PAPER_SUM, Evaluation
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import is_over
from jaxcheckers.runtime.games import Ongoing
from jaxcheckers.search import scores
from jaxcheckers.support.bits import Word, select, union


class Leaf(NamedTuple):
    """As much of a position as one evaluation reads."""

    words: tuple[Word, ...]
    white: Word  # Bool: White is to move.
    over: Word  # Bool: the game ends here.


class Turn(NamedTuple):
    """A whole move that was searched and played."""

    white: Word  # Bool: White made it.
    score: Word  # Its searched value.
    leaf: Leaf  # Where that value comes from. Among tied leaves it is the first that was found.


def observe_turn(ongoing: Ongoing, action: Array, after: Position) -> tuple[Array, Turn]:
    """The game loop's observer: whether an action ends a learner's turn, and that turn.

    A multi-jump takes several searches. The last gives the value of the move as it was made.
    """
    search, agent = ongoing.search, ongoing.agent
    assert agent is not None
    ends_turn = (after.white != search.root.white) & (agent.policy != 0)
    return ends_turn, Turn(search.root.white, search.variation.score, search.variation.leaf)


def searched_q(score: Word, beta: Word) -> Array:
    """Q as the search saw it (Eq. 13). A game's end is worth 1, 1/2 or 0."""
    return jax.nn.sigmoid(beta * scores.to_value(score))


@dataclasses.dataclass(frozen=True)
class Leaves:
    """Cuts positions down to leaves. A search carries one for each ply, so every word counts."""

    function: Any  # The evaluation's.
    rules: Rules
    structure: Any
    dtypes: tuple[np.dtype, ...]
    is_read: tuple[bool, ...]

    @classmethod
    def of(cls, evaluation: Evaluation, example: Position, rules: Rules) -> "Leaves":
        """Traces an evaluation, to see which words of a position it reads."""
        words, structure = jax.tree.flatten(example._replace(white=None))

        def evaluate(white: Word, *words: Word) -> Array:
            return evaluation(jax.tree.unflatten(structure, words)._replace(white=white))

        _, *is_read = unstable.arguments_read(evaluate, example.white, *words)
        dtypes = tuple(word.dtype for word in words)
        fits = evaluation.function == PAPER_SUM and example.board.size <= 8
        kind = _PaperLeaves if fits else cls
        return kind(evaluation.function, rules, structure, dtypes, tuple(is_read))

    def __call__(self, position: Position) -> Leaf:
        """A position's leaf."""
        return Leaf(self._words(position), position.white, is_over(position, self.rules))

    def value(self, params: Any, turn: Turn) -> Array:
        """The evaluation of a turn's leaf, for the side that took the turn."""
        value = self._evaluate(params, turn.leaf)
        return select(turn.leaf.white == turn.white, value, -value)

    def q(self, params: Any, turn: Turn, beta: Word) -> Array:
        """Q as a function of the parameters, which is constant where the leaf ends the game."""
        evaluated = jax.nn.sigmoid(beta * self.value(params, turn))
        return select(turn.leaf.over, searched_q(turn.score, beta), evaluated)

    def _words(self, position: Position) -> tuple[Word, ...]:
        words = zip(jax.tree.leaves(position._replace(white=None)), self.is_read, strict=True)
        return tuple(word for word, is_read in words if is_read)

    def _evaluate(self, params: Any, leaf: Leaf) -> Array:
        kept = iter(leaf.words)
        position = self.structure.unflatten(
            next(kept) if is_read else jnp.zeros((), dtype)
            for dtype, is_read in zip(self.dtypes, self.is_read, strict=True)
        )
        return Evaluation(self.function, params)(position._replace(white=leaf.white))


class _PaperLeaves(Leaves):
    """Up to the board of 8, the values of the paper's advisors fit in one word."""

    _FIELDS = ((0, 5), (5, 5), (10, 5), (15, 17))  # The lowest bit and the width of each.

    def _words(self, position: Position) -> tuple[Word, ...]:
        pairs = (measures(advisor, position) for _, advisor in PAPER_SUM.advisors)
        fields = zip(pairs, self._FIELDS, strict=True)
        return (union((a - b & (1 << width) - 1) << low for (a, b), (low, width) in fields),)

    def _evaluate(self, params: Any, leaf: Leaf) -> Array:
        (word,) = leaf.words  # It is signed, so shifting it right extends a field's sign.
        values = (word << 32 - low - width >> 32 - width for low, width in self._FIELDS)
        return PAPER_SUM.weigh(params, [value.astype(jnp.float32) for value in values], board=8)
