"""Checkpoints of version 1, written halfway through a run by commit 490743a."""

import json
import shutil

import numpy as np
import pytest

import jaxcheckers as jc
from tests.released.checkpoints.runs import FOLDER, RUNS

FINISHED = json.loads((FOLDER / "weights.json").read_text())


@pytest.mark.parametrize("name", RUNS)
def test_a_half_done_run_ends_with_the_released_weights(name, tmp_path, monkeypatch):
    monkeypatch.chdir(FOLDER)
    path, seen = shutil.copy(FOLDER / f"{name}.npz", tmp_path), []
    settings = RUNS[name] | {"checkpoint": path}
    word = {"functions_unchanged": name == "own"}
    result = jc.learn(progress=seen.append, **word, **settings)
    assert seen[0] >= settings["games"]  # Two learners, each at least half done.
    assert result.weights == [pytest.approx(weights, abs=1e-5) for weights in FINISHED[name]]

    with np.load(FOLDER / f"{name}.npz") as old, np.load(path) as new:
        assert json.loads(new["settings"].item())["version"] == 2
        assert new["params['men']"].tolist() == result.params["men"].tolist()
        columns = old[f"arr_{len(old) - 2}"]  # The history, by the advisors' sorted names.
        for n, advisor in enumerate(sorted(result.params)):
            assert new[f"history['{advisor}']"][: len(columns)].tolist() == columns[..., n].tolist()
    again = jc.learn(**settings)
    assert list(again.history.rows()) == list(result.history.rows())
    assert again.weights == result.weights


def test_a_run_with_a_users_functions_goes_on_only_at_the_users_word(tmp_path):
    path = shutil.copy(FOLDER / "own.npz", tmp_path / "own.npz")
    with pytest.raises(jc.InputError, match=r"its 256 games: .* functions_unchanged=True"):
        jc.learn(checkpoint=path, **RUNS["own"])
    assert path.read_bytes() == (FOLDER / "own.npz").read_bytes()

    with np.load(path) as archive:  # The same run, had it been meant to end there.
        arrays = dict(archive)
    arrays["settings"] = json.dumps(json.loads(arrays["settings"].item()) | {"games": 256})
    np.savez(path, **arrays)
    with pytest.warns(UserWarning, match="too old to say"):
        finished = jc.learn(checkpoint=path, **RUNS["own"] | {"games": 256})
    assert finished.params["kings"].tolist() == arrays["arr_0"].tolist()
