"""A learning run's checkpoint: NumPy arrays in one file, with the settings that made them."""

import dataclasses
import json
import os
import zipfile
from typing import Any

import jax
import numpy as np

from jaxcheckers.learning.history import History, scalars
from jaxcheckers.learning.optimizer import Weights
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.writing import PathLike, check_writable, writing

VERSION = 1


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    """The place where one run is saved."""

    path: PathLike
    settings: dict[str, Any]

    @classmethod
    def of(cls, path: PathLike, settings: dict[str, Any], fingerprint: str) -> "Checkpoint":
        """The checkpoint of one run. The fingerprint stands for its networks and weights."""
        check_writable(path, overwrite=True)
        own = {"version": VERSION, **settings, "networks and weights": fingerprint}
        return cls(path, json.loads(json.dumps(own)))

    def save(self, weights: Weights, history: History) -> None:
        """Replaces the saved state, whole or not at all."""
        columns = [history.weights[name] for name in scalars(weights.params)]
        state = (
            weights,
            history.games,
            history.total_score,
            np.transpose(np.reshape(columns, (-1, *history.total_score.shape)), (1, 2, 0)),
        )
        with writing(self.path, overwrite=True) as file:
            np.savez(file, *jax.tree.leaves(state), settings=json.dumps(self.settings))

    def load(self, weights: Weights, history: History) -> tuple[Weights, History]:
        """The saved state or, if there is none yet, the one given."""
        if not os.path.exists(self.path):
            return weights, history
        leaves, structure = jax.tree.flatten((weights, 0, 0, 0))
        try:
            with open(self.path, "rb") as file, np.lib.npyio.NpzFile(file) as archive:
                self._compare(dict(json.loads(archive["settings"].item())))
                saved = [archive[f"arr_{n}"] for n in range(len(leaves))]
                weights, games, total_score, columns = jax.tree.unflatten(structure, saved)
                named = zip(scalars(weights.params), np.moveaxis(columns, -1, 0), strict=True)
                return weights, History(games, dict(named), total_score)
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(
                f"{self.path} is not a checkpoint that can be read: choose another name"
            ) from None

    def _compare(self, saved: dict[str, Any]) -> None:
        for name, value in self.settings.items():
            if saved.get(name) != value:
                raise InputError(
                    f"{self.path} is the checkpoint of a run with {name} {shown(saved.get(name))},"
                    f" not {shown(value)}: use its settings, or choose another name"
                )
