"""Evaluations as users name them, and the weights file that `learn` writes."""

import dataclasses
import functools
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxcheckers.compiler import unstable
from jaxcheckers.evaluation import expert, neural
from jaxcheckers.evaluation.evaluation import (
    MAX_WEIGHT,
    PAPER_WEIGHTS,
    Evaluation,
    Linear,
    kind_of,
    linear,
    name_of,
)
from jaxcheckers.support.errors import InputError, one_of, shown, whole_number
from jaxcheckers.support.parsing import parse_json
from jaxcheckers.support.reading import read_text
from jaxcheckers.support.rng import MAX_SEED
from jaxcheckers.support.writing import PathLike

VERSION = 1
BUILT_IN = ("paper", "tuned", "neural", "expert")
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)

EvaluationLike = Evaluation | Mapping[str, float] | PathLike


def as_evaluation(weights: EvaluationLike) -> Evaluation:
    """Checks an evaluation, `{advisor: weight}`, or anything that `read_weights` takes."""
    if isinstance(weights, Evaluation):
        _check_own(weights)
        return weights
    if isinstance(weights, Mapping):
        return linear(weights)
    if isinstance(weights, str | os.PathLike):
        return read_weights(weights)
    raise InputError(
        f"unknown evaluation {shown(weights)}: use {', '.join(BUILT_IN)}, a file from learn,"
        " {advisor: weight} or Evaluation(function, params)"
    )


def read_weights(source: PathLike, like: Evaluation | None = None) -> Evaluation:
    """Reads an evaluation as `--weights` does.

    Args:
        source: A built-in evaluation's name, a list such as `men=1,kings=2.5`, or a file from
            `learn`. A file gives the mean of its learners, and `FILE#2` gives learner 2.
        like: For a file that was learned with a user's own function or advisors, an evaluation
            that has them.
    """
    text = os.fspath(source)
    if text.strip().lower() in BUILT_IN:
        return _built_in(text.strip().lower())
    if os.path.exists(text):
        return _from_file(text, None, like)
    if (numbered := re.fullmatch(r"(.*)#([0-9]{1,9})", text)) and os.path.exists(numbered[1]):
        return _from_file(numbered[1], int(numbered[2]), like)
    if "=" in text:
        return _from_list(text)
    raise InputError(
        f"unknown evaluation {shown(text)}: use {', '.join(BUILT_IN)}, a file from learn, or"
        " weights such as men=1,kings=2.5"
    )


def for_board(evaluation: Evaluation, board: int) -> Evaluation:
    """An evaluation as it plays on one board.

    So that `rank` does not swamp the other advisors, the paper's weight for it shrinks with the
    square of the sum of the rows of a full home.
    """
    if evaluation.function is neural.evaluate:
        neural.check_board(board)
    if not evaluation.scales_rank or board == 8:
        return evaluation
    rows_of_a_home = board // 2 * sum(range(board // 2 - 1))
    rank = round(float(evaluation.params["rank"]), 8) * (12 / rows_of_a_home) ** 2
    params = {**evaluation.params, "rank": np.float32(rank)}
    return dataclasses.replace(evaluation, params=params, scales_rank=False)


def untrained_neural(weights: EvaluationLike = "tuned", seed: int = 0) -> Evaluation:
    """A network like `neural`, for `learn`. It starts from such linear weights as it can use."""
    start = as_evaluation(weights)
    if not isinstance(start.function, Linear):
        raise InputError("a new network starts from a linear evaluation: pass {advisor: weight}")
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    return Evaluation(neural.evaluate, neural.untrained(start.params, seed))


def untrained_expert(seed: int = 0) -> Evaluation:
    """A model like `expert`, for `learn`. It starts by counting material."""
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    return Evaluation(expert.evaluate, expert.untrained(seed), expert.QUIESCENCE)


def document(evaluation: Evaluation, learners: list[dict[str, Any] | None]) -> dict[str, Any]:
    """The part of a weights file that is read back."""
    return {"version": VERSION, "evaluation": kind_of(evaluation), "weights": learners}


def by_learner(columns: Mapping[str, np.ndarray], learners: int) -> list[dict[str, Any]]:
    """Each learner's row of some float32 arrays, in as few digits as read back the same."""
    plain = {name: column.astype(str).astype(float).tolist() for name, column in columns.items()}
    return [{name: column[n] for name, column in plain.items()} for n in range(learners)]


def mean_of_learners(params: Any) -> Any:
    """The mean of parameters whose first axis is the learners."""
    return jax.tree.map(lambda leaf: leaf.mean(0, np.float64).astype(np.float32), params)


def _check_own(evaluation: Evaluation) -> None:
    """Refuses NaN and infinity, under which a search would still choose moves, but blindly."""
    if not callable(evaluation.function):
        raise InputError(
            f"an Evaluation takes a function and then its params, not {shown(evaluation.function)}"
        )
    for path, leaf in jax.tree.leaves_with_path(evaluation.params):
        if unstable.is_traced(leaf):
            continue
        is_float = jnp.issubdtype(getattr(leaf, "dtype", type(leaf)), jnp.floating)
        if is_float and not (np.abs(np.asarray(leaf, np.float64)) <= _LARGEST_FLOAT32).all():
            raise InputError(
                f"the evaluation's parameter {name_of(path)} holds NaN or infinity as a float32:"
                " give it finite numbers"
            )


@functools.cache
def _built_in(name: str) -> Evaluation:
    if name == "paper":
        return dataclasses.replace(linear(PAPER_WEIGHTS), scales_rank=True)
    if name == "expert":
        return Evaluation(expert.evaluate, expert.trained(), expert.QUIESCENCE)
    contents = json.loads((Path(__file__).parent / "trained" / f"{name}.json").read_bytes())
    (weights,) = contents["weights"]
    if contents["evaluation"] == "linear":
        return linear(weights)
    return Evaluation(neural.evaluate, {key: np.float32(array) for key, array in weights.items()})


def _from_list(text: str) -> Evaluation:
    weights: dict[str, float] = {}
    for item in text.split(","):
        name, _, number = (part.strip() for part in item.lower().partition("="))
        if name in weights:
            raise InputError(f"the weight of {name} is given twice: remove one")
        try:
            weights[name] = float(number)
        except ValueError:
            raise InputError(f"{shown(item)} is no weight: write men=1,kings=2.5") from None
    return linear(weights)


def _from_file(path: str, learner: int | None, like: Evaluation | None) -> Evaluation:
    contents = parse_json(read_text(path), path)
    try:
        kind, learners = _contents(contents, learner)
        template = _template(kind, learners[0], like)
        params = [_params(template, learners[0].keys(), weights) for weights in learners]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    mean = mean_of_learners(jax.tree.map(lambda *each: np.stack(each), *params))
    return Evaluation(template.function, mean, template.quiescence)


def _contents(contents: Any, learner: int | None) -> tuple[Any, list[dict[str, Any]]]:
    """The kind of evaluation, and the weights of one learner or of all that did not diverge."""
    if not isinstance(contents, dict) or not {"version", "weights"} <= contents.keys():
        raise InputError('a weights file looks like {"version": 1, "weights": [{"men": 1}]}')
    if contents["version"] != VERSION:
        raise InputError(
            f"its version is {shown(contents['version'])}, and this jaxcheckers needs the number"
            f" {VERSION}: upgrade jaxcheckers, or learn the weights again"
        )
    learners = contents["weights"]
    learners = learners if isinstance(learners, list) else [learners]
    if learner is not None and learners:
        learners = [learners[whole_number("the learner", learner, 0, len(learners) - 1)]]
        if learners == [None]:
            raise InputError(f"learner {learner} diverged, and has no weights: name another")
    learners = [weights for weights in learners if weights is not None]
    if not learners or not all(isinstance(weights, dict) and weights for weights in learners):
        raise InputError('"weights" has the wrong shape: give one {name: value} for each learner')
    return contents.get("evaluation", "linear"), learners


def _template(kind: Any, names: Any, like: Evaluation | None) -> Evaluation:
    """An evaluation with the right function, and parameters of the right shapes."""
    if kind == "linear":
        own = like.function.advisors if like and isinstance(like.function, Linear) else ()
        return linear(dict.fromkeys(names, 0), dict(own))
    if like is None and kind not in ("neural", "expert"):
        raise InputError(
            f"its evaluation is {shown(kind)}, not linear, neural or expert: correct it or, if it"
            " is a function of your own, read it in Python with read_weights(path, like=evaluation)"
        )
    return like or _built_in(kind)


def _params(template: Evaluation, first_names: Any, weights: dict[str, Any]) -> Any:
    is_linear = isinstance(template.function, Linear)
    known = template.named_params()
    for name in weights:
        one_of("advisor" if is_linear else "parameter", name, known)
    for name in first_names if is_linear else known:
        if name not in weights:
            raise InputError(f"a learner has no value for {name}: add one")
    return jax.tree.map_with_path(
        lambda path, leaf: _array(name_of(path), weights.get(name_of(path), 0), np.shape(leaf)),
        template.params,
    )


def _array(name: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths: it needs shape {shape}") from None
    if array.shape != shape:
        wanted = f"shape {shape}" if shape else "to be one number"
        raise InputError(f"{name} has the wrong shape, {array.shape}: it needs {wanted}")
    if array.dtype.kind not in "iuf" or not (np.abs(array) <= MAX_WEIGHT).all():
        raise InputError(
            f"{name} must hold finite numbers, at most {MAX_WEIGHT:.0e} in size, not {shown(value)}"
        )
    return array.astype(np.float32)
