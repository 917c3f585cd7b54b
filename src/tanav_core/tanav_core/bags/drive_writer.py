"""Record a drive on the topics that a robot running tanav publishes."""

from __future__ import annotations

import math
from pathlib import Path

from tanav_core import messages
from tanav_core.bags import cdr, depth
from tanav_core.bags.writer import BagWriter
from tanav_core.geometry import Floats, Pose, Twist
from tanav_core.messages import BASE, CAMERA, DEPTH, MAP, ODOM, WORLD, Message
from tanav_core.robot import Robot
from tanav_core.sensors import DepthImage, Frame, Odometry, Scan


class DriveWriter:
    """A new bag in the folder `path`; leaving the `with` block in any way completes it."""

    def __init__(self, path: Path, robot: Robot) -> None:
        self._bag = BagWriter(path)
        self._robot = robot
        self._mounts_written = False
        self._depth_stamp = -math.inf
        self._picture = cdr.blank(cdr.COMPRESSED_IMAGE)
        self._info = messages.fill_camera_info(cdr.blank(cdr.CAMERA_INFO), 0.0, robot.camera)
        self._scan = cdr.blank(cdr.SCAN)
        self._odometry = cdr.blank(cdr.ODOMETRY)
        self._command = cdr.blank(cdr.TWIST)
        self._tf = cdr.blank(cdr.TRANSFORMS)
        self._tf.transforms.append(cdr.blank(cdr.TRANSFORM))

    def __enter__(self) -> DriveWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self._bag.close()

    def write(self, frame: Frame, scan: Scan, odometry: Odometry, command: Twist) -> None:
        """Record one step: what was sensed, and the command applied from the frame's stamp on."""
        stamp = frame.stamp
        if not self._mounts_written:
            self._write_mounts(stamp)
        self._write_tf(odometry.stamp, ODOM, BASE, odometry.pose)
        self._add("/odom", odometry.stamp, messages.fill_odometry(self._odometry, odometry))
        self._add("/scan", scan.stamp, messages.fill_scan(self._scan, scan))
        self._add("/camera/camera_info", stamp, messages.fill_header(self._info, stamp, CAMERA))
        picture = messages.fill_compressed_image(self._picture, frame)
        self._add("/camera/image_raw/compressed", stamp, picture)
        self._add("/cmd_vel", stamp, messages.fill_twist(self._command, command))

    def write_depth(self, image: DepthImage) -> None:
        """Record a depth image, its calibration and the head's pose, unless one was just now."""
        stamp, camera = image.stamp, self._robot.depth
        if camera is None or stamp - self._depth_stamp < depth.PERIOD:
            return
        self._depth_stamp = stamp
        self._write_tf(stamp, BASE, DEPTH, image.mount)
        info = messages.fill_camera_info(cdr.blank(cdr.CAMERA_INFO), stamp, camera, DEPTH)
        self._add("/depth/camera_info", stamp, info)
        picture = messages.fill_millimetres(cdr.blank(cdr.IMAGE), depth.millimetres(image.depth))
        self._add("/depth/image_raw", stamp, messages.fill_header(picture, stamp, DEPTH))

    def write_localisation(self, stamp: float, map_to_odom: Pose) -> None:
        """Record a localiser's estimate of the `odom` frame's pose in `map`."""
        self._write_tf(stamp, MAP, ODOM, map_to_odom)

    def write_ground_truth(self, stamp: float, pose: Pose) -> None:
        """Record the robot's true pose in the world, which training never reads."""
        truth = messages.fill_odometry(self._odometry, Odometry(stamp, pose, Twist()), WORLD)
        self._add("/sim/ground_truth", stamp, truth)

    def _write_mounts(self, stamp: float) -> None:
        mounts = cdr.blank(cdr.TRANSFORMS)
        mounts.transforms = [
            messages.fill_transform(cdr.blank(cdr.TRANSFORM), stamp, BASE, frame, mount.matrix())
            for frame, mount in self._robot.mounts().items()
        ]
        self._add("/tf_static", stamp, mounts)
        self._mounts_written = True

    def _write_tf(self, stamp: float, parent: str, child: str, pose: Pose | Floats) -> None:
        messages.fill_transform(self._tf.transforms[0], stamp, parent, child, pose)
        self._add("/tf", stamp, self._tf)

    def _add(self, topic: str, stamp: float, message: Message) -> None:
        stamp_ns = messages.nanoseconds(stamp)
        self._bag.add(topic, message.__msgtype__, stamp_ns, cdr.serialise(message))
