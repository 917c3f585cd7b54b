"""Shortest paths for a disc: A* finds the way round, then the path is pulled taut.

Lengths are in cells, with the centre of cell [row, column] at (column, row).
"""

from __future__ import annotations

import heapq
import math

import numpy as np
from numba import njit

from tanav_core.geometry import Bools, Floats, Ints
from tanav_sim.floor.distance import away

REACH = 3
"""The longest move along an axis; no free cell may be this close to the raster's edge."""
_SPAN = range(-REACH, REACH + 1)
_MOVES = np.array([(x, y) for x in _SPAN for y in _SPAN if math.gcd(x, y) == 1])
_SPACING = 2.0
_SWEEPS = 400
_OVERSHOOT = 1.9


def shortest_path(
    free: Bools, segments: Floats, nearest: Ints, radius: float, start: Floats, goal: Floats
) -> Floats:
    """The shortest way through `free` cells that keeps `radius` from the segments.

    Its (n, 2) points lead from the goal back to the start, and are none if there is no way.
    """
    first, last = _snap(free, start), _snap(free, goal)
    if first < 0 or last < 0 or not len(cells := _search(free, first, last)):
        return np.empty((0, 2))
    rows, columns = np.divmod(cells[1:-1], free.shape[1])
    path = _resample(np.vstack([goal, np.column_stack([columns, rows]), start]))
    _tighten(path, segments, nearest, radius)
    return path


def _snap(free: Bools, point: Floats) -> int:
    """The flat index of the nearest free cell within two cells of a point, or -1."""
    x, y = np.maximum(np.round(point).astype(int) - 2, 0)
    rows, columns = np.nonzero(free[y : y + 5, x : x + 5])
    if not len(rows):
        return -1
    best = np.hypot(columns + x - point[0], rows + y - point[1]).argmin()
    return int((rows[best] + y) * free.shape[1] + columns[best] + x)


def travelled(path: Floats) -> Floats:
    """The distance along a path to each of its points."""
    return np.concatenate([[0.0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])


def _resample(path: Floats) -> Floats:
    lengths = travelled(path)
    marks = np.linspace(0, lengths[-1], int(lengths[-1] / _SPACING) + 2)
    return np.column_stack([np.interp(marks, lengths, axis) for axis in path.T])


@njit(cache=True, nogil=True)
def _search(free: Bools, start: int, goal: int) -> Ints:
    """The flat indices of the cells from the goal back to the start; none if there is no way."""
    width, passable = free.shape[1], free.ravel()
    lengths = np.hypot(_MOVES[:, 0], _MOVES[:, 1])
    cost, parent = np.full(free.size, np.inf, np.float32), np.empty(free.size, np.int32)
    done = np.zeros(free.size, np.bool_)
    cost[start] = 0.0
    queue = [(0.0, start)]
    while queue and not done[goal]:
        cell = heapq.heappop(queue)[1]
        if done[cell]:
            continue
        done[cell] = True
        x, y = cell % width - goal % width, cell // width - goal // width
        for move in range(len(_MOVES)):
            dx, dy = _MOVES[move, 0], _MOVES[move, 1]
            other, total = cell + dy * width + dx, cost[cell] + lengths[move]
            if (
                total < cost[other] - 1e-3
                and passable[other]
                and _open(passable, width, cell, dx, dy)
            ):
                cost[other], parent[other] = total, cell
                heapq.heappush(queue, (total + math.sqrt((x + dx) ** 2 + (y + dy) ** 2), other))
    if not done[goal]:
        return np.empty(0, np.int64)
    cells = [goal]
    while cells[-1] != start:
        cells.append(int(np.int64(parent[cells[-1]])))
    return np.array(cells)


@njit(cache=True, inline="always")
def _open(passable: Bools, width: int, cell: int, dx: int, dy: int) -> bool:
    """Whether the cells that a move passes over are free."""
    steps = max(abs(dx), abs(dy))
    for step in range(1, steps):
        if not passable[cell + round(dy * step / steps) * width + round(dx * step / steps)]:
            return False
    return True


@njit(cache=True, nogil=True)
def _tighten(path: Floats, segments: Floats, nearest: Ints, radius: float) -> None:
    """Draw each point towards the middle of its neighbours, and push it out of the obstacles."""
    for sweep in range(_SWEEPS):
        pull = _OVERSHOOT if sweep < 0.9 * _SWEEPS else 1.0
        for i in range(1, len(path) - 1):
            x = path[i, 0] + pull * ((path[i - 1, 0] + path[i + 1, 0]) / 2 - path[i, 0])
            y = path[i, 1] + pull * ((path[i - 1, 1] + path[i + 1, 1]) / 2 - path[i, 1])
            dx, dy = away(segments, nearest, x, y)
            push = max(radius / math.sqrt(dx * dx + dy * dy + 1e-12) - 1, 0.0)
            path[i, 0], path[i, 1] = x + push * dx, y + push * dy
