"""Floor plans: rows of rooms grown round a first one, kept when the result works as a home."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tanav_core.geometry import Pose

CEILING = 2.5
LINING = 0.06
"""Thickness of the half of a wall that belongs to one room."""

Span = tuple[float, float]

_AREAS = {
    "living room": (23.0, 31.0),
    "dining room": (13.0, 17.0),
    "kitchen": (10.5, 14.5),
    "bedroom 1": (14.0, 17.5),
    "bedroom 2": (11.0, 14.0),
    "bedroom 3": (10.0, 12.5),
    "bathroom": (6.5, 9.0),
    "hallway": (7.0, 12.0),
    "garden": (5.0, 16.0),
}
_CHANCES = {"bedroom 3": 0.5, "hallway": 0.7, "garden": 0.35}
_NARROWEST = {
    "living room": 4.0,
    "dining room": 3.3,
    "kitchen": 2.6,
    "bedroom": 2.9,
    "bathroom": 2.0,
    "hallway": 1.45,
    "garden": 1.5,
}
_OUTERMOST = {"living room": 0.4, "dining room": 0.9, "kitchen": 0.9, "garden": 0.9}
"""Holds rooms back, so that bedrooms and the bathroom get the places along a hallway."""
_CORNER = 0.25
_SHARED_FOR_DOOR = 1.0 + 2 * _CORNER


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


def draw_plan(rng: Generator) -> Plan:
    """Choose the rooms, then arrange them until each has daylight and a sensible way in."""
    names = [name for name in _AREAS if rng.random() < _CHANCES.get(name, 1.0)]
    while True:
        cells = _grow({name: rng.uniform(*_AREAS[name]) for name in names}, rng)
        whole = _envelope(cells)
        if len(cells) == len(names) and all(_has_daylight(cell, whole) for cell in cells):
            x, y = sum(whole.x) / 2, sum(whole.y) / 2
            plan = _connect([cell.moved(-x, -y) for cell in cells if cell.kind != "garden"], rng)
            if plan:
                return plan


def _grow(areas: dict[str, float], rng: Generator) -> list[Room]:
    """Start with the hallway or living room, and add rows of rooms for as long as one fits."""
    core = "hallway" if "hallway" in areas else "living room"
    width = _NARROWEST[core] * rng.uniform(1.0, 1.3)
    size = rng.permutation([width, areas[core] / width]).tolist()
    cells = [Room(core, (0.0, size[0]), (0.0, size[1]))]
    waiting = [name for name in areas if name != core]
    waiting.sort(key=lambda name: rng.random() + (core == "hallway") * _OUTERMOST.get(name, 0.0))
    while waiting:
        whole = _envelope(cells)
        for choice in rng.permutation(12).tolist():
            count, side = 1 + choice // 4, choice % 4
            row = _row({name: areas[name] for name in waiting[:count]}, whole, side)
            if all(_NARROWEST[room.kind] <= min(room.size) for room in row):
                break
        else:
            break
        cells, waiting = cells + row, waiting[count:]
    return cells


def _row(areas: dict[str, float], beside: Room, side: int) -> list[Room]:
    """Rooms that together line one of the four sides of `beside`."""
    along, other = (beside.x, beside.y) if side % 2 else (beside.y, beside.x)
    depth = sum(areas.values()) / (along[1] - along[0])
    out = (other[0] - depth, other[0]) if side < 2 else (other[1], other[1] + depth)
    edges = [*accumulate((area / depth for area in areas.values()), initial=along[0])]
    spans = pairwise([*edges[:-1], along[1]])
    return [
        Room(name, span, out) if side % 2 else Room(name, out, span)
        for name, span in zip(areas, spans, strict=True)
    ]


def _envelope(rooms: list[Room]) -> Room:
    xs, ys = [x for room in rooms for x in room.x], [y for room in rooms for y in room.y]
    return Room("", (min(xs), max(xs)), (min(ys), max(ys)))


def _has_daylight(room: Room, whole: Room) -> bool:
    """Whether a room that needs an outer wall has one, and the garden takes a corner."""
    outer = any(x in whole.x for x in room.x) + any(y in whole.y for y in room.y)
    return outer >= {"garden": 2, "hallway": 0, "bathroom": 0}.get(room.kind, 1)


def _partition(a: Room, b: Room) -> Passage | None:
    x = max(a.x[0], b.x[0]), min(a.x[1], b.x[1])
    y = max(a.y[0], b.y[0]), min(a.y[1], b.y[1])
    wide, deep = x[1] - x[0], y[1] - y[0]
    if min(wide, deep) < 0 or wide == deep:
        return None
    return Passage(Pose(sum(x) / 2, sum(y) / 2, 0.0 if wide else math.pi / 2), wide + deep)


def _connect(rooms: list[Room], rng: Generator) -> Plan | None:
    """Add doorways; None if some room has no sensible neighbour to open into."""
    shared = {
        (a.name, b.name): p for a in rooms for b in rooms if a != b and (p := _partition(a, b))
    }
    usable = {pair for pair, partition in shared.items() if partition.width >= _SHARED_FOR_DOOR}
    names = [room.name for room in rooms]
    day_rooms = ["living room", "dining room"]
    hubs = ["hallway"] if "hallway" in names else day_rooms
    wishes = {"kitchen": ["dining room"], "dining room": ["living room"], "hallway": day_rooms}
    wishes["bedroom 3"] = hubs + day_rooms
    links = []
    for name in names:
        choices = [(name, other) for other in wishes.get(name, hubs) if (name, other) in usable]
        if name != "living room":
            if not choices:
                return None
            links.append(choices[0])
    for loop in (("kitchen", "hallway"), ("kitchen", "living room"), ("hallway", "dining room")):
        if loop in usable and loop not in links and rng.random() < 0.5:
            links.append(loop)
    doorways = [_doorway(shared[link], "dining room" in link[:1], rng) for link in links]
    return Plan(rooms, list(shared.values()), doorways)


def _doorway(partition: Passage, wide: bool, rng: Generator) -> Passage:
    """A doorway in `partition`: mostly near one end, where it leaves the wall usable."""
    room = partition.width - 2 * _CORNER
    width = min(room, rng.uniform(1.4, 2.0) if wide else rng.uniform(0.85, 1.0))
    offset = (room - width) / 2 * float(np.clip(rng.uniform(-3, 3), -1, 1))
    return Passage(partition.pose.compose(Pose(offset)), width)
