"""One pass over a bag that keeps the numbers of every topic that a drive may be built from."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

import numpy as np
from rosbags.serde import SerdeError

from tanav_core import images, messages
from tanav_core.bags import cdr
from tanav_core.bags.reader import Bag
from tanav_core.bags.storage import Record
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats, Pose, wrap
from tanav_core.messages import MAP, Message
from tanav_core.sensors import Scan
from tanav_core.transforms import TransformTree, frame_name

Rows = list[tuple[float, ...]]

_SCAN_PERIOD = 0.15
_SCAN_MOTION = 0.12
"""Metres plus radians after which a scan is kept however soon it comes."""
_LONGEST_SWEEP = 0.5
_MOST_BEAMS = 540
_GLIMPSE_PERIOD = 0.95
_GLIMPSE_SIZE = 32, 6
_UNMOUNTED = np.eye(4)


@dataclass
class CameraStream:
    """A colour camera's topic. Rows are a stamp and the message's place on the topic."""

    frame: str
    width: int
    height: int
    rows: Rows = field(default_factory=list)


@dataclass
class OdometryStream:
    """An odometry topic. Rows are stamp, x, y, yaw and the time of arrival."""

    frame: str
    base: str
    rows: Rows = field(default_factory=list)


@dataclass
class LaserStream:
    """A laser's topic: all its `stamps`, and `scans` thinned in time and beams, with no mount."""

    frame: str
    sweep_time: float
    scans: list[Scan] = field(default_factory=list)
    stamps: list[float] = field(default_factory=list)
    motion: float = 0.0


class Streams:
    """What a robot itself could know. The simulator's `sim/` topics are never deserialised.

    Rows of `commands` are the time of arrival, vx, vy, omega and the stamp, or zero if there is
    none. `localisation` holds rows of stamp, x, y and yaw in the map, by topic and child frame.
    `glimpses` holds a tiny picture a second from each panoramic camera, by stamp, and `depths` the
    stamps of each depth camera.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lasers: dict[str, LaserStream] = {}
        self.depths: defaultdict[str, list[float]] = defaultdict(list)
        self.glimpses: dict[str, dict[float, Bytes]] = {}
        self.cameras: dict[str, CameraStream] = {}
        self.camera_infos: dict[str, Message] = {}
        self.odometry: dict[str, OdometryStream] = {}
        self.commands: defaultdict[str, Rows] = defaultdict(list)
        self.localisation: defaultdict[str, dict[str, Rows]] = defaultdict(dict)
        self.mounts: defaultdict[str, TransformTree] = defaultdict(TransformTree)
        self.counts: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self.reasons: dict[str, str] = {}
        self._motion = 0.0
        bag = Bag(path)
        for record in bag.records():
            if "/sim/" not in f"/{record.topic}":
                self._try(record)
        self.notes = bag.findings.notes + [
            f"{count} messages on {topic} were dropped: {self.reasons[topic]}"
            for topic, count in self.dropped.items()
        ]

    def fixed(self, sensor: str, target: str, source: str) -> Floats | None:
        """The 4x4 static pose of `source` in `target`, on the robot that has the topic `sensor`."""
        topic = nearest(self.mounts, sensor, "tf_static")
        return self.mounts[topic].lookup(target, source) if topic else None

    def _try(self, record: Record) -> None:
        try:
            self._take(record)
        except (InputError, SerdeError) as error:
            self.dropped[record.topic] += 1
            self.reasons.setdefault(record.topic, str(error))
        self.counts[record.topic] += 1

    def _take(self, record: Record) -> None:
        topic, type_name, stamp_ns, data = record
        if type_name in (cdr.IMAGE, cdr.COMPRESSED_IMAGE):
            self._take_picture(topic, cdr.deserialise(data, type_name))
        elif type_name == cdr.SCAN:
            self._take_scan(topic, cdr.deserialise(data, type_name))
        elif type_name == cdr.CAMERA_INFO and topic not in self.camera_infos:
            self.camera_infos[topic] = cdr.deserialise(data, type_name)
        elif type_name == cdr.ODOMETRY and "ground_truth" not in topic:
            self._take_odometry(topic, stamp_ns / 1e9, cdr.deserialise(data, type_name))
        elif type_name in (cdr.TWIST, cdr.TWIST_STAMPED) and "cmd_vel" in topic:
            command = cdr.deserialise(data, type_name)
            stamp = messages.read_stamp(command) if type_name == cdr.TWIST_STAMPED else 0.0
            self.commands[topic].append((stamp_ns / 1e9, *messages.read_twist(command), stamp))
        elif type_name == cdr.TRANSFORMS and topic.endswith("tf_static"):
            transforms = cdr.deserialise(data, type_name)
            messages.read_transforms(transforms, self.mounts[topic], static=True)
        elif type_name == cdr.TRANSFORMS and MAP.encode() in bytes(data):
            self._take_localisation(topic, cdr.deserialise(data, type_name))

    def _take_picture(self, topic: str, message: Message) -> None:
        raw = message.__msgtype__ == cdr.IMAGE
        if _is_depth(topic, message.encoding if raw else message.format):
            if raw and message.encoding in images.DEPTH_ENCODINGS:
                self.depths[topic].append(messages.read_stamp(message))
            return
        if raw or topic not in self.cameras or not images.is_whole_jpeg(bytes(message.data)):
            height, width, _ = messages.read_frame(message).image.shape
            self.cameras.setdefault(topic, CameraStream(message.header.frame_id, width, height))
        self.cameras[topic].rows.append((messages.read_stamp(message), self.counts[topic]))
        info = self.camera_infos.get(info_topic(topic))
        if info is not None and info.distortion_model == messages.PANORAMA_MODEL:
            self._take_glimpse(self.glimpses.setdefault(topic, {}), message)

    def _take_glimpse(self, glimpses: dict[float, Bytes], message: Message) -> None:
        stamp = messages.read_stamp(message)
        if stamp - next(reversed(glimpses), -np.inf) >= _GLIMPSE_PERIOD:
            with suppress(InputError):
                glimpses[stamp] = images.resize(messages.read_frame(message).image, *_GLIMPSE_SIZE)

    def _take_scan(self, topic: str, message: Message) -> None:
        scan = messages.read_usable_scan(message, _UNMOUNTED)
        sweep = abs(message.time_increment) * len(scan.ranges)
        sweep = sweep if sweep < _LONGEST_SWEEP else 0.0
        laser = self.lasers.setdefault(topic, LaserStream(message.header.frame_id, sweep))
        laser.stamps.append(scan.stamp)
        soon = laser.scans and abs(scan.stamp - laser.scans[-1].stamp) < _SCAN_PERIOD
        if soon and self._motion - laser.motion < _SCAN_MOTION:
            return
        stride = math.ceil(len(scan.ranges) / _MOST_BEAMS)
        ranges, increment = scan.ranges[::stride].copy(), scan.angle_increment * stride
        laser.scans.append(replace(scan, ranges=ranges, angle_increment=increment))
        laser.motion = self._motion

    def _take_odometry(self, topic: str, arrival: float, message: Message) -> None:
        if topic not in self.odometry:
            frame, base = frame_name(message.header.frame_id), frame_name(message.child_frame_id)
            self.odometry[topic] = OdometryStream(frame or messages.ODOM, base or messages.BASE)
        pose = messages.read_pose(message.pose.pose)
        rows = self.odometry[topic].rows
        last = Pose(*rows[-1][1:4]) if rows else pose
        step = last.distance(pose) + abs(wrap(pose.yaw - last.yaw))
        self._motion += step if math.isfinite(step) else 0.0
        rows.append((messages.read_stamp(message), *pose, arrival))

    def _take_localisation(self, topic: str, message: Message) -> None:
        for edge in message.transforms:
            if edge.header.frame_id.rpartition("/")[2] == MAP:
                rows = self.localisation[topic].setdefault(frame_name(edge.child_frame_id), [])
                rows.append((messages.read_stamp(edge), *messages.read_transform(edge)))


def nearest(topics: Iterable[str], sensor: str, name: str) -> str | None:
    """The topic that shares most of the sensor's namespace; of several, the one called `name`."""

    def merit(topic: str) -> tuple[int, bool, int]:
        parts = topic.split("/")
        pairs = zip(parts, sensor.split("/"), strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return shared, parts[-1] == name, -len(parts)

    return max(sorted(topics), key=merit, default=None)


def info_topic(pictures: str) -> str:
    """The topic of the calibration that belongs to a topic of pictures."""
    return f"{pictures.removesuffix('/compressed').rpartition('/')[0]}/camera_info"


def _is_depth(topic: str, encoding: str) -> bool:
    """Some drivers publish millimetres as `mono16`, which only the topic's name gives away."""
    if encoding.startswith("mono16"):
        return "depth" in topic
    return encoding.startswith(tuple(images.DEPTH_ENCODINGS)) or "compressedDepth" in encoding
