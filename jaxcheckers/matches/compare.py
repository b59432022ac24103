"""Which of two networks does better against a third, on common set-ups?"""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from jaxcheckers.game.geometry import default_pieces
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.match import match
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.matches.statistics import paired_estimate
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.runtime.workers import Progress, counting_from
from jaxcheckers.support.errors import InputError

_MACHINE = ("devices", "workers", "lanes")


@dataclasses.dataclass(frozen=True)
class Comparison:
    """A's score in the first of two matches, minus its score in the second."""

    difference: float
    stderr: float
    interval: tuple[float, float]  # 95%
    first: MatchResult
    second: MatchResult

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        return vars(self) | {"first": self.first.as_dict(), "second": self.second.as_dict()}


def compare(
    first: Any, second: Any, against: Any, *, progress: Progress | None = None, **settings: Any
) -> Comparison:
    """Plays two networks against one opponent on the same set-ups, with any settings of `match`.

    Each of them is side A, and plays `games` games. Both matches have the size of the largest
    graph among the three.
    """
    first, second, against = networks = list(map(as_network, (first, second, against)))
    machine = {name: settings.pop(name, None) for name in _MACHINE}
    settings = with_common_size(networks, settings)
    Matchup.of(second, against, **settings)  # A mistake in it is found before any game.
    one = match(first, against, records=True, progress=progress, **machine, **settings)
    progress = counting_from(one.games, progress)
    other = match(second, against, records=True, progress=progress, **machine, **settings)
    return paired_difference(one, other)


def paired_difference(first: MatchResult, second: MatchResult) -> Comparison:
    """The difference of two matches that have the same seed and games, and kept their records.

    They may differ in anything else. The more alike their games are, the narrower is its interval.
    """
    if first.records is None or second.records is None:
        raise InputError("a paired difference needs each game: play both with records=True")
    if (first.games, first.settings["seed"]) != (second.games, second.settings["seed"]):
        raise InputError("these matches have different set-ups: give both the same games and seed")
    differences = first.records.pair_scores - second.records.pair_scores
    return Comparison(*paired_estimate(differences), first, second)


def with_common_size(networks: Sequence[Network], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings under which every match among some networks has the same board and pieces."""
    board = settings.get("board")
    if board is None:
        board = next((network.board for network in networks if network.board), None)
    pieces = settings.get("pieces")
    if pieces is None:
        pieces = default_pieces(networks, board)
    return {**settings, "board": board, "pieces": pieces}
