"""Names whole rooms from a few of a robot's frames of each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import softmax

from tanav_core.errors import InputError
from tanav_core.geometry import Bytes, Floats
from tanav_core.robot import Camera
from tanav_core.rooms.views import perspective_views
from tanav_core.scoring.registry import Progress

if TYPE_CHECKING:
    from tanav_core.rooms.pretrained import Pretrained

TYPICAL_ROOMS = 4
"""With this many rooms, their mean is taken for what any room looks like to this camera."""


def vote(
    teacher: Pretrained,
    rooms: Sequence[Sequence[Bytes]],
    camera: Camera,
    progress: Progress = lambda stage, done, total: None,
) -> Floats:
    """(rooms, names) probabilities, from the RGB frames that `telling_frames` chose of each room.

    Give all rooms of a home at once. A camera and a home's style favour some names everywhere (to
    a blurred panorama most rooms are hallways), so each room is judged against the others.
    """
    if not len(rooms) or not all(map(len, rooms)):
        raise InputError("Rooms cannot be named without a frame of each.")
    logits = np.empty((len(rooms), len(teacher.names)))
    for index, frames in enumerate(rooms):
        views = (view for frame in frames for view in perspective_views(frame, camera))
        logits[index] = np.mean([teacher.logits(view) for view in views], axis=0)
        progress("Naming rooms", index + 1, len(rooms))
    trust = min((len(rooms) - 1) / (TYPICAL_ROOMS - 1), 1)
    return np.asarray(softmax(logits - trust * logits.mean(axis=0), axis=1))
