"""Exact alpha-beta as a resumable step, which looks at one hop each time it is called.

The root's hops are tried in a random order and the first best is kept, which is a uniform choice
among the best. At depth 1 nothing is pruned, so all the best are kept and one of them is drawn.
A search chooses one hop: in the middle of a multi-jump, the next search takes that position as
its root. So ties are broken hop by hop.
"""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from jax import Array

from jaxcheckers.game import hops
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import is_lost, is_over, play
from jaxcheckers.search import last_ply, scores, stack
from jaxcheckers.search.stack import Killers, Stack
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, Word, count, has, select, when

MAX_DEPTH = 12

Evaluate = Callable[[Position], Array]


class Line(NamedTuple):
    """The best that a ply has found so far, for the side that moves there."""

    score: Word
    leaf: Any  # What the search keeps of the position at the end of the line.


class Search(NamedTuple):
    """A search under way. Once it has `chosen`, the root's `hops` are those it would play."""

    walk: Stack
    best: tuple[Line, ...]  # For each ply. The scores are alpha, and the negative of beta below.
    favourites: Hops  # The root's hops that are known to reach its best score.
    chosen: Word  # Bool.

    @property
    def root(self) -> Position:
        """The position in which a hop is wanted, in a search that is new or has chosen."""
        return self.walk.here

    @property
    def for_white(self) -> Array:
        """Whether it is White who wants a hop."""
        return self.walk.here.white ^ has(self.walk.level, ONE)

    @property
    def line(self) -> Line:
        """The root's best line, in a search that has thought and chosen."""
        return self.best[0]

    def choice(self, key: rng.Key, ply: Word) -> Array:
        """The hop that a search which has chosen would play."""
        return hops.nth(self.root.hops, _draw(self.root, key, ply))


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
    """

    rules: Rules
    max_depth: int
    closed_form: bool = True
    value_forced: bool = False
    keep_leaf: Callable[[Position], Any] | None = None

    def begin(self, root: Position, depth: Word) -> Search:
        """A new search. At depth 0 it has already chosen: any legal hop will do."""
        line = Line(-scores.UNBEATABLE, self.keep_leaf and self.keep_leaf(root))
        killers = Killers() if self._wants_killers(root) else None
        tree, lines = stack.begin(root, self.max_depth, killers), (line,) * self.max_depth
        return self.restart(Search(tree, lines, root.hops, np.True_), root, depth)

    def restart(self, search: Search, root: Position, depth: Word) -> Search:
        """Like `begin`, but in the room of a search that has chosen, which is cheaper."""
        think = (depth > 0) & (hops.number(root.hops) > (0 if self.value_forced else 1))
        return self.reopen(search, root, think, -scores.UNBEATABLE)

    def reopen(self, search: Search, root: Position, think: Array, to_beat: Word) -> Search:
        """Restarts a search, which thinks or not as told, and looks only for more than a score."""
        top = tuple(line._replace(score=to_beat) for line in search.best[:1])
        return search._replace(
            walk=stack.restart(search.walk, root),
            best=top + search.best[1:],
            chosen=~think | is_over(root, self.rules),
        )

    def head_start(self, search: Search, evaluate: Evaluate) -> Search:
        """Finishes a new search at once, if its only ply is the last and has a closed form."""
        if self.max_depth != 1 or not self._has_closed_form(search.root):
            return search
        line, favourites = self._last_ply(search.root, evaluate)
        tree = search.walk._replace(here=search.root._replace(hops=favourites))
        finished = search._replace(walk=tree, best=(line,), chosen=np.True_)
        return select(~search.chosen & last_ply.applies(search.root, self.rules), finished, search)

    def step(
        self,
        search: Search,
        evaluate: Evaluate,
        depth: Word,
        key: rng.Key,
        ply: Word,
        link_action: Word = None,
    ) -> tuple[Search, Position]:
        """Looks at one hop. A search that has chosen stays as it is, and looks at its choice.

        Args:
            search: The search so far.
            evaluate: The worth of a position to its side to move.
            depth: The depth in plies with which the search began.
            key: The game's key.
            ply: The number of whole moves before the root.
            link_action: If not 0, the action to look at in place of all the root's hops.

        Returns:
            The search, and the position after the hop.
        """
        if self.max_depth == 0:
            return search, play(search.root, search.choice(key, ply), self.rules)

        tree, reached = stack.advance(
            search.walk, _draw(search.walk.here, key, ply), self.rules, link_action
        )
        line, settled = self._judge(reached, evaluate, tree.level + 1, depth)
        completed = stack.completes_move(tree, reached)
        moved = ~search.chosen & completed
        untried = select(search.chosen, search.root.hops, tree.untried)

        best, level, line, killers = _back_up(search.best, tree, line, moved & settled)
        at_root = moved & settled & (level == 0)
        better = at_root & (line.score > best[0].score)
        tied = at_root & (line.score == best[0].score) & (depth == 1)
        favourites = hops.merge(
            [
                hops.when(~better, search.favourites),
                hops.when(better | tied, hops.only(tree.root_hop)),
            ]
        )
        best, level = _descend((select(better, line, best[0]), *best[1:]), level, moved & ~settled)
        finished = at_root & tree.exhausted(0)

        tree = tree._replace(untried=select(finished, favourites, untried), killers=killers)
        # A search that has chosen goes back to its root, and keeps no link that it looked at.
        onward = reached._replace(sides=select(search.chosen, search.root.sides, reached.sides))
        tree = stack.follow(tree, onward, completed | search.chosen, level)
        return Search(tree, best, favourites, search.chosen | finished), reached

    def _judge(
        self, position: Position, evaluate: Evaluate, plies: Word, depth: Word
    ) -> tuple[Line, Array]:
        """A position's line for the side that just moved, and whether it needs no search."""
        line, settled = self._leaf(position, evaluate), plies >= depth
        if self.max_depth > 1 and self._has_closed_form(position):
            shortcut = (plies + 1 == depth) & last_ply.applies(position, self.rules)
            line = select(shortcut, self._last_ply(position, evaluate)[0], line)
            settled |= shortcut
        # A blocked side that a spare link would free is not lost, and is evaluated as it stands.
        over = is_over(position, self.rules)
        result = scores.final(is_lost(position), plies)
        line = line._replace(score=-select(over, result, line.score))
        return line, settled | over | ~hops.exist(position.hops)

    def _wants_killers(self, position: Position) -> bool:
        """They save too little where steps are cheapest, and would choose among tied leaves."""
        cheap = self.closed_form and all(trait is None for trait in position.in_use)
        return self.keep_leaf is None and self.max_depth >= (4 if cheap else 3)

    def _has_closed_form(self, position: Position) -> bool:
        return self.closed_form and position.in_use.link_range is None

    def _leaf(self, position: Position, evaluate: Evaluate) -> Line:
        return Line(
            scores.from_evaluation(evaluate(position)), self.keep_leaf and self.keep_leaf(position)
        )

    def _last_ply(self, position: Position, evaluate: Evaluate) -> tuple[Line, Hops]:
        """The best line of one ply, in closed form, and the hops that reach its score."""
        kinds = last_ply.kinds(position)
        lines = [self._leaf(kind.leaf, evaluate) for kind in kinds]
        best = lines[0]._replace(score=-scores.UNBEATABLE)
        for kind, line in zip(kinds, lines, strict=True):
            best = select(hops.exist(kind.hops) & (line.score > best.score), line, best)
        favourites = hops.merge(
            hops.when(line.score == best.score, kind.hops)
            for kind, line in zip(kinds, lines, strict=True)
        )
        return best, favourites


def _draw(root: Position, key: rng.Key, ply: Word) -> Array:
    """Which of the root's untried hops comes next.

    The number of pieces tells the hops of one multi-jump apart, and the number of untried hops
    tells the draws for one hop apart. None of this depends on how much has been searched.
    """
    untried = hops.number(root.hops)
    return rng.below(key, (ply << 5 | count(root.us | root.them)) << 6 | untried, untried)


def _descend(
    best: tuple[Line, ...], level: Word, condition: Array
) -> tuple[tuple[Line, ...], Word]:
    """Opens the next ply, whose mover is already sure of what it had two plies up."""
    level += when(condition, ONE)
    alphas = [-scores.UNBEATABLE] * 2 + [line.score for line in best]
    opened = (
        line._replace(score=select(condition & (level == n), alphas[n], line.score))
        for n, line in enumerate(best[1:], 1)
    )
    return (best[0], *opened), level


def _back_up(
    lines: tuple[Line, ...], tree: Stack, line: Line, condition: Array
) -> tuple[tuple[Line, ...], Word, Line, Killers | None]:
    """Hands a move's line to its ply, and on up through every ply that this finishes.

    Returns each ply's best, the ply at which it stopped, the line that arrived there, and the
    killers. A line that arrives at the root is left to the caller.
    """
    best, level, killers = list(lines), tree.level, tree.killers
    for n in reversed(range(1, len(best))):
        here = condition & (level == n)
        best[n] = select(here & (line.score > best[n].score), line, best[n])
        refuted = here & (best[n].score >= -best[n - 1].score)
        killers = killers and killers.promote(n, refuted)
        finished = refuted | here & tree.exhausted(n)
        line = select(finished, best[n]._replace(score=-best[n].score), line)
        level -= when(finished, ONE)
    return tuple(best), level, line, killers
