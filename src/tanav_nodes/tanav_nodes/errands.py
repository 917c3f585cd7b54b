"""The kinds of goal that the navigator serves: what each asks for, and who rates its paths."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Protocol

from geometry_msgs.msg import Point32
from tanav_msgs.action import Explore, NavigateToImage, NavigateToPoint, NavigateToRoom
from tanav_msgs.srv import SetGoal

from tanav_core import images, messages
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Pose
from tanav_core.messages import MAP, ODOM, Message
from tanav_core.navigator import ErrorCode, Outcome
from tanav_core.rooms.plan import SavedRooms
from tanav_core.saved_places import SavedPlaces
from tanav_core.scoring.scorer import Scores
from tanav_core.sensors import Frame
from tanav_core.transforms import frame_name
from tanav_nodes.convert.goals import (
    EXPLORE,
    NAVIGATE_TO_IMAGE,
    NAVIGATE_TO_POINT,
    NAVIGATE_TO_ROOM,
    read_duration,
)


class Request(NamedTuple):
    """A `SetGoal` request for the rater, and the seconds allowed. Zeros stand for defaults."""

    order: Message
    timeout: float


class Errand(Protocol):
    """An action whose paths are rated by the node `rater`, which offers `service`.

    It also needs the nodes `helpers`.
    """

    action: Any
    name: str
    rater: str
    service: str
    helpers: tuple[str, ...] = ()

    def read(self, goal: Message) -> Request | Outcome:
        """What `goal` asks for, or why it is refused."""

    def feedback(self, scores: Scores) -> Message:
        """The action's feedback, but for its time and room."""


class ImageErrand(Errand):
    """Drive to where a picture was taken."""

    action, name = NavigateToImage, NAVIGATE_TO_IMAGE
    rater, service = "path_scorer", "set_goal"

    def __init__(self, places: SavedPlaces | None) -> None:
        self._places = places

    def read(self, goal: Message) -> Request | Outcome:
        """The goal's own picture, or that of its place."""
        if bool(goal.image.data) == bool(goal.place):
            problem = (
                f"Give an image or a place; this goal has {'both' if goal.place else 'neither'}."
            )
            return Outcome(ErrorCode.BAD_REQUEST, problem)
        timeout = read_duration(goal.timeout)
        if refusal := _check(tolerance=goal.tolerance, timeout=timeout):
            return refusal
        try:
            picture = images.shrink(self._picture(goal))
        except InputError as error:
            code = ErrorCode.UNKNOWN_PLACE if goal.place else ErrorCode.BAD_PICTURE
            return Outcome(code, str(error))
        order = SetGoal.Request(tolerance=goal.tolerance)
        messages.fill_image(order.image, Frame(0.0, picture))
        return Request(order, timeout)

    def feedback(self, scores: Scores) -> Message:
        """The achievability of the path followed, and the distance to go."""
        achievability = float(scores.achievability[scores.best, 0])
        return self.action.Feedback(
            achievability=achievability, distance_remaining=scores.remaining
        )

    def _picture(self, goal: Message) -> Bytes:
        if not goal.place:
            return messages.read_frame(goal.image).image
        if self._places is None:
            raise InputError(f"There is no place called {goal.place!r}, since no model is loaded.")
        return self._places.picture(goal.place)


class PointErrand(Errand):
    """Drive to a pose."""

    action, name = NavigateToPoint, NAVIGATE_TO_POINT
    rater, service = "route_planner", "route_planner/set_goal"
    helpers: tuple[str, ...] = ("localizer",)

    def read(self, goal: Message) -> Request | Outcome:
        """A pose with no frame is taken to be in the map."""
        frame, timeout = frame_name(goal.pose.header.frame_id) or MAP, read_duration(goal.timeout)
        if frame not in (MAP, ODOM):
            return Outcome(ErrorCode.BAD_REQUEST, f"Give the pose in map or odom, not {frame!r}.")
        if not math.isfinite(sum(messages.read_pose(goal.pose.pose))):
            return Outcome(ErrorCode.BAD_REQUEST, "The pose is not finite.")
        order = SetGoal.Request(pose=goal.pose, tolerance=goal.tolerance)
        order.pose.header.frame_id = frame
        return _check(tolerance=goal.tolerance, timeout=timeout) or Request(order, timeout)

    def feedback(self, scores: Scores) -> Message:
        """The distance to go."""
        return self.action.Feedback(distance_remaining=scores.remaining)


class RoomErrand(PointErrand):
    """Drive into a room."""

    action, name = NavigateToRoom, NAVIGATE_TO_ROOM
    helpers = ("localizer", "room_classifier")

    def __init__(self, rooms: SavedRooms | None) -> None:
        self._rooms = rooms

    def read(self, goal: Message) -> Request | Outcome:
        """The spot that the model has for the room."""
        timeout = read_duration(goal.timeout)
        if refusal := _check(tolerance=goal.tolerance, timeout=timeout):
            return refusal
        if self._rooms is None:
            problem = f"There is no room called {goal.room!r}, since no model is loaded."
            return Outcome(ErrorCode.UNKNOWN_PLACE, problem)
        try:
            part = self._rooms.read().destination(goal.room)
        except InputError as error:
            return Outcome(ErrorCode.UNKNOWN_PLACE, str(error))
        order = SetGoal.Request(room=part.name, tolerance=goal.tolerance or part.leeway)
        order.pose.header.frame_id = MAP
        order.outline = [Point32(x=x, y=y) for x, y in part.outline]
        messages.fill_pose(order.pose.pose, Pose(part.x, part.y))
        return Request(order, timeout)


class ExploreErrand(Errand):
    """Drive all the floor."""

    action, name = Explore, EXPLORE
    rater, service = "explorer", "explorer/set_goal"

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout

    def read(self, goal: Message) -> Request | Outcome:
        """Nothing but the time allowed."""
        timeout = read_duration(goal.timeout)
        return _check(timeout=timeout) or Request(SetGoal.Request(), timeout or self._timeout)

    def feedback(self, scores: Scores) -> Message:
        """How much is covered."""
        return self.action.Feedback(covered=scores.covered)


def _check(**amounts: float) -> Outcome | None:
    for name, value in amounts.items():
        if not 0 <= value < math.inf:
            problem = f"The {name} must be positive, or zero for the default, not {value:g}."
            return Outcome(ErrorCode.BAD_REQUEST, problem)
    return None
