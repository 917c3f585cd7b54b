"""A drive to a room, which ends only when the camera agrees that this is the room."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tanav_core.geometry import Pose, wrap
from tanav_core.mapping.local_map import LocalMap
from tanav_core.matching import Spread
from tanav_core.matching.search import is_near
from tanav_core.navigator import ErrorCode
from tanav_core.planning.paths import SPACING, Candidates
from tanav_core.planning.pilot import GoalError, Pilot
from tanav_core.rooms.classifier import Answer
from tanav_core.rooms.names import UNKNOWN, key
from tanav_core.rooms.plan import kind_of
from tanav_core.scoring.scorer import DECISION_PERIOD, Scores

LOOKING = 20.0
"""Seconds for which the robot turns on the spot to recognise the room."""
NEAR_ENOUGH = 0.8
HELD_UP, INSIDE = 5.0, 0.25
"""Seconds without progress, and metres inside the room, at which the robot stays where it is."""
JUMP = Spread(0.5, 0.5)


class UnconfirmedError(GoalError):
    """The robot is where the map has the room, but does not recognise it."""


def error_code(error: Exception) -> ErrorCode:
    """How the goal ends."""
    return ErrorCode.UNCONFIRMED if isinstance(error, UnconfirmedError) else ErrorCode.UNREACHABLE


class RoomTrip:
    """Has a pilot drive, and the classifier confirm `room`, unless that is empty."""

    def __init__(
        self, set_out: Callable[[], Pilot], room: str, leeway: float, outline: ArrayLike
    ) -> None:
        """Within `leeway` metres of the room's spot will do, or if held up, within its `outline`.

        `set_out` is called again whenever the robot finds itself elsewhere than it thought.
        """
        self._set_out, self._room, self._leeway = set_out, room, leeway
        self._outline = np.asarray(outline, np.float32)
        self._odom = Pose(math.inf, math.inf)

    def decide(
        self, candidates: Candidates, local_map: LocalMap, odom: Pose, seen: Answer
    ) -> tuple[Candidates, Scores]:
        """As `Pilot.decide`, given the classifier's steady answer."""
        if not is_near(self._odom.compose(candidates.start), odom.compose(candidates.start), JUMP):
            self._pilot, self._looked = self._set_out(), 0.0
            self._least, self._held = math.inf, 0.0
        self._odom = odom
        candidates, scores = self._pilot.decide(candidates, local_map, odom)
        if not self._room:
            return candidates, scores
        recognised = key(seen.name) in (key(self._room), key(kind_of(self._room)))
        near = scores.arrived or scores.remaining < min(self._leeway, NEAR_ENOUGH)
        held = self._is_held_inside(odom.compose(candidates.start), scores.remaining)
        if recognised and (near or held):
            return candidates, replace(scores, arrived=True, face=None)
        if not scores.arrived:
            return candidates, scores
        self._looked += DECISION_PERIOD
        if self._looked > LOOKING:
            view = "no room that it knows" if seen.name == UNKNOWN else repr(seen.name)
            raise UnconfirmedError(
                f"The robot is where its map has {self._room!r}, but its camera shows {view}."
            )
        return candidates, replace(scores, arrived=False, face=wrap(candidates.start.yaw + 1.0))

    def _is_held_inside(self, here: Pose, remaining: float) -> bool:
        self._held += DECISION_PERIOD
        if remaining < self._least - SPACING:
            self._least, self._held = remaining, 0.0
        if self._held < HELD_UP or not len(self._outline):
            return False
        return cv2.pointPolygonTest(self._outline, here[:2], measureDist=True) > INSIDE
