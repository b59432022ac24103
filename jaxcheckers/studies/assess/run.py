"""From a user's network to an answer that they can act on."""

import dataclasses
import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from jaxcheckers.game.variants import BASE_GAME
from jaxcheckers.matches.compare import with_common_size
from jaxcheckers.matches.config import RULE_DEFAULTS, Matchup
from jaxcheckers.matches.study import Study
from jaxcheckers.matches.transcripts import match_games
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.studies.arena import Arena, Bout, Sample
from jaxcheckers.studies.assess import worth
from jaxcheckers.studies.assess.fall import typical_fall
from jaxcheckers.studies.assess.findings import finding, holds
from jaxcheckers.studies.assess.result import Assessment
from jaxcheckers.studies.assess.weak_points import WeakPoints, ranked
from jaxcheckers.studies.design.improvements import Improvements
from jaxcheckers.studies.design.response import Mixture, Responder
from jaxcheckers.studies.levels import Levels
from jaxcheckers.studies.peers import named_families, peers_of, single_graph
from jaxcheckers.support.errors import InputError, one_of, whole_number
from jaxcheckers.support.sides import with_suffixes
from jaxcheckers.support.writing import PathLike

# An assessment takes the settings of the game. The levels of skill say who plays it.
VARIANTS = tuple(vars(BASE_GAME))
RULES = ("board", "vary_openings", *RULE_DEFAULTS)
_SETTINGS = ("seed", "pieces", *RULES, *with_suffixes(VARIANTS, "_a", "_b"))

_WORK = 1_500_000  # On the board of 8.
# Its shares: for the two searches, for the pilot of `worth`, and for the fresh games.
_ADDITIONS, _PLACEMENT, _PILOT = 0.15, 0.2, 0.01
_EACH_HEADLINE, _OPPONENTS, _WEAK_POINTS = 0.045, 0.11, 0.35


def assess(
    network: Any,
    *,
    add: int = 2,
    effort: float = 1.0,
    levels: Any = None,
    folder: PathLike | None = None,
    progress: Callable[[float], None] | None = None,
    client: Any = None,
    devices: Sequence[Any] | None = None,
    workers: int | None = None,
    lanes: int | None = None,
    **settings: Any,
) -> Assessment:
    """Finds what a network is worth, what holds it together, and how to improve it.

    Every figure is from games that played no part in a choice. The result depends on the seed and
    the settings alone.

    Args:
        network: Anything that `as_network` takes. From a family, one graph is drawn by the seed.
        add: The number of new links to seek, or as many as there is room for.
        effort: Scales the number of games. Four times as many halve the intervals.
        levels: In place of the usual levels of skill: a list of them, weakest first, each a list
            of `(weights, depth)`.
        folder: Where to save the games as they are played. An assessment begun there resumes.
        progress: Called now and then with the part of the work that is done, from 0 to 1.
        client: A Dask client, or its scheduler's address, to play there.
        devices: As for `match`.
        workers: Likewise.
        lanes: Likewise.
        **settings: The seed, the size, the rule options and the variants, as for `match`. The
            network is side A.
    """
    began = time.perf_counter()
    given = {one_of("setting", k, _SETTINGS): v for k, v in settings.items() if v is not None}
    network = as_network(network)
    settings = with_common_size([network], given)
    graph, matchup = single_graph(network, settings), Matchup.of(network, "complete", **settings)
    if graph.size < 2:
        raise InputError(f"{graph.name} has a single vertex: an assessment needs at least two")
    settings |= {"seed": matchup.seed, "board": matchup.board}
    given.pop("seed", None)
    skill, peers = Levels.of(levels, matchup.board), peers_of(graph)
    work = skill.allowance(_WORK, effort)
    room = math.comb(graph.size, 2) - len(graph.pairs)
    add = min(whole_number("the number of links to add", add, 0, 1000), room)

    def report(games: int) -> None:
        if progress:
            progress(min(arena.work_in(games) / work, 1.0))

    machine: dict[str, Any] = {"devices": devices, "workers": workers, "lanes": lanes}
    machine |= {"client": client, "short_rounds": True}
    with Study("assessment", folder, report, records=True, **machine) as study:
        arena = Arena(study, settings)
        responder = Responder(arena, skill, np.random.default_rng([matchup.seed, 0]))
        may_hide, strongest = not matchup.b.variant.cuts, arena.settings_of(skill.players[-1])
        later = [player for player in skill.players if player not in skill.scouts.players]
        arena.rehearse(later, [Bout(graph, peers, 1)] * 2)
        if may_hide:
            arena.rehearse(
                skill.players, [Bout(graph, peers, 1, secret=not matchup.a.variant.secret)]
            )
        study.meanwhile(lambda: match_games(graph, peers, 0, **strongest))
        answers, intact = _answers(graph, peers, add, responder, work, may_hide)
    replayed = strongest | {"seed": intact.seeds[-1]}
    replay, game = typical_fall(graph, peers, intact.games[-1], replayed)
    scores = intact.score
    return Assessment(
        name=graph.name,
        score=scores.overall.score,
        interval=list(scores.overall.interval),
        holds=holds(scores, 0.5),
        levels=skill.describe(scores, given),
        peers=peers.name,
        **answers,
        game=game,
        replay=replay,
        settings=_described(matchup, graph, {"effort": effort, "drawn": network.kind is not None}),
        games=study.games,
        seconds=time.perf_counter() - began,
    )


def _answers(
    graph: Network, peers: Network, add: int, responder: Responder, work: float, may_hide: bool
) -> tuple[dict[str, Any], Sample]:
    """Makes every choice, and then plays all the fresh games in one round of common set-ups."""
    arena, levels = responder.arena, responder.levels
    new_links, squares = Improvements.of(graph, add, None), Improvements.of(graph, 0, levels.board)
    added = responder.best(new_links, Mixture.even([peers]), _ADDITIONS * work)
    placed = squares.network(responder.best(squares, Mixture.even([peers]), _PLACEMENT * work))
    counts = worth.links_to_try(graph, arena, levels, _PILOT * work)
    families, weak = named_families(len(graph.pairs), graph.size), WeakPoints(graph)

    pairs = work / levels.work_per_pair
    headline = Bout(graph, peers, _EACH_HEADLINE * pairs)
    shuffled = dataclasses.replace(graph, placement="random", board=None)
    opponents = [*families, *(as_network(f"random:{count}") for count in counts)]
    damaged_pairs = min(_WEAK_POINTS * pairs / len(weak.networks), headline.pairs)
    groups = [
        [headline._replace(a=a) for a in (graph, new_links.network(added), placed, shuffled)],
        [headline._replace(secret=secret) for secret in (True, False) if may_hide],
        [Bout(graph, b, _OPPONENTS * pairs / len(opponents)) for b in opponents],
        [Bout(a, peers, damaged_pairs) for a in weak.networks],
    ]
    samples = iter(arena.samples(levels, [bout for group in groups for bout in group]))
    headlines, hidden, rivals, damaged = ([next(samples) for _ in group] for group in groups)
    intact, with_links, with_squares, at_random = headlines

    vertices, of_vertices = ranked(weak.vertices, intact, damaged)
    links, of_links = ranked(weak.links, intact, damaged)
    scores = [sample.score for sample in rivals]
    return {
        "families": [
            {"name": family.name, **finding("score", score)}
            for family, score in zip(families, scores, strict=False)
        ],
        "random_links": worth.equal_links(counts, scores[len(families) :]),
        "vertices": vertices,
        "links": links,
        "rankings": {"vertices": of_vertices, "links": of_links},
        "additions": {"links": new_links.new_links(added)}
        | finding("gain", with_links.minus(intact)),
        "placement": {"squares": dict(zip(placed.labels, placed.placement, strict=True))}
        | finding("gain", with_squares.minus(at_random)),
        "secrecy": finding("gain", hidden[0].minus(hidden[1])) if hidden else None,
    }, intact


def _described(matchup: Matchup, graph: Network, own: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were used."""
    settings = {name: x for name, x in matchup.settings().items() if name in _SETTINGS}
    placement = graph.placement if isinstance(graph.placement, str) else "given"
    settings |= {"pieces": graph.size, "placement": placement, "ignored": list(graph.ignored)}
    return settings | dict(own)
