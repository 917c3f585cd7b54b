"""The inner loops of scan matching. A pose is an array of x, y and yaw."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from tanav_core.geometry import Bytes, Floats, Ints
from tanav_core.matching.surfaces import PATCH

REACH = 0.3
"""Metres within which a point finds a surface; also the side of a bucket."""
CLOSE = 0.06
"""Metres off its surface at which a point counts as 0.6 of a hit."""
BEHIND = 0.2
"""Metres that a beam must end behind a surface to have passed through it."""
_POINT_SPREAD = 0.05
_SCALES = (0.2, 0.1, 0.05, 0.03, 0.03, 0.03, 0.03, 0.03)
_UNDIRECTED_WEIGHT = 0.3
_BEARINGS = 1440
_EDGE = 0.12
"""A beam this near to a surface's end may have passed beside it."""


class Buckets(NamedTuple):
    """Surfaces sorted by square, row after row; square `k` begins at `starts[k]`."""

    surfaces: Floats
    starts: Ints
    left: float
    bottom: float
    columns: int
    rows: int


def in_buckets(surfaces: Floats) -> tuple[Buckets, Ints]:
    """The surfaces made quick to search, and the order in which that puts them."""
    corner = surfaces[:, :2].min(axis=0) if len(surfaces) else np.zeros(2)
    column, row = ((surfaces[:, :2] - corner) / REACH).astype(np.int64).T
    columns, rows = int(column.max(initial=0)) + 1, int(row.max(initial=0)) + 1
    squares = row * columns + column
    order = np.argsort(squares, kind="stable")
    starts = np.append(0, np.cumsum(np.bincount(squares, minlength=rows * columns)))
    ordered = np.ascontiguousarray(surfaces[order], np.float64)
    return Buckets(ordered, starts, float(corner[0]), float(corner[1]), columns, rows), order


@njit(cache=True)
def _run(field: Buckets, row: int, x: float, reach: float) -> tuple[int, int]:
    """The surfaces of one row of squares that may be within `reach` of `x`."""
    first = min(max(math.floor((x - reach - field.left) / REACH), 0), field.columns)
    end = min(max(math.floor((x + reach - field.left) / REACH) + 1, 0), field.columns)
    return field.starts[row * field.columns + first], field.starts[row * field.columns + end]


@njit(cache=True)
def _rows(field: Buckets, y: float, reach: float) -> tuple[int, int]:
    first = max(math.floor((y - reach - field.bottom) / REACH), 0)
    return first, min(math.floor((y + reach - field.bottom) / REACH) + 1, field.rows)


@njit(cache=True)
def pair(field: Buckets, view: Floats, pose: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest surface that faces its way, or -1.

    With it come the point's offset from the base, its error, and the normal that this lies along.
    """
    cos, sin, known = math.cos(pose[2]), math.sin(pose[2]), field.surfaces
    nearest, pairs = np.full(len(view), -1), np.zeros((len(view), 6))
    for i in range(len(view)):
        ox, oy = cos * view[i, 0] - sin * view[i, 1], sin * view[i, 0] + cos * view[i, 1]
        nx, ny = cos * view[i, 2] - sin * view[i, 3], sin * view[i, 2] + cos * view[i, 3]
        x, y, least, best = pose[0] + ox, pose[1] + oy, REACH**2, -1
        first_row, end_row = _rows(field, y, REACH)
        for row in range(first_row, end_row):
            first, end = _run(field, row, x, REACH)
            for k in range(first, end):
                gap = (known[k, 0] - x) ** 2 + (known[k, 1] - y) ** 2
                if gap < least:
                    agreement = nx * known[k, 2] + ny * known[k, 3]
                    if agreement > 0.7 or nx == ny == 0.0 or known[k, 2] == known[k, 3] == 0.0:
                        least, best = gap, k
        if best >= 0:
            nx, ny = nx + known[best, 2], ny + known[best, 3]
            length = max(math.sqrt(nx * nx + ny * ny), 1e-9)
            nearest[i], pairs[i, 0], pairs[i, 1] = best, ox, oy
            pairs[i, 2], pairs[i, 3] = known[best, 0] - x, known[best, 1] - y
            pairs[i, 4], pairs[i, 5] = nx / length, ny / length
    return nearest, pairs


@njit(cache=True)
def hits(nearest: Ints, pairs: Floats) -> Floats:
    """How well each point lies on its surface, from 0 to 1."""
    found = np.zeros(len(nearest))
    for i in range(len(nearest)):
        if nearest[i] >= 0:
            across = pairs[i, 2] * pairs[i, 4] + pairs[i, 3] * pairs[i, 5]
            gap = math.sqrt(pairs[i, 2] ** 2 + pairs[i, 3] ** 2)
            found[i] = math.exp(-0.5 * (max(abs(across), (gap - PATCH / 2) / 2) / CLOSE) ** 2)
    return found


@njit(cache=True)
def _add(system: Floats, row: Floats, nx: float, ny: float, weight: float, scale: float) -> None:
    error = row[2] * nx + row[3] * ny
    terms = nx, ny, row[0] * ny - row[1] * nx, error
    weight /= _POINT_SPREAD**2 * (1 + (error / scale) ** 2)
    for j in range(3):
        for k in range(4):
            system[j, k] += weight * terms[j] * terms[k]


@njit(cache=True)
def normal_equations(nearest: Ints, pairs: Floats, scale: float) -> Floats:
    """The 3x3 information and, as a fourth column, the gradient, with Cauchy weights."""
    system = np.zeros((3, 4))
    for i in range(len(nearest)):
        if nearest[i] < 0:
            continue
        gap = pairs[i, 2] ** 2 + pairs[i, 3] ** 2
        if pairs[i, 4] == pairs[i, 5] == 0.0:
            weight = _UNDIRECTED_WEIGHT / (1 + gap / (2 * scale) ** 2)
            _add(system, pairs[i], 1.0, 0.0, weight, scale)
            _add(system, pairs[i], 0.0, 1.0, weight, scale)
        else:
            weight = 1 / (1 + gap / (scale + 2 * PATCH) ** 2)
            _add(system, pairs[i], pairs[i, 4], pairs[i, 5], weight, scale)
    return system


@njit(cache=True)
def descend(field: Buckets, view: Floats, guess: Floats, prior: Floats) -> Floats:
    """Gauss-Newton with a narrowing robust loss; `prior` is the information on `guess`."""
    pose = guess.copy()
    for scale in _SCALES:
        system, largest = normal_equations(*pair(field, view, pose), scale), 0.0
        for k in range(3):
            system[k, k] += prior[k]
            system[k, 3] += prior[k] * (guess[k] - pose[k])
        _eliminate(system)
        for k in range(3):
            step = system[k, 3] / system[k, k]
            pose[k], largest = pose[k] + step, max(largest, abs(step))
        if scale == _SCALES[-1] and largest < 3e-4:
            break
    return pose


@njit(cache=True)
def _eliminate(system: Floats) -> None:
    """Make a positive definite system diagonal. `np.linalg.solve` takes seconds to compile."""
    for pivot in range(3):
        for row in (pivot + 1) % 3, (pivot + 2) % 3:
            ratio = system[row, pivot] / system[pivot, pivot]
            for column in range(4):
                system[row, column] -= ratio * system[pivot, column]


@njit(cache=True)
def blockers(field: Buckets, view: Floats, laser: tuple[float, float], pose: Floats) -> Ints:
    """For each beam the first surface on its way, if it passes through that, or else -1."""
    cos, sin, known = math.cos(pose[2]), math.sin(pose[2]), field.surfaces
    x, y = pose[0] + cos * laser[0] - sin * laser[1], pose[1] + sin * laser[0] + cos * laser[1]
    reach = 0.0
    for i in range(len(view)):
        reach = max(reach, (view[i, 0] - laser[0]) ** 2 + (view[i, 1] - laser[1]) ** 2)
    first_seen, found = _first_surfaces(field, x, y, math.sqrt(reach)), np.full(len(view), -1)
    for i in range(len(view)):
        u, v = view[i, 0] - laser[0], view[i, 1] - laser[1]
        dx, dy = cos * u - sin * v, sin * u + cos * v
        bearing = math.floor(math.atan2(dy, dx) / math.tau * _BEARINGS)
        k = first_seen[bearing % _BEARINGS]
        if _hides(known, k, x + dx, y + dy):
            distance = math.hypot(known[k, 0] - x, known[k, 1] - y)
            aside = math.ceil(math.atan(_EDGE / distance) / math.tau * _BEARINGS)
            left = _hides(known, first_seen[(bearing + aside) % _BEARINGS], x + dx, y + dy)
            right = _hides(known, first_seen[(bearing - aside) % _BEARINGS], x + dx, y + dy)
            found[i] = k if left and right else -1
    return found


@njit(cache=True)
def _hides(known: Floats, k: int, x: float, y: float) -> bool:
    """Whether there is a surface `k`, and (x, y) lies well behind it."""
    return k >= 0 and (known[k, 0] - x) * known[k, 2] + (known[k, 1] - y) * known[k, 3] > BEHIND


@njit(cache=True)
def _first_surfaces(field: Buckets, x: float, y: float, reach: float) -> Ints:
    """The nearest directed surface that faces (x, y), at each bearing."""
    first_seen, depths = np.full(_BEARINGS, -1), np.full(_BEARINGS, reach**2)
    known, per_radian = field.surfaces, _BEARINGS / math.tau
    first_row, end_row = _rows(field, y, reach)
    for row in range(first_row, end_row):
        first, end = _run(field, row, x, reach)
        for k in range(first, end):
            dx, dy = known[k, 0] - x, known[k, 1] - y
            height, depth = -dx * known[k, 2] - dy * known[k, 3], dx * dx + dy * dy
            if height < PATCH:
                continue
            middle, half = (
                math.atan2(dy, dx) * per_radian,
                0.6 * PATCH * height / depth * per_radian,
            )
            for bearing in range(math.floor(middle - half), math.floor(middle + half) + 1):
                if depth < depths[bearing % _BEARINGS]:
                    first_seen[bearing % _BEARINGS], depths[bearing % _BEARINGS] = k, depth
    return first_seen


@njit(cache=True)
def correlate(values: Bytes, offsets: Ints, length: int) -> tuple[Ints, Ints]:
    """At each shift below `length`, the top sum of `values` at a row of `offsets`, and the row.

    A row has at most 256 offsets.
    """
    best, chosen = np.zeros(length, np.uint16), np.zeros(length, np.uint16)
    sums = np.zeros(length, np.uint16)
    for row in range(len(offsets)):
        for offset in offsets[row]:
            shifted = values[offset : offset + length]
            for k in range(length):
                sums[k] += shifted[k]
        for k in range(length):
            chosen[k] = row if sums[k] > best[k] else chosen[k]
            best[k], sums[k] = max(best[k], sums[k]), 0
    return best, chosen
