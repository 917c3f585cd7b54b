"""Finding room for furniture without blocking doors, cupboards, windows or gangways."""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from tanav_core.geometry import Bools, Floats, Pose
from tanav_sim.house.parts import Piece, across
from tanav_sim.house.plan import CEILING, LINING, Plan, Room, Wall

_GANGWAY = 0.38
"""Radius of the disc that must be able to get round a room."""
_CELL = 0.05
_DOOR_CLEARANCE = 0.85
_HEADROOM = 1.7
_RUG = 0.02


class Floorspace:
    """A room being furnished. Space is kept as (n, 2, 3) boxes: lowest and highest corners."""

    def __init__(self, room: Room, plan: Plan, rng: Generator) -> None:
        self.pieces: list[Piece] = []
        self.walls = room.walls()
        self._partitions = plan.partitions
        self._rng = rng
        self._low, _, self._high, _ = np.array(room.corners(LINING))
        self._taken: Floats = np.empty((0, 2, 3))
        self._kept_clear: Floats = np.empty((0, 2, 3))
        self._x, self._y = (
            np.arange(low + _GANGWAY, high - _GANGWAY, _CELL)
            for low, high in zip(self._low, self._high, strict=True)
        )
        self._free: Bools = np.ones((len(self._x), len(self._y)), dtype=bool)
        self._entries: list[tuple[int, int]] = []
        for wall in self.walls:
            for start, end in filter(None, map(wall.span, plan.doorways)):
                zone = np.array([[[start - 0.1, 0, 0], [end + 0.1, _DOOR_CLEARANCE, CEILING]]])
                self._kept_clear = np.vstack([self._kept_clear, _moved(zone, wall.pose)])
                x, y, _ = wall.pose.compose(Pose((start + end) / 2, _GANGWAY))
                nearest = np.abs(self._x - x).argmin(), np.abs(self._y - y).argmin()
                self._entries.append((int(nearest[0]), int(nearest[1])))

    def against_wall(
        self, group: list[Piece], wall: Wall | None = None, corner: bool = False
    ) -> bool:
        """Stand `group` along `wall`, or any wall: in a corner, or else towards the middle."""
        boxes, zones = _claims(group)
        walls = [wall] if wall else self.shuffled_walls()
        poses = (
            pose for each in walls for pose in self._along(each, np.vstack([boxes, zones]), corner)
        )
        return any(self._put(group, boxes, zones, pose) for pose in poses)

    def in_outer_wall(self, piece: Piece) -> bool:
        """Set a window or door into a wall that has no room behind it."""
        boxes, zones = _claims([piece])
        width = boxes[0, 1, 0] - boxes[0, 0, 0]
        for wall in self.shuffled_walls():
            shared = list(filter(None, map(wall.span, self._partitions)))
            for pose in self._along(wall, boxes, corner=False):
                start, end = across(width, wall.pose.between(pose).x)
                outer = all(end <= low or high <= start for low, high in shared)
                if outer and self._put([piece], boxes, zones, pose):
                    return True
        return False

    def in_the_open(self, group: list[Piece]) -> bool:
        """Stand `group` as near the middle of the room as it will go."""
        boxes, zones = _claims(group)
        size = self._high - self._low
        for spread in np.linspace(0.0, 0.3, 30):
            x, y = self._low + size * (0.5 + self._rng.uniform(-spread, spread, 2))
            upright = (size[1] > size[0]) != (self._rng.random() < spread)
            if self._put(group, boxes, zones, Pose(x, y, upright * math.pi / 2)):
                return True
        return False

    def shuffled_walls(self) -> list[Wall]:
        """The room's walls in a random order."""
        return [self.walls[index] for index in self._rng.permutation(4)]

    def _along(self, wall: Wall, boxes: Floats, corner: bool) -> list[Pose]:
        """Poses on `wall` at which `boxes` stay between its ends, best first."""
        first, last = 0.015 - boxes[:, 0, 0].min(), wall.length - 0.015 - boxes[:, 1, 0].max()
        if last < first:
            return []
        shares = np.linspace(0, 1, 2 + int((last - first) / 0.2))
        off_centre = np.abs(shares - 0.5 + self._rng.uniform(-0.15, 0.15))
        order = np.argsort(-off_centre if corner else off_centre, kind="stable")
        return [wall.pose.compose(Pose(first + (last - first) * share)) for share in shares[order]]

    def _put(self, group: list[Piece], boxes: Floats, zones: Floats, pose: Pose) -> bool:
        """Add `group` at `pose` if it fits there."""
        boxes = _moved(boxes, pose)
        bulky = boxes[boxes[:, 1, 2] > _RUG]
        if _overlap(bulky, self._taken) or _overlap(bulky, self._kept_clear):
            return False
        zones = _moved(zones, pose)
        corners = np.vstack([boxes, zones])[..., :2]
        inside = ((self._low - 1e-6 <= corners) & (corners <= self._high + 1e-6)).all()
        if not inside or _overlap(zones, self._taken):
            return False
        free = self._free & self._clear_of(bulky[bulky[:, 0, 2] < _HEADROOM])
        if not self._walkable(free):
            return False
        self._free = free
        self._taken = np.vstack([self._taken, bulky])
        self._kept_clear = np.vstack([self._kept_clear, zones])
        self.pieces += [piece.at(*pose) for piece in group]
        return True

    def _clear_of(self, boxes: Floats) -> Bools:
        """The cells on which the gangway's disc touches none of `boxes`."""
        dx = np.maximum(boxes[:, 0, :1] - self._x, self._x - boxes[:, 1, :1]).clip(0)
        dy = np.maximum(boxes[:, 0, 1:2] - self._y, self._y - boxes[:, 1, 1:2]).clip(0)
        return np.asarray((np.hypot(dx[:, :, None], dy[:, None]) >= _GANGWAY).all(axis=0))

    def _walkable(self, free: Bools) -> bool:
        """Whether all doorways join, and lead to a fair area and to nearly all that is free."""
        labels, _ = ndimage.label(free)
        regions = {int(labels[entry]) for entry in self._entries}
        if len(regions) > 1 or 0 in regions:
            return False
        return bool((labels == regions.pop()).sum() >= max(0.93 * free.sum(), 0.27 * free.size))


def _claims(group: list[Piece]) -> tuple[Floats, Floats]:
    """The boxes that pieces fill, and those that they need clear of others."""
    boxes = []
    zones: list[Floats] = [np.empty((0, 2, 3))]
    for piece in group:
        (left, back, bottom), (right, front, top) = bounds = piece.bounds()
        boxes.append(_moved(bounds[None], piece.pose))
        if piece.clearance:
            left, right = left - piece.margin, right + piece.margin
            zone = [[left, back, bottom], [right, front + piece.clearance, top]]
            zones.append(_moved(np.array([zone]), piece.pose))
    return np.vstack(boxes), np.vstack(zones)


def _moved(boxes: Floats, pose: Pose) -> Floats:
    """The upright boxes round `boxes`, carried to the parent frame of `pose`."""
    matrix = pose.matrix()
    middle = (boxes[:, 0] + boxes[:, 1]) / 2 @ matrix[:3, :3].T + matrix[:3, 3]
    half = (boxes[:, 1] - boxes[:, 0]) / 2 @ np.abs(matrix[:3, :3].T)
    return np.stack([middle - half, middle + half], axis=1)


def _overlap(a: Floats, b: Floats) -> bool:
    common = np.minimum(a[:, None, 1], b[:, 1]) - np.maximum(a[:, None, 0], b[:, 0])
    return bool((common > 1e-6).all(axis=2).any())
