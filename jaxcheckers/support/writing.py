"""Writing results: whole or not at all, and never silently over another."""

import contextlib
import csv
import io
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from jaxcheckers.support.errors import InputError, printable

PathLike = str | os.PathLike[str]

PARTIAL = ".partial"  # Ends the name of a file that is still being written.
_STARTS_A_FORMULA = ("=", "+", "-", "@")


def check_writable(path: PathLike, *, overwrite: bool = False) -> None:
    """Refuses what `writing` would refuse. Call it before the work that the file is to hold."""
    if path == "":
        raise InputError("the name of a file to write is empty: give one")
    path = Path(path)
    with failing_clearly(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder: name a file")
        if os.path.lexists(path) and not overwrite:
            raise InputError(
                f"{path} already exists: choose another name, or replace it with --overwrite"
                " (overwrite=True in Python)"
            )
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file: choose another name")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"cannot write {path}: {folder} is not a folder that you may write in")


@contextlib.contextmanager
def writing(path: PathLike, *, overwrite: bool = False) -> Iterator[BinaryIO]:
    """A file that gets its name only when it is complete and on the disk. Folders are made."""
    path = Path(path)
    check_writable(path, overwrite=overwrite)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL}")
    with failing_clearly(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            check_writable(path, overwrite=overwrite)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextlib.contextmanager
def failing_clearly(path: PathLike) -> Iterator[None]:
    """Turns a failure to write, such as a full disk, into one line."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot write {path}: {cause}. Put that right and run again") from None


def write_text(path: PathLike, text: str, *, overwrite: bool = False) -> None:
    """Writes a UTF-8 file. A byte of a file name that is not UTF-8 is written as an escape."""
    with writing(path, overwrite=overwrite) as file:
        file.write(text.encode(errors="backslashreplace"))


def write_csv(
    path: PathLike, rows: Iterable[Mapping[str, Any]], *, overwrite: bool = False
) -> None:
    """Writes rows under a header of their keys.

    Control characters become escapes, and text that looks like a formula gets a `'` first.
    """
    rows = list(rows)
    columns = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(key)) for key in columns] for row in rows)
    write_text(path, text.getvalue(), overwrite=overwrite)


def _inert(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_STARTS_A_FORMULA) else text
