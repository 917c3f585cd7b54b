"""A simulated localiser, used only to label training bags."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Pose

SPREAD = np.array([0.05, 0.05, 0.02])
"""Standard deviations of the error in x, y and yaw."""
CORRELATION_TIME = 10.0


class NoisyLocaliser:
    """The true pose with an error that wanders as AMCL's does. A world's bags share one map."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._error = np.zeros(3)
        self._stamp = 0.0

    def map_to_odom(self, stamp: float, truth: Pose, odometry: Pose) -> Pose:
        """The pose of the `odom` frame in `map`."""
        kept = math.exp((self._stamp - stamp) / CORRELATION_TIME)
        self._error = kept * self._error + math.sqrt(1 - kept**2) * self._rng.normal(0.0, SPREAD)
        self._stamp = stamp
        estimate = Pose(*np.add(truth, self._error).tolist())
        return estimate.compose(odometry.inverse())
