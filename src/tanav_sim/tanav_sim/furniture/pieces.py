"""Which of a world's models are furniture."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tanav_core.geometry import Floats, Pose
from tanav_sim.world.primitives import SQUARE
from tanav_sim.world.scene import World, all_triangles

STEP = 0.1
"""A piece begins below this height and ends above it, which leaves rugs where they are."""
LONGEST, TALLEST = 3.5, 2.3
BUILT_IN = re.compile(
    "wall|door|window|curtain|floor|stairs|pillar|column|toilet|basin|sink|bath|bathtub|shower|"
    "towels|counter|cooker|cooking|stove|oven|hob|kitchen"
)
"""A model with one of these words in its name stays, unless it is a table or a lamp."""
_LOOSE = frozenset({"table", "lamp"})
_RESTING = 0.05


@dataclass(frozen=True)
class Piece:
    """A model and those that lie on it, within a box of `depth` along x and `width` along y."""

    models: tuple[str, ...]
    pose: Pose
    depth: float
    width: float
    height: float

    def at(self, pose: Pose) -> Piece:
        """The piece elsewhere."""
        return replace(self, pose=pose)

    def quarter_turned(self) -> Piece:
        """The same box, described from its next side."""
        pose = self.pose.compose(Pose(yaw=math.pi / 2))
        return replace(self, pose=pose, depth=self.width, width=self.depth)

    def outline(self) -> Floats:
        """The (4, 2) corners."""
        return self.pose.apply((SQUARE - 0.5) * [self.depth, self.width])

    def covers(self, point: Floats) -> bool:
        """Whether a point lies within the outline."""
        x, y = self.pose.inverse().apply(point)
        return bool(abs(x) <= self.depth / 2 and abs(y) <= self.width / 2)


def corners_by_model(world: World) -> dict[str, Floats]:
    """The (n, 3) corners of each model's visuals and collisions."""
    shapes = defaultdict(list)
    for shape in world.visuals + world.collisions:
        shapes[shape.model].append(shape)
    corners = {name: all_triangles(group).reshape(-1, 3) for name, group in shapes.items()}
    return {name: points for name, points in corners.items() if len(points)}


def find_pieces(world: World) -> list[Piece]:
    """The solid models that stand on the floor and that two people could shift."""
    corners = corners_by_model(world)
    boxes = {name: _boxed(name, points) for name, points in corners.items()}
    bottoms = {name: float(points[:, 2].min()) for name, points in corners.items()}
    solid = {shape.model for shape in world.collisions}
    pieces = [
        box
        for name, box in boxes.items()
        if name in solid and -STEP < bottoms[name] < STEP < box.height and _can_shift(name, box)
    ]
    for name in sorted((name for name in boxes if bottoms[name] >= STEP), key=bottoms.__getitem__):
        thing = boxes[name]
        for index, piece in enumerate(pieces):
            if bottoms[name] < piece.height + _RESTING and _lies_over(thing, piece):
                height = max(piece.height, thing.height)
                pieces[index] = replace(piece, models=(*piece.models, name), height=height)
                break
    return pieces


def _boxed(name: str, corners: Floats) -> Piece:
    (x, y), (depth, width), degrees = cv2.minAreaRect(corners[:, :2].astype(np.float32))
    pose = Pose(x, y, math.radians(degrees))
    return Piece((name,), pose, depth, width, float(corners[:, 2].max()))


def _can_shift(name: str, box: Piece) -> bool:
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    built_in = any(map(BUILT_IN.fullmatch, words)) and not words & _LOOSE
    return not built_in and max(box.depth, box.width) <= LONGEST and box.height <= TALLEST


def _lies_over(thing: Piece, piece: Piece) -> bool:
    smaller = thing.depth * thing.width < piece.depth * piece.width
    return smaller and piece.covers(np.array(thing.pose[:2]))
