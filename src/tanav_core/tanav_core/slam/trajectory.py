"""A bag's poses in the map, at any stamp."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tanav_core.bags import timeline
from tanav_core.bags.log import Log
from tanav_core.geometry import Floats, between, compose, wrap
from tanav_core.transforms import SAME_TIME

_COASTING = 1.0
"""Seconds before a bag's first scan and after its last for which odometry will do."""


@dataclass(frozen=True)
class Trajectory:
    """`stretches` are rows of stamp, x, y and yaw in the map, one array for each placed track.

    `frame` is the pose in the map of the localiser's frame, if the bag has a localiser.
    """

    log: Log
    stretches: list[Floats]
    frame: Floats | None

    def at(self, stamps: Floats) -> Floats:
        """(x, y, yaw) of the base at each stamp; NaN where it is not known."""
        wheels, poses = self.log.wheeled(stamps), np.full((len(stamps), 3), np.nan)
        if self.frame is not None:
            poses = compose(self.frame, self.log.localised(stamps))
        for rows in self.stretches:
            first, last = rows[[0, -1], 0]
            early = _COASTING if first == self.log.scans[0].stamp else SAME_TIME
            late = _COASTING if last == self.log.scans[-1].stamp else SAME_TIME
            inside = (stamps >= first - early) & (stamps <= last + late)
            anchors = timeline.interpolate(rows[:, 0], self.log.odometry)
            poses[inside] = pinned(stamps[inside], wheels[inside], anchors, rows)
        return poses


def pinned(stamps: Floats, poses: Floats, anchors: Floats, pins: Floats) -> Floats:
    """`poses`, bent so that the `anchors` on their path come to lie on `pins`.

    `pins` are rows of stamp, x, y and yaw. Each pose follows the pins before and after it.
    """
    place = np.interp(stamps, pins[:, 0], np.arange(len(pins)))
    before, after = np.floor(place).astype(int), np.ceil(place).astype(int)
    early, late = (compose(pins[k, 1:], between(anchors[k], poses)) for k in (before, after))
    gap = late - early
    gap[:, 2] = wrap(gap[:, 2])
    blend: Floats = early + (place - before)[:, None] * gap
    blend[:, 2] = wrap(blend[:, 2])
    return blend


def common_frame(poses: Floats, same: Floats) -> Floats | None:
    """The frame in which most of `poses` are `same`, as a pose in the frame of `poses`.

    Rows with NaN are left out, and a localiser's bad spells do not count. None if no row is left.
    """
    known = np.isfinite(poses[:, 0] + same[:, 0])
    if not known.any():
        return None
    poses, same = poses[known], same[known]
    turns = np.exp(1j * (poses[:, 2] - same[:, 2]))
    yaw = float(np.angle(np.median(turns.real) + 1j * np.median(turns.imag)))
    shifts = poses[:, :2] - compose(np.array([0.0, 0.0, yaw]), same)[:, :2]
    return np.append(np.median(shifts, axis=0), yaw)
