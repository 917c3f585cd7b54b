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
BERTH = 0.3
FORESIGHT = np.linspace(0.0, 2.5, 11)
"""Seconds ahead at which a crossing is looked for."""
UNDER_WAY = 0.3


def stopping_speed(
    movers: Floats, bearing: float, radius: float, braking: float, delay: float
) -> float:
    """The speed along `bearing` from which the robot stops before a mover can reach its front half.

    `braking` is in m/s squared, and begins after `delay` seconds. Movers behind count too: someone
    who follows the robot catches up with it.
    """
    ahead, aside = Pose(yaw=-bearing).apply(movers[:, :2]).T
    beside = np.hypot(ahead, np.abs(aside) - radius)
    gaps = np.where(ahead < 0, beside, np.hypot(ahead, aside) - radius)
    room = float(gaps.min(initial=math.inf)) - STEP - WALKING_SPEED * delay
    half = braking * delay + WALKING_SPEED
    speed = math.sqrt(half**2 + 2 * braking * max(room, 0.0)) - half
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
