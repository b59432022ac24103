"""Times matches of `random:20` against `hub:20` on a GPU, and checks their games against the CPU's.

    python experiments/benchmarks/gpu_speed.py [ROW ...]

A large match lasts a second or more, set-up and counting included. The first call is one of 1,000
games, with its compilation.
"""

import argparse
import functools

import jax
import numpy as np

import jaxcheckers as jc

# Each row's settings, and the games in its large match.
ROWS = {
    "0": ({"depth": 0}, 1 << 27),
    "1": ({"depth": 1}, 1 << 26),
    "2": ({"depth": 2}, 1 << 25),
    "3": ({"depth": 3}, 1 << 24),
    "4": ({"depth": 4}, 1 << 22),
    "5": ({"depth": 5}, 1 << 20),
    "6": ({"depth": 6}, 1 << 19),
    "quiescence": ({"quiescence": 2}, 1 << 23),
    "tuned": ({"weights": "tuned"}, 1 << 22),
    "expert": ({"weights": "expert"}, 1 << 20),
    "neural": ({"weights": "neural"}, 1 << 18),
    "links": ({"spare_links": 4}, 1 << 20),
    "range": ({"link_range": 3}, 1 << 23),
    "10": ({"board": 10}, 1 << 22),
    "12": ({"board": 12}, 1 << 20),
}


def prepared(name):
    """Compiles a row's programs, and returns a function that measures it."""
    settings, games = ROWS[name]
    links = {10: 33, 12: 50}.get(settings.get("board"), 20)
    play = functools.partial(jc.match, f"random:{links}", f"hub:{links}", **settings)
    first = play(games=1000, records=True)
    on_cpu = play(games=1000, records=True, devices=jax.devices("cpu")[:1])
    same = all(map(np.array_equal, first.records, on_cpu.records))
    play(games=games)

    def measure():
        large, small = play(games=games), play(games=10_000)
        cells = [
            ", ".join(f"{setting} {value}" for setting, value in settings.items()),
            f"{games / large.seconds:,.0f}",
            f"{small.seconds * 1000:.0f} ms",
            f"{first.seconds:.0f} s",
            "yes" if same else "NO",
        ]
        return f"| {' | '.join(cells)} |"

    return measure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    names = parser.parse_args().rows
    if jax.default_backend() == "cpu":
        print("JAX sees no GPU here.")
    else:
        print("| settings | games a second | 10,000 games | first call | as on the CPU |")
        print("|---" * 5 + "|")
        for name in names:
            print(prepared(name)(), flush=True)
