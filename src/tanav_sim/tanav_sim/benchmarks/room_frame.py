"""One frame through a home's small room network, against the pretrained classifier."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from tanav_core.geometry import Bytes
from tanav_core.rooms.classifier import Classifier
from tanav_core.rooms.networks import Student, to_onnx
from tanav_core.rooms.small import SmallClassifier
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.stage import Stage

FRAMES = 30


class FrameTimes(NamedTuple):
    """Median seconds of processor time from an RGB frame to its probabilities."""

    small: float
    pretrained: float


def time_frames(stage: Stage, pretrained: Classifier) -> FrameTimes:
    """Both take each frame in turn. Ours has random weights, which cost as much as trained ones."""
    rng, names = np.random.default_rng(0), pretrained.names
    small = SmallClassifier(to_onnx(Student(len(names)), names))
    frames = [stage.picture(draw_pose(stage.floor, rng)) for _ in range(FRAMES)]
    times = [[_seconds(each, frame) for each in (small, pretrained)] for frame in frames]
    return FrameTimes(*np.median(times, axis=0).tolist())


def _seconds(classifier: Classifier, frame: Bytes) -> float:
    start = time.process_time()
    classifier.probabilities(frame)
    return time.process_time() - start
