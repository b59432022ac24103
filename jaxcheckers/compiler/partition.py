"""Cuts a traced computation into parts that each make a good kernel, for `kernels.fuse`."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from jax.extend import core
from jax.interpreters import partial_eval

# What one kernel can hold. Past the first limit XLA cuts the body into functions that repeat each
# other's work, and past the second LLVM does not vectorise the loop. Either costs a factor of 20.
MAX_OPERATIONS = 2000
MAX_SLOTS = 122

_LAUNCH_COST = 15  # In slots, each of which is a load and a store for every lane.
_CUTS_CONSIDERED = 250
_CALLS = ("jit", "custom_jvp_call")


def simplified(jaxpr: core.Jaxpr) -> core.Jaxpr:
    """The computation without repeated or unused work, so that parts have their true size."""
    same: dict[core.Var, core.Var] = {}
    seen: dict[Any, core.JaxprEqn] = {}

    def resolve(atom: Any) -> Any:
        return atom if isinstance(atom, core.Literal) else same.get(atom, atom)

    for eqn in jaxpr.eqns:
        operands = list(map(resolve, eqn.invars))
        key: Any = (eqn.primitive, *map(_identity, operands), *eqn.params.items())
        if not _is_elementwise(eqn):
            key = id(eqn)
        if key in seen:
            same.update(zip(eqn.outvars, seen[key].outvars, strict=True))
        else:
            seen[key] = eqn.replace(invars=operands)
    jaxpr = jaxpr.replace(eqns=list(seen.values()), outvars=list(map(resolve, jaxpr.outvars)))
    return partial_eval.dce_jaxpr(jaxpr, True, instantiate=True)[0]


def parts(jaxpr: core.Jaxpr) -> Iterator[tuple[core.Jaxpr, bool]]:
    """The computation's consecutive parts, and whether each is elementwise."""
    last_read = {v: i for i, eqn in enumerate(jaxpr.eqns) for v in _variables(eqn.invars)}
    last_read.update(dict.fromkeys(_variables(jaxpr.outvars), len(jaxpr.eqns)))
    names = jaxpr.debug_info.with_unknown_names()
    start = 0
    for elementwise, group in itertools.groupby(jaxpr.eqns, _is_elementwise):
        run = list(group)
        cuts = _best_cuts(run, start, last_read) if elementwise else [0, len(run)]
        for first, stop in itertools.pairwise(cuts):
            eqns = run[first:stop]
            made = dict.fromkeys(v for eqn in eqns for v in eqn.outvars)
            read = dict.fromkeys(v for eqn in eqns for v in _variables(eqn.invars))
            inputs = [v for v in read if v not in made]
            outputs = [v for v in made if last_read.get(v, 0) >= start + stop]
            yield core.Jaxpr((), inputs, outputs, eqns, debug_info=names), elementwise
        start += len(run)


def _best_cuts(eqns: Sequence[core.JaxprEqn], start: int, last_read: dict[Any, int]) -> list[int]:
    """The cuts with the least traffic between kernels, as a shortest path over blocks of code."""
    size = -(-len(eqns) // _CUTS_CONSIDERED)
    costs = _costs(eqns, size, {v: i - start for v, i in last_read.items()})
    best, previous = np.zeros(len(costs) + 1), [0]
    for last in range(len(costs)):
        totals = best[: last + 1] + costs[: last + 1, last]
        previous.append(int(totals.argmin()))
        best[last + 1] = totals.min()
    cuts = [len(costs)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return [min(block * size, len(eqns)) for block in reversed(cuts)]


def _costs(eqns: Sequence[core.JaxprEqn], size: int, last_read: dict[Any, int]) -> np.ndarray:
    """The cost of a kernel of blocks i to j, for each i and j. One that does not fit costs most."""
    blocks = -(-len(eqns) // size)
    # For each type, values by (block after the one that last touched it, block that reads it),
    # and by (block that makes it, block that last reads it). Constants have the type None.
    reads: Any = collections.defaultdict(lambda: np.zeros((blocks + 1, blocks), np.int32))
    lives: Any = collections.defaultdict(lambda: np.zeros((blocks, blocks + 1), np.int32))
    touched: dict[Any, int] = {}
    work = np.zeros(blocks, np.int32)
    for i, eqn in enumerate(eqns):
        block = i // size
        work[block] += _operations(eqn)
        atoms: list[Any] = [*eqn.invars, *eqn.outvars]
        for atom in atoms[: len(eqn.invars)]:
            kind, name = (
                None if isinstance(atom, core.Literal) else atom.aval.dtype,
                _identity(atom),
            )
            reads[kind][touched.get(name, -1) + 1, block] += 1
            touched[name] = block
        for v in atoms[len(eqn.invars) :]:
            last, touched[v] = last_read.get(v, i), block
            lives[v.aval.dtype][block, last // size if last < len(eqns) else blocks] += 1

    def loads(kind: Any) -> np.ndarray:
        return np.triu(reads[kind].cumsum(0)[:-1]).cumsum(1)

    def stores(kind: Any) -> np.ndarray:
        outliving = lives[kind][:, ::-1].cumsum(1)[:, ::-1][:, 1:]
        return np.triu(outliving)[::-1].cumsum(0)[::-1]

    kinds = {*reads, *lives} - {None}
    slots = sum(np.maximum(loads(kind), stores(kind)) for kind in kinds)
    # The reduction adds two parameters and at most two selects for each slot.
    operations = np.triu(np.tile(work, (blocks, 1))).cumsum(1) + loads(None) + 4 * slots
    fits = (operations <= MAX_OPERATIONS) & (slots <= MAX_SLOTS)
    return np.where(fits, slots + _LAUNCH_COST, 1e6 * operations**2)


def _is_elementwise(eqn: core.JaxprEqn) -> bool:
    inner = _inner(eqn)
    plain = all(map(_is_elementwise, inner)) if eqn.primitive.name in _CALLS else not inner
    types: list[Any] = [atom.aval for atom in (*eqn.invars, *eqn.outvars)]
    return (
        plain
        and not eqn.effects
        and all(isinstance(t.dtype, np.dtype) and not t.shape for t in types)
    )


def _operations(eqn: core.JaxprEqn) -> int:
    return max(sum(map(_operations, _inner(eqn))), 1)


def _inner(eqn: core.JaxprEqn) -> list[core.JaxprEqn]:
    return [inner for jaxpr in core.jaxprs_in_params(eqn.params) for inner in jaxpr.eqns]


def _identity(atom: Any) -> Any:
    return (atom.aval, np.asarray(atom.val).tobytes()) if isinstance(atom, core.Literal) else atom


def _variables(atoms: Sequence[Any]) -> list[core.Var]:
    return [atom for atom in atoms if not isinstance(atom, core.Literal)]
