"""How work is fitted to devices, and the command that checks one."""

import dataclasses
import json

import jax
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.matches import selftest
from jaxcheckers.runtime.hardware import Hardware

ACCELERATOR = Hardware((), 2, 1 << 17, 1 << 15, fits_jobs=True)


@pytest.mark.parametrize("jobs", [1, 100, 10_000, 10**6, 10**9])
def test_an_accelerators_table_is_sized_to_the_job(jobs):
    fitted = ACCELERATOR.for_jobs(jobs)
    share = min(jobs / fitted.workers, ACCELERATOR.capacity)
    assert share <= fitted.capacity <= max(4 * share, 1024)
    assert fitted.capacity % (2 * fitted.lanes) == 0
    assert fitted.lanes <= max(share, 256)


def test_lanes_that_are_given_and_those_of_a_cpu_stay():
    for hardware in Hardware.choose(), Hardware.choose(lanes=50):
        assert hardware.for_jobs(10) == hardware


def test_a_fitted_table_plays_the_same_games(monkeypatch):
    expected = jc.match("random:20", "hub:20", depth=0, games=3000)
    fitting = dataclasses.replace(ACCELERATOR, devices=tuple(jax.devices()[:1]))
    monkeypatch.setattr(Hardware, "choose", lambda *args: fitting)
    assert jc.match("random:20", "hub:20", depth=0, games=3000) == expected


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
