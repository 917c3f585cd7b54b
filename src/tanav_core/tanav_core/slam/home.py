"""The result of mapping, and its files."""

from __future__ import annotations

import io
import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tanav_core.geometry import Floats, Ints
from tanav_core.maps import OccupancyMap, map_files
from tanav_core.slam.trajectory import Trajectory

GRAPH_VERSION = 1


@dataclass(frozen=True)
class PlaceGraph:
    """Keyframes, each with its bag's number, its stamp and its (x, y, yaw) in the map.

    Edges are pairs of keyframes. The robot drove along `steps`; `loops` join two visits that saw
    the same surfaces, and there may be furniture between them.
    """

    bags: Ints
    stamps: Floats
    poses: Floats
    steps: Ints
    loops: Ints

    def to_json(self) -> bytes:
        """The content of `graph.json`."""
        columns = self.bags.tolist(), self.stamps.round(6).tolist(), self.poses.round(4).tolist()
        keyframes = [{"bag": b, "stamp": s, "pose": p} for b, s, p in zip(*columns, strict=True)]
        edges = {"steps": self.steps.tolist(), "loops": self.loops.tolist()}
        fields = {"format_version": GRAPH_VERSION, "keyframes": keyframes, **edges}
        return json.dumps(fields).encode() + b"\n"


@dataclass(frozen=True)
class HomeMap:
    """`laser_map` is what the laser sees, and `map` also holds what a depth camera saw.

    They and `graph` are None if the bags have a localiser's poses but no scans. `notes` are
    sentences on what mapping left out or assumed; those on reading a bag are in its `Log`.
    """

    trajectories: list[Trajectory]
    map: OccupancyMap | None
    laser_map: OccupancyMap | None
    graph: PlaceGraph | None
    notes: tuple[str, ...]
    figures: dict[str, float]

    def poses(self, bag: int, stamps: ArrayLike) -> Floats:
        """The base's (x, y, yaw) in the map at each stamp of a bag; NaN where it is not known."""
        return self.trajectories[bag].at(np.asarray(stamps, np.float64))

    def files(self) -> dict[str, bytes]:
        """The content of each file, by name."""
        files = {"trajectory.tum": self._tum()}
        if self.map and self.laser_map and self.graph:
            files["graph.json"] = self.graph.to_json()
            files |= map_files(self.laser_map, "laser_map") | map_files(self.map, "map")
        return files

    def _tum(self) -> bytes:
        text = io.BytesIO()
        for bag, trajectory in enumerate(self.trajectories):
            log = trajectory.log
            stamps = log.scan_stamps if log.scans else log.odometry[:, 0]
            x, y, yaw = trajectory.at(stamps).T
            zero = np.zeros(len(stamps))
            rows = np.column_stack(
                [stamps, x, y, zero, zero, zero, np.sin(yaw / 2), np.cos(yaw / 2)]
            )
            header = f"bag {bag}: stamp x y z qx qy qz qw"
            np.savetxt(
                text, rows[np.isfinite(x)], "%.6f %.4f %.4f %d %d %d %.6f %.6f", header=header
            )
        return text.getvalue()
