"""The settings of a match, checked: who plays whom, by what rules, and how often."""

import dataclasses
import functools
import hashlib
from typing import Any

import jax
import numpy as np

from jaxcheckers.env.state import Policy
from jaxcheckers.evaluation.evaluation import Evaluation, Linear, function_name, kind_of
from jaxcheckers.evaluation.weights import as_evaluation
from jaxcheckers.game.options import DEFAULT_RULES, Rules
from jaxcheckers.game.variants import BASE_GAME, Variant
from jaxcheckers.networks.graph import VERTICES
from jaxcheckers.networks.network import Network, as_network
from jaxcheckers.search.alphabeta import MAX_DEPTH
from jaxcheckers.support import rng
from jaxcheckers.support.errors import InputError, one_of, shown, whole_number

DEFAULT_GAMES = 10_000
MAX_GAMES = 10**15

# Each of these sets both sides or, with `_a` or `_b` added, one.
SIDE_DEFAULTS: dict[str, Any] = {"depth": 3, "weights": "paper", **dataclasses.asdict(BASE_GAME)}
RULE_DEFAULTS: dict[str, Any] = dataclasses.asdict(DEFAULT_RULES)
SETTINGS = (
    "games",
    "seed",
    *RULE_DEFAULTS,
    *(name + suffix for name in SIDE_DEFAULTS for suffix in ("", "_a", "_b")),
)
POLICIES = ("policy", "policy_a", "policy_b")  # Settings too, but for Python alone.


@dataclasses.dataclass(frozen=True)
class Contender:
    """One side of a match."""

    network: Network
    depth: int
    evaluation: Evaluation
    variant: Variant
    policy: Policy | None = None  # If there is one, it plays in place of the search.

    @functools.cached_property
    def contents(self) -> bytes:
        """All of it that decides a game. A user's own function is known only by its name."""
        network, evaluation = self.network, self.evaluation
        family = None if network.family is None else int(network.family)
        drawing = network.random_links, network.placement, family
        agent = self.depth, _describe(evaluation), function_name(self.policy)
        arrays = map(np.asarray, (*network.graph, *jax.tree.leaves(evaluation.params)))
        return repr((drawing, agent, self.variant)).encode() + b"".join(a.tobytes() for a in arrays)


@dataclasses.dataclass(frozen=True)
class Matchup:
    """A match that has yet to be played."""

    a: Contender
    b: Contender
    rules: Rules
    pairs: int
    seed: int

    @classmethod
    def of(cls, a: Any, b: Any, **settings: Any) -> "Matchup":
        """Checks two networks and any of `SETTINGS`. A setting that is None is not given."""
        for name in settings:
            one_of("setting", name, SETTINGS + POLICIES)
        given = {name: value for name, value in settings.items() if value is not None}
        shared = {name: given.get(name, default) for name, default in SIDE_DEFAULTS.items()}
        common = _contender(as_network("complete"), **shared)  # Checked even if both sides differ.
        shared["weights"] = common.evaluation

        def contender(network: Any, suffix: str) -> Contender:
            own = {name: given.get(name + suffix, value) for name, value in shared.items()}
            side = _contender(as_network(network), **own)
            return _with_policy(side, given.get("policy" + suffix, given.get("policy")))

        sides = contender(a, "_a"), contender(b, "_b")
        rules = Rules(**{name: given[name] for name in RULE_DEFAULTS if name in given})
        seed = whole_number("the seed", given.get("seed", 0), 0, rng.MAX_SEED)
        return cls(*sides, rules, _pairs(given.get("games"), sides), seed)

    @property
    def depth(self) -> int:
        """The greater of the two depths."""
        return max(self.a.depth, self.b.depth)

    def settings(self) -> dict[str, Any]:
        """Every setting but the number of games, as JSON holds it."""
        settings = {"seed": self.seed, **vars(self.rules)}
        for letter, side in ("a", self.a), ("b", self.b):
            own = {"depth": side.depth, "weights": _describe(side.evaluation)}
            if side.policy is not None:
                own["policy"] = function_name(side.policy)
            settings[letter] = side.network.name
            for name, value in (own | vars(side.variant) | _particulars(side.network)).items():
                settings[f"{name}_{letter}"] = value
        return settings

    @functools.cached_property
    def key(self) -> str:
        """The same text for two matchups only if they are the same games."""
        return f"{self.fingerprint()}-{2 * self.pairs}"

    def with_own_seed(self) -> "Matchup":
        """The matchup under a seed that is derived from its seed and settings together."""
        return dataclasses.replace(self, seed=int(self.fingerprint()[:8], 16))

    def fingerprint(self) -> str:
        """A hash of all that decides game i. Names, and the number of games, are not in it."""
        common = repr((self.seed, self.rules)).encode()
        return hashlib.sha256(common + self.a.contents + self.b.contents).hexdigest()[:32]


def _particulars(network: Network) -> dict[str, Any]:
    """What results say of a network beyond its name, where it has something to say."""
    particulars: dict[str, Any] = {}
    if network.labels != tuple(range(VERTICES)):
        particulars |= {"vertices": list(network.vertices), "added_vertices": network.added}
    if not isinstance(network.placement, str):
        particulars["squares"] = list(network.placement)
    return particulars


def _contender(network: Network, depth: Any, weights: Any, **variant: Any) -> Contender:
    depth = whole_number("the depth", depth, 0, MAX_DEPTH)
    return Contender(network, depth, as_evaluation(weights), Variant(**variant))


def _with_policy(side: Contender, policy: Any) -> Contender:
    if policy is None:
        return side
    if not callable(policy):
        raise InputError(f"a policy is a function policy(key, state), not {shown(policy)}")
    return dataclasses.replace(side, depth=0, policy=policy)


def _pairs(games: int | None, sides: tuple[Contender, ...]) -> int:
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
