"""What a loaded world holds, in metres in the world frame."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from tanav_core.geometry import Bytes, Floats, transform

Colour = tuple[float, float, float]
WHITE: Colour = (1.0, 1.0, 1.0)
BLACK: Colour = (0.0, 0.0, 0.0)
GREY: Colour = (0.7, 0.7, 0.7)


@dataclass(frozen=True, eq=False)
class Material:
    """The look of a surface: `colour` times an (h, w, 3) RGB `texture` that repeats."""

    colour: Colour = GREY
    texture: Bytes | None = None
    glow: Colour = BLACK


@dataclass(frozen=True, eq=False)
class Shape:
    """(n, 3, 3) triangle corners, anticlockwise seen from outside, that share one material."""

    triangles: Floats
    uv: Floats | None = None
    """(n, 3, 2) texture coordinates, with (0, 0) at the picture's bottom left."""
    material: Material = Material()
    model: str = ""
    """The top-level model that the shape belongs to."""

    def moved(self, matrix: Floats) -> Shape:
        """The shape under a 4x4 affine transform; a mirrored shape keeps its outside out."""
        order = slice(None, None, -1 if np.linalg.det(matrix) < 0 else 1)
        corners = self.triangles.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        uv = None if self.uv is None else self.uv[:, order]
        return replace(self, triangles=corners.reshape(-1, 3, 3)[:, order], uv=uv)


@dataclass(frozen=True, eq=False)
class Light:
    """A lamp at a 4x4 `pose`, or with `distant` a sun; `direction` is in the light's own frame."""

    pose: Floats
    colour: Colour = WHITE
    direction: tuple[float, ...] = (0.0, 0.0, -1.0)
    distant: bool = False
    attenuation: tuple[float, ...] = (1.0, 0.0, 0.0)
    """Constant, linear and quadratic terms of the divisor."""
    reach: float = 10.0
    cone: float = math.tau
    """The full opening angle of a spot light."""


@dataclass(frozen=True, eq=False)
class Room:
    """A named part of the floor with its (n, 2) outline."""

    name: str
    kind: str
    outline: Floats


@dataclass(eq=False)
class World:
    """What sensors see (`visuals`) and what the robot can touch (`collisions`), floor at z = 0."""

    visuals: list[Shape] = field(default_factory=list)
    collisions: list[Shape] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    rooms: list[Room] = field(default_factory=list)
    ambient: Colour = (0.4, 0.4, 0.4)
    background: Colour = GREY
    floor_height: float = 0.0
    """The z of the floor in the world's own file."""
    notes: list[str] = field(default_factory=list)
    """One line for each thing that was substituted or left out."""

    def lowered(self, height: float) -> World:
        """The same world with the level z = `height` as its floor."""
        down = transform(0.0, 0.0, -height, 0.0, 0.0, 0.0)
        return replace(
            self,
            visuals=[shape.moved(down) for shape in self.visuals],
            collisions=[shape.moved(down) for shape in self.collisions],
            lights=[replace(light, pose=down @ light.pose) for light in self.lights],
            floor_height=self.floor_height + height,
        )


def all_triangles(shapes: list[Shape]) -> Floats:
    """The (n, 3, 3) triangles of all the shapes, in order."""
    return np.concatenate([np.empty((0, 3, 3)), *(shape.triangles for shape in shapes)])


def area_vectors(triangles: Floats) -> Floats:
    """The outward normal of each triangle, as long as the triangle's area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2
