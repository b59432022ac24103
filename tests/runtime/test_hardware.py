"""The number of workers, on made-up trees of Linux's control groups."""

import os

import jax
import pytest

from jaxcheckers.runtime import hardware

V1 = "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "1000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/job/step", {"job/cpu.max": "400000 100000", "job/step/cpu.max": "max 100000"}, 4),
        ("5:cpuset:/\n4:cpu,cpuacct:/docker/a:b", {V1[0]: "300000", V1[1]: "100000"}, 3),
        ("4:cpu,cpuacct:/\n0::/", {V1[0]: "-1", V1[1]: "100000"}, 64),
        (None, {}, 64),
    ],
)
def test_a_cpu_quota_limits_the_workers(groups, files, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(hardware, "_ROOT", tmp_path)
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (tree | {"proc/self/cgroup": groups} if groups else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert hardware.Hardware.choose(jax.devices("cpu")).workers == cores
