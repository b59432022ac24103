"""The size of a game: its board, and the number of vertices that a side has room for."""

import dataclasses
from collections.abc import Sequence

import jax

from jaxcheckers.compiler.programs import storable
from jaxcheckers.game.board import Board, board_of
from jaxcheckers.networks.graph import MAX_VERTICES
from jaxcheckers.networks.network import USUAL_PIECES, Network
from jaxcheckers.networks.placement import HOMES, check_board, smallest_board
from jaxcheckers.support.errors import InputError


@storable
@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class Geometry:
    """What decides the number of words in a position. Under `jit` it is static."""

    size: int = dataclasses.field(metadata={"static": True})
    vertices: int = dataclasses.field(metadata={"static": True})

    @property
    def board(self) -> Board:
        """The squares."""
        return board_of(self.size)

    @property
    def vertex_bits(self) -> int:
        """The bits in a vertex's number."""
        return max(self.vertices - 1, 1).bit_length()

    @property
    def piece_count_bits(self) -> int:
        """Enough bits to count the pieces of both sides."""
        return 5 if self.vertices < 16 else 6

    @property
    def hop_count_bits(self) -> int:
        """Enough bits to count the hops that a position offers."""
        return 6 if self.vertices < 16 else 7


def default_pieces(networks: Sequence[Network], board: int | None = None) -> int:
    """The vertices of the largest graph among some networks or, with only families, a full home."""
    for network in networks:
        if network.size > MAX_VERTICES:
            raise InputError(
                f"{network.name} has {network.size:,} vertices, and a game takes at most"
                f" {MAX_VERTICES}: play a part of it, or measure it with the network command"
            )
    full_home = USUAL_PIECES if board is None else HOMES[check_board(board)]
    return max((network.size for network in networks if network.has_own_size), default=full_home)


def fit(
    networks: Sequence[Network], board: int | None, pieces: Sequence[int | None] = (None, None)
) -> tuple[Geometry, list[Network]]:
    """The geometry of a game, and its two networks at their sizes. None stands for a default."""
    usual = default_pieces(networks, board)
    sized = [
        network.sized(usual if own is None else own)
        for network, own in zip(networks, pieces, strict=True)
    ]
    largest = max(sized, key=lambda network: network.size)
    if board is None:
        placed_on = (network.board for network in sized if network.board)
        board = next(placed_on, smallest_board(largest.size))
    board = check_board(board)
    for network in sized:
        if network.board not in (None, board):
            raise InputError(
                f"{network.name} is placed on the board of {network.board}, not {board}: add"
                " @random to its name to set its squares aside"
            )
    if largest.size > HOMES[board]:
        raise InputError(
            f"the board of {board} has room for {HOMES[board]} pieces a side, and {largest.name}"
            f" has {largest.size}: it needs the board of {smallest_board(largest.size)}"
        )
    return Geometry(board, largest.size), sized
