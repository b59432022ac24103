"""What a design reports, and its files."""

import dataclasses
from pathlib import Path
from typing import Any

import jaxcheckers
from jaxcheckers import figures
from jaxcheckers.formats.networks import check_network_path, write_network
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.matches.statistics import Estimate, mean_estimate
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.support.writing import PathLike
from jaxcheckers.viz.network_picture import draw_network


@dataclasses.dataclass(frozen=True)
class DesignResult:
    """The winner of a search, with its score in games that took no part in choosing it."""

    network: Network  # Placed: vertex n stands on square n.
    max_degree: int | None
    seed: int
    matches: list[MatchResult]  # The fresh games against each opponent.
    candidates: int  # The different networks that were played.
    generations: int
    search_games: int
    search_seconds: float
    seconds: float

    @property
    def score(self) -> float:
        """The mean over the opponents."""
        return self._estimate.score

    @property
    def stderr(self) -> float:
        """The standard error of the score."""
        return self._estimate.stderr

    @property
    def interval(self) -> tuple[float, float]:
        """The score's 95% interval."""
        return self._estimate.interval

    @property
    def games(self) -> int:
        """The number of fresh games."""
        return sum(match.games for match in self.matches)

    @property
    def _estimate(self) -> Estimate:
        parts = [Estimate(match.score, match.stderr, match.interval) for match in self.matches]
        return mean_estimate(parts, self.games // 2)

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        own = {key: value for key, value in vars(self).items() if key not in ("network", "matches")}
        return {
            **self._estimate._asdict(),
            "games": self.games,
            "links": self.network.links,
            "edges": list(map(list, self.network.edges)),
            **own,
            "matches": [match.as_dict() for match in self.matches],
        }

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the placed network, with how it was found, and a PNG of the same name."""
        picture = check_files(path, overwrite=overwrite)
        about = {"jaxcheckers": jaxcheckers.__version__, **self.as_dict()}
        del about["edges"]
        write_network(self.network, path, about=about, overwrite=overwrite)
        draw_network(as_network(self.network, name=Path(path).name), picture, overwrite=overwrite)


def check_files(path: PathLike, *, overwrite: bool = False) -> Path:
    """Refuses what `DesignResult.save` would refuse, and gives the picture's path."""
    check_network_path(path, overwrite=overwrite)
    picture = Path(path).with_suffix(".png")
    figures.check_picture(picture, overwrite=overwrite)
    return picture
