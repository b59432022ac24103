"""Plays any number of matchups on shared lanes. A match is the case of one."""

import bisect
import collections
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import jax

from jaxcheckers.game.variants import traits
from jaxcheckers.matches import setup
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.policies import PlayPolicies, refuse_unfinished, with_policies
from jaxcheckers.networks.families import PLAIN
from jaxcheckers.runtime import workers
from jaxcheckers.runtime.games import PlayGames, Record
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.search import link_search
from jaxcheckers.search.agent import identity, seat
from jaxcheckers.search.alphabeta import Searcher
from jaxcheckers.support import rng

Matchups = Sequence[Matchup] | Mapping[int, Matchup]


class Segment(NamedTuple):
    """A run of one matchup's set-ups."""

    matchup: int  # Its place in the list.
    set_ups: range


def play_all(
    matchups: Sequence[Matchup], hardware: Hardware, progress: workers.Progress | None = None
) -> Iterator[tuple[Segment, Record]]:
    """Yields the records of every game, two for each set-up. Each matchup's come in order.

    Matchups that need the same program share their tables. `progress` is called with the number of
    games finished.
    """
    segments = [Segment(n, range(matchup.pairs)) for n, matchup in enumerate(matchups)]
    for group, report in in_turn(matchups, segments, progress):
        for table in play_group(matchups, group, hardware, report, hardware.capacity // 2):
            yield from table


def in_turn(
    matchups: Matchups, segments: Iterable[Segment], progress: workers.Progress | None
) -> Iterator[tuple[list[Segment], workers.Progress]]:
    """Each group of `by_program`, with a `progress` that counts on from the groups before it."""
    done = 0

    def report(games: int) -> None:
        if progress:
            progress(done + games)

    for group in by_program(matchups, segments):
        yield group, report
        done += 2 * count_pairs(group)


def by_program(matchups: Matchups, segments: Iterable[Segment]) -> list[list[Segment]]:
    """Sorts segments into those that can share a table."""
    groups = collections.defaultdict(list)
    for segment in segments:
        groups[_program_of(matchups[segment.matchup])].append(segment)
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


def task_for(matchup: Matchup) -> PlayGames | PlayPolicies:
    """The task that plays a matchup's games."""
    sides = matchup.a, matchup.b
    depths = [side.depth for side in sides]
    panel, _ = seat(depths, [side.evaluation for side in sides])
    searcher = Searcher(matchup.rules, max(depths), closed_form=panel.has_closed_form)
    has_link_actions = traits([side.variant for side in sides])[0].has_link_actions
    task = PlayGames(link_search.for_game(searcher, has_link_actions), panel)
    policies = [side.policy for side in sides]
    return PlayPolicies.of(task, policies) if any(p is not None for p in policies) else task


def order_for(matchup: Matchup, set_ups: range, families: bool = False) -> setup.SetUps:
    """Some of a matchup's set-ups. With `families`, every kind of network takes one shape."""
    sides = matchup.a, matchup.b
    _, agents = seat([side.depth for side in sides], [side.evaluation for side in sides])
    agents = with_policies(agents, [side.policy for side in sides])
    recipes = [side.network.recipes(set_ups) for side in sides]
    if families:
        recipes = [r._replace(family=PLAIN) if r.family is None else r for r in recipes]
    entrants = map(setup.Entrant, recipes, traits([side.variant for side in sides]), agents)
    return setup.SetUps(rng.key_from_seed(matchup.seed), setup.numbers(set_ups), *entrants)


def _program_of(matchup: Matchup) -> Any:
    sides = matchup.a, matchup.b
    variants = jax.tree.structure(traits([side.variant for side in sides]))
    evaluations = tuple(identity(side.evaluation) for side in sides)
    policies = tuple(id(side.policy) for side in sides)
    return matchup.rules, matchup.depth, variants, evaluations, policies


def play_group(
    matchups: Matchups,
    group: list[Segment],
    hardware: Hardware,
    progress: workers.Progress,
    most_pairs: int,
) -> Iterator[list[tuple[Segment, Record]]]:
    """Plays segments that share a program, and yields the records of each table in order."""
    members = [matchups[number] for number, _ in group]
    families = any(side.network.family is not None for m in members for side in (m.a, m.b))

    def table_of(segments: list[Segment], make: Callable[..., Table]) -> Table:
        orders = [order_for(matchups[n], set_ups, families) for n, set_ups in segments]
        order = orders[0] if len(group) == 1 else setup.joined(orders)
        return make(order, members[0].rules, hardware)

    def batch(segments: list[Segment]) -> workers.Batch:
        return workers.Batch(
            2 * count_pairs(segments),
            fill=lambda: table_of(segments, setup.fill),
            blank=lambda: table_of(segments[:1], setup.blank),
        )

    shares = hardware.shares(count_pairs(group), most_pairs)
    ahead, behind = itertools.tee(cut(group, shares))
    task = task_for(members[0])
    results = workers.run(task, map(batch, ahead), hardware, progress)
    for records, segments in zip(results, behind, strict=True):
        table, first = [], 0
        for segment in segments:
            rows = slice(first, first + 2 * len(segment.set_ups))
            record = jax.tree.map(operator.itemgetter(rows), records)
            if isinstance(task, PlayPolicies):
                refuse_unfinished(record, 2 * segment.set_ups.start)
            table.append((segment, record))
            first = rows.stop
        yield table
