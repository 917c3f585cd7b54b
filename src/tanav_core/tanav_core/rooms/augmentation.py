"""Varies training pictures as another viewpoint, other light and passers-by would."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from tanav_core.geometry import Bytes, Floats


@dataclass(frozen=True)
class Variation:
    """How far pictures may change and still show the same room."""

    crop: float
    """The least share of a side that is kept."""
    light: float
    """The deviation of log brightness and log gamma."""
    tint: float = 0.2
    """That of each colour's own brightness, as a share of `light`."""
    mirror: bool = False
    roll: bool = False
    """Keep the whole width, and shift it round as turning on the spot shifts a panorama."""

    def apply(self, pictures: Bytes, size: tuple[int, int], rng: np.random.Generator) -> Bytes:
        """Changed copies of (n, h, w, 3) pictures, of `size` (width, height)."""
        count, (width, height) = len(pictures), size
        warps = self._warps(count, pictures.shape[2:0:-1], size, rng)
        border = cv2.BORDER_WRAP if self.roll else cv2.BORDER_REPLICATE
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        varied = np.empty((count, height, width, 3), np.uint8)
        for i, curve in enumerate(self._curves(count, rng)):
            warped = cv2.warpAffine(pictures[i], warps[i], size, flags=flags, borderMode=border)
            varied[i] = cv2.LUT(warped, curve)
        for picture in varied[: count // 4]:
            top, left, span = rng.integers((0, 0, 2), (height // 2, width, width // 4))
            picture[top:, left : left + span] = rng.integers(256, size=3)
        return varied

    def _warps(
        self, count: int, source: tuple[int, ...], size: tuple[int, int], rng: np.random.Generator
    ) -> Floats:
        """(count, 2, 3) affine maps from the new pixels to the old ones."""
        kept = rng.uniform(self.crop, 1, (count, 1)) * rng.uniform(0.92, 1, (count, 2))
        corner = rng.random((count, 2)) * (1 - kept)
        if self.roll:
            kept[:, 0], corner[:, 0] = 1, rng.random(count)
        if self.mirror:
            corner[::2, 0] += kept[::2, 0]
            kept[::2, 0] *= -1
        scale = kept * source / size
        offset = corner * source + (scale - 1) / 2
        return np.concatenate([scale[:, :, None] * np.eye(2), offset[:, :, None]], axis=2)

    def _curves(self, count: int, rng: np.random.Generator) -> Bytes:
        strength = self.light * rng.random((count, 1, 1, 1))
        gain, gamma = strength * rng.normal(0, 1, (2, count, 1, 1, 1))
        tint = strength * rng.normal(0, self.tint, (count, 1, 1, 3))
        levels = np.linspace(0, 1, 256)[:, None, None] ** np.exp(gamma)
        return np.asarray(np.minimum(255 * np.exp(gain + tint) * levels + 0.5, 255), np.uint8)
