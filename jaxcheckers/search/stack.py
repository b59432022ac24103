"""A depth-first walk of the game tree as a flat state machine, one hop for each step.

Lanes that walk different trees never wait for one another, and nothing is padded. The walk has
one frame for each ply. A multi-jump that forks is walked once for each route, by replaying it
from its frame.

A route names a move by the choice made at each of its hops, as an index into the hops on offer:
some bits for the first hop, then two for each jump that follows. The routes of a position are
counted off like an odometer. Only the root's first hops can be taken in any order.
"""

from typing import NamedTuple

import numpy as np

from jaxcheckers.game import hops
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.rules import must_capture, play, with_hops
from jaxcheckers.support.bits import ONE, ZERO, Count, Flag, Word, count, has, select, when

_KEPT = ("us", "them", "kings", "vertices", "alive", "quiet", "connected", "peers", "in_range")
_JUMP_BITS = 2


class Killers(NamedTuple):
    """The order of steps below the root, in four bits for each of the next eight plies.

    Sibling positions offer much the same steps, so the index that was best in one is tried first in
    the next, and the rest follow in a circle: with five on offer and a lead of 3, the order is
    3, 4, 0, 1, 2. Captures keep their own order, and leave the lead alone. In each word:

        bits  31-28   ...   11-8    7-4    3-0
        ply     8     ...     3      2      1
    """

    leading: Word = ZERO  # The index that comes first.
    current: Word = ZERO  # The index that will lead if the ply's current move is its best so far.

    def turn(self, level: Count, choice: Count, here: Position) -> tuple["Killers", Count]:
        """Takes note of a ply's choice of first hop, and gives its index."""
        shift, on_offer = 4 * level - 4, count(here.hops)
        lead, last = self.leading >> shift & 15, self.current >> shift & 15
        index = select(choice > 0, last + 1, lead)
        index = when(index < on_offer, index)
        # Other plies' shifts are out of range, and give 0. Four bits cannot count past 16 steps.
        ordered = (shift < 32) & (on_offer <= 16) & ~must_capture(here)
        current = self.current ^ (last ^ select(ordered, index, lead)) << shift
        return self._replace(current=current), select(ordered, index, choice)

    def promote(self, level: int, improved: Flag) -> "Killers":
        """Where a ply's current move is its best so far, lets it lead in the next position."""
        mask = when(improved, np.uint32((15 << 4 * level - 4) % 2**32))
        return self._replace(leading=self.leading ^ (self.leading ^ self.current) & mask)


class Stack(NamedTuple):
    """Where a walk stands."""

    here: Position  # Where the next hop is made.
    frames: tuple[Position, ...]  # Each open ply's position, less what can be worked out again.
    next_routes: tuple[Word, ...]  # For each ply, the route after the current one, or 0.
    level: Count  # The ply whose move is being made, from 0 at the root.
    route: Word  # The route of that move.
    cursor: Count  # Where the next hop's choice stands in the route.
    root_hop: Word  # The first hop of the root's current move.
    untried: Hops  # The root's first hops that are still to come.
    killers: Killers | None

    def exhausted(self, level: int) -> Flag:
        """Whether a ply has no move left after its current one."""
        last_route = self.next_routes[level] == 0
        return last_route if level else last_route & ~hops.exist(self.untried)


def begin(root: Position, plies: int, killers: Killers | None = None) -> Stack:
    """A walk with room for `plies` moves from the root."""
    return Stack(
        root, (_frame(root),) * plies, (ZERO,) * plies, ZERO, ZERO, ZERO, ZERO, root.hops, killers
    )


def restart(walk: Stack, root: Position) -> Stack:
    """Puts another position at the root of a walk that has come back to it."""
    frames = (_frame(root), *walk.frames[1:]) if walk.frames else ()
    return walk._replace(here=root, frames=frames)


def advance(
    walk: Stack, root_choice: Count, rules: Rules, link_action: Word = None
) -> tuple[Stack, Position]:
    """Makes the next hop, which is to be passed to `follow` with the position that it reaches.

    At the root, `root_choice` says which of the hops on offer comes next. A `link_action` other
    than 0 is made instead, as the root's only move.
    """
    starting = walk.cursor == 0
    from_root = starting & (walk.level == 0)
    choice = walk.route >> walk.cursor & (ONE << _width(walk)) - 1
    index, killers = choice, walk.killers
    if killers is not None:
        turned = killers.turn(walk.level, choice, walk.here)
        killers, index = select(starting, turned, (killers, index))
    hop = hops.nth(walk.here.hops, select(from_root, root_choice, index))

    # The next route turns off at the last hop of this one that has a further choice.
    turns_off = ~from_root & (choice + 1 < count(walk.here.hops))
    next_route = when(turns_off, walk.route & (ONE << walk.cursor) - 1 | choice + 1 << walk.cursor)
    next_routes = tuple(
        select((starting | turns_off) & (walk.level == level), next_route, old)
        for level, old in enumerate(walk.next_routes)
    )
    untried = select(from_root & (walk.route == 0), hops.without(walk.here.hops, hop), walk.untried)
    if link_action is not None:
        hop, untried = select(link_action != 0, (link_action, hops.none(untried)), (hop, untried))
    root_hop = select(from_root, hop, walk.root_hop)
    reached = play(walk.here, hop, rules)
    walk = walk._replace(
        next_routes=next_routes, root_hop=root_hop, untried=untried, killers=killers
    )
    return walk, reached


def completes_move(walk: Stack, reached: Position) -> Flag:
    """Whether the hop that `advance` made was the last of its move."""
    return reached.white != walk.here.white


def follow(walk: Stack, reached: Position, completed: Flag, level: Count) -> Stack:
    """Goes on after a hop.

    Unless the move is `completed`, `level` must be the walk's own. After a move it is one more, to
    go into the position reached, or that of a ply that is not exhausted, to make its next move.
    """
    descends = level > walk.level
    backs_up = completed & ~descends

    frames, here, route = [], _frame(reached), when(~completed, walk.route)
    for n, (frame, next_route) in enumerate(zip(walk.frames, walk.next_routes, strict=True)):
        frames.append(select(descends & (level == n), _frame(reached), frame) if n else frame)
        here, route = select(backs_up & (level == n), (frame, next_route), (here, route))

    white = walk.here.white ^ has(level ^ walk.level, ONE)
    here = reached._replace(**{name: getattr(here, name) for name in _KEPT}, white=white)
    root_hops = select(route != 0, hops.only(walk.root_hop, walk.untried), walk.untried)
    on_offer = select(level == 0, root_hops, with_hops(here).hops)
    return walk._replace(
        here=here._replace(hops=select(completed, on_offer, reached.hops)),
        frames=tuple(frames),
        level=level,
        route=route,
        cursor=when(~completed, walk.cursor + _width(walk)),
    )


def _width(walk: Stack) -> Count:
    """The bits of a route that the next hop's choice takes."""
    geometry, jump_bits = walk.here.geometry, np.uint32(_JUMP_BITS)
    if geometry.hop_count_bits + _JUMP_BITS * (geometry.board.longest_move - 1) > 32:
        # A jump with no rival then takes none. No move forks more than nine times.
        jump_bits = when(count(walk.here.hops) > 1, jump_bits)
    return select(walk.cursor == 0, np.uint32(geometry.hop_count_bits), jump_bits)


def _frame(position: Position) -> Position:
    kept = {name: getattr(position, name) for name in _KEPT}
    return Position(**kept, white=None, sides=(), geometry=position.geometry)
