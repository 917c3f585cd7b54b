"""What the explorer knows of a home: where the body fits, and how often it has been there."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from tanav_core.geometry import Floats, Pose
from tanav_core.mapping.local_map import LASER_BIT, LocalMap
from tanav_core.planning.grid import CELL, Grid

SIGHT = 2.0
"""Metres round the robot that each local map updates."""
TRAIL = 0.2
"""Metres from the robot within which the floor counts as visited."""
NEIGHBOURHOOD = 0.4


class Survey:
    """Grids in a fixed frame that grow as the robot goes.

    `room` is metres between the body and the nearest obstacle, or -inf where nothing is known.
    """

    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._last = np.full(2, np.inf)
        self.room = Grid.around(np.zeros((1, 2)), SIGHT, -np.inf)
        self.visits = Grid.around(np.zeros((1, 2)), SIGHT, 0.0)

    def add(self, local_map: LocalMap, odom: Pose, position: Floats) -> None:
        """Fold in a local map, whose frame lies at `odom`, with the robot at `position`."""
        self.room = self.room.grown(position, SIGHT + 1, -np.inf)
        self.visits = self.visits.grown(position, SIGHT + 1, 0.0)
        cells = self.room.disc(position, SIGHT)
        points = odom.inverse().apply(self.room.point(*cells))
        where = ((points - local_map.origin) / local_map.resolution - 0.5).T[::-1]
        room = ndimage.map_coordinates(local_map.clearance, where, order=1) - self._radius
        unseen = ndimage.map_coordinates(local_map.unseen, where, order=0)
        old = self.room.values[cells]
        partly = np.where(np.isinf(old), room, np.minimum(old, room))
        hidden = np.where(room < 0, room, old)
        self.room.values[cells] = np.where(
            unseen & LASER_BIT, hidden, np.where(unseen, partly, room)
        )
        if np.linalg.norm(position - self._last) > TRAIL / 2:
            self._last = position
            self.visits.values[self.visits.disc(position, TRAIL)] += 1 / 3

    def familiarity(self) -> Floats:
        """Per cell, about how often the robot has been there and thereabouts."""
        visits, floor = self.visits.values, (self.room.values > 0).astype(np.float32)
        blurred, share = (ndimage.gaussian_filter(v, NEIGHBOURHOOD / CELL) for v in (visits, floor))
        return np.asarray(np.sqrt((visits + 2 * blurred / np.maximum(share, 0.05)) / 3))

    def remoteness(self) -> Floats:
        """Per cell, about how many metres it lies from where the robot has been."""
        return np.asarray(TRAIL + ndimage.distance_transform_edt(self.visits.values == 0, CELL))

    def shun(self, point: Floats, radius: float, visits: float) -> None:
        """Count the floor round `point` as visited, so that it stops drawing the robot."""
        self.visits.values[self.visits.disc(point, radius)] += visits
