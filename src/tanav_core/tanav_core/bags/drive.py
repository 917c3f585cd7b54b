"""A recorded drive, lined up on its camera frames, for training."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tanav_core import images, messages
from tanav_core.bags import cdr, timeline
from tanav_core.bags.reader import Bag
from tanav_core.bags.streams import OdometryStream, Streams
from tanav_core.errors import InputError
from tanav_core.geometry import OPTICAL, Bytes, Floats, Ints, Pose
from tanav_core.robot import Camera, Mount
from tanav_core.transforms import quaternion_yaw, roll_pitch_yaw, to_quaternion

ASSUMED_FOV = 1.047
"""Radians across a camera that comes with no calibration."""

_LONGEST_ODOMETRY_GAP = 1.0
_LONGEST_LOCALISER_GAP = 10.0
_CAMERA_SILENCE = 5.0


@dataclass(frozen=True)
class Drive:
    """One row for each camera frame, in order of time.

    `poses` and `odometry` are the base's (x, y, yaw) in the map and odometry frames; `poses` is
    None if nothing localised the robot. `commands` is the (vx, vy, omega) in force. `ordinals` are
    the frames' places on `topic`. `notes` are sentences on what was lost, dropped or assumed.
    """

    path: Path
    topic: str
    camera: Camera
    stamps: Floats
    poses: Floats | None
    odometry: Floats
    commands: Floats
    ordinals: Ints
    notes: tuple[str, ...]

    def pictures(self, indices: ArrayLike, width: int, height: int) -> Bytes:
        """(m, height, width, 3) RGB of the frames at `indices`, in one more pass over the bag."""
        ordinals = self.ordinals[np.asarray(indices, np.intp)].tolist()
        pictures = np.empty((len(ordinals), height, width, 3), np.uint8)
        wanted = defaultdict(list)
        for row, ordinal in enumerate(ordinals):
            wanted[ordinal].append(row)
        frames = (record for record in Bag(self.path).records() if record.topic == self.topic)
        for ordinal, record in enumerate(takewhile(lambda _: wanted, frames)):
            if ordinal in wanted:
                try:
                    frame = messages.read_frame(cdr.deserialise(record.data, record.type_name))
                except InputError as error:
                    raise InputError(f"Frame {ordinal} of the bag {self.path}: {error}") from error
                pictures[wanted.pop(ordinal)] = images.resize(frame.image, width, height)
        if wanted:
            raise InputError(f"The bag {self.path} changed while it was being read.")
        return pictures


def read_drive(path: Path) -> Drive:
    """Everything but the pictures. Frames at whose stamp the pose is not known are left out."""
    bag = Bag(path)
    streams = Streams(bag.records())
    notes = bag.findings.notes + [
        f"{count} messages on {topic} were dropped: {streams.reasons[topic]}"
        for topic, count in streams.dropped.items()
    ]
    topic = _camera_topic(path, streams, notes)
    odometry_topic = _nearest(streams.odometry, topic, "odom")
    if odometry_topic is None:
        raise InputError(f"The bag {path} has no odometry: no topic holds {cdr.ODOMETRY}.")
    wheels = streams.odometry[odometry_topic]
    frames = timeline.ordered(streams.cameras[topic].rows, topic, notes)
    track = timeline.ordered(wheels.rows, odometry_topic, notes)
    corrections = _map_to_odom(streams, topic, wheels, track, notes)

    known = timeline.covered(frames[:, 0], track, _LONGEST_ODOMETRY_GAP)
    if corrections is not None:
        known &= timeline.covered(frames[:, 0], corrections, _LONGEST_LOCALISER_GAP)
    if not known.any():
        raise InputError(f"The bag {path} has no pose for the stamp of any frame on {topic}.")
    if not known.all():
        notes.append(f"{np.sum(~known)} frames were dropped because the pose is not known then.")
    stamps, ordinals = frames[known].T
    _note_silence(topic, frames[:, 0], track[:, 0], notes)
    odometry = timeline.interpolate(stamps, track)
    poses = None
    if corrections is not None:
        pairs = zip(timeline.interpolate(stamps, corrections), odometry, strict=True)
        poses = np.array([Pose(*outer).compose(Pose(*inner)) for outer, inner in pairs])
    camera = _camera(streams, topic, wheels.base, notes)
    commands = _commands(streams, topic, stamps, track, notes)
    return Drive(
        path, topic, camera, stamps, poses, odometry, commands, ordinals.astype(int), tuple(notes)
    )


def _camera_topic(path: Path, streams: Streams, notes: list[str]) -> str:
    def merit(topic: str) -> tuple[bool, bool, int]:
        standard = f"/{topic}".removesuffix("/compressed").endswith("/camera/image_raw")
        return standard, "depth" not in topic, len(streams.cameras[topic].rows)

    if not streams.cameras:
        for topic, reason in streams.reasons.items():
            raise InputError(f"The bag {path} has no usable camera; on {topic}: {reason}")
        raise InputError(f"The bag {path} has no camera: no topic holds colour pictures.")
    topic = max(sorted(streams.cameras), key=merit)
    if len(streams.cameras) > 1:
        notes.append(f"Of the cameras {', '.join(sorted(streams.cameras))}, {topic} is used.")
    return topic


def _note_silence(topic: str, frames: Floats, odometry: Floats, notes: list[str]) -> None:
    edges = np.concatenate([odometry[:1], frames, odometry[-1:]])
    gaps = np.diff(edges)
    if gaps.max() > _CAMERA_SILENCE:
        start = edges[gaps.argmax()] - odometry[0]
        notes.append(f"{topic} was silent for {gaps.max():.0f} s from {start:.0f} s on.")


def _nearest(topics: Iterable[str], camera: str, name: str) -> str | None:
    """The topic that shares most of the camera's namespace; of several, the one called `name`."""

    def merit(topic: str) -> tuple[int, bool, int]:
        parts = topic.split("/")
        pairs = zip(parts, camera.split("/"), strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        return shared, parts[-1] == name, -len(parts)

    return max(sorted(topics), key=merit, default=None)


def _fixed(streams: Streams, camera: str, target: str, source: str) -> Floats | None:
    topic = _nearest(streams.mounts, camera, "tf_static")
    return streams.mounts[topic].lookup(target, source) if topic else None


def _map_to_odom(
    streams: Streams, camera: str, wheels: OdometryStream, track: Floats, notes: list[str]
) -> Floats | None:
    """Rows of stamp, x, y and yaw of the odometry frame in the map."""
    topics = [topic for topic, frames in streams.localisation.items() if wheels.frame in frames]
    if topic := _nearest(topics, camera, "tf"):
        return timeline.ordered(streams.localisation[topic][wheels.frame], topic, notes)
    fixed = _fixed(streams, camera, messages.MAP, wheels.frame)
    if fixed is None:
        return None
    pose = fixed[0, 3], fixed[1, 3], quaternion_yaw(to_quaternion(fixed))
    return np.column_stack([track[:, 0], np.tile(pose, (len(track), 1))])


def _commands(
    streams: Streams, camera: str, stamps: Floats, track: Floats, notes: list[str]
) -> Floats:
    topic = _nearest(streams.commands, camera, "cmd_vel")
    if topic is None:
        notes.append("There is no cmd_vel, so every command reads as zero.")
        return np.zeros((len(stamps), 3))
    rows = np.array(streams.commands[topic])
    arrivals, own_stamps = rows[:, 0], rows[:, 4]
    # Odometry has both times, which ties the recorder's clock to the robot's.
    offsets = np.interp(arrivals, track[:, 4], track[:, 0] - track[:, 4])
    rows[:, 0] = np.where(own_stamps > 0, own_stamps, arrivals + offsets)
    return timeline.in_force(stamps, timeline.ordered(rows[:, :4], topic, notes))


def _camera(streams: Streams, topic: str, base: str, notes: list[str]) -> Camera:
    stream = streams.cameras[topic]
    mount = _mount(_fixed(streams, topic, base, stream.frame), stream.frame, notes)
    namespace = topic.removesuffix("/compressed").rpartition("/")[0]
    info = streams.camera_infos.get(f"{namespace}/camera_info")
    problem = f"There is no {namespace}/camera_info"
    if info is not None:
        try:
            return messages.read_camera(info, stream.width, stream.height, mount)
        except InputError as error:
            problem = str(error).rstrip(".")
    notes.append(f"{problem}, so the camera is taken as a pinhole {ASSUMED_FOV} rad wide.")
    return Camera(
        lens="pinhole", mount=mount, width=stream.width, height=stream.height, fov=ASSUMED_FOV
    )


def _mount(pose: Floats | None, frame: str, notes: list[str]) -> Mount:
    if pose is None:
        notes.append(f"tf_static does not place the frame {frame!r}, so it is taken as the base's.")
        return Mount()
    if "optical" in frame:
        pose = pose @ OPTICAL.T
    x, y, z, roll, pitch, yaw = np.round([*pose[:3, 3], *roll_pitch_yaw(pose)], 9) + 0.0
    return Mount(x=x, y=y, z=z, roll=roll, pitch=pitch, yaw=yaw)
