"""Monte Carlo tree search with mctx, which finds a win that needs a triple jump.

python experiments/examples/mctx_search.py
"""

import functools

import jax
import jax.numpy as jnp
import mctx

import jaxcheckers

# Of Black's captures only 2x9x18x27 takes White's hub, on 23. White's pieces are then all alone,
# so that only the lowest vertex may move, and that is the blocked man on 5.
PUZZLE = {
    "turn": "black",
    "black": {"men": {1: 0, 2: 1}, "edges": [[0, 1]]},
    "white": {
        "men": {5: 0, 6: 1, 7: 2, 14: 3, 22: 4, 23: 5},
        "edges": [[spoke, 5] for spoke in range(5)],
    },
}

env = jaxcheckers.make()


def priors(states):
    """Equal logits for the legal actions. mctx's `invalid_actions` masks the root alone."""
    return jnp.where(states.legal_action_mask, 0.0, jnp.finfo(jnp.float32).min)


def expand(params, key, actions, states):
    """One hop in each game. Rewards are for the player who made it."""
    after = jax.vmap(env.step)(states, actions)
    same_player = after.current_player == states.current_player
    output = mctx.RecurrentFnOutput(
        reward=after.rewards[jnp.arange(len(actions)), states.current_player],
        discount=jnp.where(after.terminated, 0.0, jnp.where(same_player, 1.0, -1.0)),
        prior_logits=priors(after),
        value=jnp.zeros(len(actions)),  # A trained network's value and logits would go here.
    )
    return output, after


@functools.partial(jax.jit, static_argnames="simulations")
def search(key, states, simulations=64):
    """The best action in each of a batch of states."""
    root = mctx.RootFnOutput(
        prior_logits=priors(states), value=jnp.zeros(len(states.rewards)), embedding=states
    )
    return mctx.gumbel_muzero_policy(
        None, key, root, expand, simulations, ~states.legal_action_mask, gumbel_scale=0.0
    ).action


def solve(position):
    """The game as far as Black's searched move."""
    key = jax.random.key(0)
    state = start = env.start(key, position)
    actions = []
    while state.current_player == 0 and not state.terminated:
        actions.append(search(key, jax.tree.map(lambda leaf: leaf[None], state))[0])
        state = env.step(state, actions[-1])
    return jaxcheckers.transcribe(start, actions)


if __name__ == "__main__":
    game = solve(PUZZLE)
    print(game.start)
    print("Black plays", *game.moves, game.result)
