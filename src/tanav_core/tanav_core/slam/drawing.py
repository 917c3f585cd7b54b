"""Occupancy maps from scans and depth images whose poses are known."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numba import njit
from scipy import ndimage

from tanav_core.errors import InputError
from tanav_core.geometry import Bools, Floats, Ints, Pose
from tanav_core.mapping import layers
from tanav_core.mapping.local_map import LEVELS
from tanav_core.mapping.local_mapper import RESOLUTION, blank_layers, fold_depth
from tanav_core.maps import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tanav_core.matching import Spread
from tanav_core.matching.search import is_near
from tanav_core.matching.surfaces import FARTHEST
from tanav_core.sensors import DepthImage, Scan

MOST_CELLS = 100_000_000
_MOVED = Spread(0.1, 0.1)
_PAUSE = 5.0
_SOLID = 0.3
"""The share of the scans reaching a cell that must end in it. A passer-by is in fewer."""
_SHORT = 1.5
"""Cells before its end at which a beam stops clearing."""
_NARROWEST = 4
_THICKEST = 21
_MARGIN = 0.5
_LOWEST = 0.1
_ABOVE_CAMERA = 0.1


def spaced(scans: Sequence[Scan], poses: Floats) -> Iterator[tuple[Scan, Pose]]:
    """The scans between which the robot has moved, and one every few seconds when it stands."""
    last, stamp = Pose(), -math.inf
    for scan, row in zip(scans, poses.tolist(), strict=True):
        if scan.stamp - stamp > _PAUSE or not is_near(last, Pose(*row), _MOVED):
            last, stamp = Pose(*row), scan.stamp
            yield scan, last


def draw_scans(placed: Sequence[tuple[Scan, Pose]]) -> OccupancyMap:
    """What the laser saw. A beam with no return clears nothing: glass and black cloth give none."""
    bounds = np.array([_bounds(*pair) for pair in placed])
    corner = np.floor((bounds[:, 0].min(axis=0) - _MARGIN) / RESOLUTION) * RESOLUTION
    width, height = bounds[:, 1].max(axis=0) + _MARGIN - corner
    if width * height > MOST_CELLS * RESOLUTION**2:
        raise InputError(f"The drive spans {width:.0f} by {height:.0f} m, too much for one map.")
    counts = np.zeros((math.ceil(height / RESOLUTION), math.ceil(width / RESOLUTION), 3), np.int32)
    for number, (scan, pose) in enumerate(placed, 1):
        rays = (_rays(scan, pose) - corner) / RESOLUTION
        _cast(counts, number, rays[0], rays[1:])
    hits, reached = counts[..., 0], counts[..., 1]
    occupied = (hits >= min(2, len(placed))) & (hits >= _SOLID * reached)
    trail = (np.array([pose[:2] for _, pose in placed]) - corner) / RESOLUTION
    free = _floor((reached > hits) & ~occupied, occupied, trail.astype(int))
    occupied &= ndimage.maximum_filter(free, _THICKEST)
    cells = np.select([occupied, free], [OCCUPIED, FREE], UNKNOWN).astype(np.int8)
    return _cropped(OccupancyMap(cells, RESOLUTION, Pose(*corner.tolist())))


def add_depth(grid: OccupancyMap, placed: Iterable[tuple[DepthImage, Pose]]) -> OccupancyMap:
    """`grid` with what the depth camera saw up to its own height, and did not later see through."""
    seen, heights = None, np.empty(0)
    for image, pose in placed:
        if seen is None:
            seen = blank_layers(LEVELS, max(grid.cells.shape))
            heights = np.linspace(_LOWEST, max(image.mount[2, 3], _LOWEST) + _ABOVE_CAMERA, LEVELS)
        fold_depth(seen, heights, image, grid.origin.between(pose), 0.0)
    if seen is None:
        return grid
    rows, columns = grid.cells.shape
    struck = (seen[:, layers.HIT, :rows, :columns] != layers.NEVER).any(axis=0)
    return replace(grid, cells=np.where(struck, np.int8(OCCUPIED), grid.cells))


def _floor(clear: Bools, occupied: Bools, trail: Ints) -> Bools:
    """The clear cells but for lone rays, and for what a mirror or a window shows beyond a wall."""
    wide = ndimage.binary_opening(clear | occupied, np.ones((_NARROWEST, _NARROWEST), bool))
    parts, _ = ndimage.label(clear & wide)
    visited = parts[trail[:, 1], trail[:, 0]]
    return np.isin(parts, visited[visited > 0])


def _cropped(grid: OccupancyMap) -> OccupancyMap:
    """Without the unknown border, but for a margin."""
    margin, known = round(_MARGIN / RESOLUTION), np.argwhere(~grid.unknown)
    bottom, left = np.maximum(known.min(axis=0, initial=max(grid.cells.shape)) - margin, 0)
    top, right = known.max(axis=0, initial=0) + margin + 1
    origin = grid.origin.compose(Pose(int(left) * RESOLUTION, int(bottom) * RESOLUTION))
    return (
        replace(grid, cells=grid.cells[bottom:top, left:right], origin=origin)
        if len(known)
        else grid
    )


def _rays(scan: Scan, pose: Pose) -> Floats:
    """The laser's position, and then its returns."""
    points = scan.points()
    return pose.apply(np.vstack([scan.mount[:2, 3], points[np.hypot(*points.T) < FARTHEST]]))


def _bounds(scan: Scan, pose: Pose) -> tuple[Floats, Floats]:
    rays = _rays(scan, pose)
    return np.minimum(rays.min(axis=0), pose[:2]), np.maximum(rays.max(axis=0), pose[:2])


@njit(cache=True)
def _cast(counts: Ints, number: int, source: Floats, ends: Floats) -> None:
    """A cell counts the scans that ended in it and those that reached it, and notes the last."""
    for beam in range(len(ends)):
        row, column = int(ends[beam, 1]), int(ends[beam, 0])
        if counts[row, column, 2] != number:
            counts[row, column, 0] += 1
            counts[row, column, 1] += 1
            counts[row, column, 2] = number
    for beam in range(len(ends)):
        dx, dy = ends[beam, 0] - source[0], ends[beam, 1] - source[1]
        length = math.hypot(dx, dy)
        for step in range(int(length - _SHORT) + 1 if length > _SHORT else 0):
            row, column = int(source[1] + dy * step / length), int(source[0] + dx * step / length)
            if counts[row, column, 2] != number:
                counts[row, column, 1] += 1
                counts[row, column, 2] = number
