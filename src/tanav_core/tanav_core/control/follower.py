"""Follows the chosen path with VFH+."""

from __future__ import annotations

import math

import numpy as np
from pydantic import Field

from tanav_core.control.deviation import DeviationTerms
from tanav_core.control.gaze import CRUISE_TILT, aim
from tanav_core.control.vfh import VectorFieldHistogram
from tanav_core.control.yielding import would_cut_in
from tanav_core.geometry import Floats, Pose, Twist, wrap
from tanav_core.mapping.local_map import LocalMap
from tanav_core.planning.paths import SPACING, Plan, pace, turn_rate
from tanav_core.robot import Robot, Spec
from tanav_core.sensors import Gaze

FACING_AHEAD = 0.8
GAZE_AHEAD = 1.4
SETTLING_TIME = 0.6
"""Seconds in which the last stretch of a path is closed."""
TIGHT = 0.05
"""Metres beyond the margin below which the robot steers at the next point, and so slows down."""
SQUEEZE = 0.03
"""Metres by which the margin shrinks, at most, where the path itself leads through a gap."""
REST = Twist(), Gaze(0.0, CRUISE_TILT)


class FollowerSettings(Spec):
    """Settings of the path follower."""

    lookahead: float = Field(default=0.3, ge=0.1, le=1.0)
    """Metres along the path at which the robot steers; more is smoother and cuts corners."""
    margin: float = Field(default=0.075, ge=0.025, le=0.2)
    """Metres by which VFH+ enlarges the body. Keep it below the sampler's margin."""
    target_weight: float = Field(default=5.0, gt=0.0)
    """VFH+ cost of leaving the path's direction. Keep it above the sum of the other two."""
    heading_weight: float = Field(default=2.0, ge=0.0)
    """VFH+ cost of leaving the present heading."""
    commitment_weight: float = Field(default=2.0, ge=0.0)
    """VFH+ cost of leaving the previous choice."""
    integral_gain: float = Field(default=0.5, ge=0.0, le=5.0)
    """Per second: how much of VFH+'s past deviations from the path's direction is steered on."""
    derivative_gain: float = Field(default=0.05, ge=0.0, le=1.0)
    """Seconds: how much a change in that deviation is amplified."""
    plan_timeout: float = Field(default=1.5, gt=0.0, le=5.0)
    """Seconds after which a plan that was not renewed is dropped and the robot stops."""


class PathFollower:
    """Turns a plan into a velocity command and a direction for the head."""

    def __init__(self, robot: Robot, settings: FollowerSettings | None = None) -> None:
        self._robot = robot
        self._settings = settings = settings or FollowerSettings()
        self._radius = robot.body.radius + settings.margin
        weights = settings.target_weight, settings.heading_weight, settings.commitment_weight
        self._vfh = VectorFieldHistogram(self._radius, weights)
        self._terms = DeviationTerms(settings.integral_gain, settings.derivative_gain)

    def follow(self, now: float, plan: Plan, pose: Pose, local_map: LocalMap) -> tuple[Twist, Gaze]:
        """The command for a robot at `pose` in the `odom` frame."""
        drive = self._robot.drive
        if abs(now - plan.stamp) > self._settings.plan_timeout:
            return REST
        if plan.yaw is not None:
            return Twist(omega=float(turn_rate(drive, wrap(plan.yaw - pose.yaw)))), REST[1]
        if not len(plan.points):
            return REST
        ahead, lookahead = plan.ahead(pose), self._settings.lookahead
        obstacles = local_map.obstacles_near(Pose(pose.x, pose.y), self._radius + lookahead + 0.2)
        gaps = np.hypot(obstacles[:, 0], obstacles[:, 1]) - obstacles[:, 2] - self._radius
        tight = gaps.min(initial=math.inf) < TIGHT
        target, distance = _towards(pose, ahead, SPACING if tight else lookahead)
        self._vfh.radius = self._radius_along(ahead - pose[:2], obstacles)
        direction = self._steer(obstacles, pose.yaw, target, min(distance, lookahead + 0.2))
        if direction is None:
            direction, distance = target, 0.0
        else:
            direction = self._amplified(now, direction, target)
        if self._must_yield(pose, ahead, local_map):
            distance = 0.0
        step = np.array([math.cos(direction), math.sin(direction)]) * lookahead
        first = np.array([pose[:2], pose[:2] + step])
        facing = direction
        if drive.holonomic and local_map.first_unseen(first, self._robot.body.radius)[0] > 0.1:
            far, reach = _towards(pose, ahead, FACING_AHEAD)
            facing = far if reach > lookahead else direction
        bearing = wrap(direction - pose.yaw)
        speed = min(drive.max_speed * float(pace(drive, bearing)), distance / SETTLING_TIME)
        omega = float(turn_rate(drive, wrap(facing - pose.yaw)))
        twist = drive.limit(Twist(speed * math.cos(bearing), speed * math.sin(bearing), omega))
        if self._robot.depth is None:
            return twist, REST[1]
        beyond = ahead[round(lookahead / SPACING) + 1 : round(GAZE_AHEAD / SPACING)]
        route = np.vstack([first, beyond])
        return twist, aim(self._robot.depth, self._robot.body, local_map, pose, route)

    def _radius_along(self, ahead: Floats, obstacles: Floats) -> float:
        """The body's enlarged radius, less what the next points of the path do without."""
        offsets = ahead[1:4, None] - obstacles[:, :2]
        least = (np.hypot(offsets[..., 0], offsets[..., 1]) - obstacles[:, 2]).min(initial=math.inf)
        squeezed = max(self._radius - SQUEEZE, self._robot.body.radius + self._settings.margin / 2)
        return min(max(float(least) - 0.01, squeezed), self._radius)

    def _amplified(self, now: float, direction: float, target: float) -> float:
        """`direction` with the integral and derivative terms, unless they steer at an obstacle."""
        amplified = direction + self._terms.extra(now, wrap(direction - target))
        return amplified if self._vfh.is_free(amplified) else direction

    def _must_yield(self, pose: Pose, ahead: Floats, local_map: LocalMap) -> bool:
        if not len(local_map.movers):
            return False
        travel = np.arange(len(ahead)) * SPACING / self._robot.drive.max_speed
        points, movers = pose.inverse().apply(ahead), local_map.movers_from(pose)
        return would_cut_in(movers, points, travel, self._robot.body.radius)

    def _steer(self, obstacles: Floats, yaw: float, target: float, distance: float) -> float | None:
        """A free direction that gains on the target, looking less far ahead in a tight spot."""
        for window in (distance, distance / 3):
            direction = self._vfh.steer(obstacles, window, target, yaw)
            if direction is not None and abs(wrap(direction - target)) < 1.3:
                return direction
        return None


def _towards(pose: Pose, ahead: Floats, metres: float) -> tuple[float, float]:
    """Direction and distance to the point `metres` along the path, or to its end."""
    x, y = ahead[min(round(metres / SPACING), len(ahead) - 1)]
    return math.atan2(y - pose.y, x - pose.x), math.hypot(x - pose.x, y - pose.y)
