"""A sweep's grid: its file, its axes and its cells, all checked before a game is played."""

import dataclasses
import difflib
import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from jaxcheckers.evaluation.weights import as_evaluation, read_weights
from jaxcheckers.matches.config import SETTINGS, Matchup
from jaxcheckers.matches.manifest import with_kept_settings
from jaxcheckers.networks.graph import MAX_VERTICES, pairs
from jaxcheckers.networks.naming import as_network, from_text
from jaxcheckers.networks.network import Network
from jaxcheckers.support.errors import InputError, located, shown, whole_number
from jaxcheckers.support.parsing import parse_toml
from jaxcheckers.support.reading import read_text
from jaxcheckers.support.writing import PathLike

VERSION = 1
MAX_CELLS = 100_000
KEYS = ("a", "b", "links", *SETTINGS, "common_random_numbers", "version")

_RANGE = r"(\d{1,18})\s*\.\.\s*(\d{1,18})(?:\s+by\s+(\d{1,18}))?"
_LINKS = "{links}"
_DEFAULTS = {"seed": 0, "weights": "paper"}


@dataclasses.dataclass(frozen=True)
class Cell:
    """One combination of the axes' values."""

    place: dict[str, Any]  # Its value on each axis, as a number or a name.
    matchup: Matchup


@dataclasses.dataclass(frozen=True)
class Grid:
    """A sweep that has yet to be played."""

    axes: dict[str, list[Any]]  # The numbers or names along each, also where there is only one.
    cells: list[Cell]
    common_random_numbers: bool

    @property
    def games(self) -> int:
        """The number of games in all."""
        return sum(2 * cell.matchup.pairs for cell in self.cells)


def as_grid(grid: PathLike | Mapping[str, Any] | Grid, out: PathLike | None = None) -> Grid:
    """Checks a TOML file, or a dictionary with the same keys, for the folder `out`."""
    if isinstance(grid, Grid):
        return grid
    kept = with_kept_settings(out, {})
    if isinstance(grid, Mapping):
        return _from_table(grid, "", kept)
    if not isinstance(grid, str | os.PathLike):
        raise InputError(f"a sweep takes a TOML file or a dictionary, not {shown(grid)}")
    table = parse_toml(read_text(grid), grid)
    with located(grid):
        return _from_table(table, os.path.dirname(grid), kept)


def _from_table(given: Mapping[str, Any], folder: str, kept: dict[str, Any]) -> Grid:
    table = _with_known_keys(given)
    if (version := table.pop("version", VERSION)) != VERSION:
        raise InputError(f"version {shown(version)} is unknown here: upgrade jaxcheckers")
    if not isinstance(common := table.pop("common_random_numbers", False), bool):
        raise InputError(f"common_random_numbers is true or false, not {shown(common)}")
    axes = {key: _axis(key, value, folder) for key, value in (_DEFAULTS | table).items()}
    templates = any(isinstance(side, str) for key in "ab" for side in axes[key].values())
    if templates != ("links" in axes):
        raise InputError(
            'links and {links} go together, as in links = "0..66" and a = "random:{links}"'
        )
    if (size := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"the grid has {size:,} cells, and {MAX_CELLS:,} is the most: split it")

    named: dict[str, Network] = {}
    hashes: dict[Any, str] = {}

    def cell(place: dict[str, Any]) -> Cell:
        settings = kept | {key: axes[key][name] for key, name in place.items()}
        links, link_range = settings.pop("links", None), settings.pop("link_range", None)
        for key in "ab":
            settings.setdefault(f"link_range_{key}", link_range)  # So that None can override it.
            if isinstance(settings[key], str):
                text = settings[key].replace(_LINKS, str(links))
                settings[key] = named[text] = named.get(text) or from_text(text, folder)
        matchup = Matchup.of(settings.pop("a"), settings.pop("b"), hashes, **settings)
        return Cell(place, matchup if common else matchup.with_own_seed())

    cells = [
        cell(dict(zip(axes, names, strict=True))) for names in itertools.product(*axes.values())
    ]
    return Grid({key: list(axis) for key, axis in axes.items()}, cells, common)


def _with_known_keys(given: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys spelt as in Python. The command line's hyphens are as good."""
    table = {}
    for spelling, value in given.items():
        key = str(spelling).lower().replace("-", "_")
        if key not in KEYS:
            close = difflib.get_close_matches(key, KEYS, 1)
            fix = f"did you mean {close[0]}?" if close else f"use {', '.join(KEYS)}"
            raise InputError(f"unknown key {shown(spelling)}: {fix}")
        if key in table:
            raise InputError(f"{key} is given twice: remove one")
        table[key] = value
    for key in "ab":
        if key not in table:
            raise InputError(f'{key} is missing: name a network, as in {key} = "random:20"')
    return table


def _axis(key: str, given: Any, folder: str) -> dict[Any, Any]:
    """An axis's checked values, under the number or name that each goes by."""
    is_list = isinstance(given, list | tuple | range) or (
        isinstance(given, np.ndarray) and given.ndim == 1
    )
    axis: dict[Any, Any] = {}
    for item in (x for listed in (given if is_list else [given]) for x in _expanded(key, listed)):
        name, value = _checked(key, item, folder)
        if name in axis and isinstance(item, str | int | float | os.PathLike):
            raise InputError(f"{key} lists {shown(name)} twice: remove one")
        if name in axis:  # Two graphs or evaluations that have no names of their own.
            name = f"{name} {len(axis) + 1}"
            value = as_network(value, name=name) if key in ("a", "b") else value
        axis[name] = value
        if len(axis) > MAX_CELLS:
            raise InputError(f"{key} has over {MAX_CELLS:,} values, the most cells there can be")
    if not axis:
        raise InputError(f"{key} is an empty list: give it a value, or remove it")
    return axis


def _expanded(key: str, item: Any) -> Iterator[Any]:
    """The values of a range such as `"0..66 by 6"` or `"hub:0..66@back"`, or else the item."""
    before, after = (r"([\w-]+:)", r"(@\w+|)") if key in ("a", "b") else ("()", "()")
    found = isinstance(item, str) and re.fullmatch(rf"{before}\s*{_RANGE}\s*{after}", item.strip())
    if not found:
        yield item
        return
    first, last, step = int(found[2]), int(found[3]), int(found[4] or 1)
    if last < first or not step:
        raise InputError(f'the range {shown(item)} of {key} is empty: write it like "0..66 by 6"')
    for number in range(first, last + 1, step):
        yield f"{found[1]}{number}{found[5]}" if found[1] else number


def _checked(key: str, item: Any, folder: str) -> tuple[Any, Any]:
    """An item's name and its value. What is cheap to check is left to `Matchup.of`."""
    if key in ("a", "b"):
        if isinstance(item, str) and _LINKS in item:
            return item, item
        network = from_text(item, folder) if isinstance(item, str) else as_network(item)
        return network.name, network
    if key.startswith("weights"):
        if isinstance(item, os.PathLike):
            item = os.fspath(item)
        if isinstance(item, str):
            beside = os.path.join(folder, item)
            is_file = os.path.isfile(re.sub(r"#\d+$", "", beside))  # It may name one learner.
            return item, read_weights(beside if is_file else item)
        is_table = isinstance(item, Mapping)
        name = ",".join(f"{k}={v}" for k, v in item.items()) if is_table else "evaluation"
        return name, as_evaluation(item)
    item = item.item() if isinstance(item, np.generic) else item
    if key.startswith("link_range") and item in (None, "unlimited", math.inf):
        return "unlimited", None
    if not isinstance(item, str | int | float):
        raise InputError(f"{key} takes a value, a list of them or a range, not {shown(item)}")
    if key == "links":
        item = whole_number(key, item, 0, len(pairs(MAX_VERTICES)))
    return item, item
