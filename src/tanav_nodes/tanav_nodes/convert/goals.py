"""What a `NavigateToImage` goal asks for."""

from __future__ import annotations

import math
from pathlib import Path
from typing import NamedTuple

from builtin_interfaces.msg import Duration

from tanav_core import images, messages
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes
from tanav_core.messages import Message
from tanav_core.navigator import ErrorCode, Outcome
from tanav_core.saved_places import SavedPlaces

ACTION = "navigate_to_image"
LONGEST_SIDE = 640
"""Pixels. A larger goal picture is shrunk before it travels on."""


class Request(NamedTuple):
    """An RGB picture, metres and seconds; zero means the default."""

    picture: Bytes
    tolerance: float
    timeout: float


def read_request(goal: Message, model: str) -> Request | Outcome:
    """The request in `goal`, or why it is refused. Places are those in the folder `model`."""
    timeout = read_duration(goal.timeout)
    if bool(goal.image.data) == bool(goal.place):
        given = "both" if goal.place else "neither"
        return Outcome(ErrorCode.BAD_REQUEST, f"Give an image or a place; this goal has {given}.")
    for name, value in (("tolerance", goal.tolerance), ("timeout", timeout)):
        if not 0 <= value < math.inf:
            problem = f"The {name} must be positive, or zero for the default, not {value:g}."
            return Outcome(ErrorCode.BAD_REQUEST, problem)
    try:
        return Request(shrink(_picture(goal, model)), goal.tolerance, timeout)
    except InputError as error:
        return Outcome(ErrorCode.UNKNOWN_PLACE if goal.place else ErrorCode.BAD_PICTURE, str(error))


def _picture(goal: Message, model: str) -> Bytes:
    if not goal.place:
        return messages.read_frame(goal.image).image
    if not model:
        raise InputError(f"There is no place called {goal.place!r}, since no model is loaded.")
    return SavedPlaces(Path(model)).picture(goal.place)


def shrink(picture: Bytes) -> Bytes:
    """The picture with no side above `LONGEST_SIDE`."""
    height, width, _ = picture.shape
    scale = min(LONGEST_SIDE / max(height, width), 1.0)
    return images.resize(picture, max(round(width * scale), 1), max(round(height * scale), 1))


def write_duration(seconds: float) -> Message:
    """A `Duration`."""
    sec, nanosec = divmod(messages.nanoseconds(seconds), 10**9)
    return Duration(sec=sec, nanosec=nanosec)


def read_duration(message: Message) -> float:
    """The seconds in a `Duration`."""
    return float(message.sec + message.nanosec / 1e9)
