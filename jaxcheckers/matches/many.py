"""Many matches as one job: on this machine or a cluster, and resumed from a store if given one."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from jaxcheckers.matches import cluster
from jaxcheckers.matches.chunks import Chunk, play_chunks
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.results import MatchResult, Tally
from jaxcheckers.matches.schedule import Segment, count_pairs
from jaxcheckers.matches.store import Store
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress


def play_matches(
    matchups: Sequence[Matchup],
    store: Store | None = None,
    *,
    client: Any = None,
    hardware: Hardware | None = None,
    progress: Progress | None = None,
) -> list[MatchResult]:
    """The result that `match` would give for each matchup. Small ones share the lanes.

    Args:
        matchups: Equal ones are played once.
        store: One that is open on the same matchups. Only the games that it lacks are played, and
            each table is saved as it is finished.
        client: A Dask client, or its scheduler's address, to play there.
        hardware: What to use of this machine otherwise; by default all of it.
        progress: Called now and then with the number of games finished, saved ones included.
    """
    firsts = {matchup.key: n for n, matchup in reversed(list(enumerate(matchups)))}
    ledgers = {n: _Ledger() for n in sorted(firsts.values())}
    for chunk in store.chunks() if store else ():
        ledgers[chunk.segment.matchup].add(chunk)

    missing = [
        Segment(n, gap) for n, ledger in ledgers.items() for gap in ledger.gaps(matchups[n].pairs)
    ]
    saved = 2 * (sum(matchup.pairs for matchup in matchups) - count_pairs(missing))

    def report(games: int) -> None:
        if progress:
            progress(saved + games)

    if missing:
        if store:
            store.check_version()
        records = bool(store and store.records)
        tables = (
            play_chunks(matchups, missing, hardware or Hardware.choose(), records, report)
            if client is None
            else cluster.play_chunks(matchups, missing, client, records, report)
        )
        with contextlib.closing(tables):
            for chunks in tables:
                if store:
                    store.add(chunks)
                for chunk in chunks:
                    ledgers[chunk.segment.matchup].add(chunk)
    return [ledgers[firsts[matchup.key]].result(matchup) for matchup in matchups]


class _Ledger:
    """What is known of one matchup."""

    def __init__(self) -> None:
        self.tally, self.seconds = Tally(), 0.0
        self.played: list[range] = []

    def add(self, chunk: Chunk) -> None:
        self.tally.counts += chunk.counts
        self.seconds += chunk.seconds
        self.played.append(chunk.segment.set_ups)

    def gaps(self, pairs: int) -> Iterator[range]:
        reached = 0
        for span in [*sorted(self.played, key=lambda span: span.start), range(pairs, pairs)]:
            if span.start > reached:
                yield range(reached, span.start)
            reached = span.stop

    def result(self, matchup: Matchup) -> MatchResult:
        return self.tally.result(self.seconds, matchup.settings())
