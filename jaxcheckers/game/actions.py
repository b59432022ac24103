"""Actions as users number them, and the engine's words for them.

A hop is `4 * (square - 1) + direction`. As Black sees the board, the directions are 0 forward
right, 1 forward left, 2 back left and 3 back right. In a game with spare links or cuts, 66 lays and
66 cuts follow, each in the order (0, 1), (0, 2) ... (10, 11).
"""

import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.game import hops, links
from jaxcheckers.game.board import SQUARES, bit_of, bitboard
from jaxcheckers.networks.graph import PAIR_BITS
from jaxcheckers.support.bits import Word, has, select, union, when

HOP_ACTIONS = 128
ALL_ACTIONS = HOP_ACTIONS + 2 * len(PAIR_BITS)

LINK_WORDS = np.array(
    [first + bit for first in (links.FIRST_LAY, links.FIRST_CUT) for bit in PAIR_BITS], np.uint32
)

_LINK_ACTIONS = np.zeros(LINK_WORDS.max() + 1, np.int32)
_LINK_ACTIONS[LINK_WORDS] = range(HOP_ACTIONS, ALL_ACTIONS)
_SQUARE_NUMBER_BITS = tuple(bitboard(s for s in SQUARES if s - 1 >> b & 1) for b in range(5))


def hop_word(action: Word) -> Word:
    """The word of a hop's action, given as a uint32."""
    return (action & 3) << 5 | bit_of((action >> 2) + 1)


def hop_action(hop: Word) -> Array:
    """The action of a hop's word."""
    source = hops.along(hop, 0)
    planes = enumerate(_SQUARE_NUMBER_BITS)
    square = union(when(has(source, plane), np.uint32(4 << b)) for b, plane in planes)
    return (square | hop >> 5 & 3).astype(jnp.int32)


def to_word(action: Word) -> Array:
    """The word of any action, given as a uint32."""
    link = jnp.take(LINK_WORDS, action - HOP_ACTIONS, mode="clip")
    return select(action >= HOP_ACTIONS, link, hop_word(action))


def to_action(word: Word) -> Array:
    """The action of any word."""
    return select(
        links.is_link_action(word), jnp.take(_LINK_ACTIONS, word, mode="clip"), hop_action(word)
    )
