"""Where a panorama was taken, by the trained network under ONNX Runtime."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import onnxruntime

from tanav_core.geometry import Bytes, Floats, Pose
from tanav_core.images import resize

WIDTH, HEIGHT = 120, 32
"""The size at which the network sees a panorama."""
NEIGHBOURHOOD = 0.7
"""Metres round the likeliest place whose probability counts as one answer."""


class Sighting(NamedTuple):
    """The camera's likeliest pose in the map, and the probability of thereabouts."""

    pose: Pose
    confidence: float


class Recogniser:
    """Runs on one thread. `places` are the (n, 2) positions of all classes but elsewhere."""

    def __init__(self, network: bytes, places: Floats) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._places = places

    def recognise(self, picture: Bytes) -> Sighting:
        """Locate an RGB panorama of any size."""
        pixels = resize(picture, WIDTH, HEIGHT)[None]
        (shares,), ((cos, sin),) = self._session.run(None, {"pictures": pixels})
        offsets = self._places - self._places[shares[:-1].argmax()]
        near = np.flatnonzero(np.hypot(offsets[:, 0], offsets[:, 1]) < NEIGHBOURHOOD)
        weights = shares[near].astype(np.float64) + 1e-30
        x, y = (weights @ self._places[near] / weights.sum()).tolist()
        return Sighting(Pose(x, y, math.atan2(sin, cos)), float(weights.sum()))
