"""With the switch, the package plays the same games on a JAX that has lost its unstable names."""

import json
import os
import subprocess
import sys

import jaxcheckers as jc
from tests.support import ROOT

WITHOUT_UNSTABLE_NAMES = """
import json, sys, jax
for name in "extend", "extend.core", "interpreters", "custom_batching", "core":
    sys.modules[f"jax.{name}"] = None
    vars(jax).pop(name, None)
del jax.lax.pcast, jax.sharding.ManualAxisType, jax.sharding.make_single_device_sharding
import jaxcheckers as jc
"""


def run(script, switch):
    return subprocess.run(
        [sys.executable, "-c", WITHOUT_UNSTABLE_NAMES + script],
        cwd=ROOT,
        env=os.environ | {"JAXCHECKERS_PLAIN": switch},
        capture_output=True,
        text=True,
    )


def test_a_plain_vmap_plays_the_same_games():
    script = """
games = jc.match("random:20", "hub:20", depth=2, games=100, records=True).records
print(json.dumps([column.tolist() for column in games]))
"""
    done = run(script, "1")
    assert done.returncode == 0, done.stderr
    games = jc.match("random:20", "hub:20", depth=2, games=100, records=True).records
    assert json.loads(done.stdout) == [column.tolist() for column in games]


def test_without_the_switch_the_error_names_it():
    assert "set JAXCHECKERS_PLAIN=1" in run("jc.match", "").stderr.splitlines()[-1]
