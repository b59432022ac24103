"""Kernels keep within their limits, and every form of a kernel gives the same answer."""

import collections
import random

import jax
import numpy as np
import pytest

from jaxcheckers.compiler import kernels, partition, reduction


def mixer(words, operations):
    """A random function of so many words, in which every word stays in use."""

    def function(*values):
        rng, values = random.Random(0), list(values)
        for step in range(operations // 2):
            a, b = rng.sample(values, 2)
            values[step % words] = a + (b ^ values[step % words])
        return values

    return function


def parts_of(function, *args):
    jaxpr = partition.simplified(jax.make_jaxpr(function)(*args).jaxpr)
    return list(partition.parts(jaxpr, partition.CPU))


def slots(part):
    inputs, outputs = (
        collections.Counter(v.aval.dtype for v in side) for side in (part.invars, part.outvars)
    )
    return (inputs | outputs).total()


@pytest.mark.parametrize(
    ("words", "operations", "count"),
    [(10, 1900, 1), (10, 2000, 2), (10, 5000, 3), (122, 244, 1), (123, 246, 2)],
)
def test_a_function_is_cut_only_where_it_passes_a_limit(words, operations, count):
    parts = parts_of(mixer(words, operations), *np.zeros(words, np.uint32))
    assert len(parts) == count
    assert sum(len(part.eqns) for part, _ in parts) == operations
    for part, elementwise in parts:
        assert elementwise
        assert slots(part) <= partition.CPU.slots
        assert len(part.eqns) + 4 * slots(part) <= partition.CPU.operations


def test_the_cut_is_where_the_fewest_values_cross():
    def wide_inside(x):
        return sum(mixer(20, 1100)(*(x + n for n in range(20))))

    (first, _), _ = parts_of(lambda x: wide_inside(wide_inside(x)), np.uint32(0))
    assert len(first.outvars) < 10


def test_repeated_and_unused_work_is_dropped_and_a_loop_stands_apart():
    def function(x):
        _ = x * 7
        y = (x + 1) * (x + 1)
        return jax.lax.while_loop(lambda y: y < 99, lambda y: y * y, y) - 2

    found = [
        ([eqn.primitive.name for eqn in p.eqns], e) for p, e in parts_of(function, np.int32(1))
    ]
    assert found == [(["add", "mul"], True), (["while"], False), (["sub"], True)]


@pytest.mark.parametrize("shape", [(), (37,), (3, 5)], ids=str)
def test_the_form_that_newer_jax_needs_for_many_operands(shape, monkeypatch):
    monkeypatch.setattr(reduction, "_MAX_BROADCASTS", 4)
    inputs = np.random.default_rng(0).integers(0, 2**32, (8, *shape), np.uint32)
    fused = kernels.fuse(mixer(8, 40))
    assert "reduce_window" in fused.trace(*inputs).lower(lowering_platforms=("cpu",)).as_text()
    with np.errstate(over="ignore"):
        np.testing.assert_equal(jax.device_get(fused(*inputs)), mixer(8, 40)(*inputs))
