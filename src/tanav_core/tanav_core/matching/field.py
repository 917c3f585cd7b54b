"""Known surfaces, and how well a scan fits them at a pose."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from tanav_core.geometry import Bools, Bytes, Floats, Ints, Pose, wrap
from tanav_core.maps import OccupancyMap
from tanav_core.matching import kernels
from tanav_core.matching.surfaces import View, map_surfaces

CELL = 0.1
"""The side of the cells that a search steps through."""
_BLUR = 0.12
_LEAST_HOLD = 0.05
_MARGIN = 5


class Spread(NamedTuple):
    """How far off a pose may be: metres along each axis, and radians."""

    distance: float
    angle: float


LOOSE = Spread(1.0, 1.0)


@dataclass(frozen=True)
class Match:
    """A pose of the base in the field.

    `hit` is the share of the scan that lies on known surfaces, and `blocked` the share of its beams
    that pass through one; a beam that goes on to hit another counts half, as glass explains it.
    `information` (3x3, in the field's axes) is what the scan alone tells.
    """

    pose: Pose
    hit: float
    blocked: float
    information: Floats

    @property
    def score(self) -> float:
        """From -1 to 1. A beam that passes through a wall counts against the pose."""
        return self.hit - self.blocked

    @property
    def is_firm(self) -> bool:
        """Whether the scan holds the position in both directions, as a bare corridor does not."""
        weak, strong = np.linalg.eigvalsh(self.information[:2, :2])
        return bool(weak > _LEAST_HOLD * strong)


class Raster(NamedTuple):
    """Nearness to a surface, from 0 to 255, in cells of `CELL`; `origin` is the first's centre."""

    nearness: Bytes
    origin: Floats


class Field:
    """Surfaces to match scans to. `floor` holds (n, 2) places where the robot may stand."""

    def __init__(self, surfaces: Floats, floor: Floats | None = None) -> None:
        self._buckets, self._order = kernels.in_buckets(surfaces)
        self.surfaces = surfaces
        self.floor = floor

    @classmethod
    def from_map(cls, grid: OccupancyMap) -> Field:
        """A map's occupied cells, with its free ones as the floor."""
        stride, repeats = max(int(CELL / 2 / grid.resolution), 1), int(1.5 * grid.resolution / CELL)
        free = grid.free[::stride, ::stride].repeat(repeats + 1, 0).repeat(repeats + 1, 1)
        cells = np.argwhere(free)[:, ::-1] + 0.5
        floor = grid.origin.apply(cells * grid.resolution * stride / (repeats + 1))
        return cls(map_surfaces(grid), floor)

    def fit(self, view: View, pose: Pose) -> Match:
        """How well `view` fits with the base at `pose`."""
        pairs = kernels.pair(self._buckets, view.surfaces, np.array(pose, np.float64))
        hits = kernels.hits(*pairs)
        blocked = (self._blockers(view, pose) >= 0) @ (1 - hits / 2)
        information = kernels.normal_equations(*pairs, kernels.CLOSE)[:, :3]
        count = max(len(view), 1)
        return Match(pose, float(hits.sum()) / count, float(blocked) / count, information)

    def refine(self, view: View, guess: Pose, spread: Spread = LOOSE) -> Match:
        """The best pose within some 0.25 m and 0.1 rad of `guess`.

        `spread` is the guess's standard deviation: it holds whatever the walls leave open.
        """
        start = np.array(guess, np.float64)
        prior = np.array([spread.distance, spread.distance, spread.angle], np.float64) ** -2
        x, y, yaw = kernels.descend(self._buckets, view.surfaces, start, prior).tolist()
        return self.fit(view, Pose(x, y, wrap(yaw)))

    def compare(self, view: View, pose: Pose) -> tuple[Bools, Ints, Ints]:
        """Which points of `view` are new, the surfaces that it sees, and those it sees through."""
        nearest, pairs = kernels.pair(self._buckets, view.surfaces, np.array(pose, np.float64))
        known = kernels.hits(nearest, pairs) > 0.7
        through = self._blockers(view, pose)
        return ~known, self._order[nearest[known]], self._order[through[through >= 0]]

    @cached_property
    def raster(self) -> Raster:
        """The surfaces as a blurred picture, for searching."""
        origin = self.surfaces[:, :2].min(axis=0) - _MARGIN * CELL
        columns, rows = np.rint((self.surfaces[:, :2] - origin) / CELL).astype(int).T
        empty = np.ones((rows.max() + _MARGIN + 1, columns.max() + _MARGIN + 1), np.uint8)
        empty[rows, columns] = 0
        gaps = cv2.distanceTransform(empty, cv2.DIST_L2, 3) * np.float32(CELL / _BLUR)
        return Raster((255 * np.exp(-0.5 * np.minimum(gaps, 5) ** 2)).astype(np.uint8), origin)

    @cached_property
    def standing(self) -> Bools:
        """The cells of `raster` that hold floor; all of them if no floor is given."""
        nearness, origin = self.raster
        cells: Bools = np.full(nearness.shape, self.floor is None)
        if self.floor is not None:
            columns, rows = np.rint((self.floor - origin) / CELL).astype(int).T
            inside = (np.minimum(rows, columns) >= 0) & (rows < len(cells))
            inside &= columns < nearness.shape[1]
            cells[rows[inside], columns[inside]] = True
        return cells

    def _blockers(self, view: View, pose: Pose) -> Ints:
        return kernels.blockers(
            self._buckets, view.surfaces, view.laser, np.array(pose, np.float64)
        )
