"""SARSA(lambda) written the plain way: one learner, one move at a time, in double precision.

The rules and the minimax are those of `reference`. From the package it takes only what makes the
games the same ones: their set-ups, the random numbers, and the order in which actions are counted.
"""

import math

import jax
import numpy as np

from jaxcheckers.game import actions
from jaxcheckers.game.diagram import from_words
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.runner import Runner
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.support import rng
from tests import reference
from tests.followed import as_reference

NAMES = ("men", "kings", "subgraph", "rank")


def paper(size):
    """The paper's weights as whole numbers, so that their ties are exact."""
    return np.array([10_000, 25_000, 10_000, {6: 1600, 8: 100, 10: 16, 12: 4}[size.board]])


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
        game = as_reference(start, config.matchup.geometry.vertices, **vars(config.matchup.rules))
        yield game, rng.Key(*(word[n : n + 1] for word in games.key))


def below(key, number, limit):
    return int(rng.below(key, number, np.uint32(limit))[0])


def in_order(choices, size):
    geometry = Geometry(size.board, size.vertices)

    def word(action):
        if action < size.lay:
            return int(actions.hop_word(np.uint32(action), geometry.board))
        return int(actions.link_words(geometry)[action - size.lay])

    return sorted(choices, key=word)


def shuffled(choices, size, key, number):
    choices = in_order(choices, size)
    while choices:
        yield choices.pop(below(key, number | len(choices), len(choices)))


def search(game, depth, weights, quiescence, plies=0):
    """The value for the side to move, and its gradient: the advisors at the principal leaf."""
    if game.over():
        return (plies - reference.WIN if game.lost() else 0), np.zeros(len(NAMES))
    goes_on = depth > 0 or (depth > -quiescence and game.steps_and_jumps[1])
    if not goes_on or not game.hops():
        ours, theirs = game.advisors(game.turn), game.advisors(1 - game.turn)
        advisors = np.array([ours[name] - theirs[name] for name in NAMES])
        return float(weights @ advisors), advisors
    lines = (line(game, hop, depth, weights, quiescence, plies) for hop in game.hops())
    return max(lines, key=lambda found: found[0])


def line(game, action, depth, weights, quiescence, plies=0):
    after = game.after(action)
    if after.turn == game.turn:
        return search(after, depth, weights, quiescence, plies)
    value, gradient = search(after, depth - 1, weights, quiescence, plies + 1)
    return -value, -gradient


def link_actions(game):
    """Those that the engine draws among: every lay, legal or not, and every cut."""
    side, at = game.sides[game.turn], game.squares(game.turn)
    if game.jumper or game.laid:
        return []
    pairs = enumerate(game.size.pairs if side.spare_links else [])
    lays = [game.size.lay + n for n, p in pairs if {*p} <= at.keys() and p not in side.edges]
    return lays + game.cuts()


def choose(game, key, ply, depth, weights, quiescence, explores):
    """An action, with its value and gradient."""
    game, size = game.believed(), game.size
    hops, pieces = in_order(game.hops(), size), len(game.board)
    links = shuffled(link_actions(game), size, key, 1 << 31 | ply << 8)
    if explores and not hops:
        return next(lay for lay in links if game.after(lay).hops()), None
    if explores:
        hop = hops[below(key, 1 << 30 | ply << 5 | pieces, len(hops))]
        return hop, line(game, hop, depth, weights, quiescence)

    number = (ply << 5 | pieces) << 6
    lines = {
        hop: line(game, hop, depth, weights, quiescence)
        for hop in shuffled(hops, size, key, number)
    }
    best = max(lines, key=lambda hop: lines[hop][0], default=None)
    if depth + quiescence == 1 and hops:
        tied = [hop for hop in hops if lines[hop][0] == lines[best][0]]
        best = next(shuffled(tied, size, key, number))
    for link in links:
        if link >= size.cut or game.after(link).hops():
            lines[link] = line(game, link, depth, weights, quiescence)
            if best is None or lines[link][0] > lines[best][0]:
                best = link
    return best, lines[best]


def turns(game, key, side, depths, weights, epsilon, quiescence=0):
    """Yields the value and gradient of each of a side's moves, then its score.

    `weights` is read afresh for every move.
    """
    ply = 0
    while not game.over():
        if learning := game.turn == side:
            explores = int(rng.bits(key, 1 << 30 | ply << 5)[0]) >> 8 < epsilon * 2**24
            action, found = choose(game, key, ply, depths[0], weights, quiescence, explores)
        else:
            action, found = choose(game, key, ply, depths[1], paper(game.size), quiescence, False)
        before, game = game, game.after(action)
        if game.turn != before.turn:
            ply += 1
            if learning:
                yield found
    yield float(game.turn != side) if game.lost() else 0.5


def sigmoid(x):
    return (1 + math.tanh(x / 2)) / 2


def sarsa(games, depths, start, step_size, epsilon, lams, quiescence=0):
    """The weights after each game, and each game's score. `rank` is frozen."""
    weights, history, scores = np.array([start[name] for name in NAMES]), [], []
    for number, ((game, key), lam) in enumerate(zip(games, lams, strict=True)):
        alpha = step_size / (1 + number / 500) * np.array([1, 1, 1, 0])
        q, trace = 0, np.zeros(len(NAMES))
        for news in turns(game, key, number % 2, depths, weights, epsilon, quiescence):
            target = news if isinstance(news, float) else sigmoid(0.5 * news[0])
            weights += alpha * (target - q) * trace
            if not isinstance(news, float):
                q, trace = target, lam * trace + 0.5 * target * (1 - target) * news[1]
        history.append(weights.copy())
        scores.append(target)
    return np.array(history), scores
