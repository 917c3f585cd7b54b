"""Exact shortest paths at any angle, by a visibility graph. Lengths are in cells."""

from __future__ import annotations

import math

import numpy as np
from contourpy import contour_generator
from numba import njit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from tanav_core.geometry import Floats, Ints
from tanav_core.planning.rrt_star import Space, edge_cost

_OFFSET = 0.1
"""The outline lies this far into free space, so that its own edges are free."""


def shortest_lengths(space: Space, starts: Floats, goals: Floats) -> Floats:
    """The length of the shortest path from each of (n, 2) `starts` to its goal.

    Such a path bends only at convex corners of the obstacles' outline, to which it is tangent.
    """
    ends = np.vstack([starts, goals])
    corners = np.concatenate([np.stack([ends] * 3, axis=1), *_convex_corners(space)])
    first, second, lengths = _tangents(space, corners)
    graph = coo_array((lengths, (first, second)), shape=(len(corners),) * 2)
    queries = np.arange(len(starts))
    return np.asarray(dijkstra(graph, False, queries)[queries, len(starts) + queries])


def _convex_corners(space: Space) -> list[Floats]:
    """For each outline, (n, 3, 2): the point before a corner, the corner, and the point after."""
    found = []
    for line in contour_generator(z=space.clearance).lines(space.least + _OFFSET):
        ring = np.asarray(line)[:-1]
        before, after = np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0)
        (x0, y0), (x1, y1) = (ring - before).T, (after - ring).T
        found.append(np.stack([before, ring, after], axis=1)[x0 * y1 - y0 * x1 < -1e-9])
    return found


@njit(cache=True, inline="always")
def _is_tangent(corners: Floats, i: int, dx: float, dy: float) -> bool:
    x, y = corners[i, 1, 0], corners[i, 1, 1]
    before = (corners[i, 0, 0] - x) * dy - (corners[i, 0, 1] - y) * dx
    after = (corners[i, 2, 0] - x) * dy - (corners[i, 2, 1] - y) * dx
    return bool(before * after >= -1e-6)


@njit(cache=True)
def _tangents(space: Space, corners: Floats) -> tuple[Ints, Ints, Floats]:
    first, second, lengths = [], [], []
    for i in range(len(corners)):
        x0, y0 = corners[i, 1, 0], corners[i, 1, 1]
        for j in range(i):
            x1, y1 = corners[j, 1, 0], corners[j, 1, 1]
            dx, dy = x1 - x0, y1 - y0
            tangent = _is_tangent(corners, i, dx, dy) and _is_tangent(corners, j, dx, dy)
            if tangent and edge_cost(space, x0, y0, x1, y1) < math.inf:
                first.append(i)
                second.append(j)
                lengths.append(math.hypot(dx, dy))
    return np.array(first), np.array(second), np.array(lengths)
