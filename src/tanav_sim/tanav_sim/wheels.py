"""A simulated base: limited acceleration, slip, and odometry that drifts."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Pose, Twist
from tanav_core.robot import Drive

SCALE_BIAS = 0.02
"""The size of a run's error in measured distance and rotation, give or take a quarter."""
HEADING_BIAS = 0.01
"""The standard deviation of a run's heading error, in radians per metre."""
SLIP = 0.03
"""The standard deviation of the floor's speed against the wheels', per step."""


class Wheels:
    """Turns commands into motion over the floor, and reports what encoders would."""

    def __init__(self, drive: Drive, rng: np.random.Generator) -> None:
        self._drive = drive
        self._rng = rng
        biases = SCALE_BIAS * rng.uniform(0.75, 1.25, 2) * rng.choice((-1, 1), 2)
        self._distance_scale, self._rotation_scale = (1 + biases).tolist()
        self._heading_bias = float(rng.normal(0.0, HEADING_BIAS))
        self._twist = Twist()
        self.measured = Twist()
        self.odometry = Pose()

    def accelerate(self, command: Twist, seconds: float) -> Twist:
        """Move the wheels' speed towards `command`; return the velocity over the floor."""
        wanted, now = self._drive.limit(command), self._twist
        dx, dy = wanted.vx - now.vx, wanted.vy - now.vy
        most = self._drive.max_acceleration * seconds
        share = most / max(math.hypot(dx, dy), most)
        turn = self._drive.max_turn_acceleration * seconds
        omega = now.omega + min(max(wanted.omega - now.omega, -turn), turn)
        self._twist = vx, vy, _ = Twist(now.vx + dx * share, now.vy + dy * share, omega)
        along, across, spin = self._rng.normal(0.0, SLIP, 3).tolist()
        return Twist(
            vx * (1 + along) - vy * across, vy * (1 + along) + vx * across, omega * (1 + spin)
        )

    def stall(self) -> None:
        """Stop dead against an obstacle."""
        self._twist = Twist()

    def count(self, seconds: float) -> None:
        """Add the wheels' turning over `seconds` to the odometry."""
        vx, vy, omega = self._twist
        self.measured = Twist(
            vx * self._distance_scale,
            vy * self._distance_scale,
            omega * self._rotation_scale + self._heading_bias * self._twist.speed,
        )
        self.odometry = self.odometry.advance(self.measured, seconds)
