"""Networks as users name them: a family, a file, a graph or matrices, with a placement."""

import dataclasses
import functools
import itertools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from jaxcheckers.compiler import kernels
from jaxcheckers.networks import families, labelled
from jaxcheckers.networks.graph import PAIRS, VERTICES, Graph, from_adjacency, to_pairs
from jaxcheckers.networks.labelled import Label, Labelled
from jaxcheckers.networks.placement import EXPLICIT, PLACEMENTS, Recipe
from jaxcheckers.support import rng
from jaxcheckers.support.bits import Word
from jaxcheckers.support.errors import InputError, one_of, printable, shown, whole_number

Placement = str | Sequence[int] | Mapping[Label, int]

_FAMILY = re.compile(r"(random|hub|connected|scale[-_]?free|small[-_]?world)\s*:\s*([-+]?\d{1,18})")
_SUFFIX = re.compile(r"@(back|front|placed|random)$")


@dataclasses.dataclass(frozen=True, eq=False)
class Network:
    """One side's network and placement. Make one with `as_network`.

    Attributes:
        name: What results call it.
        graph: The links that are given: one graph, or one for each set-up.
        random_links: The number of links to draw for each set-up, where none is given.
        placement: `"random"`, `"back"`, `"front"`, or the square of each vertex.
        family: How `families.draw_graph` treats the links, if not plainly.
        labels: The user's names for the vertices. Any further vertices are unlinked.
        ignored: What its file or graph held that a game has no use for, such as `"weights"`.
    """

    name: str
    graph: Graph
    random_links: int = 0
    placement: str | tuple[int, ...] = "random"
    family: Word = None
    labels: tuple[Label, ...] = tuple(range(VERTICES))
    ignored: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", printable(str(self.name)))

    @property
    def stack_size(self) -> int | None:
        """The number of graphs, if there is one for each set-up."""
        return len(self.graph[0]) if np.ndim(self.graph[0]) else None

    @functools.cached_property
    def links(self) -> int | None:
        """The number of links, unless the graphs of a stack differ in it."""
        given = np.unique(np.bitwise_count(np.array(self.graph)).sum(0))
        return int(given[0]) + self.random_links if len(given) == 1 else None

    @property
    def added(self) -> int:
        """The number of unlinked vertices that fill it up to twelve."""
        return VERTICES - len(self.labels)

    @property
    def vertices(self) -> tuple[Label, ...]:
        """The names of all twelve vertices."""
        spare = (f"unlinked {n}" for n in itertools.count(1))
        unused = (name for name in spare if name not in self.labels)
        return (*self.labels, *itertools.islice(unused, self.added))

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The links of a single graph, by the numbers of their vertices."""
        if self.stack_size or self.random_links or self.family is not None:
            raise InputError(f"{self.name} is not one graph: take one with its method draw(seed)")
        return to_pairs(self.graph)

    @property
    def edges(self) -> list[tuple[Label, Label]]:
        """The links of a single graph, by the names of their vertices."""
        return [(self.labels[i], self.labels[j]) for i, j in self.pairs]

    @property
    def adjacency(self) -> np.ndarray:
        """The boolean `[12, 12]` matrix of a single graph."""
        matrix = np.zeros((VERTICES, VERTICES), bool)
        for i, j in self.pairs:
            matrix[i, j] = matrix[j, i] = True
        return matrix

    def draw(self, seed: int = 0) -> "Network":
        """One graph of a family, with the same placement. A single graph gives itself."""
        key = rng.key_from_seed(seed)
        if self.stack_size:
            raise InputError(f"{self.name} is a stack of matrices: take one of them")
        if self.family is None and not self.random_links:
            return self
        words = _draw_graph(self.family, self.graph, np.uint32(self.random_links), key)
        graph = tuple(np.uint32(word) for word in words)
        return dataclasses.replace(self, graph=graph, random_links=0, family=None)

    def recipe(self) -> Recipe:
        """The network as data for the set-up stage."""
        if isinstance(self.placement, str):
            placement, homes = PLACEMENTS[self.placement], [0] * VERTICES
        else:
            placement, homes = EXPLICIT, [square - 1 for square in self.placement]
        links = np.uint32(self.random_links)
        return Recipe(self.graph, links, placement, tuple(np.array(homes, np.uint32)), self.family)

    def recipes(self, set_ups: range) -> Recipe:
        """Like `recipe`, with a column of graphs for some set-ups."""
        rows = slice(set_ups.start, set_ups.stop) if self.stack_size else ()
        graph = tuple(np.full(len(set_ups), np.asarray(word)[rows]) for word in self.graph)
        return self.recipe()._replace(graph=graph)


_draw_graph = kernels.fuse(families.draw_graph)


def as_network(
    network: Any, placement: Placement | None = None, *, name: str | None = None
) -> Network:
    """Checks a network. One with fewer than twelve vertices is filled up with unlinked ones.

    Args:
        network: A name such as `"random:20"`, `"hub:11@back"` or `"complete"`; a file's path,
            which may also end in a placement; a NetworkX graph; an adjacency matrix; a
            `[n, 12, 12]` stack of them, one for each set-up; or a `Network`.
        placement: `"random"`, `"back"`, `"front"`, or the home squares, from 1 to 12 as their
            owner sees them: a list by vertex number, or `{name: square}`. It replaces the
            network's own.
        name: What results are to call it.
    """
    if isinstance(network, str | os.PathLike):
        network = from_text(os.fspath(network))
    elif hasattr(network, "nodes") and hasattr(network, "edges"):
        if isinstance(placement, Mapping) and placement.keys() <= set(network.nodes):
            names = labelled.names_of(dict(network.nodes))
            placement = {names[node]: square for node, square in placement.items()}
        network = _from_labelled(str(network.name or "graph"), labelled.from_networkx(network))
    elif not isinstance(network, Network):
        matrix = network.toarray() if hasattr(network, "toarray") else network
        network = _from_labelled("matrix", labelled.from_matrix(matrix))
    network = network if placement is None else _placed(network, placement)
    return network if name is None else dataclasses.replace(network, name=name)


def list_networks(networks: Any) -> list[Network]:
    """Checks a list of networks, a `{name: network}` or a single network. None may be a stack."""
    if isinstance(networks, Mapping):
        listed = [as_network(network, name=str(name)) for name, network in networks.items()]
    elif isinstance(networks, list | tuple | Iterator):
        listed = list(map(as_network, networks))
    else:
        listed = [as_network(networks)]
    for network in listed:
        if network.stack_size:
            raise InputError(f"{network.name} is a stack of matrices: give them as a list")
    return listed


def from_text(text: str, folder: str = "") -> Network:
    """A family, or a file whose path counts from `folder`, with any placement after it."""
    stem, at, placement = text.rpartition("@")
    for name in (text, stem) if at else (text,):
        network = _from_family(name.strip().lower())
        if not network and (graph := from_file(name, folder)):
            network = _from_labelled(name, graph)
        if network:
            return network if name == text else _placed(network, placement.strip().lower())
    raise InputError(
        f"unknown network {shown(text)}, and no such file: use random:LINKS, hub:LINKS, complete,"
        " scale-free:LINKS, small-world:LINKS or connected:LINKS, as in hub:11@back"
    )


def from_file(name: str, folder: str = "") -> Labelled | None:
    """The graph, of any size, in the file `PATH` or `FORMAT:PATH`, if there is such a file."""
    kind, _, rest = name.partition(":")
    for given, path in (None, name), (kind, rest):
        if path and os.path.exists(path := os.path.join(folder, path)):
            from jaxcheckers.formats.networks import read_graph

            return read_graph(path, given)
    return None


@functools.lru_cache(maxsize=1024)
def _from_family(name: str) -> Network | None:
    if name == "complete":
        return Network(name, families.hub(len(PAIRS)))
    if not (found := _FAMILY.fullmatch(name)):
        return None
    kind = re.sub("(scale|small)[-_]?", r"\1-", found[1])
    fewest = VERTICES - 1 if kind == "connected" else 0
    links = whole_number(f"the links of {name}", int(found[2]), fewest, len(PAIRS))
    name = f"{kind}:{links}"
    if kind in ("random", "connected"):
        family = families.CONNECTED if kind == "connected" else None
        return Network(name, families.hub(0), links, family=family)
    if kind == "small-world":
        return Network(name, families.ring(links), family=families.SMALL_WORLD)
    return Network(name, families.hub(links), family=None if kind == "hub" else families.SCALE_FREE)


def _from_labelled(name: str, graph: Labelled) -> Network:
    """A user's graph as one side of a game, filled up with unlinked vertices."""
    spare = VERTICES - len(graph.labels)
    if spare < 0:
        raise InputError(
            f"{printable(name)} has {len(graph.labels):,} vertices, and a side has {VERTICES}"
            f" pieces: keep at most {VERTICES}"
        )
    matrix = graph.adjacency
    padding = [(0, 0)] * (matrix.ndim - 2) + [(0, spare)] * 2
    words = from_adjacency(matrix.__array_namespace__().pad(matrix, padding))
    network = Network(name, words, labels=graph.labels, ignored=graph.ignored)
    if graph.squares is None:
        return network
    try:
        return dataclasses.replace(_placed(network, graph.squares), name=name)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _placed(network: Network, placement: Placement) -> Network:
    name = _SUFFIX.sub("", network.name)
    if isinstance(placement, str):
        one_of("placement", placement, PLACEMENTS)
        sets_squares_aside = name == network.name and network.placement != "random"
        name = f"{name}@{placement}" if placement != "random" or sets_squares_aside else name
        return dataclasses.replace(network, name=name, placement=placement)
    if isinstance(placement, Mapping):
        placement = _in_order(network, placement)
    squares = np.asarray(placement, object).ravel().tolist()
    squares = [whole_number("a home square", square, 1, VERTICES) for square in squares]
    if len(squares) not in (len(network.labels), VERTICES):
        raise InputError(
            f"a placement needs a square for each of {len(network.labels)} vertices,"
            f" not {len(squares)}"
        )
    for square in squares:
        if squares.count(square) > 1:
            raise InputError(f"the placement has two pieces on square {square}: use each once")
    squares += [square for square in range(1, VERTICES + 1) if square not in squares]
    return dataclasses.replace(network, name=f"{name}@placed", placement=tuple(squares))


def _in_order(network: Network, squares: Mapping[Label, int]) -> list[int]:
    squares = {labelled.as_label(label): square for label, square in squares.items()}
    for label in *squares, *network.labels:
        if label not in network.labels:
            raise InputError(f"the placement names {shown(label)}, which is no vertex: remove it")
        if label not in squares:
            raise InputError(f"the placement has no square for vertex {shown(label)}: give it one")
    return [squares[label] for label in network.labels]
