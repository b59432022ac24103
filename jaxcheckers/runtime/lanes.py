"""Works through a table of jobs on one device. A lane that finishes a job takes the next."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxcheckers.compiler import kernels
from jaxcheckers.runtime.table import Table
from jaxcheckers.support.bits import Word, select
from jaxcheckers.support.columns import take

T = TypeVar("T")

_STEPS_PER_REFILL = 5  # A refill takes as long as this many steps.
_REFILLS_PER_LOG = 24


class Task(Protocol):
    """One kind of job, as elementwise code for a single lane.

    It is a pytree, whose leaves, if it has any, are shared by all lanes. A task that does more than
    repeat its `step` has some of these too, which see all the lanes at once:

    - `run_stride(stride, jobs, states, carry)` does the work between two refills, and returns the
      new states, the new carry, and a `Log` or None.
    - `keeps_log` is true if it returns a `Log`.
    - `assign(carry, jobs)` gives each lane's row, and whether that row is a job. Without it, a free
      lane takes the first row that no lane has taken.
    """

    @property
    def stride(self) -> int:
        """The most steps between refills. More make fewer refills, but leave lanes idle longer."""

    def begin(self, job: Any) -> Any:
        """The state in which a row of the table starts."""

    def report(self, job: Any, state: Any) -> tuple[Array, Any]:
        """Whether the job is finished and, for when it is, its record."""


class Log(NamedTuple):
    """What jobs tell the host while they are under way. Each leaf is `[moments, lanes]`."""

    wanted: Word  # Bool: the lane has an entry at this moment.
    entries: Any
    rows: Word = None  # The job that each entry is from. The pool fills it in.


class Pool(NamedTuple):
    """Work in progress on a table."""

    states: Any  # [lanes]
    carry: Any  # [lanes] What a lane keeps from one job to the next, such as a learner's weights.
    rows: Word  # [lanes] Each lane's row of the table. A row past the last job is no job.
    free: Word  # [lanes] Whether the lane wants another job.
    started: Word  # The number of rows that have been handed out.
    finished: Word  # The number of jobs that are done.
    refills: Word  # The number of times that the lanes have been refilled.
    records: Any  # [capacity]


def in_lanes(function: Callable[..., T]) -> Callable[..., T]:
    """Fuses `function(task, *values)` and maps it over the lanes, which all share the task.

    Unlike in `kernels.fuse`, one lane's value may be an array.
    """
    fused = kernels.fuse(function)

    def mapped(task: Any, *values: Any, **options: Any) -> T:
        return jax.vmap(lambda *own: fused(*map(kernels.Shared, (task, *own)), **options))(*values)

    return mapped


def open_pool(task: Task, table: Table, lanes: int) -> Pool:
    """A pool that has not begun."""
    state, record = _first_report.eval_shape(task, table)

    def zeros(types: Any, size: int) -> Any:
        return jax.tree.map(lambda leaf: np.zeros(size, leaf.dtype), types)

    states, records = zeros(state, lanes), zeros(record, table.capacity)
    rows, free, none = np.zeros(lanes, np.int32), np.ones(lanes, bool), np.int32(0)
    return Pool(states, None, rows, free, none, none, none, records)


def work(
    task: Task,
    table: Table,
    jobs: Array,
    refills: Array,
    pool: Pool,
    stride: Word = None,
    leave: Word = 0,
) -> tuple[Pool, Log | None]:
    """Works on the table's first `jobs` rows for so many refills, or until `leave` are unfinished.

    A task that keeps a log gets a fixed number of refills instead, since its log has a fixed size.
    A `stride` takes the place of the task's own. It is data, so a new one is no new program.

    The carry comes back as its leaves, because a stored trace cannot return Optax's types.
    """
    turn = functools.partial(_turn, task, table, jobs, task.stride if stride is None else stride)
    if getattr(task, "keeps_log", False):
        pool, log = lax.scan(lambda pool, _: turn(pool), pool, length=_REFILLS_PER_LOG)
        return pool._replace(carry=tuple(jax.tree.leaves(pool.carry))), log

    last = pool.refills + refills
    pool = lax.while_loop(
        lambda pool: (pool.refills < last) & (pool.finished < jobs - leave),
        lambda pool: turn(pool)[0],
        pool,
    )
    return pool._replace(carry=()), None


def take_steps(task: Any, stride: Word, jobs: Any, states: Any) -> Any:
    """Repeats the task's `step(job, state)`, which must leave a finished job's record as it is."""
    return kernels.repeat(functools.partial(_step, task, jobs), stride, states)


def finished_rows(pool: Pool, jobs: int) -> np.ndarray:
    """Whether each job is finished: it has been handed out, and no lane is still working on it."""
    rows, free = np.asarray(pool.rows), np.asarray(pool.free)
    finished = np.arange(jobs) < int(pool.started)
    finished[rows[~free & (rows < jobs)]] = False
    return finished


def narrowed(pool: Pool, jobs: int, lanes: int) -> Pool:
    """The pool with only so many lanes, among which are all that are still working."""
    states, rows, free = jax.device_get((pool.states, pool.rows, pool.free))
    kept = np.argsort(free | (rows >= jobs), kind="stable")[:lanes]
    return pool._replace(states=take(states, kept), rows=rows[kept], free=free[kept])


def best_stride(pool: Pool, stride: int, lanes: int) -> int:
    """The stride for more jobs like those that a pool of so many lanes has finished at this one.

    A job of n steps pays for n / stride refills, and leaves its lane idle for half a stride on
    average. The sum of the two is least where the stride is sqrt(2 x a refill's cost x n).
    """
    steps = (int(pool.refills) * lanes / int(pool.finished) - 1 / 2) * stride
    return 2 * math.ceil(math.sqrt(2 * _STEPS_PER_REFILL * steps) / 2)


def _turn(task: Any, table: Table, jobs: Array, stride: Word, pool: Pool) -> tuple[Pool, Any]:
    """Gives the free lanes new jobs, works for one stride, and writes down the records."""
    queue = jnp.cumsum(pool.free, dtype=jnp.int32)
    rows = jnp.where(pool.free, pool.started + queue - 1, pool.rows)
    rows, busy = task.assign(pool.carry, jobs) if hasattr(task, "assign") else (rows, rows < jobs)
    job, states = _refill(task, pool.free, busy, table.take(rows), pool.states)

    if hasattr(task, "run_stride"):
        states, carry, log = task.run_stride(stride, job, states, pool.carry)
    else:
        states, carry, log = take_steps(task, stride, job, states), None, None
    if log is not None:
        log = Log(log.wanted & busy[None], log.entries, rows[None])

    states, (done, record) = _report(task, busy, job, states)
    records = jax.tree.map(
        lambda column, new: column.at[rows].set(new, mode="drop", unique_indices=True),
        pool.records,
        record,
    )
    free = done & busy
    started, finished = pool.started + queue[-1], pool.finished + free.sum(dtype=jnp.int32)
    return Pool(
        states, kernels.rewritten(carry), rows, free, started, finished, pool.refills + 1, records
    ), log


@in_lanes
def _refill(task: Task, free: Array, busy: Array, job: Any, state: Any) -> tuple[Any, Any]:
    job = _cleared_unless(busy, job)
    return job, select(free, task.begin(job), state)


@in_lanes
def _step(task: Any, job: Any, state: Any) -> Any:
    return task.step(job, state)


@in_lanes
def _report(task: Task, busy: Array, job: Any, state: Any) -> tuple[Any, tuple[Array, Any]]:
    return _cleared_unless(busy, state), task.report(job, state)


def _cleared_unless(busy: Array, words: Any) -> Any:
    """Zeroes an idle lane, only so that the kernel writes every word.

    XLA would copy each word that a kernel merely passes on, in a loop of its own, which is slower.
    """
    return select(busy, words, jax.tree.map(jnp.zeros_like, words))


@jax.jit
def _first_report(task: Task, table: Table) -> tuple[Any, Any]:
    state = task.begin(table.blank)
    return state, task.report(table.blank, state)[1]
