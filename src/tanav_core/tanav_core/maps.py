"""Occupancy maps in the YAML-and-picture format of Nav2's map_server."""

from __future__ import annotations

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, ValidationError

from tanav_core.errors import InputError
from tanav_core.geometry import Bools, Floats, Ints, Pose
from tanav_core.images import open_picture

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
MAX_YAML_BYTES = 100_000

_UNEXPLORED_GREY = 205
_WHITE = 3 * 255

_Fraction = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class OccupancyMap:
    """Cells as in `nav_msgs/OccupancyGrid`: (rows, columns), with row 0 at the bottom.

    `origin` is the outer corner of cell (0, 0) in the map frame, and `resolution` a cell's side in
    metres. The `scale` and `raw` modes also give 1 to 99, which is neither free nor occupied.
    `notes` are sentences on what was read differently from what the file says.
    """

    cells: NDArray[np.int8]
    resolution: float
    origin: Pose
    notes: tuple[str, ...] = ()

    @property
    def free(self) -> Bools:
        """The cells known to be empty."""
        return np.asarray(self.cells == FREE)

    @property
    def occupied(self) -> Bools:
        """The cells known to hold an obstacle."""
        return np.asarray(self.cells == OCCUPIED)

    @property
    def unknown(self) -> Bools:
        """The cells never explored."""
        return np.asarray(self.cells == UNKNOWN)

    def index(self, points: Floats) -> tuple[Ints, Ints]:
        """The rows and columns of the cells nearest to (n, 2) points of the map frame."""
        cells = self.origin.inverse().apply(points) / self.resolution
        columns, rows = np.clip(cells, 0, np.subtract(self.cells.shape, 1)[::-1]).astype(int).T
        return rows, columns

    def point(self, cells: Ints) -> Floats:
        """The centres, in the map frame, of (n, 2) rows and columns."""
        return self.origin.apply((cells[..., ::-1] + 0.5) * self.resolution)


class _MapFile(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    image: str = Field(pattern=r"^[^\x00\n]+$")
    resolution: PositiveFloat
    origin: tuple[float, float, float]
    occupied_thresh: _Fraction
    free_thresh: _Fraction
    negate: bool = False
    mode: Annotated[
        Literal["trinary", "scale", "raw"], BeforeValidator(lambda mode: str(mode).lower())
    ] = "trinary"


def load_map(path: Path) -> OccupancyMap:
    """Read a map YAML and its picture.

    Transparent pixels are unknown, except in `raw` mode. Unlike map_server, a trinary map keeps the
    grey that map savers write for unexplored space unknown even where `free_thresh` would free it.
    """
    spec = _read_yaml(path)
    picture = open_picture(path.parent / os.path.expanduser(spec.image))  # noqa: PTH111
    rgba = np.asarray(picture.convert("RGBA"))[::-1]
    brightness = rgba[..., :3].sum(axis=2, dtype=np.uint16)
    values = _cell_values(spec)
    grey = 3 * _UNEXPLORED_GREY
    notes: tuple[str, ...] = ()
    if spec.mode == "trinary" and values[grey] == FREE and np.any(brightness == grey):
        values[grey] = UNKNOWN
        notes = (
            f"free_thresh {spec.free_thresh} would make unexplored grey ({_UNEXPLORED_GREY}) free; "
            "it is kept unknown, as free_thresh 0.196 would.",
        )
    cells = values[brightness]
    if spec.mode != "raw":
        cells[rgba[..., 3] < 255] = UNKNOWN
    return OccupancyMap(cells, spec.resolution, Pose(*spec.origin), notes)


def map_files(grid: OccupancyMap, name: str) -> dict[str, bytes]:
    """The content of `name`.yaml and `name`.pgm, a trinary map."""
    greys = np.select([grid.free, grid.occupied], [254, 0], _UNEXPLORED_GREY).astype(np.uint8)
    picture = io.BytesIO()
    Image.fromarray(greys[::-1]).save(picture, "PPM")
    fields = {
        "image": f"{name}.pgm",
        "mode": "trinary",
        "resolution": grid.resolution,
        "origin": [round(float(value), 6) for value in grid.origin],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    text = yaml.safe_dump(fields, sort_keys=False, default_flow_style=None)
    return {f"{name}.pgm": picture.getvalue(), f"{name}.yaml": text.encode()}


def _cell_values(spec: _MapFile) -> NDArray[np.int8]:
    """The cell value for every sum of red, green and blue."""
    shade = np.arange(_WHITE + 1) / _WHITE
    if spec.mode == "raw":
        percent = np.rint(shade * 255)
        return np.where(percent <= OCCUPIED, percent, UNKNOWN).astype(np.int8)
    occupancy = shade if spec.negate else 1 - shade
    values = np.full(len(shade), UNKNOWN, np.int8)
    if spec.mode == "scale":
        thresholds = [spec.free_thresh, spec.occupied_thresh]
        values[:] = np.rint(np.interp(occupancy, thresholds, [FREE, OCCUPIED]))
    values[occupancy < spec.free_thresh] = FREE
    values[occupancy > spec.occupied_thresh] = OCCUPIED
    return values


def _read_yaml(path: Path) -> _MapFile:
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise InputError(f"{path} is over {MAX_YAML_BYTES // 1000} kB, so it is no map YAML.")
        fields = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"Cannot read the map {path}: {error.strerror}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        where = getattr(error, "problem_mark", None)
        line = f" at line {where.line + 1}" if where else ""
        raise InputError(f"The map {path} is not valid YAML{line}.") from error
    if not isinstance(fields, dict):
        raise InputError(f"{path} is not a map YAML: it has no image, resolution or origin.")
    try:
        spec = _MapFile.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"The map {path} {_first_problem(error)}.") from error
    if spec.mode != "raw" and spec.free_thresh > spec.occupied_thresh:
        raise InputError(
            f"The map {path} has free_thresh {spec.free_thresh} above "
            f"occupied_thresh {spec.occupied_thresh}."
        )
    return spec


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    key = problem["loc"][0]
    if problem["type"] == "missing":
        return "needs origin: [x, y, yaw]" if key == "origin" else f"has no {key}"
    return f"has {key} {problem['input']!r}: {problem['msg'].lower()}"
