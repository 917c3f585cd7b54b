"""The floor that the drives cover, and the lattice of places that the network tells apart."""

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


def distance_to_drives(trails: list[Floats]) -> Grid:
    """Metres from each cell to the nearest of the (n, 2) trails."""
    points = np.concatenate([*trails, *map(_filled_in, trails)])
    if (side := np.ptp(points, axis=0).max()) > MAX_SIDE:
        raise InputError(f"The drives span {side:.0f} m; the limit is {MAX_SIDE:.0f} m.")
    away = Grid.around(points, 1.5, 1.0)
    away.values[away.index(points)] = 0.0
    away.values[:] = ndimage.distance_transform_edt(away.values, CELL)
    return away


def driven_floor(away: Grid) -> Grid:
    """The drives, joined wherever they pass the same spot: costs per metre, infinite elsewhere."""
    prices = np.interp(away.values - 1e-6, *FLOOR_PRICES, right=np.inf)
    return Grid(away.origin, prices.astype(np.float32))


class Lattice:
    """The (n, 2) `places` round every cell that lies within `reach` metres of a drive."""

    def __init__(self, away: Grid, reach: float) -> None:
        cells = away.point(*np.nonzero(away.values < reach))
        edges = (cells[:, None] + (_CORNERS - 0.5) * CELL * 1.01).reshape(-1, 2)
        self._keys = np.unique(_keys(np.floor(edges / LATTICE)))
        self.places: Floats = LATTICE * np.column_stack([self._keys.real, self._keys.imag])

    def labels(self, points: Floats) -> tuple[Ints, Floats]:
        """The four places round each of (n, 2) points, and their bilinear weights."""
        low, fraction = np.divmod(points / LATTICE, 1.0)
        weights = np.where(_CORNERS, fraction[:, None], 1 - fraction[:, None]).prod(axis=2)
        return np.searchsorted(self._keys, _keys(low)), weights


def _keys(low: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.complex128]]:
    return np.asarray((low[:, None] + _CORNERS) @ np.array([1, 1j]))


def _filled_in(trail: Floats) -> Floats:
    steps = np.diff(trail, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    gaps = (lengths > CELL) & (lengths < LONGEST_STEP)
    shares = np.arange(0, 1, CELL / LONGEST_STEP)[:, None, None]
    return np.reshape(trail[:-1][gaps] + shares * steps[gaps], (-1, 2))
