"""A learning run's checkpoint: an `.npz` file of named arrays, with the settings that made them.

It is written between games, so it holds nothing of the engine's. Version 2 has these arrays:

| name | shape |
|---|---|
| `settings` | JSON: the version, the settings, `kept`, `functions` and `diverged` |
| `params['men']`, and so on for each parameter | `[learners, ...]` |
| `optimizer_state[0].mu['men']`, and so on | `[learners, ...]` |
| `games` | `[points]` |
| `total_score`, and `history['men']` for each parameter that is one number | `[points, learners]` |
"""

import contextlib
import json
import os
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import jax
import numpy as np

from jaxcheckers.learning.config import Config
from jaxcheckers.learning.history import History, scalars
from jaxcheckers.learning.optimizer import Weights
from jaxcheckers.matches.config import AS_FIRST_RELEASED
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.fingerprint import Fingerprint
from jaxcheckers.support.writing import PathLike, check_writable, writing

VERSION = 2

# Hashes of traces, which change with the version of JAX. `functions` takes their place.
_NOT_COMPARED = ("program_a", "program_b", "optimizer_program")


class RunState(NamedTuple):
    """All that changes in a run."""

    weights: Weights  # [learners]
    history: History
    diverged: dict[int, str]  # What happened to each learner that has been stopped.


def kept_settings(path: PathLike | None) -> dict[str, Any]:
    """The defaults under which a saved run was begun, where today's differ."""
    if path is None or not os.path.isfile(path):
        return {}
    with _opened(path) as (_, saved):
        if saved["version"] == 1:
            return {"pieces": AS_FIRST_RELEASED["pieces"]}
        return dict(saved.get("kept", {}))


class Checkpoint:
    """The place where one run is saved."""

    def __init__(self, path: PathLike, config: Config) -> None:
        check_writable(path, overwrite=True)
        self.path, self.functions = path, config.function_fingerprints()
        self.kept = kept_settings(path)
        settings = {**config.settings, "networks and weights": config.matchup.fingerprint()}
        self.settings = json.loads(json.dumps(settings))

    def save(self, state: RunState) -> None:
        """Replaces the saved state, whole or not at all."""
        more = {"version": VERSION, "functions": self.functions, "diverged": state.diverged}
        more["kept"] = self.kept
        arrays = {_name(path): leaf for path, leaf in jax.tree.leaves_with_path(_groups(state))}
        with writing(self.path, overwrite=True) as file:
            np.savez(file, settings=json.dumps(self.settings | more), **arrays)

    def load(self, start: RunState, functions_unchanged: bool) -> RunState:
        """The saved state or, if there is none yet, `start`."""
        if not os.path.exists(self.path):
            return start
        with _opened(self.path) as (archive, saved):
            self._check_settings(saved)
            if saved["version"] == VERSION:
                self._check_functions(saved["functions"])
                diverged = {int(n): cause for n, cause in dict(saved["diverged"]).items()}
                return _from_version_2(archive, start, diverged)
            state = _from_version_1(archive, start)
        if self.functions and not functions_unchanged:
            self._ask_about_functions(int(state.history.games[-1]))
        return state

    def _check_settings(self, saved: Mapping[str, Any]) -> None:
        """A setting that the file lacks is newer than it, and is in "networks and weights"."""
        if saved["version"] not in (1, VERSION):
            raise InputError(
                f"{self.path} is a checkpoint of version {shown(saved['version'])}: upgrade"
                " jaxcheckers"
            )
        for name, value in self.settings.items():
            if name not in _NOT_COMPARED and saved.get(name, value) != value:
                raise InputError(
                    f"{self.path} is the checkpoint of a run with {name} {shown(saved[name])},"
                    f" not {shown(value)}: use its settings, or choose another name"
                )

    def _check_functions(self, saved: Mapping[str, Any]) -> None:
        for name in sorted({*saved, *self.functions}):
            in_both = name in saved and name in self.functions
            if not (in_both and self.functions[name].matches(Fingerprint(*saved[name]))):
                raise InputError(
                    f"{self.path} is the checkpoint of a run whose {name} computed something else:"
                    " use the same one, or choose another name"
                )

    def _ask_about_functions(self, games: int) -> None:
        """Version 1 knows a function only by its name. Its run is shown, but not continued."""
        problem = (
            f"{self.path} is too old to say which {' and '.join(self.functions)} made its"
            f" {games:,} games: if yours is the same, pass functions_unchanged=True, or else choose"
            " another name"
        )
        if games < self.settings["games"]:
            raise InputError(problem)
        warnings.warn(problem, stacklevel=4)


@contextlib.contextmanager
def _opened(path: PathLike) -> Iterator[tuple[Any, dict[str, Any]]]:
    """A checkpoint's arrays and its settings. Whatever is wrong with them becomes one line."""
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as archive:
            yield archive, dict(json.loads(archive["settings"].item()))
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(
            f"{path} is not a checkpoint that can be read: choose another name"
        ) from None


def _groups(state: RunState) -> dict[str, Any]:
    """The pytree whose paths name the arrays."""
    weights, history, _ = state
    return {
        "params": weights.params,
        "optimizer_state": weights.optimizer_state,
        "games": history.games,
        "total_score": history.total_score,
        "history": history.weights,
    }


def _name(path: Any) -> str:
    return f"{path[0].key}{jax.tree_util.keystr(path[1:])}"


def _from_version_2(archive: Any, start: RunState, diverged: dict[int, str]) -> RunState:
    saved = jax.tree.map_with_path(lambda path, _: archive[_name(path)], _groups(start))
    history = History(saved["games"], saved["history"], saved["total_score"])
    return RunState(Weights(saved["params"], saved["optimizer_state"]), history, diverged)


def _from_version_1(archive: Any, start: RunState) -> RunState:
    """Its arrays are numbered: the leaves of the weights, and then the three of the history."""
    structure = jax.tree.structure(start.weights)
    arrays = [archive[f"arr_{n}"] for n in range(len(jax.tree.leaves(start.weights)) + 3)]
    *leaves, games, total_score, columns = arrays
    weights = jax.tree.unflatten(structure, leaves)
    named = zip(scalars(weights.params), np.moveaxis(columns, -1, 0), strict=True)
    return RunState(weights, History(games, dict(named), total_score), {})
