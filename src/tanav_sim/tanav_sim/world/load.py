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

MAP_SUFFIXES = (".yaml", ".yml")
WORLD_SUFFIXES = (".world", ".world.xacro", ".sdf")


def load_world(name: str) -> World:
    """Load `house`, `house:SEED`, an SDF world or the folder that holds one, or a map YAML."""
    if is_generated(name):
        return _generated(name)
    path = Path(name)
    if not os.access(name, os.F_OK):
        raise InputError(
            f"There is no world '{name}'; give house, house:SEED, an SDF world or a map YAML."
        )
    if path.suffix.lower() in MAP_SUFFIXES:
        return extrude(load_map(path))
    return _levelled(_only_world(path) if path.is_dir() else path)


def is_generated(name: str) -> bool:
    """Whether `name` stands for a generated home rather than a file."""
    return name.partition(":")[0] == "house"


def worlds_in(folder: Path) -> list[Path]:
    """The world files in a folder and in its `worlds`."""
    places = (folder, folder / "worlds")
    return sorted(f for place in places for end in WORLD_SUFFIXES for f in place.glob(f"*{end}"))


def _generated(name: str) -> World:
    _, colon, seed = name.partition(":")
    if colon and not (seed.isdecimal() and len(seed) < 20):
        raise InputError(f"The seed in '{name}' must be a whole number of at most 19 digits.")
    with tempfile.TemporaryDirectory() as folder:
        return _levelled(write_house(int(seed) if colon else DEFAULT_SEED, Path(folder)))


def _levelled(path: Path) -> World:
    try:
        world = read_sdf(path)
    except RecursionError as error:
        raise InputError(f"The models of {path} are nested too deeply.") from error
    return world.lowered(floor_level(world.collisions))


def _only_world(folder: Path) -> Path:
    files = worlds_in(folder)
    if len(files) != 1:
        listed = ", ".join(file.name for file in files) or "none"
        raise InputError(f"The folder {folder} must hold exactly one world, but holds {listed}.")
    return files[0]
