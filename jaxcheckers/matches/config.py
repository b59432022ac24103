"""The settings of a match, checked: who plays whom, by what rules, and how often."""

import dataclasses
import functools
import hashlib
from dataclasses import replace
from typing import Any, Self

import jax
import numpy as np

from jaxcheckers.env.state import Policy
from jaxcheckers.evaluation.evaluation import PAPER_SUM, Evaluation, Linear, function_name, kind_of
from jaxcheckers.evaluation.weights import as_evaluation
from jaxcheckers.game.geometry import Geometry, fit
from jaxcheckers.game.options import DEFAULT_RULES, Rules
from jaxcheckers.game.variants import BASE_GAME, Variant, check_opponents
from jaxcheckers.matches import functions
from jaxcheckers.networks.naming import as_network
from jaxcheckers.networks.network import Network
from jaxcheckers.search.agent import Player
from jaxcheckers.search.openings import margin_for
from jaxcheckers.support import rng
from jaxcheckers.support.errors import InputError, one_of, shown, switch, whole_number
from jaxcheckers.support.fingerprint import Examples, Fingerprint, program_hash
from jaxcheckers.support.sides import for_side, with_suffixes

DEFAULT_GAMES = 10_000
MAX_GAMES = 10**15

# Each of these sets both sides or, with `_a` or `_b` added, one.
SIDE_DEFAULTS: dict[str, Any] = {
    "depth": 3,
    "weights": "paper",
    "quiescence": None,
    "pieces": None,
    **dataclasses.asdict(BASE_GAME),
}
RULE_DEFAULTS: dict[str, Any] = dataclasses.asdict(DEFAULT_RULES)
SETTINGS = (
    "games",
    "seed",
    "board",
    "vary_openings",
    *RULE_DEFAULTS,
    *with_suffixes(SIDE_DEFAULTS, "_a", "_b"),
)
POLICIES = ("policy", "policy_a", "policy_b")  # Settings too, but for Python alone.


# The settings that the first release lacked, each with the value by which it played. One enters a
# fingerprint only where it has another value, so that old seeds and saved games stay valid.
AS_FIRST_RELEASED: dict[str, Any] = {
    "vary_openings": False,
    "board": 8,
    "pieces": 12,
    "quiescence": 0,
    **vars(BASE_GAME),
}

# How a fingerprint spells the first release's settings. Saved games depend on every character.
_RULES = "Rules(ties={ties!r}, min_component={min_component}, quiet_limit={quiet_limit})"
_VARIANT = (
    "Variant(control={control!r}, link_range={link_range}, spare_links={spare_links}, cuts={cuts})"
)


@dataclasses.dataclass(frozen=True)
class SideConfig:
    """One side of a match."""

    network: Network
    depth: int
    evaluation: Evaluation
    quiescence: int
    variant: Variant
    policy: Policy | None = None  # If there is one, it plays in place of the search.
    program: str | None = None  # If a user's own functions play: their `program_hash`.

    @property
    def ties_often(self) -> bool:
        """Whether it so often has several best moves that its games differ without help."""
        return self.policy is None and (self.depth == 0 or self.evaluation.function == PAPER_SUM)

    @functools.cached_property
    def contents(self) -> bytes:
        """Its part of a matchup's fingerprint."""
        network, evaluation = self.network, self.evaluation
        family = None if network.family is None else int(network.family)
        drawing = network.random_links, network.placement, family
        agent = self.depth, _describe(evaluation), function_name(self.policy)
        variant = _VARIANT.format_map(vars(self.variant))
        later = _later(pieces=network.size, quiescence=self.quiescence, **_newer(self.variant))
        text = f"({drawing}, {agent}, {variant}){later}"
        arrays = map(np.asarray, (*network.graph.words, *jax.tree.leaves(evaluation.params)))
        return text.encode() + b"".join(array.tobytes() for array in arrays)


@dataclasses.dataclass(frozen=True)
class Matchup:
    """A match that has yet to be played."""

    a: SideConfig
    b: SideConfig
    rules: Rules
    pairs: int
    seed: int
    board: int
    vary_openings: bool

    @classmethod
    def of(cls, a: Any, b: Any, hashes: dict[Any, str] | None = None, /, **settings: Any) -> Self:
        """Checks two networks and any of `SETTINGS`. A setting that is None is not given.

        Calls that share their evaluations can share a dictionary, `hashes`, to trace each once.
        """
        for name in settings:
            one_of("setting", name, SETTINGS + POLICIES)
        given = {name: value for name, value in settings.items() if value is not None}
        shared = for_side(given, SIDE_DEFAULTS | {"policy": None}, "")
        both = given | {"weights": as_evaluation(shared["weights"])}  # So that a file is read once.
        # They are checked even if each side has its own.
        _side_config(as_network("complete"), 8, **for_side(both, shared, ""))
        own_a, own_b = for_side(both, shared, "_a"), for_side(both, shared, "_b")
        networks, pieces = (as_network(a), as_network(b)), (own_a["pieces"], own_b["pieces"])
        geometry, (a, b) = fit(networks, given.get("board"), pieces)
        sides = _side_config(a, geometry.size, **own_a), _side_config(b, geometry.size, **own_b)
        check_opponents(*(side.variant for side in sides))
        vary_openings = switch("vary_openings", given.get("vary_openings", True))
        rules = Rules(**{name: given[name] for name in RULE_DEFAULTS if name in given})
        seed = whole_number("the seed", given.get("seed", 0), 0, rng.MAX_SEED)
        matchup = cls(
            *sides, rules, _pairs(given.get("games"), sides), seed, geometry.size, vary_openings
        )
        return matchup._with_programs({} if hashes is None else hashes)

    @property
    def depth(self) -> int:
        """The greater of the two depths."""
        return max(self.a.depth, self.b.depth)

    @property
    def geometry(self) -> Geometry:
        """The size of its games."""
        return Geometry(self.board, max(self.a.network.size, self.b.network.size))

    @property
    def varies_openings(self) -> bool:
        """Whether openings are varied: they are not where either side ties often anyway."""
        return self.vary_openings and not (self.a.ties_often or self.b.ties_often)

    @functools.cached_property
    def players(self) -> list[Player]:
        """How A and B search."""

        def player(side: SideConfig) -> Player:
            varies = self.varies_openings and side.policy is None
            margin = margin_for(side.evaluation, self.geometry) if varies else 0
            return Player(side.depth, side.evaluation, side.quiescence, margin)

        return [player(self.a), player(self.b)]

    def between(self, a: Network, b: Network) -> Self:
        """The same matchup with other networks, which are brought to its sizes."""
        _, (a, b) = fit((a, b), self.board, (self.a.network.size, self.b.network.size))
        first, second = replace(self.a, network=a), replace(self.b, network=b)
        return replace(self, a=first, b=second)

    def with_own_seed(self) -> Self:
        """The matchup under a seed that is derived from its seed and settings together."""
        return replace(self, seed=int(self.fingerprint()[:8], 16))

    def settings(self) -> dict[str, Any]:
        """Every setting but the number of games, as JSON holds it."""
        settings = {"seed": self.seed, **vars(self.rules)}
        settings |= {"board": self.board, "vary_openings": self.vary_openings}
        for letter, side in ("a", self.a), ("b", self.b):
            own = {"depth": side.depth, "weights": _describe(side.evaluation)}
            own |= {"quiescence": side.quiescence, "pieces": side.network.size}
            if side.policy is not None:
                own["policy"] = function_name(side.policy)
            if side.program is not None:
                own["program"] = side.program
            settings[letter] = side.network.name
            for name, value in (own | vars(side.variant) | _particulars(side.network)).items():
                settings[f"{name}_{letter}"] = value
        return settings

    @functools.cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for two matchups only if they are the same games."""
        return self.fingerprint(), self.a.program, self.b.program, self.pairs

    def fingerprint(self) -> str:
        """A hash of the settings that decide game i, which is the same in every release.

        The networks' names and the number of games are not in it. Of a user's function it has only
        the name, since a seed must not change with the version of JAX.
        """
        rules = _RULES.format_map(vars(self.rules))
        later = _later(board=self.board, vary_openings=self.varies_openings)
        common = f"({self.seed}, {rules}){later}".encode()
        return hashlib.sha256(common + self.a.contents + self.b.contents).hexdigest()[:32]

    def function_fingerprint(self, side: SideConfig) -> Fingerprint | None:
        """That of the user's own functions which play one of its sides, if there are any."""
        function = functions.own_function(side.evaluation, side.policy)
        return None if function is None else Fingerprint.of(function, self._examples)

    def role(self, side: SideConfig) -> str:
        """What a side's function is called, and the game from which its examples are drawn."""
        name = kind_of(side.evaluation) if side.policy is None else function_name(side.policy)
        variants = (
            _VARIANT.format_map(vars(variant)) + _later(**_newer(variant))
            for variant in (self.a.variant, self.b.variant)
        )
        size = _later(board=self.board, pieces=self.geometry.vertices)
        return " ".join([name, _RULES.format_map(vars(self.rules)), *variants]) + size

    @property
    def _examples(self) -> Examples:
        return functions.examples(self.rules, (self.a.variant, self.b.variant), self.geometry)

    def _with_programs(self, hashes: dict[Any, str]) -> Self:
        def known(side: SideConfig) -> SideConfig:
            if (function := functions.own_function(side.evaluation, side.policy)) is None:
                return side
            key = id(side.evaluation), id(side.policy), self._examples
            if key not in hashes:
                hashes[key] = program_hash(function, self._examples)
            return replace(side, program=hashes[key])

        return replace(self, a=known(self.a), b=known(self.b))


def _later(**settings: Any) -> str:
    """Those of some settings that are not `AS_FIRST_RELEASED`."""
    changed = (name for name in sorted(settings) if settings[name] != AS_FIRST_RELEASED[name])
    return "".join(f" {name}={settings[name]}" for name in changed)


def _newer(variant: Variant) -> dict[str, Any]:
    """The fields of a variant that `_VARIANT` does not spell."""
    spelt = ("control", "link_range", "spare_links", "cuts")
    return {name: value for name, value in vars(variant).items() if name not in spelt}


def _particulars(network: Network) -> dict[str, Any]:
    """What results say of a network beyond its name, where it has something to say."""
    particulars: dict[str, Any] = {}
    if network.labels != tuple(range(network.size)):
        particulars |= {"vertices": list(network.vertices), "added_vertices": network.added}
    if not isinstance(network.placement, str):
        particulars["squares"] = list(network.placement)
    if network.ignored:
        particulars["ignored"] = list(network.ignored)
    return particulars


def _side_config(network: Network, board: int, policy: Any = None, **own: Any) -> SideConfig:
    player = Player.of(own["depth"], own["weights"], own["quiescence"], board)
    variant = Variant(**{name: own[name] for name in vars(BASE_GAME)})
    if policy is not None:
        if not callable(policy):
            raise InputError(f"a policy is a function policy(key, state), not {shown(policy)}")
        player = player._replace(depth=0, quiescence=0)
    return SideConfig(network, player.depth, player.evaluation, player.quiescence, variant, policy)


def _pairs(games: int | None, sides: tuple[SideConfig, ...]) -> int:
    stacks = [side.network.stack_size for side in sides if side.network.stack_size]
    if games is None:
        games = 2 * stacks[0] if stacks else DEFAULT_GAMES
    pairs = (whole_number("games", games, 1, MAX_GAMES) + 1) // 2
    for size in stacks:
        if size != pairs:
            raise InputError(
                f"a stack of {size:,} matrices makes {2 * size:,} games, not {games:,}: each is"
                " played once with each colour"
            )
    return pairs


def _describe(evaluation: Evaluation) -> dict[str, float] | str:
    if isinstance(evaluation.function, Linear):
        return {
            name: float(str(evaluation.params[name])) for name, _ in evaluation.function.advisors
        }
    return kind_of(evaluation)
