"""The rules: who may move, what an action does, and how a game ends."""

import enum

import numpy as np

from jaxcheckers.game import hops, links
from jaxcheckers.game.connectivity import could_join_largest, pairs_in_range, reconnect
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, alive_without
from jaxcheckers.networks.graph import Graph
from jaxcheckers.support.bits import (
    ZERO,
    Bitboard,
    Count,
    Flag,
    Word,
    count,
    has,
    select,
    union,
    when,
)


class Ending(enum.IntEnum):
    """Why a game ended. In all but a draw, the side to move has lost."""

    NONE = 0
    NO_PIECES = 1
    BLOCKED = 2
    BLOCKED_AT_START = 3
    QUIET_LIMIT = 4


def mobile(position: Position) -> Bitboard:
    """The pieces that the side to move controls."""
    directed = position.connected & position.us
    if position.in_use.veto is None:
        return directed
    return select(position.side.variants.veto, position.us, directed)


def _prey(position: Position) -> Hops:
    """What may be jumped in each direction: enemies and, under veto, friends who are not peers."""
    if position.in_use.veto is None:
        return (position.them,) * 4
    board, friends = position.board, when(position.side.variants.veto, position.us)
    # A neighbour is a stranger if any bit of its component's number differs.
    up = [union(plane ^ board.ahead(plane, d) for plane in position.peers) for d in range(2)]
    strangers = up + [board.behind(others, d) for d, others in enumerate(up)]
    return tuple(position.them | friends & others for others in strangers)


def steps(position: Position, pieces: Bitboard) -> Hops:
    """The steps that some of the mover's pieces could make."""
    movers = hops.headings(pieces, position.kings, position.white)
    return hops.steps(position.board, movers, position.empty)


def jumps(position: Position, pieces: Bitboard) -> Hops:
    """The jumps that some of the mover's pieces could make."""
    movers = hops.headings(pieces, position.kings, position.white)
    return hops.jumps(position.board, movers, _prey(position), position.empty)


def with_hops(position: Position) -> Position:
    """Fills in the legal hops at the start of a move: capture is compulsory."""
    captures = jumps(position, mobile(position))
    quiet_moves = steps(position, mobile(position))
    return position._replace(hops=select(hops.exist(captures), captures, quiet_moves))


def must_capture(position: Position) -> Flag:
    """Whether the legal hops are jumps."""
    return has(hops.neighbours(position.board, position.hops), ~position.empty)


def _open_turn(
    position: Position, in_range: Graph | None, rules: Rules, may_link: Flag
) -> Position:
    """Fills in what the mover may do. `in_range` has its own pairs, if there is a link range."""
    position = with_hops(position)
    if position.in_use.has_link_actions:
        position = position._replace(may_link=may_link)
    if position.in_use.spare_links is not None:
        able = union(steps(position, position.us) + jumps(position, position.us))
        in_stock = may_link & (position.side.variants.spare_links > 0)
        position = position._replace(
            freeable=in_stock & could_join_largest(position, able, in_range, rules)
        )
    return position


def settle(position: Position, rules: Rules) -> Position:
    """Works out who may move, and where to, for pieces that have just been put on the board."""
    own = None
    if position.in_use.link_range is not None:
        own = pairs_in_range(position)
        position = position._replace(in_range=pairs_in_range(position.flipped()))
    return _open_turn(_reconnect_both(position, own, rules), own, rules, np.True_)


def _reconnect_both(position: Position, own_in_range: Graph | None, rules: Rules) -> Position:
    position = reconnect(position.flipped(), rules, position.in_range).flipped()
    return reconnect(position, rules, own_in_range)


def carry(position: Position, source: Bitboard, target: Bitboard) -> Position:
    """Carries one of the mover's pieces to an empty square, and crowns it on the far row."""

    def moved(board: Bitboard) -> Bitboard:
        return select(has(board, source), board ^ source ^ target, board)

    return position._replace(
        us=position.us ^ source ^ target,
        kings=moved(position.kings) | target & position.board.baselines,
        connected=moved(position.connected),
        vertices=tuple(map(moved, position.vertices)),
        peers=tuple(map(moved, position.peers)),
    )


def _capture(position: Position, victim: Bitboard) -> Position:
    """Takes the piece on a square off the board. An empty bitboard takes none."""
    us, owner = position.us, ~position.white
    if position.in_use.veto is not None:
        us, owner = us & ~victim, owner ^ has(us, victim)
    return position._replace(
        us=us,
        them=position.them & ~victim,
        kings=position.kings & ~victim,
        connected=position.connected & ~victim,
        vertices=tuple(plane & ~victim for plane in position.vertices),
        peers=tuple(plane & ~victim for plane in position.peers),
        alive=alive_without(position, victim, owner),
    )


def _hop(position: Position, hop: Word) -> tuple[Position, Hops]:
    """Moves a piece, with the mover still `us`. After a jump, also gives the ways that it heads."""
    source, neighbour, beyond = (position.board.along(hop, distance) for distance in range(3))
    victim = neighbour & ~position.empty
    jumped = victim != 0
    target = select(jumped, beyond, neighbour)
    after = carry(_capture(position, victim), source, target)

    # A man that has just been crowned goes on as a man, and so has nowhere to go.
    was_king = when(has(position.kings, source), target)
    jumper = hops.headings(when(jumped, target), was_king, position.white)
    return after._replace(quiet=select(jumped, ZERO, position.quiet + 1)), jumper


def play(position: Position, action: Word, rules: Rules) -> Position:
    """The position after a legal hop or link action.

    The turn passes, unless the same piece must jump again or a link was laid.
    """
    after, jumper = _hop(position, action)
    if position.in_use.has_link_actions:
        linked = links.apply(position, action), hops.none(jumper)
        after, jumper = select(
            links.is_link_action(action, position.geometry), linked, (after, jumper)
        )
    laid = None if position.in_use.spare_links is None else links.is_lay(action, position.geometry)

    if position.in_use.link_range is None:
        own = None
        after = ended = _reconnect_one(position, after, laid, rules)
    else:  # Ranges are judged between plies. The waiting side's pieces have not moved.
        own = pairs_in_range(after)
        ended = _reconnect_both(after, own, rules)

    onward = hops.jumps(after.board, jumper, _prey(after), after.empty)
    turn, in_range, may_link = ended.flipped()._replace(in_range=own), ended.in_range, np.True_
    if laid is not None:
        (turn, in_range), may_link = select(laid, (ended, own), (turn, in_range)), ~laid
    opened = _open_turn(turn, in_range, rules, may_link)
    return select(hops.exist(onward), links.closed(after)._replace(hops=onward), opened)


def _reconnect_one(before: Position, after: Position, laid: Flag, rules: Rules) -> Position:
    """An action changes one network at most: the enemy's, unless it lays or hits a friend."""
    own = [] if laid is None else [laid]
    if before.in_use.veto is not None:
        own.append(after.living != before.living)
    changed = select(union(own), after, after.flipped()) if own else after.flipped()
    changed = reconnect(changed, rules)
    return after._replace(connected=changed.connected, peers=changed.peers)


def link_actions(position: Position) -> Hops:
    """The set of lays and cuts on offer. A lay that leaves no move is among them, but illegal."""
    actions = [links.layable(position)]
    if position.in_use.cuts is not None:
        may_cut = hops.exist(position.hops) & ~must_capture(position)
        actions.append(when(may_cut, links.cuttable(position, mobile(position))))
    return when(position.may_link, tuple(actions))


def is_lost(position: Position) -> Flag:
    """Whether the side to move has no move. A loss comes before a draw."""
    blocked = ~hops.exist(position.hops)
    return blocked if position.freeable is None else blocked & ~position.freeable


def is_over(position: Position, rules: Rules) -> Flag:
    """Whether the game is lost or drawn."""
    return is_lost(position) | (position.quiet >= rules.quiet_limit)


def ending(position: Position, ply: Count, rules: Rules) -> Word:
    """The `Ending` of a game in which `ply` whole moves have been played."""
    homes = position.board.homes
    ours, theirs = select(position.white, homes[::-1], homes)
    unmoved = (ply < 2) & ~has(position.us, ~ours) & (count(position.them & ~theirs) <= ply)
    blocked = select(unmoved, np.int32(Ending.BLOCKED_AT_START), np.int32(Ending.BLOCKED))
    lost = select(position.us == 0, np.int32(Ending.NO_PIECES), blocked)
    drawn = select(is_over(position, rules), np.int32(Ending.QUIET_LIMIT), np.int32(Ending.NONE))
    return select(is_lost(position), lost, drawn)
