"""The settings and the user's functions behind `files/`. Both the maker and the tests use them."""

import jax.numpy as jnp
from jax import lax

import jaxcheckers as jc

VARIANTS = {"control_b": "veto", "link_range_a": 3, "spare_links_a": 2, "cuts_b": 2}
SWAPPED = {"control_a": "veto", "link_range_b": 2, "spare_links_b": 3, "cuts_a": 1}

# Paths count from `files/`. `team.csv` has seven vertices, and `placed.json` twelve.
MATCHES = [
    ("random:20", "hub:11", {"depth": 0, "games": 400, "seed": 2**64 - 1}),
    ("random:6", "complete", {"depth": 0, "games": 400}),
    ("hub:9", "random:9", {"depth": 0, "ties": "all", "min_component": 2, "quiet_limit": 30}),
    ("hub:11@back", "random:20@front", {"depth": 1}),
    ("team.csv", "placed.json", {"depth": 1}),
    ("random:20", "hub:20", {"depth": 1, "weights_a": "men=1,kings=2,subgraph=0.5"}),
    ("scale-free:20", "small-world:24@back", {"depth_a": 3, "depth_b": 2}),
    ("connected:11", "hub:14@front", {"depth": 3}),
    ("random:14", "random:20", {"depth": 1, **VARIANTS}),
    ("hub:14", "random:10", {"depth": 1, **SWAPPED}),
    ("complete", "complete", {"depth": 1, "weights": "tuned"}),
    ("hub:11", "random:20", {"depth": 1, "weights": "tuned"}),
    ("random:20", "random:20", {"depth": 1, "weights_a": "neural"}),
]

ENTRANTS = ["hub:11@back", "random:11", "team.csv"]


def by_ratio(params, position):
    ours, theirs = (
        lax.population_count(side & position.connected).astype(jnp.float32)
        for side in (position.us, position.them)
    )
    return params["scale"] * (ours - theirs) / (ours + theirs + 1)


def own_grid():
    """A sweep in which A has a user's evaluation."""
    own = jc.Evaluation(by_ratio, {"scale": 20.0})
    return {"a": ["random:20", "hub:11"], "b": "hub:20", "depth": 1, "games": 60, "weights_a": own}


def counts(result):
    """What a match counted, as opposed to what it estimated."""
    names = "games wins draws losses plies endings friendly_captures links_laid links_cut"
    return {name: getattr(result, name) for name in names.split()}
