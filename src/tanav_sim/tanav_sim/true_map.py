"""A world's floor as an occupancy map, for benchmarks and tests."""

from __future__ import annotations

import cv2
import numpy as np

from tanav_core.geometry import Pose
from tanav_core.maps import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tanav_sim.floor import Floor

_MERGED = 2
"""Cells of the floor to a side of the map's."""


def true_map(floor: Floor) -> OccupancyMap:
    """What the body can touch is occupied, and what is far from its reachable floor unknown."""
    away = cv2.distanceTransform((~floor.reachable).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    cells = np.where(away * floor.resolution < 3 * floor.body.radius, FREE, UNKNOWN)
    cells[floor.clearances <= _MERGED * floor.resolution / 2] = OCCUPIED
    x, y = np.subtract(floor.origin, (_MERGED - 1) * floor.resolution / 2).tolist()
    merged = cells[::_MERGED, ::_MERGED].astype(np.int8)
    return OccupancyMap(merged, _MERGED * floor.resolution, Pose(x, y))
