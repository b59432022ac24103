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
from typing import NamedTuple

import jax
import numpy as np

import jaxcheckers as jc
from jaxcheckers.evaluation.weights import by_learner, document


class Course(NamedTuple):
    """How one board's weights are learned."""

    begins_from: int | None  # The board whose weights they start as.
    games: int  # In a batch.
    step_sizes: list[float]  # One for each round.


COURSES = {
    8: Course(
        None,
        800,
        [n / 10_000 for n in (100, 100, 60, 60, 40, 40, 40, 30, 30, 20, 20, 15, 10, 5, 3)],
    ),
    6: Course(8, 800, [0.004, 0.002]),
    10: Course(8, 240, [0.002, 0.001]),
    12: Course(10, 120, [0.001]),
}
# The short quiet limit makes a draw of a slow win, so that making progress is worth learning.
SETTINGS = {"method": "batch", "self_play": True, "depth": 2, "quiet_limit": 50, "lanes": 80}
SETTINGS |= {"epsilon": 0.01, "lam": 0.8, "epochs": 3}
# The weights of `expert.CLOSING` are not learned: a player that cannot finish never sees what
# finishing takes. These scored best in a random search over games of three pieces against two.
CLOSING = [0.06, 0.33, 4, -0.38, -0.8, -0.22, -1, -0.8]


def pairings(pieces: int) -> list[dict]:
    """The networks of a round, with links in proportion to the pieces."""

    def random(links_per_piece: float) -> str:
        return f"random:{round(links_per_piece * pieces)}"

    one_hub, two_hubs = f"hub:{pieces - 1}", f"hub:{2 * pieces - 4}"
    networks = [
        (random(1.7), random(1.7)),
        (one_hub, one_hub),
        ("complete", "complete"),
        (random(1.2), random(2.5)),
        (two_hubs, random(1.7)),
        (f"{one_hub}@back", f"{random(1.3)}@back"),
        (random(2.5), "complete"),
        (f"{random(1.7)}@front", one_hub),
    ]
    outnumbered = {"network": "complete", "against": random(1.7), "pieces_a": pieces * 5 // 6}
    return [outnumbered, *({"network": a, "against": b} for a, b in networks)]


def one_round(start: jc.Evaluation, board: int, number: int, workers: int | None) -> jc.Evaluation:
    """The mean of the weights after each batch, so that the last networks do not count most."""
    course, steps = COURSES[board], [start]
    for n, pairing in enumerate(pairings(board // 2 * (board // 2 - 1))):
        result = jc.learn(
            **pairing,
            **SETTINGS,
            weights_a=steps[-1],
            board=board,
            frozen=[f"board_{board}.closing"],
            games=course.games,
            batch_games=course.games,
            step_size=course.step_sizes[number],
            seed=100 * number + n,
            workers=workers,
        )
        steps.append(result.evaluation())
    mean = jax.tree.map(lambda *each: np.mean(each, 0), *(step.params for step in steps[1:]))
    return dataclasses.replace(start, params=mean)


def save(evaluation: jc.Evaluation, path: Path) -> None:
    """Writes a weights file."""
    columns = {name: array[None] for name, array in evaluation.named_params().items()}
    path.write_text(json.dumps(document(evaluation, by_learner(columns, 1))) + "\n")


def main() -> None:
    """Trains each board in turn."""
    parser = argparse.ArgumentParser(description="Trains expert.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)

    expert = jc.untrained_expert(seed=1)
    for board, course in COURSES.items():
        if course.begins_from:
            copied = {f"board_{board}": expert.params[f"board_{course.begins_from}"]}
            expert = dataclasses.replace(expert, params=expert.params | copied)
        for number in range(len(course.step_sizes)):
            path = options.folder / f"board-{board}-round-{number}.json"
            if not path.exists():
                save(one_round(expert, board, number, options.workers), path)
                print(
                    f"{path.name} after {time.process_time():.0f} s of processor time", flush=True
                )
            expert = jc.read_weights(path)
    closing = {"closing": np.float32([CLOSING])}
    params = {board: weights | closing for board, weights in expert.params.items()}
    save(dataclasses.replace(expert, params=params), options.folder / "expert.json")


if __name__ == "__main__":
    main()
