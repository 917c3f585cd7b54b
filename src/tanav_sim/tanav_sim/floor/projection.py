"""Triangles cut to a range of heights and seen from above.

Lengths in x and y are in cells, with the centre of cell [row, column] at (column, row).
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from tanav_core.geometry import Bools, Floats, Ints

_NUDGE = (1.37e-6, 0.73e-6)
"""Keeps cell centres off the edges that triangles share, so that each counts once."""


def clip(triangles: Floats, low: float, high: float) -> Floats:
    """Triangles that make up the parts of `triangles` between two heights."""
    flip: Floats = np.array([1.0, 1.0, -1.0])
    return _above(_above(triangles, low) * flip, -high) * flip


def _above(triangles: Floats, level: float) -> Floats:
    kept = triangles[..., 2] > level
    count = kept.sum(axis=1)
    tip, _, _, to_second, to_third = _cut(triangles[count == 1], kept[count == 1], level)
    _, second, third, from_second, from_third = _cut(
        triangles[count == 2], ~kept[count == 2], level
    )
    parts = (
        (tip, to_second, to_third),
        (from_second, second, third),
        (from_second, third, from_third),
    )
    return np.concatenate([triangles[count == 3], *(np.stack(part, axis=1) for part in parts)])


def _cut(triangles: Floats, alone: Bools, level: float) -> tuple[Floats, ...]:
    """The corners, starting with the one alone on its side, and where its edges cross `level`."""
    order = (alone.argmax(axis=1)[:, None] + np.arange(3)) % 3
    a, b, c = np.take_along_axis(triangles, order[..., None], axis=1).swapaxes(0, 1)
    ab, ac = (a + (p - a) * (level - a[:, 2:]) / (p[:, 2:] - a[:, 2:]) for p in (b, c))
    return a, b, c, ab, ac


def edges(triangles: Floats) -> Floats:
    """The distinct (n, 4) edges x0, y0, x1, y1 of the triangles."""
    corners = np.round(triangles[..., 0] + 1j * triangles[..., 1], 4)
    ends = np.sort(np.stack([corners, np.roll(corners, 1, axis=1)], axis=-1).reshape(-1, 2))
    return np.unique(ends.view(np.float64), axis=0)


def covered(triangles: Floats, shape: tuple[int, int]) -> Bools:
    """The cells whose centres lie under a triangle."""
    count = np.zeros(shape, np.int32)
    _count(triangles, False, count)
    return count > 0


def inside(solids: list[Floats], level: float, shape: tuple[int, int]) -> Bools:
    """The cells whose centres, at height `level`, lie within one of the closed surfaces.

    Within means that a line leaves through the outside both upwards and downwards, which a lone
    sheet or a room's inward-facing shell does not satisfy.
    """
    result = np.zeros(shape, bool)
    for solid in solids:
        low, high = solid.min(axis=(0, 1)), solid.max(axis=(0, 1))
        if not low[2] <= level < high[2]:
            continue
        x, y = np.maximum(low[:2], 0).astype(int)
        window = result[y : max(math.ceil(high[1]) + 1, 0), x : max(math.ceil(high[0]) + 1, 0)]
        up, down = np.zeros((2, *window.shape), np.int32)
        _count(clip(solid - [x, y, 0], level, math.inf), True, up)
        _count(clip(solid - [x, y, 0], -math.inf, level), True, down)
        window |= (up > 0) & (down < 0)
    return result


@njit(cache=True)
def _count(triangles: Floats, signed: bool, count: Ints) -> None:
    """Add 1 under each triangle; if `signed`, -1 under those that face down."""
    for triangle in triangles:
        x, y = triangle[:, 0] + _NUDGE[0], triangle[:, 1] + _NUDGE[1]
        area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
        if area == 0:
            continue
        for row in range(max(math.ceil(y.min()), 0), min(math.ceil(y.max()), count.shape[0])):
            left, right = math.inf, -math.inf
            for i in range(3):
                if (y[i - 1] <= row) != (y[i] <= row):
                    crossing = x[i] + (row - y[i]) * (x[i - 1] - x[i]) / (y[i - 1] - y[i])
                    left, right = min(left, crossing), max(right, crossing)
            for column in range(max(math.ceil(left), 0), min(math.ceil(right), count.shape[1])):
                count[row, column] += -1 if signed and area < 0 else 1
