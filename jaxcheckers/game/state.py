"""The game as pure functions of one state, for a user's own `jit`, `vmap` and `scan`."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import kernels, unstable
from jaxcheckers.game import actions, hops, links, rules
from jaxcheckers.game.diagram import Diagram, as_diagram, from_words, to_columns
from jaxcheckers.game.geometry import Geometry, fit
from jaxcheckers.game.options import DEFAULT_RULES, Rules, check_rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.start import start
from jaxcheckers.game.variants import BASE_GAME, Variant, Variants, as_data, check_opponents
from jaxcheckers.networks.graph import to_adjacency
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.placement import Recipe, draw_lineup
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Bitboard, Count, Word, count, select, when
from jaxcheckers.support.errors import InputError


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class State:
    """One game. Its leaves are scalars, so a batch of games is the same pytree of arrays."""

    position: Position
    ply: Count  # The whole moves played.
    rules: Rules

    @property
    def game(self) -> "State":
        """The game alone, without what an environment adds to it."""
        return State(self.position, self.ply, self.rules)

    @property
    def turn(self) -> Array:
        """0 if Black is to move and 1 if White is. It stays the same through a multi-jump."""
        return self.position.white.astype(jnp.int32)

    @property
    def over(self) -> Array:
        """Whether the game has ended."""
        return rules.is_over(self.position, self.rules)

    @property
    def ending(self) -> Array:
        """Why it has ended: an `Ending`."""
        return rules.ending(self.position, self.ply, self.rules)

    @property
    def result(self) -> Array:
        """Black's score: 1, 0.5 or 0. A game that has not ended reads 0.5."""
        return jnp.where(rules.is_lost(self.position), self.turn.astype(jnp.float32), 0.5)

    @property
    def legal_actions(self) -> Array:
        """A mask of the hops and then any link actions. It is all false once the game is over."""
        on_offer = when(~self.over, self.position.hops)
        by_direction = jax.tree.map(lambda *words: jnp.stack(words, -1), *on_offer)
        by_square = self.position.board.spread(by_direction, axis=-2)
        mask = by_square.reshape(*by_square.shape[:-2], actions.hop_actions(self.position.board))
        if not self.position.in_use.has_link_actions:
            return mask
        return jnp.concatenate([mask, _legal_link_actions(self)], -1)

    @property
    def board(self) -> Array:
        """For each square: 1 for a black man, 2 for a black king, their negatives for White's."""
        position = self.position
        black, white = select(
            position.white, (position.them, position.us), (position.us, position.them)
        )
        return (self._ones(black) - self._ones(white)) * (1 + self._ones(position.kings))

    @property
    def vertices(self) -> Array:
        """The vertex on each square, or -1."""
        numbers = sum(self._ones(plane) << b for b, plane in enumerate(self.position.vertices))
        return numbers - self._ones(self.position.empty)

    @property
    def mobile(self) -> Array:
        """For each square, whether it holds a piece, of either side, that its side controls."""
        position = self.position
        return position.board.spread(rules.mobile(position) | rules.mobile(position.flipped()))

    @property
    def adjacency(self) -> Array:
        """`bool[2, vertices, vertices]`: Black's and White's links between living pieces."""
        matrices = []
        for white, (graph, _) in enumerate(self.position.sides):
            alive = self.position._replace(white=jnp.bool_(white)).living
            living = jnp.stack([alive >> v & 1 != 0 for v in range(graph.vertices)], -1)
            matrices.append(to_adjacency(graph) & living[..., None] & living[..., None, :])
        return jnp.stack(matrices, -3)

    def diagram(self) -> Diagram:
        """One game's position, written out square by square."""
        if np.ndim(self.ply):
            raise InputError("this is a batch of games: pick one out with jax.tree.map")
        return from_words(jax.device_get(self.position))

    def to_svg(self) -> str:
        """A picture of the game, or of the first few of a batch. A notebook shows it unasked."""
        from jaxcheckers.viz import scene, svg

        return svg.picture(scene.first_few(self.position, self.rules))

    _repr_svg_ = to_svg

    def __str__(self) -> str:
        from jaxcheckers.viz import scene

        if unstable.is_traced(self.position.white):
            return repr(self)
        return "\n\n".join(map(str, scene.first_few(self.position, self.rules)))

    def _ones(self, squares: Bitboard) -> Array:
        return self.position.board.spread(squares).astype(jnp.int32)


def new_game(
    key: Array,
    black: Any = "complete",
    white: Any = "complete",
    rules: Rules = DEFAULT_RULES,
    *,
    variants: Variant | Sequence[Variant] = BASE_GAME,
    board: int | None = None,
    pieces: int | Sequence[int | None] | None = None,
) -> State:
    """Draws both networks, renumbers them, and places them on their home squares.

    Args:
        key: A key from `jax.random`.
        black: Anything that `as_network` takes. A matrix may be traced, but is then not checked.
        white: Likewise.
        rules: The rule options.
        variants: One for both sides, or Black's and White's.
        board: 6, 8, 10 or 12. By default it is the smallest from 8 that holds both sides.
        pieces: One number for both sides, or two. By default it is that of the larger graph's
            vertices or, with only families, a full home.
    """
    pieces = pieces if isinstance(pieces, Sequence) else (pieces, pieces)
    geometry, networks = fit([as_network(black), as_network(white)], board, pieces)
    if any(network.stack_size is not None for network in networks):
        raise InputError("new_game takes one matrix a side: vmap it over a stack of matrices")
    if isinstance(variants, Variant):
        variants = variants, variants
    if [type(x) for x in (rules, *variants)] != [Rules, Variant, Variant]:
        raise InputError("new_game takes a Rules as rules, and one Variant or two as variants")
    check_opponents(*variants)
    recipes, sides = [network.recipe() for network in networks], as_data(variants, geometry.board)
    return _new_game(rng.key_from_jax(key), recipes, sides, rules, geometry)


@kernels.fuse
def _new_game(
    key: rng.Key, recipes: list[Recipe], sides: list[Variants], options: Rules, geometry: Geometry
) -> State:
    per_row = geometry.board.per_row
    lineups = [draw_lineup(recipe, rng.derive(key, n), per_row) for n, recipe in enumerate(recipes)]
    lineups = [lineup.widened(geometry.vertices) for lineup in lineups]
    return State(start(lineups, sides, options, geometry), ZERO, options)


def from_position(
    position: Diagram | Mapping[str, Any],
    rules: Rules = DEFAULT_RULES,
    *,
    pieces: int | None = None,
) -> State:
    """The state of a position that is given outright. It keeps its vertex numbers.

    `pieces` is the number of vertices that a side has room for: by default, a full home's.
    """
    check_rules(rules)
    columns = to_columns([as_diagram(position)], pieces)
    unsettled = jax.tree.map(lambda column: np.ravel(column)[0], columns)
    return State(_settle(unsettled, rules), jnp.uint32(0), rules)


_settle = kernels.fuse(rules.settle)


def play(state: State, action: Array | int) -> State:
    """The state after an action. An illegal action, or any in a finished game, changes nothing."""
    return try_action(state.game, action)[0]


def attempt(state: State, action: Array) -> tuple[State, Array]:
    """Like `play`, and says whether the action was legal. `try_action` is its fused form."""
    geometry, has_link_actions = state.position.geometry, state.position.in_use.has_link_actions
    if not jnp.issubdtype(action.dtype, jnp.integer):
        raise InputError(f"an action is a whole number, not {action.dtype}")
    number = action.astype(jnp.uint32)
    if has_link_actions:
        after, legal = _try(state, actions.to_word(number, geometry))
    else:
        after, legal = _try(state, actions.hop_word(number, geometry.board))
    legal &= (number.astype(action.dtype) == action) & (action >= 0)
    legal &= number < actions.count_actions(geometry, has_link_actions)
    return select(legal, after, state), legal


try_action = kernels.fuse(attempt)


def _try(state: State, word: Word) -> tuple[State, Array]:
    before = state.position
    after = rules.play(before, word, state.rules)
    if before.in_use.has_link_actions:
        on_offer = hops.holds(before.hops + rules.link_actions(before), word)
        on_offer &= ~links.is_lay(word, before.geometry) | hops.exist(after.hops)
    else:
        on_offer = hops.holds(before.hops, word)
    ply = state.ply + when(after.white != before.white, ONE)
    return State(after, ply, state.rules), on_offer & ~state.over


_is_legal = kernels.fuse(lambda state, word: _try(state, word)[1])


def _legal_link_actions(state: State) -> Array:
    words = actions.link_words(state.position.geometry).reshape(-1, *(1,) * jnp.ndim(state.ply))
    return jnp.moveaxis(_is_legal(state, words), 0, -1)


def random_action(key: Array, state: State) -> Array:
    """A legal action, drawn uniformly. In a finished game it is any action."""
    own_key = rng.key_from_jax(key)
    if not state.position.in_use.has_link_actions:
        return _random_hop(own_key, state.position.hops, state.position.geometry)
    legal_so_far = jnp.cumsum(state.legal_actions, -1, jnp.uint32)
    most = state.position.geometry.vertices * (state.position.geometry.vertices + 3)  # 4 hops each.
    skipped = rng.below(own_key, 0, legal_so_far[..., -1], most)
    return jnp.argmax(legal_so_far > skipped[..., None], -1).astype(jnp.int32)


@kernels.fuse
def _random_hop(key: rng.Key, on_offer: hops.Hops, geometry: Geometry) -> Array:
    hop = hops.nth(on_offer, rng.below(key, 0, count(on_offer)))
    return actions.hop_action(hop, geometry.board)
