"""Trains a small policy network by self-play, and measures it with `match`.

    python experiments/examples/self_play.py [UPDATES]

The method is REINFORCE. One network plays both sides, on new networks in every game.
"""

import argparse

import jax
import jax.numpy as jnp
import optax

import jaxcheckers

NETWORK = "random:20"
GAMES, STEPS, HIDDEN = 64, 32, 64
DISCOUNT, ENTROPY_BONUS = 0.97, 0.01

env = jaxcheckers.make(NETWORK, NETWORK, auto_reset=True)
optimiser = optax.adam(3e-3)


def new_network(key):
    """Two layers. The last starts at zero, so that the first policy plays at random."""
    inputs = 32 * env.observation_shape[-1]
    first = jax.random.normal(key, (inputs, HIDDEN)) / inputs**0.5
    return first, jnp.zeros((HIDDEN, env.num_actions))


def logits(params, observation, mask):
    """The logits of one state's actions."""
    hidden = jax.nn.relu(observation.ravel().astype(jnp.float32) @ params[0])
    return jnp.where(mask, hidden @ params[1], -1e9)


def sample(params, key, state):
    """The policy while it learns."""
    return jax.random.categorical(key, logits(params, state.observation, state.legal_action_mask))


def greedy(params, key, state):
    """The policy when it is measured."""
    return jnp.argmax(logits(params, state.observation, state.legal_action_mask))


def play(params, state, key):
    """Some steps of one lane, with each step's return for the player who took it."""

    def act(state, key):
        action = sample(params, key, state)
        after = env.step(state, action)
        # Besides the result, a step earns what it takes from the other side's largest component.
        reward = after.rewards[0] + 0.1 * (lead(after.final) - lead(state))
        return after, (state, action, reward, after.terminated)

    def look_back(later, step):
        reward, terminated = step
        total = reward + jnp.where(terminated, 0.0, DISCOUNT * later)
        return total, total

    state, (states, actions, *outcomes) = jax.lax.scan(act, state, jax.random.split(key, STEPS))
    _, for_black = jax.lax.scan(look_back, jnp.float32(0), tuple(outcomes), reverse=True)
    return state, (states, actions, jnp.where(states.current_player == 0, for_black, -for_black))


def lead(state):
    """Black's mobile pieces, less White's."""
    return jnp.where(state.mobile, jnp.sign(state.board), 0).sum().astype(jnp.float32)


def loss(params, state, action, gain):
    """The policy-gradient loss of one step."""
    log_p = jax.nn.log_softmax(logits(params, state.observation, state.legal_action_mask))
    return -gain * log_p[action] + ENTROPY_BONUS * jnp.exp(log_p) @ log_p


@jax.jit
def train(key, updates):
    """The parameters after so many updates. It is pure, so `vmap` trains many seeds at once."""

    def update(number, carry):
        params, optimiser_state, states = carry
        keys = jax.random.split(jax.random.fold_in(play_key, number), GAMES)
        states, steps = jax.vmap(play, (None, 0, 0))(params, states, keys)
        steps = jax.tree.map(lambda leaf: leaf.reshape(GAMES * STEPS, *leaf.shape[2:]), steps)
        gradient = jax.grad(lambda p: jax.vmap(loss, (None, 0, 0, 0))(p, *steps).mean())(params)
        changes, optimiser_state = optimiser.update(gradient, optimiser_state)
        return optax.apply_updates(params, changes), optimiser_state, states

    network_key, games_key, play_key = jax.random.split(key, 3)
    params = new_network(network_key)
    states = jax.vmap(env.init)(jax.random.split(games_key, GAMES))
    return jax.lax.fori_loop(0, updates, update, (params, optimiser.init(params), states))[0]


def measure(params, games=2000):
    """The result against random play. `Partial` keeps the parameters out of the compiled code."""
    policy = jax.tree_util.Partial(greedy, params)
    return jaxcheckers.match(NETWORK, NETWORK, policy_a=policy, depth_b=0, games=games)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("updates", type=int, nargs="?", default=1000)
    result = measure(train(jax.random.key(0), parser.parse_args().updates))
    print("Against random play: {:.3f} ({:.3f} to {:.3f})".format(result.score, *result.interval))
