"""SARSA(lambda) written the plain way: one learner, one move at a time, in double precision.

The rules and the minimax are those of `reference`. From the package it takes only what makes the
games the same ones: their set-ups, the random numbers, and the order in which actions are counted.
"""

import dataclasses
import math

import jax
import numpy as np

from jaxcheckers.game import actions
from jaxcheckers.game.diagram import from_words
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.runner import Runner
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.support import rng
from tests import reference

NAMES = ("men", "kings", "subgraph", "rank")
PAPER = np.array([100, 250, 100, 1])  # In hundredths, so that its ties are exact.


def set_ups(network, learner, **settings):
    """Each game's start and key."""
    config = Config.of(network, None, learners=learner + 1, **settings)
    table = (
        Runner(config, Hardware.choose())
        .batch(config.matchup, [learner], range(config.games))
        .fill()
    )
    games = jax.tree.map(np.asarray, table.take(np.arange(config.games, dtype=np.int32)))
    for n in range(config.games):
        start = from_words(jax.tree.map(lambda column, n=n: column[n], games.start))
        position = {"turn": "black"}
        for colour in reference.COLOURS:
            army = getattr(start, colour)
            position[colour] = {"men": army.men, "kings": army.kings, "edges": army.edges}
            position[colour] |= dataclasses.asdict(army.variant)
        yield reference.Game.of(position), rng.Key(*(word[n : n + 1] for word in games.key))


def below(key, number, limit):
    return int(rng.below(key, number, np.uint32(limit))[0])


def in_order(choices):
    def word(a):
        return (
            actions.hop_word(a)
            if a < reference.USUAL.lay
            else actions.LINK_WORDS[a - reference.USUAL.lay]
        )

    return sorted(choices, key=word)


def shuffled(choices, key, number):
    choices = in_order(choices)
    while choices:
        yield choices.pop(below(key, number | len(choices), len(choices)))


def search(game, depth, weights, plies=0):
    """The value for the side to move, and its gradient: the advisors at the principal leaf."""
    if game.over():
        return (plies - reference.WIN if game.lost() else 0), np.zeros(len(NAMES))
    if depth == 0 or not game.hops():
        ours, theirs = game.advisors(game.turn), game.advisors(1 - game.turn)
        advisors = np.array([ours[name] - theirs[name] for name in NAMES])
        return float(weights @ advisors), advisors
    lines = (line(game, hop, depth, weights, plies) for hop in game.hops())
    return max(lines, key=lambda found: found[0])


def line(game, action, depth, weights, plies=0):
    after = game.after(action)
    if after.turn == game.turn:
        return search(after, depth, weights, plies)
    value, gradient = search(after, depth - 1, weights, plies + 1)
    return -value, -gradient


def link_actions(game):
    """Those that the engine draws among: every lay, legal or not, and every cut."""
    side, at = game.sides[game.turn], game.squares(game.turn)
    if game.jumper or game.laid:
        return []
    pairs = enumerate(reference.USUAL.pairs if side.spare_links else [])
    lays = [reference.USUAL.lay + n for n, p in pairs if {*p} <= at.keys() and p not in side.edges]
    return lays + game.cuts()


def choose(game, key, ply, depth, weights, explores):
    """An action, with its value and gradient."""
    hops, pieces = in_order(game.hops()), len(game.board)
    links = shuffled(link_actions(game), key, 1 << 31 | ply << 8)
    if explores and not hops:
        return next(lay for lay in links if game.after(lay).hops()), None
    if explores:
        hop = hops[below(key, 1 << 30 | ply << 5 | pieces, len(hops))]
        return hop, line(game, hop, depth, weights)

    number = (ply << 5 | pieces) << 6
    lines = {hop: line(game, hop, depth, weights) for hop in shuffled(hops, key, number)}
    best = max(lines, key=lambda hop: lines[hop][0], default=None)
    if depth == 1 and hops:
        tied = [hop for hop in hops if lines[hop][0] == lines[best][0]]
        best = next(shuffled(tied, key, number))
    for link in links:
        if link >= reference.USUAL.cut or game.after(link).hops():
            lines[link] = line(game, link, depth, weights)
            if best is None or lines[link][0] > lines[best][0]:
                best = link
    return best, lines[best]


def turns(game, key, side, depths, weights, epsilon):
    """Yields the value and gradient of each of a side's moves, then its score.

    `weights` is read afresh for every move.
    """
    ply = 0
    while not game.over():
        if learning := game.turn == side:
            explores = int(rng.bits(key, 1 << 30 | ply << 5)[0]) >> 8 < epsilon * 2**24
            action, found = choose(game, key, ply, depths[0], weights, explores)
        else:
            action, found = choose(game, key, ply, depths[1], PAPER, False)
        before, game = game, game.after(action)
        if game.turn != before.turn:
            ply += 1
            if learning:
                yield found
    yield float(game.turn != side) if game.lost() else 0.5


def sigmoid(x):
    return (1 + math.tanh(x / 2)) / 2


def sarsa(games, depths, start, step_size, epsilon, lams):
    """The weights after each game, and each game's score. `rank` is frozen."""
    weights, history, scores = np.array([start[name] for name in NAMES]), [], []
    for number, ((game, key), lam) in enumerate(zip(games, lams, strict=True)):
        alpha = step_size / (1 + number / 500) * np.array([1, 1, 1, 0])
        q, trace = 0, np.zeros(len(NAMES))
        for news in turns(game, key, number % 2, depths, weights, epsilon):
            target = news if isinstance(news, float) else sigmoid(0.5 * news[0])
            weights += alpha * (target - q) * trace
            if not isinstance(news, float):
                q, trace = target, lam * trace + 0.5 * target * (1 - target) * news[1]
        history.append(weights.copy())
        scores.append(target)
    return np.array(history), scores
