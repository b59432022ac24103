"""Runs batches of jobs on every core or device, one thread and one pool for each.

XLA's own thread pool only slows kernels as small as ours, so each core gets a batch to itself.
"""

import collections
import itertools
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxcheckers.compiler.programs import program
from jaxcheckers.runtime import lanes, tails
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.search import faults
from jaxcheckers.support.columns import concatenate, take

# A device comes back to the host this often, for progress and Ctrl-C: ten times a second on a CPU.
_STEPS_PER_CALL = 16384
_SECONDS_PER_REPORT = 0.1
# A worker that has waited this long for another's set-up takes it to be compiling.
_PATIENCE_SECONDS = 0.02

Progress = Callable[[int], None]


class Batch(NamedTuple):
    """Jobs for one pool. The table is filled when, and on the device where, it is needed."""

    jobs: int
    fill: Callable[[], Table]
    blank: Callable[[], Table] | None = None  # If `fill` compiles: a table of the same shape.
    carry: Any = None  # What each lane starts with, for a task that has a carry.
    label: Any = None  # For the caller's own use.


class Outcome(NamedTuple):
    """What came of a batch, as NumPy columns."""

    batch: Batch
    finished: np.ndarray  # bool[jobs] The jobs whose records are ready.
    seconds: float  # The worker's time since the batch's last outcome, or since it began.
    records: Any  # [jobs]
    carry: Any  # [lanes]
    log: Any  # If the task keeps one: each entry's row, and the entries, in the order of time.


def counting_from(done: int, progress: Progress | None) -> Progress | None:
    """A `progress` for work that follows so many finished jobs."""
    return progress and (lambda jobs: progress(done + jobs))


def run(
    task: lanes.Task,
    batches: Iterable[Batch],
    hardware: Hardware,
    progress: Progress | None = None,
    every: float | None = None,
) -> Iterator[Outcome]:
    """Yields each batch's outcome, in order, with only a few batches in memory.

    Args:
        task: What to do with each job.
        batches: The jobs.
        hardware: Where to do them.
        progress: Called on this thread with the number of jobs finished so far.
        every: If given, a batch under way also gives its outcome so far every so many seconds,
            and no batch's outcome waits for those before it.
    """
    workers = _Workers(task, hardware, every)
    executor = futures.ThreadPoolExecutor(hardware.workers, "jaxcheckers")
    submitted = (executor.submit(workers.work_through, batch) for batch in batches)
    try:
        pending = collections.deque(itertools.islice(submitted, 2 * hardware.workers))
        while pending:
            done = futures.wait([pending[0]], _SECONDS_PER_REPORT).done
            while not workers.news.empty():
                yield workers.news.get()
            if done:
                pending.extend(itertools.islice(submitted, 1))
                outcome = pending.popleft().result()
                if every is None:
                    yield outcome
            if progress:
                progress(workers.finished)
    finally:
        workers.stop.set()
        executor.shutdown(wait=False, cancel_futures=True)


def run_columns(
    task: lanes.Task, jobs: Any, hardware: Hardware, progress: Progress | None = None
) -> Any:
    """The records of at least one job, where jobs and records are pytrees of NumPy columns."""
    total = max(np.size(leaf) for leaf in jax.tree.leaves(jobs))
    hardware = hardware.for_jobs(total)

    def batch(rows: range) -> Batch:
        part = take(jobs, slice(rows.start, rows.stop))
        return Batch(len(rows), lambda: jax.device_put(Table.of(part).padded(hardware.capacity)))

    parts = run(task, map(batch, hardware.shares(total, hardware.capacity)), hardware, progress)
    return concatenate(part.records for part in parts)


class _Workers:
    """What the threads of one run share."""

    def __init__(self, task: lanes.Task, hardware: Hardware, every: float | None) -> None:
        self.task, self.hardware, self.every = task, hardware, every
        self.news: queue.SimpleQueue[Outcome] = queue.SimpleQueue()  # Used with `every`.
        self.finished = 0
        self.stop = threading.Event()
        self._on_cpu, self._stride = hardware.platform == "cpu", task.stride
        self._lanes = hardware.lanes_for(task.stride)
        # A GPU's step takes as long with a few lanes as with thousands, and a log has no tail.
        narrows = (
            self._on_cpu and self._lanes > 2 * tails.LANES and not getattr(task, "keeps_log", False)
        )
        self._tail = tails.LANES if narrows else 0
        self._blank: Table | None = None
        self._new_pools: dict[Any, lanes.Pool] = {}  # For each device.
        self._counting = threading.Lock()
        # JAX returns from a call once it has compiled and queued the work. So these locks keep two
        # threads from compiling the same program, and do not keep them from working at once.
        self._tracing, self._filling, self._starting = (threading.Lock() for _ in range(3))
        self._devices: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for device in itertools.islice(itertools.cycle(hardware.devices), hardware.workers):
            self._devices.put(device)

    def work_through(self, batch: Batch) -> Outcome:
        device = self._devices.get()
        try:
            with jax.default_device(device):
                return self._outcome(batch)
        finally:
            self._devices.put(device)

    def _outcome(self, batch: Batch) -> Outcome:
        since, counted, logs = time.perf_counter(), 0, []
        table, stride = self._fill(batch), self._stride
        pool, log = self._start(table, batch.jobs, stride, batch.carry)
        while True:
            finished = int(pool.finished)
            faults.check(pool.states)
            with self._counting:
                self.finished += finished - counted
            logs.append(log and _wanted_entries(log))
            counted, seconds = finished, time.perf_counter() - since
            if self.every is not None and (seconds >= self.every or finished == batch.jobs):
                self.news.put(_so_far(batch, seconds, pool, logs))
                since += seconds
            if finished == batch.jobs:
                break
            if finished < batch.jobs - self._tail:
                pool, log = self._work(table, batch.jobs, stride, pool, self._tail)
            else:
                pool = self._work_on_tail(table, batch.jobs, stride, pool)
        if self._on_cpu:
            self._stride = min(lanes.best_stride(pool, stride, self._lanes), self.task.stride)
        return _so_far(batch, seconds, pool, logs)

    def _work_on_tail(self, table: Table, jobs: int, stride: int, pool: lanes.Pool) -> lanes.Pool:
        account, began = tails.account(self.task, table), time.perf_counter()
        if account.narrowing_pays and len(pool.rows) > self._tail:
            narrow = lanes.narrowed(pool, jobs, self._tail)
            with self._starting:
                return self._work(table, jobs, stride, narrow)[0]
        pool = self._work(table, jobs, stride, pool)[0]
        pool.finished.block_until_ready()
        account.in_tails += time.perf_counter() - began
        return pool

    def _fill(self, batch: Batch) -> Table:
        """The batch's table. While one worker compiles the set-up, the next compiles the work.

        It does so by starting on a blank table, which would be too large to send to an accelerator.
        """
        with self._tracing:
            if self._on_cpu and batch.blank and self._blank is None:
                self._blank = batch.blank()
        if not self._filling.acquire(timeout=_PATIENCE_SECONDS):
            if self._blank is not None and not self._new_pools:
                self._start(self._blank, 0, self._stride, batch.carry)
            self._filling.acquire()
        try:
            self._end_if_stopped()
            return batch.fill()
        finally:
            self._filling.release()

    def _start(self, table: Table, jobs: int, stride: int, carry: Any) -> tuple[lanes.Pool, Any]:
        with self._starting:
            account, began = tails.account(self.task, table), time.perf_counter()
            if (device := jax.default_device.value) not in self._new_pools:
                pool = lanes.open_pool(self.task, table, self._lanes)
                self._new_pools[device] = pool if self._on_cpu else jax.device_put(pool)
            begun = self._work(
                table, jobs, stride, self._new_pools[device]._replace(carry=carry), self._tail
            )
            account.compiling = max(account.compiling, time.perf_counter() - began)
            return begun

    def _work(
        self, table: Table, jobs: int, stride: int, pool: lanes.Pool, leave: int = 0
    ) -> tuple[lanes.Pool, Any]:
        self._end_if_stopped()
        work = program(lanes.work, self.hardware.platform)
        counts = np.int32(jobs), np.int32(_STEPS_PER_CALL // stride)
        # An accelerator would ask the host after every step of a loop whose length is data.
        own_stride = np.int32(stride) if self._on_cpu else None
        after, log = work(self.task, table, *counts, pool, own_stride, np.int32(leave))
        return after._replace(
            carry=jax.tree.unflatten(jax.tree.structure(pool.carry), after.carry)
        ), log

    def _end_if_stopped(self) -> None:
        if self.stop.is_set():
            raise futures.CancelledError


def _so_far(batch: Batch, seconds: float, pool: lanes.Pool, logs: list[Any]) -> Outcome:
    pool = jax.device_get(pool._replace(states=None))
    finished, records = lanes.finished_rows(pool, batch.jobs), take(pool.records, slice(batch.jobs))
    return Outcome(batch, finished, seconds, records, pool.carry, concatenate(logs))


def _wanted_entries(log: lanes.Log) -> tuple[np.ndarray, Any]:
    wanted, entries, rows = jax.device_get(log)
    columns = jax.tree.map(np.ravel, (np.broadcast_to(rows, wanted.shape), entries))
    return take(columns, np.flatnonzero(wanted))
