"""The rays of each sensor, grouped into packets of neighbours."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tanav_core.geometry import Floats, Ints
from tanav_core.robot import Camera, Laser
from tanav_sim.render.embree import DISTANCE, PACKET, ROWS


class Rays(NamedTuple):
    """A sensor's rays in its own frame."""

    directions: NDArray[np.float32]
    """(packets, 3, PACKET)."""
    pixels: Ints
    """(packets, PACKET): the pixel or beam of each ray, counted along the rows."""
    distances: Ints
    """For each pixel or beam, where its distance lies in the flattened hits."""


@lru_cache(maxsize=16)
def picture_rays(camera: Camera) -> Rays:
    """Unit rays in the camera's body frame."""
    right, down = _offsets(camera)
    if camera.lens == "panorama":
        return _packed(_on_sphere(-right, -down), _tile_width(camera))
    rays = np.stack([np.ones_like(right), -right, -down], axis=-1)
    return _packed(rays / np.linalg.norm(rays, axis=-1, keepdims=True), _tile_width(camera))


@lru_cache(maxsize=16)
def depth_rays(camera: Camera) -> Rays:
    """Rays in a pinhole's optical frame that advance one metre along its axis."""
    right, down = _offsets(camera)
    return _packed(np.stack([right, down, np.ones_like(right)], axis=-1), _tile_width(camera))


@lru_cache(maxsize=16)
def laser_rays(laser: Laser) -> Rays:
    """Unit rays in the laser's frame."""
    angles = np.linspace(laser.angle_min, laser.angle_max, laser.beams)[None]
    return _packed(_on_sphere(angles, np.zeros_like(angles)), PACKET)


def _offsets(camera: Camera) -> tuple[Floats, Floats]:
    fx, fy, cx, cy = camera.intrinsics()
    rows, columns = np.indices((camera.height, camera.width))
    return (columns - cx) / fx, (rows - cy) / fy


def _on_sphere(azimuth: Floats, elevation: Floats) -> Floats:
    level = np.cos(elevation)
    return np.stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)], axis=-1)


def _tile_width(camera: Camera) -> int:
    """The width in pixels of the packet that covers the squarest solid angle."""
    fx, fy, _, _ = camera.intrinsics()
    return min((1, 2, 4, 8, 16), key=lambda w: abs(math.log(w * w * fy / (PACKET * fx))))


def _packed(rays: Floats, tile_width: int) -> Rays:
    """Cut (h, w, 3) rays into tiles; a tile over the edge repeats its last rays."""
    height, width, _ = rays.shape
    tile_height = PACKET // tile_width
    padding = (0, -height % tile_height), (0, -width % tile_width)
    index = np.pad(np.arange(height * width).reshape(height, width), padding, mode="edge")
    tiles = index.reshape(-1, tile_height, index.shape[1] // tile_width, tile_width)
    pixels = tiles.swapaxes(1, 2).reshape(-1, PACKET)
    packet, lane = np.divmod(np.unique(pixels, return_index=True)[1], PACKET)
    directions = np.ascontiguousarray(rays.reshape(-1, 3)[pixels].swapaxes(1, 2), np.float32)
    return Rays(
        directions, np.ascontiguousarray(pixels), (packet * ROWS + DISTANCE) * PACKET + lane
    )
