"""What a robot measures. Stamps are seconds on the robot's clock."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tanav_core.geometry import Bytes, Floats, Pose, Twist


@dataclass(frozen=True)
class Odometry:
    """The pose of `base_link` in the drifting `odom` frame, and its measured velocity."""

    stamp: float
    pose: Pose
    twist: Twist


@dataclass(frozen=True)
class Frame:
    """One picture from the navigation camera: (height, width, 3) RGB."""

    stamp: float
    image: Bytes


@dataclass(frozen=True)
class Scan:
    """One laser sweep, with ranges as REP 117 defines them.

    `inf` is free to `range_max`, `-inf` is an obstacle too close to measure, and NaN or any other
    value outside the limits says nothing. `mount` is the laser's 4x4 pose in `base_link`.
    """

    stamp: float
    ranges: Floats
    angle_min: float
    angle_increment: float
    range_min: float
    range_max: float
    mount: Floats

    def beams(self) -> tuple[Floats, Floats, Floats]:
        """Per beam in `base_link`: unit direction (n, 2), free distance, and obstacle distance.

        The free distance is zero and the obstacle distance NaN where the beam gives none.
        """
        angles = self.angle_min + self.angle_increment * np.arange(len(self.ranges))
        directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ self.mount[:2, :2].T
        level = np.hypot(directions[:, 0], directions[:, 1])
        ranges = self.ranges.astype(np.float64)
        measured = (ranges >= self.range_min) & (ranges <= self.range_max) & (ranges > 0)
        measured &= np.isfinite(ranges)
        free = np.where(measured, ranges, np.where(ranges == np.inf, self.range_max, 0.0))
        hits = np.where(measured, ranges, np.where(ranges == -np.inf, self.range_min, np.nan))
        return directions / level[:, None], free * level, hits * level

    def points(self) -> Floats:
        """The obstacles as (n, 2) points in `base_link`, in beam order."""
        directions, _, hits = self.beams()
        found = np.isfinite(hits)
        points: Floats = self.mount[:2, 3] + directions[found] * hits[found, None]
        return points

    def fault(self) -> str | None:
        """Why this scan cannot be trusted, if it cannot."""
        if not np.any((self.ranges > self.range_min) | (self.ranges == -np.inf)):
            return "the laser reports no range on any beam"
        return None


class Intrinsics(NamedTuple):
    """Focal lengths and principal point in pixels; pixel centres lie at whole numbers."""

    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True)
class DepthImage:
    """Metres along the optical axis, (height, width), with REP 117's special values.

    `mount` is the 4x4 pose of the optical frame in `base_link` at `stamp`.
    """

    stamp: float
    depth: Floats
    intrinsics: Intrinsics
    mount: Floats


class Gaze(NamedTuple):
    """Head joint angles: `pan` is positive to the left and `tilt` is positive upwards."""

    pan: float = 0.0
    tilt: float = 0.0
