"""The set-up stage: fills a table with games, two for each set-up."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.compiler import kernels
from jaxcheckers.compiler.programs import program
from jaxcheckers.game.options import Rules
from jaxcheckers.game.start import start
from jaxcheckers.game.variants import Variants
from jaxcheckers.networks.placement import Lineup, Recipe, draw_lineup
from jaxcheckers.runtime.games import Game
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.search.agent import Agent
from jaxcheckers.support import rng
from jaxcheckers.support.bits import Word


class Entrant(NamedTuple):
    """One side of a set-up."""

    recipe: Recipe
    traits: Variants
    agent: Agent


class SetUps(NamedTuple):
    """Set-ups to be drawn. Each leaf is a scalar, or has one value for each set-up."""

    seed: rng.Key
    number: tuple[Word, Word]  # The low and high words of the set-up's number.
    a: Entrant
    b: Entrant


def numbers(set_ups: range) -> tuple[Word, Word]:
    """`SetUps.number` for a run of set-ups."""
    index = np.arange(set_ups.start, set_ups.stop, dtype=np.uint64)
    return index.astype(np.uint32), (index >> 32).astype(np.uint32)


def joined(orders: Sequence[SetUps]) -> SetUps:
    """The set-ups of several orders in one."""
    sizes = [len(order.number[0]) for order in orders]

    def column(*leaves: Word) -> Word:
        return np.concatenate(leaves) if np.ndim(leaves[0]) else np.repeat(np.array(leaves), sizes)

    return jax.tree.map(column, *orders)


def fill(order: SetUps, rules: Rules, hardware: Hardware) -> Table:
    """Two games for each set-up: A is Black in the even rows, and White in the odd."""
    return program(_set_up, hardware.platform)(*_arguments(order, rules, hardware))


def blank(order: SetUps, rules: Rules, hardware: Hardware) -> Table:
    """A table of zeros in the shape that `fill` gives. Nothing is compiled for it."""
    types = program(_set_up, hardware.platform).eval_shape(*_arguments(order, rules, hardware))
    return jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), types)


def _arguments(order: SetUps, rules: Rules, hardware: Hardware) -> tuple[SetUps, Word, Rules]:
    size, block = len(order.number[0]), hardware.lanes

    def in_blocks(leaf: Word) -> Word:
        if np.ndim(leaf) == 0:
            return leaf
        blocks = np.zeros((hardware.capacity // 2 // block, block), leaf.dtype)
        blocks.ravel()[:size] = leaf
        return blocks

    return jax.tree.map(in_blocks, order), np.int32(-(-size // block)), rules


def draw(order: SetUps, rules: Rules) -> tuple[tuple[Lineup, Lineup], tuple[Game, Game]]:
    """Each set-up's A and B, and its games: that in which A is Black, and the other."""
    a_key, b_key, first_key, second_key = _keys(order.seed, order.number)
    a, b = _draw_lineup(order.a.recipe, a_key), _draw_lineup(order.b.recipe, b_key)
    traits, agents = (order.a.traits, order.b.traits), (order.a.agent, order.b.agent)
    first = Game(_start((a, b), traits, rules), first_key, *agents)
    second = Game(_start((b, a), traits[::-1], rules), second_key, *agents[::-1])
    return (a, b), (first, second)


_draw_lineup, _start = kernels.fuse(draw_lineup), kernels.fuse(start)


def _set_up(orders: SetUps, blocks: Word, rules: Rules) -> Table:
    """Draws the first so many blocks of set-ups, one at a time so that each stays in cache."""

    def add(number: Word, words: Word) -> Word:
        return words.at[number].set(_block(orders, number, rules).words[0])

    one = _block.eval_shape(orders, blocks, rules)
    words = jnp.zeros((len(orders.number[0]), *one.words.shape[1:]), jnp.uint32)
    blank = jax.tree.map(lambda leaf: np.zeros((), leaf.dtype), one.blank)
    return Table(lax.fori_loop(np.int32(0), blocks, add, words), blank)


@jax.jit
def _block(orders: SetUps, number: Word, rules: Rules) -> Table:
    order = jax.tree.map(lambda leaf: leaf[number] if leaf.ndim else leaf, orders)
    _, (first, second) = draw(order, rules)
    return Table.of(first).interleave(Table.of(second))


@kernels.fuse
def _keys(seed: rng.Key, number: tuple[Word, Word]) -> list[rng.Key]:
    """A set-up's keys: for drawing A, for drawing B, and for each of its games."""
    key = rng.derive(rng.derive(seed, number[1]), number[0])
    return [rng.derive(key, use) for use in range(4)]
