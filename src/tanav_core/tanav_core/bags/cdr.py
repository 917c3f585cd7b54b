"""Jazzy's standard message types, and their serialised form."""

from __future__ import annotations

from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_typestore

from tanav_core.messages import Message

TYPES = get_typestore(Stores.ROS2_JAZZY)

CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
IMAGE = "sensor_msgs/msg/Image"
ODOMETRY = "nav_msgs/msg/Odometry"
SCAN = "sensor_msgs/msg/LaserScan"
TRANSFORM = "geometry_msgs/msg/TransformStamped"
TRANSFORMS = "tf2_msgs/msg/TFMessage"
TWIST = "geometry_msgs/msg/Twist"
TWIST_STAMPED = "geometry_msgs/msg/TwistStamped"


def blank(type_name: str) -> Message:
    """A message of zeros, empty strings and empty sequences, for `tanav_core.messages` to fill."""
    _, fields = TYPES.fielddefs[type_name]
    return TYPES.types[type_name](*(_zero(*description) for _, description in fields))


def serialise(message: Message) -> bytes:
    """A message's bytes, as they travel between nodes."""
    return bytes(TYPES.serialize_cdr(message, message.__msgtype__))


def deserialise(data: bytes | memoryview, type_name: str) -> Message:
    """The message in `data`; raises rosbags' `SerdeError` if it is not of that type."""
    return TYPES.deserialize_cdr(memoryview(data), type_name)


def _zero(kind: Nodetype, details: Any) -> Any:
    if kind == Nodetype.NAME:
        return blank(details)
    if kind == Nodetype.BASE:
        return "" if details[0] == "string" else np.dtype(details[0]).type().item()
    (item_kind, item), length = details
    length = length if kind == Nodetype.ARRAY else 0
    if item_kind == Nodetype.BASE and item[0] != "string":
        return np.zeros(length, item[0])
    return [_zero(item_kind, item) for _ in range(length)]
