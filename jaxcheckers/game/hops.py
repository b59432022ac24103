"""Hops and sets of hops. A hop is one step or one jump; a move is one or more hops.

A set of hops is four bitboards, each holding the squares from which a hop leaves in one direction.
A hop is the index of its bit, counting through all their words. The functions on sets take any
pytree of words, so they serve for sets of link actions too.
"""

import itertools
from collections.abc import Iterable

import jax
import numpy as np

from jaxcheckers.game.board import Board
from jaxcheckers.support.bits import (
    ONE,
    ZERO,
    Bitboard,
    Count,
    Flag,
    Word,
    count,
    nth_bit,
    select,
    union,
    when,
)

Hops = tuple[Bitboard, ...]


def headings(pieces: Bitboard, kings: Bitboard, white: Flag) -> Hops:
    """For each direction, those of one side's pieces that may go that way."""
    up, down = select(white, (pieces & kings, pieces), (pieces, pieces & kings))
    return up, up, down, down


def steps(board: Board, movers: Hops, empty: Bitboard) -> Hops:
    """The steps onto an empty square."""
    return tuple(movers[d] & board.room_to_step[d] & board.behind(empty, d) for d in range(4))


def jumps(board: Board, movers: Hops, prey: Hops, empty: Bitboard) -> Hops:
    """The jumps onto an empty square, over what is prey to a jump in each direction."""
    return tuple(
        movers[d] & board.room_to_jump[d] & board.behind(prey[d] & board.behind(empty, d), d)
        for d in range(4)
    )


def neighbours(board: Board, hops: Hops) -> Bitboard:
    """The squares that the hops step onto or jump over."""
    return union(board.ahead(sources, d) for d, sources in enumerate(hops))


def exist(hops: Hops) -> Flag:
    """Whether there is any hop in the set."""
    return union(jax.tree.leaves(hops)) != 0


def nth(hops: Hops, n: Count) -> Word:
    """The hop that has `n` lower hops in the set."""
    first, *rest = jax.tree.leaves(hops)
    found, total = (first, np.uint32(0), np.uint32(0)), count(first)
    for i, word in enumerate(rest, 1):
        found = select(n >= total, (word, np.uint32(32 * i), total), found)
        total += count(word)
    word, base, skipped = found
    return base + nth_bit(word, n - skipped)


def only(hop: Word, like: Hops) -> Hops:
    """The set that holds one hop, in the shape of another set."""
    bit, words = ONE << (hop & 31), itertools.count()
    return jax.tree.map(lambda _: when(hop >> 5 == next(words), bit), like)


def none(like: Hops) -> Hops:
    """An empty set, in the shape of another."""
    return jax.tree.map(lambda _: ZERO, like)


def holds(hops: Hops, hop: Word) -> Flag:
    """Whether a hop is in the set."""
    return exist(jax.tree.map(lambda a, b: a & b, hops, only(hop, hops)))


def merge(sets: Iterable[Hops]) -> Hops:
    """The hops that are in any of the sets."""
    return tuple(map(union, zip(*sets, strict=True)))


def without(hops: Hops, hop: Word) -> Hops:
    """The set less one hop."""
    return jax.tree.map(lambda a, b: a & ~b, hops, only(hop, hops))
