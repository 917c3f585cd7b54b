"""Varies training panoramas as turning, light and passers-by would, and forges foreign ones."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numba import njit

from tanav_core.geometry import Bytes, Floats, Ints
from tanav_core.images import resize
from tanav_core.scoring.ta.recogniser import HEIGHT, WIDTH

_AZIMUTHS = np.arange(WIDTH) * math.tau / WIDTH
_KNOTS, _BEND = 9, 0.2
"""Each shade changes a little by itself: other light may make the sky brighter than the walls."""
_BETWEEN_KNOTS = np.maximum(1 - abs(np.linspace(0, _KNOTS - 1, 256) - np.c_[:_KNOTS]), 0)


def vary(pictures: Bytes, rng: np.random.Generator) -> tuple[Bytes, Floats]:
    """Changed copies of the panoramas, and the angle by which each camera has turned."""
    count = len(pictures)
    rolls = rng.integers(WIDTH, size=count)
    strength = rng.random((count, 1, 1))
    gamma = np.exp(strength * rng.normal(0, 0.25, (count, 1, 1)))
    tint = strength * (rng.normal(0, 0.25, (count, 1, 1)) + rng.normal(0, 0.05, (count, 3, 1)))
    bends = strength * rng.normal(0, _BEND, (count, 1, _KNOTS)) @ _BETWEEN_KNOTS
    curves = 255 * np.exp(tint + bends) * np.linspace(0, 1, 256) ** gamma
    waves = np.sin(_AZIMUTHS * rng.integers(1, 4, (count, 1)) + rng.uniform(0, 7, (count, 1)))
    shading = 1 + 0.25 * strength[:, 0] * waves
    varied = _repaint(pictures, rolls, curves.astype(np.float32), shading.astype(np.float32))
    for picture in varied[::2]:
        picture[:] = cv2.GaussianBlur(picture, (3, 1), rng.uniform(0.3, 0.7))
    for picture in varied[: count // 3]:
        top, left, width = rng.integers((0, 0, 3), (HEIGHT // 2, WIDTH, WIDTH // 6))
        picture[top:, left : left + width] = rng.integers(256, size=3)
    return varied, -rolls * math.tau / WIDTH


def forge(picture: Bytes, other: Bytes, rng: np.random.Generator) -> Bytes:
    """A picture that is no panorama of this home, made of two that are."""
    match rng.integers(8):
        case 0:
            return np.broadcast_to(rng.integers(256, size=3, dtype=np.uint8), picture.shape)
        case 1:
            return picture[::-1]
        case 2 | 3:
            width, top = rng.integers((WIDTH // 8, 0), (WIDTH // 3, HEIGHT // 3))
            left = rng.integers(WIDTH - width)
            return resize(picture[top : top + 2 * HEIGHT // 3, left : left + width], WIDTH, HEIGHT)
        case 4:
            return np.vstack([picture[: HEIGHT // 2], other[HEIGHT // 2 :]])[:, ::-1]
        case _:
            return picture[:, ::-1, rng.permutation(3)]


@njit(cache=True)
def _repaint(pictures: Bytes, rolls: Ints, curves: Floats, shading: Floats) -> Bytes:
    varied = np.empty_like(pictures)
    for i in range(len(pictures)):
        for row in range(HEIGHT):
            for column in range(WIDTH):
                source = (column + rolls[i]) % WIDTH
                for channel in range(3):
                    value = curves[i, channel, pictures[i, row, source, channel]]
                    varied[i, row, column, channel] = min(value * shading[i, column] + 0.5, 255.0)
    return varied
