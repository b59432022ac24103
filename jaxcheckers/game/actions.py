"""Actions as users number them, and the engine's words for them.

A hop is `4 * (square - 1) + direction`. As Black sees the board, the directions are 0 forward
right, 1 forward left, 2 back left and 3 back right. In a game with spare links or cuts, a lay for
each pair of vertices follows, in the order (0, 1), (0, 2) ... and then a cut for each.
"""

import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.game import links
from jaxcheckers.game.board import Board
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.networks.graph import pair_bits, pairs
from jaxcheckers.support.bits import Count, Word, has, select, union, when


def hop_actions(board: Board) -> int:
    """The number of actions that are hops: 128 on the board of 8."""
    return 4 * len(board.squares)


def count_actions(geometry: Geometry, has_link_actions: bool) -> int:
    """The number of actions in a game."""
    return hop_actions(geometry.board) + 2 * len(pairs(geometry.vertices)) * has_link_actions


def link_words(geometry: Geometry) -> np.ndarray:
    """The word of each link action."""
    firsts = links.first_lay(geometry), links.first_cut(geometry)
    bits = pair_bits(geometry.vertices)
    return np.array([first + bit for first in firsts for bit in bits], np.uint32)


def hop_word(action: Count, board: Board) -> Word:
    """The word of a hop's action."""
    return (action & 3) * (32 * board.words) + board.bit_of((action >> 2) + 1)


def hop_action(hop: Word, board: Board) -> Array:
    """The action of a hop's word."""
    source, planes = board.along(hop, 0), enumerate(board.planes(lambda square: square - 1))
    square = union(when(has(source, plane), np.uint32(4 << b)) for b, plane in planes)
    return (square | (hop >> 5) // board.words & 3).astype(jnp.int32)


def to_word(action: Count, geometry: Geometry) -> Word:
    """The word of any action."""
    hops, words = hop_actions(geometry.board), np.append(link_words(geometry), np.uint32(0))
    link = jnp.take(words, action - hops, mode="clip")
    return select(action >= hops, link, hop_word(action, geometry.board))


def to_action(word: Word, geometry: Geometry) -> Array:
    """The action of any word."""
    words = link_words(geometry)
    actions = np.zeros(words.max(initial=0) + 1, np.int32)
    actions[words] = hop_actions(geometry.board) + np.arange(len(words))
    link = jnp.take(actions, word, mode="clip")
    return select(links.is_link_action(word, geometry), link, hop_action(word, geometry.board))
