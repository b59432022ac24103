"""Rounds of matches between networks, at several levels of skill and always on new set-ups."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.results import Games, MatchResult
from jaxcheckers.matches.statistics import Estimate, estimate, paired_estimate
from jaxcheckers.matches.study import Study
from jaxcheckers.networks.network import Network
from jaxcheckers.studies.levels import LevelEstimates, Levels, Player, without_players

_FEWEST_REPORTED_PAIRS = 20  # For an interval to be trusted.


class Bout(NamedTuple):
    """Two networks that are to meet under every player."""

    a: Network
    b: Network
    pairs: float  # Shared among the players.
    stream: int = 0  # In a round, the bouts of one stream have common set-ups.
    secret: bool | None = None  # Whether A's links are secret, if not as the settings say.


@dataclasses.dataclass(frozen=True)
class Sample:
    """The games of a bout, for each player."""

    levels: Levels
    scores: list[np.ndarray]  # A's, on each set-up.
    games: Sequence[Games] = ()
    seeds: Sequence[int] = ()

    @classmethod
    def mean(cls, samples: Sequence["Sample"]) -> "Sample":
        """The mean score of some bouts on each of their common set-ups."""
        by_player = zip(*(sample.scores for sample in samples), strict=True)
        return cls(samples[0].levels, [np.mean(scores, 0) for scores in by_player])

    @property
    def score(self) -> LevelEstimates:
        """A's."""
        half_points = ((4 * scores).astype(int) for scores in self.scores)
        counts = (np.bincount(points, minlength=5).tolist() for points in half_points)
        return self.levels.combine(list(map(estimate, counts)))

    def minus(self, other: "Sample") -> LevelEstimates:
        """The paired difference in score, on the set-ups that both have played."""

        def difference(own: np.ndarray, others: np.ndarray) -> Estimate:
            return paired_estimate(own[: len(others)] - others[: len(own)])

        return self.levels.combine(list(map(difference, self.scores, other.scores)))


class Arena:
    """Plays rounds of bouts in a study. No two rounds, streams or players share a seed.

    Args:
        study: Where the games are played.
        settings: Those of `match`, with the seed and the pieces given.
    """

    def __init__(self, study: Study, settings: Mapping[str, Any]) -> None:
        self.study, self._settings = study, dict(settings)
        self._next_seed = int(np.random.default_rng([settings["seed"], 1]).integers(1 << 48))
        self._templates: dict[tuple[Player | None, bool | None], Matchup] = {}
        self._games, self._work = [0], [0.0]  # Running totals, for `work_in`.

    def settings_of(self, player: Player | None) -> dict[str, Any]:
        """The settings of `match` under one player."""
        return without_players(self._settings) | player._asdict() if player else self._settings

    def work_in(self, games: int) -> float:
        """The work in the study's first so many games."""
        return float(np.interp(games, self._games, self._work))

    def means(self, levels: Levels, bouts: Sequence[Bout]) -> np.ndarray:
        """A's score in each bout under each player, with no more kept than a search needs."""
        tallies = self._round(self.study.tally, levels, bouts, fewest=1)
        pairs = np.array([[tally.pairs for tally, _ in row] for row in tallies])
        return pairs @ np.arange(5) / (4 * pairs.sum(-1))

    def matches(self, levels: Levels, bouts: Sequence[Bout]) -> list[list[MatchResult]]:
        """Each bout's match under each player."""
        fewest = _FEWEST_REPORTED_PAIRS if any(levels.players) else 1
        return self._round(self.study.play, levels, bouts, fewest)

    def samples(self, levels: Levels, bouts: Sequence[Bout]) -> list[Sample]:
        """Each bout's games, from which paired differences can be taken."""

        def play(matchups: list[Matchup]) -> list[tuple[Games, int]]:
            return list(zip(self.study.records(matchups), [m.seed for m in matchups], strict=True))

        def sample(row: list[tuple[Games, int]]) -> Sample:
            games, seeds = zip(*row, strict=True)
            return Sample(levels, [own.pair_scores for own in games], games, seeds)

        return list(map(sample, self._round(play, levels, bouts, _FEWEST_REPORTED_PAIRS)))

    def rehearse(self, players: Iterable[Player | None], bouts: Sequence[Bout]) -> None:
        """Starts to compile what a round will need: a lone bout and several are not alike."""
        for player in players:
            self.study.rehearse([self._matchup(bout, player, pairs=1) for bout in bouts])

    def _round(
        self,
        play: Callable[[list[Matchup]], list[Any]],
        levels: Levels,
        bouts: Sequence[Bout],
        fewest: int,
    ) -> list[list[Any]]:
        """What `play` gives for each bout and player."""
        streams, matchups = 1 + max(bout.stream for bout in bouts), list[Matchup]()
        splits = zip(*(levels.split(bout.pairs, fewest) for bout in bouts), strict=True)
        for player, cost, split in zip(levels.players, levels.costs, splits, strict=True):
            matchups += map(self._matchup, bouts, itertools.repeat(player), split)
            self._next_seed += streams
            self._games.append(self._games[-1] + 2 * sum(split))
            self._work.append(self._work[-1] + 2 * sum(split) * cost)
        results = play(matchups)
        return [results[n :: len(bouts)] for n in range(len(bouts))]

    def _matchup(self, bout: Bout, player: Player | None, pairs: int) -> Matchup:
        if (player, bout.secret) not in self._templates:
            secrecy = {} if bout.secret is None else {"secret_a": bout.secret}
            settings = self.settings_of(player) | secrecy
            self._templates[player, bout.secret] = Matchup.of("complete", "complete", **settings)
        matchup = self._templates[player, bout.secret].between(bout.a, bout.b)
        return dataclasses.replace(matchup, pairs=pairs, seed=self._next_seed + bout.stream)


def score_of(levels: Levels, matches: Sequence[MatchResult]) -> LevelEstimates:
    """A's score in one bout of `Arena.matches`."""
    return levels.combine([Estimate(m.score, m.stderr, m.interval) for m in matches])
