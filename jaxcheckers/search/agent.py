"""Players as users set them, split into what all lanes share and the agent that each carries."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array

from jaxcheckers.evaluation.evaluation import Evaluation, Linear
from jaxcheckers.evaluation.weights import EvaluationLike, as_evaluation, for_board
from jaxcheckers.game.position import Position
from jaxcheckers.support.bits import Count, Flag, Word, pick, union
from jaxcheckers.support.errors import whole_number

MAX_DEPTH, MAX_QUIESCENCE = 12, 8
_DIVERGED = 1e20


class Player(NamedTuple):
    """How one side searches."""

    depth: int
    evaluation: Evaluation
    quiescence: int = 0  # The plies past the horizon for which it follows captures.
    margin: float = 0  # In a varied opening: how much worse than its best a move may be.

    @classmethod
    def of(
        cls, depth: Any, weights: EvaluationLike, quiescence: Any, board: int, least_depth: int = 0
    ) -> "Player":
        """Checks a user's settings. A quiescence of None is the evaluation's own."""
        depth = whole_number("the depth", depth, least_depth, MAX_DEPTH)
        evaluation = for_board(as_evaluation(weights), board)
        quiescence = evaluation.quiescence if quiescence is None else quiescence
        return cls(depth, evaluation, whole_number("quiescence", quiescence, 0, MAX_QUIESCENCE))


class Agent(NamedTuple):
    """A player as scalars, which can differ from game to game. What no player uses is None."""

    depth: Count
    evaluation: Count  # Its index in the program's `Evaluations`, if there are several.
    weights: tuple[Any, ...]  # For each of those, the weights if it is linear.
    policy: Count = None  # Which of the users' policies is this side's, from 1, or 0.
    quiescence: Count = None
    margin: Word = None

    @property
    def reach(self) -> Count:
        """The longest line that it follows."""
        return self.depth if self.quiescence is None else self.depth + self.quiescence

    @property
    def is_sound(self) -> Flag:
        """Whether its weights are numbers. A learner whose weights are not has diverged."""
        too_large = (~(abs(weight) < _DIVERGED).all() for weight in jax.tree.leaves(self.weights))
        return ~union([np.False_, *too_large])


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Evaluations:
    """The evaluations of one program. A linear one has no parameters here: agents bring them."""

    each: tuple[Evaluation, ...]

    def evaluate(self, agent: Agent, position: Position) -> Array:
        """The worth of a position to its side to move, in an agent's eyes."""
        values = [
            (shared if weights is None else Evaluation(shared.function, weights))(position)
            for shared, weights in zip(self.each, agent.weights, strict=True)
        ]
        return pick(values, agent.evaluation)


def agents_for(players: Sequence[Player]) -> tuple[Evaluations, list[Agent]]:
    """The evaluations and the agents of players that share one program."""
    distinct = {_identity(player.evaluation): player.evaluation for player in players}
    quiescent, varied = any(p.quiescence for p in players), any(p.margin for p in players)

    def agent(player: Player) -> Agent:
        own = _identity(player.evaluation)
        weights = tuple(
            (player.evaluation if key == own else other).params if _is_linear(other) else None
            for key, other in distinct.items()
        )
        return Agent(
            depth=np.uint32(player.depth),
            evaluation=np.uint32(list(distinct).index(own)) if len(distinct) > 1 else None,
            weights=weights,
            quiescence=np.uint32(player.quiescence) if quiescent else None,
            margin=np.float32(player.margin) if varied else None,
        )

    shared = (Evaluation(e.function, None) if _is_linear(e) else e for e in distinct.values())
    return Evaluations(tuple(shared)), list(map(agent, players))


def _identity(evaluation: Evaluation) -> Any:
    """What two evaluations have in common if one piece of code can compute both."""
    return evaluation.function if _is_linear(evaluation) else id(evaluation)


def _is_linear(evaluation: Evaluation) -> bool:
    return isinstance(evaluation.function, Linear)
