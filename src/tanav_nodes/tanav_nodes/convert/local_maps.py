"""`tanav_msgs/LocalMap`."""

from __future__ import annotations

import math

import numpy as np
from tanav_msgs import msg

from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_core.mapping.local_map import LocalMap
from tanav_core.messages import ODOM, Message, like


def write_local_map(local_map: LocalMap, pose: Pose) -> Message:
    """The surroundings of a robot at `pose`."""
    message = msg.LocalMap(origin=local_map.origin, resolution=local_map.resolution)
    messages.fill_pose(message.pose, pose)
    message.unseen = like(message.unseen, local_map.unseen)
    message.obstacles = like(message.obstacles, local_map.obstacles)
    message.movers = like(message.movers, local_map.movers)
    return messages.fill_header(message, local_map.stamp, ODOM)


def read_local_map(message: Message) -> LocalMap:
    """The surroundings, without the robot's pose."""
    side = math.isqrt(len(message.unseen))
    return LocalMap(
        messages.read_stamp(message),
        (float(message.origin[0]), float(message.origin[1])),
        message.resolution,
        np.asarray(message.unseen).reshape(side, side),
        np.asarray(message.obstacles).reshape(-1, 3),
        np.asarray(message.movers).reshape(-1, 4),
    )
