"""The variants that each side can play by: as a user sets them, and as the rules carry them."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxcheckers.support.bits import Word
from jaxcheckers.support.errors import one_of, whole_number

UNLIMITED_RANGE = 7  # No two squares are further apart.
_LIMIT = 10_000


@dataclasses.dataclass(frozen=True)
class Variant:
    """One side's variant. The defaults are the base game.

    Attributes:
        control: Under `"direction"` only the largest component moves. Under `"veto"` every piece
            moves, and must jump pieces of either colour that are outside its component.
        link_range: A link counts only while its ends are within so many king-steps.
        spare_links: The number of links that the side may lay, one before a move.
        cuts: The number of enemy links that it may cut, each in place of a move.
    """

    control: str = "direction"
    link_range: int | None = None
    spare_links: int = 0
    cuts: int = 0

    def __post_init__(self) -> None:
        one_of("control", self.control, ("direction", "veto"))
        for name in ("spare_links", "cuts", *(() if self.link_range is None else ["link_range"])):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), 0, _LIMIT))


BASE_GAME = Variant()


class Variants(NamedTuple):
    """A variant as data. A field is None where no side uses it, and then costs nothing."""

    veto: Word = None  # Bool.
    link_range: Word = None
    spare_links: Word = None  # Those that are left.
    cuts: Word = None  # Likewise.

    @property
    def has_link_actions(self) -> bool:
        """Whether link actions are part of the game."""
        return self.spare_links is not None or self.cuts is not None

    def variant(self) -> Variant:
        """One side's traits, which are on the host, as a user would set them."""
        reach = None if self.link_range in (None, UNLIMITED_RANGE) else self.link_range
        control = "veto" if self.veto else "direction"
        return Variant(control, reach, self.spare_links or 0, self.cuts or 0)


def traits(variants: Sequence[Variant]) -> list[Variants]:
    """The traits of sides that share one program."""
    veto = any(v.control == "veto" for v in variants)
    ranged = any(v.link_range is not None for v in variants)
    lays, cuts = any(v.spare_links for v in variants), any(v.cuts for v in variants)

    def of(variant: Variant) -> Variants:
        reach = UNLIMITED_RANGE if variant.link_range is None else variant.link_range
        return Variants(
            np.bool_(variant.control == "veto") if veto else None,
            np.uint32(min(reach, UNLIMITED_RANGE)) if ranged else None,
            np.uint32(variant.spare_links) if lays else None,
            np.uint32(variant.cuts) if cuts else None,
        )

    return list(map(of, variants))
