"""The names of the actions, and their durations."""

from __future__ import annotations

from builtin_interfaces.msg import Duration

from tanav_core import messages
from tanav_core.messages import Message

NAVIGATE_TO_IMAGE, EXPLORE = "navigate_to_image", "explore"
NAVIGATE_TO_ROOM, NAVIGATE_TO_POINT = "navigate_to_room", "navigate_to_point"
DESTINATIONS = "list_destinations"


def write_duration(seconds: float) -> Message:
    """A `Duration`."""
    sec, nanosec = divmod(messages.nanoseconds(seconds), 10**9)
    return Duration(sec=sec, nanosec=nanosec)


def read_duration(message: Message) -> float:
    """The seconds in a `Duration`."""
    return float(message.sec + message.nanosec / 1e9)
