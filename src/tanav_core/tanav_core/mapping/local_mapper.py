"""A rolling grid round the robot, from its laser and depth camera."""

from __future__ import annotations

import math
from itertools import pairwise

import cv2
import numpy as np
from pydantic import Field

from tanav_core.geometry import Floats, Pose
from tanav_core.mapping import layers
from tanav_core.mapping.local_map import LEVELS, LocalMap, levels
from tanav_core.mapping.movers import MoverTracker
from tanav_core.robot import Robot, Spec
from tanav_core.sensors import DepthImage, Scan

RESOLUTION = 0.05
CELLS = 160
RECENTRE_CELLS = 12
DEPTH_REACH = 2.5
"""Metres of depth that are used: farther off, noise would turn the floor into obstacles."""
DEPTH_COLUMNS = 80
THIN_WIDTH = 0.12
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class MapperSettings(Spec):
    """Settings of the local mapper."""

    memory: float = Field(default=30.0, ge=5.0, le=300.0)
    """Seconds for which what is out of sight is trusted; odometry drift smears older memories."""
    thin_margin: float = Field(default=0.3, ge=0.0, le=1.0)
    """Metres kept round a thin laser return, which may hold up a table. Unused with depth.

    A body that rises less than this above its laser passes under tables, and keeps only as much.
    """


class LocalMapper:
    """Remembers obstacles and seen space in the `odom` frame."""

    def __init__(self, robot: Robot, settings: MapperSettings | None = None) -> None:
        self._robot = robot
        self._settings = settings or MapperSettings()
        self._heights = levels(robot.body)
        self._reset(0.0)

    def _reset(self, stamp: float) -> None:
        self._layers = blank_layers(1 + (LEVELS if self._robot.depth else 0))
        self._corner = np.zeros(2, np.int64)
        self._movers = MoverTracker()
        self._epoch = stamp
        self._position = np.zeros(2)
        self._scan_stamp = -math.inf
        self._depth_stamp = -math.inf if self._robot.depth else math.inf

    def add_scan(self, scan: Scan, pose: Pose) -> None:
        """Fold in a scan taken with `base_link` at `pose`. A faulty scan is left out.

        All is forgotten when the clock jumps back, or the robot has been carried.
        """
        if scan.fault():
            return
        directions, free, hits = scan.beams()
        returns = pose.apply((scan.mount[:2, 3] + directions * hits[:, None])[np.isfinite(hits)])
        if scan.stamp < self._scan_stamp or self._movers.is_elsewhere(scan, pose, returns, free):
            self._reset(scan.stamp)
        self._scan_stamp = scan.stamp
        local, now = self._enter(pose, scan.stamp)
        laser = local.matrix() @ scan.mount
        layer = self._layers[0]
        layers.clear_by_laser(
            layer, np.linalg.inv(laser), free, scan.angle_min, scan.angle_increment
        )
        margins = np.zeros(len(hits))
        if self._robot.depth is None:
            above = self._robot.body.height - float(scan.mount[2, 3])
            margin = min(self._settings.thin_margin, max(above, 0.0))
            margins[thin_returns(hits, abs(scan.angle_increment))] = margin
        directions = Pose(yaw=pose.yaw).apply(directions)
        source = laser[:2, 3].copy()
        layers.mark_by_laser(layer, RESOLUTION, now, source, directions, free, hits, margins)
        self._movers.update(scan, pose, returns, free)

    def add_depth(self, image: DepthImage, pose: Pose) -> None:
        """Fold in a depth image taken with `base_link` at `pose`."""
        camera = self._robot.depth
        if camera is None:
            raise ValueError(f"The robot {self._robot.name!r} has no depth camera.")
        self._depth_stamp = image.stamp
        local, now = self._enter(pose, image.stamp)
        fold_depth(self._layers[1:], self._heights, image, local, now, camera.range_min)

    def snapshot(self) -> LocalMap:
        """The surroundings as now known."""
        origin = self._corner * RESOLUTION
        since = max(self._scan_stamp - self._epoch, 0.0) - self._settings.memory
        x, y = (self._position - origin).tolist()
        unseen, obstacles = layers.flatten(self._layers, since, x, y)
        obstacles[:, :2] += origin
        stamp = min(self._scan_stamp, self._depth_stamp)
        corner = float(origin[0]), float(origin[1])
        return LocalMap(stamp, corner, RESOLUTION, unseen, obstacles, self._movers.movers)

    def _enter(self, pose: Pose, stamp: float) -> tuple[Pose, float]:
        """Roll the grid to `pose`; return that pose and `stamp` in the grid's own terms."""
        self._position = np.array(pose[:2])
        shift = (self._position / RESOLUTION).astype(np.int64) - CELLS // 2 - self._corner
        if np.abs(shift).max() > RECENTRE_CELLS or stamp - self._epoch > 1000.0:
            self._roll(int(shift[0]), int(shift[1]), stamp)
        x, y = (self._position - self._corner * RESOLUTION).tolist()
        now = float(np.float32(stamp - self._epoch))
        layers.mark_body(self._layers, RESOLUTION, now, x, y, self._robot.body.radius)
        return Pose(x, y, pose.yaw), now

    def _roll(self, columns: int, rows: int, epoch: float) -> None:
        """Move the corner and the epoch, from which single-precision values are counted."""
        rolled = blank_layers(len(self._layers))
        if max(abs(columns), abs(rows)) < CELLS:
            elapsed = epoch - self._epoch
            offset = np.array([elapsed, elapsed, columns * RESOLUTION, rows * RESOLUTION, 0.0])
            kept = self._layers[:, :, _overlap(rows), _overlap(columns)]
            kept -= offset.astype(np.float32)[:, None, None]
            rolled[:, :, _overlap(-rows), _overlap(-columns)] = kept
        self._layers, self._epoch = rolled, epoch
        self._corner += (columns, rows)


def fold_depth(
    grid: Floats,
    heights: Floats,
    image: DepthImage,
    pose: Pose,
    now: float,
    range_min: float = math.nan,
) -> None:
    """Fold an image into a layer for each height, with the base at `pose` from the grid's corner.

    What is too close to measure is put at `range_min`, if that is known.
    """
    stride = max(image.depth.shape[1] // DEPTH_COLUMNS, 1)
    depth = image.depth[::stride, ::stride].astype(np.float32)
    free = np.where(depth > 0, depth, np.float32(0))
    depth[depth == -np.inf] = range_min
    fx, fy, cx, cy = (value / stride for value in image.intrinsics)
    lens = np.array([[fx, 0, cx, 0], [0, fy, cy, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    rays = pose.matrix() @ image.mount @ np.linalg.inv(lens)
    target = grid, RESOLUTION, now, heights
    nearest = np.asarray(cv2.erode(free, _NEIGHBOURS), np.float32)
    farthest = np.asarray(cv2.dilate(free, _NEIGHBOURS), np.float32)
    window = _window(rays, len(depth), depth.shape[1], grid.shape[-1])
    layers.clear_by_depth(*target, np.linalg.inv(rays), nearest, farthest, window, DEPTH_REACH)
    layers.mark_by_depth(*target, rays, depth, DEPTH_REACH)


def thin_returns(hits: Floats, increment: float) -> list[int]:
    """The beams that strike something narrow standing in front of its background, such as a leg."""
    ranges = np.nan_to_num(hits, nan=1e3)
    edges = np.flatnonzero(np.abs(np.diff(ranges)) > THIN_WIDTH) + 1
    return [
        beam
        for first, end in pairwise(edges)
        if ranges[first] < ranges[first - 1]
        and ranges[end - 1] < ranges[end]
        and (end - first) * increment * ranges[first] < THIN_WIDTH
        for beam in range(first, end)
    ]


def blank_layers(count: int, size: int = CELLS) -> Floats:
    """Square layers in which nothing has been seen."""
    blank = np.zeros((count, 5, size, size), np.float32)
    blank[:, [layers.SEEN, layers.HIT]] = layers.NEVER
    return blank


def _overlap(shift: int) -> slice:
    return slice(max(shift, 0), CELLS + min(shift, 0))


def _window(rays: Floats, rows: int, columns: int, size: int) -> tuple[int, int, int, int]:
    """The rows and columns of the grid that lie under the camera's frustum."""
    corners = [
        (u * DEPTH_REACH, v * DEPTH_REACH, DEPTH_REACH, 1) for u in (0, columns) for v in (0, rows)
    ]
    cells = np.array([(0, 0, 0, 1), *corners]) @ rays[:2].T / RESOLUTION
    left, bottom = np.clip(cells.min(axis=0), 0, size).astype(int).tolist()
    right, top = np.clip(cells.max(axis=0) + 1, 0, size).astype(int).tolist()
    return bottom, top, left, right
