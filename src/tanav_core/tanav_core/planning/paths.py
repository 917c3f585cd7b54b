"""Candidate paths and the chosen plan, in the `odom` frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tanav_core.geometry import Floats, Ints, Pose, wrap
from tanav_core.robot import Drive

SPACING = 0.1
"""Metres between the points of a path."""
MAX_POINTS = 48


@dataclass(frozen=True)
class Plan:
    """What the follower is to do: drive along (n, 2) `points`, or stand and face `yaw`.

    A plan with neither means stop.
    """

    stamp: float
    points: Floats
    yaw: float | None = None

    @staticmethod
    def stand(stamp: float, yaw: float | None = None) -> Plan:
        """Stay in place, turning to `yaw` if one is given."""
        return Plan(stamp, np.empty((0, 2)), yaw)

    def ahead(self, pose: Pose) -> Floats:
        """The points that remain for a robot at `pose`, from the nearest on."""
        nearest = np.hypot(*(self.points - pose[:2]).T).argmin()
        return self.points[nearest:]


@dataclass(frozen=True)
class Candidates:
    """Collision-free paths from `start`.

    `points` is (paths, MAX_POINTS, 2), `SPACING` apart. Path `i` has `counts[i]` points, and
    repeats its last one after them.
    """

    stamp: float
    start: Pose
    points: Floats
    counts: Ints

    def __len__(self) -> int:
        return len(self.counts)

    def plan(self, index: int, end: int) -> Plan:
        """Follow path `index` as far as its point `end`."""
        return Plan(self.stamp, self.points[index, : end + 1])

    def rollout(self, drive: Drive, steps: int, period: float) -> tuple[Floats, Floats]:
        """The poses along each path and the (vx, vy, omega) that follow it: (paths, steps, 3) each.

        The robot turns to face along the path as it goes, as the follower does.
        """
        rows = np.arange(len(self))
        poses, commands = np.empty((2, len(self), steps, 3))
        yaw, driven = np.full(len(self), self.start.yaw), np.zeros(len(self))
        for step in range(steps):
            index = np.minimum(driven / SPACING, self.counts - 1).astype(int)
            corner = self.points[rows, index]
            along = self.points[rows, np.minimum(index + 1, self.counts - 1)] - corner
            moving = index < self.counts - 1
            bearing = wrap(np.arctan2(along[:, 1], along[:, 0]) - yaw) * moving
            speed = drive.max_speed * pace(drive, bearing) * moving
            omega = turn_rate(drive, bearing)
            poses[:, step, :2] = corner + along * (driven / SPACING - index)[:, None]
            poses[:, step, 2] = wrap(yaw)
            sideways = speed * np.sin(bearing) * drive.holonomic
            commands[:, step] = np.column_stack([speed * np.cos(bearing), sideways, omega])
            yaw, driven = yaw + omega * period, driven + speed * period
        return poses, commands


def pace(drive: Drive, bearing: Floats | float) -> Floats:
    """The share of full speed at which to drive when the way lies `bearing` off the heading."""
    full, none = (1.0, 1.6) if drive.holonomic else (0.1, 0.5)
    return np.asarray(np.clip((none - np.abs(bearing)) / (none - full), 0.0, 1.0))


def turn_rate(drive: Drive, bearing: Floats | float) -> Floats:
    """How fast to turn in order to face `bearing`."""
    return np.asarray(np.clip(1.5 * bearing, -drive.max_turn_rate, drive.max_turn_rate))
