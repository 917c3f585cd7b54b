"""Kernels that fold one scan or one depth image into the rolling grid.

Every cell of a layer is five numbers: when it was last seen through, when it last held an
obstacle, and that obstacle's x, y and a third value (the laser's margin, or the depth camera's z).
Keeping the measured point rather than the cell lets an obstacle be cleared only by a ray that
passes that very point, so a table's edge does not vanish as it leaves the field of view.
Positions are metres from the grid's corner.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from tanav_core.geometry import Bytes, Floats
from tanav_core.mapping.local_map import LASER_BIT

SEEN, HIT, X, Y, THIRD = range(5)
NEVER = -np.inf
SURFACE = 0.03
"""A point this close behind a measured surface counts as lying on it."""


@njit(cache=True)
def clear_by_laser(
    layer: Floats, to_laser: Floats, free: Floats, angle_min: float, increment: float
) -> None:
    """Forget the obstacles that this scan has a clear view of. `to_laser` is a 4x4 transform."""
    for row in range(layer.shape[1]):
        for column in range(layer.shape[2]):
            if layer[HIT, row, column] == NEVER:
                continue
            x, y = layer[X, row, column], layer[Y, row, column]
            u = to_laser[0, 0] * x + to_laser[0, 1] * y + to_laser[0, 3]
            v = to_laser[1, 0] * x + to_laser[1, 1] * y + to_laser[1, 3]
            turned = (math.atan2(v, u) - angle_min) * math.copysign(1.0, increment)
            beam = int(turned % math.tau / abs(increment))
            if (
                beam + 1 < len(free)
                and min(free[beam], free[beam + 1]) > math.hypot(u, v) - SURFACE
            ):
                layer[HIT, row, column] = NEVER


@njit(cache=True)
def mark_by_laser(
    layer: Floats,
    resolution: float,
    now: float,
    source: Floats,
    directions: Floats,
    free: Floats,
    hits: Floats,
    margins: Floats,
) -> None:
    """Mark the cells along each beam as seen, and store the mean return of each cell."""
    size = layer.shape[1]
    count, last_row, last_column = 0, -1, -1
    for beam in range(len(free)):
        dx, dy = directions[beam, 0], directions[beam, 1]
        u, v = source[0] / resolution, source[1] / resolution
        for _ in range(math.ceil(min(free[beam] / resolution, 2 * size))):
            if not (0 <= u < size and 0 <= v < size):
                break
            layer[SEEN, int(v), int(u)] = now
            u, v = u + dx, v + dy
        x, y = source[0] + dx * hits[beam], source[1] + dy * hits[beam]
        if not (0 <= x / resolution < size and 0 <= y / resolution < size):
            continue
        row, column = int(y / resolution), int(x / resolution)
        same = row == last_row and column == last_column
        if not same and layer[HIT, row, column] == now:
            continue
        count = count + 1 if same else 1
        last_row, last_column = row, column
        layer[HIT, row, column] = now
        layer[X, row, column] += (x - layer[X, row, column]) / count
        layer[Y, row, column] += (y - layer[Y, row, column]) / count
        layer[THIRD, row, column] = margins[beam]


@njit(cache=True, inline="always")
def _project(projection: Floats, x: float, y: float, z: float) -> tuple[float, float, float]:
    depth = projection[2, 0] * x + projection[2, 1] * y + projection[2, 2] * z + projection[2, 3]
    if depth < 0.01:
        return -1.0, -1.0, depth
    u = projection[0, 0] * x + projection[0, 1] * y + projection[0, 2] * z + projection[0, 3]
    v = projection[1, 0] * x + projection[1, 1] * y + projection[1, 2] * z + projection[1, 3]
    return u / depth, v / depth, depth


@njit(cache=True)
def clear_by_depth(
    layers: Floats,
    resolution: float,
    now: float,
    heights: Floats,
    projection: Floats,
    nearest: Floats,
    farthest: Floats,
    window: tuple[int, int, int, int],
    reach: float,
) -> None:
    """Mark the levels that the image sees, and forget the obstacles that it sees through.

    `nearest` and `farthest` are the least and greatest free depth round each pixel, and `window`
    holds the first and last row and column to visit.
    """
    rows, columns = nearest.shape
    for level in range(len(heights)):
        layer = layers[level]
        for row in range(window[0], window[1]):
            for column in range(window[2], window[3]):
                x, y = (column + 0.5) * resolution, (row + 0.5) * resolution
                u, v, depth = _project(projection, x, y, heights[level])
                inside = 0 <= u <= columns - 1 and 0 <= v <= rows - 1 and depth < reach
                if inside and farthest[int(v + 0.5), int(u + 0.5)] > max(depth - SURFACE, 0.0):
                    layer[SEEN, row, column] = now
                if layer[HIT, row, column] == NEVER:
                    continue
                x, y, z = layer[X, row, column], layer[Y, row, column], layer[THIRD, row, column]
                u, v, depth = _project(projection, x, y, z)
                inside = 1 <= u <= columns - 2 and 1 <= v <= rows - 2 and depth < reach
                if inside and nearest[int(v + 0.5), int(u + 0.5)] > depth:
                    layer[HIT, row, column] = NEVER


@njit(cache=True)
def mark_by_depth(
    layers: Floats,
    resolution: float,
    now: float,
    heights: Floats,
    rays: Floats,
    depths: Floats,
    reach: float,
) -> None:
    """Keep, per cell and level, the point nearest the camera. `rays` (3x4) unprojects pixels."""
    size, spacing = layers.shape[2], heights[1] - heights[0]
    for v in range(depths.shape[0]):
        for u in range(depths.shape[1]):
            depth = depths[v, u]
            if not 0.0 < depth < reach:
                continue
            z = (rays[2, 0] * u + rays[2, 1] * v + rays[2, 2]) * depth + rays[2, 3]
            if not heights[0] < z < heights[-1] + SURFACE:
                continue
            dx = (rays[0, 0] * u + rays[0, 1] * v + rays[0, 2]) * depth
            dy = (rays[1, 0] * u + rays[1, 1] * v + rays[1, 2]) * depth
            x, y = dx + rays[0, 3], dy + rays[1, 3]
            if not (0 <= x / resolution < size and 0 <= y / resolution < size):
                continue
            level = min(int((z - heights[0]) / spacing + 0.5), len(heights) - 1)
            row, column = int(y / resolution), int(x / resolution)
            old_x = layers[level, X, row, column] - rays[0, 3]
            old_y = layers[level, Y, row, column] - rays[1, 3]
            empty = layers[level, HIT, row, column] == NEVER
            if empty or dx * dx + dy * dy < old_x * old_x + old_y * old_y:
                layers[level, X, row, column] = x
                layers[level, Y, row, column] = y
                layers[level, THIRD, row, column] = z
            layers[level, HIT, row, column] = now


@njit(cache=True)
def mark_body(
    layers: Floats, resolution: float, now: float, x: float, y: float, radius: float
) -> None:
    """The space that the robot itself fills is seen and empty."""
    for row in range(int((y - radius) / resolution), int((y + radius) / resolution) + 1):
        for column in range(int((x - radius) / resolution), int((x + radius) / resolution) + 1):
            if math.hypot((column + 0.5) * resolution - x, (row + 0.5) * resolution - y) > radius:
                continue
            for k in range(len(layers)):
                layers[k, SEEN, row, column] = now
                offset = math.hypot(layers[k, X, row, column] - x, layers[k, Y, row, column] - y)
                if offset < radius - SURFACE:
                    layers[k, HIT, row, column] = NEVER


@njit(cache=True)
def flatten(layers: Floats, since: float, x: float, y: float) -> tuple[Bytes, Floats]:
    """The unseen bits of each cell, and its obstacle nearest to (x, y); layer 0 is the laser's.

    What is older than `since` is forgotten, and a forgotten obstacle leaves its cell unseen.
    """
    size = layers.shape[2]
    unseen = np.zeros((size, size), np.uint8)
    slots = np.full((size, size), -1, np.int32)
    obstacles, count = np.empty((size * size, 3)), 0
    for k in range(len(layers)):
        layer, bit = layers[k], np.uint8(1 << k)
        for row in range(size):
            for column in range(size):
                if layer[HIT, row, column] == NEVER:
                    continue
                if layer[HIT, row, column] < since:
                    layer[HIT, row, column] = layer[SEEN, row, column] = NEVER
                    continue
                px, py, slot = layer[X, row, column], layer[Y, row, column], slots[row, column]
                if slot < 0:
                    slot = slots[row, column] = count
                    obstacles[slot, 2] = layer[THIRD, row, column] if k == 0 else 0.0
                    count += 1
                elif (px - x) ** 2 + (py - y) ** 2 >= (obstacles[slot, 0] - x) ** 2 + (
                    obstacles[slot, 1] - y
                ) ** 2:
                    continue
                obstacles[slot, 0], obstacles[slot, 1] = px, py
            seen, bits = layer[SEEN, row], unseen[row]
            for column in range(size):
                bits[column] |= bit * (seen[column] < since)
    if len(layers) > 1:
        for row in range(size):
            for column in range(size):
                if unseen[row, column] == LASER_BIT:
                    unseen[row, column] = 0
    return unseen, obstacles[:count].copy()
