"""Materials, and the procedural pictures on them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tanav_core.geometry import Bools, Bytes, Floats

Colour = tuple[int, int, int]
Pattern = Callable[[Floats, Generator], Floats]
"""Paints a square RGB picture, 0 to 255, from an (n, 3) palette."""

_SIDE = 256
_V, _U = (np.mgrid[:_SIDE, :_SIDE] + 0.5) / _SIDE


class Material(NamedTuple):
    """One plain colour, or a pattern that repeats every `repeat` metres (0: it fills each face)."""

    colours: tuple[Colour, ...]
    pattern: Pattern | None = None
    repeat: float = 0.0
    seed: int = 0


def paint(material: Material) -> Bytes:
    """The RGB texture of a patterned material."""
    assert material.pattern
    palette = np.array(material.colours, dtype=float)
    picture = material.pattern(palette, np.random.default_rng(material.seed))
    return picture.clip(0, 255).astype(np.uint8)


def _noise(rng: Generator, rows: int, columns: int) -> Floats:
    """Smooth noise of about unit spread that tiles without a seam."""
    coarse = np.tile(rng.standard_normal((rows, columns), dtype=np.float32), (2, 2))
    fine = cv2.resize(coarse, (2 * _SIDE, 2 * _SIDE), interpolation=cv2.INTER_LINEAR)
    return np.asarray(fine[_SIDE // 2 : -_SIDE // 2, _SIDE // 2 : -_SIDE // 2], dtype=np.float32)


def _shaded(colour: Floats, change: Floats) -> Floats:
    return colour * (1 + change[..., None])


def _either(mask: Bools, inside: Floats, outside: Floats) -> Floats:
    return np.where(mask[..., None], inside, outside)


def _blend(top: Floats, bottom: Floats) -> Floats:
    blended: Floats = top + (bottom - top) * _V[..., None]
    return blended


def grain(palette: Floats, rng: Generator) -> Floats:
    """Wood."""
    return _shaded(palette[0], 0.04 * _noise(rng, 24, 2) + 0.035 * _noise(rng, 110, 5))


def planks(palette: Floats, rng: Generator) -> Floats:
    """Staggered floorboards."""
    row = (_V * 10).astype(int)
    along = (_U + rng.random(10)[row]) % 1
    joint = (_V * 10 % 1 < 0.045) | (along < 0.005)
    return _shaded(grain(palette, rng), rng.normal(0, 0.06, 10)[row] - 0.25 * joint)


def weave(palette: Floats, rng: Generator) -> Floats:
    """Cloth or carpet."""
    return _shaded(palette[0], 0.03 * _noise(rng, 128, 128) + 0.012 * _noise(rng, 10, 10))


def stone(palette: Floats, rng: Generator) -> Floats:
    """A mottled worktop."""
    return _shaded(palette[0], 0.04 * _noise(rng, 8, 8) + 0.06 * _noise(rng, 70, 70))


def tiles(palette: Floats, rng: Generator) -> Floats:
    """Four by four tiles, chequered if there are two colours."""
    row, column = (_V * 4).astype(int), (_U * 4).astype(int)
    change = rng.normal(0, 0.025, (4, 4))[row, column] + 0.012 * _noise(rng, 16, 16)
    glaze = _shaded(palette[(row + column) % len(palette)], change)
    return _either((_V * 4 % 1 < 0.03) | (_U * 4 % 1 < 0.03), palette[0] * 0.3 + 115, glaze)


def metro(palette: Floats, rng: Generator) -> Floats:
    """Small tiles laid like bricks."""
    row = (_V * 8).astype(int)
    along = (_U * 4 + row / 2) % 4
    glaze = _shaded(palette[0], rng.normal(0, 0.035, (8, 4))[row, along.astype(int)])
    return _either((_V * 8 % 1 < 0.07) | (along % 1 < 0.035), np.full(3, 228.0), glaze)


def stripes(palette: Floats, rng: Generator) -> Floats:
    """Upright stripes."""
    return _either(rng.uniform(0.2, 0.5) > _U * 3 % 1, palette[1], palette[0])


def lattice(palette: Floats, rng: Generator) -> Floats:
    """A diamond trellis with a dot in each opening."""
    u, v = np.abs(_U * 3 % 1 - 0.5), np.abs(_V * 2 % 1 - 0.5)
    ink = (np.abs(u + v - 0.5) < rng.uniform(0.03, 0.06)) | (np.hypot(u, 1.5 * v) < 0.09)
    return _either(ink, palette[1], palette[0])


def blossoms(palette: Floats, rng: Generator) -> Floats:
    """Staggered rows of flowers."""
    u, v = (_U * 2 + np.floor(_V * 2) / 2) % 1 - 0.5, _V * 2 % 1 - 0.5
    radius = np.hypot(u, v)
    petals = radius < 0.2 + 0.09 * np.cos(rng.integers(5, 9) * np.arctan2(v, u))
    return _either(petals & (radius > 0.05), palette[1], palette[0])


def plaid(palette: Floats, rng: Generator) -> Floats:
    """Crossing bands."""
    width = rng.uniform(0.25, 0.5)
    share = (0.5 * (width > _U * 3 % 1) + 0.5 * (width > _V * 3 % 1))[..., None]
    cloth: Floats = weave(palette, rng) * (1 - share) + palette[1] * share
    return cloth


def carpet(palette: Floats, rng: Generator) -> Floats:
    """A rug with borders round a field of diamonds."""
    count = rng.integers(1, 6)
    diamonds = np.abs(_U * count % 1 - 0.5) + np.abs(_V * count % 1 - 0.5)
    field = np.array([2, 1, 0, 0, 1, 0, 0, 2, 1])[(diamonds * 8).astype(int)]
    edge = (np.minimum(0.5 - np.abs(_U - 0.5), 0.5 - np.abs(_V - 0.5)) / 0.025).astype(int)
    index = np.where(edge < 5, np.array([0, 1, 2, 2, 1])[edge.clip(max=4)], field)
    return _shaded(palette[index], 0.04 * _noise(rng, 128, 128))


def abstract(palette: Floats, rng: Generator) -> Floats:
    """A painting of discs and blocks."""
    picture = _blend(np.array([240.0, 234, 220]), np.array([226.0, 216, 198]))
    for index in range(7):
        u, v, reach = *rng.uniform(0.2, 0.8, 2), rng.uniform(0.1, 0.26)
        du, dv = np.abs(_U - u), np.abs(_V - v)
        distance = np.hypot(du, dv) if rng.random() < 0.5 else np.maximum(du * 1.5, dv)
        picture[distance < reach] = palette[index % len(palette)]
    return picture


def landscape(palette: Floats, rng: Generator) -> Floats:
    """A painting of hills under a sun."""
    picture = _blend(palette[0] * 0.5 + 110, np.array([255.0, 236, 200]))
    picture[np.hypot(_U - rng.uniform(0.2, 0.8), _V - 0.26) < 0.08] = 255, 246, 214
    for index in range(4):
        ridge = 0.42 + 0.14 * index + 0.05 * _noise(rng, 1, 6) + 0.008 * _noise(rng, 1, 30)
        picture[ridge < _V] = palette[index % len(palette)] * (1.2 - 0.15 * index)
    return picture


def garden(palette: Floats, rng: Generator) -> Floats:
    """The view from a window: clouds, trees and a lawn."""
    cloud = (0.6 * _noise(rng, 8, 4) + 0.2 * _noise(rng, 24, 14)).clip(0, 1)[..., None]
    picture: Floats = _blend(np.array([125.0, 180, 245]), np.full(3, 255.0))
    picture += (255 - picture) * cloud
    rough = _noise(rng, 44, 44)
    leaves = _shaded(palette[0], 0.13 * rough + 0.1 * _noise(rng, 9, 9))
    picture = _either(0.68 + 0.03 * _noise(rng, 1, 9) + 0.012 * rough < _V, leaves * 0.85, picture)
    picture[_V > 0.8] = 150, 195, 100
    for u, v in rng.uniform((0.05, 0.35), (0.95, 0.6), (2, 2)):
        picture[(np.abs(_U - u) < 0.012) & (v < _V) & (_V < 0.88)] = 100, 78, 58
        picture = _either(np.hypot(_U - u, _V - v) + 0.014 * rough < 0.16, leaves, picture)
    return picture


def sheen(palette: Floats, rng: Generator) -> Floats:
    """Glass or a mirror, with slanting highlights."""
    slant = _U + 0.6 * _V - rng.uniform(0.5, 0.8)
    streaks = (np.abs(slant) < 0.08) | (np.abs(slant - 0.17) < 0.02)
    glass = _blend(palette[0], palette[0] * 0.8)
    return _either(streaks, glass + 16, glass)
