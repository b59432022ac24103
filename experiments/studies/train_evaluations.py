"""Trains the built-in evaluations `tuned` and `neural` from the paper's weights.

    python experiments/studies/train_evaluations.py FOLDER

It writes tuned.json and neural.json, which are shipped in jaxcheckers/evaluation/trained/. Neither
meets the paper's evaluation in training. Run again, it resumes from its checkpoints in FOLDER.
"""

import argparse
from pathlib import Path

import jaxcheckers

NETWORK = "random:20"
START = {"men": 1, "kings": 2.5, "subgraph": 1, "rank": 0}
ADVISORS = [
    *("advance", "rank_squares", "back_row", "mobility", "safe_mobility", "threats"),
    *("severing", "capture", "free_capture", "double_capture"),
]


def main() -> None:
    """Trains both."""
    parser = argparse.ArgumentParser(description="Trains tuned and neural.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    def train(name: str, **settings) -> jaxcheckers.Evaluation:
        checkpoint = folder / f"{name}.checkpoint"
        result = jaxcheckers.learn(NETWORK, checkpoint=checkpoint, epsilon=0.02, **settings)
        if not (path := folder / f"{name}.json").exists():
            result.save(path)
        print(f"{name}: {result.settings['games']:,} games in {result.seconds:.0f} s", flush=True)
        return result.evaluation()

    self_play = {"method": "batch", "self_play": True, "batch_games": 4000}
    tuned = train(
        "tuned",
        **self_play,
        weights_a=START,
        advisors=ADVISORS,
        frozen=["rank"],
        games=48_000,
        halving=8000,
        seed=1,
    )
    # The network first learns from the games of `tuned`, which are cheaper than its own.
    pupil = train(
        "pupil",
        method="texel",
        weights_a=jaxcheckers.untrained_neural(tuned, seed=2),
        weights_b=tuned,
        games=60_000,
        batch_games=10_000,
        epochs=1,
        lam=0.8,
        step_size=0.002,
        halving=30_000,
        seed=2,
    )
    train(
        "neural",
        **self_play,
        weights_a=pupil,
        games=40_000,
        step_size=0.0006,
        halving=10_000,
        seed=3,
    )


if __name__ == "__main__":
    main()
