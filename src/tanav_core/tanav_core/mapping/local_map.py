"""A snapshot of the robot's surroundings in the `odom` frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numba import njit

from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.robot import Body

LASER_BIT = 1
"""Set in `LocalMap.unseen` where no beam has passed. Bit `k + 1` stands for `levels(body)[k]`."""
LEVELS = 7
MAX_CLEARANCE = 0.6
HALF_DIAGONAL = math.sqrt(0.5)


def levels(body: Body) -> Floats:
    """The heights at which the depth camera must see through a cell before the body enters it."""
    return np.linspace(body.step, body.height, LEVELS)


@dataclass(frozen=True)
class LocalMap:
    """Obstacles, and the space that has not been seen.

    `unseen` is indexed [row = y, column = x] from the corner `origin`; zero means that the body's
    whole height was seen there. Each row of `obstacles` is x, y and a radius, which is zero except
    for the margin round a thin laser return. `stamp` is that of the sensor heard from least lately.
    Each row of `movers` is the x, y, vx and vy of a laser return that moves, or lately did.
    """

    stamp: float
    origin: tuple[float, float]
    resolution: float
    unseen: Bytes
    obstacles: Floats
    movers: Floats = field(default_factory=lambda: np.empty((0, 4)))

    @cached_property
    def clearance(self) -> Floats:
        """Metres from each cell's centre to the nearest obstacle, up to `MAX_CLEARANCE`."""
        in_cells = (self.obstacles - (*self.origin, 0.0)) / self.resolution
        limit = MAX_CLEARANCE / self.resolution
        cells = np.full(self.unseen.shape, limit, np.float32)
        lower_clearance(cells, in_cells, limit)
        return cells * np.float32(self.resolution)

    def obstacles_near(self, pose: Pose, reach: float) -> Floats:
        """The obstacles within `reach` of `pose`, with positions in the frame of `pose`."""
        x, y, radius = self.obstacles.T
        near = self.obstacles[np.hypot(x - pose.x, y - pose.y) - radius < reach]
        return np.column_stack([pose.inverse().apply(near[:, :2]), near[:, 2]])

    def movers_from(self, pose: Pose) -> Floats:
        """The movers in the frame of `pose`."""
        if not len(self.movers):
            return self.movers
        positions, velocities = self.movers[:, :2], self.movers[:, 2:]
        return np.hstack([pose.inverse().apply(positions), Pose(yaw=-pose.yaw).apply(velocities)])

    def first_unseen(
        self, route: Floats, radius: float, bits: int = 0xFF
    ) -> tuple[float, float, float, int]:
        """The first cell with any of `bits` that a disc touches on its way along (n, 2) `route`.

        Returns the distance driven until then (inf for none), the cell's x and y, and its bits.
        """
        scale = self.resolution
        driven, row, column = _first_unseen(
            self.unseen, (route - self.origin) / scale, radius / scale + HALF_DIAGONAL, bits
        )
        x, y = self.origin[0] + (column + 0.5) * scale, self.origin[1] + (row + 0.5) * scale
        return driven * scale, x, y, int(self.unseen[row, column]) & bits


@njit(cache=True)
def travel_until(x: float, y: float, dx: float, dy: float, radius: float) -> float:
    """How far a disc at the origin moves along unit (dx, dy) before it covers the point (x, y).

    A point that the disc covers already only stops motion towards it.
    """
    ahead, aside = x * dx + y * dy, x * dy - y * dx
    if ahead <= 0.0 or abs(aside) >= radius:
        return math.inf
    return max(ahead - math.sqrt(radius * radius - aside * aside), 0.0)


@njit(cache=True)
def free_travel(obstacles: Floats, directions: Floats, radius: float) -> Floats:
    """How far a disc at the origin can move at each angle among (x, y, radius) obstacles."""
    free = np.full(len(directions), np.inf)
    for k in range(len(directions)):
        dx, dy = math.cos(directions[k]), math.sin(directions[k])
        for i in range(len(obstacles)):
            x, y, margin = obstacles[i, 0], obstacles[i, 1], obstacles[i, 2]
            free[k] = min(free[k], travel_until(x, y, dx, dy, radius + margin))
    return free


@njit(cache=True, fastmath=True)
def lower_clearance(grid: Floats, obstacles: Floats, limit: float) -> None:
    """Lower `grid` to the distance from (x, y, radius) obstacles, in cells from its corner."""
    rows, columns = grid.shape
    for i in range(len(obstacles)):
        x, y, margin = obstacles[i, 0] - 0.5, obstacles[i, 1] - 0.5, obstacles[i, 2]
        reach = limit + margin
        first, last = max(int(x - reach), 0), min(max(int(x + reach) + 1, 0), columns)
        for row in range(max(int(y - reach), 0), min(int(y + reach) + 1, rows)):
            line = grid[row, first:last]
            for k in range(len(line)):
                distance = math.sqrt((first + k - x) ** 2 + (row - y) ** 2) - margin
                line[k] = min(line[k], np.float32(distance))


@njit(cache=True)
def _first_unseen(unseen: Bytes, route: Floats, radius: float, bits: int) -> tuple[float, int, int]:
    size, driven = len(unseen), 0.0
    for i in range(len(route) - 1):
        x0, y0, x1, y1 = route[i, 0], route[i, 1], route[i + 1, 0], route[i + 1, 1]
        length = math.hypot(x1 - x0, y1 - y0)
        if length == 0.0:
            continue
        dx, dy = (x1 - x0) / length, (y1 - y0) / length
        best, best_row, best_column = length, -1, -1
        left, right = max(int(min(x0, x1) - radius), 0), min(int(max(x0, x1) + radius) + 1, size)
        for row in range(
            max(int(min(y0, y1) - radius), 0), min(int(max(y0, y1) + radius) + 1, size)
        ):
            for column in range(left, right):
                if unseen[row, column] & bits:
                    travel = travel_until(column + 0.5 - x0, row + 0.5 - y0, dx, dy, radius)
                    if travel < best:
                        best, best_row, best_column = travel, row, column
        if best_row >= 0:
            return driven + best, best_row, best_column
        driven += length
    return math.inf, 0, 0
