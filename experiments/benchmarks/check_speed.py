"""Times `jaxcheckers check` on about a million plies, start-up and compilation included.

python experiments/benchmarks/check_speed.py [PLIES]
"""

import argparse
import itertools
import os
import pathlib
import subprocess
import sys
import tempfile
import time

import jaxcheckers


def collections():
    """Two thousand random games of plain draughts, and as many with networks."""
    plain = jaxcheckers.match_games("complete", "complete", range(2000), depth=0)
    yield "plain", [jaxcheckers.Transcript(game.moves, result=game.result) for game in plain]
    yield "with networks", jaxcheckers.match_games("random:20", "hub:20", range(2000), depth=0)


def main(plies):
    """Repeats each collection up to so many plies, and checks it with an empty compile cache."""
    for name, games in collections():
        count = -(-plies * len(games) // sum(game.plies for game in games))
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "games.pdn")
            jaxcheckers.write_pdn(path, itertools.islice(itertools.cycle(games), count))
            print(f"{name}:", flush=True)
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "jaxcheckers", "check", path],
                env=os.environ | {"JAX_COMPILATION_CACHE_DIR": folder},
                check=True,
            )
            print(f"{time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("plies", type=int, nargs="?", default=1_000_000)
    main(parser.parse_args().plies)
