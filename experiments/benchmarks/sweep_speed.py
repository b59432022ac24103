"""Times a sweep of small cells beside one match of as many games, after both have compiled."""

import argparse
import statistics
import tempfile
import time

import jaxcheckers as jc


def main() -> None:
    """Prints the median of a few rounds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=3)
    parser.add_argument("--cells", type=int, default=500)
    parser.add_argument("--games", type=int, default=1000, help="in each cell")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-plots", action="store_true")
    options = parser.parse_args()

    def timed(games: int) -> tuple[float, float]:
        # Cells that differ in their seeds alone are the same work, game for game, as the match.
        grid = {"a": "random:20", "b": "hub:20", "depth": options.depth}
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            jc.match(**grid, games=options.cells * games)
            between = time.perf_counter()
            cells = {"games": games, "seed": range(options.cells)}
            jc.sweep(grid | cells, folder, plots=not options.no_plots)
            return between - began, time.perf_counter() - between

    timed(2)
    rounds = [timed(options.games) for _ in range(options.rounds)]
    match, sweep = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"match {match:.2f} s, sweep {sweep:.2f} s: {match / sweep:.0%} of the games a second")


if __name__ == "__main__":
    main()
