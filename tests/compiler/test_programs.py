"""The command line's store of traced programs."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.compiler import programs
from jaxcheckers.support import rng
from tests.support import ROOT


def scaled(key, rules):
    scaled.traces += 1
    return {"key": rng.Key(key.low * rules.quiet_limit, key.high), "nothing": None}


@pytest.fixture
def fresh_run(tmp_path, monkeypatch):
    """Calls `scaled` as a new process would, and counts the traces that it took."""
    monkeypatch.setattr(programs, "_store", tmp_path)

    def run(quiet_limit, size=1):
        scaled.traces = 0
        program = programs.program.__wrapped__(scaled, "cpu")
        key = rng.Key(np.full(size, 3, np.uint32), np.uint32(0))
        return program(key, jc.Rules(quiet_limit=quiet_limit))["key"].low.tolist(), scaled.traces

    return run


def test_a_trace_is_reused_only_for_the_same_statics_shapes_and_source(fresh_run, monkeypatch):
    assert [fresh_run(2), fresh_run(2)] == [([6], 1), ([6], 0)]
    assert [fresh_run(5), fresh_run(2, size=2)] == [([15], 1), ([6, 6], 1)]
    monkeypatch.setattr(programs, "_versions", lambda: "another release")
    assert fresh_run(2) == ([6], 1)


def test_a_damaged_trace_is_made_anew(fresh_run, tmp_path):
    fresh_run(2)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    assert [fresh_run(2), fresh_run(2)] == [([6], 1), ([6], 0)]


def test_a_compiled_program_that_was_cut_short_is_replaced_in_silence(tmp_path):
    script = """
import jax, numpy
from jaxcheckers.compiler import cache
cache.turn_on()
print([int(jax.jit(lambda x: x * n)(numpy.int32(2))) for n in (3, 4, 5)])
"""

    def run():
        environment = os.environ | {"JAX_COMPILATION_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-c", script]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
        assert (done.stdout, done.stderr) == ("[6, 8, 10]\n", "")

    run()
    cut, empty, whole = tmp_path.glob("*-cache")
    written = whole.stat().st_mtime_ns
    os.truncate(cut, 100)
    os.truncate(empty, 0)
    run()
    assert min(cut.stat().st_size, empty.stat().st_size) > 100
    assert whole.stat().st_mtime_ns == written


def test_the_command_line_gives_pythons_games_from_a_cold_and_a_warm_cache(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    del environment["JAX_COMPILATION_CACHE_DIR"]
    for network in "random:20", "hub:9@back":
        command = [sys.executable, "-m", "jaxcheckers", "match", network, "hub:20", "--depth", "0"]
        command += ["--games", "120000", "--workers", "2", "--json"]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
        assert done.stderr == b""
        expected = jc.match(network, "hub:20", depth=0, games=120_000)
        assert json.loads(done.stdout)["plies"] == expected.plies
        assert len(list(tmp_path.rglob("*.trace"))) == 2
        assert len(list(tmp_path.rglob("jit_call-*"))) == 2  # Each is compiled once.
