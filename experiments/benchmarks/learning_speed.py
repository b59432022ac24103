"""Times the paper's learning run for 1, 32 and 256 learners, beside the yardstick.

    python experiments/benchmarks/learning_speed.py [--games 2500] [--network random:66]

The times include tracing and compilation. The yardstick plays at depth 3, and learns nothing.
"""

import argparse

import yardstick

import jaxcheckers as jc


def main() -> None:
    """Prints a row for each number of learners."""
    parser = argparse.ArgumentParser(description="Times learn.")
    parser.add_argument("--games", type=int, default=2500)
    parser.add_argument("--network", default="random:66")
    parser.add_argument("--learners", type=int, nargs="+", default=[1, 32, 256])
    options = parser.parse_args()

    print("| learners | seconds | games a second | yardstick | ratio |\n|---|---|---|---|---|")
    for learners in options.learners:
        result = jc.learn(options.network, games=options.games, learners=learners)
        seconds = result.seconds
        ours = learners * options.games / seconds
        theirs = yardstick.games_per_second(3, options.network, options.network)
        row = f"{learners} | {seconds:.0f} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f}"
        print(f"| {row} |", flush=True)

    print("\nThe mean and standard deviation across the last row's learners:")
    for name, column in (result.params | result.piece_values).items():
        print(f"{name}: {column.mean():.3f} ± {column.std():.3f}")
    men, kings, subgraph = (result.params[name] for name in ("men", "kings", "subgraph"))
    print(f"kings > subgraph > men in {((kings > subgraph) & (subgraph > men)).sum()} learners")
    balance = subgraph - men - kings
    print(f"subgraph - men - kings is from {balance.min():.5f} to {balance.max():.5f}")


if __name__ == "__main__":
    main()
