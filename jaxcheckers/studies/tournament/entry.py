"""A tournament's entrants and matches, all checked before a game is played."""

import dataclasses
import itertools
from typing import Any

from jaxcheckers.matches.config import RULE_DEFAULTS, SIDE_DEFAULTS, Matchup
from jaxcheckers.matches.manifest import with_kept_settings
from jaxcheckers.networks.naming import as_network, list_networks
from jaxcheckers.networks.network import Network
from jaxcheckers.support.errors import InputError, one_of, whole_number
from jaxcheckers.support.writing import PathLike

MAX_ENTRANTS = 200
SETTINGS = ("games", "seed", "board", "vary_openings", *SIDE_DEFAULTS, *RULE_DEFAULTS, "policy")


@dataclasses.dataclass(frozen=True)
class RoundRobin:
    """A tournament that has yet to be played. Entrants that are one network share its matches."""

    entrants: list[Network]  # As they were given, each with a name of its own.
    players: list[int]  # For each entrant, the number of its network among the different ones.
    matchups: dict[tuple[int, int], Matchup]  # By those numbers.
    seed: int

    @classmethod
    def of(cls, networks: Any, out: PathLike | None = None, /, **settings: Any) -> "RoundRobin":
        """Checks the entrants and any of `SETTINGS` for the folder `out`. Order changes no game."""
        for name in settings:
            one_of("setting", name, SETTINGS)
        entrants = list_networks(networks)
        whole_number("the number of entrants", len(entrants), 2, MAX_ENTRANTS)
        entrants = _named_apart(entrants)
        template = Matchup.of("complete", "complete", **with_kept_settings(out, settings))

        marks = {entrant: template.between(entrant, entrant).fingerprint() for entrant in entrants}
        by_mark = {marks[e]: e for e in sorted(entrants, key=lambda e: e.name, reverse=True)}
        if len(order := sorted(by_mark)) < 2:
            raise InputError("all the entrants are the same network: add another")
        matchups = {
            (i, j): template.between(by_mark[order[i]], by_mark[order[j]]).with_own_seed()
            for i, j in itertools.combinations(range(len(order)), 2)
        }
        return cls(entrants, [order.index(marks[e]) for e in entrants], matchups, template.seed)

    @property
    def games(self) -> int:
        """The number of games in all."""
        return sum(2 * matchup.pairs for matchup in self.matchups.values())


def _named_apart(networks: list[Network]) -> list[Network]:
    named: dict[str, Network] = {}
    for network in networks:
        numbered = (f"{network.name} ({n})" for n in itertools.count(2))
        name = next(x for x in itertools.chain([network.name], numbered) if x not in named)
        named[name] = as_network(network, name=name)
    return list(named.values())
