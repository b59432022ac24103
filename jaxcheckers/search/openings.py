"""Varied openings, for evaluations that seldom tie and so would play the same few games.

In the first plies a move replaces the search's favourite only if it is better by a margin. Moves
are tried in a random order, so the choice varies, and it is never worse than the best by more than
that margin. The margin is a small part of what a man is worth to the evaluation itself.
"""

import functools
from dataclasses import replace

import jax
import numpy as np
from jax import Array

from jaxcheckers.compiler import kernels
from jaxcheckers.compiler.programs import program
from jaxcheckers.evaluation.evaluation import Evaluation
from jaxcheckers.game.diagram import start_diagram, to_columns
from jaxcheckers.game.geometry import Geometry
from jaxcheckers.game.position import Position

OPENING_PLIES = 20
_PART_OF_A_MAN = 1 / 4


def margin_for(evaluation: Evaluation, geometry: Geometry) -> float:
    """The margin, from what the evaluation makes of losing each man at the start of draughts."""
    whole, *short = np.asarray(
        program(_values, jax.default_backend())(evaluation, _probes(geometry))
    )
    changes = np.abs(np.array(short) - whole)
    changes = changes[np.isfinite(changes) & (changes > 0)]
    return float(np.median(changes)) * _PART_OF_A_MAN if len(changes) else 0.0


def _values(evaluation: Evaluation, positions: Position) -> Array:
    return kernels.fuse(Evaluation.__call__)(kernels.Shared(evaluation), positions)


@functools.cache
def _probes(geometry: Geometry) -> Position:
    """The start, and then the start without each of White's men."""
    start = start_diagram(geometry.size, geometry.vertices)
    diagrams = [start]
    for lost in start.white.men:
        men = {square: vertex for square, vertex in start.white.men.items() if square != lost}
        diagrams.append(replace(start, white=replace(start.white, men=men)))
    positions = to_columns(diagrams, geometry.vertices)
    return positions._replace(connected=positions.us | positions.them)
