"""Games for the tests of pictures, whose moves are chosen with no help from the engine."""

import itertools
import random

import networkx as nx

import jaxcheckers as jc
from jaxcheckers.game.diagram import as_diagram
from jaxcheckers.viz.story import story_of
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


def random_game(seed, variants=(), size=reference.USUAL, **rules):
    """A game by the reference, and the reference's position at the start and after each move."""
    rng = random.Random(seed)
    starts = (
        reference.random_position(rng, variants, max(12, size.vertices), size)
        for _ in itertools.count()
    )
    # If every variant is in use, all these games share one compiled program.
    start = next(
        start
        for start in starts
        if all(
            any(start[colour][name] != getattr(jc.Variant(), name) for colour in reference.COLOURS)
            for name in variants
        )
    )
    game = reference.Game.of(start, size=size, **rules)
    stops, moves, route = [game], [], []
    while not game.over() and (route or len(moves) < 30):
        action = rng.choice(game.actions() if rng.random() < 0.3 else game.hops() or game.actions())
        after = game.after(action)
        if action >= size.lay:
            low, high = size.pairs[(action - size.lay) % len(size.pairs)]
            moves.append(f"{'lay' if action < size.cut else 'cut'}:{low}-{high}")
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
    black = {"men": dict(enumerate(order, 1)), "edges": list(graphs[0].edges)}
    white = {"men": {43 + v: v for v in range(30)}, "edges": list(graphs[1].edges)}
    start = as_diagram({"board": 12, "turn": "black", "black": black, "white": white})
    moves, tags = ("27-33", "43-37", "33-39", "45x34"), {"Event": "Thirty a side"}
    return story_of(jc.Transcript(moves, start, tags=tags, names=(THIRTY, THIRTY)))
