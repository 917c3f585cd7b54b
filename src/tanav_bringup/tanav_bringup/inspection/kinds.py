"""Telling from its name what kind of thing a file is."""

from __future__ import annotations

import os
from pathlib import Path

from tanav_bringup.inspection import readers
from tanav_bringup.inspection.report import Report
from tanav_core.bags.reader import METADATA
from tanav_core.bags.storage import SUFFIXES
from tanav_core.errors import InputError
from tanav_core.images import UnknownFormatError
from tanav_core.model_folder import MANIFEST
from tanav_core.scoring.checkpoints import CHECKPOINT
from tanav_sim.world.load import MAP_SUFFIXES, WORLD_SUFFIXES, is_generated, worlds_in


def examine(name: str) -> Report:
    """Read all of `name`; raise `InputError` if it is of no use at all."""
    if is_generated(name):
        report = readers.world(name)
        if os.path.lexists(name):
            report.notes.append(f"This is the generated home; ./{name} names the file here.")
        return report
    try:
        os.stat(name)  # noqa: PTH116 (Path would take an empty name for this folder)
        return _folder(Path(name)) if Path(name).is_dir() else _file(Path(name))
    except OSError as error:
        raise InputError(f"Cannot read '{name}': {error.strerror}.") from error


def _folder(path: Path) -> Report:
    names = [entry.name for entry in path.iterdir()]
    if MANIFEST in names:
        return readers.model(path)
    if CHECKPOINT in names:
        raise InputError(f"{path} holds an unfinished training; repeat its command to finish it.")
    if any(map(_of_bag, names)):
        return readers.bag(path)
    if worlds_in(path):
        return readers.world(str(path.absolute()))
    raise InputError(f"The folder {path} holds no bag (.mcap, .db3), world or {MANIFEST}.")


def _file(path: Path) -> Report:
    if path.name == MANIFEST:
        return readers.model(path.parent)
    if _of_bag(path.name):
        return readers.bag(path)
    if path.suffix.lower() in MAP_SUFFIXES:
        return readers.occupancy_map(path)
    if path.name.lower().endswith(WORLD_SUFFIXES):
        return readers.world(str(path))
    try:
        return readers.picture(path)
    except UnknownFormatError as error:
        raise InputError(
            f"{path} is not a picture in a known format, a ROS 2 bag (.mcap, .db3), a map (.yaml), "
            "a world (.sdf, .world) or a model folder."
        ) from error


def _of_bag(name: str) -> bool:
    return name == METADATA or name.endswith(SUFFIXES)
