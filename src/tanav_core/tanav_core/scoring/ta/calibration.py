"""Turns a recognition's confidence and a distance to go into the probability of arriving."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from pydantic import PositiveFloat
from scipy import optimize, special

from tanav_core.geometry import Bools, Floats
from tanav_core.robot import Spec

HORIZONS = np.array([300.0, 150.0, 100.0, 70.0, 50.0, 35.0, 25.0, 18.0, 12.0, 8.0, 5.0])
"""Seconds."""
SETTLING = 0.5
"""Metres that starting, turning and stopping are worth."""
LEG = 3.0
"""Metres of a recorded drive that give one sample of the robot's pace."""
LEAST_SPREAD = 0.2
"""A goal can need detours and waits that the recorded legs did not."""


class Calibration(Spec):
    """Two logistic fits: of being right to the confidence, and of log seconds per metre."""

    slope: float
    intercept: float
    pace: PositiveFloat
    """The median seconds per metre."""
    spread: PositiveFloat

    def reliability(self, confidence: float) -> float:
        """The probability that a recognition of this confidence is right."""
        return float(special.expit(self.slope * _logit(confidence) + self.intercept))

    def in_time(self, metres: Floats) -> Floats:
        """(n, horizons): the probability of driving each distance within each of `HORIZONS`."""
        slack = HORIZONS / (self.pace * (metres[:, None] + SETTLING))
        return np.asarray(special.expit(np.log(slack) / self.spread))


def calibrate(
    confidences: Floats, right: Bools, timetables: Sequence[tuple[Floats, Floats]]
) -> Calibration:
    """Fit to held-out recognitions, and to each drive's stamps and metres driven by then."""
    logits = _logit(confidences)

    def loss(fit: Floats) -> float:
        margins = np.where(right, 1, -1) * (fit[0] * logits + fit[1])
        return float(np.logaddexp(0, -margins).sum() + ((fit - (1, 0)) ** 2).sum() / 8)

    slope, intercept = optimize.minimize(loss, (1.0, 0.0), bounds=[(0.1, None), (None, None)]).x
    leg = min(LEG, max(metres[-1] for _, metres in timetables) / 2)
    seconds = [np.diff(np.interp(np.arange(0, m[-1], leg), m, stamps)) for stamps, m in timetables]
    low, median, high = np.percentile(np.log(np.concatenate(seconds) / leg), (25, 50, 75))
    spread = max((high - low) / (2 * np.log(3)), LEAST_SPREAD)
    return Calibration(slope=slope, intercept=intercept, pace=np.exp(median), spread=spread)


def _logit(probability: Floats | float) -> Floats:
    return np.asarray(special.logit(np.clip(probability, 1e-4, 1 - 1e-4)))
