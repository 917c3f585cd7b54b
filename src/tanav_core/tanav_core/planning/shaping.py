"""Turns a branch of the tree into a path to drive. Lengths are in cells."""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from tanav_core.geometry import Floats
from tanav_core.planning.rrt_star import Space, edge_cost, interpolate

NUDGE = 0.4
NUDGES_PER_POINT = 4
"""How fast a path may veer off from its fixed start."""


@njit(cache=True, error_model="numpy")
def give_berth(space: Space, points: Floats, berth: float) -> Floats:
    """Push each point but the first away from obstacles, to `berth` or the middle of a gap.

    Real furniture reaches further than sensors show: a bedspread's corner, a glass edge.
    """
    pushed = points.copy()
    for i in range(1, len(points)):
        nudges = min(i, 3) * NUDGES_PER_POINT
        pushed[i, 0], pushed[i, 1], _ = climb(
            space.clearance, points[i, 0], points[i, 1], berth, nudges
        )
    return pushed


@njit(cache=True, error_model="numpy")
def climb(
    grid: Floats, x: float, y: float, enough: float, nudges: int
) -> tuple[float, float, float]:
    """Move a point to `enough` clearance or the middle of a gap; return it and its clearance."""
    clearance = interpolate(grid, x, y)
    for _ in range(nudges):
        if clearance >= enough:
            break
        dx = interpolate(grid, x + 0.5, y) - interpolate(grid, x - 0.5, y)
        dy = interpolate(grid, x, y + 0.5) - interpolate(grid, x, y - 0.5)
        scale = NUDGE / max(math.sqrt(dx * dx + dy * dy), 1e-6)
        better = interpolate(grid, x + dx * scale, y + dy * scale)
        if better < clearance + 0.6 * NUDGE:
            break
        x, y, clearance = x + dx * scale, y + dy * scale, better
    return x, y, clearance


@njit(cache=True, error_model="numpy")
def relax(space: Space, points: Floats, sweeps: int) -> None:
    """Smooth a path in place: each inner point moves sideways while that makes the path cheaper.

    A point that is short of clearance first climbs to it, so a path gives way to what has moved.
    """
    for sweep in range(sweeps):
        stride = 1.0 if sweep < sweeps // 2 else 0.3
        for i in range(1, len(points) - 1):
            x0, y0, x1, y1 = points[i - 1, 0], points[i - 1, 1], points[i + 1, 0], points[i + 1, 1]
            x, y, _ = climb(space.clearance, points[i, 0], points[i, 1], space.tight, 2)
            scale = stride / max(math.hypot(x1 - x0, y1 - y0), 1e-6)
            dx, dy, best = (y0 - y1) * scale, (x1 - x0) * scale, math.inf
            points[i, 0], points[i, 1] = x, y
            middle = (x0 + x1) / 2, (y0 + y1) / 2
            for u, v in ((x, y), (x + dx, y + dy), (x - dx, y - dy), middle):
                cost = edge_cost(space, x0, y0, u, v) + edge_cost(space, u, v, x1, y1)
                if cost < best:
                    points[i, 0], points[i, 1], best = u, v, cost


@njit(cache=True, error_model="numpy")
def path_cost(space: Space, points: Floats) -> float:
    """The sum of a path's `edge_cost`."""
    cost = 0.0
    for i in range(1, len(points)):
        cost += edge_cost(space, points[i - 1, 0], points[i - 1, 1], points[i, 0], points[i, 1])
    return cost


@njit(cache=True, error_model="numpy")
def free_part(space: Space, corners: Floats) -> Floats:
    """The corners up to the first edge that is blocked."""
    for i in range(1, len(corners)):
        x0, y0, x1, y1 = corners[i - 1, 0], corners[i - 1, 1], corners[i, 0], corners[i, 1]
        if edge_cost(space, x0, y0, x1, y1) == math.inf:
            return corners[:i]
    return corners


@njit(cache=True, error_model="numpy")
def resample(corners: Floats, spacing: float, out: Floats) -> int:
    """Fill `out` with evenly spaced points, then copies of the last; return how many differ."""
    x, y = corners[0, 0], corners[0, 1]
    out[0, 0], out[0, 1], count, offset = x, y, 1, spacing
    for i in range(1, len(corners)):
        dx, dy = corners[i, 0] - corners[i - 1, 0], corners[i, 1] - corners[i - 1, 1]
        length = math.sqrt(dx * dx + dy * dy)
        while offset <= length + 1e-6 and count < len(out):
            x, y = (
                corners[i - 1, 0] + dx * offset / length,
                corners[i - 1, 1] + dy * offset / length,
            )
            out[count, 0], out[count, 1] = x, y
            count += 1
            offset += spacing
        offset -= length
    for i in range(count, len(out)):
        out[i, 0], out[i, 1] = x, y
    return count


def travelled(points: Floats) -> Floats:
    """The length of a path up to each of its points."""
    return np.concatenate([[0.0], np.hypot(*np.diff(points, axis=0).T).cumsum()])


def divide(corners: Floats, spacing: float) -> Floats:
    """Evenly spaced points from the first corner to the last, about `spacing` apart."""
    lengths = travelled(corners)
    marks = np.linspace(0, lengths[-1], max(round(lengths[-1] / spacing), 1) + 1)
    return np.column_stack([np.interp(marks, lengths, axis) for axis in corners.T])
