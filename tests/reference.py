"""Network checkers written the plain way, from the rules page, to test the engine against.

It shares no code with the package. Actions are numbered as the package numbers them.
"""

import dataclasses
import functools
import itertools
from fractions import Fraction

DIRECTIONS = [(1, 1), (1, -1), (-1, -1), (-1, 1)]
COLOURS = ["black", "white"]
WIN = 10**15
PAPER = {"men": 1, "kings": "2.5", "subgraph": 1, "rank": "0.01"}


@dataclasses.dataclass(frozen=True)
class Side:
    edges: frozenset
    control: str = "direction"
    link_range: int | None = None
    spare_links: int = 0
    cuts: int = 0
    secret: bool = False


class Size:
    """A board, and the number of vertices that a side has room for."""

    def __init__(self, board=8, vertices=None):
        half = board // 2
        self.board, self.vertices = board, vertices or half * (half - 1)
        self.pairs = list(itertools.combinations(range(self.vertices), 2))
        self.places = {
            half * row + i + 1: (row, board - 2 - 2 * i + row % 2)
            for row in range(board)
            for i in range(half)
        }  # Square -> (row, column)
        self.squares = {place: square for square, place in self.places.items()}
        self.lay = 4 * len(self.places)
        self.cut = self.lay + len(self.pairs)

    def distance(self, a, b):
        return max(abs(p - q) for p, q in zip(self.places[a], self.places[b], strict=True))

    def along(self, square, direction, steps):
        (row, column), (up, right) = self.places[square], DIRECTIONS[direction]
        return self.squares.get((row + steps * up, column + steps * right))

    def row(self, square, side):
        """Counted from a side's own baseline."""
        return abs(self.places[square][0] - (self.board - 1) * side)


USUAL = Size()


@dataclasses.dataclass(frozen=True)
class Game:
    board: dict  # Square -> (side, vertex, is king)
    sides: tuple
    turn: int = 0
    quiet: int = 0
    ties: str = "lowest"
    min_component: int = 1
    quiet_limit: int = 80
    jumper: int | None = None  # The square of a piece in the middle of a multi-jump.
    peers: frozenset = frozenset()  # Its peers' squares at the start of the turn.
    laid: bool = False
    size: Size = USUAL

    @classmethod
    def of(cls, position, **rules):
        board, sides = {}, []
        for side, colour in enumerate(COLOURS):
            army = dict(position[colour])
            for kind in ("men", "kings"):
                for square, vertex in army.pop(kind).items():
                    board[int(square)] = (side, vertex, kind == "kings")
            edges = frozenset(tuple(sorted(edge)) for edge in army.pop("edges"))
            sides.append(Side(edges, **army))
        turn = COLOURS.index(position["turn"])
        return cls(board, tuple(sides), turn, position.get("quiet_plies", 0), **rules)

    def but(self, **changes):
        return dataclasses.replace(self, **changes)

    def squares(self, side):
        """Vertex -> square."""
        return {vertex: s for s, (owner, vertex, _) in self.board.items() if owner == side}

    def links(self, side):
        at = self.squares(side)
        return {(a, b) for a, b in self.sides[side].edges if a in at and b in at}

    def components(self, side):
        """Sets of squares, in the order of their lowest vertices."""
        at, reach = self.squares(side), self.sides[side].link_range
        groups = {vertex: {vertex} for vertex in at}
        for a, b in self.links(side):
            if groups[a] is not groups[b] and (
                reach is None or self.size.distance(at[a], at[b]) <= reach
            ):
                merged = groups[a] | groups[b]
                groups.update(dict.fromkeys(merged, merged))
        return [{at[v] for v in groups[u]} for u in sorted(at) if u == min(groups[u])]

    def largest(self, side):
        groups = [group for group in self.components(side) if len(group) >= self.min_component]
        tied = [group for group in groups if len(group) == max(map(len, groups))]
        return set().union(*(tied if self.ties == "all" else tied[:1]))

    def mobile(self, side):
        veto = self.sides[side].control == "veto"
        return set(self.squares(side).values()) if veto else self.largest(side)

    def peers_of(self, square):
        if self.jumper:
            return self.peers
        if self.sides[self.turn].control != "veto":
            return frozenset(self.squares(self.turn).values())
        return next(frozenset(group) for group in self.components(self.turn) if square in group)

    @functools.cached_property
    def steps_and_jumps(self):
        steps, jumps = [], []
        for square in [self.jumper] if self.jumper else self.mobile(self.turn):
            for direction in range(4):
                if not self.board[square][2] and direction // 2 != self.turn:
                    continue
                near, far = (
                    self.size.along(square, direction, 1),
                    self.size.along(square, direction, 2),
                )
                action = 4 * (square - 1) + direction
                if near and near not in self.board:
                    steps.append(action)
                elif far and far not in self.board and near not in self.peers_of(square):
                    jumps.append(action)
        return [] if self.jumper else steps, jumps

    def hops(self):
        steps, jumps = self.steps_and_jumps
        return jumps or steps

    def lays(self):
        if self.jumper or self.laid or not self.sides[self.turn].spare_links:
            return
        at = self.squares(self.turn)
        for n, (a, b) in enumerate(self.size.pairs):
            unlinked = a in at and b in at and (a, b) not in self.sides[self.turn].edges
            if unlinked and self.after(self.size.lay + n).hops():
                yield self.size.lay + n

    def cuts(self):
        steps, jumps = self.steps_and_jumps
        if self.laid or jumps or not steps or not self.sides[self.turn].cuts:
            return []
        at, ours = self.squares(1 - self.turn), self.mobile(self.turn)
        return [
            self.size.cut + self.size.pairs.index(link)
            for link in self.links(1 - self.turn)
            if any(self.size.distance(at[end], square) <= 2 for end in link for square in ours)
        ]

    def lost(self):
        return not self.hops() and next(self.lays(), None) is None

    def over(self):
        return self.lost() or self.quiet >= self.quiet_limit

    def actions(self):
        return [] if self.over() else sorted([*self.hops(), *self.lays(), *self.cuts()])

    def after(self, action):
        if action >= self.size.lay:
            return self._after_link_action(action)
        square, direction = action // 4 + 1, action % 4
        board = dict(self.board)
        side, vertex, king = board.pop(square)
        jumped = board.pop(self.size.along(square, direction, 1), None)
        target = self.size.along(square, direction, 2 if jumped else 1)
        crowned = not king and self.size.row(target, 1 - side) == 0
        board[target] = (side, vertex, king or crowned)
        if jumped and not crowned:
            going_on = self.but(board=board, quiet=0, jumper=target, peers=self.peers_of(square))
            if going_on.hops():
                return going_on
        quiet = 0 if jumped else self.quiet + 1
        return self.but(board=board, turn=1 - side, quiet=quiet, jumper=None, laid=False)

    def _after_link_action(self, action):
        us, them = self.sides[self.turn], self.sides[1 - self.turn]
        if action < self.size.cut:
            edges = us.edges | {self.size.pairs[action - self.size.lay]}
            us = dataclasses.replace(us, edges=edges, spare_links=us.spare_links - 1)
            changes = {"laid": True}
        else:
            us = dataclasses.replace(us, cuts=us.cuts - 1)
            them = dataclasses.replace(
                them, edges=them.edges - {self.size.pairs[action - self.size.cut]}
            )
            changes = {"turn": 1 - self.turn, "quiet": self.quiet + 1}
        return self.but(sides=(them, us) if self.turn else (us, them), **changes)

    def advisors(self, side):
        men = [s for s, (owner, _, king) in self.board.items() if owner == side and not king]
        return {
            "men": len(men),
            "kings": len(self.squares(side)) - len(men),
            "subgraph": len(self.largest(side)),
            "rank": sum(self.size.row(square, side) for square in men) ** 2,
        }

    def believed(self):
        """The game as the side to move takes it to be."""
        other = 1 - self.turn
        if not self.sides[other].secret:
            return self
        shown = sorted(self.board[square][1] for square in self.largest(other))
        side = dataclasses.replace(
            self.sides[other], edges=frozenset(itertools.combinations(shown, 2))
        )
        return self.but(sides=(self.sides[0], side) if other else (side, self.sides[1]))

    def evaluate(self, weights):
        ours, theirs = self.advisors(self.turn), self.advisors(1 - self.turn)
        return sum(Fraction(str(w)) * (ours[name] - theirs[name]) for name, w in weights.items())


def value(game, depth, weights=PAPER, plies=0, quiescence=0):
    """Plain minimax among hops, for the side to move."""
    if game.over():
        return plies - WIN if game.lost() else 0
    if depth <= -quiescence or not game.hops() or (depth <= 0 and not game.steps_and_jumps[1]):
        return game.evaluate(weights)
    return max(action_value(game, hop, depth, weights, plies, quiescence) for hop in game.hops())


def action_value(game, action, depth, weights=PAPER, plies=0, quiescence=0):
    after = game.after(action)
    if after.turn == game.turn:
        return value(after, depth, weights, plies, quiescence)
    return -value(after, depth - 1, weights, plies + 1, quiescence)


def best_actions(game, depth, weights=PAPER, quiescence=0):
    """The actions among which an agent draws, and their value."""
    if depth == 0:
        return game.hops() or list(game.lays()), None
    game = game.believed()
    values = {
        action: action_value(game, action, depth, weights, 0, quiescence)
        for action in game.actions()
    }
    best = max(values.values())
    actions = [action for action in values if values[action] == best]
    return [action for action in actions if action < game.size.lay] or actions, best


def random_position(rng, variants=(), most=12, size=USUAL):
    """A position with any pieces anywhere, in which each side may play by some of the variants."""
    squares = rng.sample(list(size.places), 2 * size.vertices)
    position = {"turn": rng.choice(COLOURS), "quiet_plies": rng.choice([0, 0, 0, 5, 77, 78, 79])}
    position["board"] = size.board
    choices = {
        "control": ["direction", "veto"],
        "link_range": [None, 1, 2, 3, 5],
        "spare_links": [0, 1, 3],
        "cuts": [0, 1, 3],
        "secret": [False, True, True],
    }
    for side, colour in enumerate(COLOURS):
        army = {
            "men": {},
            "kings": {},
            "edges": rng.sample(
                size.pairs,
                min(rng.choice([0, 4, 9, 15, 25, 66]) * size.vertices // 12, len(size.pairs)),
            ),
        }
        royal = rng.choice([0, 0.3, 1])
        for vertex in rng.sample(range(size.vertices), rng.randint(1, min(most, size.vertices))):
            square = squares.pop()
            king = rng.random() < royal or size.row(square, 1 - side) == 0
            army["kings" if king else "men"][square] = vertex
        position[colour] = army | {name: rng.choice(choices[name]) for name in variants}
    return position
