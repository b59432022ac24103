"""Times `jit(scan(vmap(env.step)))` with random legal actions and auto-reset, beside Pgx.

    python experiments/benchmarks/environment_speed.py [BATCH ...]

Both run in the same loop. Pgx's `connect_four` is timed with each of three samplers, and its
fastest counts. The observation is ignored, written out, summed, or fed to a linear layer. Ours
is read both whole and packed.
"""

import argparse
import itertools
import operator
import statistics
import time

import jax
import jax.numpy as jnp
import pgx
from pgx.experimental import auto_reset

import jaxcheckers

STEPS = 200
REPEATS = 5


def by_gumbel(key, state):
    """What Pgx's own `act_randomly` does."""
    return jax.random.categorical(key, jnp.log(state.legal_action_mask.astype(jnp.float32)))


def by_counting(key, state):
    """One random word, and a running count of the legal actions."""
    counts = jnp.cumsum(state.legal_action_mask, dtype=jnp.uint32)
    return jnp.argmax(counts > jax.random.bits(key) % counts[-1])


def by_key_bits(key, state):
    """Draws nothing: it takes its random word from the key, and unrolls the count."""
    counts = list(itertools.accumulate(state.legal_action_mask.astype(jnp.uint32)))
    skipped = (jax.random.key_data(key)[0] >> 8) * counts[-1] >> 24
    return sum((count <= skipped).astype(jnp.int32) for count in counts)


def timer(init, step, sample, attribute, batch, observed):
    """A function that runs the compiled loop once, and returns its steps a second."""
    observe = operator.attrgetter(attribute)

    def advance(carry, key):
        state, total, _ = carry
        keys = jax.random.split(key, batch)
        state = jax.vmap(step)(state, jax.vmap(sample)(keys, state), keys)
        total += state.rewards[:, 0]
        features = observe(state).reshape(batch, -1)
        if observed == "summed":
            total += features.sum(1).astype(jnp.float32)
        elif observed == "linear":
            total += features.astype(jnp.float32) @ jnp.linspace(0, 1, features.shape[1])
        return (state, total, observe(state) if observed == "written" else None), None

    @jax.jit
    def run(state, key):
        carry = state, jnp.zeros(batch), observe(state) if observed == "written" else None
        return jax.lax.scan(advance, carry, jax.random.split(key, STEPS))[0]

    key = jax.random.key(0)
    state, *_ = run(jax.jit(jax.vmap(init))(jax.random.split(key, batch)), key)
    jax.block_until_ready(state)

    def rate():
        began = time.perf_counter()
        jax.block_until_ready(run(state, jax.random.key(1)))
        return batch * STEPS / (time.perf_counter() - began)

    return rate


def main(batches):
    """Prints a table of median speeds. The contenders take turns, so that noise hits them alike."""
    ours = jaxcheckers.make("random:20", "hub:20", auto_reset=True)
    theirs = pgx.make("connect_four")
    contenders = [
        (ours.init, ours.step, ours.random_action, attribute)
        for attribute in ("observation", "packed_observation")
    ]
    for sampler in by_gumbel, by_counting, by_key_bits:
        contenders.append(
            (theirs.init, auto_reset(theirs.step, theirs.init), sampler, "observation")
        )

    print("Millions of steps a second, and ratios to connect_four:")
    print("batch  observed  connect_four  whole  ratio  packed  ratio")
    for batch, observed in itertools.product(batches, ("ignored", "written", "summed", "linear")):
        timers = [timer(*contender, batch, observed) for contender in contenders]
        runs = [[rate() / 1e6 for rate in timers] for _ in range(REPEATS)]
        whole, packed, *others = map(statistics.median, zip(*runs, strict=True))
        best = max(others)
        print(f"{batch:5}  {observed:>8}  {best:12.1f}  {whole:5.1f}  {whole / best:5.1f}", end="")
        print(f"  {packed:6.1f}  {packed / best:5.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("batches", type=int, nargs="*", default=[64, 256, 1024, 4096])
    main(parser.parse_args().batches)
