"""A robot's sensors as Gazebo's, each with the topic of its own name."""

from __future__ import annotations

import math
from xml.etree.ElementTree import Element

from tanav_core.geometry import transform
from tanav_core.panorama import FACE_YAWS, face_height
from tanav_core.robot import Camera, DepthCamera, Laser
from tanav_gazebo.markup import add_typed, pose_of
from tanav_sim.simulator import PERIOD

SCAN, DEPTH = "/scan", "/depth"
SCENERY, ROBOT = 4, 0x100000
"""Visibility bits. Sensors see the scenery alone, as they do in the fast simulator.

Gazebo's depth camera ignores masks, but passes over particles, whose bit the robot therefore has.
"""
FACE_WIDTH = 96
_CLIP = {"near": 0.02, "far": 100.0}


def picture_topics(camera: Camera) -> list[str]:
    """The topic of a pinhole, or those of a panorama's faces in order."""
    return [f"/picture_{n}" for n in range(len(FACE_YAWS) if camera.lens == "panorama" else 1)]


def picture_size(camera: Camera) -> tuple[int, int]:
    """The height and width of what comes on each of those topics."""
    if camera.lens == "panorama":
        return face_height(camera, FACE_WIDTH), FACE_WIDTH
    return camera.height, camera.width


def add_camera(base: Element, camera: Camera, period: float) -> None:
    """A picture every `period` seconds."""
    fov = math.pi / 2 if camera.lens == "panorama" else camera.fov
    lens = _lens(fov, *picture_size(camera), "R8G8B8")
    for topic, yaw in zip(picture_topics(camera), FACE_YAWS, strict=False):
        pose = pose_of(camera.mount.matrix() @ transform(0, 0, 0, 0, 0, yaw))
        _add_sensor(base, topic, "camera", period, pose=pose, camera=lens)


def add_depth(head: Element, camera: DepthCamera) -> None:
    """Exact depths; noise and range limits are left to the caller."""
    lens = _lens(camera.fov, camera.height, camera.width, "R_FLOAT32")
    lens["clip"] = {"near": camera.range_min / 3, "far": 1.5 * camera.range_max}
    _add_sensor(head, DEPTH, "depth_camera", PERIOD, camera=lens)


def add_laser(base: Element, laser: Laser) -> None:
    """Exact ranges, as far as Gazebo's are."""
    sweep = {"samples": laser.beams, "min_angle": laser.angle_min, "max_angle": laser.angle_max}
    lidar = {
        "scan": {"horizontal": sweep},
        "range": {"min": _CLIP["near"], "max": laser.range_max},
        "visibility_mask": SCENERY,
    }
    _add_sensor(base, SCAN, "gpu_lidar", PERIOD, pose=pose_of(laser.mount.matrix()), lidar=lidar)


def _lens(fov: float, height: int, width: int, pixels: str) -> dict[str, object]:
    image = {"width": width, "height": height, "format": pixels, "anti_aliasing": 1}
    return {"horizontal_fov": fov, "image": image, "clip": _CLIP, "visibility_mask": SCENERY}


def _add_sensor(link: Element, topic: str, kind: str, period: float, **fields: object) -> None:
    name = topic.removeprefix("/")
    add_typed(link, "sensor", name, kind, topic=topic, update_rate=1 / period, **fields)
