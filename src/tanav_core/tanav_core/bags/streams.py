"""One pass over a bag that keeps the numbers of every topic that a drive may be built from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rosbags.serde import SerdeError

from tanav_core import images, messages
from tanav_core.bags import cdr
from tanav_core.bags.storage import Record
from tanav_core.errors import InputError
from tanav_core.messages import MAP, Message
from tanav_core.transforms import TransformTree, frame_name

Rows = list[tuple[float, ...]]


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


class Streams:
    """What a robot itself could know. The simulator's `sim/` topics are never deserialised.

    Rows of `commands` are the time of arrival, vx, vy, omega and the stamp, or zero if there is
    none. `localisation` holds rows of stamp, x, y and yaw in the map, by topic and child frame.
    """

    def __init__(self, records: Iterable[Record]) -> None:
        self.cameras: dict[str, CameraStream] = {}
        self.camera_infos: dict[str, Message] = {}
        self.odometry: dict[str, OdometryStream] = {}
        self.commands: defaultdict[str, Rows] = defaultdict(list)
        self.localisation: defaultdict[str, dict[str, Rows]] = defaultdict(dict)
        self.mounts: defaultdict[str, TransformTree] = defaultdict(TransformTree)
        self.counts: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()
        self.reasons: dict[str, str] = {}
        for record in records:
            if "/sim/" not in f"/{record.topic}":
                self._try(record)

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
            return
        if raw or topic not in self.cameras or not images.is_whole_jpeg(bytes(message.data)):
            height, width, _ = messages.read_frame(message).image.shape
            self.cameras.setdefault(topic, CameraStream(message.header.frame_id, width, height))
        self.cameras[topic].rows.append((messages.read_stamp(message), self.counts[topic]))

    def _take_odometry(self, topic: str, arrival: float, message: Message) -> None:
        if topic not in self.odometry:
            frame, base = frame_name(message.header.frame_id), frame_name(message.child_frame_id)
            self.odometry[topic] = OdometryStream(frame or messages.ODOM, base or messages.BASE)
        pose = messages.read_pose(message.pose.pose)
        self.odometry[topic].rows.append((messages.read_stamp(message), *pose, arrival))

    def _take_localisation(self, topic: str, message: Message) -> None:
        for edge in message.transforms:
            if edge.header.frame_id.rpartition("/")[2] == MAP:
                rows = self.localisation[topic].setdefault(frame_name(edge.child_frame_id), [])
                rows.append((messages.read_stamp(edge), *messages.read_transform(edge)))


def _is_depth(topic: str, encoding: str) -> bool:
    """Some drivers publish millimetres as `mono16`, which only the topic's name gives away."""
    if encoding.startswith("mono16"):
        return "depth" in topic
    return encoding.startswith(tuple(images.DEPTH_ENCODINGS)) or "compressedDepth" in encoding
