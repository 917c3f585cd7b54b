"""`nav_msgs/OccupancyGrid`."""

from __future__ import annotations

from nav_msgs.msg import OccupancyGrid

from tanav_core import messages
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
