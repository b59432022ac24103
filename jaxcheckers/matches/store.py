"""A folder that keeps the finished games of a list of matchups, so that a run can resume.

The games are in SQLite, whose transactions survive a kill or a full disk, and whose lock keeps
a second process out until the first has ended, however it ends.
"""

import collections
import contextlib
import importlib.metadata
import json
import platform
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jaxcheckers
from jaxcheckers.matches.chunks import Chunk, unpack
from jaxcheckers.matches.config import RULE_DEFAULTS, Matchup
from jaxcheckers.matches.results import Games
from jaxcheckers.matches.schedule import Segment
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.reading import read_text
from jaxcheckers.support.writing import PARTIAL, PathLike, failing_clearly, write_text

FORMAT, VERSION = "jaxcheckers-store", 1
MANIFEST, DATABASE = "manifest.json", "progress.sqlite"

# A row of `pieces` is one `Chunk`.
_SCHEMA = """CREATE TABLE IF NOT EXISTS pieces (
    cell TEXT, recorded INTEGER, first INTEGER, stop INTEGER,
    counts TEXT, seconds REAL, device TEXT, games BLOB,
    PRIMARY KEY (cell, recorded, first))"""


class Store:
    """An open folder, which no other process can open meanwhile. Use it in a `with` block.

    Args:
        folder: A new one, or one that was begun with the same matchups in any order.
        matchups: What it is to hold.
        records: Whether to keep each game. Games that were saved without are played again.
        about: Further entries for the manifest.
        outputs: Files that the caller will write there. A new folder must have none of them.
    """

    def __init__(
        self,
        folder: PathLike,
        matchups: Sequence[Matchup],
        *,
        records: bool = False,
        about: Mapping[str, Any] | None = None,
        outputs: Collection[str] = (),
    ) -> None:
        self.folder, self.matchups = Path(folder), matchups
        self._keys = [f"{m.fingerprint()}-{2 * m.pairs}" for m in matchups]
        cells = [
            {"key": key, "games": 2 * matchup.pairs, **matchup.settings()}
            for key, matchup in zip(self._keys, matchups, strict=True)
        ]
        with self._reporting_failure(), contextlib.ExitStack() as on_failure:
            self._refuse_a_stranger(outputs)
            self.folder.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.folder / DATABASE, timeout=0.2)
            on_failure.callback(self._database.close)
            self._database.executescript(
                f"PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; {_SCHEMA}; COMMIT"
            )
            if (self.folder / MANIFEST).exists():
                self.manifest = self._checked_manifest(cells)
            else:
                self.manifest = _new_manifest(cells, about or {})
                self._write_manifest()
            for leftover in self.folder.glob(f".{'[0-9a-f]' * 16}{PARTIAL}"):
                leftover.unlink()
            recorded = self._database.execute("SELECT 1 FROM pieces WHERE recorded LIMIT 1")
            self.records = bool(recorded.fetchall()) or records
            on_failure.pop_all()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def first_order(self) -> list[int]:
        """The matchups' numbers, in the order in which the folder was begun with them."""
        numbers = collections.defaultdict(list)
        for number, key in enumerate(self._keys):
            numbers[key].append(number)
        return [numbers[cell["key"]].pop(0) for cell in self.manifest["cells"]]

    def chunks(self) -> Iterator[Chunk]:
        """All that is saved, without its games. Of equal matchups, the first is named."""
        numbers = {key: n for n, key in reversed(list(enumerate(self._keys)))}
        with self._reporting_failure():
            for key, first, stop, counts, seconds, device in self._database.execute(
                "SELECT cell, first, stop, counts, seconds, device FROM pieces WHERE recorded = ?",
                [self.records],
            ):
                if key in numbers:
                    segment = Segment(numbers[key], range(first, stop))
                    yield Chunk(segment, json.loads(counts), seconds, device, None)

    def games(self, matchup: int) -> Iterator[tuple[int, Games]]:
        """A matchup's records in order, a run at a time, each with its first game's number."""
        with self._reporting_failure():
            for first, games in self._database.execute(
                "SELECT first, games FROM pieces WHERE cell = ? AND recorded = 1 ORDER BY first",
                [self._keys[matchup]],
            ):
                yield 2 * first, unpack(games)

    def add(self, chunks: Sequence[Chunk]) -> None:
        """Saves all of some chunks, or none."""
        rows = [
            (self._keys[n], self.records, span.start, span.stop, json.dumps(counts), *rest)
            for (n, span), counts, *rest in chunks
        ]
        with self._reporting_failure():
            if devices := {chunk.device for chunk in chunks} - {*self.manifest["devices"]}:
                self.manifest["devices"] += sorted(devices)
                self._write_manifest()
            with self._database:
                self._database.executemany("INSERT INTO pieces VALUES (?,?,?,?,?,?,?,?)", rows)

    def check_version(self) -> None:
        """Refuses to add games to those of another version, which may play them differently."""
        if (begun := self.manifest["versions"].get("jaxcheckers")) != jaxcheckers.__version__:
            raise InputError(
                f"{self.folder} was begun by jaxcheckers {begun}: finish it with that version, or"
                " choose another folder"
            )

    def _refuse_a_stranger(self, outputs: Collection[str]) -> None:
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file: name a folder")
        if not (self.folder / MANIFEST).exists():
            for name in outputs:
                if (self.folder / name).exists():
                    raise InputError(f"{self.folder / name} already exists: choose another folder")
        elif not (self.folder / DATABASE).exists():
            raise InputError(
                f"{self.folder} has a {MANIFEST} but no {DATABASE} to resume from: choose another"
                " folder"
            )

    def _checked_manifest(self, cells: list[dict[str, Any]]) -> dict[str, Any]:
        path = self.folder / MANIFEST
        try:
            manifest = json.loads(read_text(path))
            if (manifest["format"], manifest["version"]) != (FORMAT, VERSION):
                raise InputError(f"{path} has a format that is unknown here: upgrade jaxcheckers")
            saved = manifest["cells"]
            same = _identities(saved) == _identities(cells)
            difference = "" if same else _difference(saved, cells)
            manifest |= {"devices": [*manifest["devices"]], "versions": {**manifest["versions"]}}
        except (json.JSONDecodeError, LookupError, TypeError):
            raise InputError(
                f"{path} is damaged: leave only {DATABASE} there, and run again"
            ) from None
        if difference:
            raise InputError(
                f"{self.folder} holds a run with other settings ({difference}): choose another"
                " folder, or give the same settings to resume"
            )
        return manifest

    def _write_manifest(self) -> None:
        head = json.dumps({**self.manifest, "cells": []}, indent=2, ensure_ascii=False)
        cells = ",\n".join(f"    {json.dumps(cell)}" for cell in self.manifest["cells"])
        text = f"{head.rpartition('[]')[0]}[\n{cells}\n  ]\n}}\n"
        write_text(self.folder / MANIFEST, text, overwrite=True)

    @contextlib.contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        path = self.folder / DATABASE
        try:
            with failing_clearly(self.folder):
                yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                problem = f"another process is using {self.folder}: wait for it, or stop it"
            elif error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                problem = f"{path} is damaged ({error}): choose another folder"
            else:
                problem = (
                    f"cannot write {path} ({error}): check that the disk is not full and that you"
                    " may write there, then run again to resume"
                )
            raise InputError(problem) from None


def _new_manifest(cells: list[dict[str, Any]], about: Mapping[str, Any]) -> dict[str, Any]:
    def used(name: str) -> Any:
        values = list(dict.fromkeys(cell[name] for cell in cells))
        return values[0] if len(values) == 1 else values

    versions = {name: importlib.metadata.version(name) for name in ("jax", "jaxlib", "numpy")}
    versions |= {"python": platform.python_version()}
    return {
        "format": FORMAT,
        "version": VERSION,
        **about,
        "rules": {name: used(name) for name in RULE_DEFAULTS},
        "versions": {"jaxcheckers": jaxcheckers.__version__, **versions},
        "devices": [],
        "cells": cells,
    }


def _identities(cells: list[dict[str, Any]]) -> collections.Counter[Any]:
    return collections.Counter((cell["key"], cell["a"], cell["b"]) for cell in cells)


def _difference(saved: list[dict[str, Any]], cells: list[dict[str, Any]]) -> str:
    """The first way in which two lists of cells differ."""
    for name in (name for name in cells[0] if name not in ("key", "seed")):
        old, new = ({json.dumps(cell.get(name)) for cell in side} for side in (saved, cells))
        for values, verb in (new - old, "is new"), (old - new, "is missing"):
            if values:
                return f"{name} = {shown(json.loads(min(values)))} {verb}"
    if len(saved) != len(cells):
        return f"{len(saved):,} cells, not {len(cells):,}"
    return "the seed, or the contents of a network or an evaluation, has changed"
