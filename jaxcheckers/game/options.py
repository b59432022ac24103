"""The rule options that hold for both sides."""

import dataclasses

import jax

from jaxcheckers.support.errors import InputError, one_of, shown, whole_number

MAX_QUIET_LIMIT = 1_000_000


@jax.tree_util.register_static
@dataclasses.dataclass(frozen=True)
class Rules:
    """The options that hold for both sides. Under `jit` they are static.

    Attributes:
        ties: Among equally large components, `"lowest"` lets the one with the lowest vertex
            move, and `"all"` lets every one move.
        min_component: The size below which a component is frozen: 1 or 2.
        quiet_limit: The number of plies without a capture that draws the game.
    """

    ties: str = "lowest"
    min_component: int = 1
    quiet_limit: int = 80

    def __post_init__(self) -> None:
        one_of("ties option", self.ties, ("lowest", "all"))
        for name, highest in ("min_component", 2), ("quiet_limit", MAX_QUIET_LIMIT):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), 1, highest))


DEFAULT_RULES = Rules()


def check_rules(rules: object) -> None:
    """Refuses anything but a `Rules`, such as the dictionary that one would be made from."""
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be a Rules, such as Rules(ties='all'), not {shown(rules)}")
