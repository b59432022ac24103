"""Users' own graphs, of any size, and the one set of checks that they all go through.

Direction and repeats are ignored, a weight of 0 is no link, any other weight is a link, and a
self-loop is dropped.
"""

import functools
import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.compiler import unstable
from jaxcheckers.support.errors import InputError, printable, shown

Label = int | str
Link = tuple[Any, Any, Any]  # Two ends, and a weight or None.
Attributes = Mapping[Any, Any]

MAX_VERTICES = 5_000  # Of any graph that is read. A game takes far fewer.

_WEIGHT_TITLES = (
    *("weight", "weights", "edgeweight", "w", "wt", "value", "strength"),
    *("count", "freq", "frequency", "linked", "connected"),
)
_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # Colour codes too.
_WORDS_FOR_NUMBERS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


class Labelled(NamedTuple):
    """A graph as its owner knows it."""

    adjacency: Any  # Boolean and symmetric, [..., vertices, vertices].
    labels: tuple[Label, ...]
    squares: Mapping[Label, Any] | str | None = None  # The placement, if the graph brings one.
    ignored: tuple[str, ...] = ()  # What its source held besides, such as "self-loops".
    board: int = 8  # The board that its squares are on.

    def ignoring(self, *more: str) -> "Labelled":
        """The graph, with more notes of what was ignored."""
        return self._replace(ignored=tuple(dict.fromkeys((*self.ignored, *more))))


def as_label(value: Any) -> Label:
    """A vertex's name, in one form however it was typed."""
    if _is_whole(value):
        return int(value)
    return _text_as_label(str(value))


def _is_whole(value: Any) -> bool:
    return issubclass(type(value), numbers.Real) and abs(value) < 1e15 and not value % 1


@functools.lru_cache(maxsize=4 * MAX_VERTICES)
def _text_as_label(text: str) -> Label:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = printable(_CONTROL.sub("", text))
    if re.fullmatch(r"[0-9](\.[0-9]+)?[eE]\+0[0-9]", text) and not float(text) % 1:
        return int(float(text))  # As NumPy's savetxt writes it.
    whole = re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(?:[.,]0+)?", text)
    return int(whole[1]) if whole else text


@functools.lru_cache(maxsize=1024)
def as_number(text: str) -> float | None:
    """A finite number as any locale writes it. Only its being 0 or not is sure to be right."""
    for plain in text.replace(",", "."), re.sub(r"(?<=\d)[\s,.'](?=\d{3})", "", text):
        try:
            number = float(plain.replace(",", "."))
        except ValueError:
            continue
        return number if math.isfinite(number) else None
    return _WORDS_FOR_NUMBERS.get(text.lower())


def weight_title(titles: Iterable[Any]) -> Any:
    """Which of a link's attributes or columns is its weight, if any is."""
    plain = {re.sub(r"\(.*|[\W_]", "", str(title).lower()): title for title in titles}
    return next((plain[title] for title in _WEIGHT_TITLES if title in plain), None)


def filled_up(added: int, size: int) -> str:
    """What follows a network's name in output, to say that unlinked vertices were added."""
    noun = "vertex" if added == 1 else "vertices"
    return f" (filled up to {size} with {added} unlinked {noun})" if added else ""


def check_size(vertices: int) -> int:
    """The number of vertices, if a graph of so many may be read."""
    if vertices > MAX_VERTICES:
        raise InputError(f"it has {vertices:,} vertices: at most {MAX_VERTICES:,} are read")
    return vertices


def from_links(vertices: Iterable[Any], links: Iterable[Link]) -> Labelled:
    """The graph of some links and any further vertices.

    Vertices are numbered in the order of their names, so the order of a file changes no game.
    """
    seen: set[Label] = set()
    for vertex in map(as_label, vertices):
        if vertex in seen:
            raise InputError(f"two vertices are named {shown(vertex)}: rename one")
        seen.add(vertex)
    pairs, ignored = set[frozenset[Label]](), set[str]()
    for source, target, weight in links:
        seen |= (pair := frozenset((as_label(source), as_label(target))))
        weight = None if weight is None else as_number(str(weight))
        if weight == 0:
            ignored.add("links of weight 0")
        elif len(pair) == 1:
            ignored.add("self-loops")
        else:
            ignored |= {"repeated links"} if pair in pairs else set()
            ignored |= {"weights"} if weight not in (None, 1) else set()
            pairs.add(pair)
    if not check_size(len(seen)):
        raise InputError("the network has no vertices: list at least one link")

    labels = sorted(seen, key=lambda label: (isinstance(label, str), label))
    number = {label: n for n, label in enumerate(labels)}
    adjacency = np.zeros((len(labels), len(labels)), bool)
    for a, b in pairs:
        adjacency[number[a], number[b]] = adjacency[number[b], number[a]] = True
    return Labelled(adjacency, tuple(labels), ignored=tuple(sorted(ignored)))


def names_of(nodes: Mapping[Any, Attributes]) -> dict[Any, Any]:
    """Each node's `name`, or else its `label`, if every node has one of its own. Else its id."""
    for key in "name", "Name", "label", "Label":
        given = {node: attributes.get(key) for node, attributes in nodes.items()}
        names = {node: as_label(name) for node, name in given.items() if name is not None}
        if len(set(names.values()) - {""}) == len(nodes):
            return names
    return {node: node for node in nodes}


def from_nodes(
    nodes: Mapping[Any, Attributes], links: Iterable[tuple[Any, Any, Attributes]], *, directed: bool
) -> Labelled:
    """A graph whose nodes and links have attributes, and whose links end at the nodes' ids."""
    names = names_of(nodes)
    weighted = ((names[a], names[b], data.get(weight_title(data))) for a, b, data in links)
    graph = from_links(names.values(), weighted)
    return graph.ignoring("direction") if directed else graph


def from_networkx(graph: Any) -> Labelled:
    """Any kind of NetworkX graph."""
    return from_nodes(dict(graph.nodes), graph.edges(data=True), directed=graph.is_directed())


def from_matrix(matrix: Any, names: Sequence[Any] | None = None) -> Labelled:
    """An adjacency matrix or a stack of them. A traced one has only its shape checked."""
    traced = unstable.is_traced(matrix)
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
            f"an adjacency matrix has shape (v, v) or (n, v, v), not {array.shape}"
            + ": give a list of links as networkx.Graph(links)" * (array.shape[1:] == (2,))
        )
    size = check_size(array.shape[-1])
    apart = ~np.eye(size, dtype=bool)
    linked = array.astype(bool) & apart
    graph = Labelled(linked | linked.mT, tuple(range(size)))
    if traced:
        return graph

    if (unknown := ~np.isfinite(array) & apart).any():
        where = np.argwhere(unknown)[0].tolist()
        raise InputError(f"the adjacency matrix has no number at {where}: write 0 for no link")
    if names is not None:
        ends = np.argwhere(np.triu(graph.adjacency)).tolist()
        graph = from_links(names, ((names[i], names[j], None) for i, j in ends))
    found = {
        "direction": linked != linked.mT,
        "self-loops": (array != 0) & ~apart,
        "weights": linked & (array != 1),
    }
    return graph.ignoring(*(note for note, where in found.items() if where.any()))
