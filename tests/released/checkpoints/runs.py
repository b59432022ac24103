"""The runs whose checkpoints are kept here.

Run as a script in this folder under commit 490743a, it writes each run's first checkpoint, and in
`weights.json` the weights that the finished runs give.
"""

import json
import pathlib

import jax
import optax

import jaxcheckers as jc

FOLDER = pathlib.Path(__file__).parent
TEAM = "../files/team.csv"  # Seven vertices. Like every path here, it counts from `FOLDER`.


def royals(position):
    return jax.lax.population_count(position.us & position.kings).astype("float32")


COMMON = {"network": "random:20", "depth": 1, "learners": 2, "seed": 7}
RUNS = {
    "online": COMMON | {"games": 300, "lam": 0.5},
    "batch": COMMON | {"method": "batch", "games": 400, "batch_games": 200},
    "texel": COMMON | {"method": "texel", "games": 400, "batch_games": 200},
    "own": COMMON | {"games": 300, "optimizer": optax.adam(0.002), "advisors": {"royals": royals}},
    "team": COMMON | {"network": TEAM, "against": "hub:11", "games": 300},
}

if __name__ == "__main__":
    from jaxcheckers.learning.checkpoint import Checkpoint

    save = Checkpoint.save
    Checkpoint.save = lambda self, state: self.path.exists() or save(self, state)
    weights = {
        name: jc.learn(checkpoint=FOLDER / f"{name}.npz", **settings).weights
        for name, settings in RUNS.items()
    }
    (FOLDER / "weights.json").write_text(json.dumps(weights, indent=1) + "\n")
