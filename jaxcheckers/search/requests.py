"""Searching given positions: as a job for one lane, and as a pure function of a state."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation.evaluation import Evaluation
from jaxcheckers.evaluation.weights import EvaluationLike, as_evaluation
from jaxcheckers.game.actions import to_action
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import is_lost, is_over
from jaxcheckers.game.state import State
from jaxcheckers.search import link_search, scores
from jaxcheckers.search.agent import Agent, Panel, seat
from jaxcheckers.search.alphabeta import MAX_DEPTH, Searcher
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ZERO, Word, select
from jaxcheckers.support.errors import whole_number


class Request(NamedTuple):
    """A position to be searched. Only the hops that it offers are tried."""

    position: Position
    agent: Agent
    key: rng.Key = rng.Key(ZERO, ZERO)
    ply: Word = ZERO


class SearchResult(NamedTuple):
    """The best hop or link action, and its score."""

    choice: Word
    score: Word


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class SearchPositions:
    """The task of searching positions."""

    searcher: Any = dataclasses.field(metadata={"static": True})
    panel: Panel

    @property
    def stride(self) -> int:
        """A small part of the steps that a search takes."""
        return min(2**self.searcher.max_depth, 256)

    def begin(self, request: Request) -> Any:
        """A new search."""
        return self.searcher.begin(request.position, request.agent.depth)

    def step(self, request: Request, search: Any) -> Any:
        """Searches one hop."""
        _, agent, key, ply = request
        judge = functools.partial(self.panel.judge, agent)
        return self.searcher.step(search, judge, agent.depth, key, ply)[0]

    def report(self, request: Request, search: Any) -> tuple[Array, SearchResult]:
        """Whether the search has chosen, and what."""
        position = request.position
        final = scores.final(is_lost(position), ZERO)
        score = select(is_over(position, self.searcher.rules), final, search.line.score)
        return search.chosen, SearchResult(search.choice(request.key, request.ply), score)


def prepare_search(
    rules: Rules,
    depths: Sequence[int],
    evaluations: Sequence[Evaluation],
    has_link_actions: bool,
    *,
    closed_form: bool = True,
    value_forced: bool = False,
    keep_leaf: Callable[[Position], Any] | None = None,
) -> tuple[Any, Panel, list[Agent]]:
    """The searcher and the evaluations that some sides share, and each side's agent.

    Every searcher and agent is made here. The keywords are those of `Searcher`.
    """
    panel, agents = seat(depths, evaluations)
    max_depth = max(*depths, int(value_forced))  # A search has room for a value from depth 1.
    closed_form &= panel.has_closed_form
    searcher = Searcher(rules, max_depth, closed_form, value_forced, keep_leaf)
    return link_search.for_game(searcher, has_link_actions), panel, agents


def search_task(
    depth: int, weights: EvaluationLike, rules: Rules, has_link_actions: bool = False
) -> tuple[SearchPositions, Agent]:
    """The task and the agent for searches of one depth, from 1 up."""
    depth = whole_number("the depth of a search", depth, 1, MAX_DEPTH)
    searcher, panel, (agent,) = prepare_search(
        rules, [depth], [as_evaluation(weights)], has_link_actions, value_forced=True
    )
    return SearchPositions(searcher, panel), agent


def best_action(
    key: Array, state: State, depth: int, weights: EvaluationLike = "paper"
) -> tuple[Array, Array]:
    """Searches one state by exact alpha-beta.

    Under `vmap` every search waits for the slowest of its batch, which `match` avoids.

    Args:
        key: A key from `jax.random`, which breaks ties.
        state: The game.
        depth: The depth in plies, from 1 up. It is static.
        weights: As for `match`. The weights of an evaluation or a dictionary may be traced.

    Returns:
        A best action, and its value to the side to move. A forced result is an infinity. No
        gradient flows through either.
    """
    task, agent = search_task(depth, weights, state.rules, state.position.in_use.has_link_actions)
    request = Request(state.position, agent, rng.key_from_jax(key), state.ply)
    choice, score = answer(*lax.stop_gradient((task, request)))
    return to_action(choice), scores.to_value(score)


@jax.jit
def answer(task: SearchPositions, request: Request) -> SearchResult:
    """Answers a request, or an array of them, without a pool of lanes."""
    shared = kernels.Shared(task)
    step = functools.partial(kernels.fuse(SearchPositions.step), shared, request)
    search = lax.while_loop(
        lambda search: ~search.chosen.all(),
        lambda search: step(step(search)),
        kernels.fuse(SearchPositions.begin)(shared, request),
    )
    return kernels.fuse(SearchPositions.report)(shared, request, search)[1]
