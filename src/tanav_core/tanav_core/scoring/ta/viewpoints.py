"""Panoramas as they would look from a little off the driven floor.

The robot keeps clear of walls, but a goal picture may be taken right beside one, where the view
is very different. The edge of the driven floor tells roughly where the walls stand.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from tanav_core.geometry import Bytes, Floats
from tanav_core.planning.grid import CELL, Grid
from tanav_core.planning.rrt_star import interpolate
from tanav_core.scoring.ta.recogniser import HEIGHT, WIDTH

OFF_FLOOR = 0.1, 0.35
"""The least and most metres between a made-up viewpoint and the nearest drive."""
LONGEST_SHIFT = 0.4
WALL_BEYOND = 0.15, 0.4
"""Metres from the viewpoint to the nearest wall are drawn from this range."""
FARTHEST_WALL = 3.0
_TRIES = 3


def step_aside(
    pictures: Bytes, poses: Floats, away: Grid, fov: float, rng: np.random.Generator
) -> None:
    """Move those cameras that are near the floor's edge beyond it, changing both arrays in place.

    `away` holds the metres to the nearest drive, and `fov` is the panoramas' vertical one.
    """
    count = len(poses)
    shifts = LONGEST_SHIFT * np.sqrt(rng.random((count, _TRIES)))
    shifts = shifts * np.exp(1j * rng.uniform(0, math.tau, (count, _TRIES)))
    targets = poses[:, None, :2] + np.stack([shifts.real, shifts.imag], axis=2)
    offsets = away.values[away.index(targets)]
    usable = (OFF_FLOOR[0] < offsets) & (offsets < OFF_FLOOR[1])
    for i in np.flatnonzero(usable.any(axis=1)):
        k = usable[i].argmax()
        wall = max(float(offsets[i, k]) + rng.uniform(*WALL_BEYOND), 0.4)
        old, new = away.cells(poses[i, :2]), away.cells(targets[i, k])
        pictures[i] = _reproject(pictures[i], old, new, poses[i, 2], away.values, wall, fov)
        poses[i, :2] = targets[i, k]


@njit(cache=True, fastmath=True)
def _reproject(
    picture: Bytes, old: Floats, new: Floats, yaw: float, away: Floats, wall: float, fov: float
) -> Bytes:
    """Paint `picture` on upright walls, `wall` metres from the drives, and look from `new`."""
    moved = np.empty_like(picture)
    slopes = np.tan(fov * (0.5 - (np.arange(HEIGHT) + 0.5) / HEIGHT))
    for column in range(WIDTH):
        bearing = yaw + math.pi - (column + 0.5) * math.tau / WIDTH
        dx, dy, reach = math.cos(bearing), math.sin(bearing), 0.0
        while reach < FARTHEST_WALL / CELL:
            gap = wall - interpolate(away, new[0] + reach * dx, new[1] + reach * dy)
            reach += gap / CELL
            if gap < 0.01:
                break
        x, y = new[0] + reach * dx - old[0], new[1] + reach * dy - old[1]
        u = (yaw + math.pi - math.atan2(y, x)) * WIDTH / math.tau - 0.5
        left, across = math.floor(u) % WIDTH, u - math.floor(u)
        right, zoom = (left + 1) % WIDTH, reach / math.hypot(x, y)
        for row in range(HEIGHT):
            v = (0.5 - math.atan(slopes[row] * zoom) / fov) * HEIGHT - 0.5
            top, down = divmod(min(max(v, 0.0), HEIGHT - 1.001), 1.0)
            above, below = picture[int(top)], picture[int(top) + 1]
            for c in range(3):
                upper = above[left, c] * (1 - across) + above[right, c] * across
                lower = below[left, c] * (1 - across) + below[right, c] * across
                moved[row, column, c] = upper * (1 - down) + lower * down + 0.5
    return moved
