"""Cuts the driven part of a map into rooms."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage
from scipy.cluster.vq import kmeans, vq

from tanav_core.geometry import Bools, Floats, Ints
from tanav_core.maps import OccupancyMap
from tanav_core.rooms.doorways import find_doorways, open_floor

SMALLEST_ROOM = 1.5
"""Square metres of floor."""
OPEN_PLAN, PART = 45.0, 15.0
"""Square metres: floor with no doorway that is larger than one is cut into parts of the other."""
SLIT = 0.12
"""Half the width of a gap that joins nothing: it is a hole in the map's wall."""
_REACH = 1.0
_SQUARE = 2.0
"""The side of the squares by which floor counts as driven."""
_STEPS = [ndimage.generate_binary_structure(2, reach).astype(np.uint8) for reach in (1, 2)]


class Partition(NamedTuple):
    """`cells` holds each map cell's part, or -1. Parts with the same `spaces` share no doorway.

    `depths` are each cell's metres from the nearest place where two parts meet.
    """

    cells: Ints
    spaces: Ints
    depths: Floats


def partition(grid: OccupancyMap, trail: Floats) -> Partition:
    """The parts that the (n, 2) points of `trail` enter, grown over their furniture."""
    floor, cell_area = open_floor(grid), grid.resolution**2
    inner = ndimage.distance_transform_edt(floor & ~find_doorways(grid, floor), grid.resolution)
    spaces, _ = ndimage.label(inner > SLIT)
    areas = np.bincount(spaces.ravel()) * cell_area
    driven = np.unique(np.column_stack(grid.index(trail)), axis=0)
    within = spaces[tuple(driven.T)]
    entered = [s for s in np.unique(within) if s and areas[s] >= SMALLEST_ROOM]
    cells: Ints = np.full(floor.shape, -1, np.int16)
    owners: list[int] = []
    for space in entered:
        own = driven[within == space]
        squares = len(np.unique(own * grid.resolution // _SQUARE, axis=0))
        area = min(areas[space], squares * _SQUARE**2)
        seeds = _seeds(own, math.ceil(area / PART) if area > OPEN_PLAN else 1)
        cells[tuple(seeds.T)] = len(owners) + np.arange(len(seeds))
        owners += [int(space)] * len(seeds)
    cells = _grown(cells, inner > SLIT, cells.size)
    reach = round(_REACH / grid.resolution)
    cells = _grown(cells, floor, 3 * reach)
    meeting = (cells >= 0) & (cv2.dilate(cells, _STEPS[0]) != cells)
    depths = np.full(floor.shape, math.inf)
    if meeting.any():
        depths = ndimage.distance_transform_edt(~meeting, grid.resolution)
    return Partition(_grown(cells, np.ones_like(floor), reach), np.array(owners, int), depths)


def outline(grid: OccupancyMap, cells: Bools) -> list[tuple[float, float]]:
    """The corners, in the map, of the largest piece of `cells`."""
    pieces, _ = cv2.findContours(cells.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    corners = cv2.approxPolyDP(max(pieces, key=cv2.contourArea), 1.0, closed=True)[:, 0, ::-1]
    return [(x, y) for x, y in grid.point(corners.astype(int)).round(2).tolist()]


def _seeds(cells: Ints, count: int) -> Ints:
    """So many of the (n, 2) cells, evenly spread."""
    middles, _ = kmeans(cells * 1.0, count, 3, seed=0)
    return np.unique(cells[vq(middles, cells * 1.0)[0]], axis=0)


def _grown(cells: Ints, allowed: Bools, steps: int) -> Ints:
    """Each part spreads through the `allowed` cells that have none, so never through a wall."""
    for step in range(steps):
        neighbours = cv2.dilate(cells, _STEPS[step % 2])
        reached = (cells < 0) & allowed & (neighbours >= 0)
        if not reached.any():
            break
        cells = np.where(reached, neighbours, cells)
    return cells
