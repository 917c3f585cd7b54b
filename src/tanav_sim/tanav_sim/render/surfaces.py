"""The materials of a world's triangles, laid out for numba, and their filtered look-up."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from tanav_core.geometry import Bytes
from tanav_sim.world.scene import Shape, area_vectors

MAX_LEVEL = 11
"""Textures are resampled to squares of at most 2**MAX_LEVEL texels a side."""
_BLANK = np.full((1, 1, 3), 255, np.uint8)
_LANES = 0x00FF00FF00FF00FF


class Surfaces(NamedTuple):
    """Everything that colours a hit."""

    triangles: NDArray[np.float32]
    """(n, 8): uv of the first corner, its change along two edges, uv per metre, and the shape."""
    colours: NDArray[np.float32]
    """(shapes, 6): tint and glow."""
    pyramids: NDArray[np.int64]
    """(shapes, 2): where the texture starts in `texels`, and its finest level."""
    texels: NDArray[np.uint32]
    """RGBA. A texture holds levels 0, 1, 2... of 1x1, 2x2, 4x4... texels, bottom row first."""


def pack_surfaces(shapes: list[Shape]) -> Surfaces:
    """Lay out the shapes' triangles in order, storing each texture once."""
    texels = [_pyramid(_BLANK)]
    placed = {id(None): (0, 0)}
    for texture in (shape.material.texture for shape in shapes):
        if texture is not None and id(texture) not in placed:
            placed[id(texture)] = sum(map(len, texels)), _finest_level(texture)
            texels.append(_pyramid(texture))
    rows = [_triangle_rows(shape, index) for index, shape in enumerate(shapes)]
    materials = [shape.material for shape in shapes]
    return Surfaces(
        np.concatenate([np.empty((0, 8), np.float32), *rows]),
        encode(np.array([m.colour + m.glow for m in materials], np.float32).reshape(-1, 6)),
        np.array([placed[id(m.texture)] for m in materials], np.int64).reshape(-1, 2),
        np.concatenate(texels),
    )


@njit(cache=True, inline="always")
def encode(linear: Any) -> Any:
    """Linear light as sRGB, within 0.02 above the darkest twentieth. It is cheaper than a power."""
    root = np.sqrt(np.maximum(linear, np.float32(0)))
    return np.float32(0.82) * root + np.float32(0.18) * np.sqrt(root)


def _finest_level(texture: Bytes) -> int:
    return min(round(math.log2(max(texture.shape[:2]))), MAX_LEVEL)


def _pyramid(texture: Bytes) -> NDArray[np.uint32]:
    picture = cv2.cvtColor(texture[::-1], cv2.COLOR_RGB2RGBA)
    levels = []
    for level in range(_finest_level(texture), -1, -1):
        picture = cv2.resize(picture, (1 << level,) * 2, interpolation=cv2.INTER_AREA)
        levels.append(picture.view(np.uint32).ravel())
    return np.concatenate(levels[::-1])


def _triangle_rows(shape: Shape, index: int) -> NDArray[np.float32]:
    rows = np.zeros((len(shape.triangles), 8), np.float32)
    rows[:, 6:] = 1e6, index
    if shape.uv is not None and shape.material.texture is not None:
        uv = np.nan_to_num(shape.uv)
        first, second = uv[:, 1] - uv[:, 0], uv[:, 2] - uv[:, 0]
        uv_area = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / 2
        area = np.linalg.norm(area_vectors(shape.triangles), axis=1)
        rows[:, :7] = np.column_stack([uv[:, 0], first, second, np.sqrt(uv_area / (area + 1e-12))])
    return rows


@njit(cache=True, fastmath=True, inline="always")
def sample(texels: NDArray[np.uint32], start: int, level: int, u: float, v: float) -> int:
    """The bilinear colour of one level, with red, green and blue at bits 0, 32 and 16."""
    start += ((1 << 2 * level) - 1) // 3
    last, scale = (1 << level) - 1, np.float32(256 << level)
    x, y = int(np.floor(u * scale)) - 128, int(np.floor(v * scale)) - 128
    left, right = (x >> 8) & last, ((x >> 8) + 1) & last
    low, high = start + (((y >> 8) & last) << level), start + ((((y >> 8) + 1) & last) << level)
    below = _blend(_spread(texels, low + left), _spread(texels, low + right), x & 255)
    above = _blend(_spread(texels, high + left), _spread(texels, high + right), x & 255)
    return _blend(below, above, y & 255)


@njit(cache=True, inline="always")
def _spread(texels: NDArray[np.uint32], index: int) -> int:
    """Give each channel 16 bits, so that one multiplication weighs them all."""
    texel = np.int64(texels[np.uint64(index)])
    return (texel | texel << 24) & _LANES  # type: ignore[return-value]


@njit(cache=True, inline="always")
def _blend(first: int, second: int, weight: int) -> int:
    return ((first * (256 - weight) + second * weight) >> 8) & _LANES
