"""A tournament's entrants and matches, all checked before a game is played."""

import dataclasses
import hashlib
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

from jaxcheckers.game.geometry import fit
from jaxcheckers.matches.config import RULE_DEFAULTS, SIDE_DEFAULTS, Matchup
from jaxcheckers.matches.manifest import with_kept_settings
from jaxcheckers.networks.naming import as_network, list_networks
from jaxcheckers.networks.network import Network
from jaxcheckers.studies.tournament.players import list_players
from jaxcheckers.support.errors import InputError, one_of, whole_number
from jaxcheckers.support.writing import PathLike

MAX_ENTRANTS = 200
MAX_MATCHES = 100_000
SETTINGS = ("games", "seed", "board", "vary_openings", *SIDE_DEFAULTS, *RULE_DEFAULTS, "policy")


class Entrant(NamedTuple):
    """A network or a player."""

    name: str
    identity: str  # A fingerprint of the network or the player alone.
    # Its matchups against itself: one if it is a network, and one on each network if a player.
    mirrors: list[Matchup]

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for two entrants only if they play the same games."""
        return tuple(mirror.key for mirror in self.mirrors)

    @property
    def rank(self) -> tuple[str, str]:
        """What decides who is side A. It changes neither with the networks nor with JAX."""
        return self.identity, self.name


@dataclasses.dataclass(frozen=True)
class RoundRobin:
    """A tournament that has yet to be played. Entrants that are the same share their matches."""

    kind: str  # What is ranked: "network" or "player".
    names: list[str]  # The entrants' as they were given, but no two alike.
    numbers: list[int]  # For each entrant, its number among the different ones.
    pairings: dict[tuple[int, int], list[Matchup]]  # By those numbers.
    networks: list[Network]  # At the size at which they play.
    seed: int

    @classmethod
    def of(
        cls, networks: Any, out: PathLike | None = None, /, players: Any = None, **settings: Any
    ) -> "RoundRobin":
        """Checks the entrants and any of `SETTINGS` for the folder `out`. Order changes no game."""
        for name in settings:
            one_of("setting", name, SETTINGS)
        listed = list_networks(networks)
        whole_number("the number of networks", len(listed), 1, MAX_MATCHES)
        sized, settings = _at_one_size(listed, out, settings)
        if players is None:
            kind, entrants = "network", _networks_as_entrants(sized, settings)
        else:
            kind, entrants = "player", _players_as_entrants(players, sized, settings)

        by_name = sorted(entrants, key=lambda entrant: entrant.name, reverse=True)
        distinct = {entrant.key: entrant for entrant in by_name}.values()
        order = sorted(distinct, key=lambda entrant: entrant.rank)
        if len(order) < 2:
            raise InputError(f"all the entrants are the same {kind}: add another")
        pairings = {
            (i, j): _pairing(order[i], order[j], kind)
            for i, j in itertools.combinations(range(len(order)), 2)
        }
        number_of = {entrant.key: number for number, entrant in enumerate(order)}
        names, numbers = [e.name for e in entrants], [number_of[e.key] for e in entrants]
        return cls(kind, names, numbers, pairings, sized, order[0].mirrors[0].seed)

    @property
    def matchups(self) -> list[Matchup]:
        """All the matches, one pairing after another."""
        return [matchup for pairing in self.pairings.values() for matchup in pairing]

    @property
    def games(self) -> int:
        """The number of games in all."""
        return sum(2 * matchup.pairs for matchup in self.matchups)

    def name_of(self, number: int) -> str:
        """The first name, in alphabetical order, of the entrants with this number."""
        return min(name for name, n in zip(self.names, self.numbers, strict=True) if n == number)


def _at_one_size(
    networks: list[Network], out: PathLike | None, given: dict[str, Any]
) -> tuple[list[Network], dict[str, Any]]:
    """The networks at the size of the largest graph, and the settings with that size in them."""
    settings = with_kept_settings(out, given)
    pieces = settings.get("pieces")
    kept = pieces if given.get("pieces") is None else None
    for network in networks:
        if kept and network.has_own_size and network.size > kept:
            raise InputError(
                f"{out} is a tournament of {kept} pieces a side, and {network.name} has"
                f" {network.size:,} vertices: choose another folder"
            )
    geometry, sized = fit(networks, settings.get("board"), [pieces] * len(networks))
    return sized, settings | {"board": geometry.size, "pieces": geometry.vertices}


def _networks_as_entrants(networks: list[Network], settings: dict[str, Any]) -> list[Entrant]:
    whole_number("the number of entrants", len(networks), 2, MAX_ENTRANTS)
    template = Matchup.of("complete", "complete", **settings)
    names = _told_apart(network.name for network in networks)
    named = (as_network(network, name=name) for network, name in zip(networks, names, strict=True))
    mirrors = (template.between(network, network) for network in named)
    return [Entrant(mirror.a.network.name, mirror.fingerprint(), [mirror]) for mirror in mirrors]


def _players_as_entrants(
    players: Any, networks: list[Network], settings: dict[str, Any]
) -> list[Entrant]:
    if settings.get("policy") is not None:
        raise InputError("a policy would play for every player: list it among the players")
    listed = list_players(players)
    whole_number("the number of players", len(listed), 2, MAX_ENTRANTS)
    matches = len(networks) * len(listed) * (len(listed) - 1) // 2
    whole_number("the number of matches", matches, 1, MAX_MATCHES)

    # A network that is listed twice would give the same games twice, as if they were new evidence.
    plain = Matchup.of("complete", "complete", board=settings["board"], pieces=settings["pieces"])
    by_name = sorted(networks, key=lambda network: network.name, reverse=True)
    distinct = {plain.between(network, network).fingerprint(): network for network in by_name}
    networks = [distinct[fingerprint] for fingerprint in sorted(distinct)]

    entrants = []
    for name, (_, own) in zip(_told_apart(name for name, _ in listed), listed, strict=True):
        template = Matchup.of("complete", "complete", **settings | own)
        mirrors = [template.between(network, network) for network in networks]
        entrants.append(Entrant(name, template.fingerprint(), mirrors))
    return entrants


def _pairing(first: Entrant, second: Entrant, kind: str) -> list[Matchup]:
    """The matches between two entrants, each under a seed of its own."""
    # A user's function enters a seed by its name alone, which all the checkpoints of a model share.
    owners = [e.name for e in (first, second) if kind == "player" and e.mirrors[0].a.program]
    salt = int(hashlib.sha256(repr(owners).encode()).hexdigest()[:8], 16) if owners else 0
    return [
        dataclasses.replace(ours, b=theirs.b, seed=ours.seed ^ salt).with_own_seed()
        for ours, theirs in zip(first.mirrors, second.mirrors, strict=True)
    ]


def _told_apart(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that has come before."""
    taken: list[str] = []
    for name in names:
        numbered = (f"{name} ({n})" for n in itertools.count(2))
        taken.append(next(x for x in itertools.chain([name], numbered) if x not in taken))
    return taken
