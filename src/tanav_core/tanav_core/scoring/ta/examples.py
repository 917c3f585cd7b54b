"""The panoramas of recorded drives, each with the pose at which it was taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tanav_core.bags.drive import Drive
from tanav_core.errors import InputError
from tanav_core.geometry import Bools, Bytes, Floats, compose, wrap
from tanav_core.scoring.ta.recogniser import HEIGHT, WIDTH

SPACING = 0.04
"""Metres driven between the frames that are used."""
TURN_LENGTH = 0.1
"""Metres that a radian of turning counts as."""
MAX_FRAMES = 60_000
LEAST_DISTANCE = 4.0
LEAST_FRAMES = 50
BLOCK = 10
HELD_OUT = 25
"""One run of `BLOCK` frames in so many is kept from training, to measure and calibrate on."""


@dataclass(frozen=True)
class Examples:
    """`poses` are the camera's x, y and yaw in the map."""

    pictures: Bytes
    poses: Floats
    held_out: Bools


def camera_poses(drive: Drive) -> Floats:
    """The camera's poses in the map, for a drive that has been placed in one."""
    assert drive.poses is not None
    mount = drive.camera.mount
    return compose(drive.poses, np.array([mount.x, mount.y, mount.yaw]))


def distance_driven(drive: Drive) -> Floats:
    """Metres by odometry up to each frame."""
    return np.append(0.0, np.linalg.norm(np.diff(drive.odometry[:, :2], axis=0), axis=1).cumsum())


def read_examples(drives: Sequence[Drive]) -> Examples:
    """Frames at even steps of motion, so that standing still adds nothing."""
    motions = [_motion(drive) for drive in drives]
    spacing = max(SPACING, sum(motion[-1] for motion in motions) / MAX_FRAMES)
    pictures, poses = [], []
    for drive, motion in zip(drives, motions, strict=True):
        _, frames = np.unique(motion // spacing, return_index=True)
        poses += camera_poses(drive)[frames].tolist()
        pictures.append(drive.pictures(frames, WIDTH, HEIGHT))
    driven = sum(distance_driven(drive)[-1] for drive in drives)
    if driven < LEAST_DISTANCE or len(poses) < LEAST_FRAMES:
        raise InputError(
            f"The robot drives {driven:.1f} m and takes {len(poses)} different pictures in "
            f"{', '.join(str(drive.path) for drive in drives)}; "
            f"training needs at least {LEAST_DISTANCE:g} m and {LEAST_FRAMES}."
        )
    held_out = np.arange(len(poses)) // BLOCK % HELD_OUT == 1
    return Examples(np.concatenate(pictures), np.array(poses), held_out)


def _motion(drive: Drive) -> Floats:
    turned = np.append(0.0, np.abs(wrap(np.diff(drive.odometry[:, 2]))).cumsum())
    return np.asarray(distance_driven(drive) + TURN_LENGTH * turned)
