"""`jaxcheckers learn`, its files, and the messages that bad input gets."""

import csv
import errno
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import optax
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.learning.config import Config
from tests.support import ROOT


def test_the_command_gives_what_python_gives_and_writes_its_files(tmp_path, capsys):
    out, history, plot = (tmp_path / name for name in ("w.json", "h.csv", "p.png"))
    line = "learn random:66 --games 5 --learners 3 --seed 2 --epsilon 0,0.1,0.2 --test-games 20"
    files = ["--out", str(out), "--history", str(history), "--plot", str(plot)]
    assert run([*line.split(), *files, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = jc.learn("random:66", games=5, learners=3, seed=2, epsilon=[0, 0.1, 0.2])
    assert printed["weights"] == json.loads(out.read_text())["weights"] == result.weights
    assert printed["strength"]["score"] == result.strength(games=20).score

    for source, learner in (out, None), (f"{out}#2", 2):
        assert jc.read_weights(source) == result.evaluation(learner)
    mean = np.mean([weights["men"] for weights in result.weights])
    assert result.evaluation().params["men"] == pytest.approx(mean)

    rows = list(csv.DictReader(history.read_text().splitlines()))
    assert [(int(r["learner"]), int(r["games"])) for r in rows] == list(np.ndindex(3, 6))
    assert float(rows[-1]["kings"]) == result.weights[2]["kings"]
    assert plot.read_bytes().startswith(b"\x89PNG")

    assert run([*line.split(), *files]) == 2
    assert "w.json already exists" in capsys.readouterr().err
    assert run(line.split()) == 0
    assert "play identifies only the piece values" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--depth 0", "the learner's depth must be"),
        ("--learners 0", "learners must be"),
        ("--games 99999999999", "games must be"),
        ("--epsilon 1.5", "epsilon must be a number from 0 to 1"),
        ("--lambda nan", "lambda must be"),
        ("--step-size 0.1,0.2 --learners 3", "2 values for 3 learners"),
        ("--step-size fast", "'fast' is no list of numbers"),
        ("--advisors mobilty", "unknown advisor 'mobilty'"),
        ("--frozen queens", "unknown weight to freeze 'queens'"),
        ("--method q", "unknown method 'q'"),
        ("--optimizer newton", "unknown optimizer 'newton'"),
        ("--self-play", "self-play is for the method batch"),
        ("--epochs 2", "epochs is for the methods batch and texel"),
        ("--weights-a neural --advisors mobility", "only to a linear evaluation"),
        ("--weights-b missing.json", "unknown evaluation 'missing.json'"),
        ("--out same --checkpoint same", "share a file"),
        ("--out=", "a file to write is empty"),
        ("--history=", "a file to write is empty"),
        ("--plot history.gif", "unknown picture format"),
        ("--checkpoint notes.txt", "notes.txt is not a checkpoint"),
        ("--games 9 --step-size 1e9 --out w.json", "learner 0 diverged"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert run(["learn", "random:20", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_finished_optimiser_takes_no_second_step_size():
    with pytest.raises(jc.InputError, match="has its own step size"):
        jc.learn("random:20", optimizer=optax.adam(0.1), step_size=0.1)


@pytest.mark.parametrize(
    "settings", [{"advisors": 5}, {"advisors": {"mine": 5}}, {"frozen": 5}], ids=str
)
def test_a_number_is_no_list_of_names(settings):
    with pytest.raises(jc.InputError, match=f"{next(iter(settings))} .* not .*5"):
        jc.learn("random:20", **settings)


def test_the_help_gives_the_true_start_and_opponent(capsys):
    assert run(["learn", "--help"]) == 0
    text = "".join(capsys.readouterr().out.split())
    assert text.count("[default:paper]") == 1
    assert "[default:men=1,kings=1,subgraph=1,rank=0.01]" in text


def test_the_weights_are_printed_when_they_cannot_be_written(tmp_path, monkeypatch, capsys):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "full")

    expected = jc.learn("random:20", games=2).weights
    monkeypatch.setattr(os, "fsync", full_disk)
    line = ["learn", "random:20", "--games=2", "--test-games=0", f"--out={tmp_path / 'w.json'}"]
    for more in [], ["--json"]:
        assert run(line + more) == 2
        out, err = capsys.readouterr()
        assert json.loads(out.splitlines()[-1])["weights"] == expected
        assert "No space left" in err


def test_a_diverged_learner_is_named_and_left_out(tmp_path, capsys):
    out = tmp_path / "w.json"
    line = "learn random:20 --games 9 --learners 2 --step-size 1e9,0.05 --test-games 0"
    assert run([*line.split(), f"--out={out}", f"--plot={tmp_path / 'p.svg'}"]) == 0
    printed, err = capsys.readouterr()
    assert "nan" not in printed
    assert "learner 0 diverged by game 9" in err
    assert jc.read_weights(out) == jc.read_weights(f"{out}#1")
    with pytest.raises(jc.InputError, match="learner 0 diverged"):
        jc.read_weights(f"{out}#0")


def weights_file(weights, **more):
    return json.dumps({"version": 1, "weights": weights, **more})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (weights_file([{"men": 1, "queens": 2}]), "unknown advisor 'queens'"),
        (weights_file([{"men": 1}, {"men": 1, "queens": 2}]), "unknown advisor 'queens'"),
        (weights_file([{"men": 1, "kings": 2}, {"men": 1}]), "no value for kings"),
        (weights_file([{"men": [1, 2]}]), r"men has the wrong shape, \(2,\)"),
        (weights_file([{"men": float("nan")}]), "men must hold finite numbers"),
        (weights_file([{"men": "1"}]), "men must hold finite numbers"),
        (weights_file([1, 2.5]), '"weights" has the wrong shape'),
        (weights_file([{"output": [0]}], evaluation="neural"), "no value for advisors"),
        (weights_file([{"w": 1}], evaluation="mine"), "its evaluation is 'mine'"),
        (weights_file([{"men": 1}], version=2), "its version is 2"),
        ('{"version": 1, "weights": {"men": 1, "men": 2}}', "'men' is given twice"),
        (weights_file([{"men": 10**200}]), "men must hold finite numbers"),
        pytest.param(f'{{"version": {"9" * 5000}}}', "over 300 digits", id="a huge integer"),
        ('{"men": 1}', "a weights file looks like"),
        ("men,kings\n1,2", "not JSON"),
    ],
)
def test_a_bad_weights_file_is_refused_by_name(text, cause, tmp_path):
    (path := tmp_path / "w.json").write_text(text)
    with pytest.raises(jc.InputError, match=f"w.json.*{cause}"):
        jc.read_weights(path)


def test_a_network_of_the_wrong_shape_is_refused_by_name(tmp_path):
    weights = {name: array.tolist() for name, array in jc.untrained_neural().params.items()}
    weights["second"].pop()
    (path := tmp_path / "w.json").write_text(weights_file([weights], evaluation="neural"))
    with pytest.raises(jc.InputError, match=r"second has the wrong shape, \(31, 32\)"):
        jc.read_weights(path)


def test_a_users_own_parameters_are_read_into_their_evaluation(tmp_path):
    like = jc.Evaluation(max, {"layers": [np.zeros(2), np.zeros(())]})
    learners = [{"layers.0": [1, 2], "layers.1": 3}, {"layers.0": [3, 6], "layers.1": 5}]
    text = weights_file(learners, evaluation="max")
    (path := tmp_path / "w.json").write_text(text, "utf-8-sig")
    np.testing.assert_equal(jc.read_weights(path, like).params, {"layers": [np.array([2, 4]), 4]})
    with pytest.raises(jc.InputError, match="the learner must be a whole number from 0 to 1"):
        jc.read_weights(f"{path}#2", like)

    path.write_text(weights_file([{"mine": 2}]))
    like = jc.linear({"mine": 0}, {"mine": min})
    assert jc.read_weights(path, like) == jc.linear({"mine": 2}, {"mine": min})


@pytest.mark.slow
@pytest.mark.parametrize("method", ["--games 800", "--method batch --games 12000"])
def test_a_killed_run_resumes_to_the_same_file(method, tmp_path):
    def start(*more):
        line = f"learn random:20 --learners 2 --test-games 0 {method}".split()
        command = [sys.executable, "-m", "jaxcheckers", *line, *map(str, more)]
        return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)

    checkpoint, resumed, whole = (tmp_path / name for name in ("c", "resumed", "whole"))
    with start("--checkpoint", checkpoint, "--out", resumed) as process:
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert start("--checkpoint", checkpoint, "--out", resumed).wait() == 0
    assert start("--out", whole).wait() == 0
    assert resumed.read_bytes() == whole.read_bytes()


def test_a_step_size_that_never_halves_is_written_as_null():
    settings = Config.of("random:20", None, learners=2, halving=[500, float("inf")]).settings
    assert json.loads(json.dumps(settings, allow_nan=False))["halving"] == [500, None]
