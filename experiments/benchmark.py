"""Times the package beside the yardstick, and prints a table for each section.

    python experiments/benchmark.py [SECTION ...] [--runs 5] [--seconds 10]

Each run times the yardstick and then the package, on all cores, and a table gives the median of the
runs. Times from Python include set-up but not compilation. Times from the command line are those
of the whole process, with a warm cache unless they say otherwise. A "new script" is a whole
process that imports the package, compiles with no cache, and plays.
"""

import argparse
import contextlib
import functools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jax
from benchmarks import yardstick

import jaxcheckers as jc

HERE = Path(__file__).parent
USUAL = "random:20", "hub:20"
NETWORKS = "random:3 random:4", "random:7 random:9", "hub:13 hub:27", "random:45 random:66"
Row = dict[str, Any]

# A child's peak memory starts at its parent's, so a small process stands between.
STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def process(*arguments: object, **environment: str) -> tuple[float, float]:
    """The seconds that Python takes with these arguments, and its peak memory in MB."""
    command = [sys.executable, "-c", STOPWATCH, sys.executable, *map(str, arguments)]
    seconds, peak = subprocess.check_output(command, env=os.environ | environment).split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


command_line = functools.partial(process, "-m", "jaxcheckers")


def timed(function: Callable[[], object]) -> float:
    """The seconds that a call takes."""
    began = time.perf_counter()
    function()
    return time.perf_counter() - began


def warm_match(a: str, b: str, games: float, **settings: Any) -> jc.MatchResult:
    """A match whose programs have been compiled."""
    jc.match(a, b, games=2, **settings)
    return jc.match(a, b, games=int(games), **settings)


def games_per_second(a: str, b: str, games: float, **settings: Any) -> float:
    """The speed of a match from Python."""
    result = warm_match(a, b, games, **settings)
    return result.games / result.seconds


def headline(seconds: float) -> Iterator[Row]:
    """`match random:20 hub:20` in games a second, on a job that takes the yardstick `--seconds`."""
    for depth in range(7):
        theirs = yardstick.games_per_second(depth, *USUAL)
        games = int(theirs * seconds)
        ours = games_per_second(*USUAL, games, depth=depth)
        warm_up(depth)
        whole, _ = command_line("match", *USUAL, "--depth", depth, "--games", games)
        script, _ = process(
            "-c", f"import jaxcheckers as jc; jc.match(*{USUAL}, {depth=}, {games=})"
        )
        yield {
            "depth": str(depth),
            "games": games,
            "yardstick": theirs,
            "Python": ours,
            "Python / yardstick": ours / theirs,
            "command line / yardstick": games / whole / theirs,
            "new script / yardstick": games / script / theirs,
        }


@functools.cache
def warm_up(depth: int) -> None:
    """Fills the command line's cache."""
    command_line("match", *USUAL, "--depth", depth, "--games", 2)


def networks(seconds: float) -> Iterator[Row]:
    """Python / yardstick on other networks, on jobs a quarter of that size."""
    for a, b in map(str.split, NETWORKS):
        row: Row = {"networks": f"{a} {b}"}
        for depth in range(7):
            theirs = yardstick.games_per_second(depth, a, b, 0.5)
            ours = games_per_second(a, b, theirs * seconds / 4, depth=depth)
            row[f"depth {depth}"] = ours / theirs
        yield row


def boards(seconds: float) -> Iterator[Row]:
    """Python / yardstick on the large boards, on jobs a quarter of that size."""
    for board, pieces in (10, 15), (10, 20), (12, 21), (12, 30):
        a, b = (f"{family}:{5 * pieces // 3}" for family in ("random", "hub"))
        row: Row = {"board": str(board), "pieces": str(pieces), "networks": f"{a} {b}"}
        for depth in 0, 3:
            defines = ("SIZE", board), ("PIECES", pieces)
            theirs = yardstick.games_per_second(depth, a, b, 1, defines=defines)
            ours = games_per_second(
                a, b, theirs * seconds / 4, depth=depth, board=board, pieces=pieces
            )
            row[f"depth {depth}"] = ours / theirs
        yield row


def quiescence(seconds: float) -> Iterator[Row]:
    """Depth 3 with quiescence 2, on a job half that size."""
    theirs = yardstick.games_per_second(3, *USUAL, defines=(("QUIESCENCE", 2),))
    ours = games_per_second(*USUAL, theirs * seconds / 2, quiescence=2)
    yield {"yardstick": theirs, "Python": ours, "Python / yardstick": ours / theirs}


def avx2(seconds: float) -> Iterator[Row]:
    """Python / yardstick with XLA held to AVX2, on jobs a quarter of that size."""
    row: Row = {}
    for depth in 0, 3:
        theirs = yardstick.games_per_second(depth, *USUAL)
        job = f"*{USUAL}, {theirs * seconds / 4}, {depth=}"
        script = f"import benchmark; print(benchmark.games_per_second({job}))"
        held = os.environ | {"XLA_FLAGS": "--xla_cpu_max_isa=AVX2"}
        ours = subprocess.check_output([sys.executable, "-c", script], cwd=HERE, env=held)
        row[f"depth {depth}"] = float(ours) / theirs
    yield row


def few_games(seconds: float) -> Iterator[Row]:
    """Python / yardstick for 1,000 games at depth 3, early and late in a run of such matches."""
    script = (
        "import jaxcheckers as jc;"
        f"print(*(jc.match(*{USUAL}, games=1000, seed=n).seconds for n in range(300)))"
    )
    theirs = yardstick.games_per_second(3, *USUAL)
    times = list(map(float, subprocess.check_output([sys.executable, "-c", script]).split()))
    parts = {"calls 2 to 21": times[1:21], "calls 281 to 300": times[-20:]}
    yield {name: 1000 / statistics.median(part) / theirs for name, part in parts.items()}


def cores(seconds: float) -> Iterator[Row]:
    """What all the cores gain over one."""
    every = os.sched_getaffinity(0)
    for depth in 0, 3:
        speeds = []
        for allowed in {min(every)}, every:
            for thread in os.listdir("/proc/self/task"):
                with contextlib.suppress(ProcessLookupError):  # A worker that has just ended.
                    os.sched_setaffinity(int(thread), allowed)
            theirs = yardstick.games_per_second(depth, *USUAL, threads=len(allowed))
            speeds.append((theirs, games_per_second(*USUAL, theirs * seconds / 3, depth=depth)))
        theirs, ours = (many / one for one, many in zip(*speeds, strict=True))
        yield {"depth": str(depth), "yardstick": theirs, "Python": ours, "share": ours / theirs}


def settings(seconds: float) -> Iterator[Row]:
    """Moves a second on `random:20` at depth 3, with one thing changed."""

    def speed(share: float, **changed: Any) -> float:
        result = warm_match("random:20", "random:20", 6000 * seconds * share, **changed)
        return result.plies / result.seconds

    base = speed(1)
    yield {"setting": "none", "moves a second": base, "share of the base game": 1.0}
    for share, changed in (
        (1 / 2, {"control": "veto"}),
        (1 / 6, {"link_range": 3}),
        (1 / 20, {"spare_links": 4}),
        (1 / 6, {"cuts": 4}),
        (1 / 2, {"secret": True}),
        (1, {"depth_b": 0}),
        (1 / 8, {"depth_b": 4}),
        (1 / 8, {"weights": "tuned"}),
        (1 / 40, {"weights": "neural"}),
    ):
        ours, name = speed(share, **changed), "{} = {}".format(*next(iter(changed.items())))
        yield {"setting": name, "moves a second": ours, "share of the base game": ours / base}


def commands(seconds: float) -> Iterator[Row]:
    """Whole commands: with an empty cache, and then again."""
    for line in (
        "match random:20 hub:20 --depth 3 --games 1000",
        "match random:20 hub:20 --depth 3 --games 100000",
        f"analyse {HERE.parent / 'tests/cases/positions.jsonl'} --depth 6",
        "match random:50 hub:50 --board 12 --depth 3 --games 100",
        "perft 11",
    ):
        with tempfile.TemporaryDirectory() as cache:
            run = functools.partial(command_line, *line.split(), JAX_COMPILATION_CACHE_DIR=cache)
            (first, _), (later, memory) = run(), run()
        name = line.replace(f"{HERE.parent}/", "")
        yield {"command": name, "first, s": first, "later, s": later, "peak MB": memory}


def memory(seconds: float) -> Iterator[Row]:
    """Random games from the command line, in rising numbers."""
    warm_up(0)
    for games in 10**6, 10**7, 10**8:
        took, peak = command_line("match", *USUAL, "--depth", 0, "--games", games)
        yield {"games": f"{games:,}", "seconds": took, "peak MB": peak}


def others(seconds: float) -> Iterator[Row]:
    """Other work from Python, beside the same work by another program."""
    jc.perft(12)
    theirs, ours = yardstick.run("perft", 12)["seconds"], timed(lambda: jc.perft(12))
    yield {"job": "perft 12", "beside": "the yardstick (one core)", "speed-up": theirs / ours}

    theirs = 2000 / timed(lambda: open_spiel_games(2000))
    ours = games_per_second("complete", "complete", 10**6, depth=0, quiet_limit=40)
    yield {"job": "random games", "beside": "OpenSpiel (one core)", "speed-up": ours / theirs}


def open_spiel_games(games: int) -> None:
    """Random games of OpenSpiel's checkers, through its Python interface."""
    import pyspiel

    game, rng = pyspiel.load_game("checkers"), random.Random(0)
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))


def print_medians(runs: list[list[Row]]) -> None:
    """Prints a Markdown table of each cell's median."""

    def cell(values: tuple[Any, ...]) -> str:
        if isinstance(values[0], str):
            return values[0]
        median = statistics.median(values)
        return f"{median:,.0f}" if median >= 100 else f"{median:.3g}"

    lines = [list(runs[0][0]), ["---"] * len(runs[0][0])]
    for rows in zip(*runs, strict=True):
        lines.append(list(map(cell, zip(*(row.values() for row in rows), strict=True))))
    print(*(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def main() -> None:
    """Runs the sections that were asked for, or all of them."""
    matches = headline, networks, boards, quiescence, avx2, few_games, cores
    tables = {f.__name__: f for f in (*matches, settings, commands, memory, others)}
    scripts = {
        path.stem.removesuffix("_speed"): path
        for path in sorted(HERE.glob("benchmarks/*_speed.py"))
    }
    names = [*tables, *scripts]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(names))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=10, help="the size of the jobs")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(names):
        parser.error(f"unknown section {unknown.pop()!r}: use {', '.join(names)}")

    print(f"jax {jax.__version__} on {jax.devices()[0].device_kind}, {os.cpu_count()} cores")
    for name in options.sections or names:
        if name in tables:
            print(f"\n## {name}\n\n{tables[name].__doc__}\n", flush=True)
            print_medians([list(tables[name](options.seconds)) for _ in range(options.runs)])
        else:
            print(f"\n## {name}\n", flush=True)
            subprocess.run([sys.executable, scripts[name]], check=True)


if __name__ == "__main__":
    main()
