"""The best response to a mixture of opponents, over some levels of skill."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from jaxcheckers.networks.network import Network
from jaxcheckers.studies.arena import Arena, Bout
from jaxcheckers.studies.design.search import FEWEST_PAIRS, Judge, SearchSpace, race, search
from jaxcheckers.studies.levels import Levels

_SHORTLIST = 4  # The candidates that the scouts pass on to the full levels.
_SHORTLIST_SHARE = 0.25  # Of the work.


class Mixture(NamedTuple):
    """Opponents, and how much each counts."""

    networks: Sequence[Network]
    shares: Sequence[float]

    @classmethod
    def even(cls, networks: Sequence[Network]) -> "Mixture":
        """Opponents that count equally."""
        return cls(networks, [1 / len(networks)] * len(networks))

    def bouts(self, network: Network, pairs: float) -> list[Bout]:
        """A network against each of them, in so many pairs of games in all."""
        shares = zip(self.networks, self.shares, strict=True)
        return [Bout(network, b, share * pairs, stream=n) for n, (b, share) in enumerate(shares)]


class Responder:
    """Searches for best responses, and counts their candidates and generations."""

    def __init__(self, arena: Arena, levels: Levels, rng: Generator) -> None:
        self.arena, self.levels, self._rng = arena, levels, rng
        self.candidates = self.generations = 0
        # Every player drains its lanes in every round, so several players get fewer rounds.
        self._cull = 2 if len(levels.players) == 1 else 4

    def best(
        self,
        space: SearchSpace[Any],
        against: Mixture,
        work: float,
        *,
        cautious: bool = False,
        known: Sequence[Any] = (),
    ) -> Any:
        """The best candidate that so much work can find.

        Args:
            space: The candidates.
            against: Their opponents.
            work: As `Levels` counts it.
            cautious: Whether a candidate's score is that under its worst player, and not the mean.
            known: Good candidates to start from.
        """
        scouts = self.levels.scouts
        places, share = (1, 0.0) if scouts == self.levels else (_SHORTLIST, _SHORTLIST_SHARE)
        pairs = int((1 - share) * work / scouts.work_per_pair / len(against.networks))
        judge = self._judge(space, scouts, against, cautious)
        outcome = search(
            space, judge, max(pairs, FEWEST_PAIRS), self._rng, places, known, self._cull
        )
        self.candidates += outcome.candidates
        self.generations += outcome.generations
        return self.choose(space, outcome.leaders, against, share * work, cautious=cautious)

    def choose(
        self,
        space: SearchSpace[Any],
        field: Sequence[Any],
        against: Mixture,
        work: float,
        *,
        cautious: bool = False,
    ) -> Any:
        """The best of a few candidates, at the full levels."""
        pairs = int(work / self.levels.work_per_pair / len(against.networks))
        judge = self._judge(space, self.levels, against, cautious)
        return race(field, 1, judge, pairs, self._cull)[0]

    def _judge(
        self, space: SearchSpace[Any], levels: Levels, against: Mixture, cautious: bool
    ) -> Judge:
        opponents = len(against.networks)

        def judge(field: Sequence[Any], pairs: int) -> np.ndarray:
            networks = map(space.network, field)
            bouts = [bout for a in networks for bout in against.bouts(a, pairs * opponents)]
            means = self.arena.means(levels, bouts).reshape(len(field), opponents, -1)
            by_player = np.array(against.shares) @ means
            return by_player if cautious else by_player @ levels.weights

        return judge
