"""A node's view of `tf`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

from tf2_msgs.msg import TFMessage

from tanav_core import messages
from tanav_core.geometry import Floats, Pose
from tanav_core.messages import BASE, MAP, ODOM, Message
from tanav_core.transforms import TransformTree
from tanav_nodes.support import qos
from tanav_nodes.support.node import StackNode

BACKLOG = 10
"""Readings of one sensor that may wait for `tf` to catch up."""


class Frames:
    """Where the base and its sensors are. `changed` is called when more is known."""

    def __init__(
        self,
        node: StackNode,
        changed: Callable[[], None] = lambda: None,
        *,
        moving: bool = True,
        watch: Callable[[Message], None] = lambda message: None,
    ) -> None:
        """Without `moving` only fixed mounts are followed, which is far cheaper.

        `watch` is shown each message first.
        """
        self._tree = TransformTree()
        self._changed, self._watch = changed, watch
        node.listen(TFMessage, "tf_static", lambda tf: self._take(tf, static=True), qos.LATCHED)
        if moving:
            node.listen(TFMessage, "tf", lambda tf: self._take(tf, static=False), qos.EVERY_READING)

    def mount(self, reading: Message) -> Floats | None:
        """The 4x4 pose in `base_link` of the sensor that took `reading`, if it is known."""
        return self._tree.lookup(BASE, reading.header.frame_id, messages.read_stamp(reading))

    def pose(self, reading: Message) -> Pose | None:
        """The base's pose in `odom` when `reading` was taken, if it is known."""
        return _planar(self._tree.lookup(ODOM, BASE, messages.read_stamp(reading)))

    def odom_in_map(self, since: float) -> Pose | None:
        """The newest pose of `odom` in `map`, unless it is from before `since`."""
        fresh = self._tree.newest_stamp(ODOM) >= since
        return _planar(self._tree.lookup(MAP, ODOM)) if fresh else None

    def take_newest(self, waiting: deque[Message]) -> tuple[Message, Pose, Floats] | None:
        """The newest reading whose pose and mount are known. It and older ones leave `waiting`."""
        for index in reversed(range(len(waiting))):
            reading = waiting[index]
            if (pose := self.pose(reading)) and (mount := self.mount(reading)) is not None:
                for _ in range(index + 1):
                    waiting.popleft()
                return reading, pose, mount
        return None

    def _take(self, message: Message, *, static: bool) -> None:
        self._watch(message)
        messages.read_transforms(message, self._tree, static=static)
        self._changed()


def _planar(matrix: Floats | None) -> Pose | None:
    if matrix is None:
        return None
    x, y = matrix[:2, 3].tolist()
    return Pose(x, y, math.atan2(matrix[1, 0], matrix[0, 0]))
