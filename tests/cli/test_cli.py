"""The command line, and the messages that bad input gets."""

import contextlib
import io
import json
import os
import pty
import signal
import subprocess
import sys

import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from tests.support import ROOT

POSITION = """{"turn": "black", "quiet_plies": 0,
 "black": {"men": {"9": 0, "12": 4}, "kings": {"1": 7}, "edges": [[0, 7]]},
 "white": {"men": {"14": 2, "30": 3}, "kings": {}, "edges": [[2, 3]]}}"""
ANSWER = {"mobile": {"black": [1, 9], "white": [14, 30]}, "value": 4.86, "moves": {"9x18": 4.86}}


@pytest.fixture
def output(capsys):
    def of(*arguments):
        status = run(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert (status, err) == (0, "")
        return out

    return of


@pytest.fixture
def refusal(capsys):
    def of(*arguments):
        status = run(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return of


def test_match_gives_what_python_gives(output):
    line = "match random:20 hub:20@back --depth 3 --depth-b 1 --games 99 --seed 4"
    command = [*line.split(), "--weights-a", "men=1, Kings=2"]
    printed = json.loads(output(*command, "--json"))
    result = jc.match(
        "random:20", "hub:20@back", depth_b=1, games=99, seed=4, weights_a={"men": 1, "kings": 2}
    )
    assert printed | {"seconds": 0} == json.loads(json.dumps(result.as_dict())) | {"seconds": 0}
    for_a_person = output(*command)
    assert f"{result.score:.4f}" in for_a_person
    assert "random:20 at depth 3, weights men=1,kings=2,subgraph=0,rank=0\n" in for_a_person
    assert "hub:20@back at depth 1\n" in for_a_person


def test_perft(output):
    assert json.loads(output("perft", 4, "--json"))["nodes"] == 1469
    assert output("perft", 2, "--fen", "b:w21-32:b1-12.").startswith("49 nodes")


@pytest.mark.parametrize(
    "text",
    [
        POSITION,
        f"\ufeff\r\n{' '.join(POSITION.split())}\r\n\r\n",
        f"[{POSITION}]",
        POSITION.replace(': "black"', ': "Black"'),
    ],
    ids=["spread", "windows", "list", "capital"],
)
def test_analyse(text, tmp_path, output):
    (tmp_path / "p").write_text(text, "utf-8")
    assert json.loads(output("analyse", tmp_path / "p", "--depth", 1, "--json")) == ANSWER
    assert "9x18  4.86" in output("analyse", tmp_path / "p", "--depth", 1)


def test_analyse_ignores_keys_of_the_users_own(tmp_path):
    own = "id name depth quiescence expected fen mean rings link plies white_elo return contract"
    (tmp_path / "plain").write_text(POSITION)
    (tmp_path / "own").write_text(json.dumps(json.loads(POSITION) | dict.fromkeys(own.split(), 1)))
    assert jc.read_positions(tmp_path / "own") == jc.read_positions(tmp_path / "plain")


def test_analyse_takes_a_variant_for_sides_that_give_none(tmp_path, output):
    (tmp_path / "p").write_text(POSITION.replace("[[2, 3]]", '[[2, 3]], "link_range": 7'))
    printed = output("analyse", tmp_path / "p", "--depth", 1, "--link-range", 1, "--json")
    assert json.loads(printed)["mobile"] == {"black": [9], "white": [14, 30]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("match random:67 hub:1", "from 0 to 66 on 12 vertices"),
        ("match ring:5 hub:1", "'ring:5'"),
        ("match hub:1@side hub:1", "unknown placement 'side'"),
        ("match hub:1 hub:1 --depth -1", "depth must be a whole number from 0 to 12, not -1"),
        ("match hub:1 hub:1 --depth-a 13", "not 13"),
        ("match hub:1 hub:1 --depth three", "--depth"),
        ("match hub:1 hub:1 --games 1e5", "'--games': write a whole number in plain digits"),
        ("replay hub:1", "name network B"),
        ("match hub:1 hub:1 --games 0", "games must be"),
        ("match hub:1 hub:1 --seed -1", "seed must be"),
        ("match hub:1 hub:1 --weights men=nan", "weight of men must be a finite number"),
        ("match hub:1 hub:1 --weights queens=1", "unknown advisor 'queens'"),
        ("match hub:1 hub:1 --ties none", "'none'"),
        ("match hub:1 hub:1 --quiet-limit 0", "quiet_limit"),
        ("match hub:1 hub:1 --control-b chaos", "unknown control 'chaos'"),
        ("match hub:1 hub:1 --cuts -2", "cuts must be"),
        ("match hub:1", "Missing argument"),
        ("perft -1", "not -1"),
        ("perft 2 --fen B:W5:B5", "two pieces stand on square 5"),
        ("perft 2 --fen B:W33:B5", "'33'"),
        ("perft 2 --fen B:W20-32:B5", "13 pieces"),
        ("analyse no-such-file", "no-such-file"),
    ],
)
def test_bad_options(line, cause, refusal):
    assert cause in refusal(*line.split())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"14": 2', '"9": 2', "two pieces stand on square 9"),
        ('"12": 4', '"9": 4', "two pieces stand on square 9"),
        ('"12": 4', '"12": 0', "two black pieces are vertex 0"),
        ('"12": 4', '"12": 12', "not 12"),
        ('"12": 4', '"31": 4', "must be a king"),
        ("[[0, 7]]", "[[7, 7]]", "linked to itself"),
        ("[[0, 7]]", "[0, 7]", "pairs of vertices"),
        ('"kings": {}', '"king": {}', "'king'"),
        ('"turn"', '"move"', "no 'turn'"),
        ("]]}}", "]]}", "not JSON"),
        ('"quiet_plies": 0', '"control": "veto"', "'control' belongs to a side"),
        ('"quiet_plies": 0', '"linkRange_white": 2', "'link_range' belongs to a side"),
        ('"quiet_plies": 0', '"contrl": "veto"', "'control' belongs to a side"),
        ('"quiet_plies": 0', '"edges": []', "'edges' belongs to a side"),
        ("quiet_plies", "quiet_plys", "write 'quiet_plies'"),
        ("quiet_plies", "Quiet ply", "write 'quiet_plies'"),
        ("quiet_plies", "quiet", "write 'quiet_plies'"),
        ('"turn"', '"trun"', "write 'turn'"),
        pytest.param('"12": 4', '"12": ' + "9" * 5000, "over 300 digits", id="huge"),
    ],
)
def test_bad_positions(old, new, cause, tmp_path, refusal):
    lines = [" ".join(text.split()) for text in (POSITION, POSITION.replace(old, new))]
    (tmp_path / "p").write_text("\n".join(lines))
    message = refusal("analyse", tmp_path / "p")
    assert cause in message
    assert "line 2" in message


@pytest.mark.parametrize(
    ("network", "settings", "cause"),
    [
        (np.full((12, 12), np.nan), {}, "no number"),
        (np.zeros((31, 31)), {}, "31 vertices"),
        (np.zeros((5, 12, 12)), {"games": 5 + 1}, "makes 10 games"),
        ("complete", {"weights_b": {"men": np.nan}}, "weight of men"),
        ("complete", {"depht": 2}, "'depht'"),
        ("complete", {"depth": 2.5}, "2.5"),
    ],
)
def test_bad_arguments(network, settings, cause):
    with pytest.raises(jc.InputError, match=cause) as caught:
        jc.match(network, "complete", **settings)
    assert "\n" not in str(caught.value)


def test_likely_slips_in_python_get_one_line(tmp_path):
    position, rules = jc.read_fen("B:W30:B9"), {"ties": "all"}
    for call, cause in (
        (lambda: jc.from_position(position, rules), "rules must be a Rules"),
        (lambda: jc.perft(1, rules=rules), "rules must be a Rules"),
        (lambda: jc.analyse([position], rules=rules), "rules must be a Rules"),
        (lambda: jc.analyse(position), "put a single one in brackets"),
        (lambda: jc.analyse(tmp_path / "positions.jsonl"), "use read_positions"),
        (lambda: jc.write_replay(tmp_path / "game.html", [jc.Transcript()]), "one Transcript"),
        (lambda: jc.write_fen("B:W30:B9"), "a position has the keys"),
    ):
        with pytest.raises(jc.InputError, match=cause):
            call()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
@pytest.mark.parametrize("line", ["--version", "--help", "perft 1 --json"])
def test_output_to_a_full_disk_gets_one_line(line, refusal):
    with io.TextIOWrapper(io.FileIO("/dev/full", "w")) as full, contextlib.redirect_stdout(full):
        assert "cannot write standard output: No space left" in refusal(*line.split())


def test_a_reader_that_has_left_gets_no_message(capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with io.TextIOWrapper(io.FileIO(writing, "w")) as pipe, contextlib.redirect_stdout(pipe):
        assert run(["--version"]) == 1
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "shown"), [("a\x1b[2J", r"a\x1b[2J"), (os.fsdecode(b"caf\xe9"), r"caf\udce9")]
)
def test_a_files_name_reaches_the_terminal_as_plain_text(name, shown, tmp_path, output, refusal):
    path = tmp_path / f"{name}.csv"
    assert shown in refusal("analyse", path)
    path.write_text("source,target\nx,y\ny,z\n")
    assert shown in output("match", path, "hub:2", "--depth", 0, "--games", 2)


def test_importing_starts_no_backend_and_loads_nothing_heavy():
    script = """
import sys, jax
before = dict(jax.config.values)
import jaxcheckers.cli.main
from jaxcheckers import *
assert before == dict(jax.config.values)
assert not {"optax", "scipy", "networkx", "matplotlib", "pyarrow", "dask"} & set(sys.modules)
jax.config.update("jax_num_cpu_devices", 3)  # Refused once a backend has started.
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_stops_it():
    terminal, stderr = pty.openpty()
    command = [
        sys.executable,
        "-m",
        "jaxcheckers",
        "match",
        "hub:9",
        "hub:9",
        "--games",
        "1" + "0" * 12,
    ]
    with subprocess.Popen(
        command,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(stderr)
        try:
            shown = b""
            while b"1,000,000,000,000" not in shown:
                shown += os.read(terminal, 1000)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == b""
        finally:
            process.kill()
            os.close(terminal)
    assert process.returncode == 130
