"""Agents: a depth and an evaluation, split into what lanes share and what each lane carries."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array

from jaxcheckers.evaluation.evaluation import PAPER_SUM, Evaluation, Linear
from jaxcheckers.game.position import Position
from jaxcheckers.support.bits import Word, pick


class Agent(NamedTuple):
    """How one side chooses its moves. It is all scalars, so it can differ from game to game."""

    depth: Word
    seat: Word  # Which of the panel's evaluations is its own, or None if there is only one.
    weights: tuple[Any, ...]  # For each seat, the weights if its evaluation is linear.
    policy: Word = None  # Where users' policies play: which of them is this side's, from 1, or 0.


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Panel:
    """The evaluations of one program. A linear one has no parameters here: agents bring them."""

    evaluations: tuple[Evaluation, ...]

    @property
    def has_closed_form(self) -> bool:
        """Whether only the paper's advisors are used."""
        return all(evaluation.function == PAPER_SUM for evaluation in self.evaluations)

    def judge(self, agent: Agent, position: Position) -> Array:
        """The worth of a position to its side to move, in an agent's eyes."""
        values = [
            (seated if weights is None else Evaluation(seated.function, weights))(position)
            for seated, weights in zip(self.evaluations, agent.weights, strict=True)
        ]
        return pick(values, agent.seat)


def seat(depths: Sequence[int], evaluations: Sequence[Evaluation]) -> tuple[Panel, list[Agent]]:
    """The panel and the agents of sides that share one program."""
    seated = {identity(evaluation): evaluation for evaluation in evaluations}

    def agent(depth: int, own: Evaluation) -> Agent:
        mine = identity(own)
        weights = tuple(
            (own if key == mine else other).params if _is_linear(other) else None
            for key, other in seated.items()
        )
        number = np.uint32(list(seated).index(mine)) if len(seated) > 1 else None
        return Agent(np.uint32(depth), number, weights)

    shared = (Evaluation(e.function, None) if _is_linear(e) else e for e in seated.values())
    return Panel(tuple(shared)), list(map(agent, depths, evaluations))


def identity(evaluation: Evaluation) -> Any:
    """What two evaluations have in common if they can share a seat."""
    return evaluation.function if _is_linear(evaluation) else id(evaluation)


def _is_linear(evaluation: Evaluation) -> bool:
    return isinstance(evaluation.function, Linear)
