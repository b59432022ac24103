"""What a learning run reports."""

import dataclasses
import json
from typing import Any

import numpy as np

from jaxcheckers.evaluation.evaluation import Evaluation, Linear
from jaxcheckers.evaluation.weights import by_learner, document, mean_of_learners
from jaxcheckers.learning.checkpoint import RunState
from jaxcheckers.learning.config import Config
from jaxcheckers.learning.history import History
from jaxcheckers.learning.optimizer import DivergedError, divergence
from jaxcheckers.learning.plots import plot_history
from jaxcheckers.matches.config import SETTINGS, Matchup, SideConfig
from jaxcheckers.matches.match import match
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.networks.graph import pairs
from jaxcheckers.support.columns import take
from jaxcheckers.support.errors import whole_number
from jaxcheckers.support.writing import PathLike, write_csv, write_text

TEST_GAMES = 2000


@dataclasses.dataclass(frozen=True, eq=False)
class LearnResult:
    """The outcome of a learning run."""

    params: Any = dataclasses.field(repr=False)  # A pytree whose first axis is the learners.
    history: History = dataclasses.field(repr=False)
    seconds: float
    settings: dict[str, Any]
    matchup: Matchup = dataclasses.field(repr=False)  # The learner at its start, and its opponent.
    diverged: dict[int, str]  # What happened to each learner that was stopped. Its params are NaN.

    @classmethod
    def of(cls, config: Config, state: RunState, seconds: float) -> "LearnResult":
        """The result of a run. Its history names the weights in the evaluation's own order."""
        (params, _), history, diverged = state
        names = config.matchup.a.evaluation.named_params()
        weights = {name: history.weights[name] for name in names if name in history.weights}
        history = dataclasses.replace(history, weights=weights)
        return cls(params, history, seconds, config.settings, config.matchup, diverged)

    @property
    def healthy(self) -> np.ndarray:
        """The numbers of the learners that did not diverge."""
        return np.delete(np.arange(self.settings["learners"]), list(self.diverged))

    @property
    def weights(self) -> list[dict[str, Any] | None]:
        """Each learner's `{advisor: weight}`, or other parameters. It is None if it diverged."""
        columns = Evaluation(self.matchup.a.evaluation.function, self.params).named_params()
        return self._by_learner(columns)

    def evaluation(self, learner: int | None = None) -> Evaluation:
        """One learner's evaluation, counting from 0, or that of the healthy ones' mean."""
        if learner is None:
            params = mean_of_learners(take(self.params, self.healthy))
        else:
            number = whole_number("the learner", learner, 0, self.settings["learners"] - 1)
            if number in self.diverged:
                raise DivergedError(divergence({number: self.diverged[number]}))
            params = take(self.params, number)
        start = self.matchup.a.evaluation
        return Evaluation(start.function, params, start.quiescence)

    @property
    def always_connected(self) -> bool:
        """Whether no piece can be cut off, so that `subgraph` is just `men` plus `kings`."""
        sides = self.matchup.a, self.matchup.b
        return self.matchup.rules.min_component == 1 and all(
            _stays_complete(side, self.matchup.board) for side in sides
        )

    @property
    def piece_values(self) -> dict[str, np.ndarray]:
        """What each learner loses with one piece: the sums of weights that play can identify.

        A piece counts in `subgraph` or in `cut_off`, as well as in `men` or `kings`.
        """
        return self._piece_values(self.params)

    def strength(self, learner: int | None = None, **settings: Any) -> MatchResult:
        """Plays `evaluation(learner)` against the opponent, in fresh games with no exploration.

        `settings` are those of `match`, and replace the run's own.
        """
        a, b = self.matchup.a, self.matchup.b
        own = {name: value for name, value in self.settings.items() if name in SETTINGS}
        for letter, side in ("a", a), ("b", b):  # So that other weights bring their own.
            if side.quiescence == side.evaluation.quiescence:
                del own[f"quiescence_{letter}"]
        own |= {
            "games": TEST_GAMES,
            "vary_openings": True,  # These games have no exploration to vary them.
            "weights_a": self.evaluation(learner),
            "weights_b": b.evaluation,
        }
        kept = {name: value for name, value in own.items() if name[:-2] not in settings}
        return match(a.network, b.network, **kept | settings)

    def as_dict(self) -> dict[str, Any]:
        """The weights file of the run, as JSON holds it."""
        return document(self.matchup.a.evaluation, self.weights) | {
            "piece_values": self._by_learner(self.piece_values),
            "diverged": {str(n): cause for n, cause in sorted(self.diverged.items())},
            "settings": self.settings,
        }

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes every learner's weights to a file that `read_weights` and `--weights` read."""
        write_text(path, json.dumps(self.as_dict(), allow_nan=False) + "\n", overwrite=overwrite)

    def save_history(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the history as CSV."""
        write_csv(path, self.history.rows(), overwrite=overwrite)

    def plot(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Draws the history's mean and spread across the learners, as PNG, SVG or PDF."""
        weights = {name: column[:, self.healthy] for name, column in self.history.weights.items()}
        panels = {"Weights": weights, "Piece values": self._piece_values(weights)}
        score = self.history.training_score[:, self.healthy]
        plot_history(path, self.history.games, panels, score, overwrite)

    def _by_learner(self, columns: dict[str, np.ndarray]) -> list[dict[str, Any] | None]:
        rows = by_learner(columns, self.settings["learners"])
        return [None if n in self.diverged else row for n, row in enumerate(rows)]

    def _piece_values(self, weights: dict[str, Any]) -> dict[str, np.ndarray]:
        if not isinstance(self.matchup.a.evaluation.function, Linear):
            return {}
        extras = {"": weights["subgraph"]}
        if not self.always_connected:
            extras["cut_off_"] = weights.get("cut_off", 0)
        return {
            prefix + piece: weights[advisor] + extra
            for prefix, extra in extras.items()
            for piece, advisor in (("man", "men"), ("king", "kings"))
        }


def _stays_complete(side: SideConfig, board: int) -> bool:
    variant = side.variant
    in_range = variant.link_range is None or variant.link_range >= board - 1
    return side.network.links == len(pairs(side.network.size)) and in_range and not variant.cuts
