"""The room recognition paper's integral and derivative terms on VFH+'s deviation."""

from __future__ import annotations

import math

MEMORY = 1.0
"""Seconds in which the integral fades, so that the robot returns to its path."""
LIMIT = 0.35
"""Radians that the two terms may add."""
_LONGEST_PERIOD = 0.5


class DeviationTerms:
    """The derivative amplifies a deviation as it sets in, and the integral keeps it up after."""

    def __init__(self, integral_gain: float, derivative_gain: float) -> None:
        self._gains = integral_gain, derivative_gain
        self._stamp = -math.inf
        self._integral = self._deviation = 0.0

    def extra(self, now: float, deviation: float) -> float:
        """The radians to add to `deviation`, the angle from the target to the free direction."""
        seconds, self._stamp = now - self._stamp, now
        before, self._deviation = self._deviation, deviation
        if not 0.0 < seconds <= _LONGEST_PERIOD:
            self._integral = 0.0
            return 0.0
        self._integral = self._integral * math.exp(-seconds / MEMORY) + deviation * seconds
        extra = self._gains[0] * self._integral + self._gains[1] * (deviation - before) / seconds
        return min(max(extra, -LIMIT), LIMIT)
