"""Measures `expert`, and ranks the built-in players with their costs.

    python experiments/benchmarks/expert_strength.py tuned boards steadiness ladder

Everything runs on one core. A cost is processor time without compilation.
"""

import argparse
import resource
import time

import yardstick

import jaxcheckers as jc

SEED = 2003  # No training run uses it.
TRAINED_ON = ("complete", "random:20", "hub:11")
UNSEEN = ("scale-free:21", "small-world:24", "connected:14")
CONTESTS = (("hub:11", "connected:11"), ("random:30", "random:14"), ("hub:20", "random:20"))
# An evaluation, a depth, and the games of self-play that it takes to time them.
LADDER = (
    *(("paper", 1, 400_000), ("paper", 3, 40_000), ("tuned", 3, 10_000), ("tuned", 5, 2000)),
    ("neural", 3, 1000),
    *(("expert", 2, 20_000), ("expert", 3, 10_000), ("expert", 4, 3000), ("expert", 5, 2000)),
)


def score(a: str, b: str, games: int, **settings) -> str:
    """A's score, with its 95% interval."""
    result = jc.match(a, b, games=games, seed=SEED, workers=1, **settings)
    low, high = result.interval
    return f"{result.score:.3f} ± {(high - low) / 2:.3f}"


def row(*cells: object) -> None:
    """Prints a row of a table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def tuned() -> None:
    """`expert` against `tuned`, at the same depth and at one ply less."""
    for ours, theirs, games in (2, 3, 4000), (3, 3, 4000), (4, 5, 1000), (5, 5, 1500):
        players = {"weights_a": "expert", "depth_a": ours, "weights_b": "tuned", "depth_b": theirs}
        row(ours, theirs, *(score(n, n, games, **players) for n in TRAINED_ON + UNSEEN))


def boards() -> None:
    """`expert` against `paper` at depth 3, with full homes."""
    for board, pieces in (10, 20), (12, 30):
        for network in "complete", f"random:{5 * pieces // 3}", f"hub:{pieces - 1}":
            row(board, network, score(network, network, 1000, board=board, weights_a="expert"))


def steadiness() -> None:
    """How networks' scores under `expert` move with the depth and the quiet limit."""
    for settings in {"depth": 2}, {"depth": 3}, {"depth": 4}, {"depth": 3, "quiet_limit": 400}:
        games = 4000 if settings["depth"] == 4 else 8000
        row(settings, *(score(a, b, games, weights="expert", **settings) for a, b in CONTESTS))


def ladder() -> None:
    """Each player's score against `tuned` at depth 3, and its cost in self-play, on `random:20`."""
    network = "random:20"
    row(
        "paper at depth 1 against random play",
        score(network, network, 10_000, depth_a=1, depth_b=0),
    )
    for name, depth, games in LADDER:
        strength = score(network, network, 1000, weights_a=name, depth_a=depth, weights_b="tuned")
        cost = seconds_a_move(network, games, weights=name, depth=depth)
        speed = yardstick_seconds_a_move(network) / cost
        row(name, depth, strength, f"{cost * 1e6:.2g} µs", f"{speed:.2g}")


def seconds_a_move(network: str, games: int, **settings) -> float:
    """The cost of a move in a match."""
    jc.match(network, network, games=2, workers=1, **settings)
    began = time.process_time()
    result = jc.match(network, network, games=games, seed=SEED, workers=1, **settings)
    return (time.process_time() - began) / result.plies


def yardstick_seconds_a_move(network: str) -> float:
    """The cost of a move to the C yardstick at depth 3."""
    yardstick.run("play", 1, 3, network, network)  # It is built by its first run.
    began = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    plies = yardstick.run("play", 4000, 3, network, network, threads=1)["plies"]
    return (resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - began) / plies


if __name__ == "__main__":
    tables = {table.__name__: table for table in (tuned, boards, steadiness, ladder)}
    parser = argparse.ArgumentParser(description="Measures expert.")
    parser.add_argument("tables", nargs="+", choices=tables)
    for name in parser.parse_args().tables:
        tables[name]()
