"""The search for a network: on made-up landscapes, and in play."""

import itertools
import json

import networkx
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.networks.graph import pairs as pairs_of
from jaxcheckers.studies.design import run as designing
from jaxcheckers.studies.design.candidates import Space
from jaxcheckers.studies.design.improvements import Improvements
from jaxcheckers.studies.design.search import FEWEST_PAIRS, race, search

PAIRS = pairs_of(12)
QUICK = {"depth": 0, "search_games": 20_000, "games": 4000, "level_games": 0}
LEVELS = [[("paper", 0)], [("paper", 0)]]  # Two levels, with one program to compile.


@pytest.mark.parametrize(
    ("links", "limit"), [(2, 1), (6, 1), (12, 2), (13, 11), (18, 3), (24, 4), (60, 10), (64, 11)]
)
def test_every_candidate_is_new_and_keeps_to_the_budget_and_the_limit(links, limit):
    space, rng = Space.of(links, limit), np.random.default_rng(0)
    parents = space.founders(16, rng)
    everyone = parents + space.children(parents, 56, rng)
    assert len(set(everyone)) == 72
    for candidate, network in zip(everyone, map(space.network, everyone), strict=True):
        assert network.pairs == [PAIRS[link] for link in sorted(candidate)]
        assert network.adjacency.sum() == 2 * links
        assert network.adjacency.sum(0).max() <= limit


@pytest.mark.parametrize(("add", "board", "limit"), [(0, 8, None), (2, None, None), (2, 8, 3)])
def test_improvements_keep_the_users_links_and_names(add, board, limit):
    graph, rng = jc.as_network("example:abilene"), np.random.default_rng(0)
    space = Improvements.of(graph, add, board, limit)
    parents = space.founders(16, rng)
    everyone = parents + space.children(parents, 20, rng)
    assert len(set(everyone)) == 36
    for candidate in everyone:
        network, new = space.network(candidate), set(map(tuple, space.new_links(candidate)))
        assert (set(network.edges), network.links) == ({*graph.edges, *new}, 14 + add)
        assert network.adjacency.sum(0).max() <= (limit or 10)
        assert sorted(network.placement) == [*range(1, 12)] if board else not candidate.squares


def test_a_cautious_race_counts_each_candidates_worst_score():
    scores = np.array([[0.9, 0.3], [0.5, 0.55], [0.4, 0.8]])
    assert race(range(3), 1, lambda field, pairs: scores[field], 100) == [1]


def test_a_race_gives_more_games_to_the_better_candidates():
    played = np.zeros(16, int)

    def judge(field, pairs):
        played[field] += pairs
        return np.array(field) / 16

    assert race(range(16), 2, judge, 4800) == [15, 14]
    assert played.tolist() == [100] * 8 + [300] * 4 + [700] * 4


@pytest.mark.parametrize("limit", [None, 3])
def test_a_planted_network_is_found_through_noise_to_within_a_link(limit):
    rng = np.random.default_rng(1)
    planted = networkx.random_regular_graph(3, 8, seed=1).edges
    target, spent = frozenset(PAIRS.index(tuple(sorted(link))) for link in planted), []

    def judge(field, pairs):
        spent.append(pairs * len(field))
        noise = rng.normal(0, 0.3 / pairs**0.5, len(field))
        return np.array([0.03 * len(candidate & target) for candidate in field]) + noise

    assert len(search(Space.of(12, limit), judge, 2_000_000, rng).leaders[0] & target) >= 11
    assert 0.99 * 2_000_000 < sum(spent) <= 2_000_000


def test_the_smallest_search_plays_every_candidate_of_every_round():
    sizes = []

    def judge(field, pairs):
        sizes.append((len(field), pairs))
        return np.zeros(len(field))

    search(Space.of(13), judge, FEWEST_PAIRS, np.random.default_rng(0))
    assert min(pairs for _, pairs in sizes) >= 1
    assert sum(field * pairs for field, pairs in sizes) <= FEWEST_PAIRS


@pytest.mark.slow
def test_with_one_link_the_winner_is_as_good_as_the_best_of_all_66():
    def placed(link):
        graph = networkx.empty_graph(range(1, 13))
        graph.add_edge(*link)
        return jc.as_network(graph, range(1, 13), name=str(link))

    every = list(map(placed, itertools.combinations(range(1, 13), 2)))
    results = jc.sweep({"a": every, "b": "random:1", "depth": 0, "games": 20_000})
    scores = {result.settings["a"]: result.score for result in results}
    found = jc.design(1, "random:1", depth=0, search_games=400_000, games=2)
    assert found.candidates == 66
    assert scores[str(found.network.edges[0])] > max(scores.values()) - 0.012
    assert max(scores.values()) > np.median(list(scores.values())) + 0.1


def test_a_round_shares_its_set_ups_and_the_reported_games_are_fresh(monkeypatch):
    rounds, tally = [], designing.Study.tally

    def watched(study, matchups):
        rounds.append({(matchup.b.network.name, matchup.seed) for matchup in matchups})
        return tally(study, matchups)

    monkeypatch.setattr(designing.Study, "tally", watched)
    found = jc.design(9, ["hub:9", "random:15"], **QUICK)
    assert {len(seeds) for seeds in rounds} == {2}
    seeds = [seed for used in rounds[:-1] for _, seed in used]
    seeds += [match.settings["seed"] for match in found.matches]
    assert len(set(seeds)) == len(seeds)
    assert found.search_games <= 20_000
    one, other = found.matches
    assert (found.games, found.score) == (4000, (one.score + other.score) / 2)
    assert found.stderr == pytest.approx(np.hypot(one.stderr, other.stderr) / 2)


@pytest.mark.slow
def test_reported_scores_agree_with_separate_matches_and_beat_the_hub():
    errors = []
    for seed in range(8):
        found = jc.design(8, "hub:8@back", seed=seed, **QUICK)
        check = jc.match(found.network, "hub:8@back", depth=0, games=40_000, seed=seed)
        assert check.score > 0.52
        errors.append((found.score - check.score) / np.hypot(found.stderr, check.stderr))
    assert abs(np.mean(errors)) < 3 / 8**0.5


@pytest.mark.parametrize("links", [0, 66])
def test_a_budget_that_leaves_no_choice_needs_no_search(links):
    found = jc.design(links, "hub:5", **QUICK)
    assert (found.network.links, found.search_games, found.candidates) == (links, 0, 1)


def test_the_command_saves_the_network_that_python_finds_and_match_replays(tmp_path, capsys):
    out = tmp_path / "best.json"
    line = "design --links 9 --against hub:9 --max-degree 3 --depth 0 --search-games 20000"
    line += " --level-games 0"
    command = [*line.split(), "--games", "4000", "--seed", "5", "--out", str(out)]
    assert run([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    reports = []
    found = jc.design(9, "hub:9", max_degree=3, seed=5, workers=1, progress=reports.append, **QUICK)
    assert (printed["score"], printed["interval"]) == (found.score, list(found.interval))
    assert reports == sorted(reports)
    assert reports[-1] == found.search_games + found.games

    assert jc.as_network(out).edges == found.network.edges
    assert max(jc.measure(out).degrees) <= 3
    seed = printed["matches"][0]["settings"]["seed"]
    assert jc.match(out, "hub:9", depth=0, games=4000, seed=seed).score == found.score
    assert out.with_suffix(".png").read_bytes().startswith(b"\x89PNG")

    saved = out.read_bytes()
    assert run(command) == 2
    assert "already exists" in capsys.readouterr().err
    assert out.read_bytes() == saved
    assert run([*command, "--overwrite"]) == 0
    assert f"{found.score:.4f}" in capsys.readouterr().out


def test_an_improved_network_gains_and_its_levels_are_those_of_its_matches(tmp_path):
    graph = networkx.disjoint_union(networkx.complete_graph(6), networkx.complete_graph(6))
    graph = networkx.relabel_nodes(graph, "abcdefUVWXYZ".__getitem__)
    found = jc.design(start=graph, add=2, levels=LEVELS, search_games=10_000, games=4000)
    assert all(a.islower() != b.islower() for a, b in found.added)
    found.save(tmp_path / "joined.json")
    for level, match in zip(found.levels, found.matches, strict=True):
        assert level["players"] == [["--weights", "paper", "--depth", "0"]]
        same = {"depth": 0, "games": match.games, "seed": match.settings["seed"]}
        assert jc.match(tmp_path / "joined.json", "random:30", **same).score == level["score"]
    assert found.interval[0] > jc.match(graph, "random:30", depth=0, games=4000).score + 0.1


def test_with_no_opponent_nothing_in_the_field_beats_the_design(monkeypatch):
    monkeypatch.setattr("jaxcheckers.studies.design.oracle.MOST_ROUNDS", 2)
    found = jc.design(11, depth=0, search_games=200_000, games=8000, levels=LEVELS, level_games=80)
    assert sum(row["nash"] for row in found.field) == pytest.approx(1)
    assert found.score == pytest.approx(sum(row["nash"] * row["score"] for row in found.field))
    hub = jc.match(found.network, "hub:11@back", depth=0, games=20_000)
    assert hub.score > 0.49
    assert ("hub:11@back" in found.as_good) == (found.field[0]["interval"][0] <= 0.5)
    assert found.exploitability < 0.05
    assert len(found.levels) == 2
    with pytest.raises(jc.InputError, match="equal sides"):
        jc.design(11, depth_a=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--links 67", "from 0 to 66"),
        ("--links 25 --max-degree 4", "hold 24 links, not 25"),
        ("--links 5 --max-degree 0", "limit on degree"),
        ("--links 5 --search-games 100", "search games"),
        ("", "give either --links"),
        ("--links 5 --from hub:5", "give either --links"),
        ("--links 5 --add 1", "--add needs a network"),
        ("--from hub:65 --add 2", "from 0 to 1"),
        ("--from regular:12 --add 1 --max-degree 2", "no room for 1 more"),
        ("--links 5 --effort 0", "effort"),
        ("--links 5 --games 0", "games"),
        ("--links 5 --against nothing", "nothing"),
        ("--links 5 --out best.png", "end its name in .json"),
        ("--links 5 --out best.npy", "end its name in .json"),
        ("--links 5 --out taken.json", "taken.png already exists"),
    ],
)
def test_bad_input_is_refused_before_the_search(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(designing, "Responder")
    (tmp_path / "taken.png").touch()
    assert run(["design", "--against", "hub:5", *options.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
