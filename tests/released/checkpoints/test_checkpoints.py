"""Checkpoints of version 1, written halfway through a run by commit 490743a."""

import json
import shutil

import pytest

import jaxcheckers as jc
from tests.released.checkpoints.runs import FOLDER, NETWORK, RUNS

FINISHED = json.loads((FOLDER / "weights.json").read_text())


@pytest.mark.parametrize("name", RUNS)
def test_a_half_done_run_ends_with_the_released_weights(name, tmp_path):
    path, seen = shutil.copy(FOLDER / f"{name}.npz", tmp_path), []
    result = jc.learn(NETWORK, checkpoint=path, progress=seen.append, **RUNS[name])
    assert seen[0] >= RUNS[name]["games"]  # Two learners, each at least half done.
    assert result.weights == [pytest.approx(weights, abs=1e-5) for weights in FINISHED[name]]
