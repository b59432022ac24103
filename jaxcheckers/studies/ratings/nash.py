"""The maximum-entropy Nash mixture of a symmetric zero-sum game."""

import contextlib
import itertools

import numpy as np

_TOLERANCE = 1e-10
_LARGEST_LEAD = 1e-8  # That an entrant may have over an answer, as a part of the table's largest.
_METHODS = ("highs-ds", True), ("highs-ds", False), ("highs-ipm", True)  # With presolve or not.


class _UnsolvedError(ArithmeticError):
    """A solver gave up, or gave a mixture that an entrant beats."""


def mixture(scores: np.ndarray) -> np.ndarray:
    """Of the mixtures that no entrant beats, the one that is spread most evenly. It is unique.

    Near ties can defeat a solver, so each answer is checked, and the next solver is tried. If all
    fail, the near ties are too fine for floating point, and rounding turns them into ties.
    """
    lead = scores - scores.T
    lead /= abs(lead).max() or 1
    for decimals, method in itertools.product(range(12, -1, -1), _METHODS):
        with contextlib.suppress(_UnsolvedError):
            return _solve(lead.round(decimals), *method)
    raise _UnsolvedError("no solver found the Nash mixture of this table")


def _solve(lead: np.ndarray, method: str, presolve: bool) -> np.ndarray:
    inner = _inner_equilibrium(lead, method, presolve)
    used = inner > -lead @ inner
    shares = np.zeros(len(lead))
    shares[used] = _most_even(inner[used], lead[used][:, used], lead[~used][:, used])
    if not (lead @ shares).max() < _LARGEST_LEAD * shares.sum():
        raise _UnsolvedError
    return shares / shares.sum()


def _inner_equilibrium(lead: np.ndarray, method: str, presolve: bool) -> np.ndarray:
    """An equilibrium that uses every entrant that any equilibrium uses, and beats all the others.

    By Tucker's theorem there is one, so this linear programme makes the least of the margins
    (an entrant's share plus its deficit against the mixture) positive.
    """
    from scipy import optimize

    n = len(lead)
    tolerances = {f"{kind}_feasibility_tolerance": _TOLERANCE for kind in ("primal", "dual")}
    solved = optimize.linprog(
        c=[0] * n + [-1],
        A_ub=np.block([[lead, np.zeros((n, 1))], [lead - np.eye(n), np.ones((n, 1))]]),
        b_ub=np.zeros(2 * n),
        A_eq=[[1] * n + [0]],
        b_eq=[1],
        method=method,
        options={"presolve": presolve, "maxiter": 100 * n, **tolerances},
    )
    if not solved.success or solved.x[n] < _TOLERANCE:
        raise _UnsolvedError
    return solved.x[:n].clip(0)


def _most_even(start: np.ndarray, level: np.ndarray, behind: np.ndarray) -> np.ndarray:
    """Raises the entropy, while the rows of `level` stay level and those of `behind` never lead."""
    from scipy import linalg, optimize

    free = linalg.null_space(np.vstack([level, np.ones(len(start))]), _TOLERANCE)
    if not free.size:
        return start

    def negative_entropy(move: np.ndarray) -> tuple[float, np.ndarray]:
        shares = (start + free @ move).clip(_TOLERANCE**2)
        return shares @ np.log(shares), np.log(shares) @ free

    limits = np.vstack([np.eye(len(start)), -behind])
    solved = optimize.minimize(
        negative_entropy,
        np.zeros(free.shape[1]),
        jac=True,
        method="SLSQP",
        constraints=optimize.LinearConstraint(limits @ free, -limits @ start),
        options={"ftol": 1e-13, "maxiter": 1000},
    )
    if not solved.success:
        raise _UnsolvedError
    return (start + free @ solved.x).clip(0)
