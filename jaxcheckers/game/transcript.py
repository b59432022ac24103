"""A game written down: where it began, by what rules, and its moves."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import jax

from jaxcheckers.game.actions import hop_actions
from jaxcheckers.game.diagram import START, Diagram
from jaxcheckers.game.notation import Played, is_lay, spell
from jaxcheckers.game.options import MAX_QUIET_LIMIT, Rules
from jaxcheckers.game.position import Position
from jaxcheckers.game.state import State, try_action
from jaxcheckers.support.errors import InputError, one_of, shown

NO_AUTOMATIC_DRAW = Rules(quiet_limit=MAX_QUIET_LIMIT)

# Black's score in each result, which is None while a game is unfinished.
SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0, "*": None}


@dataclasses.dataclass(frozen=True)
class Transcript:
    """One game, as a PDN file holds it.

    Attributes:
        moves: Such as `9-13`, `9x18x27`, `lay:0-3` or `cut:2-5`.
        start: The first position, with both networks and variants.
        rules: The rule options.
        result: `1-0` if Black won, `0-1`, `1/2-1/2`, or `*` if there is none.
        tags: What else is known, such as `Event`, `Black` and `White`.
        names: What pictures call each of Black's vertices, and each of White's. A vertex that
            has none is called by its number.
        values: What each move was worth to the side that made it, in men, by its own search. A
            forced result is an infinity, and a move that was not searched has None. It is empty
            if nothing is known. PDN does not hold it, and it plays no part in `==`.
    """

    moves: tuple[str, ...] = ()
    start: Diagram = START
    rules: Rules = NO_AUTOMATIC_DRAW
    result: str = "*"
    tags: Mapping[str, str] = dataclasses.field(default_factory=dict)
    names: tuple[tuple[str, ...], ...] = ()
    values: tuple[float | None, ...] = dataclasses.field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        one_of("result", self.result, SCORES)
        if isinstance(self.moves, str):
            raise InputError(f"moves are a list such as ['9-13', '22-18'], not {shown(self.moves)}")
        numbers = tuple(map(str, range(self.start.geometry.vertices)))
        if len(names := self.names or ((), ())) != 2 or max(map(len, names)) > len(numbers):
            raise InputError(
                f"names are two lists, Black's and White's, of up to {len(numbers)} names"
            )
        object.__setattr__(self, "moves", tuple(self.moves))
        object.__setattr__(
            self, "names", tuple((*map(str, side), *numbers[len(side) :]) for side in names)
        )

    @property
    def plies(self) -> int:
        """The number of whole moves."""
        return len(self.moves) - sum(map(is_lay, self.moves))

    @property
    def score(self) -> float | None:
        """Black's 1, 0.5 or 0, if there is a result."""
        return SCORES[self.result]

    def numbering(self) -> Iterator[tuple[str, bool]]:
        """Each move's number, `12.` for Black or `12...` for White, and if it opens its ply."""
        ply, opens = int(self.start.turn == "white"), True
        for move in self.moves:
            yield f"{ply // 2 + 1}{'...' if ply % 2 else '.'}", opens
            opens = not is_lay(move)
            ply += opens


def transcribe(state: State, actions: Iterable[Any], **fields: Any) -> Transcript:
    """The game that some actions make from a state. `fields` may be `tags` and `names`.

    Actions after the game's end are ignored, as the environment ignores them.
    """
    start, history = state.diagram(), []
    for number, action in enumerate(actions):
        after, legal = try_action(state.game, action)
        if not legal:
            if state.over:
                break
            raise InputError(f"actions[{number}] is {action}, which is not legal there")
        jumped, passed = outcome(*jax.device_get((state.position, action, after.position)))
        history.append(Played(int(action), bool(jumped), bool(passed)))
        state = after
    result = result_of(float(state.result) if state.over else None)
    return Transcript(spell(history, state.position.geometry), start, state.rules, result, **fields)


def outcome(before: Position, action: Any, after: Position) -> tuple[Any, Any]:
    """Whether a legal action was a jump, and whether it passed the turn."""
    return (action < hop_actions(before.board)) & (after.quiet == 0), after.white != before.white


def result_of(score: Any) -> str:
    """The result in which Black has this score."""
    return next(result for result in SCORES if SCORES[result] == score)
