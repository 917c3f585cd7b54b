"""Chooses among the sampler's paths so as to drive all the floor about equally often."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.exploration.survey import TRAIL, Survey
from tanav_core.geometry import Floats, Pose
from tanav_core.mapping.local_map import LocalMap
from tanav_core.mapping.tracker import ScanTracker
from tanav_core.planning.grid import CELL, Grid
from tanav_core.planning.paths import Candidates, Plan
from tanav_core.planning.router import Router
from tanav_core.robot import Robot
from tanav_core.scoring.scorer import Scores
from tanav_core.sensors import Scan

PASSABLE = 0.06
"""Metres to spare at a cell's centre. A gap may be wider than any centre in it shows."""
WORTH_VISITING = 0.12
CROWDING = (PASSABLE, WORTH_VISITING, 0.17), (8.0, 2.0, 1.0)
"""Metres to spare, and what a metre of driving costs there."""
VISIT_PRICE = 12.0
"""Metres that the robot drives for floor that has had one visit fewer."""
TURN_PRICE = 0.6
NEAREST_TARGET = 1.5
REACHED = 0.2
COVER = 0.5
"""Metres from the robot's trail within which the floor counts as covered."""
LEAST_FLOOR = 2.0
"""Square metres. A robot that has found less has not looked round yet."""
_FOR_EVER = np.array([math.inf])


class Explorer:
    """Heads for the nearest of the least visited floor, by scan and odometry alone.

    `covered` is the share of the floor within its reach that it has covered. Floor that it has
    tried and failed to get to counts too, so that share comes to 1.
    """

    def __init__(self, robot: Robot, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        self._tracker = ScanTracker()
        self._survey = Survey(robot.body.radius)
        self._router: Router | None = None
        self.covered = 0.0

    def observe(self, scan: Scan, odometry: Pose, local_map: LocalMap) -> None:
        """Take in a scan from the pose `odometry`, and the surroundings at about that time."""
        pose = self._tracker.update(scan, odometry)
        self._survey.add(local_map, self._tracker.odom, np.array(pose[:2]))

    def rate(self, candidates: Candidates) -> Scores:
        """The best path gets 1. `arrived` means that the home is covered, though paths go on."""
        pose = self._tracker.odom.compose(candidates.start)
        if self._router is None or self._is_done(self._router, np.array(pose[:2])):
            self._router = self._next_route(pose)
        if self._router is None:
            costs: Floats = np.zeros(len(candidates.counts))
            ends = np.zeros_like(candidates.counts)
            face: float | None = candidates.start.yaw + 1.0
        else:
            costs, ends, _, face, _ = self._router.rate(candidates, self._tracker.odom)
        merits, covered = 1 / (1 + costs[:, None] - costs.min()), self.covered
        return Scores(merits, _FOR_EVER, ends, face=face, arrived=covered == 1, covered=covered)

    def choose(self, candidates: Candidates, scan: Scan, local_map: LocalMap) -> Plan:
        """The plan to follow, given the scan and the map from which `candidates` were sampled."""
        self.observe(scan, candidates.start, local_map)
        return self.rate(candidates).plan(candidates)

    def _is_done(self, router: Router, here: Floats) -> bool:
        survey, target = self._survey, router.target
        if survey.room.values[survey.room.index(target)] < PASSABLE:
            return True
        if math.dist(here, target) < REACHED:
            survey.shun(target, TRAIL, 1.0)
            return True
        if router.detours:
            survey.shun(target, 2 * TRAIL, 2.0)
        return bool(router.detours)

    def _next_route(self, pose: Pose) -> Router | None:
        room, here = self._survey.room, np.array(pose[:2])
        crowding = np.interp(room.values, *CROWDING)
        floor = Grid(room.origin, np.where(room.values >= PASSABLE, crowding, np.inf))
        floor.values[floor.disc(here, 0.15)] = 2.0
        distances = floor.travel_costs(here)
        ahead = pose.inverse().apply(room.point(*np.indices(distances.shape)))
        prices = distances + VISIT_PRICE * self._survey.familiarity()
        prices += TURN_PRICE * np.abs(np.arctan2(ahead[..., 1], ahead[..., 0]))
        prices += self._rng.random(prices.shape)
        wanted = (room.values >= WORTH_VISITING) & np.isfinite(distances)
        left = wanted & (self._survey.remoteness() > COVER)
        if wanted.sum() * CELL**2 > LEAST_FLOOR:
            self.covered = 1 - float(left.sum() / wanted.sum())
        prices[~wanted | (distances < NEAREST_TARGET)] = np.inf
        if np.isfinite(prices[left]).any():
            prices[~left] = np.inf
        if np.isinf(prices.min()):
            return None
        row, column = np.unravel_index(prices.argmin(), prices.shape)
        return Router(floor, floor.point(int(row), int(column)))
