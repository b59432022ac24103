"""Plays a table of lessons on one device, with a listener that hears every turn and result.

The pool in `runtime.lanes` cannot do this: it hears of a job only when the job is over.
"""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import jax
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels, programs
from jaxcheckers.learning.lesson import Lesson, Play, Policy
from jaxcheckers.learning.targets import Turn
from jaxcheckers.runtime.games import Game
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.support.bits import Word, select

T = TypeVar("T")

_HEARINGS_PER_REFILL = 24
_REFILLS_PER_CALL = 24
_SECONDS_PER_REPORT = 0.1


class Listener(Protocol):
    """What learns from the lanes, or takes notes of them. It is a pytree."""

    @property
    def policy(self) -> Policy:
        """One for all the lanes or, if `epsilon` is an array, one for each."""

    def assign(self, free: Array, rows: Array) -> tuple[Self, Array, Array]:
        """Gives each free lane its next row, and says which lanes' rows are games to be played."""

    def hear(self, lesson: Lesson, turn: Turn, fresh: Array) -> tuple[Self, Any]:
        """Takes in the turns that are fresh, and returns notes for the host."""

    def conclude(self, score: Array, ended: Array) -> tuple[Self, Any]:
        """Takes in the scores of the games that have ended, and returns notes for the host."""


class Notes(NamedTuple):
    """What happened in some refills. Each leaf is `[refills, lanes]`, but for `turns`."""

    rows: Any
    ended: Any
    score: Any
    turns: Any  # [refills, hearings, lanes] From `hear`.
    endings: Any  # From `conclude`.


class _Room(NamedTuple):
    listener: Any
    plays: Play
    rows: Word
    free: Word


class Classroom:
    """Runs listeners on every worker, and counts the games."""

    def __init__(self, hardware: Hardware, progress: Callable[[int], None] | None) -> None:
        self.hardware, self.progress = hardware, progress
        self.finished = 0
        self._stop = threading.Event()
        self._counting, self._compiling = threading.Lock(), threading.Lock()

    def each(self, work: Callable[[Any], T], shares: Sequence[Any]) -> list[T]:
        """Does `work` on each share, in threads. An error or Ctrl-C stops them all."""

        def on_device(share: Any, device: Any) -> T:
            with jax.default_device(device):
                return work(share)

        executor = futures.ThreadPoolExecutor(self.hardware.workers, "jaxcheckers")
        devices = itertools.cycle(self.hardware.devices)
        tasks = [executor.submit(on_device, share, next(devices)) for share in shares]
        try:
            pending = set(tasks)
            while pending:
                done, pending = futures.wait(pending, _SECONDS_PER_REPORT)
                for task in done:
                    task.result()
                if self.progress:
                    self.progress(self.finished)
            return [task.result() for task in tasks]
        except BaseException:
            self._stop.set()
            raise
        finally:
            executor.shutdown(wait=False, cancel_futures=True)

    def play(
        self, lesson: Lesson, table: Table, games: int, listener: T, rows: np.ndarray
    ) -> Iterator[tuple[T, Notes]]:
        """Yields the listener and its notes until so many games have ended.

        `rows` has one entry for each lane, and is passed to the listener's first `assign`.
        """
        program = programs.program(_work, self.hardware.platform)

        def work(room: _Room) -> tuple[_Room, Notes]:
            leaves, notes = program(lesson, table, room)
            return jax.tree.unflatten(jax.tree.structure(room), leaves), notes

        with self._compiling:  # Calls return before their work is done, so this only stops repeats.
            types = _first_play.eval_shape(lesson, listener, table, rows)
            plays = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), types)
            room, notes = work(_Room(listener, plays, rows, np.ones(len(rows), bool)))
        while not self._stop.is_set():
            notes = jax.tree.map(np.asarray, notes)
            ended = int(notes.ended.sum())
            with self._counting:
                self.finished += ended
            yield room.listener, notes
            if (games := games - ended) == 0:
                return
            room, notes = work(room)
        raise futures.CancelledError


def lanes_for(jobs: int, hardware: Hardware) -> int:
    """Room for some jobs: an odd number of cache lines, as `Hardware` explains."""
    return min(16 * (-(-jobs // 16) | 1), hardware.lanes)


def in_lanes(function: Callable[..., T], *axes: Any) -> Callable[..., T]:
    """Like `kernels.fuse`, but a lane's values may be arrays. `axes` are those of `jax.vmap`."""
    fused = kernels.fuse(function)
    return jax.vmap(lambda *args: fused(*map(kernels.Shared, args)), axes)


def _work(lesson: Lesson, table: Table, room: _Room) -> tuple[tuple[Array, ...], Notes]:
    room, notes = lax.scan(lambda r, _: _refill(lesson, table, r), room, None, _REFILLS_PER_CALL)
    return tuple(jax.tree.leaves(room)), notes


def _refill(lesson: Lesson, table: Table, room: _Room) -> tuple[_Room, Notes]:
    """Gives the free lanes new games, and takes all the games a little further."""
    listener, rows, busy = room.listener.assign(room.free, room.rows)
    game, axes = table.take(rows), _axes(listener.policy)
    plays = in_lanes(_begin, *axes, 0)(lesson, listener.policy, game, room.plays, room.free)
    step, move = in_lanes(Lesson.step, *axes), in_lanes(Lesson.move, *axes)

    def hearing(state: tuple[Listener, Play], _: None) -> tuple[tuple[Listener, Play], Any]:
        listener, plays = state

        def once(search: Any) -> Any:
            return step(lesson, listener.policy, game, plays._replace(search=search))

        search = kernels.repeat(once, lesson.stride, plays.search)
        plays, turn, fresh = move(lesson, listener.policy, game, plays._replace(search=search))
        listener, notes = listener.hear(lesson, turn, fresh & busy)
        return (listener, plays), notes

    (listener, plays), turns = lax.scan(hearing, (listener, plays), None, _HEARINGS_PER_REFILL)
    over, score = in_lanes(Lesson.outcome, None, 0, 0)(lesson, game, plays)
    ended = over & busy
    listener, endings = listener.conclude(score, ended)
    return _Room(listener, plays, rows, ended), Notes(rows, ended, score, turns, endings)


def _axes(policy: Policy) -> tuple[Any, ...]:
    """The lanes' axis in a lesson, a policy, a game and a play."""
    return None, 0 if np.ndim(policy.epsilon) else None, 0, 0


def _begin(lesson: Lesson, policy: Policy, game: Game, play: Play, free: Array) -> Play:
    return select(free, lesson.begin(policy, game), play)


@jax.jit
def _first_play(lesson: Lesson, listener: Listener, table: Table, rows: Array) -> Play:
    begin = jax.vmap(Lesson.begin, _axes(listener.policy)[:3])
    return begin(lesson, listener.policy, table.take(rows))
