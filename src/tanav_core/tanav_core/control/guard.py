"""The last word on every command: it slows or stops the robot, and never steers."""

from __future__ import annotations

import math
from enum import Enum
from typing import NamedTuple

import numpy as np
from pydantic import Field

from tanav_core.control.yielding import stopping_speed
from tanav_core.geometry import Pose, Twist
from tanav_core.mapping.local_map import LocalMap, free_travel
from tanav_core.robot import Robot, Spec
from tanav_core.sensors import Odometry, Scan


class GuardSettings(Spec):
    """Settings of the guard."""

    margin: float = Field(default=0.04, ge=0.01, le=0.2)
    """Metres kept between the body and remembered obstacles. Keep it below the follower's."""
    reaction_time: float = Field(default=0.3, ge=0.2, le=2.0)
    """Seconds of travel allowed for before braking begins."""
    sensor_timeout: float = Field(default=0.5, gt=0.0, le=1.0)
    """Seconds of silence from a sensor after which the robot stops."""


class Restraint(Enum):
    """Why the guard changed a command."""

    NONE = "the way is clear"
    OBSTACLE = "an obstacle is in the way"
    UNSEEN = "the space ahead has not been seen yet"
    MOVER = "something is moving near by"
    BAD_COMMAND = "the command is not finite"
    NO_ODOMETRY = "odometry is silent"
    NO_SCAN = "the laser is silent"
    BAD_SCAN = "the laser reports no range on any beam"
    NO_MAP = "the local map is stale: the local mapper or the depth camera is silent"

    @property
    def is_fault(self) -> bool:
        """Whether something is broken, as opposed to in the way."""
        return self not in (Restraint.NONE, Restraint.OBSTACLE, Restraint.UNSEEN, Restraint.MOVER)


class Verdict(NamedTuple):
    """The command that may go to the base."""

    twist: Twist
    restraint: Restraint


class Guard:
    """Keeps to a speed from which the robot stops short of obstacles, movers and unseen space."""

    def __init__(self, robot: Robot, settings: GuardSettings | None = None) -> None:
        self._robot = robot
        self._settings = settings or GuardSettings()

    def check(
        self,
        now: float,
        command: Twist,
        odometry: Odometry | None,
        scan: Scan | None,
        local_map: LocalMap | None,
    ) -> Verdict:
        """Limit `command`, given the newest reading of each kind."""
        timeout = self._settings.sensor_timeout
        if odometry is None or not abs(now - odometry.stamp) <= timeout:
            return Verdict(Twist(), Restraint.NO_ODOMETRY)
        if scan is None or not abs(now - scan.stamp) <= timeout:
            return Verdict(Twist(), Restraint.NO_SCAN)
        if scan.fault():
            return Verdict(Twist(), Restraint.BAD_SCAN)
        if local_map is None or not abs(now - local_map.stamp) <= timeout:
            return Verdict(Twist(), Restraint.NO_MAP)
        if not math.isfinite(sum(command) + sum(odometry.pose)):
            return Verdict(Twist(), Restraint.BAD_COMMAND)
        twist, movers = self._robot.drive.limit(command), local_map.movers_from(odometry.pose)
        if twist.speed == 0.0:
            return Verdict(twist, Restraint.NONE)
        free, restraint = self._room(twist, odometry.pose, scan, local_map)
        braking, delay = self._robot.drive.max_acceleration, self._settings.reaction_time
        safe = braking * (math.sqrt(delay**2 + 2 * free / braking) - delay)
        if len(movers):
            wary = stopping_speed(
                movers, math.atan2(twist.vy, twist.vx), self._robot.body.radius, braking, delay
            )
            if wary < safe:
                safe, restraint = wary, Restraint.MOVER
        if safe >= twist.speed:
            return Verdict(twist, Restraint.NONE)
        share = safe / twist.speed
        return Verdict(Twist(twist.vx * share, twist.vy * share, twist.omega), restraint)

    def _room(
        self, twist: Twist, pose: Pose, scan: Scan, local_map: LocalMap
    ) -> tuple[float, Restraint]:
        """How far the body can go the way `twist` points, and what ends that."""
        radius, drive = self._robot.body.radius, self._robot.drive
        padded = radius + self._settings.margin
        reach = twist.speed * (self._settings.reaction_time + twist.speed / drive.max_acceleration)
        bearing = np.array([math.atan2(twist.vy, twist.vx)])
        returns = scan.points()
        returns = np.column_stack([returns, np.zeros(len(returns))])
        obstacle = min(
            free_travel(returns, bearing, radius)[0],
            free_travel(local_map.obstacles_near(pose, padded + reach), bearing, padded)[0],
        )
        route = pose.apply(np.array([(0.0, 0.0), (twist.vx, twist.vy)]) * (reach / twist.speed))
        unseen = local_map.first_unseen(route, radius)[0]
        if unseen < obstacle:
            return unseen, Restraint.UNSEEN
        return float(obstacle), Restraint.OBSTACLE
