"""How fast the robot may go among movers. All is in the robot's own frame.

A row of `movers` is the x, y, vx and vy of a laser return.
"""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Floats, Pose

WALKING_SPEED = 1.0
"""Metres per second at which any mover may come towards the robot, whatever it is doing now."""
STEP = 0.27
"""Metres that a foot swings out beyond the leg that the laser sees."""
CREEP = 0.04
"""The robot stands rather than go slower than this, so that people can tell that it waits."""
CLOSE = 0.75
"""Metres from the body within which a mover that stands still may be waiting for the robot."""
STAND_OFF = 7.0
"""Seconds of that after which the robot makes room."""
EDGING = 0.15
BERTH = 0.3
FORESIGHT = np.linspace(0.0, 2.5, 11)
"""Seconds ahead at which a crossing is looked for."""
UNDER_WAY = 0.3
_BEHIND = 2.5, 0.5
"""Metres back for each metre aside at which a mover, walking or not, cannot get round the robot."""


class Wariness:
    """Keeps to a speed from which the robot stops before a mover can reach its front half.

    After a long stand-off it may edge away from movers behind it, who may be unable to get past.
    """

    def __init__(self, radius: float, braking: float, delay: float) -> None:
        """`braking` is in m/s squared, and begins after `delay` seconds."""
        self._radius, self._braking, self._delay = radius, braking, delay
        self._since = math.inf

    def watch(self, now: float, movers: Floats, speed: float) -> None:
        """Note how long the robot, now at `speed`, has been held up close to a mover."""
        close = np.any(np.hypot(movers[:, 0], movers[:, 1]) < self._radius + CLOSE)
        self._since = min(self._since, now) if close and speed < 1.2 * EDGING else math.inf

    def speed(self, now: float, movers: Floats, bearing: float) -> float:
        """The highest speed along `bearing`."""
        ahead, aside = Pose(yaw=-bearing).apply(movers[:, :2]).T
        beside = np.hypot(ahead, np.abs(aside) - self._radius)
        gaps = np.where(ahead < 0, beside, np.hypot(ahead, aside) - self._radius)
        speed = self._stopping(gaps)
        if now - self._since > STAND_OFF:
            walking = np.hypot(movers[:, 2], movers[:, 3]) > UNDER_WAY
            behind = -ahead > np.abs(aside) * np.where(walking, *_BEHIND)
            return max(speed, min(self._stopping(gaps[~behind]), EDGING))
        return speed

    def _stopping(self, gaps: Floats) -> float:
        room = float(gaps.min(initial=math.inf)) - STEP - WALKING_SPEED * self._delay
        half = self._braking * self._delay + WALKING_SPEED
        speed = math.sqrt(half**2 + 2 * self._braking * max(room, 0.0)) - half
        return speed if speed > CREEP else 0.0


def would_cut_in(movers: Floats, points: Floats, travel: Floats, radius: float) -> bool:
    """Whether a walking mover is about to be where the robot would be.

    The robot would get to each of the (n, 2) `points` after `travel` seconds.
    """
    walking = movers[np.hypot(movers[:, 2], movers[:, 3]) > UNDER_WAY]
    robot = np.column_stack([np.interp(FORESIGHT, travel, axis) for axis in points.T])
    coming = walking[:, None, :2] + FORESIGHT[:, None] * walking[:, None, 2:]
    driving = np.hypot(*(coming - robot).T).min(axis=0)
    standing = np.hypot(*(coming - points[0]).T).min(axis=0)
    return bool(np.any(driving < np.minimum(radius + BERTH, standing)))
