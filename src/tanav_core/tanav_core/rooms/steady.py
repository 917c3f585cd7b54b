"""A steady answer from a stream of single frames' probabilities."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tanav_core.geometry import Floats, Pose
from tanav_core.rooms.classifier import Answer, answer

METRES = 0.15
SECONDS = 2.0
"""A frame's weight falls to 1/e over `METRES` of driving, or in this time at a standstill."""


class Steady:
    """A mean of the recent frames. Rooms change by driving, so it forgets mostly by distance."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._mean: Floats = np.zeros(len(names))
        self._stamp, self._pose = -math.inf, Pose(0.0, 0.0)

    def update(self, probabilities: Floats, stamp: float, pose: Pose) -> Answer:
        """Add a frame taken at `stamp` seconds and `pose` in odometry. Any frame rate will do.

        A clock that jumps back starts it afresh.
        """
        age = (stamp - self._stamp) / SECONDS + pose.distance(self._pose) / METRES
        kept = math.exp(-age) if stamp >= self._stamp and math.isfinite(age) else 0.0
        self._mean = kept * self._mean + (1 - kept) * probabilities
        self._stamp, self._pose = stamp, pose
        return answer(self._names, self._mean)
