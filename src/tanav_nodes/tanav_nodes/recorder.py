"""Records a drive as a standard rosbag2 bag."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.qos import QoSProfile
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan
from tf2_msgs.msg import TFMessage

from tanav_core import messages
from tanav_core.bags import depth
from tanav_core.bags.writer import BagWriter
from tanav_core.errors import InputError
from tanav_core.messages import Message
from tanav_core.outputs import check_new_folder
from tanav_core.robot import Spec
from tanav_core.sensors import Frame
from tanav_nodes.support import qos
from tanav_nodes.support.node import Health, StackNode, type_of, warning
from tanav_nodes.support.parameters import declare
from tanav_nodes.support.pictures import RAW, Pictures
from tanav_nodes.support.running import run_node

_SENSORS = {"odom": Odometry, "scan": LaserScan}
_OTHERS = {"camera/camera_info": CameraInfo, "tf": TFMessage, "sim/ground_truth": Odometry}
_DEPTH, _DEPTH_INFO = "depth/image_raw", "depth/camera_info"
_COMMANDS = {kind.__name__: kind for kind in (Twist, TwistStamped)}


class Parameters(Spec):
    """The parameters of `recorder`."""

    bag: str = ""
    """The folder of the new bag."""


class RecorderNode(StackNode):
    """Sensors, `tf` and `cmd_vel`, which is what the guard let through -> a bag.

    The bag begins with the first message, and a failure to write ends the process. `counts` holds
    the messages written, by topic.
    """

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("recorder", arguments)
        folder = declare(self, Parameters).bag
        if not folder:
            raise InputError("The recorder needs the parameter bag: the folder of a new bag.")
        self._folder = Path(folder)
        check_new_folder(self._folder)
        self._bag: BagWriter | None = None
        self._unwritten: list[tuple[str, Any, bytes]] = []
        self._failure: InputError | None = None
        self.counts: Counter[str] = Counter()
        self._pictures = Pictures(self, self._on_frame, qos.EVERY_READING)
        for topic, kind in (_SENSORS | _OTHERS).items():
            self._record(topic, kind, qos.EVERY_READING)
        self._record("tf_static", TFMessage, qos.LATCHED)
        self._depth_stamp = -math.inf
        self._depth_problem = ""
        self._record(_DEPTH_INFO, CameraInfo, qos.EVERY_READING)
        self.listen(Image, _DEPTH, self._on_depth, qos.NEWEST)
        self._search = self.every(0.1, self._find_commands)

    def health(self) -> Health:
        """A warning for each thing that training will miss."""
        if self._failure:
            raise self._failure
        for topic, kind in _SENSORS.items():
            if self.is_silent(topic):
                return warning(f"The bag is incomplete: {self.explain_silence(topic, kind)}.")
        problem = self._pictures.problem() or self._depth_problem
        return warning(problem) if problem else Health()

    def close(self) -> None:
        """Complete the bag."""
        super().close()
        if self._bag:
            self._bag.close()

    def _find_commands(self) -> None:
        """Subscribe in whichever type the commands turn out to have."""
        for publisher in self.get_publishers_info_by_topic(self.resolve_topic_name("cmd_vel")):
            if kind := _COMMANDS.get(type_of(publisher)):
                self._record("cmd_vel", kind, qos.EVERY_READING)
                self._search.cancel()
                return

    def _record(self, topic: str, kind: Any, profile: QoSProfile) -> None:
        write = partial(self._write, self.resolve_topic_name(topic), kind)
        self.listen(kind, topic, write, profile, raw=True)

    def _on_frame(self, frame: Frame, message: Message) -> None:
        picture = message
        if not isinstance(message, CompressedImage):
            picture = messages.fill_compressed_image(CompressedImage(), frame)
            picture.header = message.header
        topic = f"{self.resolve_topic_name(RAW)}/compressed"
        self._write(topic, CompressedImage, serialize_message(picture))

    def _on_depth(self, message: Message) -> None:
        stamp = messages.read_stamp(message)
        if abs(stamp - self._depth_stamp) < depth.PERIOD:
            return
        self._depth_stamp, self._depth_problem = stamp, ""
        try:
            millimetres = depth.millimetres(messages.read_distances(message))
        except InputError as error:
            self._depth_problem = f"{_DEPTH} is not recorded: {error}"
            return
        small = messages.fill_millimetres(Image(header=message.header), millimetres)
        self._write(self.resolve_topic_name(_DEPTH), Image, serialize_message(small))

    def _write(self, topic: str, kind: Any, data: bytes) -> None:
        """Of what comes before the clock does, only the mounts are kept: they are not repeated."""
        now = self.get_clock().now().nanoseconds
        if now or topic.endswith("tf_static"):
            self._unwritten.append((topic, kind, data))
        try:
            while now and self._unwritten:
                topic, kind, data = self._unwritten.pop(0)
                package = kind.__module__.partition(".")[0]
                self._bag = self._bag or BagWriter(self._folder)
                self._bag.add(topic, f"{package}/msg/{kind.__name__}", now, data)
                self.counts[topic] += 1
        except InputError as error:
            self._failure = error


def main() -> None:
    """Run the node."""
    run_node(RecorderNode)


if __name__ == "__main__":
    main()
