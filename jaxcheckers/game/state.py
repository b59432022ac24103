"""The game as pure functions of one state, for a user's own `jit`, `vmap` and `scan`."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from jaxcheckers.compiler import kernels
from jaxcheckers.game import actions, hops, links, rules
from jaxcheckers.game.actions import ALL_ACTIONS, HOP_ACTIONS, LINK_WORDS
from jaxcheckers.game.board import SQUARE_BITS
from jaxcheckers.game.diagram import Diagram, as_diagram, from_words, to_columns
from jaxcheckers.game.options import DEFAULT_RULES, Rules, check_rules
from jaxcheckers.game.position import Position, half_offset
from jaxcheckers.game.start import start
from jaxcheckers.game.variants import BASE_GAME, Variant, Variants, traits
from jaxcheckers.networks.graph import VERTICES, to_adjacency
from jaxcheckers.networks.network import as_network
from jaxcheckers.networks.placement import Recipe, draw_lineup
from jaxcheckers.support import rng
from jaxcheckers.support.bits import ONE, ZERO, Word, select, when
from jaxcheckers.support.errors import InputError


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class State:
    """One game. Its leaves are scalars, so a batch of games is the same pytree of arrays."""

    position: Position
    ply: Word  # The whole moves played.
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
        """`bool[128]`, or `bool[260]` with spare links or cuts. All false once the game is over."""
        sources = jnp.stack(hops.when(~self.over, self.position.hops), -1)[..., None, :]
        squares = SQUARE_BITS.reshape(*(1,) * (sources.ndim - 2), 32, 1)
        mask = (sources & squares != 0).reshape(*sources.shape[:-2], HOP_ACTIONS)
        if not self.position.in_use.has_link_actions:
            return mask
        return jnp.concatenate([mask, _legal_link_actions(self)], -1)

    @property
    def board(self) -> Array:
        """`int32[32]`: 1 for a black man, 2 for a black king, their negatives for White's."""
        position = self.position
        black, white = select(
            position.white, (position.them, position.us), (position.us, position.them)
        )
        return (_spread(black) - _spread(white)) * (1 + _spread(position.kings))

    @property
    def vertices(self) -> Array:
        """`int32[32]`: the vertex on each square, or -1."""
        numbers = sum(_spread(plane) << b for b, plane in enumerate(self.position.vertices))
        return numbers - _spread(self.position.empty)

    @property
    def mobile(self) -> Array:
        """`bool[32]`: the squares of the pieces, of either side, that their side controls."""
        return _spread(rules.mobile(self.position) | rules.mobile(self.position.flipped())) != 0

    @property
    def adjacency(self) -> Array:
        """`bool[2, 12, 12]`: Black's and White's links between living pieces."""
        matrices = []
        for white, (graph, _) in enumerate(self.position.sides):
            alive = self.position.alive >> half_offset(jnp.bool_(white))
            living = jnp.stack([alive >> v & 1 != 0 for v in range(VERTICES)], -1)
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

        if isinstance(self.position.us, jax.core.Tracer):
            return repr(self)
        return "\n\n".join(map(str, scene.first_few(self.position, self.rules)))


def _spread(board: Word) -> Array:
    """A bitboard as a 0 or a 1 for each square."""
    squares = SQUARE_BITS.reshape(*(1,) * jnp.ndim(board), 32)
    return (jnp.asarray(board)[..., None] & squares != 0).astype(jnp.int32)


def new_game(
    key: Array,
    black: Any = "complete",
    white: Any = "complete",
    rules: Rules = DEFAULT_RULES,
    *,
    variants: Variant | Sequence[Variant] = BASE_GAME,
) -> State:
    """Draws both networks, renumbers them, and places them on their home squares.

    Args:
        key: A key from `jax.random`.
        black: Anything that `as_network` takes. A matrix may be traced, but is then not checked.
        white: Likewise.
        rules: The rule options.
        variants: One for both sides, or Black's and White's.
    """
    networks = as_network(black), as_network(white)
    if any(network.stack_size is not None for network in networks):
        raise InputError("new_game takes one matrix a side: vmap it over a stack of matrices")
    if isinstance(variants, Variant):
        variants = variants, variants
    if [type(x) for x in (rules, *variants)] != [Rules, Variant, Variant]:
        raise InputError("new_game takes a Rules as rules, and one Variant or two as variants")
    recipes = [network.recipe() for network in networks]
    return _new_game(rng.key_from_jax(key), recipes, traits(variants), rules)


@kernels.fuse
def _new_game(key: rng.Key, recipes: list[Recipe], sides: list[Variants], options: Rules) -> State:
    lineups = [draw_lineup(recipe, rng.derive(key, n)) for n, recipe in enumerate(recipes)]
    return State(start(lineups, sides, options), ZERO, options)


def from_position(position: Diagram | Mapping[str, Any], rules: Rules = DEFAULT_RULES) -> State:
    """The state of a position that is given outright. It keeps its vertex numbers."""
    check_rules(rules)
    pieces = jax.tree.map(lambda column: np.ravel(column)[0], to_columns([as_diagram(position)]))
    return State(_settle(pieces, rules), jnp.uint32(0), rules)


_settle = kernels.fuse(rules.settle)


def play(state: State, action: Array | int) -> State:
    """The state after an action. An illegal action, or any in a finished game, changes nothing."""
    return try_action(state.game, action)[0]


def attempt(state: State, action: Array) -> tuple[State, Array]:
    """Like `play`, and says whether the action was legal. `try_action` is its fused form."""
    has_link_actions = state.position.in_use.has_link_actions
    if not jnp.issubdtype(action.dtype, jnp.integer):
        raise InputError(f"an action is a whole number, not {action.dtype}")
    number = action.astype(jnp.uint32)
    after, legal = _try(state, (actions.to_word if has_link_actions else actions.hop_word)(number))
    legal &= (number.astype(action.dtype) == action) & (action >= 0)
    legal &= number < (ALL_ACTIONS if has_link_actions else HOP_ACTIONS)
    return select(legal, after, state), legal


try_action = kernels.fuse(attempt)


def _try(state: State, word: Word) -> tuple[State, Array]:
    before = state.position
    after = rules.play(before, word, state.rules)
    if before.in_use.has_link_actions:
        on_offer = hops.holds(before.hops + rules.link_actions(before), word)
        on_offer &= ~links.is_lay(word) | hops.exist(after.hops)
    else:
        on_offer = hops.holds(before.hops, word)
    ply = state.ply + when(after.white != before.white, ONE)
    return State(after, ply, state.rules), on_offer & ~state.over


_is_legal = kernels.fuse(lambda state, word: _try(state, word)[1])


def _legal_link_actions(state: State) -> Array:
    words = LINK_WORDS.reshape(-1, *(1,) * jnp.ndim(state.ply))
    return jnp.moveaxis(_is_legal(state, words), 0, -1)


def random_action(key: Array, state: State) -> Array:
    """A legal action, drawn uniformly. In a finished game it is any action."""
    own_key = rng.key_from_jax(key)
    if not state.position.in_use.has_link_actions:
        return _random_hop(own_key, state.position.hops)
    legal_so_far = jnp.cumsum(state.legal_actions, -1, jnp.uint32)
    skipped = rng.below(own_key, 0, legal_so_far[..., -1])
    return jnp.argmax(legal_so_far > skipped[..., None], -1).astype(jnp.int32)


@kernels.fuse
def _random_hop(key: rng.Key, on_offer: hops.Hops) -> Array:
    return actions.hop_action(hops.nth(on_offer, rng.below(key, 0, hops.number(on_offer))))
