"""Removes odometry's drift by matching each scan to the surfaces seen before."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Pose
from tanav_core.matching import Field, Match, Spread, View, search
from tanav_core.matching.search import LEAST_POINTS, is_near
from tanav_core.matching.surfaces import moved
from tanav_core.sensors import Scan

_DOUBTFUL = 0.06
"""A score this far below the usual one sets off a search."""
_LOST = (0.1, 0.6), (0.7, 0.4)
"""Metres plus radians moved, and the share of the usual score below which the robot is lost."""
_CLOSE = Spread(0.05, 0.03)
_COASTING = Spread(0.1, 0.3)
_WINDOW = Spread(0.6, 0.6)


class ScanTracker:
    """Keeps `odom`, the pose of the odometry frame in a fixed frame. It closes no loops.

    A surface is forgotten once it is seen through, or has not been seen for `memory` metres of
    driving. `lost` says that the last scan did not fit, as when the robot has been carried: the
    tracker then takes odometry's word for the pose, and begins afresh.
    """

    def __init__(self, memory: float = math.inf) -> None:
        self.odom = Pose()
        self.lost = False
        self._memory = memory
        self._odometry: Pose | None = None
        self._pose = self._step = Pose()
        self._driven = 0.0
        self._forget()

    def update(self, scan: Scan, odometry: Pose) -> Pose:
        """The pose in the fixed frame of a robot that took `scan` at `odometry`."""
        return self.track(View.from_scan(scan), odometry).pose

    def track(self, view: View, odometry: Pose) -> Match:
        """Like `update`, and says how well the view fitted."""
        step = (self._odometry or odometry).between(odometry)
        guess = self.odom.compose(odometry)
        self._odometry, self._driven = odometry, self._driven + math.hypot(step.x, step.y)
        match = self._match(view, guess, odometry_spread(step))
        telling = min(len(view), len(self._seen)) >= LEAST_POINTS
        moves = step, self._step
        motion = max(math.hypot(move.x, move.y) + abs(move.yaw) for move in moves)
        self.lost = telling and match.score < float(np.interp(motion, *_LOST)) * self._usual
        if self.lost:
            self._forget()
            match = self._field.fit(view, guess)
        elif telling:
            self._usual += 0.2 * (match.score - self._usual)
        self._remember(view, match.pose)
        self._pose, self._step = match.pose, self._pose.between(match.pose)
        self.odom = match.pose.compose(odometry.inverse())
        return match

    def _match(self, view: View, guess: Pose, spread: Spread) -> Match:
        """Wheels slip, lag, and stall to catch up later, so coasting on is a second guess."""
        coasted = self._pose.compose(self._step)
        match = self._field.refine(view, guess, spread)
        if not is_near(coasted, match.pose, _CLOSE):
            match = _better(match, self._field.refine(view, coasted, _COASTING))
        for centre in guess, coasted:
            if match.score < self._usual - _DOUBTFUL:
                for found in search(self._field, view, centre, _WINDOW, 1):
                    match = _better(match, found)
        return match

    def _forget(self) -> None:
        self._field = Field(np.empty((0, 4)))
        self._seen = np.empty(0)
        self._usual = 0.7

    def _remember(self, view: View, pose: Pose) -> None:
        new, seen, gone = self._field.compare(view, pose)
        self._seen[gone] = -math.inf
        self._seen[seen] = self._driven
        if new.sum() > 3:
            kept = self._seen > self._driven - self._memory
            added = moved(view.surfaces[new], pose)
            self._field = Field(np.vstack([self._field.surfaces[kept], added]))
            self._seen = np.append(self._seen[kept], np.full(len(added), self._driven))


def odometry_spread(step: Pose) -> Spread:
    """How far wheel odometry may be off after this motion."""
    distance, turn = math.hypot(step.x, step.y), abs(step.yaw)
    return Spread(0.01 + 0.1 * distance + 0.05 * turn, 0.05 + 0.2 * distance + 0.4 * turn)


def _better(match: Match, rival: Match) -> Match:
    """Along a corridor any shift back into the known part gains a little, so it must gain much."""
    lead = 0.02 if rival.is_firm else 0.15
    return rival if rival.score > match.score + lead else match
