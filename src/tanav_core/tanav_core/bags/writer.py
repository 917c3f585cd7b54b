"""Write a standard rosbag2 MCAP bag that survives the writer's death."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from tanav_core.bags.cdr import TYPES
from tanav_core.errors import InputError
from tanav_core.outputs import make_new_folder, write_file, writing

_FLUSH_NS = 500_000_000
_SYNC_SECONDS = 0.5
_LATCHED = ("tf_static", "map")


@dataclass
class _Channel:
    number: int
    metadata: dict[str, Any]
    count: int = 0


class BagWriter:
    """A new bag in the folder `path`, as Jazzy's `ros2 bag record` writes it.

    At most half a second of the recording is held in memory, and the file is synced to the disk as
    often. Leaving the `with` block in any way completes the bag.
    """

    def __init__(self, path: Path) -> None:
        make_new_folder(path)
        self._path = path
        self._name = f"{path.resolve().name}_0.mcap"
        with writing(path):
            self._file = (path / self._name).open("xb")
        self._mcap: Any = Writer(self._file)
        self._mcap.start(profile="ros2", library="tanav")
        self._schemas: dict[str, int] = {}
        self._channels: dict[tuple[str, str], _Channel] = {}
        self._span: tuple[int, int] | None = None
        self._flushed_ns = -_FLUSH_NS
        self._synced = time.monotonic()

    def __enter__(self) -> BagWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, topic: str, type_name: str, stamp_ns: int, data: bytes) -> None:
        """Record a CDR message of a standard type, such as `sensor_msgs/msg/LaserScan`.

        `topic` is the full name, and `stamp_ns` the time of arrival on the robot's clock.
        """
        with writing(self._path):
            channel = self._channels.get((topic, type_name)) or self._open(topic, type_name)
            self._mcap.add_message(channel.number, stamp_ns, data, stamp_ns)
            channel.count += 1
            first, last = self._span or (stamp_ns, stamp_ns)
            self._span = min(first, stamp_ns), max(last, stamp_ns)
            if abs(stamp_ns - self._flushed_ns) >= _FLUSH_NS:
                self._flushed_ns = stamp_ns
                self._mcap.flush()
                if time.monotonic() - self._synced >= _SYNC_SECONDS:
                    self._sync()

    def close(self) -> None:
        """Write the index and metadata.yaml."""
        if self._file.closed:
            return
        metadata = self._metadata()
        with writing(self._path), self._file:
            self._mcap.add_metadata("rosbag2", {"serialized_metadata": _dump(metadata)})
            self._mcap.finish()
            self._sync()
        text = _dump({"rosbag2_bagfile_information": metadata})
        write_file(self._path / "metadata.yaml", text.encode())

    def _sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())
        self._synced = time.monotonic()

    def _open(self, topic: str, type_name: str) -> _Channel:
        if type_name not in TYPES.types:
            raise InputError(f"Cannot record {topic}: {type_name} is not a standard message type.")
        if type_name not in self._schemas:
            definition, _ = TYPES.generate_msgdef(type_name, ros_version=2)
            self._schemas[type_name] = self._mcap.register_schema(
                type_name, "ros2msg", definition.encode()
            )
        profiles, digest = [_offered_qos(topic)], TYPES.hash_rihs01(type_name)
        number = self._mcap.register_channel(
            topic,
            "cdr",
            self._schemas[type_name],
            {"offered_qos_profiles": _dump(profiles), "topic_type_hash": digest},
        )
        metadata = {
            "name": topic,
            "type": type_name,
            "serialization_format": "cdr",
            "offered_qos_profiles": profiles,
            "type_description_hash": digest,
        }
        channel = self._channels[topic, type_name] = _Channel(number, metadata)
        return channel

    def _metadata(self) -> dict[str, Any]:
        first, last = self._span or (0, 0)

        def extent() -> dict[str, Any]:
            return {
                "duration": {"nanoseconds": last - first},
                "starting_time": {"nanoseconds_since_epoch": first},
                "message_count": sum(channel.count for channel in self._channels.values()),
            }

        return {
            "version": 9,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": [
                {"topic_metadata": channel.metadata, "message_count": channel.count}
                for channel in self._channels.values()
            ],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._name],
            "files": [{"path": self._name, **extent()}],
            "custom_data": None,
            "ros_distro": "jazzy",
        }


def _offered_qos(topic: str) -> dict[str, Any]:
    """How a player should publish `topic`; durations of zero mean no limit."""
    latched = topic.rpartition("/")[2] in _LATCHED
    return {
        "history": "keep_last",
        "depth": 10,
        "reliability": "reliable",
        "durability": "transient_local" if latched else "volatile",
        "deadline": {"sec": 0, "nsec": 0},
        "lifespan": {"sec": 0, "nsec": 0},
        "liveliness": "automatic",
        "liveliness_lease_duration": {"sec": 0, "nsec": 0},
        "avoid_ros_namespace_conventions": False,
    }


def _dump(fields: object) -> str:
    return yaml.safe_dump(fields, sort_keys=False)
