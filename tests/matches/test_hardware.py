"""How work is fitted to devices, and the command that checks one."""

import json
from unittest import mock

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.matches import cluster, selftest
from jaxcheckers.runtime import lanes, tails
from jaxcheckers.runtime.hardware import Hardware

ACCELERATOR = Hardware(tuple(jax.devices("cpu")[:1]), 2, 1 << 15, 1 << 15, fits_jobs=True)


@pytest.mark.parametrize("jobs", [1, 100, 10_000, 70_000, 10**6, 10**9])
def test_an_accelerators_table_is_sized_to_the_job(jobs):
    fitted = ACCELERATOR.for_jobs(jobs)
    share = min(jobs / fitted.workers, ACCELERATOR.capacity)
    assert share <= fitted.capacity <= max(8 * jobs, 1 << 15)
    assert fitted.capacity % (2 * fitted.lanes) == 0
    assert fitted.workers == 1 + (jobs > fitted.capacity)


def test_lanes_that_are_given_and_those_of_a_cpu_stay():
    for hardware in Hardware.choose(jax.devices("cpu")), Hardware.choose(lanes=50):
        assert hardware.for_jobs(10) == hardware.for_learning(10) == hardware


def test_a_tail_in_a_narrow_pool_plays_the_same_games(monkeypatch):
    settings = {"depth": 0, "games": 3000, "records": True, "devices": jax.devices("cpu")[:1]}
    monkeypatch.setattr(tails.Account, "narrowing_pays", False)
    expected = jc.match("random:20", "hub:20", **settings).records
    monkeypatch.setattr(tails.Account, "narrowing_pays", True)
    with mock.patch.object(lanes, "narrowed", wraps=lanes.narrowed) as narrowed:
        np.testing.assert_equal(jc.match("random:20", "hub:20", **settings).records, expected)
    assert narrowed.called


def test_a_workers_threads_take_different_devices(monkeypatch):
    both = Hardware.choose(jax.devices("cpu"))
    monkeypatch.setattr(Hardware, "choose", lambda: both)
    with cluster._least_busy_device() as first:
        with cluster._least_busy_device() as second:
            assert {first, second} == set(both.devices)
        with cluster._least_busy_device() as third:
            assert third == second


def test_selftest_passes_and_would_notice_other_games(monkeypatch, capsys):
    command = ["selftest", "--depth", "0", "--seconds", "0"]
    assert run([*command, "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert (result["depth"], result["same_games"]) == (0, True)

    def faulty(*networks, lanes=None, **settings):
        return jc.match(*networks, seed=int(lanes is None), **settings)

    monkeypatch.setattr(selftest, "match", faulty)
    assert run(command) == 1
    assert "OTHER GAMES" in capsys.readouterr().out
