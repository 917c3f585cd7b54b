"""Which room the robot is in, from its camera."""

from __future__ import annotations

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats
from tanav_core.rooms.classifier import Classifier
from tanav_core.rooms.names import key
from tanav_core.rooms.plan import FILE, RoomPlan


class HomeClassifier:
    """A network that tells a home's parts apart, with the names that `plan` gives them."""

    def __init__(self, parts: Classifier, plan: RoomPlan) -> None:
        if len(parts.names) != len(plan.parts):
            raise InputError(
                f"The model's network knows {len(parts.names)} parts of the floor, but its {FILE} "
                f"has {len(plan.parts)}; restore or remove that file."
            )
        self._parts, self.names = parts, tuple(plan.names)
        keys = list(map(key, self.names))
        self._rooms = [keys.index(key(part.name)) for part in plan.parts]

    def probabilities(self, picture: Bytes) -> Floats:
        """One for each room."""
        return np.bincount(self._rooms, self._parts.probabilities(picture)).astype(np.float64)
