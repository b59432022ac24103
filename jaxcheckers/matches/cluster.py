"""Playing segments on a Dask cluster. Workers need the package, but none of the user's files."""

import collections
import contextlib
import itertools
import logging
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

import jaxcheckers
from jaxcheckers.matches import chunks, schedule
from jaxcheckers.matches.chunks import Chunk
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.schedule import Matchups, Segment
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.workers import Progress
from jaxcheckers.support.errors import InputError, shown

# Set-ups in a task, at each depth from 0: about a second of one core, up to depth 3. A task is
# saved only when it ends, so deeper ones shrink, down to one game for each lane.
_MOST_PAIRS = tuple(1 << bits for bits in (18, 17, 15, 13, 12, 11, 9, 8, 6))
_FEWEST_PAIRS = 512
_ACCELERATOR_SCALE = 128  # Tasks are so many times as large once one has come back from a GPU.
_TASKS_PER_THREAD = 4
_SECONDS_TO_CONNECT = 10
_SECONDS_TO_FIRST_WARNING, _SECONDS_BETWEEN_WARNINGS = 10.0, 600.0

_tasks_on: collections.Counter[Any] = collections.Counter()  # Each device of a worker's process.
_choosing = threading.Lock()


def play_chunks(
    matchups: Sequence[Matchup],
    segments: Sequence[Segment],
    client: Any,
    records: bool,
    progress: Progress,
) -> Generator[list[Chunk], None, None]:
    """Yields the chunks of each task as it ends. Dask gives a lost worker's tasks to another."""
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def submit(task: list[Segment]) -> Any:
        needed = {number: matchups[number] for number, _ in task}
        future = client.submit(_Job(needed, task, records).play, pure=False)
        future.add_done_callback(ended.put)
        return future

    threads, scale = _counting_threads(client), 1
    tasks, done = _tasks(matchups, segments, next(threads), lambda: scale), 0
    running: set[Any] = set()
    try:
        while True:
            room = max(_TASKS_PER_THREAD * next(threads) - len(running), 0)
            running.update(map(submit, itertools.islice(tasks, room)))
            if not running:
                return
            try:
                running.remove(future := ended.get(timeout=1))
            except queue.Empty:
                continue  # Workers may have joined.
            yield (finished := future.result())
            scale = 1 if finished[0].device == "cpu" else _ACCELERATOR_SCALE
            done += 2 * schedule.count_pairs(chunk.segment for chunk in finished)
            progress(done)
    finally:
        for future in running:
            future.release()


@contextlib.contextmanager
def connected(client: Any) -> Iterator[Any]:
    """A client for a scheduler's address, or the one given. Its failures are `InputError`s."""
    try:
        import distributed
    except ImportError:
        raise InputError("a cluster needs Dask: pip install 'jaxcheckers[dask]'") from None
    with contextlib.ExitStack() as stack:
        if not isinstance(client, distributed.Client):
            if not client:  # Dask would start a cluster of its own.
                raise InputError("the scheduler's address is empty: write it like tcp://HOST:8786")
            try:
                client = distributed.Client(
                    client, timeout=_SECONDS_TO_CONNECT, set_as_default=False
                )
            except (OSError, ValueError, TypeError):
                raise InputError(
                    f"no Dask scheduler answers at {shown(client)}: check that it is running, and"
                    " write its address like tcp://HOST:8786"
                ) from None
            stack.enter_context(client)
        lost = OSError, distributed.KilledWorker, distributed.CancelledError
        try:
            yield client
        except (*lost, distributed.client.ClosedClientError) as error:
            raise InputError(
                f"the cluster failed ({shown(error, 120)}): put it right, then run again to resume"
            ) from None


def _counting_threads(client: Any) -> Iterator[int]:
    """The threads to plan for, each time it is asked. While there are none, it warns now and then.

    It does not give up, since a batch system can keep workers in its queue for days.
    """
    last_seen, patience = time.monotonic(), _SECONDS_TO_FIRST_WARNING
    while True:
        if threads := sum(client.nthreads().values()):
            last_seen, patience = time.monotonic(), _SECONDS_TO_FIRST_WARNING
        elif (waited := time.monotonic() - last_seen) >= patience:
            logging.getLogger(__name__).warning(
                "The cluster has had no workers for %.0f s. Start one, or stop with Ctrl-C.", waited
            )
            patience = waited + _SECONDS_BETWEEN_WARNINGS
        yield max(threads, 2)


def _tasks(
    matchups: Sequence[Matchup], segments: Sequence[Segment], threads: int, scale: Callable[[], int]
) -> Iterator[list[Segment]]:
    fair_share = schedule.count_pairs(segments) // (_TASKS_PER_THREAD * threads)

    def shares(total: int, most: int) -> Iterator[range]:
        start = 0
        while start < total:
            size = min(max(fair_share, _FEWEST_PAIRS * scale()), most * scale())
            yield range(start, start := min(start + size, total))

    for group in schedule.by_program(matchups, segments):
        depth = min(matchups[group[0].matchup].depth, len(_MOST_PAIRS) - 1)
        yield from schedule.cut(group, shares(schedule.count_pairs(group), _MOST_PAIRS[depth]))


@contextlib.contextmanager
def _least_busy_device() -> Iterator[Any]:
    """Spreads the threads of a worker over its GPUs."""
    with _choosing:
        device = min(Hardware.choose().devices, key=_tasks_on.__getitem__)
        _tasks_on[device] += 1
    try:
        yield device
    finally:
        with _choosing:
            _tasks_on[device] -= 1


class _Job:
    """One task. It is an object so that Dask passes its contents on without looking inside."""

    def __init__(self, matchups: Matchups, segments: list[Segment], records: bool) -> None:
        self.matchups, self.segments, self.records = matchups, segments, records
        self.version = jaxcheckers.__version__

    def play(self) -> list[Chunk]:
        """Plays on one thread, since Dask gives each of a worker's threads a task of its own."""
        if self.version != jaxcheckers.__version__:
            raise InputError(
                f"a worker has jaxcheckers {jaxcheckers.__version__}: install {self.version} there"
            )
        with _least_busy_device() as device:
            hardware = Hardware.choose([device], workers=1)
            tables = chunks.play_chunks(self.matchups, self.segments, hardware, self.records)
            return list(itertools.chain.from_iterable(tables))
