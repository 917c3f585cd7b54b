"""Turns a branch of the tree into a path to drive. Lengths are in cells."""

from __future__ import annotations

import math

from numba import njit

from tanav_core.geometry import Floats
from tanav_core.planning.rrt_star import Space, edge_cost, interpolate

NUDGE = 0.4
NUDGES_PER_POINT = 4
"""How fast a path may veer off from its fixed start."""


@njit(cache=True)
def give_berth(space: Space, points: Floats, berth: float) -> Floats:
    """Push each point but the first away from obstacles, to `berth` or the middle of a gap.

    Real furniture reaches further than sensors show: a bedspread's corner, a glass edge.
    """
    grid, pushed = space.clearance, points.copy()
    for i in range(1, len(points)):
        x, y = points[i, 0], points[i, 1]
        clearance = interpolate(grid, x, y)
        for _ in range(min(i, 3) * NUDGES_PER_POINT):
            if clearance >= berth:
                break
            dx = interpolate(grid, x + 0.5, y) - interpolate(grid, x - 0.5, y)
            dy = interpolate(grid, x, y + 0.5) - interpolate(grid, x, y - 0.5)
            scale = NUDGE / max(math.hypot(dx, dy), 1e-6)
            better = interpolate(grid, x + dx * scale, y + dy * scale)
            if better < clearance + 0.6 * NUDGE:
                break
            x, y, clearance = x + dx * scale, y + dy * scale, better
        pushed[i, 0], pushed[i, 1] = x, y
    return pushed


@njit(cache=True)
def free_part(space: Space, corners: Floats) -> Floats:
    """The corners up to the first edge that is blocked."""
    for i in range(1, len(corners)):
        x0, y0, x1, y1 = corners[i - 1, 0], corners[i - 1, 1], corners[i, 0], corners[i, 1]
        if edge_cost(space, x0, y0, x1, y1) == math.inf:
            return corners[:i]
    return corners


@njit(cache=True)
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
