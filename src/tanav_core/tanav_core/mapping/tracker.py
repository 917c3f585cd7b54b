"""Removes odometry's drift by matching each scan to the surfaces seen before."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from tanav_core.geometry import Floats, Pose
from tanav_core.sensors import Scan

PATCH = 0.1
"""Metres of surface that one point stands for."""
NORMAL_WEIGHT = 0.15
"""Metres that a unit of difference in normals counts as, which tells a wall's two faces apart."""
MATCH = 0.2
OUTLIER = 0.03
ODOMETRY_WEIGHTS = np.diag([1.0, 1.0, 2.0])
ITERATIONS = 3


class ScanTracker:
    """Keeps `odom`, the pose of the odometry frame in a fixed frame. It closes no loops."""

    def __init__(self) -> None:
        self.odom = Pose()
        self._surfaces = cKDTree(np.empty((0, 4)))

    def update(self, scan: Scan, odometry: Pose) -> Pose:
        """The pose in the fixed frame of a robot that took `scan` at `odometry`."""
        points, normals = _patches(scan)
        pose = self.odom.compose(odometry)
        for _ in range(ITERATIONS):
            seen = np.hstack(
                [pose.apply(points), NORMAL_WEIGHT * Pose(yaw=pose.yaw).apply(normals)]
            )
            gaps, nearest = self._surfaces.query(seen, distance_upper_bound=MATCH)
            matched = np.isfinite(gaps)
            pose = _aligned(pose, seen[matched], self._surfaces.data[nearest[matched]])
        if (~matched).sum() > 3:
            self._surfaces = cKDTree(np.vstack([self._surfaces.data, seen[~matched]]))
        self.odom = pose.compose(odometry.inverse())
        return pose


def _patches(scan: Scan) -> tuple[Floats, Floats]:
    """The middles of the scan's straight stretches, and their normals, facing the laser."""
    points = scan.points()
    if not len(points):
        return points, points
    cells = np.floor(points / PATCH)
    starts = np.flatnonzero(np.append(True, (cells[1:] != cells[:-1]).any(axis=1)))
    starts = starts[np.unique(cells[starts] @ (1, 1j), return_index=True)[1]]
    starts.sort()
    means = np.add.reduceat(points, starts) / np.diff(starts, append=len(points))[:, None]
    before, middle, after = means[:-2], means[1:-1], means[2:]
    along = after - before
    lengths = np.linalg.norm(along, axis=1)
    normals = along[:, ::-1] * (1, -1) / np.maximum(lengths, 1e-6)[:, None]
    normals *= np.sign(np.sum(normals * (scan.mount[:2, 3] - middle), axis=1))[:, None]
    straight = np.abs(np.sum(normals * (middle - before), axis=1)) < OUTLIER
    kept = straight & (lengths > PATCH) & (lengths < 4 * PATCH)
    return middle[kept], normals[kept]


def _aligned(pose: Pose, seen: Floats, known: Floats) -> Pose:
    """One robust Gauss-Newton step on point-to-line distances; odometry holds what walls do not."""
    normals = (seen[:, 2:] + known[:, 2:]) / (2 * NORMAL_WEIGHT)
    errors = np.sum(normals * (known[:, :2] - seen[:, :2]), axis=1)
    x, y = (seen[:, :2] - pose[:2]).T
    slopes = np.column_stack([normals, x * normals[:, 1] - y * normals[:, 0]])
    weighted = slopes.T / (1 + (errors / OUTLIER) ** 2)
    step = np.linalg.solve(weighted @ slopes + ODOMETRY_WEIGHTS, weighted @ errors)
    return Pose(*np.add(pose, step).tolist())
