"""The rules: who may move, what an action does, and how a game ends."""

import enum

import numpy as np
from jax import Array

from jaxcheckers.game import hops, links
from jaxcheckers.game.board import BASELINES, HOMES, ahead, behind
from jaxcheckers.game.connectivity import could_join_largest, reconnect
from jaxcheckers.game.hops import Hops
from jaxcheckers.game.options import Rules
from jaxcheckers.game.position import Position, half_offset, vertex_on
from jaxcheckers.support.bits import ONE, ZERO, Word, has, select, union, when

MAX_HOPS = 9  # In one move: a piece can jump only the inner squares of one lattice.


class Ending(enum.IntEnum):
    """Why a game ended. In all but a draw, the side to move has lost."""

    NONE = 0
    NO_PIECES = 1
    BLOCKED = 2
    BLOCKED_AT_START = 3
    QUIET_LIMIT = 4


def mobile(position: Position) -> Word:
    """The pieces that the side to move controls."""
    directed = position.connected & position.us
    if position.in_use.veto is None:
        return directed
    return select(position.side.traits.veto, position.us, directed)


def _prey(position: Position) -> Hops:
    """What may be jumped in each direction: enemies and, under veto, friends who are not peers."""
    if position.in_use.veto is None:
        return (position.them,) * 4
    friends = when(position.side.traits.veto, position.us)
    up = [union(plane ^ ahead(plane, d) for plane in position.peers) for d in range(2)]
    strangers = up + [behind(others, d) for d, others in enumerate(up)]
    return tuple(position.them | friends & others for others in strangers)


def steps(position: Position, pieces: Word) -> Hops:
    """The steps that some of the mover's pieces could make."""
    return hops.steps(hops.headings(pieces, position.kings, position.white), position.empty)


def jumps(position: Position, pieces: Word) -> Hops:
    """The jumps that some of the mover's pieces could make."""
    movers = hops.headings(pieces, position.kings, position.white)
    return hops.jumps(movers, _prey(position), position.empty)


def with_hops(position: Position) -> Position:
    """Fills in the legal hops at the start of a move: capture is compulsory."""
    captures = jumps(position, mobile(position))
    quiet_moves = steps(position, mobile(position))
    return position._replace(hops=select(hops.exist(captures), captures, quiet_moves))


def must_capture(position: Position) -> Array:
    """Whether the legal hops are jumps."""
    return has(hops.neighbours(position.hops), ~position.empty)


def _open_turn(position: Position, rules: Rules, may_link: Word) -> Position:
    position = with_hops(position)
    if position.in_use.has_link_actions:
        position = position._replace(may_link=may_link)
    if position.in_use.spare_links is not None:
        able = union(steps(position, position.us) + jumps(position, position.us))
        in_stock = may_link & (position.side.traits.spare_links > 0)
        position = position._replace(freeable=in_stock & could_join_largest(position, able, rules))
    return position


def settle(position: Position, rules: Rules) -> Position:
    """Works out who may move, and where to, for pieces that have just been put on the board."""
    return _open_turn(_reconnect_both(position, rules), rules, np.True_)


def _reconnect_both(position: Position, rules: Rules) -> Position:
    return reconnect(reconnect(position.flipped(), rules).flipped(), rules)


def carry(position: Position, source: Word, target: Word) -> Position:
    """Carries one of the mover's pieces to an empty square, and crowns it on the far row."""

    def moved(board: Word) -> Word:
        return select(has(board, source), board ^ source ^ target, board)

    return position._replace(
        us=position.us ^ source ^ target,
        kings=moved(position.kings) | target & BASELINES,
        connected=moved(position.connected),
        vertices=tuple(map(moved, position.vertices)),
        peers=tuple(map(moved, position.peers)),
    )


def _capture(position: Position, victim: Word) -> Position:
    """Takes the piece on a square off the board. An empty bitboard takes none."""
    us, owner = position.us, ~position.white
    if position.in_use.veto is not None:
        us, owner = us & ~victim, owner ^ has(us, victim)
    vertex = ONE << (vertex_on(position, victim) + half_offset(owner))
    return position._replace(
        us=us,
        them=position.them & ~victim,
        kings=position.kings & ~victim,
        connected=position.connected & ~victim,
        vertices=tuple(plane & ~victim for plane in position.vertices),
        peers=tuple(plane & ~victim for plane in position.peers),
        alive=position.alive ^ when(victim != 0, vertex),
    )


def _hop(position: Position, hop: Word) -> tuple[Position, Hops]:
    """Moves a piece, with the mover still `us`. After a jump, also gives the ways that it heads."""
    source, neighbour, beyond = (hops.along(hop, distance) for distance in range(3))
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
        linked = links.apply(position, action), hops.NONE
        after, jumper = select(links.is_link_action(action), linked, (after, jumper))
    laid = None if position.in_use.spare_links is None else links.is_lay(action)

    if position.in_use.link_range is None:
        after = ended = _reconnect_one(position, after, laid, rules)
    else:  # Ranges are judged between plies.
        ended = _reconnect_both(after, rules)

    onward = hops.jumps(jumper, _prey(after), after.empty)
    if laid is None:
        opened = _open_turn(ended.flipped(), rules, np.True_)
    else:
        opened = _open_turn(select(laid, ended, ended.flipped()), rules, ~laid)
    return select(hops.exist(onward), links.closed(after)._replace(hops=onward), opened)


def _reconnect_one(before: Position, after: Position, laid: Word, rules: Rules) -> Position:
    """An action changes one network at most: the enemy's, unless it lays or hits a friend."""
    own = [] if laid is None else [laid]
    if before.in_use.veto is not None:
        own.append(after.living != before.living)
    changed = select(union(own), after, after.flipped()) if own else after.flipped()
    changed = reconnect(changed, rules)
    return after._replace(connected=changed.connected, peers=changed.peers)


def link_actions(position: Position) -> Hops:
    """The set of lays and cuts on offer. A lay that leaves no move is among them, but illegal."""
    may_cut = hops.exist(position.hops) & ~must_capture(position)
    lays, cuts = links.layable(position), links.cuttable(position, mobile(position))
    return hops.when(position.may_link, lays + hops.when(may_cut, cuts))


def is_lost(position: Position) -> Array:
    """Whether the side to move has no move. A loss comes before a draw."""
    blocked = ~hops.exist(position.hops)
    return blocked if position.freeable is None else blocked & ~position.freeable


def is_over(position: Position, rules: Rules) -> Array:
    """Whether the game is lost or drawn."""
    return is_lost(position) | (position.quiet >= rules.quiet_limit)


def ending(position: Position, ply: Word, rules: Rules) -> Array:
    """The `Ending` of a game in which `ply` whole moves have been played."""
    unmoved = (ply < 2) & (position.us == select(position.white, HOMES[1], HOMES[0]))
    blocked = select(unmoved, np.int32(Ending.BLOCKED_AT_START), np.int32(Ending.BLOCKED))
    lost = select(position.us == 0, np.int32(Ending.NO_PIECES), blocked)
    drawn = select(is_over(position, rules), np.int32(Ending.QUIET_LIMIT), np.int32(Ending.NONE))
    return select(is_lost(position), lost, drawn)
