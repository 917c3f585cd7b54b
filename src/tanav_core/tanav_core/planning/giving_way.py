"""Makes room for someone who stands and waits because the robot is in their way."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial.distance import cdist

from tanav_core.geometry import Floats
from tanav_core.planning.paths import SPACING, Candidates

CLOSE = 0.75
"""Metres from the body within which a mover that stands still may be waiting for the robot."""
STAND_OFF = 7.0
"""Seconds of that after which the robot makes room, if the guard lets it."""
LONGEST = 16.0
"""Seconds after which the robot takes up its route again."""
_STILL = 0.2
_ROOM, _ASIDE, _LENGTH_PRICE, _LEAVING_WORTH = 1.6, 1.0, 0.3, 6.0


class GivingWay:
    """Watches for a stand-off, and then leads to a spot off the route. All is in `odom`."""

    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._spot: Floats = np.full(2, math.inf)
        self._since = 0.0
        self._retreat: Floats | None = None

    def retreat(self, candidates: Candidates, movers: Floats, route: Floats) -> Floats | None:
        """The path to take instead of `route`, if any, given the movers' (n, 2) points."""
        now, here = candidates.stamp, np.array(candidates.start[:2])
        away = np.hypot(*(movers - here).T)
        close = movers[away < self._radius + CLOSE]
        if self._retreat is not None:
            there = math.dist(here, self._retreat[-1]) < SPACING and len(close) == 0
            if there or not 0 <= now - self._since < LONGEST or not np.any(away < 2 * _ROOM):
                self._retreat, self._since = None, now
        elif not np.any(np.hypot(*(close - self._spot).T) < _STILL) or now < self._since:
            self._spot = movers[away.argmin()] if len(close) else np.full(2, math.inf)
            self._since = now
        elif now - self._since > STAND_OFF:
            self._retreat, self._since = _refuge(candidates, close, route), now
        return self._retreat


def _refuge(candidates: Candidates, movers: Floats, route: Floats) -> Floats:
    """A short path that leads straight away from the movers, and ends off the route."""
    points = candidates.points
    gaps = cdist(points.reshape(-1, 2), movers).min(axis=1).reshape(points.shape[:2])
    aside = cdist(points.reshape(-1, 2), route).min(axis=1).reshape(points.shape[:2])
    lengths = SPACING * np.arange(points.shape[1])
    worth = np.minimum(gaps, _ROOM) + np.minimum(aside, _ASIDE) - _LENGTH_PRICE * lengths
    worth += _LEAVING_WORTH * gaps[:, 3:4]
    worth[np.minimum.accumulate(gaps, axis=1) < gaps[0, 0] - SPACING / 2] = -math.inf
    path, end = np.unravel_index(worth.argmax(), worth.shape)
    return points[path, : end + 1]
