"""Reading a user's text file."""

import os

from jaxcheckers.support.errors import InputError
from jaxcheckers.support.writing import PathLike

MAX_FILE_BYTES = 1 << 29


def read_text(path: PathLike, errors: str = "strict") -> str:
    """The text of a UTF-8 file, with or without a byte-order mark. `errors` is as for `open`."""
    try:
        with open(path, encoding="utf-8-sig", errors=errors) as file:
            fits = os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES
            text = file.read(MAX_FILE_BYTES + 1) if fits else ""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    if not fits or len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB: split it")
    return text
