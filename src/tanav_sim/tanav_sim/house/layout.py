"""Drawing a floor plan: rows of rooms grown round a first one, then joined by doorways."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise, permutations

import numpy as np
from numpy.random import Generator

from tanav_core.geometry import Pose
from tanav_sim.house.plan import Passage, Plan, Room

_Wishes = dict[str, list[str]]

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
"""Square metres. The garden is a corner left out, which makes the home L-shaped."""
_CHANCES = {"bedroom 3": 0.5, "hallway": 0.65, "garden": 0.35}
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
_DAY_ROOMS = ["living room", "dining room"]
_OPENS_INTO: _Wishes = {
    "living room": [],
    "dining room": ["living room"],
    "kitchen": ["dining room"],
    "hallway": _DAY_ROOMS,
    "garden": [],
}
"""Other rooms open into the hallway, or without one into a day room."""
_LOOPS = (("kitchen", "hallway"), ("kitchen", "living room"), ("hallway", "dining room"))
_LONGEST = 15.0
_CORNER = 0.25
"""The least wall between a doorway and a corner."""


def draw_plan(rng: Generator) -> Plan:
    """Choose the rooms, then arrange them until each has daylight and a sensible way in."""
    names = [name for name in _AREAS if rng.random() < _CHANCES.get(name, 1.0)]
    hubs = ["hallway"] if "hallway" in names else _DAY_ROOMS
    wishes = dict.fromkeys(names, hubs) | _OPENS_INTO
    while not (cells := _grow({name: rng.uniform(*_AREAS[name]) for name in names}, wishes, rng)):
        pass
    whole = _envelope(cells)
    x, y = sum(whole.x) / 2, sum(whole.y) / 2
    return _connect([cell.moved(-x, -y) for cell in cells if cell.kind != "garden"], wishes, rng)


def _grow(areas: dict[str, float], wishes: _Wishes, rng: Generator) -> list[Room] | None:
    """Start with the hallway or living room and add rows of rooms; None at a dead end."""
    core = "hallway" if "hallway" in areas else "living room"
    width = _NARROWEST[core] * rng.uniform(1.0, 1.3)
    size = rng.permutation([width, areas[core] / width]).tolist()
    cells = [Room(core, (0.0, size[0]), (0.0, size[1]))]
    waiting = [name for name in areas if name != core]
    waiting.sort(key=lambda name: rng.random() + (core == "hallway") * _OUTERMOST.get(name, 0.0))
    while waiting:
        whole = _envelope(cells)
        for choice in rng.permutation(4 * min(3, len(waiting))).tolist():
            count, side = 1 + choice // 4, choice % 4
            row = _row({name: areas[name] for name in waiting[:count]}, whole, side)
            wide_enough = all(_NARROWEST[room.kind] <= min(room.size) for room in row)
            if wide_enough and _sound(cells + row, wishes):
                break
        else:
            return None
        cells, waiting = cells + row, waiting[count:]
    return cells


def _sound(cells: list[Room], wishes: _Wishes) -> bool:
    """Whether the home is compact, and each room has daylight and may yet get a way in."""
    whole, placed = _envelope(cells), {cell.name: cell for cell in cells}
    if max(whole.size) > _LONGEST or not all(_has_daylight(cell, whole) for cell in cells):
        return False
    return all(
        any(name not in placed or _adjoin(cell, placed[name]) for name in wishes[cell.name])
        for cell in cells
        if wishes[cell.name]
    )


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


def _adjoin(a: Room, b: Room) -> bool:
    """Whether two rooms share enough wall for a doorway."""
    partition = _partition(a, b)
    return partition is not None and partition.width >= 1.0 + 2 * _CORNER


def _connect(rooms: list[Room], wishes: _Wishes, rng: Generator) -> Plan:
    """Give each room its doorway, and add some that close loops."""
    pairs = list(permutations(rooms, 2))
    shared = {(a.name, b.name): wall for a, b in pairs if (wall := _partition(a, b))}
    usable = {(a.name, b.name) for a, b in pairs if _adjoin(a, b)}
    links = []
    for room in rooms:
        links += [(room.name, name) for name in wishes[room.name] if (room.name, name) in usable][
            :1
        ]
    links += [loop for loop in _LOOPS if loop in usable - set(links) and rng.random() < 0.5]
    doorways = [_doorway(shared[link], link[0] == "dining room", rng) for link in links]
    return Plan(rooms, list(shared.values()), doorways)


def _doorway(partition: Passage, wide: bool, rng: Generator) -> Passage:
    """A doorway in `partition`: mostly near one end, where it leaves the wall usable."""
    room = partition.width - 2 * _CORNER
    width = min(room, rng.uniform(1.4, 2.0) if wide else rng.uniform(0.85, 1.0))
    offset = (room - width) / 2 * float(np.clip(rng.uniform(-3, 3), -1, 1))
    return Passage(partition.pose.compose(Pose(offset)), width)
