"""The position at the start of a game."""

from collections.abc import Sequence

import jax.numpy as jnp

from jaxcheckers.game.board import BLACK, HOMES, WHITE, bit_of
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, Side, number_pieces
from jaxcheckers.game.rules import settle
from jaxcheckers.game.variants import Variants
from jaxcheckers.networks.graph import EVERY_VERTEX
from jaxcheckers.networks.placement import Lineup
from jaxcheckers.support.bits import ONE, ZERO


def start(lineups: Sequence[Lineup], traits: Sequence[Variants], rules: Rules) -> Position:
    """Puts Black and White on their home squares. White's are Black's, turned half round."""
    black, white = lineups
    squares = [
        ONE << bit_of(1 + near) | ONE << bit_of(32 - far)
        for near, far in zip(black.homes, white.homes, strict=True)
    ]
    position = Position(
        us=HOMES[BLACK],
        them=HOMES[WHITE],
        kings=ZERO,
        vertices=number_pieces(squares),
        alive=EVERY_VERTEX | EVERY_VERTEX << 16,
        quiet=ZERO,
        white=jnp.bool_(False),
        sides=(Side(black.graph, traits[0]), Side(white.graph, traits[1])),
    )
    return settle(position, rules)
