"""The position at the start of a game."""

from collections.abc import Sequence

import jax.numpy as jnp

from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, Side, number_pieces, pack_alive
from jaxcheckers.game.rules import settle
from jaxcheckers.game.variants import Variants
from jaxcheckers.networks.graph import vertex_bit
from jaxcheckers.networks.placement import NO_HOME, Lineup
from jaxcheckers.support.bits import ZERO, VertexSet, union, when


def start(
    lineups: Sequence[Lineup], variants: Sequence[Variants], rules: Rules, geometry: Geometry
) -> Position:
    """Puts Black and White on their home squares. White's are Black's, turned half round."""
    board, (black, white) = geometry.board, lineups
    near = [when(home != NO_HOME, board.only(1 + home)) for home in black.homes]
    far = [when(home != NO_HOME, board.only(len(board.squares) - home)) for home in white.homes]
    position = Position(
        us=union(near),
        them=union(far),
        kings=board.bitboard([]),
        vertices=number_pieces([a | b for a, b in zip(near, far, strict=True)], geometry),
        alive=pack_alive(_living(black), _living(white), geometry),
        quiet=ZERO,
        white=jnp.bool_(False),
        sides=(Side(black.graph, variants[0]), Side(white.graph, variants[1])),
        geometry=geometry,
    )
    return settle(position, rules)


def _living(lineup: Lineup) -> VertexSet:
    return union(when(home != NO_HOME, vertex_bit(v)) for v, home in enumerate(lineup.homes))
