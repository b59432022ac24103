"""What the first release played is played again, and what it wrote still opens.

`make.py` made `files/` with that release. They must never be made again with a later one.
"""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import jaxcheckers as jc
from tests.released import recipes

FILES = Path(__file__).parent / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text())

# The release's value of each setting whose default has changed since.
OLD_DEFAULTS = {"vary_openings": False, "pieces": 12}


@pytest.fixture(autouse=True)
def among_copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "files"))


def outcomes(results):
    return [recipes.counts(result) | {"seed": result.settings["seed"]} for result in results]


@pytest.mark.parametrize("number", range(len(recipes.MATCHES)))
def test_a_match_has_the_same_counts(number):
    a, b, settings = recipes.MATCHES[number]
    result = jc.match(a, b, **{"games": 100} | OLD_DEFAULTS | settings)
    assert recipes.counts(result) == EXPECTED["matches"][number]


@pytest.mark.parametrize("name", ["linear.json", "neural.json"])
def test_weights_open(name):
    learners = json.loads(Path(name).read_text())["weights"]
    for number, saved in enumerate(learners):
        read = jc.read_weights(f"{name}#{number}").named_params()
        assert read.keys() == saved.keys()
        for key, value in saved.items():
            np.testing.assert_array_equal(read[key], np.float32(value))


def test_a_network_opens():
    network = jc.as_network("placed.json")
    assert list(map(list, network.edges)) == EXPECTED["edges"]
    assert network.placement == tuple(range(12, 0, -1))


def test_games_replay_under_their_tags():
    assert [list(game.moves) for game in jc.read_pdn("games.pdn")] == EXPECTED["moves"]
    checked = jc.check("games.pdn")
    assert (checked.games, list(checked.errors)) == (3, [])


@pytest.mark.parametrize("name", ["finished", "killed", "tuned"])
def test_a_sweep_resumes_under_its_old_command(name):
    assert outcomes(jc.sweep(f"{name}.toml", name, plots=False)) == EXPECTED[name]


def test_a_sweep_with_a_users_function_opens_and_goes_on_only_on_the_users_word():
    grid, longer = recipes.own_grid(), recipes.own_grid() | {"games": 80}
    opened = jc.sweep(grid, "own", plots=False)
    assert outcomes(opened) == EXPECTED["own"]
    assert "program_a" not in opened[0].settings
    for more in {"grid": longer}, {"grid": grid, "records": True}:
        with pytest.raises(jc.InputError, match="functions_unchanged=True"):
            jc.sweep(out="own", **more)
    assert Path("own/results.csv").exists()

    calls = []
    confirmed = jc.sweep(grid, "own", plots=False, functions_unchanged=True, progress=calls.append)
    assert (outcomes(confirmed), calls) == (EXPECTED["own"], [])
    assert jc.sweep(longer, "own", plots=False) == jc.sweep(longer | OLD_DEFAULTS)


def test_a_sweep_grows():
    grid = tomllib.loads(Path("finished.toml").read_text()) | {"games": 160}
    calls = []
    grown = jc.sweep(grid, "finished", plots=False, progress=calls.append)
    assert grown == jc.sweep(grid | OLD_DEFAULTS)
    assert min(calls) >= 400


def test_a_folder_is_not_continued_with_another_graph():
    team = Path("team.csv").read_text()
    Path("team.csv").write_text(f"{team}Gus,Ada\n")
    with pytest.raises(jc.InputError, match="a network's graph"):
        jc.sweep("killed.toml", "killed")
    Path("team.csv").write_text(team)
    calls = []
    jc.sweep("killed.toml", "killed", plots=False, progress=calls.append)
    assert min(calls) >= 2000


def test_saved_records_are_written_again():
    from pyarrow import parquet

    Path("finished/games.parquet").unlink()
    jc.sweep("finished.toml", "finished", records=True, plots=False)
    again, first = (parquet.read_table(top / "finished/games.parquet") for top in (Path(), FILES))
    assert again.equals(first)


def test_a_tournament_resumes_under_its_old_command():
    result = jc.tournament(recipes.ENTRANTS, "league", depth=1, games=100)
    assert outcomes(result.matches) == EXPECTED["league"]
