"""From one home's labelled frames to a small network for the robot."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Ints
from tanav_core.images import resize
from tanav_core.rooms.augmentation import Variation
from tanav_core.rooms.fitting import Examples, fit
from tanav_core.rooms.names import checked
from tanav_core.rooms.networks import Student, to_onnx
from tanav_core.scoring.registry import Progress

STEPS_PER_ROOM = 400
FRAMES_PER_ROOM = 2000
"""Of more frames than this, evenly spaced ones are read."""
KEPT_SIZE = 96, 72
VARIATION = Variation(crop=0.9, light=0.25, tint=0.6, mirror=True, roll=True)
"""Hardly any cropping: a closer look through a doorway would belong to the next room."""


def distil(
    frames: Sequence[Bytes],
    labels: Ints,
    names: Sequence[str],
    seed: int = 0,
    steps: int | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> bytes:
    """An ONNX network for `SmallClassifier`, which gives the room that the robot stands in.

    Each label is an index into `names`, or -1 for a frame that is not to be used, such as one in a
    doorway. Frames are RGB, from one camera of any kind. They are read at most once each and in
    rising order, so `frames` may decode them on demand.
    """
    names = checked(names)
    if len(frames) != len(labels) or not np.isin(labels, range(-1, len(names))).all():
        raise InputError(f"Each frame needs one label from -1 to {len(names) - 1}.")
    chosen = _spread(labels)
    if not len(chosen):
        raise InputError("No frame is labelled with a room, so there is nothing to learn from.")
    blind = _blind_frames(np.random.default_rng(seed))
    pictures = np.stack([resize(frames[index], *KEPT_SIZE) for index in chosen.tolist()] + blind)
    classes = np.append(labels[chosen], [len(names)] * len(blind))
    examples = Examples(pictures, classes, len(names) + 1, VARIATION)
    steps = steps or STEPS_PER_ROOM * len(names)
    return to_onnx(fit(Student, examples, steps, seed, progress), names)


def _blind_frames(rng: np.random.Generator) -> list[Bytes]:
    """What a camera gives when covered, in the dark or dazzled. They stand for no room."""
    shape = KEPT_SIZE[1], KEPT_SIZE[0], 3
    noise = [rng.integers(top, size=shape, dtype=np.uint8) for top in range(1, 25)]
    return noise + [255 - picture for picture in noise[:4]]


def _spread(labels: Ints) -> Ints:
    chosen = np.zeros(len(labels), bool)
    for label in np.unique(labels[labels >= 0]):
        members = np.flatnonzero(labels == label)
        chosen[members[np.linspace(0, len(members) - 1, FRAMES_PER_ROOM).astype(int)]] = True
    return np.flatnonzero(chosen)
