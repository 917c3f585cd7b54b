"""`nav_msgs/OccupancyGrid`."""

from __future__ import annotations

import numpy as np
from nav_msgs.msg import OccupancyGrid

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.maps import OccupancyMap
from tanav_core.messages import MAP, Message, like


def write_map(grid: OccupancyMap, stamp: float) -> Message:
    """The map in the `map` frame."""
    message = OccupancyGrid()
    message.info.height, message.info.width = grid.cells.shape
    message.info.resolution = grid.resolution
    messages.fill_pose(message.info.origin, grid.origin)
    message.data = like(message.data, grid.cells)
    return messages.fill_header(message, stamp, MAP)


def read_map(message: Message) -> OccupancyMap:
    """The map in an `OccupancyGrid`."""
    info, cells = message.info, np.asarray(message.data, np.int8)
    if not (info.resolution > 0 and 0 < len(cells) == info.height * info.width):
        raise InputError(
            f"It has {len(cells)} cells of {info.resolution} m for {info.width} by {info.height}."
        )
    origin = messages.read_pose(info.origin)
    return OccupancyMap(cells.reshape(info.height, info.width), info.resolution, origin)
