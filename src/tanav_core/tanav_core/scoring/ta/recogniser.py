"""Where a panorama was taken, by the trained network under ONNX Runtime."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import onnxruntime

from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.images import resize
from tanav_core.robot import Mount

WIDTH, HEIGHT = 120, 32
"""The size at which the network sees a panorama."""
NEIGHBOURHOOD = 0.7
"""Metres round the likeliest place whose probability counts as one answer."""


class Sighting(NamedTuple):
    """The base's likeliest pose in the map, and the probability of thereabouts."""

    pose: Pose
    confidence: float


class Recogniser:
    """Runs on one thread. `places` are the (n, 2) positions of all classes but elsewhere.

    They are the camera's, whose pose on the base is `mount`.
    """

    def __init__(self, network: bytes, places: Floats, mount: Mount | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self.places = places
        self._to_base = Pose(mount.x, mount.y, mount.yaw).inverse() if mount else Pose()

    def recognise(self, picture: Bytes) -> Sighting:
        """Locate an RGB panorama of any size."""
        shares, (cos, sin) = self.weigh(picture)
        point, confidence = self.peak(shares)
        camera = Pose(float(point[0]), float(point[1]), math.atan2(sin, cos))
        return Sighting(camera.compose(self._to_base), confidence)

    def peak(self, shares: Floats) -> tuple[Floats, float]:
        """The mean position round the likeliest place, and the probability of thereabouts."""
        offsets = self.places - self.places[shares[:-1].argmax()]
        near = np.flatnonzero(np.hypot(offsets[:, 0], offsets[:, 1]) < NEIGHBOURHOOD)
        weights = shares[near].astype(np.float64) + 1e-30
        return weights @ self.places[near] / weights.sum(), float(weights.sum())

    def weigh(self, picture: Bytes) -> tuple[Floats, Floats]:
        """The probability of each place and of elsewhere, and the heading as (cos, sin)."""
        pixels = resize(picture, WIDTH, HEIGHT)[None]
        (shares,), (heading,) = self._session.run(None, {"pictures": pixels})
        return shares, heading
