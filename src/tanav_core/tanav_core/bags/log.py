"""What mapping needs of a bag: odometry, scans, and whatever else helps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tanav_core import messages
from tanav_core.bags import cdr, timeline
from tanav_core.bags.depth import DepthTopic, spaced
from tanav_core.bags.streams import OdometryStream, Streams, info_topic, nearest
from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats, Pose, compose
from tanav_core.sensors import Scan
from tanav_core.transforms import quaternion_yaw, to_quaternion

LONGEST_ODOMETRY_GAP = 1.0
LONGEST_LOCALISER_GAP = 10.0


@dataclass(frozen=True)
class Log:
    """`odometry` and `corrections`, a localiser's `map` to `odom`, are rows of stamp, x, y and yaw.

    `scans` are some five a second, in order of time, of those at `scan_stamps`. Each took
    `sweep_time` seconds, or zero if that is not known. `glimpses` are tiny panoramas by stamp.
    `notes` are sentences on what was lost, dropped or assumed.
    """

    path: Path
    odometry: Floats
    corrections: Floats | None
    scans: list[Scan]
    scan_stamps: Floats
    sweep_time: float
    glimpses: dict[float, Bytes]
    depth: DepthTopic | None
    notes: tuple[str, ...]

    @property
    def seconds(self) -> float:
        """How long the drive lasted."""
        return float(self.odometry[-1, 0] - self.odometry[0, 0])

    @property
    def has_own_frame(self) -> bool:
        """Whether the localiser starts with `map` on `odom`, as one does that makes a new map."""
        return self.corrections is not None and bool(np.abs(self.corrections[0, 1:]).max() < 1e-3)

    def localised(self, stamps: Floats) -> Floats:
        """The localiser's (x, y, yaw) of the base at each stamp; NaN where it gives none."""
        if self.corrections is None:
            return np.full((len(stamps), 3), np.nan)
        drift = timeline.interpolate(stamps, self.corrections)
        drift[~timeline.covered(stamps, self.corrections, LONGEST_LOCALISER_GAP)] = np.nan
        return compose(drift, self.wheeled(stamps))

    def wheeled(self, stamps: Floats) -> Floats:
        """Odometry's (x, y, yaw) of the base at each stamp; NaN where it was silent."""
        poses = timeline.interpolate(stamps, self.odometry)
        poses[~timeline.covered(stamps, self.odometry, LONGEST_ODOMETRY_GAP)] = np.nan
        return poses


def read_log(path: Path) -> Log:
    """In one pass. The robot is the one whose laser has the most scans, if there are several."""
    streams = Streams(path)
    lasers = sorted(streams.lasers)
    busiest = max(lasers, key=lambda topic: len(streams.lasers[topic].scans), default="/scan")
    return log_of(streams, busiest)


def log_of(streams: Streams, sensor: str) -> Log:
    """The log of the robot that has the topic `sensor`."""
    notes = list(streams.notes)
    topic = wheels_topic(streams, sensor)
    wheels = streams.odometry[topic]
    odometry = timeline.ordered(wheels.rows, topic, notes)
    if not len(odometry):
        raise InputError(f"The bag {streams.path} has no odometry: {topic} holds no finite pose.")
    corrections = _map_to_odom(streams, sensor, wheels, odometry, notes)
    scans, stamps, sweep_time = _scans(streams, sensor, wheels.base, notes)
    panorama = nearest(streams.glimpses, sensor, "image_raw")
    glimpses = streams.glimpses[panorama] if panorama else {}
    depth = _depth(streams, sensor, wheels.base, notes)
    return Log(
        streams.path,
        odometry,
        corrections,
        scans,
        stamps,
        sweep_time,
        glimpses,
        depth,
        tuple(notes),
    )


def wheels_topic(streams: Streams, sensor: str) -> str:
    """The odometry of the robot that has the topic `sensor`."""
    topic = nearest(streams.odometry, sensor, "odom")
    if topic is None:
        raise InputError(f"The bag {streams.path} has no odometry: no topic holds {cdr.ODOMETRY}.")
    return topic


def _map_to_odom(
    streams: Streams, sensor: str, wheels: OdometryStream, track: Floats, notes: list[str]
) -> Floats | None:
    topics = [topic for topic, frames in streams.localisation.items() if wheels.frame in frames]
    if topic := nearest(topics, sensor, "tf"):
        rows = timeline.ordered(streams.localisation[topic][wheels.frame], topic, notes)
        return rows if len(rows) else None
    fixed = streams.fixed(sensor, messages.MAP, wheels.frame)
    if fixed is None:
        return None
    pose = Pose(fixed[0, 3], fixed[1, 3], quaternion_yaw(to_quaternion(fixed)))
    return np.column_stack([track[:, 0], np.tile(pose, (len(track), 1))])


def _scans(
    streams: Streams, sensor: str, base: str, notes: list[str]
) -> tuple[list[Scan], Floats, float]:
    topic = nearest(streams.lasers, sensor, "scan")
    if topic is None:
        return [], np.empty(0), 0.0
    laser = streams.lasers[topic]
    mount = streams.fixed(topic, base, laser.frame)
    if mount is None:
        notes.append(unplaced(laser.frame))
        mount = np.eye(4)
    rows = [(scan.stamp, index) for index, scan in enumerate(laser.scans)]
    order = timeline.ordered(rows, topic, notes)[:, 1].astype(int)
    stamps = np.unique(timeline.ordered(np.c_[laser.stamps], topic, []))
    return [replace(laser.scans[index], mount=mount) for index in order], stamps, laser.sweep_time


def _depth(streams: Streams, sensor: str, base: str, notes: list[str]) -> DepthTopic | None:
    topic = nearest(streams.depths, sensor, "image_raw")
    if topic is None:
        return None
    info = info_topic(topic)
    if info not in streams.camera_infos:
        notes.append(f"There is no {info}, so {topic} is not used.")
        return None
    tf = (nearest(streams.mounts, topic, "tf_static") or "/tf").removesuffix("_static")
    stamps = spaced(timeline.ordered(np.c_[streams.depths[topic]], topic, notes)[:, 0])
    return DepthTopic(streams.path, topic, streams.camera_infos[info], tf, base, stamps)


def unplaced(frame: str) -> str:
    """The note on a sensor whose mount is not in the bag."""
    return f"tf_static does not place the frame {frame!r}, so it is taken as the base's."
