"""Users' own graphs, checked and brought to twelve vertices."""

import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from jaxcheckers.networks.graph import VERTICES
from jaxcheckers.support.errors import InputError, shown

Label = int | str


class Labelled(NamedTuple):
    """A graph as its owner knows it. Its vertices come first, and any unlinked ones after."""

    adjacency: Any  # [..., 12, 12]
    labels: tuple[Label, ...]
    squares: Mapping[Label, Any] | None = None  # The placement, if the graph brings one.


def as_label(value: Any) -> Label:
    """A vertex's name, in one form however it was typed."""
    if isinstance(value, numbers.Real) and abs(number := float(value)) < 1e15 and not number % 1:
        return int(number)
    text = " ".join(unicodedata.normalize("NFC", str(value)).split())
    text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cs"))
    if re.fullmatch(r"[0-9](\.[0-9]+)?[eE]\+0[0-9]", text) and not float(text) % 1:
        return int(float(text))  # As NumPy's savetxt writes it.
    whole = re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(?:[.,]0+)?", text)
    return int(whole[1]) if whole else text


def filled_up(added: int) -> str:
    """What follows a network's name in output, to say that unlinked vertices were added."""
    noun = "vertex" if added == 1 else "vertices"
    return f" (filled up to 12 with {added} unlinked {noun})" if added else ""


def from_links(vertices: Iterable[Any], links: Iterable[Sequence[Any]]) -> Labelled:
    """The graph of some links and any further vertices. Direction and repeats are dropped.

    Vertices are numbered in the order of their names, so the order of a file changes no game.
    """
    seen: set[Label] = set()

    def admit(vertex: Any) -> Label:
        seen.add(label := as_label(vertex))
        if len(seen) > VERTICES:
            raise InputError(
                f"{shown(label)} is a 13th vertex: a side has 12 pieces, so keep at most 12"
            )
        return label

    for vertex in vertices:
        if as_label(vertex) in seen:
            raise InputError(f"two vertices are named {shown(vertex)}: rename one")
        admit(vertex)
    pairs = set()
    for source, target, *_ in links:
        pairs.add(pair := (admit(source), admit(target)))
        if pair[0] == pair[1]:
            raise InputError(f"vertex {shown(pair[0])} is linked to itself: remove that self-loop")
    if not seen:
        raise InputError("the network has no vertices: list at least one link")

    labels = sorted(seen, key=lambda label: (isinstance(label, str), label))
    adjacency = np.zeros((VERTICES, VERTICES), bool)
    for source, target in pairs:
        adjacency[labels.index(source), labels.index(target)] = True
    return Labelled(adjacency | adjacency.T, tuple(labels))


def from_networkx(graph: Any) -> Labelled:
    """Any kind of NetworkX graph."""
    return from_links(graph.nodes, graph.edges)


def from_matrix(matrix: Any, labels: Sequence[Any] | None = None) -> Labelled:
    """An adjacency matrix or a stack of them. A traced one has only its shape checked."""
    traced = isinstance(matrix, jax.core.Tracer)
    try:
        array = matrix if traced else np.asarray(matrix)
    except ValueError:
        raise InputError("the rows of an adjacency matrix must be of one length") from None
    if array.dtype.kind not in "biuf":
        raise InputError(
            "a network is a name, a file, a NetworkX graph or an adjacency matrix,"
            f" not {shown(matrix)}"
        )
    if array.ndim not in (2, 3) or array.shape[-1] != array.shape[-2] or array.size == 0:
        raise InputError(
            f"an adjacency matrix has shape (12, 12) or (n, 12, 12), not {array.shape}"
            + ": give a list of links as networkx.Graph(links)" * (array.shape[1:] == (2,))
        )
    size = array.shape[-1]
    names = range(size) if labels is None else labels
    if size > VERTICES:
        raise InputError(
            f"{shown(names[VERTICES])} is a 13th vertex, in a matrix of shape {array.shape}: a side"
            " has 12 pieces, so keep at most 12"
        )
    if not traced:
        _check_entries(array, names)
    if labels is not None:
        return from_links(labels, ((labels[i], labels[j]) for i, j in np.argwhere(array).tolist()))
    padding = [(0, 0)] * (array.ndim - 2) + [(0, VERTICES - size)] * 2
    return Labelled((jnp if traced else np).pad(array, padding), tuple(names))


def _check_entries(array: np.ndarray, names: Sequence[Any]) -> None:
    for wrong, problem in (
        ((array != 0) & (array != 1), "holds a value other than 0 and 1"),
        ((array != 0) & np.eye(len(names), dtype=bool), "links a vertex to itself (a self-loop)"),
        (array != array.mT, "is asymmetric"),
    ):
        if wrong.any():
            *stack, row, column = map(int, np.unravel_index(wrong.argmax(), wrong.shape))
            where = [*stack, as_label(names[row]), as_label(names[column])]
            raise InputError(
                f"the adjacency matrix {problem} at {shown(where)}: links are undirected,"
                " unweighted, and join two different vertices"
            )
