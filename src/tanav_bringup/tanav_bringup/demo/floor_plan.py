"""A home seen from above, with its furniture and the names of its rooms."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tanav_bringup.demo.canvas import PAPER, Canvas, Colour
from tanav_core.geometry import Floats
from tanav_sim.world.scene import Material, World, all_triangles, area_vectors

_HIGHEST_FURNITURE = 2.3
_FLOOR_LEVEL = 0.03
_FINENESS = 3
_BORDER = 0.15
_WALL: Colour = (70, 76, 88)
_WALL_LINE = 0.06


class FloorPlan:
    """`picture` fits `world` into a rectangle; `scale` is its pixels per metre."""

    def __init__(self, world: World, width: int, height: int) -> None:
        corners = np.vstack([room.outline for room in world.rooms])
        low, high = corners.min(axis=0) - _BORDER, corners.max(axis=0) + _BORDER
        self.scale = float(((width, height) / (high - low)).min())
        self._middle, self._centre = (low + high) / 2, np.array([width, height]) / 2
        fine = Canvas.blank(width * _FINENESS, height * _FINENESS)
        for triangle, colour in _faces(world):
            fine.polygon(self.pixels(triangle) * _FINENESS, colour)
        for wall in _walls(world):
            fine.line(
                self.pixels(wall) * _FINENESS, _WALL, round(_WALL_LINE * self.scale * _FINENESS)
            )
        canvas = Canvas.blank(width, height)
        canvas.paste(fine.pixels, 0, 0, width, height)
        for room in world.rooms:
            outline = self.pixels(room.outline)
            (left, top), (_, bottom) = outline.min(axis=0), outline.max(axis=0)
            outer = top + 21 if top < height / 2 else bottom - 13
            canvas.text(left + 12, outer, room.name, 11, plate=True)
        self.picture = canvas.pixels

    def pixels(self, points: ArrayLike) -> Floats:
        """Where (..., 2) points of the world lie on the picture."""
        return np.asarray((points - self._middle) * (self.scale, -self.scale) + self._centre)


def _faces(world: World) -> list[tuple[Floats, Colour]]:
    """What faces up, lowest first. Floors are pale, so that paths stand out."""
    faces = []
    for shape in world.visuals:
        colour = _mean_colour(shape.material)
        for triangle in shape.triangles[area_vectors(shape.triangles)[:, 2] > 1e-6]:
            height = triangle[:, 2].mean()
            if height < _HIGHEST_FURNITURE:
                faces.append((height, triangle[:, :2], _tint(colour, height)))
    return [face[1:] for face in sorted(faces, key=lambda face: face[0])]


def _walls(world: World) -> Floats:
    """The triangles that reach from the floor to above all furniture, seen edge-on."""
    triangles = all_triangles(world.visuals)
    heights = triangles[..., 2]
    tall = (heights.min(axis=1) < _FLOOR_LEVEL) & (heights.max(axis=1) > _HIGHEST_FURNITURE)
    return triangles[tall, :, :2]


def _tint(colour: Floats, height: float) -> Colour:
    share, towards = (0.2, PAPER) if height < _FLOOR_LEVEL else (0.55, (175, 175, 175))
    return tuple((share * colour + (1 - share) * np.array(towards)).astype(int).tolist())


def _mean_colour(material: Material) -> Floats:
    texture = 255.0 if material.texture is None else material.texture.mean(axis=(0, 1))
    return np.asarray(np.multiply(material.colour, texture))
