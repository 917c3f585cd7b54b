"""Removes odometry's drift by matching each scan to the surfaces seen before."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Pose
from tanav_core.matching import Field, Match, Spread, View, search
from tanav_core.matching.search import LEAST_POINTS
from tanav_core.matching.surfaces import moved
from tanav_core.sensors import Scan

_DOUBTFUL = 0.15
"""A score this far below the usual one sets off a search, whose find must gain as much."""
_LOST = 0.45
"""The share of the usual score below which a scan belongs somewhere else."""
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
        self._driven = 0.0
        self._forget()

    def update(self, scan: Scan, odometry: Pose) -> Pose:
        """The pose in the fixed frame of a robot that took `scan` at `odometry`."""
        return self.track(View.from_scan(scan), odometry).pose

    def track(self, view: View, odometry: Pose) -> Match:
        """Like `update`, and says how well the view fitted."""
        step = (self._odometry or odometry).between(odometry)
        distance, guess = math.hypot(step.x, step.y), self.odom.compose(odometry)
        last = self.odom.compose(self._odometry or odometry)
        self._odometry, self._driven = odometry, self._driven + distance
        match = self._match(view, guess, last, odometry_spread(distance, abs(step.yaw)))
        telling = min(len(view), len(self._seen)) >= LEAST_POINTS
        self.lost = telling and match.score < _LOST * self._usual
        if self.lost:
            self._forget()
            match = self._field.fit(view, guess)
        elif telling:
            self._usual += 0.2 * (max(match.score, _DOUBTFUL) - self._usual)
        self._remember(view, match.pose)
        self.odom = match.pose.compose(odometry.inverse())
        return match

    def _match(self, view: View, guess: Pose, last: Pose, spread: Spread) -> Match:
        """Odometry that stalled and caught up is why the `last` pose is searched round too."""
        match = self._field.refine(view, guess, spread)
        for centre in guess, last:
            if match.score < self._usual - _DOUBTFUL:
                for found in search(self._field, view, centre, _WINDOW, 1):
                    match = found if found.score > match.score + _DOUBTFUL else match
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


def odometry_spread(distance: float, turn: float) -> Spread:
    """How far wheel odometry may be off after driving and turning this much."""
    return Spread(0.01 + 0.1 * distance + 0.05 * turn, 0.02 + 0.1 * distance + 0.2 * turn)
