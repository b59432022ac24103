"""Reading a user's file."""

import os

from jaxcheckers.support.errors import InputError, located
from jaxcheckers.support.writing import PathLike

MAX_FILE_BYTES = 1 << 29
ENCODINGS = ("utf_8", "utf_16", "cp1252")


def read_bytes(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    """The contents of a file of at most `limit` bytes."""
    try:
        with open(path, "rb") as file:
            fits = os.fstat(file.fileno()).st_size <= limit
            data = file.read(limit + 1) if fits else b""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if not fits or len(data) > limit:
        raise InputError(f"{path} is over {limit >> 20} MiB: split it")
    return data


def decode(data: bytes, encodings: tuple[str, ...] = ENCODINGS) -> str:
    """The text in the first of some encodings that fits, with every line ending in a line feed."""
    import charset_normalizer

    # Names and moves are no prose, so no reading is turned down for looking odd.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=list(encodings), threshold=float("inf"), preemptive_behaviour=False
    )
    best = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if best is None or str(best).count("\0") > len(data) // 4:
        raise InputError("it is not text in UTF-8, UTF-16 or cp1252: save it as UTF-8")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: PathLike, encodings: tuple[str, ...] = ENCODINGS) -> str:
    """The text of a file."""
    data = read_bytes(path)
    with located(path):
        return decode(data, encodings)
