"""Quaternions, and a tree of coordinate frames like tf2's."""

from __future__ import annotations

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tanav_core.geometry import Floats

Quaternion = tuple[float, float, float, float]
"""(x, y, z, w), in ROS's order."""

CLOCK_JUMP = 1.0
"""Seconds by which a stamp must go back to count as a reset clock and not as a late message."""

SAME_TIME = 1e-6
"""Stamps closer than this many seconds are one instant; a float of Unix time is little finer."""


def to_matrix(position: Sequence[float], rotation: Sequence[float]) -> Floats:
    """The 4x4 matrix of a position and a quaternion of any non-zero length."""
    x, y, z, w = rotation
    s = 2 / (x * x + y * y + z * z + w * w)
    return np.array(
        [
            [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), position[0]],
            [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), position[1]],
            [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), position[2]],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def to_quaternion(matrix: Floats) -> Quaternion:
    """The unit quaternion of a 3x3 or 4x4 matrix's rotation."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = matrix[:3, :3].tolist()
    multiples = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    x, y, z, w = multiples[max(range(4), key=lambda row: multiples[row][row])]
    length = math.copysign(math.hypot(x, y, z, w), w)
    return x / length, y / length, z / length, w / length


def yaw_quaternion(yaw: float) -> Quaternion:
    """A rotation about the vertical."""
    return 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)


def quaternion_yaw(rotation: Quaternion) -> float:
    """The heading of the rotated x axis."""
    x, y, z, w = rotation
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def roll_pitch_yaw(matrix: Floats) -> tuple[float, float, float]:
    """The angles that `geometry.transform` turns into this matrix's rotation."""
    level = math.hypot(matrix[0, 0], matrix[1, 0])
    pitch = math.atan2(-matrix[2, 0], level)
    if level < 1e-9:
        return 0.0, pitch, math.atan2(-matrix[0, 1], matrix[1, 1])
    return math.atan2(matrix[2, 1], matrix[2, 2]), pitch, math.atan2(matrix[1, 0], matrix[0, 0])


def frame_name(frame: str) -> str:
    """A frame's name without ROS 1's leading slash."""
    return frame.lstrip("/")


@dataclass
class _Edge:
    """A frame's poses in its parent, each a position and a unit quaternion; static if unstamped."""

    parent: str
    poses: list[Floats] = field(default_factory=list)
    stamps: list[float] = field(default_factory=list)

    def at(self, stamp: float | None) -> Floats | None:
        if stamp is None or not self.stamps:
            return self.poses[-1]
        after = bisect.bisect_left(self.stamps, stamp - SAME_TIME)
        if after < len(self.stamps) and self.stamps[after] <= stamp + SAME_TIME:
            return self.poses[after]
        if after in (0, len(self.stamps)):
            return None
        start, end = self.stamps[after - 1 : after + 1]
        return _blend(self.poses[after - 1], self.poses[after], (stamp - start) / (end - start))


class TransformTree:
    """Where frames are in one another, over the last `history` seconds."""

    def __init__(self, history: float = 10.0) -> None:
        self._history = history
        self._edges: dict[str, _Edge] = {}

    def add(
        self,
        parent: str,
        child: str,
        position: Sequence[float],
        rotation: Quaternion,
        stamp: float | None = None,
    ) -> None:
        """Note `child`'s pose in `parent` at `stamp`, or for all time if there is none.

        Like tf2, it ignores what is not a pose. A stamp that shows a reset clock calls `reset`.
        """
        parent, child = frame_name(parent), frame_name(child)
        length = math.hypot(*rotation)
        if parent == child or not length or not math.isfinite(length + sum(position)):
            return
        pose = np.array([*position, *(part / length for part in rotation)])
        if stamp is None:
            self._edges[child] = _Edge(parent, [pose])
            return
        edge = self._edges.get(child)
        if edge and edge.stamps and stamp < edge.stamps[-1] - CLOCK_JUMP:
            self.reset()
            edge = None
        if edge is None or edge.parent != parent or not edge.stamps:
            edge = self._edges[child] = _Edge(parent)
        same = slice(bisect.bisect_left(edge.stamps, stamp), bisect.bisect(edge.stamps, stamp))
        edge.stamps[same], edge.poses[same] = [stamp], [pose]
        expired = bisect.bisect_left(edge.stamps, edge.stamps[-1] - self._history)
        del edge.stamps[:expired], edge.poses[:expired]

    def reset(self) -> None:
        """Forget everything but the static transforms."""
        self._edges = {child: edge for child, edge in self._edges.items() if not edge.stamps}

    def newest_stamp(self, frame: str) -> float:
        """When `frame` was last placed in its parent: inf if it is fixed, and -inf if never."""
        edge = self._edges.get(frame)
        return -math.inf if edge is None else edge.stamps[-1] if edge.stamps else math.inf

    def lookup(self, target: str, source: str, stamp: float | None = None) -> Floats | None:
        """The 4x4 pose of `source` in `target` at `stamp`, or the newest if there is none.

        None if the frames are not joined or `stamp` lies outside what is known: it interpolates
        and never extrapolates.
        """
        targets, sources = self._ancestry(frame_name(target)), self._ancestry(frame_name(source))
        common = next((frame for frame in sources if frame in targets), None)
        if common is None:
            return None
        to_target = self._chain(targets[: targets.index(common)], stamp)
        to_source = self._chain(sources[: sources.index(common)], stamp)
        if to_target is None or to_source is None:
            return None
        return np.linalg.solve(to_target, to_source)

    def _ancestry(self, frame: str) -> list[str]:
        frames = [frame]
        while (edge := self._edges.get(frames[-1])) and edge.parent not in frames:
            frames.append(edge.parent)
        return frames

    def _chain(self, frames: list[str], stamp: float | None) -> Floats | None:
        matrix: Floats = np.eye(4)
        for frame in frames:
            pose = self._edges[frame].at(stamp)
            if pose is None:
                return None
            matrix = to_matrix(pose[:3].tolist(), pose[3:].tolist()) @ matrix
        return matrix


def _blend(start: Floats, end: Floats, fraction: float) -> Floats:
    """A straight line between the positions, and the shorter arc between the rotations."""
    cosine = float(start[3:] @ end[3:])
    angle = max(math.acos(min(abs(cosine), 1.0)), 1e-9)
    first = math.sin((1 - fraction) * angle) / math.sin(angle)
    second = math.copysign(math.sin(fraction * angle) / math.sin(angle), cosine)
    position = start[:3] + fraction * (end[:3] - start[:3])
    return np.concatenate([position, first * start[3:] + second * end[3:]])
