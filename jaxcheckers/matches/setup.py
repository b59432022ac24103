"""Turns a matchup into the task that plays it, and a table with two games for each set-up."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxcheckers.compiler import kernels
from jaxcheckers.compiler.programs import program
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.options import Rules
from jaxcheckers.game.start import start
from jaxcheckers.game.variants import Variants, as_data
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.policies import Policies
from jaxcheckers.networks.families import PLAIN
from jaxcheckers.networks.placement import Lineup, Recipe, draw_lineup
from jaxcheckers.networks.rows import WRITTEN_OUT
from jaxcheckers.runtime.games import Game, Observer, PlayGames
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.runtime.table import Table
from jaxcheckers.search.agent import Agent
from jaxcheckers.search.requests import prepare_search
from jaxcheckers.support import rng
from jaxcheckers.support.bits import Word
from jaxcheckers.support.columns import take

_USUAL_RUNS = 1024  # Room for more is another program.


class Side(NamedTuple):
    """One side of a set-up."""

    recipe: Recipe
    variants: Variants
    agent: Agent


class SetUps(NamedTuple):
    """Set-ups to be drawn, in *runs* that differ only in their numbers.

    Each leaf is a scalar, or has one value for each run.
    """

    seed: rng.Key
    number: tuple[Word, Word]  # The low and high words of the number of the run's first set-up.
    length: Word  # Of the run.
    a: Side
    b: Side
    geometry: Geometry
    epsilon: Word = None  # As in `Game`.


# Each run with the place of its first set-up. A match has only one, which needs no table.
Runs = Table | tuple[SetUps, Word]


def task_for(matchup: Matchup, observer: Observer | None = None, **options: Any) -> PlayGames:
    """The task that plays a matchup's games. `options` are those of `prepare_search`."""
    return _prepare(matchup, observer, **options)[0]


def set_ups_for(matchup: Matchup, wanted: range, families: bool = False) -> SetUps:
    """Some of a matchup's set-ups. With `families`, every kind of network takes one shape."""
    _, variants, agents = _prepare(matchup)
    networks = matchup.a.network, matchup.b.network
    firsts = wanted if any(network.stack_size for network in networks) else wanted[:1]
    length = np.full(len(firsts), len(wanted) // len(firsts), np.uint32)
    recipes = [network.recipes(firsts) for network in networks]
    if families:
        recipes = [r._replace(family=PLAIN) if r.family is None else r for r in recipes]
    a, b = map(Side, recipes, variants, agents)
    return SetUps(rng.key_from_seed(matchup.seed), numbers(firsts), length, a, b, matchup.geometry)


def program_of(matchup: Matchup) -> Any:
    """What matchups have in common if they can share a table: one task, and rows of one shape."""
    task, *columns = _prepare(matchup)
    sizes = matchup.board, matchup.a.network.size, matchup.b.network.size
    return sizes, jax.tree.structure((task, columns)), tuple(map(id, jax.tree.leaves(task)))


def _prepare(
    matchup: Matchup, observer: Observer | None = None, **options: Any
) -> tuple[PlayGames, Sequence[Variants], list[Agent]]:
    """The task, and what each side puts in a row of the table besides its network."""
    sides = matchup.a, matchup.b
    variants = as_data([side.variant for side in sides], matchup.geometry.board)
    searcher, evaluations, agents = prepare_search(
        matchup.rules, matchup.players, variants[0], **options
    )
    if policies := Policies.of(matchup.a.policy, matchup.b.policy):
        for n, policy in enumerate(policies):
            agents[n] = agents[n]._replace(policy=np.uint32(0 if policy is None else n + 1))
    return PlayGames(searcher, evaluations, policies, observer), variants, agents


def numbers(set_ups: range) -> tuple[Word, Word]:
    """`SetUps.number` for runs that begin with these set-ups."""
    index = np.arange(set_ups.start, set_ups.stop, dtype=np.uint64)
    return index.astype(np.uint32), (index >> 32).astype(np.uint32)


def joined(parts: Sequence[SetUps]) -> SetUps:
    """The runs of several parts, one after another."""
    sizes = [len(part.number[0]) for part in parts]

    def column(*leaves: Word) -> Word:
        return np.concatenate(leaves) if np.ndim(leaves[0]) else np.repeat(np.array(leaves), sizes)

    return jax.tree.map(column, *parts)


def fill(set_ups: SetUps, rules: Rules, hardware: Hardware) -> Table:
    """Two games for each set-up: A is Black in the even rows, and White in the odd."""
    return program(_set_up, hardware.platform)(*_arguments(set_ups, rules, hardware))


def blank(set_ups: SetUps, rules: Rules, hardware: Hardware) -> Table:
    """A table of zeros in the shape that `fill` gives. Nothing is compiled for it."""
    types = program(_set_up, hardware.platform).eval_shape(*_arguments(set_ups, rules, hardware))
    return jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), types)


def _arguments(set_ups: SetUps, rules: Rules, hardware: Hardware) -> tuple[Runs, Word, Word, Rules]:
    """The runs, the run of each set-up in blocks, the number of blocks in use, and the rules."""
    # Large graphs are drawn in loops, whose turns are too short unless a block is larger.
    widening = 4 if set_ups.geometry.vertices > WRITTEN_OUT else 1
    room = hardware.capacity // 2
    block = math.gcd(widening * hardware.lanes, room)
    ends, run_of = np.cumsum(set_ups.length, dtype=np.uint32), np.zeros(room, np.int32)
    runs: Runs = set_ups, ends - set_ups.length
    if len(ends) == 1 and np.ndim(set_ups.seed.low) == 0:  # A study's parts are always `joined`.
        runs = take(runs, 0)
    else:
        runs = Table.of(runs).padded(_USUAL_RUNS if len(ends) <= _USUAL_RUNS else room)
        run_of[: ends[-1]] = np.repeat(np.arange(len(ends), dtype=np.int32), set_ups.length)
    return runs, run_of.reshape(-1, block), np.int32(math.ceil(ends[-1] / block)), rules


def draw(set_ups: SetUps, rules: Rules) -> tuple[tuple[Lineup, Lineup], Game]:
    """The A, the B and the games of each run's first set-up. A is Black in the even games."""
    a_key, b_key, *game_keys = _keys(set_ups.seed, set_ups.number)
    geometry, size = set_ups.geometry, len(set_ups.number[0])
    a = _draw_lineup(set_ups.a.recipe, a_key, geometry)
    b = _draw_lineup(set_ups.b.recipe, b_key, geometry)

    def in_turn(even: Any, odd: Any) -> Any:
        def column(*both: Word) -> Word:
            return jnp.stack([jnp.broadcast_to(leaf, size) for leaf in both], 1).ravel()

        return jax.tree.map(column, even, odd)

    ours = a.widened(geometry.vertices), set_ups.a.variants, set_ups.a.agent
    theirs = b.widened(geometry.vertices), set_ups.b.variants, set_ups.b.agent
    black, white = in_turn(ours, theirs), in_turn(theirs, ours)
    lineups, variants, agents = zip(black, white, strict=True)
    epsilon = in_turn(set_ups.epsilon, set_ups.epsilon)
    games = Game(_start(lineups, variants, rules, geometry), in_turn(*game_keys), *agents, epsilon)
    return (a, b), games


_start = kernels.fuse(start)


@kernels.fuse
def _draw_lineup(recipe: Recipe, key: rng.Key, geometry: Geometry) -> Lineup:
    return draw_lineup(recipe, key, geometry.board.per_row)


def _set_up(runs: Runs, run_of: Word, blocks: Word, rules: Rules) -> Table:
    """Draws the first so many blocks of set-ups, one at a time so that each stays in cache."""

    def add(number: Word, words: Word) -> Word:
        return words.at[number].set(_block(runs, run_of, number, rules).words[0])

    one = _block.eval_shape(runs, run_of, blocks, rules)
    words = jnp.zeros((len(run_of), *one.words.shape[1:]), jnp.uint32)
    blank = jax.tree.map(lambda leaf: np.zeros((), leaf.dtype), one.blank)
    return Table(lax.fori_loop(np.int32(0), blocks, add, words), blank)


@jax.jit
def _block(runs: Runs, run_of: Word, number: Word, rules: Rules) -> Table:
    set_ups, start = runs.take(run_of[number]) if isinstance(runs, Table) else runs
    size = run_of.shape[1]
    first, high = set_ups.number
    low = first + (number.astype(np.uint32) * size + lax.iota(np.uint32, size) - start)
    numbered = set_ups._replace(number=(low, high + (low < first).astype(np.uint32)))
    return Table.of(draw(numbered, rules)[1])


@kernels.fuse
def _keys(seed: rng.Key, number: tuple[Word, Word]) -> list[rng.Key]:
    """A set-up's keys: for drawing A, for drawing B, and for each of its games."""
    key = rng.derive(rng.derive(seed, number[1]), number[0])
    return [rng.derive(key, use) for use in range(4)]
