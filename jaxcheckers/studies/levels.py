"""The levels of skill at which designs and assessments are played, and what their games cost."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.statistics import Estimate, weighted_estimate
from jaxcheckers.support.errors import InputError, real_number, shown
from jaxcheckers.support.sides import with_suffixes
from jaxcheckers.viz.words import listed

EXPERT = "expert"

# The settings that say who plays, as against what game is played.
PLAYER_SETTINGS = tuple(with_suffixes(("depth", "weights", "quiescence", "policy"), "_a", "_b"))


class Player(NamedTuple):
    """Who plays both sides."""

    weights: str
    depth: int


# Weakest first. `paper` plays one way at odd depths and another at even ones, so its level has
# both. The larger boards cost so much more a game that they get one ply less.
_LEVELS = (("paper", (3, 4)), (EXPERT, (2,)), (EXPERT, (3,)))
_SCOUT = Player(EXPERT, 1)

# A unit of *work* is one game of `paper` at depth 3, at the size in hand. These figures only share
# the games out. They are fixed, and not timed, so that no result depends on the machine.
_WORK_BY_DEPTH = {"paper": (0.1, 0.2, 0.8, 1, 6), EXPERT: (0.1, 2, 8, 30)}
_WORK_PER_FURTHER_PLY = 5
# A study on a larger board takes longer, but not as much longer as its games do.
_ALLOWANCE_BY_BOARD = {6: 1, 8: 1, 10: 0.22, 12: 0.15}


class LevelEstimates(NamedTuple):
    """One quantity: over all the levels, which count equally, and at each."""

    overall: Estimate
    levels: list[Estimate]


@dataclasses.dataclass(frozen=True)
class Levels:
    """Some levels of skill, each with its players. A player of None is the user's own settings."""

    each: tuple[tuple[Player | None, ...], ...]
    board: int = 8

    @classmethod
    def of(cls, given: Any, board: int) -> "Levels":
        """A user's list of levels, each a list of `(weights, depth)`, or by default the usual."""
        if given is None:
            given = [[(w, depth - (board > 8)) for depth in depths] for w, depths in _LEVELS]
        try:
            each = tuple(tuple(Player(*player) for player in level) for level in given)
        except TypeError:
            each = ()
        names = (player.weights for level in each for player in level)
        if not (each and all(each) and all(isinstance(name, str) for name in names)):
            raise InputError(
                f"levels is a list such as [[('paper', 2), ('paper', 3)], [('expert', 2)]], not"
                f" {shown(given)}"
            )
        for player in itertools.chain(*each):
            Matchup.of("complete", "complete", board=board, **player._asdict())
        return cls(each, board)

    @property
    def scouts(self) -> "Levels":
        """Quick players, who stand in for these while a search has many candidates."""
        has_expert = any(player and player.weights == EXPERT for player in self.players)
        each = (self.each[0], (_SCOUT,)) if has_expert else self.each
        return dataclasses.replace(self, each=each)

    @functools.cached_property
    def players(self) -> list[Player | None]:
        """Those of every level."""
        return list(itertools.chain(*self.each))

    @functools.cached_property
    def weights(self) -> list[float]:
        """Each player's part in a mean over the levels."""
        return [1 / (len(self.each) * len(level)) for level in self.each for _ in level]

    @functools.cached_property
    def costs(self) -> list[float]:
        """The work in a game of each player."""

        def cost(player: Player) -> float:
            known = _WORK_BY_DEPTH.get(player.weights, _WORK_BY_DEPTH[EXPERT])
            nearest = min(player.depth, len(known) - 1)
            return known[nearest] * _WORK_PER_FURTHER_PLY ** (player.depth - nearest)

        return [cost(player) if player else 1 for player in self.players]

    @functools.cached_property
    def _shares(self) -> list[float]:
        """Of the games. Neyman's allocation gives the narrowest interval for the work."""
        parts = [w / math.sqrt(cost) for w, cost in zip(self.weights, self.costs, strict=True)]
        return [part / sum(parts) for part in parts]

    @property
    def work_per_pair(self) -> float:
        """The mean, once pairs of games are shared among the players."""
        return 2 * sum(share * cost for share, cost in zip(self._shares, self.costs, strict=True))

    def allowance(self, work: float, effort: Any) -> float:
        """A study's work on this board and at a user's effort, given that on the board of 8."""
        return (
            work
            * real_number("the effort", effort, 0.001, 10_000)
            * _ALLOWANCE_BY_BOARD[self.board]
        )

    def split(self, pairs: float, fewest: int = 1) -> list[int]:
        """Shares so many pairs of games among the players."""
        return [max(round(pairs * share), fewest) for share in self._shares]

    def combine(self, by_player: Sequence[Estimate]) -> LevelEstimates:
        """The means of the players' estimates."""
        parts = iter(by_player)
        levels = [_mean([next(parts) for _ in level]) for level in self.each]
        return LevelEstimates(_mean(levels), levels)

    def describe(self, scores: LevelEstimates, settings: Mapping[str, Any]) -> list[dict[str, Any]]:
        """A score at each level, with the flags of `match` that play it under some settings."""
        game = without_players(settings)
        described = []
        for level, score in zip(self.each, scores.levels, strict=True):
            players = list(filter(None, level))
            flags = [as_flags(player._asdict() | game) for player in players]
            described.append({"name": _name(players), **score._asdict(), "players": flags})
        return described


def without_players(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those of some settings that are given, and are not `PLAYER_SETTINGS`."""
    return {k: v for k, v in settings.items() if v is not None and k not in PLAYER_SETTINGS}


def as_flags(settings: Mapping[str, Any]) -> list[str]:
    """Settings as the command line takes them."""
    flags = []
    for name, value in settings.items():
        option = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{option}" if value else f"--no-{option}")
        else:
            flags += [f"--{option}", str(value)]
    return flags


def _mean(parts: Sequence[Estimate]) -> Estimate:
    return weighted_estimate(parts, [1 / len(parts)] * len(parts))


def _name(level: Sequence[Player]) -> str:
    """Such as `paper at depths 3 and 4`."""
    if len(level) > 1 and len({player.weights for player in level}) == 1:
        return f"{level[0].weights} at depths {listed([str(player.depth) for player in level])}"
    return listed([f"{player.weights} at depth {player.depth}" for player in level])
