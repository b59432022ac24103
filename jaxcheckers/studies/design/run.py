"""Which network should I build?"""

import dataclasses
import math
import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from jaxcheckers.matches.compare import with_common_size
from jaxcheckers.matches.config import MAX_GAMES, Matchup
from jaxcheckers.matches.manifest import with_kept_settings
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.matches.statistics import weighted_estimate
from jaxcheckers.matches.study import Study
from jaxcheckers.networks.naming import as_network, list_networks
from jaxcheckers.networks.network import Network
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.studies.arena import Arena, Bout, score_of
from jaxcheckers.studies.design.candidates import Space
from jaxcheckers.studies.design.improvements import Improvements
from jaxcheckers.studies.design.oracle import Equilibrium, double_oracle
from jaxcheckers.studies.design.response import Mixture, Responder
from jaxcheckers.studies.design.result import DesignResult
from jaxcheckers.studies.design.search import FEWEST_PAIRS
from jaxcheckers.studies.levels import PLAYER_SETTINGS, LevelEstimates, Levels
from jaxcheckers.studies.peers import peers_of, single_graph
from jaxcheckers.support.errors import InputError, whole_number
from jaxcheckers.support.writing import PathLike

SEARCH_GAMES, FRESH_GAMES, LEVEL_GAMES = 2_000_000, 100_000, 10_000  # Under a single player.
MAX_OPPONENTS = 100

# Over the levels, the defaults are amounts of work on the board of 8.
_IMPROVING, _ORACLE, _SCORING = 1_500_000, 4_000_000, 200_000
_SIDE_SHARE = 0.2  # Of the fresh games: the fewest for any one of a field.


def design(
    links: int | None = None,
    against: Any = None,
    *,
    start: Any = None,
    add: int = 0,
    max_degree: int | None = None,
    effort: float = 1.0,
    search_games: int | None = None,
    games: int | None = None,
    level_games: int = LEVEL_GAMES,
    levels: Any = None,
    folder: PathLike | None = None,
    progress: Progress | None = None,
    client: Any = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> DesignResult:
    """Searches for the links and the placement that score best, then scores them on fresh games.

    It searches over the levels of skill. But with both `links` and `against`, or with a setting
    such as `depth`, it searches under that single player. The result depends on the seed and the
    settings alone.

    Args:
        links: For a new network: exactly so many are used.
        against: An opponent, as `as_network` takes it, or a list of them, which count equally. By
            default `start` plays its peers, and a new network is one that nothing beats.
        start: In place of `links`, a network whose links are kept.
        add: The number of links to add to it.
        max_degree: No link is given to a vertex that has so many.
        effort: Scales the defaults of the next two.
        search_games: The games to spend on choosing; at least 10,000 for each opponent.
        games: The fresh games that give the score, shared among the opponents.
        level_games: After a search under a single player: the fresh games that give its scores at
            the levels of skill, or 0 for none.
        levels: As for `assess`.
        folder: Where to save the games as they are played. A search that was begun there resumes.
        progress: Called now and then with the number of games finished.
        client: A Dask client, or its scheduler's address, to play there.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: Any other setting of `match`, in which the design is A.
    """
    began = time.perf_counter()
    given = {k: v for k, v in with_kept_settings(folder, settings).items() if v is not None}
    space, opponents, settings = _problem(links, against, start, add, max_degree, given)
    usual = Levels.of(levels, settings["board"])
    is_single = (start is None and against is not None) or not given.keys().isdisjoint(
        PLAYER_SETTINGS
    )
    own = Levels(((None,),)) if is_single else usual
    work, pairs = _budget(own, len(opponents), effort, search_games, games)
    level_pairs = whole_number("level games", level_games, 0, MAX_GAMES) / 2
    given.pop("seed", None)

    machine: dict[str, Any] = {"devices": devices, "workers": workers, "lanes": lanes}
    with Study(
        "design", folder, progress, client=client, short_rounds=not is_single, **machine
    ) as study:
        arena = Arena(study, settings)
        responder = Responder(arena, own, np.random.default_rng([settings["seed"], 0]))
        found: dict[str, Any] = {}
        if isinstance(space, Space) and not opponents:
            equilibrium = double_oracle(space, responder, work)
            network, mixture = equilibrium.design, equilibrium.field
        else:
            equilibrium, mixture = None, Mixture.even(opponents)
            winner = responder.best(space, mixture, work)
            network = dataclasses.replace(space.network(winner), name="design")
            if isinstance(space, Improvements):
                found["added"] = space.new_links(winner)
        games_spent, search_seconds = study.games, time.perf_counter() - began

        bouts = mixture.bouts(network, pairs)
        if equilibrium:
            bouts = [bout._replace(pairs=max(bout.pairs, _SIDE_SHARE * pairs)) for bout in bouts]
        fresh = arena.matches(own, bouts)
        score = _score_against(mixture, own, fresh)
        if equilibrium:
            found |= _standing(equilibrium, arena, own, fresh, pairs)
        if not is_single:
            found["levels"] = usual.describe(score, given)
        elif level_pairs:
            others = arena.matches(usual, mixture.bouts(network, level_pairs))
            found["levels"] = usual.describe(_score_against(mixture, usual, others), given)

    return DesignResult(
        network,
        *score.overall,
        matches=[match for bout in fresh for match in bout],
        max_degree=None if max_degree is None else space.max_degree,
        seed=settings["seed"],
        candidates=responder.candidates,
        generations=responder.generations,
        search_games=games_spent,
        search_seconds=search_seconds,
        seconds=time.perf_counter() - began,
        **found,
    )


def _problem(
    links: Any, against: Any, start: Any, add: Any, max_degree: Any, given: Mapping[str, Any]
) -> tuple[Space | Improvements, list[Network], dict[str, Any]]:
    """Checks what is asked. Gives the candidates, any opponents, and the settings in full."""
    if (links is None) == (start is None):
        raise InputError(
            "give either --links, for a new network, or --from, to improve one (start= in Python)"
        )
    if start is None and add:
        raise InputError("--add needs a network to add to: give one with --from")
    opponents = [] if against is None else list_networks(against)
    if against is not None:
        whole_number("the number of opponents", len(opponents), 1, MAX_OPPONENTS)
    starts = [] if start is None else [as_network(start)]
    settings = with_common_size([*starts, *opponents], given)
    matchup = Matchup.of("complete", "complete", **settings)
    settings |= {"seed": matchup.seed, "board": matchup.board}

    space: Space | Improvements
    if start is None:
        space = Space.of(links, max_degree, matchup.a.network.size, matchup.board)
    else:
        space = Improvements.of(single_graph(starts[0], settings), add, matchup.board, max_degree)
        opponents = opponents or [peers_of(space.graph)]
    for opponent in opponents:
        matchup.between(matchup.a.network, opponent)
    if not opponents and (uneven := [name for name in given if name.endswith(("_a", "_b"))]):
        raise InputError(
            f"a network that nothing beats needs equal sides: set {uneven[0][:-2]} for both, or"
            " name an opponent with --against"
        )
    return space, opponents, settings


def _budget(
    levels: Levels, opponents: int, effort: float, search_games: int | None, games: int | None
) -> tuple[float, float]:
    """The work for the search, and the pairs of fresh games."""
    if any(levels.players):
        work = levels.allowance(_IMPROVING if opponents else _ORACLE, effort)
        pairs = levels.allowance(_SCORING, effort) / levels.work_per_pair
    else:
        work, pairs = (
            levels.allowance(SEARCH_GAMES, effort),
            levels.allowance(FRESH_GAMES / 2, effort),
        )
    count = max(opponents, 1)
    if search_games is not None:
        wanted = whole_number("search games", search_games, 2 * FEWEST_PAIRS * count, MAX_GAMES)
        work = wanted / 2 * levels.scouts.work_per_pair
    if games is not None:
        pairs = count * math.ceil(whole_number("games", games, 1, MAX_GAMES) / (2 * count))
    return work, pairs


def _score_against(
    mixture: Mixture, levels: Levels, bouts: Sequence[Sequence[MatchResult]]
) -> LevelEstimates:
    scores = [score_of(levels, matches) for matches in bouts]
    columns = zip(*([score.overall, *score.levels] for score in scores), strict=True)
    overall, *each = (weighted_estimate(column, mixture.shares) for column in columns)
    return LevelEstimates(overall, each)


def _standing(
    found: Equilibrium,
    arena: Arena,
    levels: Levels,
    fresh: Sequence[Sequence[MatchResult]],
    pairs: float,
) -> dict[str, Any]:
    """How the design fares against each of its field, and against the best reply to it."""
    field = [
        {"name": network.name, "nash": share, **score_of(levels, matches).overall._asdict()}
        for network, share, matches in zip(*found.field, fresh, strict=True)
    ]
    (replied,) = arena.matches(levels, [Bout(found.reply, found.design, pairs / 2)])
    reply = score_of(levels, replied).overall
    return {
        "field": field,
        "as_good": [row["name"] for row in field[: found.families] if row["interval"][0] <= 0.5],
        "best_reply": {"edges": list(map(list, found.reply.edges)), **reply._asdict()},
        "exploitability": max(reply.interval[0] - 0.5, 0.0),
        "converged": found.converged,
    }
