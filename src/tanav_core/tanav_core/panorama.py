"""An equirectangular panorama from four pinhole faces."""

from __future__ import annotations

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tanav_core import images
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.robot import Camera

FACE_YAWS = (0.0, -math.pi / 2, math.pi, math.pi / 2)
"""Front, right, back and left. Each face is a quarter turn wide, with square pixels."""
_SAMPLES_ACROSS = 3


def face_height(camera: Camera, width: int) -> int:
    """The even number of rows with which a face holds the panorama's top and bottom."""
    return 2 * math.ceil(width / 2 * math.sqrt(2) * math.tan(camera.fov / 2))


def stitch(faces: Bytes, camera: Camera) -> Bytes:
    """The panorama of a picture that holds the faces side by side, in the order of `FACE_YAWS`."""
    height, total, _ = faces.shape
    width, spare = divmod(total, len(FACE_YAWS))
    if spare or height < face_height(camera, width):
        raise InputError(f"{total}x{height} pixels are not four faces of this panorama.")
    columns, rows = _sources(camera, width, height)
    fine = cv2.remap(faces, columns, rows, cv2.INTER_LINEAR)
    return images.resize(np.asarray(fine, np.uint8), camera.width, camera.height)


@lru_cache(maxsize=4)
def _sources(camera: Camera, width: int, height: int) -> tuple[NDArray[np.float32], ...]:
    """For each sample of the panorama, its column and row among the faces."""
    columns = _SAMPLES_ACROSS * camera.width
    quarters, elevation = np.meshgrid(
        (np.arange(columns) + 0.5) / columns * 4 - 2,
        (0.5 - (np.arange(camera.height) + 0.5) / camera.height) * camera.fov,
    )
    face = np.round(quarters)
    right = (quarters - face) * math.pi / 2
    x = np.clip((1 + np.tan(right)) * width / 2 - 0.5, 0, width - 1) + face % 4 * width
    y = np.clip((height - 1 - width * np.tan(elevation) / np.cos(right)) / 2, 0, height - 1)
    return x.astype(np.float32), y.astype(np.float32)
