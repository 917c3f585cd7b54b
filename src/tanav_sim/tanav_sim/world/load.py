"""From the name that a user gives to a world."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from tanav_core.errors import InputError
from tanav_core.maps import load_map
from tanav_sim.house import DEFAULT_SEED, write_house
from tanav_sim.world.extrude import extrude
from tanav_sim.world.level import floor_level
from tanav_sim.world.scene import World
from tanav_sim.world.sdf import read_sdf

_WORLD_FILES = ("*.world", "*.world.xacro", "*.sdf")


def load_world(name: str) -> World:
    """Load `house`, `house:SEED`, an SDF world or the folder that holds one, or a map YAML."""
    if name.partition(":")[0] == "house":
        return _generated(name)
    path = Path(name)
    if not os.access(name, os.F_OK):
        raise InputError(
            f"There is no world '{name}'; give house, house:SEED, an SDF world or a map YAML."
        )
    if path.suffix.lower() in (".yaml", ".yml"):
        return extrude(load_map(path))
    return _levelled(_only_world(path) if path.is_dir() else path)


def _generated(name: str) -> World:
    _, colon, seed = name.partition(":")
    if colon and not (seed.isdecimal() and len(seed) < 20):
        raise InputError(f"The seed in '{name}' must be a whole number of at most 19 digits.")
    with tempfile.TemporaryDirectory() as folder:
        return _levelled(write_house(int(seed) if colon else DEFAULT_SEED, Path(folder)))


def _levelled(path: Path) -> World:
    world = read_sdf(path)
    return world.lowered(floor_level(world.collisions))


def _only_world(folder: Path) -> Path:
    places = (folder, folder / "worlds")
    files = sorted(file for place in places for kind in _WORLD_FILES for file in place.glob(kind))
    if len(files) != 1:
        listed = ", ".join(file.name for file in files) or "none"
        raise InputError(f"The folder {folder} must hold exactly one world, but holds {listed}.")
    return files[0]
