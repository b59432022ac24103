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
        named = [(str(name), _settings_of(player)) for name, player in players.items()]
    elif isinstance(players, list | tuple | range):
        named = [(_name_of(player), _settings_of(player)) for player in players]
    else:
        raise InputError(f"players are a list or a {{name: player}}, not {shown(players)}")
    return [(printable(name), _with_weights_read(own)) for name, own in named]


def _settings_of(player: Any) -> Settings:
    if isinstance(player, Integral):
        return {"depth": player}
    if isinstance(player, str | os.PathLike):
        return _from_text(os.fspath(player))
    if isinstance(player, Evaluation):
        return {"weights": player}
    if isinstance(player, Mapping):
        return {one_of("player's setting", key, PLAYER_SETTINGS): player[key] for key in player}
    if callable(player):
        return {"policy": player}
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


def _name_of(player: Any) -> str:
    if isinstance(player, Integral) or (isinstance(player, str) and player.isdecimal()):
        return f"depth {player}"
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    if isinstance(player, Evaluation):
        return kind_of(player)
    if isinstance(player, Mapping):
        parts = (
            f"{key} {x if isinstance(x, Integral) else _name_of(x)}" for key, x in player.items()
        )
        return ", ".join(parts)
    return function_name(player) if callable(player) else str(player)
