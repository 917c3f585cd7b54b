"""The robot's own copy of a map, kept up to date with what it sees."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.mapping.local_map import LASER_BIT, LocalMap, lower_clearance
from tanav_core.maps import FREE, UNKNOWN, OccupancyMap

COARSEST = 0.06
"""Metres. The cells of a coarser map are divided."""
BLANK_CELL = 0.025
BLANK_MARGIN = 8.0
"""Metres that a chart without a map reaches beyond the robot and its goal."""
MAX_CELLS = 70_000_000
UNKNOWN_LEEWAY = 0.04
"""Metres by which unknown cells count as farther off: the body stays out, but needs no margin."""


class Chart:
    """`clearance` is the distance in cells from each cell's centre to an obstacle, up to a limit.

    Obstacles that the robot sees are kept as points, until it sees that they have gone. The map's
    own stay, since they may be glass or a fence painted before stairs.
    """

    def __init__(self, grid: OccupancyMap, limit: float) -> None:
        """Clearances are told up to `limit` metres."""
        split = math.ceil(grid.resolution / COARSEST)
        _check_size(grid.cells.size * split**2)
        cells = grid.cells.repeat(split, axis=0).repeat(split, axis=1)
        self._cells = np.pad(cells, 1, constant_values=UNKNOWN)
        self.metre = split / grid.resolution
        """A metre in cells."""
        self._frame = grid.origin.compose(Pose(-0.5 / self.metre, -0.5 / self.metre))
        self._limit = limit
        self._seen = np.empty((0, 3))
        self.clearance = self._measure(0, 0, *self._cells.shape[::-1])

    @staticmethod
    def blank(points: Floats, limit: float) -> Chart:
        """A chart of nothing but free space round (n, 2) points."""
        low, high = points.min(axis=0) - BLANK_MARGIN, points.max(axis=0) + BLANK_MARGIN
        columns, rows = np.ceil((high - low) / BLANK_CELL).tolist()
        _check_size(rows * columns)
        cells = np.full((int(rows), int(columns)), FREE, np.int8)
        return Chart(OccupancyMap(cells, BLANK_CELL, Pose(*low.tolist())), limit)

    def widened(self, point: Floats) -> Chart:
        """This blank chart, or a larger one once `point` nears its edge."""
        corners = self.to_metres(np.array([(0, 0), self._cells.shape[::-1]], float))
        if min(*(point - corners[0]), *(corners[1] - point)) > 0.75 * BLANK_MARGIN:
            return self
        inner = corners + np.array([[BLANK_MARGIN], [-BLANK_MARGIN]])
        wider = Chart.blank(np.vstack([inner, point]), self._limit)
        wider._seen = self._seen.copy()
        wider._seen[:, :2] = wider.to_cells(self.to_metres(self._seen[:, :2]))
        wider.clearance = wider._measure(0, 0, *wider._cells.shape[::-1])
        return wider

    def to_cells(self, points: Floats) -> Floats:
        """(..., 2) points of the map's frame as columns and rows, whole at a cell's centre."""
        return self._frame.inverse().apply(points) * self.metre

    def to_metres(self, cells: Floats) -> Floats:
        """The inverse of `to_cells`."""
        return self._frame.apply(cells / self.metre)

    def value(self, point: Floats) -> int | None:
        """The map's value at a point of its frame; None outside it."""
        column, row = np.rint(self.to_cells(point)).tolist()
        rows, columns = self._cells.shape
        if not (0 < row < rows - 1 and 0 < column < columns - 1):
            return None
        return int(self._cells[int(row), int(column)])

    def fold(self, local_map: LocalMap, odom: Pose) -> None:
        """Take in what `local_map` shows; `odom` is the pose of its frame in the map's."""
        side = len(local_map.unseen) * local_map.resolution
        square = np.array([(0, 0), (side, 0), (0, side), (side, side)]) + local_map.origin
        corners, reach = self.to_cells(odom.apply(square)), self._limit * self.metre
        size = self._cells.shape[::-1]
        left, bottom = np.clip(corners.min(axis=0) - reach, 0, size).astype(int).tolist()
        right, top = np.clip(corners.max(axis=0) + reach, 0, size).astype(int).tolist()
        if left == right or bottom == top:
            return
        self._remember(local_map, odom)
        self.clearance[bottom:top, left:right] = self._measure(left, bottom, right, top)

    def _remember(self, local_map: LocalMap, odom: Pose) -> None:
        """Keep the present obstacles, and of those out of the laser's sight one to a local cell."""
        obstacles = local_map.obstacles
        fresh = np.column_stack(
            [self.to_cells(odom.apply(obstacles[:, :2])), obstacles[:, 2] * self.metre]
        )
        kept = self._seen[self._unseen(self._seen[:, :2], local_map, odom) & LASER_BIT != 0]
        points = np.vstack([fresh, kept])
        squares = np.floor(points[:, :2] / (self.metre * local_map.resolution)) @ (1.0, 1e6)
        firsts = np.unique(squares, return_index=True)[1]
        self._seen = np.vstack([fresh, points[firsts[firsts >= len(fresh)]]])

    def _unseen(self, cells: Floats, local_map: LocalMap, odom: Pose) -> Bytes:
        """The local map's unseen bits at (n, 2) cells."""
        points = odom.inverse().apply(self.to_metres(cells))
        columns, rows = np.floor((points - local_map.origin) / local_map.resolution).astype(int).T
        size = len(local_map.unseen)
        inside = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < size)
        return np.where(inside, local_map.unseen[rows * inside, columns * inside], np.uint8(0xFF))

    def _measure(self, left: int, bottom: int, right: int, top: int) -> Floats:
        """The clearance of a window."""
        limit = self._limit * self.metre
        x, y = min(math.ceil(limit), left), min(math.ceil(limit), bottom)
        cells = self._cells[
            bottom - y : top + math.ceil(limit), left - x : right + math.ceil(limit)
        ]
        inner = np.s_[y : y + top - bottom, x : x + right - left]
        field = np.full((top - bottom, right - left), limit, np.float32)
        for barred, leeway in ((cells > FREE, 0.0), (cells == UNKNOWN, UNKNOWN_LEEWAY)):
            if barred.any():
                open_cells = (~barred).view(np.uint8)
                away = cv2.distanceTransform(open_cells, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[inner]
                np.minimum(field, away + np.float32(leeway * self.metre - 0.5), out=field)
        lower_clearance(field, self._seen - (left - 0.5, bottom - 0.5, 0.0), limit)
        return field


def _check_size(cells: float) -> None:
    if not cells <= MAX_CELLS:
        raise InputError(
            f"Planning there would take {cells / 1e6:.0f} million cells; "
            f"the limit is {MAX_CELLS / 1e6:.0f} million."
        )
