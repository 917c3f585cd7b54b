"""VFH+ (Ulrich and Borenstein, 1998): the free direction that best serves a target direction."""

from __future__ import annotations

import math

import numpy as np

from tanav_core.geometry import Bools, Floats, wrap
from tanav_core.mapping.local_map import free_travel

SECTORS = 180
SECTOR = math.tau / SECTORS
DIRECTIONS = np.arange(SECTORS) * SECTOR
WIDE_OPENING = math.radians(16)
HYSTERESIS = 0.8


class VectorFieldHistogram:
    """Chooses a direction of travel. All angles are in one fixed frame, such as `odom`.

    A sector's magnitude is set by its nearest enlarged obstacle rather than by a sum of
    certainties, so the two thresholds are distances. No sector is masked by a turning circle,
    because the robots turn on the spot.
    """

    def __init__(self, radius: float, weights: tuple[float, float, float]) -> None:
        """`weights` price the turn from the target, the present and the previous direction."""
        self.radius = radius
        self._weights = weights
        self._blocked: Bools = np.zeros(SECTORS, bool)
        self._previous: float | None = None

    def steer(
        self, obstacles: Floats, window: float, target: float, present: float
    ) -> float | None:
        """The direction to take, or None when none is free for `window` metres.

        `obstacles` are rows of x, y and radius, relative to the robot's position.
        """
        free = free_travel(obstacles, DIRECTIONS, self.radius)
        self._blocked = (free < HYSTERESIS * window) | (self._blocked & (free < window))
        options = self._options(target)
        if not options:
            return None
        references = target, present, target if self._previous is None else self._previous
        self._previous = min(
            options,
            key=lambda option: sum(
                weight * abs(wrap(option - reference))
                for weight, reference in zip(self._weights, references, strict=True)
            ),
        )
        return self._previous

    def is_free(self, direction: float) -> bool:
        """Whether the last histogram leaves `direction` open."""
        sector = math.floor(direction / SECTOR)
        return not (self._blocked[sector % SECTORS] or self._blocked[(sector + 1) % SECTORS])

    def _options(self, target: float) -> list[float]:
        """The middle of each narrow opening; the two sides of a wide one, or the target within."""
        if not self._blocked.any():
            return [target]
        first = int(self._blocked.argmax())
        turned = np.concatenate([self._blocked[first:], self._blocked[: first + 1]])
        edges = np.flatnonzero(turned[1:] != turned[:-1]).tolist()
        options = []
        for before, last in zip(edges[::2], edges[1::2], strict=True):
            right, width = (first + before + 1) * SECTOR, (last - before - 1) * SECTOR
            inset = min(WIDE_OPENING, width) / 2
            options += [right + inset, right + width - inset]
            if inset < (target - right) % math.tau < width - inset:
                options.append(target)
        return options
