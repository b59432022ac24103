"""Plays the built-in evaluations at depth 3 against the paper's, and shows what each advisor earns.

    python experiments/studies/evaluation_strength.py strength
    python experiments/studies/evaluation_strength.py advisors

A cost is the processor time of 1,000 games, for both sides together, without compilation.
"""

import argparse
import time

import jaxcheckers as jc

SEED = 2003  # No training run uses it.
# A network, the depth of the paper's evaluation, and the number of games.
TRIALS = [
    ("random:20", 3, 10_000),
    ("hub:11", 3, 2000),
    ("random:66", 3, 2000),
    ("random:20", 4, 1000),
    ("random:20", 5, 1000),
]


def strength(rows: list[int]) -> None:
    """Each evaluation's score, with its 95% interval and its cost."""
    print(
        "| network | opponent's depth | games | paper | tuned | neural |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for network, depth, games in (TRIALS[row] for row in rows):
        cells = []
        for name in "paper", "tuned", "neural":
            settings = {"weights_a": name, "depth_a": 3, "depth_b": depth, "seed": SEED}
            jc.match(network, network, games=2, **settings)
            began = time.process_time()
            result = jc.match(network, network, games=games, **settings)
            cost = (time.process_time() - began) * 1000 / games
            low, high = result.interval
            cells.append(f"{result.score:.3f} ± {(high - low) / 2:.3f}, {cost:.1f} s")
        print(f"| `{network}` | {depth} | {games:,} |", " | ".join(cells), "|", flush=True)


def advisors() -> None:
    """The score of `tuned` on `random:20` with one weight at 0, and the others as they are."""
    tuned = jc.read_weights("tuned").named_params()
    print("| advisor | weight | score without it |\n|---|---|---|")
    for name, weight in tuned.items():
        result = jc.match(
            "random:20", "random:20", weights_a=tuned | {name: 0}, games=2000, seed=SEED
        )
        print(f"| `{name}` | {weight:.3f} | {result.score:.3f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures the built-in evaluations.")
    parser.add_argument("table", choices=["strength", "advisors"])
    parser.add_argument("--rows", type=int, nargs="+", default=range(len(TRIALS)))
    options = parser.parse_args()
    if options.table == "strength":
        strength(options.rows)
    else:
        advisors()
