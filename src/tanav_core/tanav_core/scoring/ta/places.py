"""The lattice of places that the network tells apart, and the floor that joins them."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from tanav_core.errors import InputError
from tanav_core.geometry import Floats, Ints
from tanav_core.planning.grid import CELL, Grid

LATTICE = 0.4
"""Metres between neighbouring places."""
MAX_SIDE = 200.0
LONGEST_STEP = 1.0
"""Poses further apart than this are a localiser's jump, not a way that was driven."""
FLOOR_PRICES = (0.1, 0.2), (1.0, 1.5)
"""Metres from the nearest drive, and what a metre of floor costs there."""
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


def lattice_labels(points: Floats) -> tuple[Floats, Ints, Floats]:
    """The places round (n, 2) points; per point, its four places and their bilinear weights."""
    low, fraction = np.divmod(points / LATTICE, 1.0)
    corners = (low[:, None] + _CORNERS).reshape(-1, 2)
    places, classes = np.unique(corners, axis=0, return_inverse=True)
    weights = np.where(_CORNERS, fraction[:, None], 1 - fraction[:, None]).prod(axis=2)
    return places * LATTICE, classes.reshape(-1, 4), weights


def driven_floor(trails: list[Floats]) -> Grid:
    """Join (n, 2) trails wherever they pass the same spot: costs per metre, infinite elsewhere."""
    points = np.concatenate([*trails, *map(_filled_in, trails)])
    if (side := np.ptp(points, axis=0).max()) > MAX_SIDE:
        raise InputError(f"The drives span {side:.0f} m; the limit is {MAX_SIDE:.0f} m.")
    floor = Grid.around(points, 1.5, 1.0)
    floor.values[floor.index(points)] = 0.0
    away = ndimage.distance_transform_edt(floor.values, CELL)
    floor.values[:] = np.interp(away - 1e-6, *FLOOR_PRICES, right=np.inf)
    return floor


def _filled_in(trail: Floats) -> Floats:
    steps = np.diff(trail, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    gaps = (lengths > CELL) & (lengths < LONGEST_STEP)
    shares = np.arange(0, 1, CELL / LONGEST_STEP)[:, None, None]
    return np.reshape(trail[:-1][gaps] + shares * steps[gaps], (-1, 2))
