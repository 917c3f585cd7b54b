"""The kinds of goal that the navigator serves: what each asks for, and who rates its paths."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Protocol

from tanav_msgs.action import Explore, NavigateToImage
from tanav_msgs.srv import SetGoal

from tanav_core import images, messages
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.messages import Message
from tanav_core.navigator import ErrorCode, Outcome
from tanav_core.saved_places import SavedPlaces
from tanav_core.scoring.scorer import Scores
from tanav_core.sensors import Frame
from tanav_nodes.convert.goals import EXPLORE, NAVIGATE_TO_IMAGE, read_duration


class Request(NamedTuple):
    """A `SetGoal` request for the rater, and the seconds allowed. Zeros stand for defaults."""

    order: Message
    timeout: float


class Errand(Protocol):
    """An action whose paths are rated by the node `rater`, which offers `service`."""

    action: Any
    name: str
    rater: str
    service: str

    def read(self, goal: Message) -> Request | Outcome:
        """What `goal` asks for, or why it is refused."""

    def feedback(self, scores: Scores) -> Message:
        """The action's feedback, but for its time."""


class ImageErrand:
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


class ExploreErrand:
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
