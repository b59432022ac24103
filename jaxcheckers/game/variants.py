"""The variants that each side can play by: as a user sets them, and as the rules carry them."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxcheckers.game.board import Board
from jaxcheckers.support.bits import Count, Flag
from jaxcheckers.support.errors import InputError, one_of, switch, whole_number

_LIMIT = 10_000


def _setting(default: Any, help_text: str) -> Any:
    """A field, with the help of the flag that the command line makes for it."""
    return dataclasses.field(default=default, metadata={"help": help_text})


@dataclasses.dataclass(frozen=True)
class Variant:
    """One side's variant. The defaults are the base game.

    Attributes:
        control: Under `"direction"` only the largest component moves. Under `"veto"` every piece
            moves, and must jump pieces of either colour that are outside its component.
        link_range: A link counts only while its ends are within so many king-steps.
        spare_links: The number of links that the side may lay, one before a move.
        cuts: The number of enemy links that it may cut, each in place of a move.
        secret: Whether its opponent sees only which pieces are in its largest component, and
            not its links.
    """

    control: str = _setting(
        "direction", "direction: the largest component moves. veto: all move, with friendly fire."
    )
    link_range: int | None = _setting(
        None, "A link counts only within so many king-steps. Unlimited by default."
    )
    spare_links: int = _setting(0, "Links that a side may lay, one before a move.")
    cuts: int = _setting(0, "Enemy links that a side may cut, each in place of a move.")
    secret: bool = _setting(False, "The opponent sees which pieces can move, but not the links.")

    def __post_init__(self) -> None:
        one_of("control", self.control, ("direction", "veto"))
        for name in ("spare_links", "cuts", *(() if self.link_range is None else ["link_range"])):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), 0, _LIMIT))
        object.__setattr__(self, "secret", switch("secret", self.secret))


BASE_GAME = Variant()


class Variants(NamedTuple):
    """A variant as data. A field is None where no side uses it, and then costs nothing."""

    veto: Flag = None
    link_range: Count = None
    spare_links: Count = None  # Those that are left.
    cuts: Count = None  # Likewise.
    secret: Flag = None

    @property
    def has_link_actions(self) -> bool:
        """Whether link actions are part of the game."""
        return self.spare_links is not None or self.cuts is not None

    def variant(self, board: Board) -> Variant:
        """One side's variants, which are on the host, as a user would set them."""
        reach = None if self.link_range in (None, board.size - 1) else self.link_range
        control = "veto" if self.veto else "direction"
        return Variant(control, reach, self.spare_links or 0, self.cuts or 0, bool(self.secret))


def check_opponents(first: Variant, second: Variant) -> None:
    """Refuses two variants that cannot play each other."""
    if (first.cuts and second.secret) or (second.cuts and first.secret):
        raise InputError("a side cannot cut links that are secret: remove cuts or secret")


def as_data(variants: Sequence[Variant], board: Board) -> list[Variants]:
    """The variants of sides that share one program, as data."""
    veto, secret = any(v.control == "veto" for v in variants), any(v.secret for v in variants)
    ranged = any(v.link_range is not None for v in variants)
    lays, cuts = any(v.spare_links for v in variants), any(v.cuts for v in variants)
    unlimited = board.size - 1  # No two squares are further apart.

    def of(variant: Variant) -> Variants:
        reach = unlimited if variant.link_range is None else min(variant.link_range, unlimited)
        return Variants(
            np.bool_(variant.control == "veto") if veto else None,
            np.uint32(reach) if ranged else None,
            np.uint32(variant.spare_links) if lays else None,
            np.uint32(variant.cuts) if cuts else None,
            np.bool_(variant.secret) if secret else None,
        )

    return list(map(of, variants))
