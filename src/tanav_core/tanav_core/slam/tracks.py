"""The front end: a bag's scans, matched one after another, and the keyframes among them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tanav_core.bags.log import Log
from tanav_core.geometry import Floats, Pose
from tanav_core.mapping.tracker import ScanTracker
from tanav_core.matching import Match, Spread, View
from tanav_core.matching.search import LEAST_POINTS, is_near
from tanav_core.sensors import Scan

KEYFRAME_STEP = Spread(0.4, 0.6)
_MEMORY = 20.0


@dataclass(frozen=True)
class Keyframe:
    """`pose` is in its track's own frame, and `driven` counts metres from the track's start.

    `weakest` is the worst match since the keyframe before.
    """

    stamp: float
    pose: Pose
    driven: float
    view: View
    weakest: Match


@dataclass
class Track:
    """A stretch of a bag over which each scan fitted those before. `poses` are the scans'."""

    bag: int
    scans: list[Scan] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    keyframes: list[Keyframe] = field(default_factory=list)

    def rows(self) -> Floats:
        """Stamp, x, y and yaw of each scan."""
        return np.column_stack([[scan.stamp for scan in self.scans], self.poses])


def follow(log: Log, bag: int, advance: Callable[[int], None]) -> list[Track]:
    """The tracks of a log: a new one begins wherever the robot was carried."""
    tracker, tracks = ScanTracker(_MEMORY), [Track(bag)]
    odometry = log.wheeled(np.array([scan.stamp for scan in log.scans]))
    weakest: Match | None = None
    for scan, wheels in zip(log.scans, odometry, strict=True):
        advance(1)
        view = View.from_scan(scan)
        if np.isnan(wheels[0]) or len(view) < LEAST_POINTS:
            continue
        match = tracker.track(view, Pose(*wheels.tolist()))
        if tracker.lost:
            tracks.append(Track(bag))
        track = tracks[-1]
        track.scans.append(scan)
        track.poses.append(match.pose)
        weakest = match if weakest is None or match.score < weakest.score else weakest
        last = track.keyframes[-1] if track.keyframes else None
        if last is None or not is_near(last.pose, match.pose, KEYFRAME_STEP):
            driven = last.driven + last.pose.distance(match.pose) if last else 0.0
            track.keyframes.append(Keyframe(scan.stamp, match.pose, driven, view, weakest))
            weakest = None
    return [track for track in tracks if track.keyframes]
