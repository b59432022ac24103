"""How work is spread over the machine. None of it changes a result."""

import contextlib
import dataclasses
import itertools
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import jax

from jaxcheckers.support.errors import InputError, shown, whole_number

# For most jobs, and for long ones. On a CPU each is an odd number of cache lines: with a power of
# two, a lane's words all compete for one cache set, and the search runs at under half its speed.
_CPU_LANES = 240, 112
_ACCELERATOR_LANES = 1 << 15, 1 << 15
_ACCELERATOR_TABLES = 1 << 15, 1 << 19, 1 << 23  # In rows. Each is a program of its own.
_FEWEST_LEARNING_LANES = 1024
_LONG_STRIDE = 512

# A table is drained before the next begins, which costs a few games' time in every lane.
_JOBS_PER_LANE = 256
_MAX_CAPACITY = 1 << 23

_ROOT = Path("/")  # Of the files in which Linux shows CPU quotas.


@dataclasses.dataclass(frozen=True)
class Hardware:
    """Devices, the threads that drive them, and the lanes of each thread."""

    devices: tuple[Any, ...]
    workers: int
    lanes: int
    long_job_lanes: int
    fits_jobs: bool = False  # Whether `for_jobs` may make the lanes and the tables smaller.
    jobs_per_lane: int = _JOBS_PER_LANE

    @classmethod
    def choose(
        cls,
        devices: Sequence[Any] | None = None,
        workers: int | None = None,
        lanes: int | None = None,
    ) -> "Hardware":
        """Fills in what is not given: all local devices, and a worker a core or two a GPU."""
        given = _default_devices() if devices is None else devices
        devices = tuple(given) if isinstance(given, Iterable) else (given,)
        if not devices or not all(isinstance(device, jax.Device) for device in devices):
            raise InputError(f"devices is a list such as jax.devices('cpu'), not {shown(given)}")
        on_cpu = devices[0].platform == "cpu"
        if workers is None:
            workers = _cores() if on_cpu else 2 * len(devices)
        workers = whole_number("workers", workers, 1, 4096)
        if lanes is None:
            usual, long = _CPU_LANES if on_cpu else _ACCELERATOR_LANES
            return cls(devices, workers, usual, long, fits_jobs=not on_cpu)
        lanes = whole_number("lanes", lanes, 1, 1 << 22)
        return cls(devices, workers, lanes, lanes)

    def for_jobs(self, jobs: int) -> "Hardware":
        """The hardware with lanes and tables that suit so many jobs.

        An accelerator gets the smallest table with which each worker needs only one. A CPU's table
        is small, and always has one size.
        """
        if not self.fits_jobs:
            return self
        *smaller, largest = _ACCELERATOR_TABLES
        rows = next((rows for rows in smaller if jobs <= rows * self.workers), largest)
        # A device's workers take turns, so a second one would only add its own table's tail.
        workers = min(self.workers, max(len(self.devices), -(-jobs // rows)))
        lanes = min(rows // 2, self.lanes)
        return type(self)(self.devices, workers, lanes, lanes, jobs_per_lane=rows // lanes)

    def for_learning(self, learners: int) -> "Hardware":
        """The hardware for so many learners, whose turns or weights all come back to the host."""
        if not self.fits_jobs:
            return self
        lanes = min(max(learners, _FEWEST_LEARNING_LANES), self.lanes)
        return Hardware(self.devices, len(self.devices), lanes, lanes)

    def lanes_for(self, stride: int) -> int:
        """The lanes of one pool. Long jobs are few, and would leave many lanes idle at the end."""
        return self.long_job_lanes if stride >= _LONG_STRIDE else self.lanes

    @property
    def platform(self) -> str:
        """JAX's name for the kind of device."""
        return str(self.devices[0].platform)

    @property
    def capacity(self) -> int:
        """The rows of one table: an even multiple of the lanes."""
        return self.lanes * min(self.jobs_per_lane, _MAX_CAPACITY // self.lanes & ~1)

    def shares(self, total: int, most: int) -> Iterator[range]:
        """Cuts `range(total)` into equal parts of at most `most`, as many for every worker."""
        parts = min(total, -(-total // (most * self.workers)) * self.workers)
        cuts = (total * part // max(parts, 1) for part in range(parts + 1))
        return itertools.starmap(range, itertools.pairwise(cuts))


def _default_devices() -> list[Any]:
    """One CPU device serves every core, and each further device would compile its own copy."""
    devices = jax.local_devices()
    return devices[:1] if devices[0].platform == "cpu" else devices


def _cores() -> int:
    """The cores that this process may run on, or fewer if a container's CPU quota allows fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _cpu_quotas())])


def _cpu_quotas() -> Iterator[float]:
    """The limits, in cores, of this process's Linux control group and of those that hold it."""
    try:
        groups = os.fsdecode((_ROOT / "proc/self/cgroup").read_bytes()).splitlines()
    except OSError:
        return
    for line in groups:
        _, controllers, path = line.split(":", 2)
        if not controllers:  # Version 2.
            top, files = _ROOT / "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):  # Version 1.
            top, files = _ROOT / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        # A container may see its own group as the top one, with no folders for the path to it.
        own = Path(path.lstrip("/"))
        for group in own, *own.parents:
            with contextlib.suppress(OSError):
                quota, period = " ".join((top / group / f).read_text() for f in files).split()
                if quota not in ("max", "-1"):
                    yield int(quota) / int(period)
