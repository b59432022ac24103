"""Networks as users name them: a family, a file, a graph or matrices, with a placement."""

import dataclasses
import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jaxcheckers.networks import labelled
from jaxcheckers.networks.graph import MAX_VERTICES, pairs
from jaxcheckers.networks.labelled import Label, Labelled
from jaxcheckers.networks.network import FAMILIES, Network
from jaxcheckers.networks.placement import HOMES, PLACEMENTS, check_board, smallest_board
from jaxcheckers.support.errors import InputError, located, one_of, shown, whole_number

Placement = str | Sequence[int] | Mapping[Label, int]

_EXAMPLES = Path(__file__).with_name("examples")
_FAMILY = re.compile(r"([a-z_-]+)\s*:\s*([-+]?\d{1,18})")
_SUFFIX = re.compile(r"@(back|front|placed|random)$")


def as_network(
    network: Any,
    placement: Placement | None = None,
    *,
    name: str | None = None,
    board: int | None = None,
) -> Network:
    """Checks a network.

    Args:
        network: A name such as `"random:20"`, `"hub:11@back"` or `"complete"`; a file's path,
            which may also end in a placement; a NetworkX graph; an adjacency matrix; a stack of
            them, one for each set-up; or a `Network`.
        placement: `"random"`, `"back"`, `"front"`, or the home squares, counted from 1 as their
            owner sees them: a list by vertex number, or `{name: square}`. It replaces the
            network's own.
        name: What results are to call it.
        board: The board that those squares are on: by default the smallest from 8 that has them.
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
    network = network if placement is None else _placed(network, placement, board)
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
        f"unknown network {shown(text)}, and no such file: use complete or"
        f" {', '.join(f'{kind}:LINKS' for kind in FAMILIES)}, as in hub:11@back"
    )


def from_file(name: str, folder: str = "") -> Labelled | None:
    """The graph in the file `PATH`, `FORMAT:PATH` or `example:NAME`, if there is such a file."""
    kind, _, rest = name.partition(":")
    if kind == "example":
        one_of("example", rest, [path.stem for path in _EXAMPLES.glob("*.csv")])
        return from_file(f"{rest}.csv", str(_EXAMPLES))
    for given, path in (None, name), (kind, rest):
        if path and os.path.exists(path := os.path.join(folder, path)):
            from jaxcheckers.formats.networks import read_graph

            return read_graph(path, given)
    return None


@functools.lru_cache(maxsize=1024)
def _from_family(name: str) -> Network | None:
    if name == "complete":
        return Network(name, kind="hub")
    found = _FAMILY.fullmatch(name)
    kind = found and re.sub("(scale|small)[-_]?", r"\1-", found[1])
    if not found or kind not in FAMILIES:
        return None
    links = whole_number(f"the links of {name}", int(found[2]), 0, len(pairs(MAX_VERTICES)))
    return Network(f"{kind}:{links}", kind=kind, wanted=links)


def _from_labelled(name: str, graph: Labelled) -> Network:
    network = Network(name, graph.adjacency, labels=graph.labels, ignored=graph.ignored)
    if graph.squares is None:
        return network
    with located(name):
        return dataclasses.replace(_placed(network, graph.squares, graph.board), name=name)


def _placed(network: Network, placement: Placement, board: int | None = None) -> Network:
    name = _SUFFIX.sub("", network.name)
    if isinstance(placement, str):
        one_of("placement", placement, PLACEMENTS)
        sets_squares_aside = name == network.name and network.placement != "random"
        name = f"{name}@{placement}" if placement != "random" or sets_squares_aside else name
        return dataclasses.replace(network, name=name, placement=placement, board=None)

    if isinstance(placement, Mapping):
        placement = _in_order(network, placement)
    board = board if board is None else check_board(board)
    squares = np.asarray(placement, object).ravel().tolist()
    squares = [whole_number("a home square", s, 1, HOMES[board or max(HOMES)]) for s in squares]
    for square in squares:
        if squares.count(square) > 1:
            raise InputError(f"the placement has two pieces on square {square}: use each once")
    board = board or smallest_board(max(squares, default=1))
    if not network.has_own_size or len(squares) == HOMES[board] > network.size:
        network = network.sized(len(squares))
    if len(squares) not in (len(network.labels), network.size):
        raise InputError(
            f"a placement needs a square for each of {len(network.labels)} vertices,"
            f" not {len(squares)}"
        )
    placed = dataclasses.replace(
        network, name=f"{name}@placed", placement=tuple(squares), board=board
    )
    return placed.sized(placed.pieces) if placed.pieces else placed


def _in_order(network: Network, squares: Mapping[Label, int]) -> list[int]:
    squares = {labelled.as_label(label): square for label, square in squares.items()}
    for label in *squares, *network.labels:
        if label not in network.labels:
            raise InputError(f"the placement names {shown(label)}, which is no vertex: remove it")
        if label not in squares:
            raise InputError(f"the placement has no square for vertex {shown(label)}: give it one")
    return [squares[label] for label in network.labels]
