"""What an assessment reports, and its page."""

import dataclasses
import html
from pathlib import Path
from typing import Any

from jaxcheckers.game.transcript import Transcript
from jaxcheckers.studies.assess.findings import Finding
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PathLike, check_writable, write_text
from jaxcheckers.viz import report, summary


@dataclasses.dataclass(frozen=True, repr=False)
class Assessment:
    """The answers about one network. Each attribute but `replay` is as JSON holds it.

    A *loss* or a *gain* is a difference in score against the peers. docs/assess.md has every key.
    """

    name: str
    score: float
    interval: list[float]
    holds: str
    peers: str
    levels: list[dict[str, Any]]
    families: list[Finding]
    random_links: dict[str, Any]
    vertices: list[Finding]
    links: list[Finding]
    rankings: dict[str, Any]
    additions: Finding
    placement: Finding
    secrecy: Finding | None
    game: dict[str, Any]
    settings: dict[str, Any]
    games: int
    seconds: float = dataclasses.field(compare=False)
    replay: Transcript = dataclasses.field(compare=False)  # The game that `game` describes.

    @property
    def findings(self) -> list[str]:
        """The answers in five plain sentences."""
        return summary.sentences(vars(self))

    def as_dict(self) -> dict[str, Any]:
        """The result as JSON holds it."""
        own = {key: value for key, value in vars(self).items() if key != "replay"}
        return own | {"findings": self.findings}

    def to_html(self) -> str:
        """The report: one page that loads nothing."""
        return report.to_html(self.as_dict(), self.replay)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the report."""
        check_report(path, overwrite=overwrite)
        write_text(path, self.to_html(), overwrite=overwrite)

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_html_(self) -> str:
        """For a notebook. The frame keeps the report's styles and script to itself."""
        frame = 'title="Assessment" sandbox="allow-scripts" style="width:100%;height:80vh;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.to_html())}"></iframe>'


def check_report(path: PathLike, *, overwrite: bool = False) -> None:
    """Refuses what `Assessment.save` would refuse."""
    check_writable(path, overwrite=overwrite)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report {path} is a web page: end its name in .html")
