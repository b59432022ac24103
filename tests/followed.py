"""The engine's games as the plain reference sees them."""

import dataclasses
import itertools
import re

from tests import reference


def as_reference(diagram, vertices=None, **rules):
    position = {"turn": diagram.turn}
    for colour in reference.COLOURS:
        army = getattr(diagram, colour)
        position[colour] = {"men": army.men, "kings": army.kings, "edges": army.edges}
        position[colour] |= dataclasses.asdict(army.variant)
    return reference.Game.of(position, size=reference.Size(diagram.board, vertices), **rules)


def hops_of(transcript):
    """Yields the ply, the reference's game and the action at each hop of a game without links."""
    game = as_reference(transcript.start, **vars(transcript.rules))
    for ply, move in enumerate(transcript.moves):
        squares = map(int, re.split("[-x]", move))
        for source, target in itertools.pairwise(squares):
            steps = 2 if "x" in move else 1
            (direction,) = (d for d in range(4) if game.size.along(source, d, steps) == target)
            action = 4 * (source - 1) + direction
            yield ply, game, action
            game = game.after(action)
    assert game.over()
    assert transcript.result == (("0-1", "1-0")[game.turn] if game.lost() else "1/2-1/2")
