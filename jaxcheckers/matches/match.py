"""What is network A worth against network B?"""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from jaxcheckers.matches.config import MAX_GAMES, Matchup
from jaxcheckers.matches.results import Games, MatchResult, Tally
from jaxcheckers.matches.schedule import Segment, play_segments
from jaxcheckers.matches.statistics import estimate, pairs_for_precision
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress, counting_from
from jaxcheckers.support.columns import concatenate
from jaxcheckers.support.errors import real_number, whole_number

MAX_RECORDS = 200_000_000


def match(
    a: Any,
    b: Any,
    *,
    precision: float | None = None,
    records: bool = False,
    progress: Progress | None = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> MatchResult:
    """Plays network `a` against network `b`, each set-up twice with the colours swapped.

    Game i depends on the seed, the settings and i alone.

    Args:
        a: Anything that `as_network` takes.
        b: Likewise.
        precision: If given, the match stops once its 95% interval lies within so much of the
            score, and `games` is only a limit. The result is that of a match of as many games.
        records: Whether to keep a record of each game, at 22 bytes a game.
        progress: Called now and then with the number of games finished.
        devices: JAX devices; by default all the local ones.
        workers: Threads that drive them; by default one for each core, or two for each GPU.
        lanes: The batch size: the games that each worker plays at once.
        **settings: Any of the following.

    Settings of the match:
        games: Rounded up to an even number. The default is 10,000, or two for each matrix of a
            stack.
        seed: From 0, the default, to 2 ** 64 - 1.
        board: 6, 8, 10 or 12. By default it is the smallest, from 8, that holds the pieces.
        vary_openings: Whether to vary the first moves where games would repeat, as by default.
        ties, min_component, quiet_limit: See `Rules`.

    Settings of both sides or, with `_a` or `_b` added, of one:
        depth: The search depth in plies, 3 by default. Depth 0 plays at random.
        weights: An `Evaluation`, `{advisor: weight}`, a file from `learn`, or a built-in one's
            name: `"paper"` by default.
        quiescence: The plies past the depth for which captures are followed. By default it is the
            evaluation's own.
        pieces: By default the vertices of the largest graph or, with only families, a full home.
        control, link_range, spare_links, cuts, secret: See `Variant`.
        policy: A function `policy(key, state)` that gives the action for one `EnvState`, and plays
            in place of the search. An illegal action stops the match with an error.
    """
    began = time.perf_counter()
    matchup = Matchup.of(a, b, **settings)
    if records:
        whole_number("games, if records are kept,", 2 * matchup.pairs, 1, MAX_RECORDS)
    hardware, tally, kept = Hardware.choose(devices, workers, lanes), Tally(), []
    stages: Iterable[range] = [range(matchup.pairs)]
    if precision is not None:
        is_limited = settings.get("games") or any(
            s.network.stack_size for s in (matchup.a, matchup.b)
        )
        most = matchup.pairs if is_limited else (MAX_RECORDS if records else MAX_GAMES) // 2
        stages = _until_precise(tally, real_number("the precision", precision, 1e-5, 0.5), most)
    for stage in stages:
        report = counting_from(2 * stage.start, progress)
        for [(_, record)], _ in play_segments([matchup], [Segment(0, stage)], hardware, report):
            tally.add(record)
            if records:
                kept.append(Games.of(record))
    games = concatenate(kept) if records else None
    return tally.result(time.perf_counter() - began, matchup.settings(), games)


def _until_precise(tally: Tally, precision: float, most: int) -> Iterator[range]:
    """The runs of set-ups to play. Each must be in the tally before the next is asked for."""
    played, so_far = 0, None
    while (wanted := min(pairs_for_precision(so_far, played, precision), most)) > played:
        yield range(played, wanted)
        played, so_far = wanted, estimate(tally.pairs.tolist())
