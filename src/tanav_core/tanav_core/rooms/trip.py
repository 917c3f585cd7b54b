"""A drive to a room, which ends only when the camera agrees that this is the room."""

from __future__ import annotations

from dataclasses import replace

from tanav_core.geometry import Pose, wrap
from tanav_core.mapping.local_map import LocalMap
from tanav_core.navigator import ErrorCode
from tanav_core.planning.paths import Candidates
from tanav_core.planning.pilot import GoalError, Pilot
from tanav_core.rooms.classifier import Answer
from tanav_core.rooms.names import UNKNOWN, key
from tanav_core.scoring.scorer import DECISION_PERIOD, Scores

LOOKING = 20.0
"""Seconds for which the robot turns on the spot to recognise the room."""


class UnconfirmedError(GoalError):
    """The robot is where the map has the room, but does not recognise it."""


def error_code(error: GoalError) -> ErrorCode:
    """How the goal ends."""
    return ErrorCode.UNCONFIRMED if isinstance(error, UnconfirmedError) else ErrorCode.UNREACHABLE


class RoomTrip:
    """Has `pilot` drive, and then waits for the classifier to name `room`, unless that is empty."""

    def __init__(self, pilot: Pilot, room: str, leeway: float) -> None:
        """Anywhere within `leeway` metres of the room's spot will do."""
        self._pilot, self._room, self._leeway = pilot, room, leeway
        self._looked = 0.0

    def decide(
        self, candidates: Candidates, local_map: LocalMap, odom: Pose, seen: Answer
    ) -> tuple[Candidates, Scores]:
        """As `Pilot.decide`, given the classifier's steady answer."""
        candidates, scores = self._pilot.decide(candidates, local_map, odom)
        if self._room and scores.remaining < self._leeway and key(seen.name) == key(self._room):
            return candidates, replace(scores, arrived=True, face=None)
        if not (scores.arrived and self._room) or key(seen.name) == key(self._room):
            return candidates, scores
        self._looked += DECISION_PERIOD
        if self._looked > LOOKING:
            view = "no room that it knows" if seen.name == UNKNOWN else repr(seen.name)
            raise UnconfirmedError(
                f"The robot is where its map has {self._room!r}, but its camera shows {view}."
            )
        return candidates, replace(scores, arrived=False, face=wrap(candidates.start.yaw + 1.0))
