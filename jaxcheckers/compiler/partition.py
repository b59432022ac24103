"""Cuts a traced function into parts that each make a good kernel.

A traced function, or jaxpr, is a list of equations. Each applies one operation to *atoms*, which
are variables or literal constants. A value that crosses a cut is stored by one kernel and loaded
by the next, so the best cuts are those that the fewest values cross.
"""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.compiler.unstable import Jaxpr, JaxprEqn, Literal, Var, dce_jaxpr, jaxprs_in_params


class Limits(NamedTuple):
    """What one kernel can hold."""

    operations: int
    slots: int  # Arrays that it loads or stores. An input and an output of one type share a slot.


# With more operations, XLA cuts the body into functions that repeat each other's work. With more
# slots, LLVM does not vectorise the loop. Either makes it 20 times slower.
CPU = Limits(2000, 122)
# A slot is two of a GPU kernel's arguments, of which XLA allows 1,024. The kernel may be long,
# provided that it is made of functions that XLA does not cut.
GPU = Limits(100_000, 500)
FUNCTION = Limits(CPU.operations, GPU.slots)

_LAUNCH_COST = 15  # Starting a kernel takes as long as loading and storing so many slots.
_CUTS_CONSIDERED = 250  # Equations are grouped into so many blocks, and no block is cut.
_LARGEST_BLOCK = 24  # With three slots to an equation, one block then always fits a kernel.
_CALLS = ("jit", "custom_jvp_call")  # Operations that only wrap other equations.


def simplified(jaxpr: Jaxpr) -> Jaxpr:
    """The computation without repeated or unused work, so that parts have their true size."""
    same: dict[Var, Var] = {}  # The earlier variable that has each repeated one's value.
    seen: dict[Any, JaxprEqn] = {}  # Equations, by their operation and its operands.

    def resolve(atom: Any) -> Any:
        return atom if isinstance(atom, Literal) else same.get(atom, atom)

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
    return dce_jaxpr(jaxpr, True, instantiate=True)[0]


def parts(jaxpr: Jaxpr, limits: Limits | None = None) -> Iterator[tuple[Jaxpr, bool]]:
    """The computation's consecutive parts, and whether each is elementwise.

    With `limits`, elementwise runs are cut so that each part fits a kernel.
    """
    last_read = {v: i for i, eqn in enumerate(jaxpr.eqns) for v in _variables(eqn.invars)}
    last_read.update(dict.fromkeys(_variables(jaxpr.outvars), len(jaxpr.eqns)))
    start = 0
    for elementwise, group in itertools.groupby(jaxpr.eqns, _is_elementwise):
        run = list(group)
        cuts = _best_cuts(run, start, last_read, limits) if limits else [0, len(run)]
        for first, stop in itertools.pairwise(cuts):
            eqns = run[first:stop]
            made = dict.fromkeys(v for eqn in eqns for v in eqn.outvars)
            read = dict.fromkeys(v for eqn in eqns for v in _variables(eqn.invars))
            inputs = [v for v in read if v not in made]
            outputs = [v for v in made if last_read.get(v, 0) >= start + stop]
            yield part(inputs, outputs, eqns, jaxpr), elementwise
        start += len(run)


def part(inputs: Any, outputs: Any, eqns: Sequence[JaxprEqn], whole: Jaxpr) -> Jaxpr:
    """Some of a computation's equations, as a computation of their own."""
    return Jaxpr((), inputs, outputs, eqns, debug_info=whole.debug_info.with_unknown_names())


def is_elementwise(jaxpr: Jaxpr) -> bool:
    """Whether a whole computation only does arithmetic on scalars."""
    results: list[Any] = [atom.aval for atom in jaxpr.outvars]
    return all(map(_is_elementwise, jaxpr.eqns)) and not any(result.shape for result in results)


def read_by(jaxpr: Jaxpr) -> list[Var]:
    """The variables that a computation reads or returns."""
    return _variables([*(atom for eqn in jaxpr.eqns for atom in eqn.invars), *jaxpr.outvars])


def _best_cuts(
    eqns: Sequence[JaxprEqn], start: int, last_read: dict[Any, int], limits: Limits
) -> list[int]:
    """The cuts with the least traffic between kernels, as a shortest path over blocks of code.

    `best[j]` is the least cost of the first j blocks, and `previous[j]` is the block with which the
    last of their kernels then begins.
    """
    size = min(-(-len(eqns) // _CUTS_CONSIDERED), _LARGEST_BLOCK)
    costs = _costs(eqns, size, {v: i - start for v, i in last_read.items()}, limits)
    best, previous = np.zeros(len(costs) + 1), [0]
    for last in range(len(costs)):
        totals = best[: last + 1] + costs[: last + 1, last]
        previous.append(int(totals.argmin()))
        best[last + 1] = totals.min()
    cuts = [len(costs)]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return [min(block * size, len(eqns)) for block in reversed(cuts)]


def _costs(
    eqns: Sequence[JaxprEqn], size: int, last_read: dict[Any, int], limits: Limits
) -> np.ndarray:
    """The cost of a kernel of blocks i to j, for each i and j. One that does not fit costs most."""
    blocks = -(-len(eqns) // size)
    # Two tables of counts for each type of value. Constants have the type None.
    #   reads[a, b]: reads in block b of a value that was last made or read in block a - 1. Those
    #       with a = 0 are the first reads of a value that comes from before all the blocks.
    #   lives[a, b]: values that are made in block a and last read in block b. The extra column is
    #       for those that are read after all the blocks.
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
                None if isinstance(atom, Literal) else atom.aval.dtype,
                _identity(atom),
            )
            reads[kind][touched.get(name, -1) + 1, block] += 1
            touched[name] = block
        for v in atoms[len(eqn.invars) :]:
            last, touched[v] = last_read.get(v, i), block
            lives[v.aval.dtype][block, last // size if last < len(eqns) else blocks] += 1

    def loads(kind: Any) -> np.ndarray:
        """The values that blocks i to j read and last touched before block i."""
        return np.triu(reads[kind].cumsum(0)[:-1]).cumsum(1)

    def stores(kind: Any) -> np.ndarray:
        """The values that blocks i to j make and that are read after block j."""
        outliving = lives[kind][:, ::-1].cumsum(1)[:, ::-1][:, 1:]
        return np.triu(outliving)[::-1].cumsum(0)[::-1]

    kinds = {*reads, *lives} - {None}
    slots = sum(np.maximum(loads(kind), stores(kind)) for kind in kinds)
    # The reduction adds two parameters and at most two selects for each slot.
    operations = np.triu(np.tile(work, (blocks, 1))).cumsum(1) + loads(None) + 4 * slots
    fits = (operations <= limits.operations) & (slots <= limits.slots)
    return np.where(fits, slots + _LAUNCH_COST, 1e6 * operations**2)


def _is_elementwise(eqn: JaxprEqn) -> bool:
    """Whether an equation only does arithmetic on scalars: no loop, array, key or side effect."""
    inner = _inner(eqn)
    plain = all(map(_is_elementwise, inner)) if eqn.primitive.name in _CALLS else not inner
    types: list[Any] = [atom.aval for atom in (*eqn.invars, *eqn.outvars)]
    return (
        plain
        and not eqn.effects
        and all(isinstance(t.dtype, np.dtype) and not t.shape for t in types)
    )


def _operations(eqn: JaxprEqn) -> int:
    return max(sum(map(_operations, _inner(eqn))), 1)


def _inner(eqn: JaxprEqn) -> list[JaxprEqn]:
    return [inner for jaxpr in jaxprs_in_params(eqn.params) for inner in jaxpr.eqns]


def _identity(atom: Any) -> Any:
    """A key that is equal for the same variable, and for constants with the same type and bits."""
    return (atom.aval, np.asarray(atom.val).tobytes()) if isinstance(atom, Literal) else atom


def _variables(atoms: Sequence[Any]) -> list[Var]:
    return [atom for atom in atoms if not isinstance(atom, Literal)]
