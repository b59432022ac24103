"""Assessments: known weak points, figures that separate matches confirm, and the command."""

import json

import distributed
import networkx
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.cli.main import run
from jaxcheckers.matches.statistics import Estimate
from jaxcheckers.matches.study import Study
from jaxcheckers.studies import levels
from jaxcheckers.studies.arena import Arena, Bout, Sample
from jaxcheckers.studies.assess import run as assessing
from jaxcheckers.studies.assess import worth
from jaxcheckers.studies.assess.findings import holds
from jaxcheckers.studies.assess.weak_points import Part, WeakPoints, ranked
from jaxcheckers.studies.peers import peers_of
from tests.studies.assessed import LEVELS, QUICK, assessed, two_cliques

SKILL = levels.Levels.of(LEVELS, 8)


def weak_points(graph):
    network = jc.as_network(graph)
    weak = WeakPoints(network)
    with Study("assessment", None) as study:
        bouts = [Bout(a, peers_of(network), 1500) for a in (network, *weak.networks)]
        intact, *damaged = Arena(study, {"seed": 0, "pieces": 12}).samples(SKILL, bouts)
    return ranked(weak.vertices, intact, damaged), ranked(weak.links, intact, damaged)


def leaders(rows, key="name"):
    return [row[key] for row in rows if row["leader"]]


def test_the_hub_of_a_star_is_its_weak_point():
    (vertices, ranking), (_, of_links) = weak_points(networkx.star_graph(11))
    assert (leaders(vertices), ranking["holds"], of_links["resolved"]) == ([0], "always", False)
    assert (vertices[0]["degree"], vertices[0]["betweenness"], vertices[0]["cut"]) == (11, 1, True)


def test_a_ring_has_no_ranking():
    for rows, ranking in weak_points(networkx.cycle_graph(12)):
        assert ranking == {"resolved": False, "holds": "unresolved", "symmetric": True}
        assert (len(rows), len({row["loss"] for row in rows})) == (12, 1)


@pytest.mark.slow
def test_two_cliques_hang_on_their_relay():
    result = assessed()
    assert {row["name"] for row in result.vertices[:3]} == {"relay", "a0", "b0"}
    assert set(leaders(result.vertices)) <= {"relay", "a0", "b0"}
    assert all("relay" in ends for ends in leaders(result.links, "ends"))
    assert result.rankings["vertices"]["holds"] == result.rankings["links"]["holds"] == "always"
    assert all(sorted(end[0] for end in link) == ["a", "b"] for link in result.additions["links"])


def test_damaged_graphs_are_played_once_only_if_they_are_the_same_player():
    for seed in range(10):
        graph = networkx.gnm_random_graph(9, 9 + seed, seed)
        weak = WeakPoints(jc.as_network(graph))
        played = [networkx.from_numpy_array(network.adjacency) for network in weak.networks]
        for part in weak.links:
            without = networkx.restricted_view(graph, [], [tuple(part.about["ends"])])
            same = [n for n, other in enumerate(played) if networkx.is_isomorphic(without, other)]
            assert same == [part.damaged]
    assert len(WeakPoints(jc.as_network(networkx.cycle_graph(12), range(1, 13))).networks) == 24


def test_chance_alone_is_seldom_called_a_ranking():
    rng, parts = np.random.default_rng(0), [Part({}, n) for n in range(12)]

    def sample():
        return Sample(SKILL, list(rng.integers(5, size=(2, 200)) / 4))

    rankings = (ranked(parts, sample(), [sample() for _ in parts])[1] for _ in range(200))
    assert sum(ranking["resolved"] for ranking in rankings) <= 10


def around(*scores):
    overall, *each = (Estimate(x, 0.01, (x - 0.02, x + 0.02)) for x in (np.mean(scores), *scores))
    return levels.LevelEstimates(overall, each)


def test_what_holds_at_every_level():
    cases = (0.1, 0.05), (-0.1, -0.05), (0.1, 0.01), (0.2, -0.05), (0.05, -0.05), (0.01, 0.02)
    verdicts = ["always", "always", "on average", "depends", "depends", "unresolved"]
    assert [holds(around(*case)) for case in cases] == verdicts


def test_the_equal_number_of_links_is_where_the_score_is_a_half():
    found = worth.equal_links([10, 20, 30], [around(0.6), around(0.4), around(0.41)])
    assert found["links"] == pytest.approx(15.1, abs=0.05)
    assert found["interval"] == pytest.approx([14.1, 16.2], abs=0.06)
    for score in 0.3, 0.7:
        assert worth.equal_links([10, 20], [around(score)] * 2)["links"] is None


@pytest.mark.slow
def test_separate_matches_confirm_every_figure():
    result, graph = assessed(), two_cliques()

    def score(network, against=result.peers, **settings):
        return jc.match(network, against, depth=0, games=40_000, seed=1, **settings).score

    def agrees(value, interval):
        reach = (interval[1] - interval[0]) / 2
        return abs(value - np.mean(interval)) < 1.6 * reach + 0.005

    base, link, vertex = score(graph), result.links[0], result.vertices[0]
    assert result.peers == "connected:27"
    assert agrees(base, result.interval)
    cut = networkx.restricted_view(graph, [], [tuple(link["ends"])])
    assert agrees(base - score(cut), link["interval"])
    alone = networkx.restricted_view(graph, [], graph.edges(vertex["name"]))
    assert agrees(base - score(alone), vertex["interval"])
    joined = networkx.compose(graph, networkx.Graph(result.additions["links"]))
    assert agrees(score(joined) - base, result.additions["interval"])
    placed = jc.as_network(graph, result.placement["squares"])
    assert agrees(score(placed) - base, result.placement["interval"])
    assert result.secrecy["gain"] == 0  # Random players do not look at the links.
    assert abs(score(graph, f"random:{round(result.random_links['links'])}") - 0.5) < 0.05
    assert result.replay.score == (result.game["side"] == "White")


def test_the_command_resumes_and_gives_what_python_does(tmp_path, monkeypatch, capsys):
    def interrupt(done):
        if done > 0.5:
            raise KeyboardInterrupt

    source, out = tmp_path / "cliques.json", tmp_path / "report.html"
    jc.write_network(two_cliques(), source)
    with pytest.raises(KeyboardInterrupt):
        jc.assess(source, folder=f"{out}.progress", progress=interrupt, **QUICK)
    monkeypatch.setattr(levels, "_LEVELS", [("paper", [0])] * 2)
    command = ["assess", str(source), "--out", str(out), "--effort", str(QUICK["effort"]), "--json"]
    assert run(command) == 0
    printed, whole = json.loads(capsys.readouterr().out), json.dumps(assessed().as_dict())
    assert {key for key, x in json.loads(whole).items() if printed[key] != x} == {"name", "seconds"}
    assert printed["levels"][0]["players"] == [["--weights", "paper", "--depth", "0"]]
    assert len(printed["findings"]) == 5
    assert "relay" in out.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_cluster_gives_the_same_assessment():
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(
        n_workers=1, processes=False, scheduler_kwargs={"dashboard": False}, **on_loopback
    ) as cluster:
        there = jc.assess(two_cliques(), client=cluster.scheduler_address, **QUICK).as_dict()
    assert {key for key, x in assessed().as_dict().items() if there[key] != x} == {"seconds"}


def test_the_flags_of_a_level_carry_the_variants():
    given = {"cuts_b": 2, "vary_openings": False, "depth": 9}
    level, _ = SKILL.describe(around(0.5, 0.5), given)
    assert " ".join(*level["players"]) == "--weights paper --depth 0 --cuts-b 2 --no-vary-openings"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("example:nothing", "use one of abilene"),
        ("hub:11 --out report.pdf", "end its name in .html"),
        ("hub:11 --out taken.html", "already exists"),
        ("hub:11 --effort 0", "effort"),
        ("hub:11 --add -1", "links to add"),
        ("hub:0 --pieces 1", "single vertex"),
        ("hub:11 --cuts 1 --secret", "cannot cut links that are secret"),
        ("example:abilene --board 6", "has room for 6"),
    ],
)
def test_bad_input_is_refused_before_any_game(options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(assessing, "Study")
    (tmp_path / "taken.html").touch()
    assert run(["assess", *options.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("network", "settings"),
    [
        ("complete", {"pieces": 2}),
        ("random:0", {"pieces": 2}),
        ("scale-free:4@back", {"pieces": 5, "board": 6, "cuts_b": 1, "control": "veto"}),
    ],
)
def test_odd_networks_and_variants_get_a_report(network, settings):
    result = jc.assess(network, **QUICK, **settings)
    assert (result.secrecy is None) == ("cuts_b" in settings)
    assert len(result.additions["links"]) == {"complete": 0, "random:0": 1}.get(network, 2)
    assert "nan" not in result.to_html().split("</style>")[1]
