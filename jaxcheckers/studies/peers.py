"""A user's one graph, and the families that cost as much as it does."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jaxcheckers.matches.config import Matchup
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network


def single_graph(network: Any, settings: Mapping[str, Any]) -> Network:
    """The graph that side A would have, with any filling as vertices. A family is drawn once."""
    matchup = Matchup.of(as_network(network), "complete", **settings)
    drawn = matchup.a.network.draw(matchup.seed)
    own: dict[str, Any] = {
        "placement": drawn.placement,
        "board": drawn.board,
        "ignored": drawn.ignored,
    }
    return Network(drawn.name, drawn.adjacency, labels=drawn.vertices, **own)


def peers_of(network: Network) -> Network:
    """Uniform graphs with as many links, which are connected if the network is."""
    from scipy.sparse import csgraph

    components, _ = csgraph.connected_components(np.asarray(network.adjacency))
    return as_network(f"{'connected' if components == 1 else 'random'}:{network.links}")


def named_families(links: int, vertices: int, *, hubs: bool = True) -> list[Network]:
    """The families at a cost. Those that are built on hubs also come with them at the back."""
    names = ["hub:{}@back", "hub:{}", "scale-free:{}@back", "scale-free:{}"] * hubs
    names += ["connected:{}"] * (links >= vertices - 1)
    names += ["random:{}", "small-world:{}", "regular:{}"]
    return [as_network(name.format(links)) for name in names]
