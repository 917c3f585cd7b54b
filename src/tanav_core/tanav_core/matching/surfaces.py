"""Surfaces are rows of x, y and a unit normal that points to the side they were seen from.

The normal is zero for what has no direction: a leg, a corner, clutter.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from tanav_core.geometry import Floats, Pose
from tanav_core.maps import OccupancyMap
from tanav_core.sensors import Scan

PATCH = 0.08
"""Metres of surface that one row stands for."""
FARTHEST = 30.0
_SPAN = 0.12
_ROUGHNESS = 0.02


@dataclass(frozen=True)
class View:
    """The surfaces of one scan, and the laser's position, both in `base_link`."""

    surfaces: Floats
    laser: tuple[float, float]

    @classmethod
    def from_points(cls, points: Floats, laser: tuple[float, float] = (0.0, 0.0)) -> View:
        """From (n, 2) points in beam order."""
        near = np.hypot(points[:, 0], points[:, 1]) < FARTHEST
        return cls(_oriented(_thinned(points[near].astype(np.float64)), *laser), laser)

    @classmethod
    def from_scan(cls, scan: Scan) -> View:
        """From a scan's obstacles."""
        return cls.from_points(scan.points(), (float(scan.mount[0, 3]), float(scan.mount[1, 3])))

    def __len__(self) -> int:
        return len(self.surfaces)


def moved(surfaces: Floats, pose: Pose) -> Floats:
    """Surfaces given in the frame at `pose`, in that pose's parent frame."""
    return np.hstack([pose.apply(surfaces[:, :2]), Pose(yaw=pose.yaw).apply(surfaces[:, 2:])])


def merged(surfaces: Floats) -> Floats:
    """One mean row for the surfaces that share a patch and face about the same way."""
    cells = np.floor(surfaces[:, :2] / PATCH).astype(np.int64)
    quarter = np.floor(np.arctan2(surfaces[:, 3], surfaces[:, 2]) / (math.pi / 2) + 0.5) % 4
    facing = np.where(surfaces[:, 2:].any(axis=1), quarter, 4).astype(np.int64)
    keys = (cells[:, 0] * 2**28 + cells[:, 1]) * 5 + facing
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sums = np.column_stack([np.bincount(groups, column) for column in surfaces.T]).astype(float)
    return np.hstack([sums[:, :2] / counts[:, None], _unit(sums[:, 2:])])


def map_surfaces(grid: OccupancyMap) -> Floats:
    """The open faces of a map's occupied cells, at the cells' centres, in the map frame."""
    occupied = np.pad(grid.occupied, 1)
    steps = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    faces = [(occupied & ~np.roll(occupied, -step, (1, 0)))[1:-1, 1:-1] for step in steps]
    sigma = max(PATCH / grid.resolution, 1.0)
    near = [cv2.GaussianBlur(face.astype(np.float32), (0, 0), sigma) for face in faces]
    found = []
    for side, face in enumerate(faces):
        rows, columns = np.nonzero(face)
        normals = sum(np.outer(near[k % 4][face], steps[k % 4]) for k in (side - 1, side, side + 1))
        centres = (np.column_stack([columns, rows]) + 0.5) * grid.resolution
        found.append(np.hstack([centres, _unit(np.asarray(normals))]))
    return moved(np.vstack(found), grid.origin)


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return units


@njit(cache=True)
def _thinned(points: Floats) -> Floats:
    """The mean of each run of points that stays within `PATCH` of its first."""
    means, count, first = np.zeros((len(points), 2)), 0, 0
    for end in range(1, len(points) + 1):
        means[count, 0] += (points[end - 1, 0] - means[count, 0]) / (end - first)
        means[count, 1] += (points[end - 1, 1] - means[count, 1]) / (end - first)
        if end < len(points):
            dx, dy = points[end, 0] - points[first, 0], points[end, 1] - points[first, 1]
            if dx * dx + dy * dy < PATCH**2:
                continue
        count, first = count + 1, end
    return means[:count]


@njit(cache=True)
def _oriented(points: Floats, laser_x: float, laser_y: float) -> Floats:
    """A point has a normal if it lies in the middle of a straight stretch, or else at an end."""
    surfaces = np.zeros((len(points), 4), np.float32)
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        surfaces[index, 0], surfaces[index, 1] = x, y
        before, after = _beyond(points, index, -1), _beyond(points, index, 1)
        nx, ny = _normal(points, before, after) if before < index < after else (0.0, 0.0)
        if nx == ny == 0.0:
            nx, ny = _normal(points, index, _beyond(points, _beyond(points, after, 1), 1))
        if nx == ny == 0.0:
            nx, ny = _normal(points, _beyond(points, _beyond(points, before, -1), -1), index)
        side = math.copysign(1.0, nx * (laser_x - x) + ny * (laser_y - y))
        surfaces[index, 2], surfaces[index, 3] = side * nx, side * ny
    return surfaces


@njit(cache=True)
def _beyond(points: Floats, index: int, step: int) -> int:
    """The first point in that direction that is `_SPAN` away, or else the last."""
    other = index
    while 0 <= other + step < len(points):
        other += step
        dx, dy = points[other, 0] - points[index, 0], points[other, 1] - points[index, 1]
        if dx * dx + dy * dy >= _SPAN**2:
            break
    return other


@njit(cache=True)
def _normal(points: Floats, first: int, last: int) -> tuple[float, float]:
    """Zero unless the stretch is straight and none of its steps is most of its length."""
    dx, dy = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
    length = math.hypot(dx, dy)
    if last - first < 2 or length < _SPAN:
        return 0.0, 0.0
    for k in range(first + 1, last + 1):
        off = (points[k, 0] - points[first, 0]) * dy - (points[k, 1] - points[first, 1]) * dx
        step = math.hypot(points[k, 0] - points[k - 1, 0], points[k, 1] - points[k - 1, 1])
        if abs(off) > _ROUGHNESS * length or step > 0.75 * length:
            return 0.0, 0.0
    return -dy / length, dx / length
