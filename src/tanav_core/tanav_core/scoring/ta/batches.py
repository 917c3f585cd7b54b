"""What the place network is shown at each step of its training."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tanav_core.geometry import Bytes, Floats, Ints
from tanav_core.planning.grid import Grid
from tanav_core.scoring.ta.augmentation import forge, vary
from tanav_core.scoring.ta.examples import Examples
from tanav_core.scoring.ta.places import Lattice
from tanav_core.scoring.ta.viewpoints import OFF_FLOOR, step_aside

BATCH = 128
FORGED = 6
"""Pictures at the end of each batch that are of elsewhere, which is the last class."""


class Batch(NamedTuple):
    """Per picture, four classes and their weights; for all but the forged, (cos, sin) of yaw."""

    pictures: Bytes
    classes: Ints
    weights: Floats
    headings: Floats


class Batches:
    """Draws batches from the examples that are not held out."""

    def __init__(self, examples: Examples, away: Grid, fov: float) -> None:
        self._examples, self._away, self._fov = examples, away, fov
        self._lattice = Lattice(away, OFF_FLOOR[1])
        self.places = self._lattice.places
        self._usable = np.flatnonzero(~examples.held_out)
        _, spots, visits = np.unique(
            examples.poses[self._usable, :2] // 0.2, axis=0, return_inverse=True, return_counts=True
        )
        self._odds = np.cumsum(visits[spots.ravel()] ** -0.7)

    def draw(self, rng: np.random.Generator) -> Batch:
        """A batch in which spots that were seldom visited count nearly as much as the others."""
        rows = self._usable[np.searchsorted(self._odds, rng.uniform(0, self._odds[-1], BATCH))]
        pictures, poses = self._examples.pictures[rows], self._examples.poses[rows]
        step_aside(pictures[::2], poses[::2], self._away, self._fov, rng)
        classes, weights = self._lattice.labels(poses[:, :2])
        for k in range(1, FORGED + 1):
            pictures[-k] = forge(pictures[-k].copy(), pictures[k], rng)
        classes[-FORGED:] = len(self.places)
        pictures, turns = vary(pictures, rng)
        yaws = (poses[:, 2] + turns)[:-FORGED]
        return Batch(pictures, classes, weights, np.column_stack([np.cos(yaws), np.sin(yaws)]))
