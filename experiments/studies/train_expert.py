"""Trains the built-in evaluation `expert` in self-play, from weights that count material.

    python experiments/studies/train_expert.py FOLDER

It writes expert.json, which is shipped in jaxcheckers/evaluation/trained/. Run again, it resumes
after the last stage that it saved in FOLDER.

The boards are trained in turn, each from the weights of another. A round plays a batch of games for
each of the board's pairs of networks, and learns from each in turn. Only random graphs, hubs and
complete graphs are played, so that the other families can test it.
"""

import argparse
import dataclasses
import json
import time
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np

import jaxcheckers as jc

SETTINGS = {"method": "batch", "self_play": True, "depth": 2, "epsilon": 0.05, "epochs": 2}
# A calibrated value hardly rises as a won game goes on, so its player dawdles. These weights for
# `expert.CLOSING` take the place of the learned ones at the end, and are about seven times as
# large. They scored best in a random search over games of three pieces against two.
HASTE = [0.06, 0.33, 4, -0.22, -1, -0.38, -0.8, -0.8]


class Stage(NamedTuple):
    """Some rounds on one board."""

    board: int
    start: int  # The board whose weights it starts from.
    games: int  # In a batch.
    step_sizes: tuple[int, ...]  # For each round, in parts of 10,000.
    settings: dict[str, Any]  # Of `learn`.
    smallest_side: int  # Pairings in which a side has fewer pieces are left out.
    sparse: int = 0  # Further pairings of two sparse random graphs.


# A short quiet limit makes a draw of a slow win, so that making progress is worth learning.
_FIRST = {"lam": 0.85, "epsilon": 0.01, "epochs": 1, "quiet_limit": 50}
_LARGE = {"lam": 0.7, "epsilon": 0.02, "lanes": 48}
STAGES = (
    Stage(8, 8, 1500, (100, 60, 40, 30, 20, 15, 10, 5), _FIRST, 2),
    Stage(8, 8, 1000, (40, 20, 8), {"lam": 0.5}, 10),
    Stage(8, 8, 800, (25, 12, 5), {"lam": 0.6, "depth": 3}, 10),
    Stage(10, 8, 240, (30, 25, 20, 12, 5), _LARGE, 20),
    Stage(12, 10, 120, (20, 15, 10, 5), _LARGE, 30),
    Stage(6, 8, 2000, (30, 15, 5), {"lam": 0.7}, 6),
    Stage(8, 8, 1200, (20, 14, 8, 4), {"lam": 0.7, "depth": 3, "epsilon": 0.03}, 10, 3),
    Stage(10, 10, 480, (20, 15, 10, 6, 3), _LARGE | {"lanes": 112}, 20, 2),
)


def pairings(stage: Stage) -> list[dict[str, Any]]:
    """Networks for full homes, unequal sides and endgames."""
    home = stage.board // 2 * (stage.board // 2 - 1)
    few, some, many = (round(home * ratio) for ratio in (7 / 6, 5 / 3, 5 / 2))
    star = f"hub:{home - 1}"
    pairs = [
        (f"random:{some}", f"random:{some}", {}),
        ("complete", "complete", {"pieces_a": 4, "pieces_b": 3}),
        (star, star, {}),
        ("complete", "complete", {}),
        (f"random:{few}", f"random:{many}", {}),
        (f"hub:{some}", f"random:{some}", {}),
        ("complete", "complete", {"pieces_a": 4, "pieces_b": 2}),
        (f"{star}@back", f"random:{few}@back", {}),
        (f"random:{many}", "complete", {}),
        (f"random:{some}@front", star, {}),
        ("complete", f"random:{some}", {"pieces_a": home * 5 // 6, "pieces_b": home}),
        *((f"random:{few + n}", f"random:{few + n}", {}) for n in range(stage.sparse)),
    ]
    return [
        {"network": a, "against": b, "board": stage.board, **sizes}
        for a, b, sizes in pairs
        if min(sizes.values(), default=home) >= stage.smallest_side
    ]


def one_round(
    start: jc.Evaluation, stage: Stage, number: int, workers: int | None
) -> jc.Evaluation:
    """The mean of the weights after each batch, so that the last networks do not count most."""
    steps = [start]
    for n, pairing in enumerate(pairings(stage)):
        result = jc.learn(
            **pairing,
            **SETTINGS | stage.settings,
            weights_a=steps[-1],
            games=stage.games,
            batch_games=stage.games,
            step_size=stage.step_sizes[number] / 10_000,
            seed=10_000 * stage.board + 100 * number + n,
            devices=jax.devices("cpu")[:1],  # The batches are too small for a GPU.
            workers=workers,
        )
        steps.append(result.evaluation())
    mean = jax.tree.map(lambda *each: np.mean(each, 0), *(step.params for step in steps[1:]))
    return dataclasses.replace(start, params=mean)


def save(evaluation: jc.Evaluation, path: Path) -> None:
    """Writes a weights file."""
    named = evaluation.named_params().items()
    weights = {name: array.astype(str).astype(float).tolist() for name, array in named}
    contents = {"version": 1, "evaluation": "expert", "weights": [weights]}
    partial = path.with_suffix(".partial")  # So that a kill leaves no half of a stage.
    partial.write_text(json.dumps(contents) + "\n")
    partial.replace(path)


def main() -> None:
    """Goes through the stages."""
    parser = argparse.ArgumentParser(description="Trains expert.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)

    expert = jc.untrained_expert(seed=1)
    for n, stage in enumerate(STAGES):
        if not (path := options.folder / f"stage-{n}.json").exists():
            inherited = {f"board_{stage.board}": expert.params[f"board_{stage.start}"]}
            expert = dataclasses.replace(expert, params=expert.params | inherited)
            for number in range(len(stage.step_sizes)):
                expert = one_round(expert, stage, number, options.workers)
                print(f"stage {n}, round {number}: {time.process_time():.0f} s", flush=True)
            save(expert, path)
        expert = jc.read_weights(path)
    params = {board: own | {"closing": np.float32([HASTE])} for board, own in expert.params.items()}
    save(dataclasses.replace(expert, params=params), options.folder / "expert.json")


if __name__ == "__main__":
    main()
