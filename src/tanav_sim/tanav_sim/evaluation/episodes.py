"""The episodes that a seed stands for."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_sim.floor import Floor

LEAST_DISTANCE = 3.0
_ATTEMPTS = 200


@dataclass(frozen=True)
class Episode:
    """A start and a goal in the world frame, `shortest` metres apart by the best path."""

    index: int
    start: Pose
    goal: Pose
    shortest: float
    noise_seed: int

    def time_limit(self, speed: float) -> float:
        """Three times the shortest driving time, plus a minute."""
        return 3 * self.shortest / speed + 60.0


def draw_pose(floor: Floor, rng: np.random.Generator) -> Pose:
    """A pose drawn uniformly from the reachable floor and all headings."""
    return Pose(*floor.sample(rng), float(rng.uniform(-math.pi, math.pi)))


def draw_episode(floor: Floor, seed: int, index: int) -> Episode:
    """Episode number `index` of `seed`, which does not depend on any other episode."""
    rng = np.random.default_rng([seed, index])
    for _ in range(_ATTEMPTS):
        start, goal = draw_pose(floor, rng), draw_pose(floor, rng)
        shortest = floor.shortest(start, goal)
        if LEAST_DISTANCE <= shortest < math.inf:
            return Episode(index, start, goal, shortest, int(rng.integers(2**31)))
    raise InputError(f"The world is too small: goals must lie {LEAST_DISTANCE:g} m from the start.")
