"""Smooth lines and text on an RGB array, in pixels."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from tanav_core.geometry import Bytes

Colour = tuple[int, ...]
PAPER: Colour = (250, 249, 246)
WHITE: Colour = (255, 255, 255)
INK: Colour = (36, 41, 51)
FAINT: Colour = (110, 115, 125)
_SHIFT = 4


class Canvas:
    """A picture to draw on."""

    def __init__(self, pixels: Bytes) -> None:
        self.pixels = pixels.copy()

    @staticmethod
    def blank(width: int, height: int) -> Canvas:
        """An empty sheet."""
        return Canvas(np.full((height, width, 3), PAPER, np.uint8))

    def line(self, points: ArrayLike, colour: Colour, width: int) -> None:
        """An open line through (n, 2) `points`."""
        cv2.polylines(self.pixels, [_fine(points)], False, colour, width, cv2.LINE_AA, _SHIFT)

    def polygon(self, points: ArrayLike, colour: Colour) -> None:
        """A filled shape."""
        cv2.fillPoly(self.pixels, [_fine(points)], colour, cv2.LINE_AA, _SHIFT)

    def disc(self, centre: ArrayLike, radius: float, colour: Colour) -> None:
        """A filled circle."""
        middle, size = _fine(centre).tolist(), int(_fine(radius))
        cv2.circle(self.pixels, middle, size, colour, cv2.FILLED, cv2.LINE_AA, _SHIFT)

    def paste(self, picture: Bytes, left: int, top: int, width: int, height: int) -> None:
        """Another picture, stretched over a rectangle."""
        how = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_LINEAR
        stretched = cv2.resize(picture, (width, height), interpolation=how)
        self.pixels[top : top + height, left : left + width] = stretched

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: int = 13,
        colour: Colour = INK,
        anchor: str = "ls",
        *,
        bold: bool = False,
        plate: bool = False,
    ) -> None:
        """Words placed by one of Pillow's anchors; a `plate` keeps them legible on a picture."""
        image = Image.fromarray(self.pixels)
        pen, font = ImageDraw.Draw(image), _font(size, bold)
        if plate:
            left, top, right, bottom = pen.textbbox((x, y), words, font, anchor)
            pen.rounded_rectangle((left - 4, top - 3, right + 4, bottom + 3), 4, PAPER)
        pen.text((x, y), words, colour, font, anchor)
        self.pixels = np.array(image)


def _fine(values: ArrayLike) -> np.typing.NDArray[np.int32]:
    return np.asarray(np.rint(np.multiply(values, 1 << _SHIFT)), np.int32)


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size)
