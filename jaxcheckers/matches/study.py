"""Many matches as one job: on this machine or a cluster, and resumed from a folder if given one."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Collection, Sequence
from concurrent import futures
from pathlib import Path
from typing import Any

from jaxcheckers.matches import cluster
from jaxcheckers.matches.chunks import Chunk, play_chunks, unpack
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.folder import Folder
from jaxcheckers.matches.manifest import MANIFEST
from jaxcheckers.matches.results import Games, MatchResult, Tally
from jaxcheckers.matches.schedule import Segment, count_pairs, play_segments
from jaxcheckers.matches.store import Saved
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.support.columns import concatenate
from jaxcheckers.support.writing import PathLike

# A round ends when its longest game does, and until then every lane costs as much as a busy one.
_SHORT_ROUND_LANES = 48


class Study(contextlib.ExitStack):
    """Plays rounds of matches, each of which may depend on the last. Use it in a `with` block.

    A study that makes the same choices from the same results resumes by being run again: the
    rounds that its folder holds are read, and only the rest are played.

    Args:
        kind: What the study is, such as `"sweep"`.
        path: Its folder. Without one, nothing is saved.
        progress: Called now and then with the games finished in all rounds, saved ones included.
        client: A Dask client, or its scheduler's address, to play there.
        outputs: As for `Folder`.
        records: Whether the folder keeps each game, as `records` needs it to.
        short_rounds: Whether rounds may have only a few games for each lane.
        **machine: What `Hardware.choose` takes, if there is no client.
    """

    def __init__(
        self,
        kind: str,
        path: PathLike | None,
        progress: Progress | None = None,
        *,
        client: Any = None,
        outputs: Collection[str] = (),
        records: bool = False,
        short_rounds: bool = False,
        **machine: Any,
    ) -> None:
        super().__init__()
        self.progress, self._client = progress, client
        self.hardware = Hardware.choose(**machine) if client is None else None
        is_cpu = self.hardware and self.hardware.platform == "cpu"
        if short_rounds and is_cpu and machine.get("lanes") is None:
            machine["lanes"] = _SHORT_ROUND_LANES
            self.hardware = Hardware.choose(**machine)
        self.games = 0  # In the rounds so far.
        self.folder: Folder | None = None
        self._spare = futures.ThreadPoolExecutor(1, "jaxcheckers")
        self.callback(self._spare.shutdown, wait=False, cancel_futures=True)
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            if path is not None:
                if client is not None and not os.path.exists(Path(path, MANIFEST)):
                    self._connect()  # So that a cluster that is not there leaves no begun folder.
                self.folder = Folder(path, kind, outputs, records)
                self.callback(self.folder.close)
            on_failure.pop_all()

    def play(self, matchups: Sequence[Matchup]) -> list[MatchResult]:
        """The result that `match` would give for each matchup."""
        totals = zip(matchups, self.tally(matchups), strict=True)
        return [tally.result(seconds, self._settings(m)) for m, (tally, seconds) in totals]

    def tally(self, matchups: Sequence[Matchup]) -> list[tuple[Tally, float]]:
        """Each matchup's totals and seconds. Small ones share lanes, and equal ones play once."""
        tallies = {matchup.key: Tally() for matchup in matchups}
        seconds = dict.fromkeys(tallies, 0.0)

        def count(matchup: Matchup, chunk: Chunk | Saved) -> None:
            tallies[matchup.key].counts += chunk.counts
            seconds[matchup.key] += chunk.seconds

        self._collect(matchups, count, bool(self.folder and self.folder.store.records))
        return [(tallies[matchup.key], seconds[matchup.key]) for matchup in matchups]

    def records(self, matchups: Sequence[Matchup]) -> list[Games]:
        """Each matchup's games, in order."""
        parts: dict[Any, dict[int, Games]] = {matchup.key: {} for matchup in matchups}

        def keep(matchup: Matchup, chunk: Chunk | Saved) -> None:
            if isinstance(chunk, Chunk) and chunk.games and not self.folder:
                parts[matchup.key][chunk.segment.set_ups.start] = unpack(chunk.games)

        self._collect(matchups, keep, records=True)
        if self.folder:
            parts = {matchup.key: dict(self.folder.store.games(matchup)) for matchup in matchups}
        runs = (parts[matchup.key] for matchup in matchups)
        return [concatenate(run[first] for first in sorted(run)) for run in runs]

    def meanwhile(self, job: Callable[[], object]) -> None:
        """Runs a job on a spare thread, if there are several cores, for the programs it compiles.

        Compiling keeps one core busy, so it is best done while games fill the others. Jobs take
        turns, and those that have not begun when the study ends are dropped.
        """
        if self.hardware and self.hardware.workers > 1:
            self._spare.submit(job)

    def rehearse(self, matchups: Sequence[Matchup]) -> None:
        """Compiles, `meanwhile`, what a later round like this one will need. Nothing is kept."""
        if self.hardware:
            segments = [Segment(n, range(1)) for n in range(len(matchups))]
            alone = dataclasses.replace(self.hardware, workers=1)
            self.meanwhile(lambda: list(play_segments(matchups, segments, alone, None)))

    def _collect(
        self,
        matchups: Sequence[Matchup],
        take: Callable[[Matchup, Chunk | Saved], None],
        records: bool,
    ) -> None:
        """Passes on every chunk of some matchups: the saved ones, then those that it plays."""
        firsts: dict[Any, int] = {}
        for n, matchup in enumerate(matchups):
            firsts.setdefault(matchup.key, n)
        missing = []
        for n in firsts.values():
            saved = self.folder.store.saved(matchups[n]) if self.folder else []
            missing += [Segment(n, gap) for gap in _gaps(saved, matchups[n].pairs)]
            for chunk in saved:
                take(matchups[n], chunk)
        self.games += 2 * (sum(matchup.pairs for matchup in matchups) - count_pairs(missing))
        if missing:
            self._play(matchups, missing, take, records)

    def _play(
        self,
        matchups: Sequence[Matchup],
        segments: list[Segment],
        take: Callable[[Matchup, Chunk], None],
        records: bool,
    ) -> None:
        def report(games: int) -> None:
            if self.progress:
                self.progress(self.games + games)

        if self.folder:
            self.folder.check_open_to_games()
        if self.hardware:
            batches = play_chunks(matchups, segments, self.hardware, records, report)
        else:
            batches = cluster.play_chunks(matchups, segments, self._connect(), records, report)
        with contextlib.closing(batches):
            for chunks in batches:
                if self.folder:
                    self.folder.add(matchups, chunks)
                for chunk in chunks:
                    take(matchups[chunk.segment.matchup], chunk)
        self.games += 2 * count_pairs(segments)

    def _connect(self) -> Any:
        self._client = self.enter_context(cluster.connected(self._client))
        return self._client

    def _settings(self, matchup: Matchup) -> dict[str, Any]:
        settings = matchup.settings()
        if self.folder and self.folder.store.aliases:  # Nothing says that today's program played.
            return {name: x for name, x in settings.items() if not name.startswith("program_")}
        return settings


def _gaps(saved: list[Saved], pairs: int) -> list[range]:
    """The set-ups before, between and after some chunks."""
    starts, stops = [0, *(chunk.stop for chunk in saved)], [*(c.first for c in saved), pairs]
    return [gap for gap in map(range, starts, stops) if gap]
