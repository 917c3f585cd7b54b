"""A scan's pose from a poor guess or none: every coarse pose is scored, and the best refined."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tanav_core.geometry import Bools, Floats, Pose, wrap
from tanav_core.matching import kernels
from tanav_core.matching.field import CELL, Field, Match, Spread
from tanav_core.matching.surfaces import View

LEAST_POINTS = 10
"""A view with fewer surfaces than this matches nothing."""
DISTINCT = Spread(0.3, 0.2)
"""Poses nearer than this in both position and heading are one."""
_POINTS = 96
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
    points = view.surfaces[:: math.ceil(len(view) / _POINTS), :2].astype(np.float64) / CELL
    step = np.clip(1.5 / np.sort(np.hypot(*points.T))[len(points) * 4 // 5], 0.015, 0.06)
    headings = yaw + np.linspace(-turn, turn, 2 * math.ceil(turn / step) + 1)
    stretches, found = _stretches(cells), []
    for sector in np.array_split(headings, max(round(2 * turn / _SECTOR), 1)):
        scores, chosen = kernels.correlate(nearness, points, sector, corner, stretches)
        scores *= cells[: len(scores), : scores.shape[1]]
        highest = cv2.dilate(scores, np.ones((5, 5), np.uint8))
        rows, columns = np.nonzero((scores == highest) & (scores > 0))
        x, y = origin[:, None] + CELL * np.array([columns + corner[1], rows + corner[0]])
        found.append(np.column_stack([scores[rows, columns], x, y, sector[chosen[rows, columns]]]))
    return np.vstack(found)


def _stretches(cells: Bools) -> np.typing.NDArray[np.int64]:
    """The row, and the first and end column, of the true cells in each row that has any."""
    rows = np.flatnonzero(cells.any(axis=1))
    ends = cells.shape[1] - cells[rows, ::-1].argmax(axis=1)
    return np.column_stack([rows, cells[rows].argmax(axis=1), ends])
