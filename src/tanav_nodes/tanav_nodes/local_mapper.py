"""Keeps the rolling grid round the robot."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from functools import partial

from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tanav_msgs.msg import LocalMap

from tanav_core import messages
from tanav_core.errors import InputError
from tanav_core.geometry import Floats, Pose
from tanav_core.mapping.local_mapper import LocalMapper, MapperSettings
from tanav_core.messages import Message
from tanav_core.robot import Robot
from tanav_description import load_robot
from tanav_nodes.convert.local_maps import write_local_map
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.frames import BACKLOG, Frames
from tanav_nodes.support.node import Health, StackNode, fault
from tanav_nodes.support.parameters import RobotParameters, declare
from tanav_nodes.support.running import run_node

SCAN, DEPTH, DEPTH_INFO = "scan", "depth/image_raw", "depth/camera_info"
_SENSORS = {SCAN: ("laser", LaserScan), DEPTH: ("depth camera", Image)}


class Parameters(MapperSettings, RobotParameters):
    """The parameters of `local_mapper`."""


class LocalMapperNode(StackNode):
    """`scan`, `depth/image_raw`, `tf` -> `local_map`, whenever every sensor has been heard anew."""

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__("local_mapper", arguments)
        parameters = declare(self, Parameters)
        robot = load_robot(parameters.robot)
        _rehearse(robot)
        self._mapper = LocalMapper(robot, parameters)
        self._waiting: dict[str, deque[Message]] = {
            topic: deque(maxlen=BACKLOG) for topic in ((SCAN, DEPTH) if robot.depth else (SCAN,))
        }
        self._refusals: dict[str, str] = {}
        self._fresh: set[str] = set()
        self._info: Message | None = None
        self._pose = Pose()
        self._maps = self.create_publisher(LocalMap, "local_map", qos.NEWEST)
        self._frames = Frames(self, self._catch_up)
        for topic in self._waiting:
            self.listen(_SENSORS[topic][1], topic, partial(self._on_reading, topic))
        self.listen(CameraInfo, DEPTH_INFO, self._on_info)

    def health(self) -> Health:
        """A fault that names the sensor which cannot be used."""
        for topic, waiting in self._waiting.items():
            sensor, kind = _SENSORS[topic]
            if self.is_silent(topic):
                return fault(f"The {sensor} is silent: {self.explain_silence(topic, kind)}.")
            if len(waiting) == BACKLOG:
                return fault(f"The {sensor} cannot be used: {self._obstacle(waiting[-1])}.")
            if topic in self._refusals:
                return fault(f"The {sensor} cannot be used. {self._refusals[topic]}")
        return Health()

    def _obstacle(self, reading: Message) -> str:
        """What keeps `reading` waiting."""
        if self._frames.pose(reading) is None:
            return "odometry is silent on tf, or its stamps are on another clock"
        if self._frames.mount(reading) is None:
            return f"tf does not join its frame {reading.header.frame_id!r} to {messages.BASE}"
        return self.explain_silence(DEPTH_INFO, CameraInfo)

    def _on_info(self, info: Message) -> None:
        self._info = info

    def _on_reading(self, topic: str, reading: Message) -> None:
        self._waiting[topic].append(reading)
        self._catch_up()

    def _catch_up(self) -> None:
        for topic, waiting in self._waiting.items():
            if topic == DEPTH and self._info is None:
                continue
            if placed := self._frames.take_newest(waiting):
                self._add(topic, *placed)
        if len(self._fresh) == len(self._waiting):
            self._fresh.clear()
            local_map = self._mapper.snapshot()
            if math.isfinite(local_map.stamp):
                self._maps.publish(write_local_map(local_map, self._pose))

    def _add(self, topic: str, reading: Message, pose: Pose, mount: Floats) -> None:
        try:
            if topic == SCAN:
                self._mapper.add_scan(messages.read_usable_scan(reading, mount), pose)
            else:
                self._mapper.add_depth(messages.read_depth(reading, self._info, mount), pose)
        except InputError as error:
            self._refusals.setdefault(topic, str(error))
        else:
            self._refusals.pop(topic, None)
            self._fresh.add(topic)
            self._pose = pose


def _rehearse(robot: Robot) -> None:
    mapper = LocalMapper(robot)
    mapper.add_scan(rehearsal.scan(), Pose())
    if robot.depth:
        mapper.add_depth(rehearsal.depth(robot.depth), Pose())
    mapper.snapshot()


def main() -> None:
    """Run the node."""
    run_node(LocalMapperNode)


if __name__ == "__main__":
    main()
