"""A tournament's players, as users name them."""

import os
import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from jaxcheckers.evaluation.evaluation import Evaluation, function_name, kind_of
from jaxcheckers.evaluation.weights import as_evaluation
from jaxcheckers.support.errors import InputError, one_of, printable, shown

PLAYER_SETTINGS = ("weights", "depth", "quiescence", "policy")

Settings = dict[str, Any]

_TEXT = re.compile(r"(?:(?P<weights>.+):)?(?P<depth>[0-9]{1,9})(?:\+(?P<quiescence>[0-9]{1,9}))?")


def list_players(players: Any) -> list[tuple[str, Settings]]:
    """Checks a list of players or a `{name: player}`, and gives each one's name and settings."""
    if isinstance(players, Mapping):
        named = [(str(name), _read(player)[1]) for name, player in players.items()]
    elif isinstance(players, list | tuple | range):
        named = list(map(_read, players))
    else:
        raise InputError(f"players are a list or a {{name: player}}, not {shown(players)}")
    return [(printable(name), _with_weights_read(own)) for name, own in named]


def _read(player: Any) -> tuple[str, Settings]:
    """A player's default name, and its settings."""
    if isinstance(player, Integral):
        return f"depth {player}", {"depth": player}
    if isinstance(player, str | os.PathLike):
        text = os.fspath(player)
        return f"depth {text}" if text.isdecimal() else text, _from_text(text)
    if isinstance(player, Evaluation):
        return kind_of(player), {"weights": player}
    if isinstance(player, Mapping):
        settings = {one_of("player's setting", key, PLAYER_SETTINGS): player[key] for key in player}
        return _name_of(settings), settings
    if callable(player):
        return function_name(player), {"policy": player}
    raise InputError(
        f'unknown player {shown(player)}: use a name such as "tuned:3", a depth, an Evaluation, a'
        " policy or a dictionary of settings"
    )


def _from_text(text: str) -> Settings:
    """`WEIGHTS`, `DEPTH` or `WEIGHTS:DEPTH`, where a depth may be followed by `+QUIESCENCE`."""
    if not (found := _TEXT.fullmatch(text.strip())):
        return {"weights": text}
    parts = {name: part for name, part in found.groupdict().items() if part is not None}
    return {name: part if name == "weights" else int(part) for name, part in parts.items()}


def _with_weights_read(settings: Settings) -> Settings:
    given = {name: value for name, value in settings.items() if value is not None}
    return given | {"weights": as_evaluation(given["weights"])} if "weights" in given else given


def _name_of(value: Any) -> str:
    """Some settings in words, or the value of one."""
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_name_of(item)}" for key, item in value.items())
    if isinstance(value, Evaluation):
        return kind_of(value)
    return function_name(value) if callable(value) else str(value)
