"""Helpers that several test files share."""

import json
import pathlib

import jax
import numpy as np

import jaxcheckers as jc
from jaxcheckers.game import movegen
from jaxcheckers.game.diagram import as_diagram, to_columns

ROOT = pathlib.Path(__file__).parent.parent
VARIANTS = ("control", "link_range", "spare_links", "cuts")


def cases(name):
    text = (ROOT / "tests" / "cases" / name).read_text()
    return json.loads(text) if name.endswith(".json") else list(map(json.loads, text.splitlines()))


def states_of(positions, size=None, **rules):
    """One batch of states."""
    rules = jc.Rules(**rules)
    columns = movegen.settle(
        to_columns([as_diagram(position) for position in positions], size and size.vertices), rules
    )
    return jc.State(columns, np.zeros(len(positions), np.uint32), rules)


def keys(count, seed=0):
    return jax.random.split(jax.random.key(seed), count)


def squares(mask):
    return set((np.flatnonzero(mask) + 1).tolist())
