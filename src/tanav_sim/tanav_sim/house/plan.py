"""Floor plans: rectangular rooms, their walls and the doorways between them, in metres."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from tanav_core.geometry import Pose

CEILING = 2.5
LINING = 0.06
"""Thickness of the half of a wall that belongs to one room."""

Span = tuple[float, float]


class Room(NamedTuple):
    """A room, reaching to the middle of its walls."""

    name: str
    x: Span
    y: Span

    @property
    def kind(self) -> str:
        """The name without its number."""
        return self.name.rstrip(" 0123456789")

    @property
    def size(self) -> tuple[float, float]:
        """Extent along x and y."""
        return self.x[1] - self.x[0], self.y[1] - self.y[0]

    def moved(self, x: float, y: float) -> Room:
        """The same room, shifted."""
        return Room(self.name, (self.x[0] + x, self.x[1] + x), (self.y[0] + y, self.y[1] + y))

    def corners(self, inset: float = 0.0) -> list[tuple[float, float]]:
        """The corners, anticlockwise from the lowest."""
        x0, x1, y0, y1 = self.x[0] + inset, self.x[1] - inset, self.y[0] + inset, self.y[1] - inset
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]

    def walls(self) -> list[Wall]:
        """The inner faces of the four walls."""
        sizes = [size - 2 * LINING for size in self.size]
        return [
            Wall(Pose(x, y, k * math.pi / 2), sizes[k % 2], sizes[1 - k % 2])
            for k, (x, y) in enumerate(self.corners(LINING))
        ]


class Wall(NamedTuple):
    """A wall's face. In the frame `pose`, x runs along it and y into the room, `depth` deep."""

    pose: Pose
    length: float
    depth: float

    def span(self, passage: Passage) -> Span | None:
        """The stretch of this wall that `passage` takes, if it is in this wall."""
        x, y, _ = self.pose.between(passage.pose)
        if abs(y + LINING) < 1e-6 and 0 < x < self.length:
            return x - passage.width / 2, x + passage.width / 2
        return None


class Passage(NamedTuple):
    """A stretch of the wall between two rooms: its middle, with x along the wall, and its width."""

    pose: Pose
    width: float


@dataclass(frozen=True)
class Plan:
    """Rooms, the walls that two of them share, and the doorways cut into those."""

    rooms: list[Room]
    partitions: list[Passage]
    doorways: list[Passage]
