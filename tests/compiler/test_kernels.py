"""`fuse` changes no result, and the hot loop stays in the shape that makes it fast."""

import random
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxcheckers.compiler import kernels
from jaxcheckers.compiler.programs import program
from jaxcheckers.matches import setup
from jaxcheckers.matches.config import Matchup
from jaxcheckers.runtime import lanes
from jaxcheckers.runtime.hardware import Hardware


@pytest.mark.parametrize(("words", "operations"), [(3, 10), (150, 300), (20, 1200)])
@pytest.mark.parametrize("shape", [(), (37,), (3, 5)], ids=str)
def test_a_random_program_gives_what_numpy_gives(words, operations, shape):
    def program(values, where):
        rng, values = random.Random(words), list(values)
        for _ in range(operations):
            a, b, c = rng.sample(values, 3)
            values[rng.randrange(words)] = where(a > b, a ^ c, b + (c >> 3))
        return values, values[0] > values[1], values[2].astype(np.float32)

    inputs = list(np.random.default_rng(0).integers(0, 2**31, (words, *shape), np.uint32))
    with np.errstate(over="ignore"):
        expected = program(inputs, np.where)
    fused = kernels.fuse(lambda values: program(values, jax.lax.select))
    np.testing.assert_equal(jax.device_get(fused(inputs)), expected)


def test_shared_arrays_and_constants_under_a_users_vmap():
    @kernels.fuse
    def function(matrix, x, y):
        low, high = jnp.minimum(x, y), jnp.maximum(x, y)
        total = (matrix @ jnp.stack([low, high])).sum()
        return total - low, total * high, np.int32(7)

    matrices, x = np.arange(8, dtype=np.int32).reshape(2, 2, 2), np.arange(5, dtype=np.int32)
    found = jax.vmap(lambda matrix: function(kernels.Shared(matrix), x, np.int32(2)))(matrices)
    low, high = np.minimum(x, 2), np.maximum(x, 2)
    total = (matrices @ np.stack([low, high])).sum(1)
    np.testing.assert_equal(jax.device_get(found), (total - low, total * high, np.full((2, 5), 7)))


@pytest.mark.parametrize("depth", [0, 3])
def test_a_step_of_the_base_game_is_one_kernel_and_copies_nothing(depth):
    matchup, hardware = Matchup.of("random:20", "hub:20", depth=depth), Hardware.choose()
    if hardware.platform != "cpu":
        pytest.skip("these are a CPU's kernels")
    table = setup.fill(setup.set_ups_for(matchup, range(1)), matchup.rules, hardware)
    task = setup.task_for(matchup)
    pool = lanes.open_pool(task, table, hardware.lanes)
    text = (
        program(lanes.work, "cpu")
        .lower(task, table, np.int32(2), np.int32(1), pool, np.int32(2), np.int32(0))
        .compile()
        .as_text()
    )

    bodies = [body for body in text.split("\n\n") if "reduce_fusion" in body]
    pair_of_steps = min(bodies, key=lambda body: body.count(" fusion("))
    assert len(re.findall(r"\) fusion\(", pair_of_steps)) == 2
    assert not re.search(rf"\[{hardware.lanes}[,\]][^ )]* (copy|fusion)\(", pair_of_steps)
