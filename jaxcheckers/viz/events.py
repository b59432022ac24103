"""What a move did to the two networks, as sets of pieces and links and in words."""

import dataclasses
from collections.abc import Iterator, Sequence

from jaxcheckers.viz.scene import Link, SideView
from jaxcheckers.viz.words import SIDES, counted, listed

Names = Sequence[Sequence[str]]  # Black's and White's, by vertex.

_MOST_NAMED = 3


@dataclasses.dataclass(frozen=True)
class Change:
    """One side's network before a move and after it."""

    before: SideView
    after: SideView

    @property
    def taken(self) -> frozenset[int]:
        """The pieces that were captured."""
        return frozenset(self.before.squares.keys() - self.after.squares.keys())

    @property
    def cut_off(self) -> frozenset[int]:
        """The pieces that left the main group, and live."""
        return self.before.main_group - self.after.main_group - self.taken

    @property
    def joined(self) -> frozenset[int]:
        """The pieces that came into the main group."""
        return self.after.main_group - self.before.main_group

    @property
    def laid(self) -> frozenset[Link]:
        """The link that was laid, if there is one."""
        return _all_links(self.after) - _all_links(self.before)

    @property
    def cut(self) -> frozenset[Link]:
        """The link that was cut, if there is one."""
        gone = _all_links(self.before) - _all_links(self.after)
        return frozenset(filter(self.taken.isdisjoint, gone))

    @property
    def stretched(self) -> frozenset[Link]:
        """The links that went out of range."""
        return self.before.links & self.after.out_of_range

    @property
    def restored(self) -> frozenset[Link]:
        """The links that came into range."""
        return self.before.out_of_range & self.after.links

    @property
    def fall(self) -> int:
        """How many pieces smaller the main group became."""
        return len(self.before.main_group) - len(self.after.main_group)

    @property
    def is_event(self) -> bool:
        """Whether more changed than which links are in range."""
        return bool(self.taken or self.cut_off or self.joined or self.laid or self.cut)

    @property
    def is_takeover(self) -> bool:
        """Whether the main group is now made of other pieces altogether."""
        return bool(self.joined) and self.before.main_group.isdisjoint(self.after.main_group)


def _all_links(view: SideView) -> frozenset[Link]:
    return view.links | view.out_of_range


def summarise(changes: Sequence[Change], mover: int, names: Names) -> str:
    """What the mover does, such as `takes Relay 2, and cuts off 4 pieces`, or nothing.

    Pieces whose names are empty are only counted.
    """
    enemy, own = changes[1 - mover], changes[mover]
    clauses = [
        *_clauses(enemy, names[1 - mover], is_own=False),
        *_clauses(own, names[mover], is_own=True),
    ]
    return listed(clauses, ", and ")


def _clauses(change: Change, names: Sequence[str], *, is_own: bool) -> Iterator[str]:
    def pieces(vertices: frozenset[int], most_named: int) -> str:
        called = sorted(names[vertex] for vertex in vertices)
        if all(called) and len(called) <= most_named:
            return "its own " * is_own + listed(called)
        return f"{len(called)} of its own pieces" if is_own else counted(len(called), "piece")

    if change.taken:
        yield f"takes {pieces(change.taken, _MOST_NAMED)}"
    for verb, links in ("lays a", change.laid), ("cuts the", change.cut):
        yield from (f"{verb} link between {names[a]} and {names[b]}" for a, b in links)
    # Beside an event, range is told only where it can be the cause.
    if change.stretched and (change.cut_off or not change.is_event):
        yield f"stretches {counted(len(change.stretched), 'link')} out of range"
    if change.restored and (change.joined or not change.is_event):
        yield f"brings {counted(len(change.restored), 'link')} into range"
    if change.cut_off:
        yield f"cuts off {pieces(change.cut_off, 1)}"
    if change.joined and not change.is_takeover:
        yield f"connects {pieces(change.joined, 1)}"
    if change.after.kings - change.before.kings:
        yield "gains a king"


def consequences(changes: Sequence[Change]) -> Iterator[str]:
    """A sentence for each main group that is not what it was."""
    for side, change in zip(SIDES, changes, strict=True):
        before, after = len(change.before.main_group), len(change.after.main_group)
        if change.is_takeover:
            yield f"Another group, of {after}, is now {side}'s main group."
        elif change.fall and not change.after.is_complete:
            verb = "falls" if change.fall > 0 else "grows"
            yield f"{side}'s main group {verb} from {before} to {after}."
