"""Made-up readings. A stage runs on them once, so its kernels are compiled before it drives."""

from __future__ import annotations

import numpy as np

from tanav_core.geometry import Pose
from tanav_core.mapping.local_map import LocalMap
from tanav_core.planning.paths import MAX_POINTS, Candidates
from tanav_core.robot import DepthCamera
from tanav_core.sensors import DepthImage, Gaze, Scan


def scan() -> Scan:
    """A wall two metres off."""
    return Scan(0.0, np.full(16, 2.0, np.float32), -0.8, 0.1, 0.1, 10.0, np.eye(4))


def depth(camera: DepthCamera) -> DepthImage:
    """The same wall."""
    metres = np.full((camera.height, camera.width), 2.0, np.float32)
    return DepthImage(0.0, metres, camera.intrinsics(), camera.optical_pose(Gaze()))


def candidates() -> Candidates:
    """One path, which stays at the origin."""
    return Candidates(0.0, Pose(), np.zeros((1, MAX_POINTS, 2)), np.ones(1, np.int64))


def local_map() -> LocalMap:
    """Open floor round the origin."""
    return LocalMap(0.0, (-2.0, -2.0), 0.05, np.zeros((80, 80), np.uint8), np.ones((2, 3)))
