"""A learning run's checkpoint: NumPy arrays in one file, with the settings that made them."""

import dataclasses
import json
import os
import zipfile
from typing import Any, TypeVar

import jax
import numpy as np

from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.writing import PathLike, check_writable, writing

T = TypeVar("T")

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

    def save(self, state: Any) -> None:
        """Replaces the saved state, whole or not at all."""
        with writing(self.path, overwrite=True) as file:
            np.savez(file, *jax.tree.leaves(state), settings=json.dumps(self.settings))

    def load(self, start: T) -> T:
        """The saved state or, if there is none yet, `start`, whose structure it has."""
        if not os.path.exists(self.path):
            return start
        leaves, structure = jax.tree.flatten(start)
        try:
            with open(self.path, "rb") as file, np.lib.npyio.NpzFile(file) as archive:
                self._compare(dict(json.loads(archive["settings"].item())))
                saved = [archive[f"arr_{n}"] for n in range(len(leaves))]
                return jax.tree.unflatten(structure, saved)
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
