"""The search for a game with secret networks: a side searches the position that it believes in.

It sees which of a secret side's pieces are in the largest component. It takes those to be all
linked to one another, and the rest to have no links.
"""

from typing import Any, NamedTuple

from jaxcheckers.game.connectivity import reconnect
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, Side, vertices_on
from jaxcheckers.networks.graph import Graph, pairs_touching
from jaxcheckers.search.agent import Agent
from jaxcheckers.search.alphabeta import Evaluate, OuterSearcher
from jaxcheckers.support import rng
from jaxcheckers.support.bits import Bitboard, Count, select


class Truth(NamedTuple):
    """What a belief changes in a position."""

    graph: Graph  # The opponent's.
    connected: Bitboard
    peers: tuple[Bitboard, ...]

    @classmethod
    def of(cls, position: Position) -> "Truth":
        """That part of a position."""
        return cls(position.flipped().side.graph, position.connected, position.peers)

    def put_into(self, position: Position) -> Position:
        """The position with that part replaced."""
        position = _with_opponents(self.graph, position)
        return position._replace(connected=self.connected, peers=self.peers)


def believed(position: Position, rules: Rules) -> Position:
    """The position as the side to move takes it to be. Its legal moves are the true ones."""
    opponent = position.flipped()
    graph, variants = opponent.side
    shown = vertices_on(opponent, opponent.connected)
    belief = select(variants.secret, pairs_touching(shown, shown, graph.vertices), graph)
    position = _with_opponents(belief, position)
    # The largest component stays as it is, unless tied ones were joined by links of limited range.
    if variants.veto is None and (variants.link_range is None or rules.ties == "lowest"):
        return position
    return select(variants.secret, reconnect(position.flipped(), rules).flipped(), position)


def _with_opponents(graph: Graph, position: Position) -> Position:
    """The position in which the side that is not to move has another graph."""
    sides = zip(position.sides, (position.white, ~position.white), strict=True)
    return position._replace(
        sides=tuple(Side(select(waits, graph, old), rest) for (old, rest), waits in sides)
    )


class SecretSearch(NamedTuple):
    """A search under way. Its root is the believed position until it has chosen, then the true."""

    inner: Any
    truth: Truth

    def __getattr__(self, name: str) -> Any:
        """It can be used wherever the search inside it can."""
        return getattr(self.inner, name)


class SecretSearcher(OuterSearcher):
    """Any other searcher, with secrets kept from it."""

    def begin(self, root: Position, agent: Agent) -> SecretSearch:
        """A new search."""
        return _told_if_chosen(
            self.searcher.begin(believed(root, self.rules), agent), Truth.of(root)
        )

    def restart(self, search: SecretSearch, root: Position, agent: Agent) -> SecretSearch:
        """Like `begin`, but in the room of a search that has chosen."""
        inner = self.searcher.restart(search.inner, believed(root, self.rules), agent)
        return _told_if_chosen(inner, Truth.of(root))

    def head_start(self, search: SecretSearch, evaluate: Evaluate, agent: Agent) -> SecretSearch:
        """Finishes a new search at once, where the searcher inside can."""
        return _told_if_chosen(
            self.searcher.head_start(search.inner, evaluate, agent), search.truth
        )

    def step(
        self, search: SecretSearch, evaluate: Evaluate, agent: Agent, key: rng.Key, ply: Count
    ) -> tuple[SecretSearch, Position]:
        """Looks at one hop, as `Searcher.step` does."""
        inner, reached = self.searcher.step(search.inner, evaluate, agent, key, ply)
        return _told_if_chosen(inner, search.truth), reached


def _told_if_chosen(search: Any, truth: Truth) -> SecretSearch:
    told = search.with_root(truth.put_into(search.root))
    return SecretSearch(select(search.chosen, told, search), truth)
