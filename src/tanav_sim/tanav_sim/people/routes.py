"""Where people choose to walk."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Bools, Floats, Pose
from tanav_sim.floor import Floor
from tanav_sim.floor.geodesic import travelled
from tanav_sim.people.figure import BODY

LEEWAY = 0.2
"""Metres between the robot and a spot that a person makes for."""
APART = 2.0
"""The least metres from the robot at which a person appears, where the world has the room."""
_SPACING = 0.1
_BEYOND = 1.5
_RETREAT = 1.5, 4.0
_TRIES = 6


class Routes:
    """Paths of (n, 2) points over the `floor` that people have, for a robot of `radius`."""

    def __init__(self, floor: Floor, radius: float, rng: np.random.Generator) -> None:
        self._floor, self._rng = floor, rng
        self._berth = radius + BODY.radius + LEEWAY
        points = floor.points()
        every = max(round(_SPACING / floor.resolution), 1)
        coarse = (np.argwhere(floor.reachable) % every == 0).all(axis=1)
        self._spots = points[coarse] if coarse.any() else points

    def appear(self, robot: Pose) -> Pose:
        """A pose away from the robot."""
        away = self._from(robot)
        x, y = self._any(away >= min(APART, away.max())).tolist()
        return Pose(x, y, float(self._rng.uniform(-math.pi, math.pi)))

    def across(self, person: Pose, aim: Floats, robot: Pose) -> Floats:
        """Through the spot nearest `aim` that the robot leaves free, and on to another."""
        taken = self._from(robot) < self._berth
        crossing = self._spots[np.where(taken, np.inf, self._from(aim)).argmin()]
        onward = (self._spots - crossing) @ (crossing - person[:2]) > 0
        end = self._any(onward & (self._from(crossing) > _BEYOND))
        return np.concatenate([self._path(person, crossing), self._path(crossing, end)])

    def back(self, person: Pose, robot: Pose) -> Floats:
        """To a spot a few metres off, by the way that keeps farthest from the robot."""
        near = self._from(person)
        behind = (_RETREAT[0] < near) & (near < _RETREAT[1]) & (near < self._from(robot))
        paths = [self._path(person, self._any(behind)) for _ in range(_TRIES)]
        return max(paths, key=lambda path: np.hypot(*(path - robot[:2]).T).min())

    def _from(self, point: Pose | Floats) -> Floats:
        return np.asarray(np.hypot(*(self._spots - point[:2]).T))

    def _any(self, wanted: Bools) -> Floats:
        """One of the wanted spots, or of all if none is."""
        return np.asarray(self._rng.choice(self._spots[wanted] if wanted.any() else self._spots))

    def _path(self, start: Pose | Floats, end: Floats) -> Floats:
        path = self._floor.path(start, end)
        return path if len(path) else np.array([start[:2]])


def along(path: Floats, metres: float) -> Floats:
    """The point so far along a path, or its end."""
    marks = travelled(path)
    return np.array([np.interp(metres, marks, axis) for axis in path.T])
