"""What the pretrained model is shown of a robot's frames: ordinary perspective pictures."""

from __future__ import annotations

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tanav_core.geometry import Bytes, Floats, Ints
from tanav_core.images import resize
from tanav_core.robot import Camera

VIEWS = 4
"""Round a panorama."""
VIEW_FOV = math.radians(110)
VIEW_SIZE = 224, 168
HEADINGS = 12
"""Frames that are chosen of a room from a forward camera."""
PANORAMAS = 4


def perspective_views(frame: Bytes, camera: Camera) -> list[Bytes]:
    """A pinhole's frame itself, or level views from a panorama, from ahead turning left."""
    if camera.lens == "pinhole":
        return [frame]
    if frame.shape[:2] != (camera.height, camera.width):
        frame = resize(frame, camera.width, camera.height)
    return [
        np.asarray(cv2.remap(frame, *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP), np.uint8)
        for maps in _sources(camera)
    ]


def telling_frames(poses: Floats, camera: Camera) -> Ints:
    """Indices of the few frames that show a room best, from the (n, 3) base poses of all in it.

    A forward camera should look across the middle from far back, once in each direction. Panoramas
    should be taken a little way out from the middle, on all sides of it.
    """
    offsets = (poses[:, :2].min(0) + poses[:, :2].max(0)) / 2 - poses[:, :2]
    bearings, metres = np.arctan2(offsets[:, 1], offsets[:, 0]), np.hypot(*offsets.T)
    if camera.lens == "panorama":
        return _best_of_each_sector(bearings, -np.abs(metres - metres.max() / 3), PANORAMAS)
    headings = poses[:, 2] + camera.mount.yaw
    merit = metres * (np.cos(bearings - headings) - np.abs(np.sin(bearings - headings)))
    return _best_of_each_sector(headings, merit, HEADINGS)


def _best_of_each_sector(angles: Floats, merit: Floats, count: int) -> Ints:
    order = np.argsort(-merit)
    sectors = np.round(angles[order] / math.tau * count) % count
    return np.sort(order[np.unique(sectors, return_index=True)[1]])


@lru_cache(maxsize=4)
def _sources(camera: Camera) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """For each pixel of each view, its column and row in the panorama."""
    width, height = VIEW_SIZE
    across = math.tan(VIEW_FOV / 2)
    up = min(across * height / width, math.tan(min(camera.fov / 2, 1.5)))
    right, down = np.meshgrid(np.linspace(-across, across, width), np.linspace(-up, up, height))
    fx, fy, cx, cy = camera.intrinsics()
    rows = np.clip(cy + fy * np.arctan2(down, np.hypot(1, right)), 1, camera.height - 2)
    return [
        (
            (cx + fx * (np.arctan(right) - view * math.tau / VIEWS)).astype(np.float32),
            rows.astype(np.float32),
        )
        for view in range(VIEWS)
    ]
