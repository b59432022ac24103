"""Trains the built-in evaluation `expert` in self-play, from weights that only count material.

    python experiments/studies/train_expert.py FOLDER

It writes expert.json, which is shipped in jaxcheckers/evaluation/trained/. Run again, it resumes
after the last round that it saved in FOLDER.

A round plays a batch of games for each of nine pairs of networks, and learns from each in turn.
Only random graphs, hubs and complete graphs are played, so that the other families can test it.
"""

import argparse
import dataclasses
import json
import time
from pathlib import Path

import jax
import numpy as np

import jaxcheckers as jc

STEP_SIZES = [n / 10_000 for n in (100, 100, 60, 60, 40, 40, 40, 30, 30, 20, 20, 15, 10, 5, 3)]
# The short quiet limit makes a draw of a slow win, so that making progress is worth learning.
SETTINGS = {"method": "batch", "self_play": True, "depth": 2, "quiet_limit": 50, "lanes": 80}
SETTINGS |= {"epsilon": 0.01, "lam": 0.8, "epochs": 3, "games": 800, "batch_games": 800}
# The weights of `expert.CLOSING` are not learned: a player that cannot finish never sees what
# finishing takes. These scored best in a random search over games of three pieces against two.
CLOSING = [0.06, 0.33, 4, -0.38, -0.8, -0.22, -1, -0.8]
NETWORKS = [
    ("random:20", "random:20"),
    ("hub:11", "hub:11"),
    ("complete", "complete"),
    ("random:14", "random:30"),
    ("hub:20", "random:20"),
    ("hub:11@back", "random:16@back"),
    ("random:30", "complete"),
    ("random:20@front", "hub:11"),
]
PAIRINGS = [
    {"network": "complete", "against": "random:20", "pieces_a": 10},
    *({"network": a, "against": b} for a, b in NETWORKS),
]


def one_round(start: jc.Evaluation, number: int, workers: int | None) -> jc.Evaluation:
    """The mean of the weights after each batch, so that the last networks do not count most."""
    steps = [start]
    for n, pairing in enumerate(PAIRINGS):
        result = jc.learn(
            **pairing,
            **SETTINGS,
            weights_a=steps[-1],
            frozen=["board_8.closing"],
            step_size=STEP_SIZES[number],
            seed=100 * number + n,
            workers=workers,
        )
        steps.append(result.evaluation())
    mean = jax.tree.map(lambda *each: np.mean(each, 0), *(step.params for step in steps[1:]))
    return dataclasses.replace(start, params=mean)


def save(evaluation: jc.Evaluation, path: Path) -> None:
    """Writes a weights file."""
    named = evaluation.named_params().items()
    weights = {name: array.astype(str).astype(float).tolist() for name, array in named}
    path.write_text(json.dumps({"version": 1, "evaluation": "expert", "weights": [weights]}) + "\n")


def main() -> None:
    """Trains on the board of 8, and gives its weights to every board."""
    parser = argparse.ArgumentParser(description="Trains expert.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)

    expert = jc.untrained_expert(seed=1)
    for number in range(len(STEP_SIZES)):
        path = options.folder / f"board-8-round-{number}.json"
        if not path.exists():
            save(one_round(expert, number, options.workers), path)
            print(f"round {number} after {time.process_time():.0f} s of processor time", flush=True)
        expert = jc.read_weights(path)
    weights = expert.params["board_8"] | {"closing": np.float32([CLOSING])}
    params = dict.fromkeys(expert.params, weights)
    save(dataclasses.replace(expert, params=params), options.folder / "expert.json")


if __name__ == "__main__":
    main()
