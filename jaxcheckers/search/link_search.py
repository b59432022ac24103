"""The search for a game with spare links or cuts, which are weighed at the root only.

The hops are searched first. Then each link action, in a random order, is given a search of its own
that looks only for a strictly better score. At depth 0 a link is laid only by a blocked side: the
first in that order that frees it.

Most lays need no search. The paper's advisors see a network only through its largest component,
and a link between two members of that changes nothing. If both its ends were members wherever the
search of the hops met them, the same search after the lay would find the same score, or a worse one
for want of the stock. So only a lay that touches a *stray* vertex is searched.
"""

from typing import NamedTuple

import numpy as np
from jax import Array

from jaxcheckers.game import hops, links
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.position import Position, Side, vertices_on
from jaxcheckers.game.rules import is_over, link_actions
from jaxcheckers.networks.graph import every_vertex, pairs_touching
from jaxcheckers.search.agent import Agent
from jaxcheckers.search.alphabeta import Evaluate, OuterSearcher, Search, Variation
from jaxcheckers.support import rng
from jaxcheckers.support.bits import (
    ZERO,
    Bitboard,
    Count,
    Flag,
    VertexSet,
    Word,
    count,
    select,
    when,
)

_LINK_DRAWS = np.uint32(1 << 31)  # Sets these draws apart from those among hops.


class Linking(NamedTuple):
    """The fields of a position that a link action changes and the search of it does not restore."""

    sides: tuple[Side, ...]
    connected: Bitboard
    peers: tuple[Bitboard, ...]
    hops: Hops
    may_link: Flag
    freeable: Flag

    @classmethod
    def of(cls, position: Position) -> "Linking":
        """That part of a position."""
        return cls(*(getattr(position, name) for name in cls._fields))

    def put_into(self, position: Position) -> Position:
        """The position with that part replaced."""
        return position._replace(**self._asdict())


class LinkSearch(NamedTuple):
    """A search under way. It can be used wherever a `Search` can."""

    inner: Search  # The search of the hops, or of one link action.
    before: Linking  # The root's. Once its hops have been searched, it holds only the best of them.
    untried: Hops  # Link actions.
    strays: VertexSet  # The mover's vertices for which a new link could make a difference.
    trying: Word  # The link action being searched, or 0.
    favourite: Word  # The best link action so far, or 0 if none has beaten the hops.
    variation: Variation
    chosen: Flag

    @property
    def root(self) -> Position:
        """The position in which an action is wanted, whenever `inner` is new or has chosen."""
        return self.before.put_into(self.inner.root)

    @property
    def for_white(self) -> Array:
        """Whether it is White who wants an action."""
        return self.inner.for_white

    def choice(self, key: rng.Key, ply: Count) -> Array:
        """The action that a search which has chosen would play."""
        return select(self.favourite != 0, self.favourite, self.inner.choice(key, ply))

    def with_root(self, root: Position) -> "LinkSearch":
        """A search that has chosen, with another position in place of its root."""
        return self._replace(inner=self.inner.with_root(root), before=Linking.of(root))


class LinkSearcher(OuterSearcher):
    """A `Searcher`, with link actions added to it."""

    def begin(self, root: Position, agent: Agent) -> LinkSearch:
        """A new search."""
        return self._started(self.searcher.begin(root, agent), root, agent)

    def restart(self, search: LinkSearch, root: Position, agent: Agent) -> LinkSearch:
        """Like `begin`, but in the room of a search that has chosen."""
        return self._started(self.searcher.restart(search.inner, root, agent), root, agent)

    def head_start(self, search: LinkSearch, evaluate: Evaluate, agent: Agent) -> LinkSearch:
        """There is no shortcut past the link actions."""
        return search

    def _started(self, inner: Search, root: Position, agent: Agent) -> LinkSearch:
        can_hop = hops.exist(root.hops)
        wanted = ((agent.depth > 0) | ~can_hop) & ~is_over(root, self.rules)
        untried = when(wanted, link_actions(root))
        weighs = hops.exist(untried)
        # Even a forced hop needs its value, for the link actions to be measured against.
        inner = inner._replace(chosen=inner.chosen & ~(weighs & can_hop))
        strays = None
        if self._follows_strays(root):
            strays = select(can_hop, vertices_on(root, ~root.connected), ~ZERO)
        return LinkSearch(
            inner,
            Linking.of(root),
            untried,
            strays,
            ZERO,
            ZERO,
            inner.variation,
            inner.chosen & ~weighs,
        )

    def step(
        self, search: LinkSearch, evaluate: Evaluate, agent: Agent, key: rng.Key, ply: Count
    ) -> tuple[LinkSearch, Position]:
        """Looks at one hop or link action, as `Searcher.step` does."""
        inner, _, untried, strays, trying, favourite, line, chosen = search
        root = search.root

        reported = inner.chosen & ~chosen
        better = reported & (inner.variation.score > line.score)
        line, favourite = select(better, (inner.variation, trying), (line, favourite))
        root = root._replace(hops=select(reported & (trying == 0), inner.root.hops, root.hops))

        left, geometry = count(untried), root.geometry
        most = max(geometry.vertices * (geometry.vertices - 1), 255)  # A lay and a cut for a pair.
        draw = rng.below(key, _LINK_DRAWS | ply << most.bit_length() | left, left, most)
        index = hops.nth(untried, draw)
        # The others are still drawn, so that the order is the same with or without the shortcut.
        promising = _promising(untried, strays)
        draws = reported & hops.exist(promising)
        opens = draws & hops.holds(promising, index)
        trying, untried = select(
            draws,
            (links.first_lay(geometry) + index, hops.without(untried, index)),
            (trying, untried),
        )
        chosen |= reported & ~draws

        # A cut is searched as the root's only move. A lay is first made, and then searched from.
        lays = opens & links.is_lay(trying, geometry)
        inner = select(
            reported, self.searcher.reopen(inner, root, opens & ~lays, line.score), inner
        )
        action = select(chosen, favourite, when(opens, trying))
        inner, reached = self.searcher.step(inner, evaluate, agent, key, ply, action)
        laid = Linking.of(reached).put_into(inner.root)
        inner = select(lays, self.searcher.reopen(inner, laid, agent.depth > 0, line.score), inner)

        frees = lays & (agent.depth == 0) & hops.exist(reached.hops)
        favourite, untried = select(frees, trying, favourite), when(~frees, untried)
        if strays is not None:
            strays |= when(trying == 0, _outside_largest(reached, search.for_white))
        before = Linking.of(root)
        return LinkSearch(inner, before, untried, strays, trying, favourite, line, chosen), reached

    def _follows_strays(self, root: Position) -> bool:
        """Under `ties` = `all`, a link between two members may join two tied components."""
        has_lays = root.in_use.spare_links is not None
        return has_lays and self.searcher.closed_form and self.rules.ties == "lowest"


def _outside_largest(position: Position, white: Flag) -> VertexSet:
    """One side's vertices that are alive but outside its largest component."""
    own = select(position.white == white, position, position.flipped())
    return vertices_on(own, ~own.connected)


def _promising(actions: Hops, strays: VertexSet | None) -> Hops:
    """The link actions that need a search: every cut, and the lays that touch a stray."""
    if strays is None:
        return actions
    lays, *cuts = actions
    return lays & pairs_touching(strays, every_vertex(lays.vertices), lays.vertices), *cuts
