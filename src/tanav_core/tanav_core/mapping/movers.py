"""Finds what moves, such as a walking person: laser returns where there was free space just now."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from tanav_core.geometry import Bools, Floats, Pose
from tanav_core.sensors import Scan

RANGE = 3.5
HISTORY = 5
LEAST_PERIOD = 0.08
"""Seconds; the scans of a faster laser are skipped in between."""
LEAST_RETURNS = 3
"""Fewer may be a chair's leg that the earlier beams passed on both sides."""
DEPTH_SLACK, SIDE_SLACK, TURN_SLACK = 0.06, 0.025, 0.015
"""Metres, metres and radians by which noise and odometry may misplace a return."""
SPAN = 0.6
"""Metres over which the returns of one mover are spread."""
PAUSE = 12.0
"""Seconds for which something that has stopped still counts as a mover."""
BESIDE, PAUSE_BESIDE = 1.2, 120.0
"""Within these metres it counts for this long: it may be someone who waits for the robot."""
LOST = 0.6
"""Seconds for which one that is hidden is remembered."""
SAME_SPOT = 0.07
CARRIED = 0.35
"""The share of the beams whose returns come or go between two scans when the robot is carried."""
_POSITION_GAIN, _VELOCITY_GAIN = 0.6, 0.2
_MOVED, _SEEN = 2, 3


class _Sweep(NamedTuple):
    to_laser: Floats
    free: Floats
    angle_min: float
    increment: float


class MoverTracker:
    """Marks the returns that have moved, for as long as they stay, in the `odom` frame."""

    def __init__(self) -> None:
        self._sweeps: deque[_Sweep] = deque(maxlen=HISTORY)
        self._marks: Floats = np.empty((0, 4))
        """Rows of x, y, when the return appeared, and when it was last seen."""
        self._tracks: Floats = np.empty((0, 4))
        """Rows of x, y, vx and vy: the middle of each group of returns that is moving."""
        self._stamp = -math.inf
        self._returns: Floats = np.empty((0, 2))
        self.movers: Floats = np.empty((0, 4))
        """Rows of x, y, vx and vy: the marked returns."""
        _load_kernels()

    def is_elsewhere(self, scan: Scan, pose: Pose, points: Floats, free: Floats) -> bool:
        """Whether so much differs from the last scan that it is the robot that was moved."""
        if not self._sweeps or scan.stamp - self._stamp > LOST:
            return False
        come = _seen_through(points, [self._sweeps[-1]]).sum()
        gone = _seen_through(self._returns, [_sweep(scan, pose, free)]).sum()
        return bool(come + gone > CARRIED * len(scan.ranges))

    def update(self, scan: Scan, pose: Pose, points: Floats, free: Floats) -> None:
        """Take in a scan from `pose`, with its returns in `odom` and each beam's free distance."""
        if scan.stamp - self._stamp < LEAST_PERIOD:
            return
        seconds, self._stamp = min(scan.stamp - self._stamp, LOST), scan.stamp
        groups = _groups(points[_seen_through(points, self._sweeps)])
        self._sweeps.append(_sweep(scan, pose, free))
        self._returns = points
        if not groups and not len(self._marks):
            return
        followed = [self._follow(group.mean(axis=0), seconds) for group in groups]
        self._tracks = np.reshape(followed, (-1, 4))
        self._marks = self._marked(groups, points, pose)
        velocities = np.zeros((len(self._marks), 2))
        for track in self._tracks:
            velocities[np.hypot(*(self._marks[:, :2] - track[:2]).T) < SPAN / 2] = track[2:]
        self.movers = np.hstack([self._marks[:, :2], velocities])

    def _follow(self, middle: Floats, seconds: float) -> Floats:
        """The track that leads to `middle`, moved on, or a new one."""
        errors = middle - self._tracks[:, :2] - seconds * self._tracks[:, 2:]
        gaps = np.hypot(*errors.T)
        if gaps.min(initial=math.inf) > SPAN:
            return np.append(middle, (0.0, 0.0))
        error, velocity = errors[gaps.argmin()], self._tracks[gaps.argmin(), 2:]
        position = middle - (1 - _POSITION_GAIN) * error
        return np.append(position, velocity + _VELOCITY_GAIN * error / seconds)

    def _marked(self, groups: list[Floats], points: Floats, pose: Pose) -> Floats:
        """The new returns, and the old marks that are still there, one to a small square."""
        old, now = self._marks, self._stamp
        old[_has_neighbour(old, points), _SEEN] = now
        pause = np.where(np.hypot(*(old[:, :2] - pose[:2]).T) < BESIDE, PAUSE_BESIDE, PAUSE)
        kept = (now - old[:, _MOVED] < pause) & (now - old[:, _SEEN] < LOST)
        kept &= ~_seen_through(old[:, :2].copy(), [self._sweeps[-1]])
        new = (np.hstack([group, np.full(group.shape, now)]) for group in groups)
        marks = np.vstack([*new, old[kept]])
        squares = np.floor(marks[:, :2] / (SAME_SPOT / 2)) @ (1, 1j)
        return marks[np.unique(squares, return_index=True)[1]]


def _load_kernels() -> None:
    """Compile now, and not when the first person walks by."""
    _seen_through(np.empty((0, 2)), [_Sweep(np.eye(4), np.empty(0), 0.0, 1.0)])
    _has_neighbour(np.empty((0, 4)), np.empty((0, 2)))


def _sweep(scan: Scan, pose: Pose, free: Floats) -> _Sweep:
    to_laser = np.linalg.inv(pose.matrix() @ scan.mount)
    return _Sweep(to_laser, free, scan.angle_min, scan.angle_increment)


def _groups(points: Floats) -> list[Floats]:
    groups = []
    while len(points) >= LEAST_RETURNS:
        near = np.hypot(*(points - points[0]).T) < SPAN
        if near.sum() >= LEAST_RETURNS:
            groups.append(points[near])
        points = points[~near]
    return groups


def _seen_through(points: Floats, sweeps: Iterable[_Sweep]) -> Bools:
    """The (n, 2) points that any of the sweeps had a clear view past."""
    fresh = np.zeros(len(points), bool)
    for sweep in sweeps:
        _mark_seen_through(points, *sweep, fresh)
    return fresh


@njit(cache=True)
def _has_neighbour(marks: Floats, points: Floats) -> Bools:
    found = np.zeros(len(marks), np.bool_)
    for i in range(len(marks)):
        for k in range(len(points)):
            squared = (marks[i, 0] - points[k, 0]) ** 2 + (marks[i, 1] - points[k, 1]) ** 2
            found[i] |= squared < SAME_SPOT**2
    return found


@njit(cache=True)
def _mark_seen_through(
    points: Floats, to_laser: Floats, free: Floats, angle_min: float, increment: float, fresh: Bools
) -> None:
    beams, step = len(free), abs(increment)
    all_round = (beams + 1) * step > math.tau
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        u = to_laser[0, 0] * x + to_laser[0, 1] * y + to_laser[0, 3]
        v = to_laser[1, 0] * x + to_laser[1, 1] * y + to_laser[1, 3]
        away = math.hypot(u, v)
        if fresh[i] or not SIDE_SLACK < away < RANGE:
            continue
        turned = (math.atan2(v, u) - angle_min) * math.copysign(1.0, increment) % math.tau
        spread = TURN_SLACK + SIDE_SLACK / away
        first, last = math.floor((turned - spread) / step), math.ceil((turned + spread) / step)
        fresh[i] = all_round or (first >= 0 and last < beams)
        for beam in range(first, last + 1):
            if not fresh[i]:
                break
            fresh[i] = free[beam % beams] > away + DEPTH_SLACK
