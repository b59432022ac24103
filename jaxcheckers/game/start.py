"""The position at the start of a game."""

from collections.abc import Sequence

import jax.numpy as jnp

from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, Side, number_pieces, pack_alive
from jaxcheckers.game.rules import settle
from jaxcheckers.game.variants import Variants
from jaxcheckers.networks.graph import every_vertex
from jaxcheckers.networks.placement import Lineup
from jaxcheckers.support.bits import ZERO, union


def start(
    lineups: Sequence[Lineup], variants: Sequence[Variants], rules: Rules, geometry: Geometry
) -> Position:
    """Puts Black and White on their home squares. White's are Black's, turned half round."""
    board, (black, white) = geometry.board, lineups
    near = [board.only(1 + home) for home in black.homes]
    far = [board.only(len(board.squares) - home) for home in white.homes]
    planes = zip(number_pieces(near, geometry), number_pieces(far, geometry), strict=True)
    graphs = (lineup.graph.widened(geometry.vertices) for lineup in lineups)
    position = Position(
        us=union(near),
        them=union(far),
        kings=board.bitboard([]),
        vertices=tuple(ours | theirs for ours, theirs in planes),
        alive=pack_alive(every_vertex(len(near)), every_vertex(len(far)), geometry),
        quiet=ZERO,
        white=jnp.bool_(False),
        sides=tuple(map(Side, graphs, variants)),
        geometry=geometry,
    )
    return settle(position, rules)
