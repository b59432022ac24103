"""The process of the command line: how it starts, and how it ends."""

import contextlib
import gc
import io
import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    """The entry point."""
    # Until there is work to put down, Ctrl-C simply ends the process. JAX would turn it into an
    # ImportError.
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin on our cores.
    gc.disable()  # Loading JAX makes many objects and no garbage.
    from jaxcheckers.cli import main as cli
    from jaxcheckers.compiler import cache

    gc.freeze()
    gc.enable()
    cache.turn_on()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A user's names may not fit its encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGINT, handler)

    status = cli.run(sys.argv[1:])
    if status == cli.INTERRUPTED:
        with contextlib.suppress(OSError):
            print("jaxcheckers: interrupted", file=sys.stderr)
    # Every file is closed and every line is flushed by now. An orderly exit would spend a third of
    # a second taking JAX down, and after Ctrl-C it would wait for a worker that is compiling.
    os._exit(status)


if __name__ == "__main__":
    main()
