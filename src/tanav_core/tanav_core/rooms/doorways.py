"""Finds the doorways of a map: gaps in line with a wall that is thin enough to have two faces.

A gap between pieces of furniture can be as narrow as a door, but its sides are thick.
"""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np
from scipy import ndimage

from tanav_core.geometry import Bools, Ints
from tanav_core.maps import OccupancyMap

THICKEST_WALL = 0.32
SHORTEST_JAMB = 0.1
SMALLEST_FIXTURE = 0.7
"""Metres across. Anything smaller that stands by itself is a leg or a lamp."""
NARROWEST, WIDEST = 0.6, 2.4
LONE_JAMB, WIDEST_WITH_LONE_JAMB = 0.4, 1.3
"""A doorway may end at a wall that runs across it, if the jamb opposite is this long."""


def open_floor(grid: OccupancyMap) -> Bools:
    """The free cells, and those of small things that stand among them."""
    parts, _ = ndimage.label(~grid.free, np.ones((3, 3)))
    sides = [max(span.stop - span.start for span in box) for box in ndimage.find_objects(parts)]
    return np.asarray(np.array([0, *sides])[parts] * grid.resolution < SMALLEST_FIXTURE)


def find_doorways(grid: OccupancyMap, floor: Bools) -> Bools:
    """The cells of `floor` that a shut door would cover, in walls at right angles to each other."""
    rows, columns = floor.shape
    side = int(np.hypot(rows, columns)) + 2
    degrees = _direction_of_walls(grid.occupied)
    turn = cv2.getRotationMatrix2D((columns // 2, rows // 2), degrees, 1.0)
    turn[:, 2] += (side - columns) // 2, (side - rows) // 2
    upright = (
        cv2.warpAffine(floor.astype(np.uint8), turn, (side, side), flags=cv2.INTER_NEAREST) > 0
    )
    shut = _along_rows(upright, grid.resolution) | _along_rows(upright.T, grid.resolution).T
    thick = cv2.dilate(shut.astype(np.uint8), np.ones((3, 3), np.uint8))
    back = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    return floor & (cv2.warpAffine(thick, turn, (columns, rows), flags=back) > 0)


def _direction_of_walls(occupied: Bools) -> float:
    """The degrees at which the occupied cells fall into the fewest lines."""
    cells = np.argwhere(occupied) @ (1j, 1)

    def sharpness(degrees: float) -> float:
        turned = cells * np.exp(-1j * np.radians(degrees))
        lines = (np.unique(axis // 2, return_counts=True)[1] for axis in (turned.real, turned.imag))
        return float(sum(counts @ counts for counts in lines))

    return max((half / 2 for half in range(-90, 90)), key=sharpness)


def _along_rows(floor: Bools, resolution: float) -> Bools:
    """Walls are made a cell thicker each way, so that two jambs not quite in line share a row."""
    floor = ndimage.binary_erosion(floor, np.ones((3, 1)))
    thin = ~floor & ((_run_lengths(~floor.T).T - 2) * resolution <= THICKEST_WALL)
    jambs = _run_lengths(thin) * resolution
    shut = np.zeros_like(floor)
    for row, first, end in _runs(floor):
        width = (end - first) * resolution
        if NARROWEST <= width <= WIDEST and first and end < floor.shape[1]:
            short, long = sorted((jambs[row, first - 1], jambs[row, end]))
            lone = long >= LONE_JAMB and width <= WIDEST_WITH_LONE_JAMB
            shut[row, first:end] = lone or short >= SHORTEST_JAMB
    return shut


def _runs(cells: Bools) -> Iterator[tuple[int, int, int]]:
    """The row, first column and end of each stretch of true cells."""
    rows, edges = np.nonzero(np.diff(cells, axis=1, prepend=False, append=False))
    return zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)


def _run_lengths(cells: Bools) -> Ints:
    """For each true cell the length of its stretch along the row, and zero for the others."""
    runs, _ = ndimage.label(cells, [[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    return np.where(cells, np.bincount(runs.ravel())[runs], 0)
