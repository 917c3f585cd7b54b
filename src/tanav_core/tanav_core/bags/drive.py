"""A recorded drive, lined up on its camera frames, for training."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tanav_core import images, messages
from tanav_core.bags import cdr, timeline
from tanav_core.bags.log import Log, log_of, unplaced, wheels_topic
from tanav_core.bags.reader import Bag
from tanav_core.bags.streams import Streams, info_topic, nearest
from tanav_core.errors import InputError
from tanav_core.geometry import OPTICAL, Bytes, Floats, Ints
from tanav_core.robot import Camera, Mount
from tanav_core.transforms import roll_pitch_yaw

ASSUMED_FOV = 1.047
"""Radians across a camera that comes with no calibration."""

_CAMERA_SILENCE = 5.0


@dataclass(frozen=True)
class Drive:
    """One row for each camera frame, in order of time.

    `poses` and `odometry` are the base's (x, y, yaw) in the map and odometry frames; `poses` is
    None if nothing localised the robot. `commands` is the (vx, vy, omega) in force. `ordinals` are
    the frames' places on `topic`. `notes` are sentences on what was lost, dropped or assumed.
    `log` is what mapping needs of the same bag.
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
    log: Log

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
    streams, notes = Streams(path), list[str]()
    topic = _camera_topic(path, streams, notes)
    log = log_of(streams, topic)
    frames = timeline.ordered(streams.cameras[topic].rows, topic, notes)
    odometry = log.wheeled(frames[:, 0])
    poses = None if log.corrections is None else log.localised(frames[:, 0])
    known = np.isfinite((odometry if poses is None else poses)[:, 0])
    if not known.any():
        raise InputError(f"The bag {path} has no pose for the stamp of any frame on {topic}.")
    if not known.all():
        notes.append(f"{np.sum(~known)} frames were dropped because the pose is not known then.")
    stamps, ordinals = frames[known].T
    _note_silence(topic, frames[:, 0], log.odometry[:, 0], notes)
    camera = _camera(streams, topic, streams.odometry[wheels_topic(streams, topic)].base, notes)
    commands = _commands(streams, topic, stamps, log.odometry, notes)
    return Drive(
        path,
        topic,
        camera,
        stamps,
        None if poses is None else poses[known],
        odometry[known],
        commands,
        ordinals.astype(int),
        (*log.notes, *notes),
        log,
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


def _commands(
    streams: Streams, camera: str, stamps: Floats, track: Floats, notes: list[str]
) -> Floats:
    topic = nearest(streams.commands, camera, "cmd_vel")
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
    mount = _mount(streams.fixed(topic, base, stream.frame), stream.frame, notes)
    info = streams.camera_infos.get(info_topic(topic))
    problem = f"There is no {info_topic(topic)}"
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
        notes.append(unplaced(frame))
        return Mount()
    if "optical" in frame:
        pose = pose @ OPTICAL.T
    x, y, z, roll, pitch, yaw = np.round([*pose[:3, 3], *roll_pitch_yaw(pose)], 9) + 0.0
    return Mount(x=x, y=y, z=z, roll=roll, pitch=pitch, yaw=yaw)
