"""Games for the tests of pictures, built with no help from the engine."""

import itertools
import random
import types

import networkx as nx

import jaxcheckers as jc
from jaxcheckers.game.diagram import as_diagram
from jaxcheckers.viz.scene import Camp, Scene
from jaxcheckers.viz.story import tell
from tests import reference

RELAYS = [*(f"Relay station {n}" for n in range(1, 10)), "Headquarters", "Head office", "Depot"]
THIRTY = [
    *(f"Relay station {n}" for n in range(1, 16)),
    *(f"Router {n}" for n in range(1, 6)),
    *("Headquarters", "Head office", "Amsterdam", "Amstelveen", "New York", "Newark", "東京都港区"),
    *("WWW", "Forward operating base at the far end of the northern valley", "Depot"),
]

# White's hub stands on 18, and falls to Black's second move.
HUB_FALLS = jc.Transcript(
    ("11-15", "22-18", "15x22", "25x18"),
    as_diagram(
        {
            "turn": "black",
            "black": {
                "men": {v + 1: v for v in range(12)},
                "edges": [[v, v + 1] for v in range(11)],
            },
            "white": {
                "men": {v + 21: v for v in range(12)},
                "edges": [[0, 4], *([1, v] for v in range(12) if v != 1)],
            },
        }
    ),
    names=(RELAYS, RELAYS),
)


def random_game(seed, variants=(), **rules):
    """A game by the reference, and the reference's position at the start and after each move."""
    rng = random.Random(seed)
    starts = (reference.random_position(rng, variants) for _ in itertools.count())
    # If every variant is in use, all these games share one compiled program.
    start = next(
        start
        for start in starts
        if all(
            any(start[colour][name] != getattr(jc.Variant(), name) for colour in reference.COLOURS)
            for name in variants
        )
    )
    game = reference.Game.of(start, **rules)
    stops, moves, route = [game], [], []
    while not game.over() and (route or len(moves) < 30):
        action = rng.choice(game.actions() if rng.random() < 0.3 else game.hops() or game.actions())
        after = game.after(action)
        if action >= reference.LAY:
            low, high = reference.PAIRS[(action - reference.LAY) % 66]
            moves.append(f"{'lay' if action < reference.CUT else 'cut'}:{low}-{high}")
        else:
            route = [*(route or [action // 4 + 1]), *after.board.keys() - game.board.keys()]
            if after.turn != game.turn:
                moves.append(("-" if after.quiet else "x").join(map(str, route)))
                route = []
        stops += [] if route else [after]
        game = after
    return jc.Transcript(moves, as_diagram(start), jc.Rules(**rules)), stops


def thirty_a_side():
    """The story of a game on the board of 12. White's second move takes Black's hub."""
    graphs = nx.barabasi_albert_graph(30, 1, seed=3), nx.random_regular_graph(3, 30, seed=1)
    hub = max(graphs[0], key=graphs[0].degree)
    order = [v for v in range(30) if v != hub]
    order.insert(26, hub)
    places = dict(zip(order, range(1, 31), strict=True)), {v: 43 + v for v in range(30)}
    moves = ("27-33", "43-37", "33-39", "44x33")

    def scene(turn):
        camps = []
        for graph, squares in zip(graphs, places, strict=True):
            living = graph.subgraph(squares)
            main = frozenset(max(nx.connected_components(living), key=len))
            links = frozenset(tuple(sorted(link)) for link in living.edges)
            none = frozenset()
            camps.append(Camp(jc.Variant(), dict(squares), none, main, main, links, none, False))
        return Scene(12, tuple(camps), turn, None, f"{('Black', 'White')[turn]} to move")

    scenes = [scene(0)]
    for mover, (source, target) in zip(
        itertools.cycle([0, 1]), [(27, 33), (43, 37), (33, 39), (44, 33)], strict=False
    ):
        own = places[mover]
        own[next(v for v in own if own[v] == source)] = target
        if abs(source - target) > 7:
            del places[0][hub]
        scenes.append(scene(1 - mover))
    record = jc.Transcript(moves, tags={"Event": "Thirty a side"})
    game = types.SimpleNamespace(
        **vars(record) | {"names": (THIRTY, THIRTY)}, numbering=record.numbering, score=None
    )
    return tell(game, scenes)
