"""Rates candidate paths by how much nearer they bring the robot to a point of a known floor."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import ndimage

from tanav_core.geometry import Floats, Ints, Pose, wrap
from tanav_core.planning.grid import CELL, Grid
from tanav_core.planning.paths import SPACING, Candidates
from tanav_core.planning.rrt_star import interpolate

SEEN_PRICE = (0.5, 1.5), (0.2, 0.7)
"""Metres to go, and the price then of a metre of a candidate against one of remembered floor.

A candidate is cheaper because it is seen to be free. At the last, only getting near matters.
"""
TURN_PRICE = 0.08
"""Metres that a radian of turning onto a path is worth; it keeps the robot to its choice."""
OFF_FLOOR_PRICE = 2.0
FAR_OFF_FLOOR = 0.5
"""Metres from known floor at which a point may as well be in another room."""
LOST_PRICE = 20.0
DIRECT = 0.45
"""Metres from the target within which the way is straight: no wall fits in between."""
DETOUR_PRICE = 8.0
LEAST_GAIN = 0.015
HALTS = 6
STALLS = 30
"""Decisions without progress after which the way ahead counts as shut."""


class Rating(NamedTuple):
    """`costs` are the metres to the target by way of each path, left at its point `ends`.

    `face` is an `odom` heading to turn to first, because the way lies where no path leads.
    `gains` is whether any path gets nearer at all.
    """

    costs: Floats
    ends: Ints
    remaining: float
    face: float | None
    gains: bool


class Router:
    """Leads to `target` over `floor`, a grid of costs per metre that is infinite off the floor.

    Where the robot makes no progress, it raises the cost of the way ahead and finds another.
    """

    def __init__(self, floor: Grid, target: Floats) -> None:
        self.target = target
        self.detours = 0
        self._floor = Grid(floor.origin, floor.values.copy())
        self._solve()

    def rate(self, candidates: Candidates, odom: Pose) -> Rating:
        """Rate `candidates`, where `odom` is the pose of their frame on the floor."""
        pose = odom.compose(candidates.start)
        here, points = np.array(pose[:2]), odom.apply(candidates.points)
        to_go = self._cost_to_go(points)
        remaining = float(to_go[0, 0])
        price = np.interp(remaining, *SEEN_PRICE)
        totals = to_go + price * SPACING * np.arange(points.shape[1])
        ends = totals.argmin(axis=1)
        paths = np.arange(len(ends))
        costs = totals[paths, ends]
        gain = remaining - float(costs.min())
        dx, dy = (points[paths, np.minimum(ends, 5)] - here).T
        turns = np.where(ends, np.abs(wrap(np.arctan2(dy, dx) - pose.yaw)), math.pi)
        costs += TURN_PRICE * turns
        face = None
        if gain < min(0.2, 0.1 * remaining):
            dx, dy = self._along_route(here, 0.6) - here
            bearing = wrap(math.atan2(dy, dx) - pose.yaw)
            if abs(bearing) > 1.0:
                face = wrap(candidates.start.yaw + bearing)
        gains = gain > LEAST_GAIN
        self._watch(here, remaining, halted=face is None and not gains)
        return Rating(costs, ends, remaining, face, gains)

    def _solve(self) -> None:
        """Spread costs from the floor nearest the target; other cells take the nearest one's."""
        floor = self._floor
        known = np.argwhere(np.isfinite(floor.values))
        offsets = np.linalg.norm(floor.point(*known.T) - self.target, axis=1)
        costs = floor.travel_costs(floor.point(*known[offsets.argmin()])) + offsets.min()
        away, nearest = ndimage.distance_transform_edt(np.isinf(costs), CELL, return_indices=True)
        self._costs = costs[tuple(nearest)] + OFF_FLOOR_PRICE * away
        self._costs += LOST_PRICE * np.maximum(away - FAR_OFF_FLOOR, 0.0)
        self._least = math.inf
        self._halts = self._stalls = 0

    def _cost_to_go(self, points: Floats) -> Floats:
        cells = self._floor.cells(points).reshape(-1, 2)
        costs = _look_up(self._costs, cells).reshape(points.shape[:-1])
        straight = np.linalg.norm(points - self.target, axis=-1)
        return np.asarray(np.where(straight < DIRECT, straight, np.maximum(costs, straight)))

    def _along_route(self, point: Floats, metres: float) -> Floats:
        angles = np.linspace(0, math.tau, 16, endpoint=False)
        ring = 2 * CELL * np.column_stack([np.cos(angles), np.sin(angles)])
        for _ in range(round(metres / (2 * CELL))):
            if math.dist(point, self.target) < DIRECT:
                return self.target
            point = point + ring[self._cost_to_go(point + ring).argmin()]
        return point

    def _watch(self, here: Floats, remaining: float, halted: bool) -> None:
        self._halts = self._halts + 1 if halted else 0
        self._stalls += 1
        if remaining < self._least - 0.1:
            self._least, self._stalls = remaining, 0
        if self._halts >= HALTS or self._stalls >= STALLS:
            self._floor.values[self._floor.disc(self._along_route(here, 0.4), 0.3)] += DETOUR_PRICE
            self.detours += 1
            self._solve()


@njit(cache=True)
def _look_up(values: Floats, cells: Floats) -> Floats:
    found = np.empty(len(cells))
    for i in range(len(cells)):
        found[i] = interpolate(values, cells[i, 0], cells[i, 1])
    return found
