"""Says where the robot is in its map, unless another localiser does."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import Image, LaserScan
from tf2_msgs.msg import TFMessage

from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_core.localisation.home import KnownHome, NoMapError, load_home
from tanav_core.localisation.localiser import Certainty, Localiser
from tanav_core.messages import MAP, ODOM, Message
from tanav_core.scoring.scorer import DECISION_PERIOD
from tanav_core.transforms import frame_name
from tanav_description import load_robot
from tanav_nodes.convert.maps import write_map
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.frames import BACKLOG, Frames
from tanav_nodes.support.node import Health, StackNode, warning
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

LISTENING = 1.0
"""Seconds, of real time and of scans, for which it first listens for another localiser."""
FORGOTTEN = 10.0
"""Seconds after which another localiser that has fallen silent counts as gone."""
POSTDATING = 0.3
"""Seconds by which the transform is stamped ahead, as AMCL's is, so that newer readings find it."""


class Parameters(RobotParameters):
    """The parameters of `localizer`."""

    model: str = ""
    """The model whose map and place estimate are used."""
    map: str = ""
    """A map YAML, or the folder that `tanav map` made, to use instead, by scan alone."""


class LocalizerNode(StackNode):
    """`scan`, `view`, `tf` -> `map`, and `map` to `odom` on `tf`."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("localizer", arguments)
        parameters = declare(self, Parameters)
        self._idle = "There is no model or map to localise in."
        if path := parameters.map or parameters.model:
            try:
                self._start(load_home(Path(path), load_robot(parameters.robot)))
                self._idle = ""
            except NoMapError as error:
                self._idle = str(error)

    def health(self) -> Health:
        """Why it is off, or a warning unless the pose is known."""
        if off := self._idle or self._rival():
            return Health(message=off)
        if not self._is_ready():
            return Health()
        certainty = self._localiser.certainty
        return (
            Health(message=certainty.value)
            if certainty is Certainty.KNOWN
            else warning(certainty.value)
        )

    def _start(self, home: KnownHome) -> None:
        rehearsing = Localiser(home.field)
        rehearsing.update(rehearsal.scan(), Pose())
        self._home, self._localiser = home, Localiser(home.field)
        self._first_scan: tuple[float, float] | None = None
        self._rival_heard = self._sighted = -math.inf
        self._scans: deque[Message] = deque(maxlen=BACKLOG)
        self._views: deque[Message] = deque(maxlen=BACKLOG)
        self._sent: deque[Message] = deque(maxlen=qos.EVERY_READING.depth)
        self._map: Any = None
        self._tf = self.create_publisher(TFMessage, "tf", qos.RECENT)
        self._frames = Frames(self, self._catch_up, watch=self._on_transforms)
        self.listen(LaserScan, "scan", self._on_scan)
        if home.recogniser:
            self.listen(Image, "view", self._views.append, qos.NEWEST)

    def _on_transforms(self, message: Message) -> None:
        for edge in message.transforms:
            if frame_name(edge.child_frame_id) == ODOM and edge not in self._sent:
                self._rival_heard = self.now()

    def _rival(self) -> str | None:
        topic = self.resolve_topic_name("map")
        if abs(self.now() - self._rival_heard) < FORGOTTEN:
            return "Off, since another node publishes the pose of odom."
        if self.count_publishers(topic) > (self._map is not None):
            return f"Off, since another node publishes {topic}."
        return None

    def _is_ready(self) -> bool:
        if self._first_scan is None:
            return False
        real, stamp = self._first_scan
        return min(time.monotonic() - real, abs(self.now() - stamp)) > LISTENING

    def _on_scan(self, scan: Message) -> None:
        self._first_scan = self._first_scan or (time.monotonic(), self.now())
        self._scans.append(scan)
        self._catch_up()

    def _catch_up(self) -> None:
        if not (placed := self._frames.take_newest(self._scans)):
            return
        if self._rival():
            self._withdraw_map()
            return
        reading, odometry, mount = placed
        scan = messages.read_usable_scan(reading, mount)
        self._look()
        self._localiser.update(scan, odometry)
        if self._is_ready():
            self._publish(scan.stamp)

    def _look(self) -> None:
        if self._home.recogniser and abs(self.now() - self._sighted) >= DECISION_PERIOD:
            for view in reversed(self._views):
                if odometry := self._frames.pose(view):
                    frame = messages.read_frame(view)
                    sighting = self._home.recogniser.recognise(frame.image)
                    self._localiser.sight(frame.stamp, *sighting, odometry)
                    self._sighted = self.now()
                    break

    def _publish(self, stamp: float) -> None:
        if self._map is None:
            self._map = self.create_publisher(OccupancyGrid, "map", qos.LATCHED_NEWEST)
            self._map.publish(write_map(self._home.map, stamp))
        if odom := self._localiser.odom:
            edge = messages.fill_transform(TransformStamped(), stamp + POSTDATING, MAP, ODOM, odom)
            self._sent.append(edge)
            self._tf.publish(TFMessage(transforms=[edge]))

    def _withdraw_map(self) -> None:
        if self._map is not None:
            self.destroy_publisher(self._map)
            self._map = None


def main() -> None:
    """Run the node."""
    run_node(LocalizerNode)


if __name__ == "__main__":
    main()
