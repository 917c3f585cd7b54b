"""Which part of the floor is the robot's."""

from __future__ import annotations

import cv2
import numpy as np

from tanav_core.geometry import Bools, Floats

DOOR_WIDTH = 1.2
"""Metres. An opening narrower than this does not make a room part of the outdoors."""
CRACK_WIDTH = 0.1
HOME_AREA = 15.0
HOME_SHARE = 0.3


def supported(ground: Bools, radius: float, resolution: float) -> Bools:
    """Where a disc lies wholly on the `ground`, cracks aside; everywhere if there is no ground."""
    if not ground.any():
        return ~ground
    half = CRACK_WIDTH / 2
    return _distance_to(_distance_to(ground) * resolution > half) * resolution >= radius + half


def home(fits: Bools, clearance: Floats, box: Bools, resolution: float) -> Bools:
    """The largest connected part of `fits` indoors, or within `box` if little is indoors."""
    _, wide = cv2.connectedComponents((clearance > DOOR_WIDTH / 2).astype(np.uint8))
    outdoors = _distance_to(wide == wide[0, 0]) * resolution <= DOOR_WIDTH / 2
    indoors, anywhere = largest(fits & box & ~outdoors), largest(fits & box)
    enough = min(HOME_AREA / resolution**2, HOME_SHARE * anywhere.sum())
    return indoors if indoors.sum() >= enough else anywhere


def largest(cells: Bools) -> Bools:
    """The largest connected part of the marked cells."""
    _, labels = cv2.connectedComponents(cells.astype(np.uint8))
    part: Bools = cells & (labels == np.bincount(labels[cells], minlength=1).argmax())
    return part


def _distance_to(cells: Bools) -> Floats:
    distance = cv2.distanceTransform((~cells).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(distance, np.float32)
