"""What a localiser takes from a model's folder, or from a map alone."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from tanav_core.errors import InputError
from tanav_core.maps import OccupancyMap, load_map
from tanav_core.matching import Field
from tanav_core.model_folder import MANIFEST, read_manifest, require_camera
from tanav_core.robot import Robot
from tanav_core.scoring.ta.model import HouseModel
from tanav_core.scoring.ta.recogniser import Recogniser

MAP_FILE, LASER_MAP_FILE = "map.yaml", "laser_map.yaml"


class NoMapError(InputError):
    """A model that was trained without a laser, or before models held a map."""


class KnownHome(NamedTuple):
    """The map to plan on, what the laser sees of it, and the place estimate if there is one."""

    map: OccupancyMap
    field: Field
    recogniser: Recogniser | None


def load_home(path: Path, robot: Robot) -> KnownHome:
    """From a model, from the folder that `tanav map` made, or from a map YAML."""
    if not path.is_dir():
        grid = load_map(path)
        return KnownHome(grid, Field.from_map(grid), None)
    if not (path / MAP_FILE).exists():
        read_manifest(path)
        raise NoMapError(f"The model in {path} has no map; train it again from bags with scans.")
    field = Field.from_map(load_map(path / LASER_MAP_FILE))
    return KnownHome(load_map(path / MAP_FILE), field, _recogniser(path, robot))


def _recogniser(folder: Path, robot: Robot) -> Recogniser | None:
    if not (folder / MANIFEST).exists() or (manifest := read_manifest(folder)).scorer != "ta":
        return None
    require_camera(manifest.camera, robot.camera, f"The model in {folder}")
    return HouseModel.read(folder, manifest).recogniser(robot.camera.mount)
