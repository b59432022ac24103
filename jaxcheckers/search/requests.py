"""Searching given positions: as a job for one lane, and as a pure function of a state."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.evaluation.evaluation import PAPER_SUM, is_built_in, title_of, with_constants
from jaxcheckers.evaluation.weights import EvaluationLike
from jaxcheckers.game.actions import to_action
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import is_lost, is_over
from jaxcheckers.game.state import State
from jaxcheckers.game.variants import Variants
from jaxcheckers.search import faults, scores
from jaxcheckers.search.agent import Agent, Evaluations, Player, agents_for
from jaxcheckers.search.alphabeta import Searcher
from jaxcheckers.search.link_search import LinkSearcher
from jaxcheckers.search.secrecy import SecretSearcher
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ZERO, Word, select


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
    evaluations: Evaluations

    @property
    def stride(self) -> int:
        """A small part of the steps that a search takes."""
        return min(2**self.searcher.max_depth, 256)

    def begin(self, request: Request) -> Any:
        """A new search."""
        return self.searcher.begin(request.position, request.agent)

    def step(self, request: Request, search: Any) -> Any:
        """Searches one hop."""
        _, agent, key, ply = request
        evaluate = functools.partial(self.evaluations.evaluate, agent)
        return self.searcher.step(search, evaluate, agent, key, ply)[0]

    def report(self, request: Request, search: Any) -> tuple[Array, SearchResult]:
        """Whether the search has chosen, and what."""
        position = request.position
        final = scores.final(is_lost(position), ZERO)
        score = select(is_over(position, self.searcher.rules), final, search.variation.score)
        return search.chosen, SearchResult(search.choice(request.key, request.ply), score)


def prepare_search(
    rules: Rules,
    players: Sequence[Player],
    in_use: Variants,
    *,
    closed_form: bool = True,
    value_forced: bool = False,
    keep_leaf: Callable[[Position], Any] | None = None,
) -> tuple[Any, Evaluations, list[Agent]]:
    """The searcher and the evaluations that some players share, and each one's agent.

    Every searcher and agent is made here. The keywords are those of `Searcher`.
    """
    evaluations, agents = agents_for(players)
    if keep_leaf is None:  # A learner's weights are about to change.
        evaluations = Evaluations(tuple(map(with_constants, evaluations.each)))
    needs_values = value_forced or in_use.has_link_actions  # There is room for one from depth 1.
    is_watched = not all(map(is_built_in, evaluations.each))
    searcher: Any = Searcher(
        rules,
        max_depth=max(int(needs_values), *(player.depth for player in players)),
        closed_form=closed_form and all(e.function == PAPER_SUM for e in evaluations.each),
        value_forced=value_forced,
        keep_leaf=keep_leaf,
        max_quiescence=max(player.quiescence * bool(player.depth) for player in players),
        watched=tuple(map(title_of, evaluations.each)) if is_watched else (),
    )
    if in_use.has_link_actions:
        searcher = LinkSearcher(searcher)
    if in_use.secret is not None:
        searcher = SecretSearcher(searcher)
    return searcher, evaluations, agents


def search_task(player: Player, rules: Rules, in_use: Variants) -> tuple[SearchPositions, Agent]:
    """The task and the agent for one player's searches."""
    searcher, evaluations, (agent,) = prepare_search(rules, [player], in_use, value_forced=True)
    return SearchPositions(searcher, evaluations), agent


def best_action(
    key: Array,
    state: State,
    depth: int,
    weights: EvaluationLike = "paper",
    *,
    quiescence: int | None = None,
) -> tuple[Array, Array]:
    """Searches one state by exact alpha-beta.

    Under `vmap` every search waits for the slowest of its batch, which `match` avoids.

    Args:
        key: A key from `jax.random`, which breaks ties.
        state: The game.
        depth: The depth in plies, from 1 up. It is static.
        weights: As for `match`. The weights of an evaluation or a dictionary may be traced.
        quiescence: As for `match`. It is static.

    Returns:
        A best action, and its value to the side to move. A forced result is an infinity. No
        gradient flows through either.
    """
    geometry = state.position.geometry
    player = Player.of(depth, weights, quiescence, geometry.size, least_depth=1)
    task, agent = search_task(player, state.rules, state.position.in_use)
    request = Request(state.position, agent, rng.key_from_jax(key), state.ply)
    choice, score = answer(*lax.stop_gradient((task, request)))
    return to_action(choice, geometry), scores.to_value(score)


@jax.jit
def answer(task: SearchPositions, request: Request) -> SearchResult:
    """Answers a request, or an array of them, without a pool of lanes."""
    shared = kernels.Shared(task)
    step = functools.partial(kernels.fuse(SearchPositions.step), shared, request)
    search = lax.while_loop(
        lambda search: ~search.chosen.all() & ~faults.any_in(search),
        lambda search: step(step(search)),
        kernels.fuse(SearchPositions.begin)(shared, request),
    )
    search = faults.check_under_jit(search)
    return kernels.fuse(SearchPositions.report)(shared, request, search)[1]
