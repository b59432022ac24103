"""What a design reports, and its files."""

import dataclasses
from pathlib import Path
from typing import Any

import jaxcheckers
from jaxcheckers import figures
from jaxcheckers.formats.networks import check_network_path, write_network
from jaxcheckers.matches.results import MatchResult
from jaxcheckers.networks.labelled import Label
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.support.writing import PathLike
from jaxcheckers.viz.network_picture import draw_network


@dataclasses.dataclass(frozen=True)
class DesignResult:
    """The winner of a search, with its score in games that took no part in choosing it."""

    network: Network  # Placed. A new one has vertex n on square n.
    score: float
    stderr: float
    interval: tuple[float, float]  # 95%
    matches: list[MatchResult]  # The fresh games, for each opponent and then each player.
    max_degree: int | None
    seed: int
    candidates: int  # Those that were played, in each search.
    generations: int
    search_games: int
    search_seconds: float
    seconds: float
    levels: list[dict[str, Any]] = dataclasses.field(default_factory=list)

    added: list[list[Label]] | None = None  # The new links, if it began from a user's network.

    # The rest are for a network that nothing is to beat.
    field: list[dict[str, Any]] | None = None  # Its score against each, and their Nash shares.
    as_good: list[str] | None = None  # The named families that it was not shown to beat.
    best_reply: dict[str, Any] | None = None  # Its links, and its score against the design.
    exploitability: float | None = (
        None  # At least: the least lead that the reply's interval allows.
    )
    converged: bool | None = None  # Whether the search ended because no response gained.

    @property
    def games(self) -> int:
        """The number of fresh games in `matches`."""
        return sum(match.games for match in self.matches)

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        own = {key: value for key, value in vars(self).items() if key not in ("network", "matches")}
        network = self.network
        return {
            **own,
            "games": self.games,
            "links": network.links,
            "edges": list(map(list, network.edges)),
            "squares": dict(zip(network.vertices, network.placement, strict=True)),
            "matches": [match.as_dict() for match in self.matches],
        }

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the placed network, with how it was found, and a PNG of the same name."""
        picture = check_files(path, overwrite=overwrite)
        about = {"jaxcheckers": jaxcheckers.__version__, **self.as_dict()}
        del about["edges"], about["squares"]
        write_network(self.network, path, about=about, overwrite=overwrite)
        draw_network(as_network(self.network, name=Path(path).name), picture, overwrite=overwrite)


def check_files(path: PathLike, *, overwrite: bool = False) -> Path:
    """Refuses what `DesignResult.save` would refuse, and gives the picture's path."""
    check_network_path(path, overwrite=overwrite)
    picture = Path(path).with_suffix(".png")
    figures.check_picture(picture, overwrite=overwrite)
    return picture
