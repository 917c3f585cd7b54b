"""What a home is made of: pieces, each a few simple parts in a frame of its own."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from tanav_core.geometry import Floats, Pose, transform
from tanav_sim.house.plan import Span
from tanav_sim.house.textures import Material

Triple = tuple[float, float, float]
UPRIGHT: Triple = (0.0, 0.0, 0.0)


def across(width: float, middle: float = 0.0) -> Span:
    """The span of `width` round `middle`."""
    return middle - width / 2, middle + width / 2


class Part(NamedTuple):
    """A shape that fills `size`, turned by roll, pitch and yaw about its `centre`.

    A box has edges of radius `rounding`; a cylinder's top is `taper` times as wide as its bottom.
    A part that is not `solid` lies within a centimetre of solid ones and has no collision shape.
    """

    shape: Literal["box", "cylinder", "ball"]
    material: Material
    centre: Triple
    size: Triple
    turn: Triple = UPRIGHT
    rounding: float = 0.0
    taper: float = 1.0
    solid: bool = True

    @property
    def rotation(self) -> Floats:
        """`turn` as a 3x3 matrix."""
        return transform(0.0, 0.0, 0.0, *self.turn)[:3, :3]


@dataclass
class Piece:
    """One SDF model. It faces +y; if it belongs against a wall, its back is at y = 0.

    `clearance` is the depth of floor in front that other furniture leaves free, and `margin`
    how far that space reaches past each side.
    """

    name: str
    clearance: float = 0.0
    margin: float = 0.0
    pose: Pose = field(default_factory=Pose)
    parts: list[Part] = field(default_factory=list)

    def at(self, x: float = 0.0, y: float = 0.0, yaw: float = 0.0) -> Piece:
        """This piece, with the frame it stands in moved to the given pose."""
        return replace(self, pose=Pose(x, y, yaw).compose(self.pose))

    def box(
        self,
        material: Material,
        x: Span,
        y: Span,
        z: Span,
        rounding: float = 0.0,
        turn: Triple = UPRIGHT,
    ) -> None:
        """Add a box that fills three spans."""
        centre = sum(x) / 2, sum(y) / 2, sum(z) / 2
        size = abs(x[1] - x[0]), abs(y[1] - y[0]), abs(z[1] - z[0])
        self.parts.append(Part("box", material, centre, size, turn, rounding))

    def trim(self, material: Material, x: Span, y: Span, z: Span) -> None:
        """Add a box that is only seen, such as a drawer's front."""
        self.box(material, x, y, z)
        self.parts[-1] = self.parts[-1]._replace(solid=False)

    def cylinder(
        self,
        material: Material,
        x: float,
        y: float,
        z: Span,
        radius: float,
        taper: float = 1.0,
        turn: Triple = UPRIGHT,
    ) -> None:
        """Add a cylinder with `radius` at its bottom."""
        size = 2 * radius, 2 * radius, z[1] - z[0]
        self.parts.append(Part("cylinder", material, (x, y, sum(z) / 2), size, turn, taper=taper))

    def ball(self, material: Material, centre: Triple, radius: float) -> None:
        """Add a sphere."""
        self.parts.append(Part("ball", material, centre, (2 * radius, 2 * radius, 2 * radius)))

    def legs(self, material: Material, x: Span, y: Span, height: float, side: float) -> None:
        """Add four square legs just inside the corners of a rectangle."""
        for leg_x in ((x[0], x[0] + side), (x[1] - side, x[1])):
            for leg_y in ((y[0], y[0] + side), (y[1] - side, y[1])):
                self.box(material, leg_x, leg_y, (0.0, height))

    def bounds(self) -> Floats:
        """The lowest and highest corner, (2, 3), of the box round all parts in the own frame."""
        centres = np.array([part.centre for part in self.parts])
        halves = np.array([part.size for part in self.parts]) / 2
        for half, part in zip(halves, self.parts, strict=True):
            half[:2] *= max(part.taper, 1.0)
            if part.turn != UPRIGHT:
                half[:] = np.abs(part.rotation) @ half
        return np.array([(centres - halves).min(axis=0), (centres + halves).max(axis=0)])
