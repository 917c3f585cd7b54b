"""Pictures from a camera, whether it sends them raw or compressed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rclpy.qos import QoSProfile
from sensor_msgs.msg import CompressedImage, Image

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.messages import Message
from tanav_core.sensors import Frame
from tanav_nodes.support import qos
from tanav_nodes.support.node import SILENCE, StackNode

RAW = "camera/image_raw"


class Pictures:
    """Gives `take` each good frame with its message. Of two live topics it keeps to the first."""

    def __init__(
        self,
        node: StackNode,
        take: Callable[[Frame, Message], None],
        profile: QoSProfile = qos.SENSOR,
    ) -> None:
        self._node = node
        self._take = take
        self._source, self._taken = "", 0.0
        self._refusal = ""
        # ROS remaps whole names, so the compressed topic is made to follow the raw one.
        raw = node.resolve_topic_name(RAW)
        self._topics = {raw: Image, f"{raw}/compressed": CompressedImage}
        for topic, kind in self._topics.items():
            node.listen(kind, topic, partial(self._on_picture, topic), profile)

    def problem(self) -> str | None:
        """Why no frames are coming, if none are."""
        if all(map(self._node.is_silent, self._topics)):
            reasons = (self._node.explain_silence(*topic) for topic in self._topics.items())
            return f"The camera is silent: {', and '.join(reasons)}."
        if self._refusal and not self._is_live():
            return f"The camera's frames cannot be used. {self._refusal}"
        return None

    def _is_live(self) -> bool:
        return bool(self._source) and abs(self._node.now() - self._taken) < SILENCE / 2

    def _on_picture(self, topic: str, message: Message) -> None:
        if topic != self._source and self._is_live():
            return
        try:
            frame = messages.read_frame(message)
        except InputError as error:
            self._refusal = self._refusal or str(error)
            raise
        self._source, self._taken, self._refusal = topic, self._node.now(), ""
        self._take(frame, message)
