"""Works through a table of jobs on one device. A lane that finishes a job takes the next."""

import functools
import math
from typing import Any, NamedTuple, Protocol

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.runtime.table import Table
from jaxcheckers.support.bits import Word, select

_STEPS_PER_REFILL = 5  # What a refill costs.


class Task(Protocol):
    """One kind of job, as elementwise code for a single lane.

    It is a pytree, whose leaves, if it has any, are shared by all lanes. It may also have
    `between_strides(jobs, states)`, for work on all the lanes at once that is too dear for a step.
    """

    @property
    def stride(self) -> int:
        """The most steps between refills. More make fewer refills, but leave lanes idle longer."""

    def begin(self, job: Any) -> Any:
        """The state in which a row of the table starts."""

    def step(self, job: Any, state: Any) -> Any:
        """A little more of the work. It leaves a finished job's record as it is."""

    def report(self, job: Any, state: Any) -> tuple[Array, Any]:
        """Whether the job is finished and, for when it is, its record."""


class Pool(NamedTuple):
    """Work in progress on a table."""

    states: Any  # [lanes]
    rows: Word  # [lanes] Each lane's row of the table. A row past the last job is no job.
    free: Word  # [lanes] Whether the lane wants another job.
    started: Word  # The number of rows that have been handed out.
    finished: Word  # The number of jobs that are done.
    refills: Word  # The number of times that the lanes have been refilled.
    records: Any  # [capacity]


def open_pool(task: Task, table: Table, lanes: int) -> Pool:
    """A pool that has not begun."""
    state, record = _first_report.eval_shape(task, table)

    def zeros(types: Any, size: int) -> Any:
        return jax.tree.map(lambda leaf: np.zeros(size, leaf.dtype), types)

    rows, free, none = np.zeros(lanes, np.int32), np.ones(lanes, bool), np.int32(0)
    return Pool(zeros(state, lanes), rows, free, none, none, none, zeros(record, table.capacity))


def work(
    task: Task, table: Table, jobs: Array, refills: Array, pool: Pool, stride: Word = None
) -> Pool:
    """Goes on until the table's first `jobs` rows are finished, or for so many refills.

    A `stride` takes the place of the task's own. It is data, so a new one is no new program.
    """
    last = pool.refills + refills
    return lax.while_loop(
        lambda pool: (pool.refills < last) & (pool.finished < jobs),
        functools.partial(_turn, task, table, jobs, task.stride if stride is None else stride),
        pool,
    )


def best_stride(pool: Pool, stride: int) -> int:
    """The stride for more jobs like those that a pool has finished at this one.

    A job of n steps pays for n / stride refills, and leaves its lane idle for half a stride.
    """
    steps = int(pool.refills) * stride * len(pool.rows) / int(pool.finished)
    return 2 * math.ceil(math.sqrt(2 * _STEPS_PER_REFILL * steps) / 2)


def _turn(task: Task, table: Table, jobs: Array, stride: Word, pool: Pool) -> Pool:
    shared = kernels.Shared(task)
    queue = jnp.cumsum(pool.free, dtype=jnp.int32)
    rows = jnp.where(pool.free, pool.started + queue - 1, pool.rows)
    job, states = _refill(shared, pool.free, rows < jobs, table.take(rows), pool.states)

    states = kernels.repeat(functools.partial(_step, shared, job), stride, states)
    if hasattr(task, "between_strides"):
        states = task.between_strides(job, states)

    states, (done, record) = _report(shared, rows < jobs, job, states)
    records = jax.tree.map(
        lambda column, new: column.at[rows].set(new, mode="drop", unique_indices=True),
        pool.records,
        record,
    )
    free = done & (rows < jobs)
    finished = pool.finished + free.sum(dtype=jnp.int32)
    return Pool(states, rows, free, pool.started + queue[-1], finished, pool.refills + 1, records)


@kernels.fuse
def _refill(task: Task, free: Array, busy: Array, job: Any, state: Any) -> tuple[Any, Any]:
    job = _cleared_unless(busy, job)
    return job, select(free, task.begin(job), state)


@kernels.fuse
def _step(task: Task, job: Any, state: Any) -> Any:
    return task.step(job, state)


@kernels.fuse
def _report(task: Task, busy: Array, job: Any, state: Any) -> tuple[Any, tuple[Array, Any]]:
    return _cleared_unless(busy, state), task.report(job, state)


def _cleared_unless(busy: Array, words: Any) -> Any:
    """Has a kernel write out what it would only pass on, where XLA would copy it word by word."""
    return select(busy, words, jax.tree.map(jnp.zeros_like, words))


@jax.jit
def _first_report(task: Task, table: Table) -> tuple[Any, Any]:
    state = task.begin(table.blank)
    return state, task.report(table.blank, state)[1]
