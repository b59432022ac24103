"""Sweeps: their grids, their folders, and what survives a kill, a full disk or a lost worker."""

import contextlib
import csv
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time

import distributed
import numpy as np
import pytest
from pyarrow import parquet

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.matches.config import SETTINGS, Matchup
from jaxcheckers.matches.manifest import DATABASE
from jaxcheckers.studies.sweep.grid import as_grid
from tests.support import ROOT

SMALL = {"games": 300, "a": ["random:11", "hub:20@back"], "b": "hub:11", "depth": 0}
LONG = 'games = 40000\na = "random:20..44"\nb = "hub:20"\ndepth = 0\n'  # 18 tables.
COUNTS = ("games", "wins", "draws", "losses", "plies")


def rows_of(folder):
    with open(folder / "results.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def counts(results):
    rows = (row if isinstance(row, dict) else row.as_dict() for row in results)
    return [[int(row[key]) for key in COUNTS] for row in rows]


def test_lists_and_ranges_are_axes():
    grid = as_grid(
        {"a": "random:0..66 by 30@back", "b": ["hub:1..2", "complete"], "depth-b": "1..2"}
    )
    assert grid.axes["a"] == ["random:0@back", "random:30@back", "random:60@back"]
    assert grid.axes["b"] == ["hub:1", "hub:2", "complete"]
    assert [cell.matchup.b.depth for cell in grid.cells] == [1, 2] * 9


def test_links_gives_both_sides_the_same_count():
    grid = as_grid({"links": [3, "10..11"], "a": "random:{links}", "b": "hub:{links}@front"})
    names = [(cell.matchup.a.network.name, cell.matchup.b.network.name) for cell in grid.cells]
    assert names == [(f"random:{n}", f"hub:{n}@front") for n in (3, 10, 11)]


def test_every_setting_of_match_is_an_axis():
    choices = {"ties": ["lowest", "all"], "control": ["direction", "veto"]}
    choices |= {"board": [6, 8], "pieces": [5, 6], "secret": [False, True]}
    choices["weights"] = [{"men": 1}, {"men": 1, "kings": 2}]
    for key in set(SETTINGS) - {"games", "vary_openings"}:
        values = choices.get(key.removesuffix("_a").removesuffix("_b"), [1, 2])
        grid = as_grid({"a": "hub:3", "b": "hub:4", "common_random_numbers": True, key: values})
        expected = [Matchup.of("hub:3", "hub:4", **{key: value}).settings() for value in values]
        assert [cell.matchup.settings() for cell in grid.cells] == expected
        assert len({cell.matchup.key for cell in grid.cells}) == 2


def test_one_side_can_be_unlimited():
    (cell,) = as_grid(SMALL | {"a": "hub:3", "link_range": 2, "link_range_a": "unlimited"}).cells
    assert (cell.matchup.a.variant.link_range, cell.matchup.b.variant.link_range) == (None, 2)


def test_a_cells_seed_stays_what_stored_sweeps_know_it_by():
    (cell,) = as_grid({"a": "random:11", "b": "hub:11", "depth": 2}).cells
    assert cell.matchup.seed == 1684252823


def test_a_cells_seed_follows_from_its_own_settings():
    def seeds(**changes):
        return [cell.matchup.seed for cell in as_grid(SMALL | changes).cells]

    assert len({*seeds(), *seeds(seed=1), *seeds(depth=1)}) == 6
    assert seeds(games=2, a=["complete", "hub:20@back"])[1] == seeds()[1]
    assert seeds(seed=7, common_random_numbers=True) == [7, 7]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dpeth = 2", "unknown key 'dpeth': did you mean depth?"),
        ("depth = [0, 99]", "not 99"),
        ("depth = []", "depth is an empty list"),
        ("depth = [1, 1]", "depth lists 1 twice"),
        ('depth = "3..1"', "is empty"),
        ("depth = {from = 1}", "depth takes a value"),
        ("links = [1, 2]", "go together"),
        ('seed = "0..99999999999"', "over 100,000 values"),
        ('seed = "1..1000"\ngames = "1..1000"', "1,000,000 cells"),
        ("weights = 3", "unknown evaluation"),
        ("depth: 2", "not TOML"),
        (f"games = {'9' * 5000}", "digits"),
        (f"games = 0x{'f' * 5000}", "digits"),
        ("version = 2", "version 2"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(line, cause, tmp_path, capsys):
    (tmp_path / "grid.toml").write_text(f'a = "hub:3"\nb = "hub:4"\n{line}\n')
    assert run(["sweep", str(tmp_path / "grid.toml"), "--out", str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_each_row_is_the_match_with_its_settings_and_seed(tmp_path, capsys):
    (tmp_path / "=team.csv").write_text("from,to\n=Ada,Zoë\nZoë,Cy\n", "utf-8")
    text = (
        'games = 301\na = ["=team.csv@front", "scale-free:14", "hub:9"]\nb = "hub:2"\ndepth = 0\n'
        "pieces = 12\n"
    )
    (tmp_path / "grid.toml").write_text(text, "utf-8-sig")
    out = tmp_path / "out"
    assert run(["sweep", str(tmp_path / "grid.toml"), "--out", str(out), "--records"]) == 0
    assert "=team.csv@front (filled up to 12 with 9 unlinked" in capsys.readouterr().out

    rows, games = rows_of(out), parquet.read_table(out / "games.parquet").to_pydict()
    assert rows[0]["a"] == "'=team.csv@front"
    assert json.loads(rows[0]["vertices_a"])[:3] == ["=Ada", "Cy", "Zoë"]
    assert [row["links_a"] for row in rows] == ["2", "14", "9"]
    for cell, row in enumerate(rows):
        a = row["a"].replace("'", f"{tmp_path}/")
        alone = jc.match(
            a, row["b"], depth=0, pieces=12, games=301, seed=int(row["seed"]), records=True
        )
        assert counts([row]) == counts([alone])
        assert (float(row["interval_low"]), float(row["interval_high"])) == alone.interval
        part = slice(302 * cell, 302 * (cell + 1))
        assert (games["cell"][part], games["game"][part]) == ([cell] * 302, list(range(302)))
        assert games["score"][part] == alone.records.score.tolist()
        assert games["ending"][part] == [jc.Ending(e).name.lower() for e in alone.records.ending]

    manifest = json.loads((out / "manifest.json").read_text("utf-8"))
    assert (manifest["version"], manifest["seed"], manifest["devices"]) == (2, 0, ["cpu"])
    assert manifest["rules"] == {"ties": "lowest", "min_component": 1, "quiet_limit": 80}
    assert manifest["versions"]["jaxcheckers"] == jc.__version__
    assert (out / "score.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_the_table_counts_the_variants_events(tmp_path):
    grid = {"games": 200, "a": "random:6", "b": "random:6", "depth": 0, "control_a": "veto"}
    (result,) = jc.sweep(grid, tmp_path, plots=False)
    (row,) = rows_of(tmp_path)
    assert int(row["friendly_captures_a"]) == result.friendly_captures["a"] > 0
    assert row["friendly_captures_b"] == row["links_laid_a"] == row["links_cut_b"] == "0"


def test_equal_cells_are_played_once_and_both_reported(tmp_path):
    grid = SMALL | {"a": ["complete", "hub:66"]}
    for _ in range(2):
        first, second = counts(jc.sweep(grid, tmp_path, plots=False))
        assert first == second
        assert first[0] == 300


@pytest.mark.parametrize(
    "axes",
    [
        {"a": ["random:2..5", "hub:2..5"], "b": ["hub:3", "hub:4"]},
        {"links": "1..12", "a": "hub:{links}", "seed": "0..11"},
    ],
)
def test_grids_of_other_shapes_are_plotted(axes, tmp_path):
    jc.sweep(SMALL | axes | {"games": 10}, tmp_path)
    assert (tmp_path / "score.png").stat().st_size > 10_000


def test_a_finished_folder_plays_nothing_and_keeps_its_files(tmp_path):
    first = jc.sweep(SMALL, tmp_path, plots=False)
    (tmp_path / "results.csv").write_text("edited")
    calls = []
    again = jc.sweep(SMALL | {"a": SMALL["a"][::-1]}, tmp_path, plots=False, progress=calls.append)
    assert (again[::-1], calls) == (first, [])
    assert (tmp_path / "results.csv").read_text() == "edited"
    backwards = SMALL | {"a": SMALL["a"][::-1]}
    assert jc.sweep(backwards, tmp_path, plots=False, records=True) == again
    games = parquet.read_table(tmp_path / "games.parquet")
    assert np.bincount(games["cell"], games["plies"]).tolist() == [r.plies for r in first]
    assert parquet.read_metadata(tmp_path / "games.parquet").num_rows == 600


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"depth": 1}, "depth_a was 0, and is now 1"),
        ({"games": 200}, "games reached 300, and is now 200"),
        ({"a": "random:11"}, "'hub:20@back' is missing"),
        ({"seed": 1}, "the seed"),
        ({"b": jc.as_network("hub:12", name="hub:11")}, "a network's graph"),
    ],
)
def test_other_settings_for_the_same_folder_are_refused(change, cause, tmp_path):
    jc.sweep(SMALL, tmp_path, plots=False)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(jc.InputError, match=cause):
        jc.sweep(SMALL | change, tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["results.csv", "manifest.json", "progress.sqlite"])
def test_someone_elses_file_is_left_alone(name, tmp_path):
    (tmp_path / name).write_text("my own notes, which are long enough to be read" * 9)
    with pytest.raises(jc.InputError, match=name):
        jc.sweep(SMALL, tmp_path)
    assert os.listdir(tmp_path) == [name]
    assert (tmp_path / name).read_text().startswith("my own")


@pytest.fixture(scope="module")
def long_sweep(tmp_path_factory):
    """A file, and the counts of its undisturbed run."""
    path = tmp_path_factory.mktemp("long") / "grid.toml"
    path.write_text(LONG)
    return path, counts(jc.sweep(path))


@contextlib.contextmanager
def sweeping(path, out, prelude=""):
    code = f"{prelude}\nfrom jaxcheckers.__main__ import main\nmain()"
    command = [sys.executable, "-c", code, "sweep", path, "--out", out, "--records", "--no-plots"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=-1) as process:
        try:
            yield process
        finally:
            process.kill()


def saved_games(out):
    with contextlib.closing(sqlite3.connect(out / DATABASE)) as database:
        return database.execute("SELECT 2 * total(stop - first) FROM pieces").fetchone()[0]


def test_a_sweep_resumes_after_each_kill_and_keeps_others_out(long_sweep, tmp_path):
    path, expected = long_sweep
    database, progress = tmp_path / DATABASE, [0]
    for size in 300_000, 1_200_000:
        with sweeping(path, tmp_path) as process:
            while not database.exists() or database.stat().st_size < size:
                assert process.poll() is None
                time.sleep(0.001)
            process.send_signal(signal.SIGSTOP)
            with pytest.raises(jc.InputError, match="another process is using"):
                jc.sweep(path, tmp_path)
        progress.append(saved_games(tmp_path))
    assert progress[0] < progress[1] < progress[2] < 1_000_000

    calls = []
    assert (
        counts(jc.sweep(path, tmp_path, records=True, plots=False, progress=calls.append))
        == expected
    )
    assert min(calls) >= progress[-1]
    assert counts(rows_of(tmp_path)) == expected
    games = parquet.read_table(tmp_path / "games.parquet")
    assert np.array_equal(games["game"], np.tile(np.arange(40_000), 25))


def test_a_full_disk_is_a_clear_error_and_damages_nothing(long_sweep, tmp_path):
    path, expected = long_sweep
    full_after_a_megabyte = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    )
    with sweeping(path, tmp_path, full_after_a_megabyte) as process:
        message = process.stderr.read().decode().splitlines()[-1]
        assert process.wait() == 2
    assert "check that the disk is not full" in message
    assert 0 < saved_games(tmp_path) < 1_000_000
    assert counts(jc.sweep(path, tmp_path, plots=False)) == expected


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_cluster_gives_the_same_counts_even_if_a_worker_is_killed(long_sweep, tmp_path):
    path, expected = long_sweep
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **on_loopback
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        by_address = jc.sweep(SMALL, client=cluster.scheduler_address)
        assert by_address == jc.sweep(SMALL)
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one_half_way(games):
            if games >= 400_000 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        results = jc.sweep(path, tmp_path, client=client, plots=False, progress=kill_one_half_way)
    assert not victims
    assert counts(results) == counts(rows_of(tmp_path)) == expected
