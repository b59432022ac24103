"""The database in which a folder keeps finished games.

It is SQLite, whose transactions survive a kill or a full disk, and whose lock keeps a second
process out until the first has ended, however it ends.

A row of `pieces` is one `Chunk`. Its `cell` is `NAME-GAMES`: the name of a matchup, and the number
of games that was asked for. Game i does not depend on that number, so a matchup can use any row
under its name. The name is its fingerprint, and then `+LABEL` for each side that a user's function
plays. The table `functions` says which function each label stands for.
"""

import bisect
import contextlib
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jaxcheckers.matches.chunks import Chunk, unpack
from jaxcheckers.matches.config import Matchup, SideConfig
from jaxcheckers.matches.results import Games
from jaxcheckers.support.errors import InputError
from jaxcheckers.support.fingerprint import Fingerprint

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS pieces (
        cell TEXT, recorded INTEGER, first INTEGER, stop INTEGER,
        counts TEXT, seconds REAL, device TEXT, games BLOB,
        PRIMARY KEY (cell, recorded, first));
    CREATE TABLE IF NOT EXISTS functions (
        role TEXT, label TEXT, fingerprint TEXT, PRIMARY KEY (role, label))"""

# As "." follows "-", this picks the rows under one name, and can use the index.
_UNDER_NAME = "cell > :name || '-' AND cell < :name || '.'"


class Saved(NamedTuple):
    """A chunk in the database."""

    first: int
    stop: int
    counts: list[int]
    seconds: float
    row: int


class Store:
    """An open database, which no other process can open until it is closed.

    Attributes:
        records: Whether each game is kept. Games that were saved without are then played again.
        aliases: Names under which some matchups are looked up in place of their own.
    """

    def __init__(self, path: Path, records: bool) -> None:
        self.path = path
        self.aliases: dict[str, str] = {}
        self._labels: dict[tuple[str, str], str] = {}  # By role and program.
        self._unsaved: list[tuple[str, str, str]] = []  # Rows for `functions`.
        with self._reporting_failure(), contextlib.ExitStack() as on_failure:
            self._database = sqlite3.connect(path, timeout=0.2)
            on_failure.callback(self.close)
            self._database.executescript(
                f"PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; {_SCHEMA}; COMMIT"
            )
            self.records = records or bool(self._all("SELECT 1 FROM pieces WHERE recorded LIMIT 1"))
            on_failure.pop_all()

    def close(self) -> None:
        """Lets other processes in."""
        self._database.close()

    def name(self, matchup: Matchup) -> str:
        """What a matchup's games are saved under."""
        sides = (side for side in (matchup.a, matchup.b) if side.program)
        name = "+".join([matchup.key[0], *(self._label(matchup, side) for side in sides)])
        return self.aliases.get(name, name)

    def key(self, matchup: Matchup) -> str:
        """Its name and its number of games."""
        return f"{self.name(matchup)}-{2 * matchup.pairs}"

    def extents(self) -> dict[str, int]:
        """For each name that has games, one more than the number of its last saved pair."""
        name = "substr(cell, 1, instr(cell, '-') - 1)"
        return dict(self._all(f"SELECT {name}, max(stop) FROM pieces GROUP BY 1"))

    def saved(self, matchup: Matchup) -> list[Saved]:
        """Chunks of a matchup's games, in order and without overlaps."""
        # Preferring its own rows, and then the oldest, makes every run choose the same ones.
        rows = self._all(
            f"SELECT first, stop, counts, seconds, rowid FROM pieces WHERE {_UNDER_NAME}"
            " AND recorded = :records AND stop <= :pairs ORDER BY cell != :key, rowid",
            name=self.name(matchup),
            key=self.key(matchup),
            records=self.records,
            pairs=matchup.pairs,
        )
        chosen: list[Saved] = []
        for first, stop, counts, *rest in rows:
            place = bisect.bisect_left(chosen, stop, key=lambda chunk: chunk.first)
            if place == 0 or chosen[place - 1].stop <= first:
                chosen.insert(place, Saved(first, stop, json.loads(counts), *rest))
        return chosen

    def games(self, matchup: Matchup) -> Iterator[tuple[int, Games]]:
        """A matchup's records in order, a chunk at a time, each with its first game's number."""
        for chunk in self.saved(matchup):
            ((games,),) = self._all("SELECT games FROM pieces WHERE rowid = :row", row=chunk.row)
            yield 2 * chunk.first, unpack(games)

    def add(self, matchups: Sequence[Matchup], chunks: Sequence[Chunk]) -> None:
        """Saves all of some chunks, or none."""
        rows = [
            (self.key(matchups[n]), self.records, span.start, span.stop, json.dumps(counts), *rest)
            for (n, span), counts, *rest in chunks
        ]
        with self._transaction():
            self._database.executemany("INSERT INTO pieces VALUES (?,?,?,?,?,?,?,?)", rows)

    def save_functions(self, confirmed: Mapping[str, str]) -> None:
        """Saves the functions met so far, and moves the games of some aliases to their names."""
        with self._transaction():
            self._database.executemany(
                f"UPDATE pieces SET cell = replace(cell, :name, :new) WHERE {_UNDER_NAME}",
                [{"new": name, "name": alias} for name, alias in confirmed.items()],
            )
        self.aliases = {name: x for name, x in self.aliases.items() if name not in confirmed}

    def _label(self, matchup: Matchup, side: SideConfig) -> str:
        """A side's function's label: that of a saved one that computes the same, or a new one."""
        role, program = matchup.role(side), str(side.program)
        if (role, program) not in self._labels:
            rows = self._all("SELECT label, fingerprint FROM functions WHERE role = :r", r=role)
            saved = {label: Fingerprint(*json.loads(text)) for label, text in rows}
            label = next((label for label in saved if saved[label].program == program), None)
            if label is None:
                today = matchup.function_fingerprint(side)
                taken = {label for (other, _), label in self._labels.items() if other == role}
                alike = (x for x in saved if x not in taken and today and today.matches(saved[x]))
                label = next(alike, program)
                self._unsaved.append((role, label, json.dumps(today)))
            self._labels[role, program] = label
        return self._labels[role, program]

    def _all(self, query: str, **parameters: Any) -> list[Any]:
        with self._reporting_failure():
            return self._database.execute(query, parameters).fetchall()

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[None]:
        """A change, which also saves the functions that have been labelled since the last."""
        with self._reporting_failure(), self._database:
            self._database.executemany("REPLACE INTO functions VALUES (?,?,?)", self._unsaved)
            yield
        self._unsaved.clear()

    @contextlib.contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                problem = f"another process is using {self.path.parent}: wait for it, or stop it"
            elif error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                problem = f"{self.path} is damaged ({error}): choose another folder"
            else:
                problem = (
                    f"cannot write {self.path} ({error}): check that the disk is not full and that"
                    " you may write there, then run again to resume"
                )
            raise InputError(problem) from None
