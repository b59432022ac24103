"""A folder's manifest: which study it holds, with what settings, and what played its games."""

import functools
import importlib.metadata
import json
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jaxcheckers
from jaxcheckers.matches.config import AS_FIRST_RELEASED, RULE_DEFAULTS, SETTINGS
from jaxcheckers.support.errors import InputError, shown
from jaxcheckers.support.parsing import parse_json
from jaxcheckers.support.reading import read_text
from jaxcheckers.support.writing import PathLike, failing_clearly, write_text

FORMAT, VERSION = "jaxcheckers-store", 2
MANIFEST, DATABASE = "manifest.json", "progress.sqlite"

# Raise it in a release that plays other games for the same settings: folders then refuse to mix.
ENGINE = 1

Manifest = dict[str, Any]
Cell = dict[str, Any]  # A matchup's key, its number of games and its settings.

_ENTRIES = {"study": str, "engine": int, "kept": dict, "versions": dict, "devices": list}
# `why_missing` does not compare the entries of a cell whose names begin with one of these.
_NOT_SETTINGS = ("key", "games", "seed", "program", "vertices", "added", "squares", "ignored")


def with_kept_settings(folder: PathLike | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """A study's settings: those given, and for the rest any that its existing folder keeps.

    So a command means what it meant when the folder was begun, whatever the defaults are now.
    """
    manifest = None if folder is None else read(Path(folder))
    kept = manifest["kept"] if manifest else {}
    settings = {name: value for name, value in kept.items() if name in SETTINGS}
    return {**given} | {name: value for name, value in settings.items() if given.get(name) is None}


def new(study: str) -> Manifest:
    """The manifest of a folder that holds nothing yet."""
    own = {"study": study, "engine": ENGINE, "kept": {}, "versions": _versions(), "devices": []}
    return {"format": FORMAT, "version": VERSION, **own, "cells": []}


def read(folder: Path) -> Manifest | None:
    """A folder's manifest, with all the entries of today's version; None if it has none."""
    path = folder / MANIFEST
    with failing_clearly(folder):
        if not path.exists():
            return None
    if not (folder / DATABASE).exists():
        raise InputError(
            f"{folder} has a {MANIFEST} but no {DATABASE} to resume from: choose another folder"
        )
    damaged = InputError(f"{path} is damaged: restore it or delete it, and run again")
    try:
        manifest = dict(parse_json(read_text(path), path))
        version = manifest["format"], manifest["version"]
    except (ValueError, LookupError, TypeError):
        raise damaged from None
    if version == (FORMAT, 1):
        study = "tournament" if "entrants" in manifest else "sweep"
        kept = {name: AS_FIRST_RELEASED[name] for name in ("vary_openings", "pieces")}
        manifest |= {"study": study, "engine": 1, "kept": kept}
    elif version != (FORMAT, VERSION):
        raise InputError(f"{path} has a format that is unknown here: upgrade jaxcheckers")
    cells = manifest.get("cells")
    if not (
        all(isinstance(manifest.get(name), kind) for name, kind in _ENTRIES.items())
        and isinstance(cells, list)
        and all(isinstance(cell, dict) and {"key", "a", "b"} <= cell.keys() for cell in cells)
    ):
        raise damaged
    return manifest


def write(folder: Path, manifest: Manifest) -> None:
    """Replaces a folder's manifest. Each cell gets one line."""
    manifest["version"] = VERSION
    head = json.dumps({k: v for k, v in manifest.items() if k != "cells"}, indent=2)
    cells = ",\n".join(f"    {json.dumps(cell)}" for cell in manifest["cells"])
    text = head.removesuffix("\n}") + f',\n  "cells": [\n{cells}\n  ]\n}}\n'
    write_text(folder / MANIFEST, text, overwrite=True)


def with_software(manifest: Manifest, devices: set[str]) -> Manifest:
    """The manifest once today's software has added games on some devices."""
    later = manifest.get("later_versions", [])
    if _versions() not in (manifest["versions"], *later):
        manifest = manifest | {"later_versions": [*later, _versions()]}
    return manifest | {"version": VERSION, "devices": sorted({*manifest["devices"], *devices})}


def rules_of(cells: list[Cell]) -> dict[str, Any]:
    """The value of each rule option, or a list where the cells differ in it."""
    used = {name: list(dict.fromkeys(cell[name] for cell in cells)) for name in RULE_DEFAULTS}
    return {name: values if len(values) > 1 else values[0] for name, values in used.items()}


def why_missing(lost: Cell, cells: list[Cell]) -> str:
    """Why a saved cell is not among some new ones."""
    for name, value in lost.items():
        is_setting = name not in ("a", "b") and not name.startswith(_NOT_SETTINGS)
        if is_setting and all(cell.get(name) != value for cell in cells):
            return f"{name} was {shown(value)}, and is now {shown(cells[0].get(name))}"
    networks = {cell[side] for cell in cells for side in "ab"}
    for side in "ab":
        if lost[side] not in networks:
            return f"the network {shown(lost[side])} is missing"
    for side in "ab":
        programs = {cell.get(f"program_{side}") for cell in cells}
        if lost.get(f"program_{side}") not in programs:
            return f"the function that plays {side.upper()} has changed"
    return (
        f"{shown(lost['a'])} against {shown(lost['b'])} is missing, or the seed, a network's graph"
        " or an evaluation's weights have changed"
    )


def _versions() -> dict[str, str]:
    return {"jaxcheckers": jaxcheckers.__version__, **_library_versions()}


@functools.cache
def _library_versions() -> dict[str, str]:
    versions = {name: importlib.metadata.version(name) for name in ("jax", "jaxlib", "numpy")}
    return versions | {"python": platform.python_version()}
