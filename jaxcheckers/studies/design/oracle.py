"""A network that nothing beats, by the double oracle method (McMahan, Gordon and Blum, 2003)."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxcheckers.networks.network import Network
from jaxcheckers.studies.arena import Bout
from jaxcheckers.studies.design.candidates import Candidate, Space
from jaxcheckers.studies.design.response import Mixture, Responder
from jaxcheckers.studies.peers import named_families
from jaxcheckers.studies.ratings import nash

MOST_ROUNDS = 4

# Shares of the work. A round is a best response and its matches with the field.
_FAMILIES, _RESPONSE, _MATCHES, _CHOICE, _REPLY = 0.07, 0.13, 0.035, 0.15, 0.12
_LEAST_SHARE = 0.05  # Of a mixture. A smaller one is mostly noise, and would slow every round.
_LEAST_GAIN = 0.005


class Equilibrium(NamedTuple):
    """Where the method stopped."""

    design: Network
    field: (
        Mixture  # The named families and then the winners, with their shares of the Nash mixture.
    )
    families: int  # The number of those.
    reply: Network  # The best that was found against the design.
    converged: bool  # Whether the last best response gained nothing.


def double_oracle(space: Space, responder: Responder, work: float) -> Equilibrium:
    """Adds best responses to the Nash mixture of a field, until one gains nothing."""
    field = named_families(space.links, space.vertices, hubs=bool(space.hubs()))
    families, winners = len(field), list[Candidate]()
    table = _extended(np.zeros((0, 0)), field, responder, _FAMILIES * work)
    first_shares = shares = _nash(table)
    converged = False
    while len(winners) < MOST_ROUNDS and not converged:
        known = [*winners[::-1], *space.hubs()]
        against = _support(field, shares)
        winner = responder.best(space, against, _RESPONSE * work, cautious=True, known=known)
        if converged := winner in winners:
            break
        winners.append(winner)
        field.append(dataclasses.replace(space.network(winner), name=f"winner {len(winners)}"))
        table = _extended(table, field, responder, _MATCHES * work)
        converged = bool(table[-1, :-1] @ shares < 0.5 + _LEAST_GAIN)
        shares = _nash(table)

    # One network must stand for the mixture. It has to hold against the best named families too,
    # under every player, since a late winner was bred only to beat earlier ones.
    both = (np.pad(first_shares, (0, len(winners))) + shares) / 2
    finalists = list(dict.fromkeys([*winners, *space.hubs()]))
    chosen = responder.choose(
        space, finalists, _support(field, both), _CHOICE * work, cautious=True
    )
    design = space.network(chosen)
    reply = responder.best(space, Mixture.even([design]), _REPLY * work, known=finalists)
    if chosen in winners:
        field[families + winners.index(chosen)] = dataclasses.replace(design, name="itself")
    mixture = Mixture(field, shares.tolist())
    return Equilibrium(design, mixture, families, space.network(reply), converged)


def _extended(
    table: np.ndarray, field: Sequence[Network], responder: Responder, work: float
) -> np.ndarray:
    """A table of scores, with rows and columns for the field's newcomers."""
    levels, known = responder.levels, len(table)
    cells = [(j, i) for i, j in itertools.combinations(range(len(field)), 2) if j >= known]
    pairs = work / levels.work_per_pair / len(cells)
    bouts = [Bout(field[row], field[column], pairs) for row, column in cells]
    scores = responder.arena.means(levels, bouts) @ levels.weights
    table = np.pad(table, (0, len(field) - known), constant_values=0.5)
    rows, columns = np.transpose(cells)
    table[rows, columns], table[columns, rows] = scores, 1 - scores
    return table


def _nash(table: np.ndarray) -> np.ndarray:
    shares = nash.mixture(table)
    shares[shares < _LEAST_SHARE] = 0
    return shares / shares.sum()


def _support(field: Sequence[Network], shares: np.ndarray) -> Mixture:
    used = np.flatnonzero(shares).tolist()
    return Mixture([field[n] for n in used], shares[used].tolist())
