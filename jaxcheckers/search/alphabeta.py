"""Exact alpha-beta as a resumable step, which looks at one hop each time it is called.

The root's hops are tried in a random order and the first best is kept, which is a uniform choice
among the best. At depth 1 nothing is pruned, so all the best are kept and one of them is drawn.
A search chooses one hop: in the middle of a multi-jump, the next search takes that position as
its root. So ties are broken hop by hop.

It is ordinary negamax, with its recursion turned into a stack. On the right is what does each line:

    def negamax(position, alpha, beta):
        if over or at the horizon:                      # Searcher._assess
            return its score
        best = alpha                                    # _descend
        for move in position.moves:                     # stack.advance, stack.follow
            best = max(best, -negamax(after(move), -beta, -best))
            if best >= beta:                            # _back_up
                break
        return best

A step makes one hop. If that completes a move, it either assesses the position and backs its score
up through every ply that is then finished, or descends into it.
"""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.game import hops
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import is_lost, is_over, must_capture, play
from jaxcheckers.search import last_ply, scores, stack
from jaxcheckers.search.agent import Agent
from jaxcheckers.search.faults import Fault
from jaxcheckers.search.openings import OPENING_PLIES
from jaxcheckers.search.stack import Killers, Stack
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, Count, Flag, Word, count, has, select, when

Evaluate = Callable[[Position], Array]


class Variation(NamedTuple):
    """The best that a ply has found so far, for the side that moves there."""

    score: Word
    leaf: Any  # What the search keeps of the position at the end of the line.


class Search(NamedTuple):
    """A search under way. Once it has `chosen`, the root's `hops` are those it would play."""

    stack: Stack
    best: tuple[Variation, ...]  # For each ply. Its score is alpha there, and -beta one ply down.
    favourites: Hops  # The root's hops that are known to reach its best score.
    chosen: Flag
    fault: Fault | None = None  # Only where an evaluation could give NaN.

    @property
    def root(self) -> Position:
        """The position in which a hop is wanted, in a search that is new or has chosen."""
        return self.stack.here

    @property
    def for_white(self) -> Array:
        """Whether it is White who wants a hop."""
        return self.stack.here.white ^ has(self.stack.level, ONE)

    @property
    def variation(self) -> Variation:
        """The root's best line, in a search that has thought and chosen."""
        return self.best[0]

    def choice(self, key: rng.Key, ply: Count) -> Array:
        """The hop that a search which has chosen would play."""
        return hops.nth(self.root.hops, _draw(self.root, key, ply))

    def with_root(self, root: Position) -> "Search":
        """A search that is new or has chosen, with another position in place of its root."""
        return self._replace(stack=stack.restart(self.stack, root))


@dataclasses.dataclass(frozen=True)
class Searcher:
    """What is static in a search among hops.

    Attributes:
        rules: The rule options.
        max_depth: The greatest depth that any lane may be given.
        closed_form: Whether to take the last ply in closed form, as the paper's advisors allow.
        value_forced: Whether to search a hop that is the only one, so that it has a value too.
        keep_leaf: What to keep, if anything, of the position that ends the principal line. After a
            closed-form ply that is a position with the same advisor values.
        max_quiescence: The most plies past the horizon that any lane may be given.
        watched: The evaluations' names, if any of them could give NaN.
    """

    rules: Rules
    max_depth: int
    closed_form: bool = True
    value_forced: bool = False
    keep_leaf: Callable[[Position], Any] | None = None
    max_quiescence: int = 0
    watched: tuple[str, ...] = ()

    def begin(self, root: Position, agent: Agent) -> Search:
        """A new search. At depth 0 it has already chosen: any legal hop will do."""
        line = Variation(-scores.UNBEATABLE, self.keep_leaf and self.keep_leaf(root))
        killers = Killers() if self._wants_killers(root) else None
        tree, lines = stack.begin(root, self._plies, killers), (line,) * self._plies
        fault = Fault.at(root, np.False_, None, self.watched) if self.watched else None
        return self.restart(Search(tree, lines, root.hops, np.True_, fault), root, agent)

    def restart(self, search: Search, root: Position, agent: Agent) -> Search:
        """Like `begin`, but in the room of a search that has chosen, which is cheaper."""
        think = (agent.depth > 0) & (count(root.hops) > (0 if self.value_forced else 1))
        return self.reopen(search, root, think, -scores.UNBEATABLE)

    def reopen(self, search: Search, root: Position, think: Flag, to_beat: Word) -> Search:
        """Restarts a search, which thinks or not as told, and looks only for more than a score."""
        top = tuple(line._replace(score=to_beat) for line in search.best[:1])
        chosen = ~think | is_over(root, self.rules)
        return search.with_root(root)._replace(best=top + search.best[1:], chosen=chosen)

    def head_start(self, search: Search, evaluate: Evaluate, agent: Agent) -> Search:
        """Finishes a new search at once, if its only ply is the last and has a closed form."""
        if self._plies != 1 or not self._has_closed_form(search.root):
            return search
        line, favourites = self._last_ply(search.root, evaluate)
        tree = search.stack._replace(here=search.root._replace(hops=favourites))
        finished = search._replace(stack=tree, best=(line,), chosen=np.True_)
        return select(~search.chosen & last_ply.applies(search.root, self.rules), finished, search)

    def step(
        self,
        search: Search,
        evaluate: Evaluate,
        agent: Agent,
        key: rng.Key,
        ply: Count,
        link_action: Word = None,
    ) -> tuple[Search, Position]:
        """Looks at one hop. A search that has chosen stays as it is, and looks at its choice.

        Args:
            search: The search so far.
            evaluate: The worth of a position to its side to move.
            agent: The one for which the search began.
            key: The game's key.
            ply: The number of whole moves before the root.
            link_action: If not 0, the action to look at in place of all the root's hops.

        Returns:
            The search, and the position after the hop.
        """
        if self.max_depth == 0:
            return search, play(search.root, search.choice(key, ply), self.rules)

        tree, reached = stack.advance(
            search.stack, _draw(search.stack.here, key, ply), self.rules, link_action
        )
        line, settled, gave_nan = self._assess(reached, evaluate, tree.level + 1, agent)
        completed = stack.completes_move(tree, reached)
        moved = ~search.chosen & completed
        untried = select(search.chosen, search.root.hops, tree.untried)

        best, level, line, killers = _back_up(search.best, tree, line, moved & settled)
        at_root = moved & settled & (level == 0)
        better = at_root & (line.score > _to_beat(best[0].score, agent, ply))
        # Only where nothing is pruned does an equal score show that a hop is as good.
        tied = at_root & (line.score == best[0].score) & (agent.reach == 1)
        newcomer = hops.only(tree.root_hop, like=untried)
        favourites = hops.merge([when(~better, search.favourites), when(better | tied, newcomer)])
        best, level = _descend((select(better, line, best[0]), *best[1:]), level, moved & ~settled)
        finished = at_root & tree.exhausted(0)

        tree = tree._replace(untried=select(finished, favourites, untried), killers=killers)
        # A search that has chosen goes back to its root, and keeps no link that it looked at.
        onward = reached._replace(sides=select(search.chosen, search.root.sides, reached.sides))
        tree = stack.follow(tree, onward, completed | search.chosen, level)
        chosen, fault = search.chosen | finished, search.fault
        if fault is not None:
            fault = fault.or_else(
                Fault.at(reached, moved & gave_nan & agent.is_sound, agent.evaluation, self.watched)
            )
            chosen &= ~fault.found
        return Search(tree, best, favourites, chosen, fault), reached

    @property
    def _plies(self) -> int:
        """The longest line that any lane may follow."""
        return self.max_depth and self.max_depth + self.max_quiescence

    def _assess(
        self, position: Position, evaluate: Evaluate, plies: Count, agent: Agent
    ) -> tuple[Variation, Flag, Flag]:
        """What a position so many plies from the root is worth without a search of its own.

        Returns:
            Its line for the side that just moved, whether that settles it, and whether it is
            settled by an evaluation that gave NaN.
        """
        value = evaluate(position)
        line, settled = self._leaf(position, value), plies >= agent.depth
        if self.max_quiescence:
            settled &= (plies >= agent.reach) | ~must_capture(position)
        if self.max_depth > 1 and self._has_closed_form(position):
            shortcut = (plies + 1 == agent.depth) & last_ply.applies(position, self.rules)
            line = select(shortcut, self._last_ply(position, evaluate)[0], line)
            settled |= shortcut
        # A blocked side that a spare link would free is not lost, and is evaluated as it stands.
        settled |= ~hops.exist(position.hops)
        over = is_over(position, self.rules)
        gave_nan = settled & ~over & jnp.isnan(value) if self.watched else None
        result = scores.final(is_lost(position), plies)
        return line._replace(score=-select(over, result, line.score)), settled | over, gave_nan

    def _wants_killers(self, position: Position) -> bool:
        """They save too little where steps are cheapest, and would choose among tied leaves."""
        cheap = self._has_closed_form(position) and all(used is None for used in position.in_use)
        cheap &= position.board.words == 1
        return self.keep_leaf is None and self._plies >= (4 if cheap else 3)

    def _has_closed_form(self, position: Position) -> bool:
        return self.closed_form and not self.max_quiescence and position.in_use.link_range is None

    def _leaf(self, position: Position, value: Array) -> Variation:
        return Variation(scores.from_evaluation(value), self.keep_leaf and self.keep_leaf(position))

    def _last_ply(self, position: Position, evaluate: Evaluate) -> tuple[Variation, Hops]:
        """The best line of one ply, in closed form, and the hops that reach its score."""
        kinds = last_ply.kinds(position)
        lines = [self._leaf(kind.leaf, evaluate(kind.leaf)) for kind in kinds]
        best = lines[0]._replace(score=-scores.UNBEATABLE)
        for kind, line in zip(kinds, lines, strict=True):
            best = select(hops.exist(kind.hops) & (line.score > best.score), line, best)
        favourites = hops.merge(
            when(line.score == best.score, kind.hops)
            for kind, line in zip(kinds, lines, strict=True)
        )
        return best, favourites


@dataclasses.dataclass(frozen=True)
class OuterSearcher:
    """A searcher that adds a variant to another."""

    searcher: Any

    @property
    def rules(self) -> Rules:
        """The rule options."""
        return self.searcher.rules

    @property
    def max_depth(self) -> int:
        """The greatest depth that any lane may be given."""
        return self.searcher.max_depth


def _draw(root: Position, key: rng.Key, ply: Count) -> Array:
    """Which of the root's untried hops comes next.

    The number of pieces tells the hops of one multi-jump apart, and the number of untried hops
    tells the draws for one hop apart. None of this depends on how much has been searched.
    """
    untried, geometry = count(root.hops), root.geometry
    moment = ply << geometry.piece_count_bits | count(root.us | root.them)
    return rng.below(key, moment << geometry.hop_count_bits | untried, untried)


def _to_beat(best: Word, agent: Agent, ply: Count) -> Word:
    """The score that a root's hop must pass to become the favourite. See `openings`."""
    if agent.margin is None:
        return best
    return select(ply < OPENING_PLIES, scores.raised(best, agent.margin), best)


def _descend(
    best: tuple[Variation, ...], level: Count, condition: Flag
) -> tuple[tuple[Variation, ...], Word]:
    """Opens the next ply, whose mover is already sure of what it had two plies up."""
    level += when(condition, ONE)
    alphas = [-scores.UNBEATABLE] * 2 + [line.score for line in best]
    opened = (
        line._replace(score=select(condition & (level == n), alphas[n], line.score))
        for n, line in enumerate(best[1:], 1)
    )
    return (best[0], *opened), level


def _back_up(
    lines: tuple[Variation, ...], tree: Stack, line: Variation, condition: Flag
) -> tuple[tuple[Variation, ...], Word, Variation, Killers | None]:
    """Hands a move's line to its ply, and on up through every ply that this finishes.

    Returns each ply's best, the ply at which it stopped, the line that arrived there, and the
    killers. A line that arrives at the root is left to the caller.
    """
    best, level, killers = list(lines), tree.level, tree.killers
    for n in reversed(range(1, len(best))):
        here = condition & (level == n)
        improved = here & (line.score > best[n].score)
        best[n] = select(improved, line, best[n])
        killers = killers and killers.promote(n, improved)
        finished = here & ((best[n].score >= -best[n - 1].score) | tree.exhausted(n))
        line = select(finished, best[n]._replace(score=-best[n].score), line)
        level -= when(finished, ONE)
    return tuple(best), level, line, killers
