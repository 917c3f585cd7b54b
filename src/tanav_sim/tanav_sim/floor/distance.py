"""Distances to line segments, made quick by a raster that names each cell's nearest segment.

Lengths are in cells, with the centre of cell [row, column] at (column, row).
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from tanav_core.geometry import Bools, Floats, Ints


@njit(cache=True, inline="always")
def _offset(segments: Floats, i: int, x: float, y: float) -> tuple[float, float]:
    """From the closest point of segment `i` to (x, y)."""
    px, py = x - segments[i, 0], y - segments[i, 1]
    dx, dy = segments[i, 2] - segments[i, 0], segments[i, 3] - segments[i, 1]
    along = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
    return px - along * dx, py - along * dy


@njit(cache=True, inline="always")
def _offer(segments: Floats, i: int, x: int, y: int, nearest: Ints, squared: Floats) -> None:
    if i >= 0 and i != nearest[y, x]:
        dx, dy = _offset(segments, i, x, y)
        if dx * dx + dy * dy < squared[y, x]:
            nearest[y, x], squared[y, x] = i, dx * dx + dy * dy


@njit(cache=True)
def nearest_segments(segments: Floats, shape: tuple[int, int]) -> tuple[Ints, Floats]:
    """Each cell's nearest segment and its distance. Segments keep two cells from the edge."""
    nearest, squared = np.full(shape, -1, np.int32), np.full(shape, np.inf)
    for i in range(len(segments)):
        x0, y0, x1, y1 = segments[i]
        steps = int(math.hypot(x1 - x0, y1 - y0)) + 1
        for step in range(steps + 1):
            column, row = int(x0 + (x1 - x0) * step / steps), int(y0 + (y1 - y0) * step / steps)
            for y in range(row - 1, row + 3):
                for x in range(column - 1, column + 3):
                    _offer(segments, i, x, y, nearest, squared)
    for direction in (1, -1, 1, -1):
        _sweep(segments, direction, nearest, squared)
    return nearest, np.sqrt(squared)


@njit(cache=True)
def _sweep(segments: Floats, direction: int, nearest: Ints, squared: Floats) -> None:
    """Offer each cell the segments of the row before it and of the cells on either side."""
    height, width = nearest.shape
    for n in range(height):
        y = n if direction > 0 else height - 1 - n
        before = y - direction if n else y
        for x in range(width):
            for other in range(max(x - 1, 0), min(x + 2, width)):
                _offer(segments, nearest[before, other], x, y, nearest, squared)
            _offer(segments, nearest[y, max(x - 1, 0)], x, y, nearest, squared)
        for x in range(width - 2, -1, -1):
            _offer(segments, nearest[y, x + 1], x, y, nearest, squared)


@njit(cache=True, inline="always")
def _corner(shape: tuple[int, ...], x: float, y: float) -> tuple[int, int]:
    """The column and row of the lowest of the four cells round a point."""
    return min(max(int(x), 0), shape[1] - 2), min(max(int(y), 0), shape[0] - 2)


@njit(cache=True)
def away(segments: Floats, nearest: Ints, x: float, y: float) -> tuple[float, float]:
    """The vector from the nearest obstacle's edge to a point."""
    column, row = _corner(nearest.shape, x, y)
    best_x = best_y = math.inf
    for n in range(4):
        dx, dy = _offset(segments, nearest[row + n // 2, column + n % 2], x, y)
        if dx * dx + dy * dy < best_x * best_x + best_y * best_y:
            best_x, best_y = dx, dy
    return best_x, best_y


@njit(cache=True)
def clearance(segments: Floats, nearest: Ints, solid: Bools, x: float, y: float) -> float:
    """The distance to the nearest obstacle's edge, or 0 among solid cells."""
    column, row = _corner(nearest.shape, x, y)
    if solid[row : row + 2, column : column + 2].all():
        return 0.0
    return math.hypot(*away(segments, nearest, x, y))


@njit(cache=True)
def crosses(segments: Floats, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether the line from a to b meets a segment."""
    for i in range(len(segments)):
        x0, y0, x1, y1 = segments[i, 0], segments[i, 1], segments[i, 2], segments[i, 3]
        first = (bx - ax) * (y0 - ay) - (by - ay) * (x0 - ax)
        second = (bx - ax) * (y1 - ay) - (by - ay) * (x1 - ax)
        if first * second <= 0 and first != second:
            start = (x1 - x0) * (ay - y0) - (y1 - y0) * (ax - x0)
            end = (x1 - x0) * (by - y0) - (y1 - y0) * (bx - x0)
            if start * end <= 0:
                return True
    return False
