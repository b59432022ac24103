"""The folder in which a study resumes and grows: its games, its manifest and its results."""

import collections
import contextlib
import itertools
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from jaxcheckers.matches import manifest
from jaxcheckers.matches.chunks import Chunk
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.manifest import DATABASE, MANIFEST, Cell
from jaxcheckers.matches.store import Store
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PARTIAL, PathLike, failing_clearly

EARLIER = "earlier"  # Holds the results from before each time that the study grew.


class Folder:
    """An open folder. It can take any matchups, in any number of rounds.

    Args:
        path: A new folder, or one that the same kind of study has begun.
        study: That kind, such as `"sweep"`.
        outputs: The files that the study will write there. A new folder must have none of them.
        records: Whether to keep each game.
    """

    def __init__(
        self, path: PathLike, study: str, outputs: Collection[str] = (), records: bool = False
    ) -> None:
        self.path, self.outputs = Path(path), outputs
        with failing_clearly(path), contextlib.ExitStack() as on_failure:
            self._refuse_other_contents(study)
            self.path.mkdir(parents=True, exist_ok=True)
            self.store = Store(self.path / DATABASE, records)
            on_failure.callback(self.close)
            self.manifest = manifest.read(self.path) or manifest.new(study)
            for leftover in self.path.glob(f".{'[0-9a-f]' * 16}{PARTIAL}"):
                leftover.unlink()
            on_failure.pop_all()

    def close(self) -> None:
        """Lets other processes in."""
        self.store.close()

    def plan(
        self, matchups: Sequence[Matchup], about: Mapping[str, Any], functions_unchanged: bool
    ) -> list[int]:
        """Makes these matchups the whole study, unless that would leave out a saved game.

        If the study has grown, its results so far are moved to `EARLIER`.

        Args:
            matchups: All that the results are to cover.
            about: Further entries for the manifest, on which the results also depend.
            functions_unchanged: The user's word that a version 1 folder, which knows only their
                names, was begun with today's functions.

        Returns:
            The matchups' numbers, in the order in which the folder's files list them.
        """
        extents = self.store.extents()
        if self.manifest["version"] == 1:
            self.store.aliases = self._known_only_by_name(matchups, extents)
        cells = self._cells(matchups)
        self._refuse_to_drop_games(matchups, cells, extents)
        order = self._earlier_order(cells, about)
        grown = order is None
        order = list(range(len(cells))) if order is None else order

        confirmed = self.store.aliases if functions_unchanged else {}
        self.store.save_functions(confirmed)
        if grown:
            self.check_open_to_games()
            self._set_results_aside()
            self.manifest |= {**about, "rules": manifest.rules_of(cells)}
        if grown or confirmed:
            self.manifest["cells"] = self._cells([matchups[n] for n in order])
            manifest.write(self.path, self.manifest)
        return order

    def check_open_to_games(self) -> None:
        """Refuses to add games to ones that may have been played differently."""
        if self.store.aliases:
            raise InputError(
                f"{self.path} knows your function only by its name: if it is the one that began the"
                " folder, pass functions_unchanged=True, and otherwise choose another folder"
            )
        if self.manifest["engine"] != manifest.ENGINE:
            begun = self.manifest["versions"].get("jaxcheckers")
            raise InputError(
                f"{self.path} was begun by jaxcheckers {begun}, which plays other games: finish it"
                " with that version, or choose another folder"
            )

    def add(self, matchups: Sequence[Matchup], chunks: Sequence[Chunk]) -> None:
        """Saves all of some chunks, or none."""
        updated = manifest.with_software(self.manifest, {chunk.device for chunk in chunks})
        if updated != self.manifest:
            manifest.write(self.path, updated)
            self.manifest = updated
        self.store.add(matchups, chunks)

    def write(self, name: str, writer: Callable[[Path], None]) -> None:
        """Writes one of the outputs. One that is there came from the same games, and is kept."""
        if not (self.path / name).exists():
            writer(self.path / name)

    def _refuse_other_contents(self, study: str) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file: name a folder")
        if begun := manifest.read(self.path):
            if begun["study"] != study:
                raise InputError(f"{self.path} holds a {begun['study']}: choose another folder")
        elif found := self._results():
            advice = "move it" if (self.path / DATABASE).exists() else "choose another folder"
            raise InputError(f"{found[0]} already exists: {advice}")

    def _results(self) -> list[Path]:
        return [self.path / name for name in self.outputs if (self.path / name).exists()]

    def _cells(self, matchups: Sequence[Matchup]) -> list[Cell]:
        return [{"key": self.store.key(m), "games": 2 * m.pairs, **m.settings()} for m in matchups]

    def _known_only_by_name(
        self, matchups: Sequence[Matchup], saved: Collection[str]
    ) -> dict[str, str]:
        """Version 1 saved games under the fingerprint alone. Gives `{name: fingerprint}`."""
        names = {self.store.name(matchup): matchup.fingerprint() for matchup in matchups}
        claims = collections.Counter(names.values())
        return {
            name: old
            for name, old in names.items()
            if name != old and old in saved and claims[old] == 1
        }

    def _refuse_to_drop_games(
        self, matchups: Sequence[Matchup], cells: list[Cell], extents: Mapping[str, int]
    ) -> None:
        by_size = sorted(matchups, key=lambda matchup: matchup.pairs)
        wanted = {self.store.name(matchup): matchup.pairs for matchup in by_size}
        for name, pairs in extents.items():
            if pairs <= wanted.get(name, 0):
                continue
            lost = (cell for cell in self.manifest["cells"] if cell["key"].startswith(f"{name}-"))
            if name in wanted:
                cause = f"games reached {2 * pairs:,}, and is now {2 * wanted[name]:,}"
            elif cell := next(lost, None):
                cause = manifest.why_missing(cell, cells)
            else:
                cause = f"its {MANIFEST} no longer says which"
            raise InputError(
                f"{self.path} holds games with other settings ({cause}): include those to resume or"
                " extend it, or choose another folder"
            )

    def _earlier_order(self, cells: list[Cell], about: Mapping[str, Any]) -> list[int] | None:
        """The cells' numbers in the manifest's order, or None if it describes another study."""
        old, new = (
            [(c["key"], c["a"], c["b"]) for c in x] for x in (self.manifest["cells"], cells)
        )
        same_about = all(_unordered(self.manifest.get(k)) == _unordered(about[k]) for k in about)
        if not same_about or collections.Counter(old) != collections.Counter(new):
            return None
        numbers = collections.defaultdict(list)
        for number, identity in enumerate(new):
            numbers[identity].append(number)
        return [numbers[identity].pop(0) for identity in old]

    def _set_results_aside(self) -> None:
        places = (self.path / EARLIER / str(n) for n in itertools.count(1))
        with failing_clearly(self.path):
            place = next(place for place in places if not place.exists())
            for path in self._results():
                place.mkdir(parents=True, exist_ok=True)
                path.rename(place / path.name)


def _unordered(value: Any) -> str:
    """A JSON value as text that does not depend on the order of its lists and keys."""
    if isinstance(value, dict):
        return json.dumps({key: _unordered(item) for key, item in value.items()}, sort_keys=True)
    return json.dumps(sorted(map(_unordered, value)) if isinstance(value, list) else value)
