"""Hops and sets of hops. A hop is one step or one jump; a move is one or more hops.

A hop is the word `32 * direction + bit of its square`. A set of hops is four bitboards, each
holding the squares from which a hop leaves in one direction. The functions on sets take any number
of words, so they serve for sets of link actions too.
"""

import functools
import operator
from collections.abc import Iterable

import numpy as np
from jax import Array

from jaxcheckers.game.board import ROOM_TO_JUMP, ROOM_TO_STEP, ROTATIONS, ahead, behind
from jaxcheckers.support.bits import ONE, ZERO, Word, count, nth_bit, select, union

Hops = tuple[Word, ...]
NONE: Hops = (ZERO,) * 4

_ROTATION_BYTES = np.uint32(int.from_bytes(bytes(ROTATIONS), "little"))


def headings(pieces: Word, kings: Word, white: Array) -> Hops:
    """For each direction, those of one side's pieces that may go that way."""
    up, down = select(white, (pieces & kings, pieces), (pieces, pieces & kings))
    return up, up, down, down


def steps(movers: Hops, empty: Word) -> Hops:
    """The steps onto an empty square."""
    return tuple(movers[d] & ROOM_TO_STEP[d] & behind(empty, d) for d in range(4))


def jumps(movers: Hops, prey: Hops, empty: Word) -> Hops:
    """The jumps onto an empty square, over what is prey to a jump in each direction."""
    return tuple(
        movers[d] & ROOM_TO_JUMP[d] & behind(prey[d] & behind(empty, d), d) for d in range(4)
    )


def neighbours(hops: Hops) -> Word:
    """The squares that the hops step onto or jump over."""
    return union(ahead(sources, d) for d, sources in enumerate(hops))


def exist(hops: Hops) -> Array:
    """Whether there is any hop in the set."""
    return union(hops) != 0


def number(hops: Hops) -> Array:
    """How many hops the set holds."""
    return functools.reduce(operator.add, map(count, hops))


def nth(hops: Hops, n: Word) -> Array:
    """The hop that has `n` lower hops in the set."""
    sources, base, skipped, total = hops[0], np.uint32(0), np.uint32(0), count(hops[0])
    for d in range(1, len(hops)):
        sources, base, skipped = select(
            n >= total, (hops[d], np.uint32(32 * d), total), (sources, base, skipped)
        )
        total += count(hops[d])
    return base + nth_bit(sources, n - skipped)


def only(hop: Word, words: int = 4) -> Hops:
    """The set that holds one hop."""
    source = along(hop, 0)
    return tuple(select(hop >> 5 == d, source, ZERO) for d in range(words))


def holds(hops: Hops, hop: Word) -> Array:
    """Whether a hop is in the set."""
    return union(a & b for a, b in zip(hops, only(hop, len(hops)), strict=True)) != 0


def when(condition: Array, hops: Hops) -> Hops:
    """The set where the condition holds, and an empty set elsewhere."""
    return tuple(select(condition, sources, ZERO) for sources in hops)


def merge(sets: Iterable[Hops]) -> Hops:
    """The hops that are in any of the sets."""
    return tuple(map(union, zip(*sets, strict=True)))


def without(hops: Hops, hop: Word) -> Hops:
    """The set less one hop."""
    return tuple(sources & ~gone for sources, gone in zip(hops, only(hop, len(hops)), strict=True))


def along(hop: Word, distance: int) -> Word:
    """The bitboard of the square that lies `distance` steps along a hop's diagonal."""
    if distance:
        hop = hop + distance * (_ROTATION_BYTES >> (hop >> 2 & 24))
    return ONE << (hop & 31)
