"""How the learners' weights and scores went over a run."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxcheckers.evaluation.evaluation import name_of


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class History:
    """A run's start, then a point after each game or batch, up to 2,500."""

    games: np.ndarray  # [points] The number of games that each learner had played.
    weights: dict[str, np.ndarray]  # [points, learners] For each parameter that is one number.
    total_score: np.ndarray  # [points, learners] The sum of a learner's scores until then.

    @classmethod
    def point(cls, games: int, params: Any, total_score: np.ndarray) -> "History":
        """One point, from parameters and scores whose first axis is the learners."""
        weights = {name: column[None] for name, column in scalars(params).items()}
        return cls(np.array([games]), weights, total_score[None])

    @property
    def training_score(self) -> np.ndarray:
        """`[points, learners]`: the mean score since the point before, exploration and all.

        It is NaN at the start, and Black's where one evaluation plays both sides.
        """
        score = np.full(self.total_score.shape, np.nan, np.float32)
        score[1:] = np.diff(self.total_score, axis=0) / np.diff(self.games)[:, None]
        return score

    def extended(self, more: "History", every: int) -> "History":
        """Adds later points, whose scores count from 0. Keeps one `every` so many games."""
        more = dataclasses.replace(more, total_score=self.total_score[-1] + more.total_score)
        kept = np.concatenate([self.games, more.games]) % every == 0
        kept[-1] = True
        return jax.tree.map(lambda *parts: np.concatenate(parts)[kept], self, more)

    def rows(self) -> Iterator[dict[str, Any]]:
        """A tidy table, with a row for each learner at each point."""
        columns = {"training_score": self.training_score, **self.weights}
        for learner in range(self.total_score.shape[1]):
            texts = [column[:, learner].astype(str).tolist() for column in columns.values()]
            for games, *row in zip(self.games.tolist(), *texts, strict=True):
                values = (None if text == "nan" else float(text) for text in row)
                yield {
                    "learner": learner,
                    "games": games,
                    **dict(zip(columns, values, strict=True)),
                }


def scalars(params: Any) -> dict[str, Any]:
    """The parameters that have a history, from a pytree whose first axis is the learners."""
    leaves = jax.tree.leaves_with_path(params)
    return {name_of(path): leaf for path, leaf in leaves if np.ndim(leaf) == 1}
