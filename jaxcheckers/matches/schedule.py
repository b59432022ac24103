"""Plays any number of matchups on shared lanes. A match is the case of one."""

import bisect
import collections
import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jaxcheckers.matches import setup
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.policies import refuse_illegal_actions
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.games import Record
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.support.columns import take

Matchups = Sequence[Matchup] | Mapping[int, Matchup]


class Segment(NamedTuple):
    """A run of one matchup's set-ups."""

    matchup: int  # Its place in the list.
    set_ups: range


def play_segments(
    matchups: Matchups,
    segments: Iterable[Segment],
    hardware: Hardware,
    progress: workers.Progress | None,
    every: float | None = None,
) -> Iterator[tuple[list[tuple[Segment, Record]], float]]:
    """Plays some segments, two games for each set-up. Those that need one program share tables.

    Yields the records of each table in order or, with `every`, those of the pairs that have ended
    every so many seconds. With them comes the time that they took of the whole machine.
    """
    done = 0
    for group in by_program(matchups, segments):
        first = matchups[group[0].matchup]
        fitted = _fitted(hardware, first, 2 * count_pairs(group))
        task, batches = setup.task_for(first), _batches(matchups, group, fitted)
        report = workers.counting_from(done, progress)
        for outcome in workers.run(task, batches, fitted, report, every):
            yield list(_new_records(outcome)), outcome.seconds / fitted.workers
        done += 2 * count_pairs(group)


def _fitted(hardware: Hardware, matchup: Matchup, games: int) -> Hardware:
    """Searched games on a large board are long jobs, which go faster in fewer lanes."""
    if matchup.board > 8 and matchup.depth >= 3:
        hardware = dataclasses.replace(hardware, lanes=hardware.long_job_lanes)
    return hardware.for_jobs(games)


def by_program(matchups: Matchups, segments: Iterable[Segment]) -> list[list[Segment]]:
    """Sorts segments into those that can share a table."""
    groups = collections.defaultdict(list)
    for segment in segments:
        groups[setup.program_of(matchups[segment.matchup])].append(segment)
    return list(groups.values())


def count_pairs(segments: Iterable[Segment]) -> int:
    """The number of set-ups in some segments."""
    return sum(len(segment.set_ups) for segment in segments)


def cut(segments: Sequence[Segment], shares: Iterable[range]) -> Iterator[list[Segment]]:
    """Lays segments end to end, and gives the parts of them that fall in each share."""
    starts = list(itertools.accumulate((len(set_ups) for _, set_ups in segments), initial=0))

    def part(n: int, share: range) -> Segment:
        matchup, set_ups = segments[n]
        return Segment(matchup, set_ups[max(share.start - starts[n], 0) : share.stop - starts[n]])

    for share in shares:
        first, stop = bisect.bisect(starts, share.start) - 1, bisect.bisect_left(starts, share.stop)
        yield [part(n, share) for n in range(first, stop)]


def _batches(
    matchups: Matchups, group: list[Segment], hardware: Hardware
) -> Iterator[workers.Batch]:
    """Cuts segments that share a program into tables.

    Each is labelled with its segments, and with which of its pairs have yet to be passed on.
    """
    members = [matchups[number] for number, _ in group]
    families = any(side.network.family is not None for m in members for side in (m.a, m.b))

    def table_of(segments: list[Segment], make: Callable[..., Table]) -> Table:
        parts = [setup.set_ups_for(matchups[n], wanted, families) for n, wanted in segments]
        set_ups = parts[0] if len(group) == 1 else setup.joined(parts)
        return make(set_ups, members[0].rules, hardware)

    for segments in cut(group, hardware.shares(count_pairs(group), hardware.capacity // 2)):
        fill = functools.partial(table_of, segments, setup.fill)
        blank = functools.partial(table_of, segments, setup.blank)
        pairs = count_pairs(segments)
        yield workers.Batch(2 * pairs, fill, blank, label=(segments, np.ones(pairs, bool)))


def _new_records(outcome: workers.Outcome) -> Iterator[tuple[Segment, Record]]:
    """The runs of whole pairs that have ended since a table's last outcome."""
    segments, waiting = outcome.batch.label
    ready = waiting & outcome.finished[::2] & outcome.finished[1::2]
    edges = np.flatnonzero(np.diff(ready, prepend=False, append=False)).tolist()
    runs = list(map(range, edges[::2], edges[1::2]))
    # Games under way leave gaps at the end. Where few pairs lie between those, they can wait.
    longest = max(runs, key=len, default=range(0))
    if len(longest) > 0.9 * ready.sum() and not outcome.finished.all():
        runs = [longest]

    for run, parts in zip(runs, cut(segments, runs), strict=True):
        waiting[run.start : run.stop] = False
        first = 2 * run.start
        for part in parts:
            games = range(2 * part.set_ups.start, 2 * part.set_ups.stop)
            records = take(outcome.records, slice(first, first + len(games)))
            refuse_illegal_actions(records, games)
            yield part, records
            first += len(games)
