"""Planar poses and rigid transforms, in metres and radians (REP 103)."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_Angle = TypeVar("_Angle", float, Floats)


def wrap(angle: _Angle) -> _Angle:
    """Bring angles into [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


class Twist(NamedTuple):
    """Velocity in the robot's own frame: forward and left in m/s, anticlockwise in rad/s."""

    vx: float = 0.0
    vy: float = 0.0
    omega: float = 0.0

    @property
    def speed(self) -> float:
        """Speed over the floor."""
        return math.hypot(self.vx, self.vy)


class Pose(NamedTuple):
    """Position and heading of a child frame in its parent frame."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def compose(self, other: Pose) -> Pose:
        """Express `other`, given in the child frame, in the parent frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(
            self.x + cos * other.x - sin * other.y,
            self.y + sin * other.x + cos * other.y,
            wrap(self.yaw + other.yaw),
        )

    def inverse(self) -> Pose:
        """The parent frame as seen from the child frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(-cos * self.x - sin * self.y, sin * self.x - cos * self.y, wrap(-self.yaw))

    def between(self, other: Pose) -> Pose:
        """`other`, given in the parent frame, as seen from this pose."""
        return self.inverse().compose(other)

    def apply(self, points: Floats) -> Floats:
        """Carry (..., 2) points from the child frame to the parent frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        moved: Floats = points @ np.array([[cos, sin], [-sin, cos]]) + np.array([self.x, self.y])
        return moved

    def distance(self, other: Pose) -> float:
        """Straight-line distance between the two positions."""
        return math.hypot(other.x - self.x, other.y - self.y)

    def advance(self, twist: Twist, seconds: float) -> Pose:
        """The pose after driving the arc that a constant `twist` describes."""
        half = twist.omega * seconds / 2
        chord = seconds * (math.sin(half) / half if half else 1.0)
        cos, sin = chord * math.cos(half), chord * math.sin(half)
        return self.compose(
            Pose(cos * twist.vx - sin * twist.vy, sin * twist.vx + cos * twist.vy, 2 * half)
        )

    def matrix(self) -> Floats:
        """The same transform as a 4x4 matrix."""
        return transform(self.x, self.y, 0.0, 0.0, 0.0, self.yaw)


def compose(outer: Floats, inner: Floats) -> Floats:
    """`Pose.compose` for rows of x, y and yaw; either side may be one pose."""
    turned = (inner[..., 0] + 1j * inner[..., 1]) * np.exp(1j * outer[..., 2])
    x, y = outer[..., 0] + turned.real, outer[..., 1] + turned.imag
    return np.stack([x, y, wrap(outer[..., 2] + inner[..., 2])], axis=-1)


def between(one: Floats, other: Floats) -> Floats:
    """`Pose.between` for rows of x, y and yaw; either side may be one pose."""
    offset = other - one
    turned = (offset[..., 0] + 1j * offset[..., 1]) * np.exp(-1j * one[..., 2])
    return np.stack([turned.real, turned.imag, wrap(offset[..., 2])], axis=-1)


def transform(x: float, y: float, z: float, roll: float, pitch: float, yaw: float) -> Floats:
    """The 4x4 matrix of a position and fixed-axis roll, pitch and yaw, as in URDF and SDF."""
    cr, sr = math.cos(roll), math.sin(roll)
    cp, sp = math.cos(pitch), math.sin(pitch)
    cy, sy = math.cos(yaw), math.sin(yaw)
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, x],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, y],
            [-sp, cp * sr, cp * cr, z],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


OPTICAL: Floats = transform(0.0, 0.0, 0.0, -math.pi / 2, 0.0, -math.pi / 2)
"""A camera's optical frame (x right, y down, z forward) in its body frame (x forward, z up)."""
