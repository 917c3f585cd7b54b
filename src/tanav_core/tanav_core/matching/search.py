"""A scan's pose from a poor guess or none: every coarse pose is scored, and the best refined."""

from __future__ import annotations

import math
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tanav_core.geometry import Bools, Bytes, Floats, Ints, Pose, wrap
from tanav_core.matching import kernels
from tanav_core.matching.field import CELL, Field, Match, Spread
from tanav_core.matching.surfaces import View

LEAST_POINTS = 10
"""A view with fewer surfaces than this matches nothing."""
DISTINCT = Spread(0.3, 0.2)
"""Poses nearer than this in both position and heading are one."""
_POINTS = 96
_RANGE = 10.0
_TILE = 128, 64
_SECTOR = math.pi / 4
_SHARE_OF_BEST = 0.7
_REFINED_PER_RESULT = 6
_NEAR = Spread(0.3, 0.3)


def search(field: Field, view: View, guess: Pose, window: Spread, count: int = 2) -> list[Match]:
    """Up to `count` distinct poses within about `window` of `guess`, the best first."""
    if min(len(view), len(field.surfaces)) < LEAST_POINTS:
        return []
    half = math.ceil(window.distance / CELL)
    column, row = np.rint((guess[:2] - field.raster.origin) / CELL).astype(int).tolist()
    cells = np.ones((2 * half + 1, 2 * half + 1), bool)
    turn = min(window.angle, math.pi)
    return _best(field, view, cells, (row - half, column - half), guess.yaw, turn, count)


def locate(field: Field, view: View, count: int = 5) -> list[Match]:
    """Up to `count` distinct poses anywhere on the field's floor, the best first."""
    if min(len(view), len(field.surfaces)) < LEAST_POINTS or not field.standing.any():
        return []
    return _best(field, view, field.standing, (0, 0), 0.0, math.pi, count)


def is_near(one: Pose, other: Pose, within: Spread = DISTINCT) -> bool:
    """Whether two poses differ by less than `within`."""
    return one.distance(other) < within.distance and abs(wrap(one.yaw - other.yaw)) < within.angle


def _best(
    field: Field,
    view: View,
    cells: Bools,
    corner: tuple[int, int],
    yaw: float,
    turn: float,
    count: int,
) -> list[Match]:
    peaks = _peaks(field, view, cells, corner, yaw, turn)
    peaks = peaks[peaks[:, 0] >= _SHARE_OF_BEST * peaks[:, 0].max(initial=0)]
    starts = peaks[np.argsort(-peaks[:, 0], kind="stable")[: _REFINED_PER_RESULT * count], 1:]
    matches = [field.refine(view, Pose(*start), _NEAR) for start in starts.tolist()]
    found: list[Match] = []
    for match in sorted(matches, key=lambda match: -match.score):
        if not any(is_near(match.pose, better.pose) for better in found):
            found.append(match)
    return found[:count]


def _peaks(
    field: Field, view: View, cells: Bools, corner: tuple[int, int], yaw: float, turn: float
) -> Floats:
    """Rows of score, x, y and yaw: the local maxima over position, in each sector of headings."""
    nearness, origin = field.raster
    points = _sample(view)
    step = np.clip(1.5 / np.sort(np.abs(points))[len(points) * 4 // 5], 0.015, 0.06)
    headings = yaw + np.linspace(-turn, turn, 2 * math.ceil(turn / step) + 1)
    turned = np.outer(np.exp(1j * headings), points)
    shifts = np.rint([turned.imag, turned.real]).astype(np.int64)
    sectors = np.array_split(np.arange(len(headings)), max(round(2 * turn / _SECTOR), 1))
    scores, chosen = np.zeros((2, len(sectors), *cells.shape), np.uint16)
    for top, left in product(*map(range, (0, 0), cells.shape, _TILE)):
        tile = np.s_[..., top : top + _TILE[0], left : left + _TILE[1]]
        if cells[tile].any():
            shape = cells[tile].shape
            values, offsets = _strips(nearness, (corner[0] + top, corner[1] + left), shape, shifts)
            for k, sector in enumerate(sectors):
                sums, best = kernels.correlate(values, offsets[sector], math.prod(shape))
                scores[k][tile], chosen[k][tile] = sums.reshape(shape), sector[best].reshape(shape)
    scores *= cells
    highest = np.array([cv2.dilate(layer, np.ones((5, 5), np.uint8)) for layer in scores])
    peaks = _, rows, columns = np.nonzero((scores == highest) & (scores > 0))
    x, y = origin[:, None] + CELL * np.array([columns + corner[1], rows + corner[0]])
    return np.column_stack([scores[peaks], x, y, headings[chosen[peaks]]])


def _sample(view: View) -> np.typing.NDArray[np.complex128]:
    """Some of the points, as complex numbers of cells. Far ones cost time and add little."""
    points: np.typing.NDArray[np.complex128] = view.surfaces[:, :2] @ (1, 1j) / CELL
    points = points[np.abs(points) <= max(_RANGE / CELL, np.median(np.abs(points)))]
    return points[:: math.ceil(len(points) / _POINTS)]


def _strips(
    raster: Bytes, corner: tuple[int, int], shape: tuple[int, ...], shifts: Ints
) -> tuple[Bytes, Ints]:
    """`raster` copied so that a tile, moved by any of the (row, column) `shifts`, is contiguous.

    With it come the offsets at which the moved tiles begin.
    """
    least, most = shifts.min(axis=(1, 2)), shifts.max(axis=(1, 2))
    (top, left), (height, width) = corner + least, most - least + shape
    patch = np.zeros((height, width), np.uint8)
    known = raster[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    patch[max(-top, 0) :, max(-left, 0) :][: len(known), : known.shape[1]] = known
    strips = sliding_window_view(patch, shape[1], axis=1).transpose(1, 0, 2)
    return strips.flatten(), ((shifts[1] - least[1]) * height + shifts[0] - least[0]) * shape[1]
