"""Which network should I build?"""

import dataclasses
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from jaxcheckers.game.geometry import default_pieces
from jaxcheckers.matches.config import MAX_GAMES, Matchup
from jaxcheckers.matches.manifest import with_kept_settings
from jaxcheckers.matches.study import Study
from jaxcheckers.networks.naming import list_networks
from jaxcheckers.networks.network import Network
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.studies.design.candidates import Candidate, Space
from jaxcheckers.studies.design.result import DesignResult
from jaxcheckers.studies.design.search import FEWEST_PAIRS, search
from jaxcheckers.support.errors import whole_number
from jaxcheckers.support.writing import PathLike

SEARCH_GAMES, FRESH_GAMES = 2_000_000, 100_000
MAX_OPPONENTS = 100


def design(
    links: int,
    against: Any,
    *,
    max_degree: int | None = None,
    search_games: int = SEARCH_GAMES,
    games: int = FRESH_GAMES,
    folder: PathLike | None = None,
    progress: Progress | None = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> DesignResult:
    """Searches for the links and the placement that score best, then scores them on fresh games.

    The result depends on the seed and the settings alone.

    Args:
        links: Exactly so many are used.
        against: An opponent, as `as_network` takes it, or a list of them, which count equally.
        max_degree: The most links that one vertex may have.
        search_games: The most games to spend on choosing; at least 10,000 for each opponent.
        games: The fresh games that give the score, shared among the opponents.
        folder: Where to save the games as they are played. A search that was begun there resumes.
        progress: Called now and then with the number of games finished.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: Any other setting of `match`, in which the design is A.
    """
    began = time.perf_counter()
    opponents = list_networks(against)
    count = whole_number("the number of opponents", len(opponents), 1, MAX_OPPONENTS)
    search_games = whole_number("search games", search_games, 2 * FEWEST_PAIRS * count, MAX_GAMES)
    each = -(-whole_number("games", games, 1, MAX_GAMES) // count)
    settings = with_kept_settings(folder, settings)
    if settings.get("board") is None:
        settings["board"] = next((other.board for other in opponents if other.board), None)
    if settings.get("pieces") is None:
        settings["pieces"] = default_pieces(opponents, settings["board"])
    matchups = [Matchup.of("complete", opponent, games=each, **settings) for opponent in opponents]
    space = Space.of(links, max_degree, matchups[0].a.network.size, matchups[0].board)

    seed = matchups[0].seed
    with Study("design", folder, progress, devices=devices, workers=workers, lanes=lanes) as study:
        arena = _Arena(space, matchups, seed, study)
        rng = np.random.default_rng([seed, 0])
        outcome = search(space, arena.judge, search_games // (2 * count), rng)
        games_spent, search_seconds = study.games, time.perf_counter() - began
        network = space.network(outcome.winner)
        fresh = study.play(arena.new_matchups([network], matchups[0].pairs))
    return DesignResult(
        network=network,
        max_degree=None if max_degree is None else space.max_degree,
        seed=seed,
        matches=fresh,
        candidates=outcome.candidates,
        generations=outcome.generations,
        search_games=games_spent,
        search_seconds=search_seconds,
        seconds=time.perf_counter() - began,
    )


class _Arena:
    """Plays candidates against the opponents. No seed is used for two rounds or two opponents."""

    def __init__(self, space: Space, matchups: list[Matchup], seed: int, study: Study) -> None:
        self.space, self.matchups, self.study = space, matchups, study
        self._next_seed = int(np.random.default_rng([seed, 1]).integers(1 << 48))

    def new_matchups(self, networks: Sequence[Network], pairs: int) -> list[Matchup]:
        """For each opponent in turn, a matchup for each network, on common random numbers."""
        first = self._next_seed
        self._next_seed += len(self.matchups)
        return [
            dataclasses.replace(matchup.between(network, matchup.b.network), pairs=pairs, seed=seed)
            for seed, matchup in enumerate(self.matchups, first)
            for network in networks
        ]

    def judge(self, candidates: Sequence[Candidate], pairs: int) -> np.ndarray:
        """Each candidate's mean score over so many pairs of games with each opponent."""
        matchups = self.new_matchups(list(map(self.space.network, candidates)), pairs)
        half_points = np.array(
            [tally.pairs @ np.arange(5) for tally, _ in self.study.tally(matchups)]
        )
        return half_points.reshape(-1, len(candidates)).mean(0) / (4 * pairs)
