"""Goal-less RRT*: a spread of collision-free paths from where the robot stands."""

from __future__ import annotations

import math

import numpy as np
from numba import njit
from pydantic import Field

from tanav_core.geometry import Floats, Ints, Pose
from tanav_core.mapping.local_map import LASER_BIT, LocalMap
from tanav_core.planning.paths import MAX_POINTS, SPACING, Candidates, Plan
from tanav_core.planning.rrt_star import Space, branch, grow, interpolate
from tanav_core.planning.shaping import free_part, give_berth, resample
from tanav_core.robot import Robot, Spec

REACH = 3.2
NEARBY = 1.0
"""A quarter of the samples and of the paths' ends lie this close, for the last metre to a goal."""
EDGE = 0.9
SQUEEZE = 0.1
"""Passages with less than this to spare are sampled densely along their middle."""


class SamplerSettings(Spec):
    """Settings of the path sampler."""

    paths: int = Field(default=32, ge=2, le=256)
    """Candidate paths per decision."""
    samples: int = Field(default=500, ge=100, le=5000)
    """Samples per tree; more give shorter paths and take longer."""
    margin: float = Field(default=0.09, ge=0.04, le=0.2)
    """Metres between the body and any obstacle; the robot stays out of narrower gaps."""
    berth: float = Field(default=0.17, ge=0.04, le=0.3)
    """Metres from obstacles that a path gives up only in the middle of a narrower passage."""
    comfort: float = Field(default=0.25, gt=0.2, le=0.35)
    """Metres from obstacles below which a path costs more than its length."""


class PathSampler:
    """Samples paths through the space that the robot has seen to be free."""

    def __init__(
        self, robot: Robot, settings: SamplerSettings | None = None, seed: int = 0
    ) -> None:
        robot.require_laser()
        self._settings = settings or SamplerSettings()
        self._radius = robot.body.radius
        self._rng = np.random.default_rng(seed)

    def sample(self, local_map: LocalMap, pose: Pose, previous: Plan | None = None) -> Candidates:
        """Paths from `pose`. What is left of `previous` comes first, as far as it is still free."""
        scale, origin = local_map.resolution, np.add(local_map.origin, local_map.resolution / 2)
        space = self._space(local_map, *((pose[:2] - origin) / scale))
        nodes, parents, costs = grow(space, self._draw(space, scale), EDGE / scale)
        count = self._settings.paths
        points, counts = np.empty((count, MAX_POINTS, 2)), np.empty(count, np.int64)
        kept = 0
        if previous is not None and len(previous.points):
            corners = np.vstack([pose[:2], previous.ahead(pose)[2:]])
            corners = free_part(space, (corners - origin) / scale)
            counts[0] = resample(corners, SPACING / scale, points[0])
            kept = int(counts[0] > 1)
        berth = (self._radius + self._settings.berth) / scale
        for path, end in enumerate(_spread(nodes, count - kept, NEARBY / scale), kept):
            corners = branch(space, nodes, parents, costs, end)
            counts[path] = resample(corners, SPACING / scale, points[path])
        for path in range(count):
            corners = give_berth(space, points[path, : counts[path]], berth)
            counts[path] = resample(free_part(space, corners), SPACING / scale, points[path])
        return Candidates(local_map.stamp, pose, points * scale + origin, counts)

    def _space(self, local_map: LocalMap, x: float, y: float) -> Space:
        scale = local_map.resolution
        clearance = local_map.clearance / np.float32(scale)
        clearance[local_map.unseen & LASER_BIT != 0] = -10.0
        clearance[[0, -1]] = clearance[:, [0, -1]] = -10.0
        least = (self._radius + self._settings.margin) / scale
        comfortable = (self._radius + self._settings.comfort) / scale
        return Space(clearance, least, comfortable, x, y, interpolate(clearance, x, y) - 0.1)

    def _draw(self, space: Space, scale: float) -> Floats:
        """Points of free space: most anywhere in reach, some near by, some in tight passages."""
        cells, away, tight = _free_cells(space, REACH / scale, SQUEEZE / scale)
        total = self._settings.samples
        pools = (cells, total // 2), (cells[away < NEARBY / scale], total // 4)
        picks: list[Floats] = [
            self._pick(pool, n) + self._rng.uniform(-0.5, 0.5, (n, 2))
            for pool, n in pools
            if len(pool)
        ]
        if len(tight):
            picks.append(self._pick(tight, min(total // 4, len(tight))))
        if not picks:
            return np.empty((0, 2))
        samples = np.concatenate(picks)
        # Nearer samples tend to come first, so that few fall where the tree cannot yet reach.
        order = np.hypot(*(samples - (space.x, space.y)).T) * self._rng.uniform(
            0.4, 1, len(samples)
        )
        return samples[np.argsort(order)]

    def _pick(self, pool: Floats, count: int) -> Floats:
        return pool[self._rng.integers(len(pool), size=count)]


@njit(cache=True)
def _free_cells(space: Space, reach: float, squeeze: float) -> tuple[Floats, Floats, Floats]:
    """The free cells within reach, how far off each is, and those in the middle of a tight gap."""
    grid = space.clearance
    cells, away, tight = np.empty((grid.size, 2)), np.empty(grid.size), np.empty((grid.size, 2))
    count = ridges = 0
    for row in range(1, grid.shape[0] - 1):
        for column in range(1, grid.shape[1] - 1):
            value = grid[row, column]
            distance = math.sqrt((column - space.x) ** 2 + (row - space.y) ** 2)
            if value < space.least or distance > reach:
                continue
            cells[count, 0], cells[count, 1], away[count] = column, row, distance
            count += 1
            across = 2 * value - grid[row, column - 1] - grid[row, column + 1]
            along = 2 * value - grid[row - 1, column] - grid[row + 1, column]
            if value < space.least + squeeze and 0.5 < max(across, along) < 2.5:
                tight[ridges, 0], tight[ridges, 1] = column, row
                ridges += 1
    return cells[:count], away[:count], tight[:ridges]


@njit(cache=True)
def _spread(nodes: Floats, count: int, nearby: float) -> Ints:
    """Pick nodes that lie far from each other, the last quarter of them near the root."""
    away = np.empty(len(nodes))
    for node in range(len(nodes)):
        away[node] = (nodes[node, 0] - nodes[0, 0]) ** 2 + (nodes[node, 1] - nodes[0, 1]) ** 2
    gaps, ends = away.copy(), np.zeros(count, np.int64)
    for pick in range(count):
        limit = nearby**2 if pick >= count - count // 4 else math.inf
        best = 0
        for node in range(len(nodes)):
            if away[node] <= limit and gaps[node] > gaps[best]:
                best = node
        ends[pick] = best
        for node in range(len(nodes)):
            gap = (nodes[node, 0] - nodes[best, 0]) ** 2 + (nodes[node, 1] - nodes[best, 1]) ** 2
            gaps[node] = min(gaps[node], gap)
    return ends
