"""The programs that a GPU is given, run on the CPU: they play the same games."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import export

import jaxcheckers as jc
from jaxcheckers.compiler import kernels, partition
from jaxcheckers.matches import setup
from jaxcheckers.runtime import hardware, workers

CPU = jax.devices("cpu")[0]


def as_for_a_gpu(function):
    """A function that is lowered for CUDA, and then run where it is called."""

    def run(*args):
        leaves, structure = jax.tree.flatten(args)
        flat = jax.jit(lambda *leaves: function(*structure.unflatten(leaves)))
        anywhere = [export.DisabledSafetyCheck.platform()]
        exported = export.export(flat, platforms=["cuda"], disabled_checks=anywhere)(*leaves)
        assert "custom_call" not in exported.mlir_module()  # No call back to the host.
        with jax.default_device(CPU):
            return exported.call(*leaves)

    return run


@pytest.mark.parametrize("times", [1, 3, 8, 200])
@pytest.mark.parametrize("limit", [2000, 60], ids=["whole", "cut"])
def test_a_loop_in_one_kernel_takes_the_steps_that_were_asked_for(times, limit, monkeypatch):
    monkeypatch.setattr(partition, "FUNCTION", partition.Limits(limit, 500))

    def step(factor, state):
        x, steps, is_odd = state
        for _ in range(20):
            x = x * factor ^ x >> 7
        return x, steps + np.uint32(1), ~is_odd

    factor = np.arange(1, 14, 2, dtype=np.uint32)
    state = factor + 5, np.zeros(7, np.uint32), np.zeros(7, bool)
    fused = functools.partial(kernels.fuse(step), factor)
    found = jax.device_get(
        as_for_a_gpu(lambda s: kernels.rewritten(kernels.repeat(fused, times, s)))(state)
    )
    assert times <= found[1][0] < times + 3
    for _ in range(found[1][0]):
        state = step(factor, state)
    np.testing.assert_equal(found, state)


@pytest.mark.parametrize(
    "settings",
    [
        {"depth": 2},
        pytest.param({"depth": 2, "weights": "expert"}, marks=pytest.mark.slow),
        pytest.param({"depth": 1, "board": 10, "spare_links": 1}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_a_gpus_kernels_and_tables_play_the_same_games(settings, monkeypatch):
    settings = {"games": 300, "records": True, **settings}
    expected = jc.match("random:20", "hub:20", devices=[CPU], **settings).records

    class Gpu(hardware.Hardware):
        platform = "gpu"

    gpu = Gpu((CPU,), 2, 64, 64, fits_jobs=True)
    monkeypatch.setattr(hardware, "_ACCELERATOR_TABLES", (32, 512, 2048))
    monkeypatch.setattr(hardware.Hardware, "choose", lambda *_: gpu)
    monkeypatch.setattr(workers, "_STEPS_PER_CALL", 1 << 30)  # So that there is one call to lower.
    # From JAX 0.11, the CPU's compiler aborts on the form that JAX gives a GPU's running sum.
    monkeypatch.setattr(
        jnp, "cumsum", lambda x, dtype: jax.lax.associative_scan(jnp.add, x.astype(dtype))
    )
    for module in workers, setup:
        monkeypatch.setattr(module, "program", lambda function, _: as_for_a_gpu(function))
    np.testing.assert_equal(jc.match("random:20", "hub:20", **settings).records, expected)
