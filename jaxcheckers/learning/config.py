"""The settings of a learning run, checked. Side A is the learner, and side B its opponent."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import jax
import numpy as np

from jaxcheckers.evaluation.advisors import ADVISORS, Advisor
from jaxcheckers.evaluation.evaluation import PAPER_WEIGHTS, Evaluation, Linear, linear, name_of
from jaxcheckers.evaluation.weights import as_evaluation
from jaxcheckers.learning.optimizer import DIVERGED, Optimizer, Rates
from jaxcheckers.matches.config import SETTINGS as MATCH_SETTINGS
from jaxcheckers.matches.config import Matchup
from jaxcheckers.search.agent import MAX_DEPTH
from jaxcheckers.support.errors import InputError, one_of, real_number, shown, whole_number
from jaxcheckers.support.fingerprint import Examples, Fingerprint, program_hash

MAX_GAMES, MAX_LEARNERS, MAX_BATCH = 10**9, 10_000, 200_000
PAPER_START = dataclasses.replace(linear(PAPER_WEIGHTS | {"kings": 1.0}), scales_rank=True)
OPTIMIZERS = ("sgd", "adam", "adamw", "adagrad", "rmsprop", "lion")

_PAPER = {"games": 2500, "optimizer": "sgd", "step_size": 0.05, "halving": 500, "lam": 0.0}
_FITTING = {"optimizer": "adam", "step_size": 0.005, "halving": 20_000, "frozen": ()}
DEFAULTS: dict[str, dict[str, Any]] = {
    method: {"learners": 1, "epsilon": 0.05, "beta": 0.5, "final_lam": None, "frozen": None} | own
    for method, own in {
        "online": _PAPER,
        "batch": _FITTING | {"games": 80_000, "lam": 0.7, "batch_games": 4000, "epochs": 1},
        "texel": _FITTING | {"games": 40_000, "lam": 1.0, "batch_games": 20_000, "epochs": 3},
    }.items()
}
_RANGES = {
    "step_size": (0, 1e9),
    "halving": (1, float("inf")),
    "epsilon": (0, 1),
    "lam": (0, 1),
    "final_lam": (0, 1),
    "beta": (1e-6, 1e6),
}
_OWN = ("method", "self_play", "advisors", *DEFAULTS["batch"])


@dataclasses.dataclass(frozen=True)
class _Fixed:
    """A user's finished optimiser, which keeps its own step size."""

    transformation: Any

    def __call__(self, step_size: Any) -> Any:
        return self.transformation


@dataclasses.dataclass(frozen=True)
class Config:
    """A learning run that has yet to be made."""

    matchup: Matchup
    method: str
    self_play: bool
    games: int
    learners: int
    optimizer: Optimizer
    rates: Rates  # [learners]
    batch_games: int  # 0 on-line, as is the next.
    epochs: int
    settings: dict[str, Any]  # All of them, as JSON holds them.

    @classmethod
    def of(cls, network: Any, against: Any, **settings: Any) -> "Config":
        """Checks the arguments of `learn`. A setting that is None is not given."""
        for name in settings:
            one_of("setting", name, dict.fromkeys((*_OWN, *MATCH_SETTINGS)))
        given = {name: value for name, value in settings.items() if value is not None}
        method = one_of("method", given.pop("method", "online"), DEFAULTS)
        self_play, advisors = bool(given.pop("self_play", False)), given.pop("advisors", ())
        _check_combinations(method, self_play, given)
        own = {name: given.pop(name, default) for name, default in DEFAULTS[method].items()}

        given.setdefault("weights_a", given.get("weights", PAPER_START))
        matchup = _matchup(network, network if against is None else against, advisors, given)
        limits = {"games": MAX_GAMES, "learners": MAX_LEARNERS, "batch_games": MAX_BATCH}
        for name in own.keys() & {*limits, "epochs"}:
            own[name] = whole_number(name, own[name], 1, limits.get(name, 100))
        if "batch_games" in own:
            own["batch_games"] += own["batch_games"] % 2
        if own["final_lam"] is None:
            own["final_lam"] = own["lam"]
        for name in _RANGES:
            own[name] = _for_each_learner(name, own[name], own["learners"])

        params = matchup.a.evaluation.params
        own["frozen"] = _frozen(own["frozen"], params)
        scales = jax.tree.map_with_path(
            lambda path, _: np.float32(not _names(path) & set(own["frozen"])), params
        )
        optimizer = Optimizer(_optimizer(own["optimizer"]), scales)
        if not isinstance(own["optimizer"], str):
            own["optimizer"] = getattr(own["optimizer"], "__name__", "custom")
            own["optimizer_program"] = program_hash(*_trial(optimizer, params))
        described = {"method": method, "self_play": self_play, **own, **matchup.settings()}
        never = np.isinf(own["halving"])
        described["halving"] = np.where(never, np.array(None), own["halving"]).tolist()
        sizes = own["games"], own["learners"]
        fitting = own.get("batch_games", 0), own.get("epochs", 0)
        return cls(matchup, method, self_play, *sizes, optimizer, _rates(own), *fitting, described)

    @property
    def learns_from_both_sides(self) -> bool:
        """Whether one evaluation plays both sides."""
        return self.self_play or self.method == "texel"

    @property
    def limit(self) -> float:
        """The size past which a weight has diverged."""
        start = jax.tree.leaves(self.matchup.a.evaluation.params)
        return DIVERGED * max(1, *(float(np.abs(leaf).max()) for leaf in start))

    def function_fingerprints(self) -> dict[str, Fingerprint]:
        """What each of the user's own functions computes."""
        matchup, name = self.matchup, self.settings["optimizer"]
        found = {
            "evaluation": matchup.function_fingerprint(matchup.a),
            "opponent's evaluation": matchup.function_fingerprint(matchup.b),
        }
        if name not in OPTIMIZERS or self.optimizer.make is not _optimizer(name):
            found["optimizer"] = Fingerprint.of(
                *_trial(self.optimizer, matchup.a.evaluation.params)
            )
        return {role: fingerprint for role, fingerprint in found.items() if fingerprint}

    def training_matchup(self, params: Any) -> Matchup:
        """Who plays the games that a learner with these parameters learns from."""
        a, b = self.matchup.a, self.matchup.b
        player = (
            b.evaluation if self.method == "texel" else Evaluation(a.evaluation.function, params)
        )
        if self.learns_from_both_sides:
            b = dataclasses.replace(b, depth=a.depth, evaluation=player, quiescence=a.quiescence)
        return dataclasses.replace(self.matchup, a=dataclasses.replace(a, evaluation=player), b=b)


def _check_combinations(method: str, self_play: bool, given: Mapping[str, Any]) -> None:
    for name in ("batch_games", "epochs"):
        if name in given and method == "online":
            raise InputError(f"{name} is for the methods batch and texel: choose one, or drop it")
    if self_play and method != "batch":
        raise InputError(f"self-play is for the method batch, not {method}: choose that")
    if hasattr(given.get("optimizer"), "update") and given.keys() & {"step_size", "halving"}:
        raise InputError(
            "a finished optimiser has its own step size: drop step_size and halving, or pass a"
            " function of the step size, such as optax.adam"
        )


def _matchup(a: Any, b: Any, advisors: Any, settings: dict[str, Any]) -> Matchup:
    start = _with_advisors(as_evaluation(settings["weights_a"]), advisors)
    params = jax.tree.map(lambda leaf: np.asarray(leaf, np.float32), start.params)
    if not jax.tree.leaves(params):
        raise InputError("the learner's evaluation has no parameters: there is nothing to learn")
    if settings.get("vary_openings"):
        raise InputError("a learner's games are varied by epsilon: leave out vary_openings")
    own = {"weights_a": dataclasses.replace(start, params=params), "vary_openings": False}
    matchup = Matchup.of(a, b, **settings | own)
    if matchup.a.network.stack_size or matchup.b.network.stack_size:
        raise InputError("learning takes one network a side, not a stack: pass one matrix")
    whole_number("the learner's depth", matchup.a.depth, 1, MAX_DEPTH)
    return matchup


def _with_advisors(start: Evaluation, more: Collection[str] | Mapping[str, Advisor]) -> Evaluation:
    if not isinstance(more, Mapping):
        names = _listed("advisors", more)
        more = {name: ADVISORS[one_of("advisor", name, ADVISORS)] for name in names}
    for name, advisor in more.items():
        if not isinstance(name, str) or not callable(advisor):
            raise InputError(f"advisors are {{name: function}}, not {shown({name: advisor})}")
    if not more:
        return start
    if not isinstance(start.function, Linear):
        raise InputError("advisors can be added only to a linear evaluation: leave them out")
    wider = linear(
        dict.fromkeys(more, 0) | start.params, dict(start.function.advisors) | dict(more)
    )
    return dataclasses.replace(start, function=wider.function, params=wider.params)


def _listed(setting: str, names: Any) -> list[Any]:
    if not isinstance(names, Iterable):
        raise InputError(f"{setting} takes a name or a list of names, not {shown(names)}")
    return [names] if isinstance(names, str) else list(names)


def _for_each_learner(name: str, value: Any, learners: int) -> float | list[float]:
    values = np.asarray(value, object)
    shown_name = name.replace("lam", "lambda").replace("_", " ")
    numbers = [real_number(shown_name, number, *_RANGES[name]) for number in values.ravel()]
    if len(numbers) not in (1, learners):
        raise InputError(
            f"{shown_name} has {len(numbers)} values for {learners} learners: give one, or one each"
        )
    return numbers[0] if len(numbers) == 1 else numbers


def _rates(own: Mapping[str, Any]) -> Rates:
    each = {name: np.broadcast_to(own[name], own["learners"]) for name in _RANGES}
    each["lam_slope"] = (each.pop("final_lam") - each["lam"]) / max(own["games"] - 1, 1)
    return Rates(**{name: column.astype(np.float32) for name, column in each.items()})


def _names(path: Any) -> set[str]:
    """The names of a parameter and of each group that holds it, such as `hidden.bias`."""
    return {name_of(path[: n + 1]) for n in range(len(path))}


def _frozen(names: Any, params: Any) -> list[str]:
    known = sorted(set().union(*(_names(path) for path, _ in jax.tree.leaves_with_path(params))))
    if names is None:
        return ["rank"] if "rank" in known else []
    return sorted({one_of("weight to freeze", name, known) for name in _listed("frozen", names)})


def _trial(optimizer: Optimizer, params: Any) -> tuple[Callable[..., Any], Examples]:
    """The function and the arguments by which an optimiser is fingerprinted."""
    return jax.tree_util.Partial(Optimizer.trial, optimizer), lambda: (params,)


def _optimizer(optimizer: Any) -> Callable[[Any], Any]:
    if isinstance(optimizer, str):
        import optax

        return getattr(optax, one_of("optimizer", optimizer, OPTIMIZERS))
    if hasattr(optimizer, "update"):
        return _Fixed(optimizer)
    if not callable(optimizer):
        raise InputError(
            f"an optimizer is a name or comes from Optax, and is not {shown(optimizer)}"
        )
    return optimizer
