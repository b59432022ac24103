"""The reproduction's exact values and its verdicts. CI runs its quick mode as a command."""

import importlib
import itertools
import math
import subprocess
import sys

import networkx as nx
import pytest

from jaxcheckers.studies.sweep.grid import as_grid
from tests.support import ROOT

EXPERIMENTS = ROOT / "experiments"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(EXPERIMENTS)
    return importlib.import_module


def test_graphs_are_counted_as_by_enumeration(script):
    exact = script("paper.exact_values")
    assert exact.connected(12, 11) == 12**10  # Cayley's formula.
    for links in range(11):
        every = itertools.combinations(itertools.combinations(range(5), 2), links)
        sizes = [max(map(len, nx.connected_components(nx.Graph(g))), default=1) for g in every]
        for most in range(1, 6):
            assert exact.graphs(5, links, most) == sum(size <= most for size in sizes)


@pytest.mark.parametrize(("links", "share"), [(2, 0.19231), (11, 0.81887), (30, 0.99944)])
def test_fig_4_has_the_known_values(links, share, script):
    assert script("paper.exact_values").largest_component(links) / 12 == pytest.approx(
        share, abs=5e-6
    )


@pytest.mark.parametrize(
    ("value", "high", "verdict"),
    [
        (1.2, math.inf, "held"),
        (1.05, math.inf, "unresolved"),
        (0.8, math.inf, "failed"),
        (1.5, 2, "held"),
        (2.05, 2, "unresolved"),
        (2.2, 2, "failed"),
    ],
)
def test_a_verdict_follows_from_the_interval(value, high, verdict, script):
    claims = script("paper.claims")
    assert claims.sampled("", "", "", claims.Quantity(value, 0.1), 1, high).verdict == verdict


@pytest.mark.parametrize(("name", "cells"), [("fig2", 201), ("fig3", 268), ("families", 80)])
def test_the_sweep_files_are_valid(name, cells):
    assert as_grid(EXPERIMENTS / "sweeps" / f"{name}.toml").games == 20_000 * cells


@pytest.mark.slow
@pytest.mark.parametrize("study", ["hub_squares", "readings", "predictors"])
def test_the_further_studies_run(study, tmp_path):
    command = [sys.executable, EXPERIMENTS / f"paper/{study}.py", "--quick", "--out", tmp_path]
    subprocess.run(command, check=True)
    assert {path.suffix for path in tmp_path.glob("*.*")} == {".md", ".png"}


@pytest.mark.slow
@pytest.mark.parametrize("study", ["hubs", "secrecy", "variants"])
def test_the_studies_by_player_run(study, tmp_path):
    options = ["--players", "paper:1", "--games", "20", "--out", tmp_path]
    command = [sys.executable, EXPERIMENTS / f"studies/{study}.py", *options]
    printed = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    assert "| paper, depth 1" in printed
