"""Compares four kinds of model on the features of `expert`.

    python experiments/studies/compare_models.py

Each is fitted to the same games, which `expert` plays, and then meets `tuned` at depth 3. One
function computes them all and a frozen parameter chooses, so that they share their programs.
"""

import argparse

import jax.numpy as jnp
import numpy as np

import jaxcheckers as jc
from jaxcheckers.evaluation import expert
from jaxcheckers.evaluation.features import features
from jaxcheckers.support.bits import pick, total

KINDS = ("linear", "tapered", "hidden layer", "gated")
NETWORKS = ("complete", "hub:11", "random:20")
FITTING = {"method": "texel", "weights_b": "expert", "depth": 2, "quiet_limit": 50, "lanes": 80}
FITTING |= {"games": 500, "epsilon": 0.01, "lam": 0.8, "epochs": 6, "frozen": ["kind"]}


def model(params, position):
    """The value under the kind of model that the parameters name."""
    us, them = features(position), features(position.flipped())
    ours, theirs = expert.weighted_sums(params, us, them)
    phase = total(side["men"] + side["kings"] for side in (us, them)) / 8 - 1

    def hidden(sums):  # Half the units count for a side, and half against it.
        return total((-1) ** n * jnp.maximum(unit, 0) for n, unit in enumerate(sums[1:]))

    beyond_linear = [
        jnp.zeros_like(phase),
        phase * ours[-1] + (us["lead"] - them["lead"]) / 32 * ours[-2],
        hidden(ours) - hidden(theirs),
        expert.gated(ours[1:]) - expert.gated(theirs[1:]),
    ]
    return expert.faded(ours[0] + pick(beyond_linear, params["kind"]), position)


def fitted(kind: str, workers: int | None) -> jc.Evaluation:
    """A model after three rounds of the networks."""
    untrained = jc.untrained_expert().params["board_8"]
    weights = {name: untrained[name] for name in ("together", "difference")}
    if kind == "hidden layer":  # A unit whose weights are all 0 would never learn.
        weights = {name: np.vstack([w[:4], w[1:4, ::-1]]) for name, w in weights.items()}
    evaluation = jc.Evaluation(model, weights | {"kind": np.float32(KINDS.index(kind))}, 2)
    for seed, step_size in enumerate((0.01, 0.003, 0.0005)):
        for network in NETWORKS:
            own = {"weights_a": evaluation, "step_size": step_size, "seed": seed}
            evaluation = jc.learn(network, **FITTING, **own, workers=workers).evaluation()
    return evaluation


def main() -> None:
    """Prints a row of scores for each kind."""
    parser = argparse.ArgumentParser(description="Compares kinds of model for expert.")
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--workers", type=int)
    options = vars(parser.parse_args())
    print("| model |", " | ".join(NETWORKS), "|\n" + "|---" * (1 + len(NETWORKS)) + "|")
    for kind in KINDS:
        players = {"weights_a": fitted(kind, options["workers"]), "weights_b": "tuned"}
        results = [jc.match(n, n, **players, **options, seed=2003, lanes=80) for n in NETWORKS]
        cells = [f"{r.score:.3f} ± {(r.interval[1] - r.interval[0]) / 2:.3f}" for r in results]
        print(f"| {kind} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
