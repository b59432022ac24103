"""One game that shows how a network typically falls."""

import collections
import dataclasses
from typing import Any

import numpy as np

from jaxcheckers.game.transcript import Transcript
from jaxcheckers.matches.results import Games
from jaxcheckers.matches.transcripts import match_games
from jaxcheckers.networks.network import Network
from jaxcheckers.viz.story import story_of

_WATCHED = 12


def typical_fall(
    network: Network, peers: Network, games: Games, settings: dict[str, Any]
) -> tuple[Transcript, dict[str, Any]]:
    """A game of a match, and what the report says of it.

    Of the network's worst results, it replays those of the most middling length. Among those it
    takes one whose heaviest blow took the piece that such blows take most often.
    """
    worst = np.flatnonzero(games.score == games.score.min())
    oddness = abs(games.plies[worst] - np.median(games.plies[worst]))
    indices = worst[np.argsort(oddness, kind="stable")[:_WATCHED]].tolist()
    watched = match_games(network, peers, indices, **settings)
    blows = [_heaviest_blow(game, index % 2) for game, index in zip(watched, indices, strict=True)]
    victims = collections.Counter(victim for _, taken in blows for victim in taken)
    chosen = int(np.argmax([max((victims[v] for v in taken), default=0) for _, taken in blows]))

    game, index = watched[chosen], indices[chosen]
    own, other = ("Black", "White")[:: -1 if index % 2 else 1]
    tags = {**game.tags, own: network.name, other: "a random network of the same cost"}
    about = {"index": index, "seed": settings["seed"], "side": own, "frame": blows[chosen][0]}
    about |= {"score": float(games.score[index]), "share": len(worst) / len(games.score)}
    return dataclasses.replace(game, tags=tags), about


def _heaviest_blow(game: Transcript, side: int) -> tuple[int, list[str]]:
    """The frame in which a side's main group fell furthest, and the names of the pieces taken."""
    changes = [frame.changes[side] for frame in story_of(game).frames]
    frame = max(range(len(changes)), key=lambda n: (changes[n].fall, len(changes[n].cut_off)))
    return frame, [game.names[side][vertex] for vertex in sorted(changes[frame].taken)]
