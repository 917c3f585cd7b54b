"""One person on one route."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tanav_core.geometry import Floats, Pose, wrap
from tanav_sim.floor.geodesic import travelled

TURN_RATE = 4.0
_SHARP = 0.8
"""Radians off the route's direction beyond which a person turns on the spot."""
_GLANCE = 0.2
"""Metres along the route to the point that a person faces."""


@dataclass(frozen=True, eq=False)
class Walker:
    """A person `done` metres along a route, whose points lie `marks` metres along it."""

    pose: Pose
    route: Floats
    marks: Floats
    speed: float
    done: float = 0.0
    walked: float = 0.0
    """Metres since the person last stood, which tells where the limbs are."""

    @classmethod
    def setting_out(cls, pose: Pose, route: Floats, speed: float) -> Walker:
        """A person at the start of `route`."""
        return cls(pose, route, travelled(route), speed)

    @property
    def arrived(self) -> bool:
        """Whether the route is at its end."""
        return bool(self.done >= self.marks[-1])

    def ahead(self, metres: float) -> tuple[float, float]:
        """The point so much farther along the route."""
        x, y = (float(np.interp(self.done + metres, self.marks, axis)) for axis in self.route.T)
        return x, y

    def standing(self) -> Walker:
        """The person at ease on the same spot."""
        return replace(self, walked=0.0)

    def after(self, seconds: float) -> Walker:
        """The person a moment later, if nothing is in the way."""
        x, y = self.ahead(_GLANCE)
        off = wrap(math.atan2(y - self.pose.y, x - self.pose.x) - self.pose.yaw)
        yaw = wrap(self.pose.yaw + min(max(off, -TURN_RATE * seconds), TURN_RATE * seconds))
        if abs(off) > _SHARP:
            return replace(self, pose=self.pose._replace(yaw=yaw), walked=0.0)
        step = self.speed * seconds
        pose = Pose(*self.ahead(step), yaw)
        return replace(self, pose=pose, done=self.done + step, walked=self.walked + step)
