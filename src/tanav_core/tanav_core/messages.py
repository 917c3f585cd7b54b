"""Standard ROS messages to and from the core types, without importing ROS.

Messages may be rclpy's or rosbags'. Each `read_*` takes one; each `fill_*` sets the fields of the
blank one that it is given, and returns it: `publisher.publish(fill_scan(LaserScan(), scan))`.
"""

from __future__ import annotations

import array
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tanav_core import images
from tanav_core.errors import InputError
from tanav_core.geometry import Floats, Pose, Twist
from tanav_core.robot import Camera, Mount
from tanav_core.sensors import DepthImage, Frame, Intrinsics, Odometry, Scan
from tanav_core.transforms import (
    Quaternion,
    TransformTree,
    quaternion_yaw,
    to_quaternion,
    yaw_quaternion,
)

Message = Any

WORLD, MAP, ODOM, BASE = "world", "map", "odom", "base_link"
LASER, CAMERA, DEPTH = "laser", "camera", "depth_optical"
PANORAMA_MODEL = "equirectangular"


def nanoseconds(seconds: float) -> int:
    """A stamp as a whole number of nanoseconds."""
    return round(seconds * 1e9)


def read_stamp(message: Message) -> float:
    """The seconds in a message's header."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def read_pose(message: Message) -> Pose:
    """The planar part of a `Pose`."""
    return _planar(message.position, message.orientation)


def read_transform(message: Message) -> Pose:
    """The planar part of a `TransformStamped`."""
    return _planar(message.transform.translation, message.transform.rotation)


def read_transforms(message: Message, tree: TransformTree, *, static: bool) -> None:
    """Add a `TFMessage` to a tree."""
    for edge in message.transforms:
        position, rotation = edge.transform.translation, edge.transform.rotation
        tree.add(
            edge.header.frame_id,
            edge.child_frame_id,
            (position.x, position.y, position.z),
            _quaternion(rotation),
            None if static else read_stamp(edge),
        )


def read_twist(message: Message) -> Twist:
    """A `Twist` or a `TwistStamped`."""
    twist = _unstamped(message)
    return Twist(twist.linear.x, twist.linear.y, twist.angular.z)


def read_odometry(message: Message) -> Odometry:
    """An `Odometry`."""
    return Odometry(read_stamp(message), read_pose(message.pose.pose), read_twist(message.twist))


def read_scan(message: Message, mount: Floats) -> Scan:
    """A `LaserScan` from a laser whose 4x4 pose in `base_link` is `mount`."""
    return Scan(
        read_stamp(message),
        np.array(message.ranges, np.float32),
        message.angle_min,
        message.angle_increment,
        message.range_min,
        message.range_max,
        mount,
    )


def read_usable_scan(message: Message, mount: Floats) -> Scan:
    """Like `read_scan`, but raises `InputError` for a scan that nothing can be made of."""
    scan = read_scan(message, mount)
    if not (scan.angle_increment and math.isfinite(scan.angle_min + scan.angle_increment)):
        raise InputError(f"Its beams start at {scan.angle_min} rad, {scan.angle_increment} apart.")
    if problem := scan.fault():
        raise InputError(f"{problem.capitalize()}.")
    return scan


def read_frame(message: Message) -> Frame:
    """An `Image` or a `CompressedImage`; raises `InputError` if it holds no usable picture."""
    if hasattr(message, "encoding"):
        return Frame(read_stamp(message), images.unpack_image(*_image_fields(message)))
    return Frame(read_stamp(message), images.decode_picture(memoryview(message.data)))


def read_distances(message: Message) -> Floats:
    """The (height, width) metres in a depth `Image`."""
    return images.unpack_depth(*_image_fields(message))


def read_depth(message: Message, info: Message, mount: Floats) -> DepthImage:
    """A depth `Image` and its `CameraInfo`, with the optical frame at `mount` in `base_link`."""
    depth = read_distances(message)
    if np.isnan(depth).all():
        raise InputError("The depth camera reports no distance at any pixel.")
    intrinsics = read_intrinsics(info, message.width, message.height)
    return DepthImage(read_stamp(message), depth, intrinsics, mount)


def read_intrinsics(info: Message, width: int, height: int) -> Intrinsics:
    """A `CameraInfo`'s calibration, scaled to pictures of this size, as binning needs."""
    fx, _, cx, _, fy, cy, *_ = map(float, info.k)
    if not (fx > 0 and fy > 0 and math.isfinite(fx + fy + cx + cy) and info.width and info.height):
        raise InputError(
            f"The camera_info is not calibrated: it gives a focal length of {fx} "
            f"for {info.width}x{info.height} pixels."
        )
    across, down = width / info.width, height / info.height
    return Intrinsics(fx * across, fy * down, (cx + 0.5) * across - 0.5, (cy + 0.5) * down - 0.5)


def read_camera(info: Message, width: int, height: int, mount: Mount) -> Camera:
    """The camera that a `CameraInfo` describes, whose pictures have this size."""
    fx, fy, _, _ = read_intrinsics(info, width, height)
    panorama = info.distortion_model == PANORAMA_MODEL
    fov = height / fy if panorama else 2 * math.atan(width / 2 / fx)
    return Camera(
        lens="panorama" if panorama else "pinhole",
        mount=mount,
        width=width,
        height=height,
        fov=round(fov, 9),
    )


def fill_header(message: Message, stamp: float, frame: str) -> Message:
    """The header of any message that has one."""
    message.header.stamp.sec, message.header.stamp.nanosec = divmod(nanoseconds(stamp), 10**9)
    message.header.frame_id = frame
    return message


def fill_pose(message: Message, pose: Pose) -> Message:
    """A `Pose` on the floor."""
    _fill_vector(message.position, pose.x, pose.y, 0.0)
    _fill_quaternion(message.orientation, yaw_quaternion(pose.yaw))
    return message


def fill_transform(
    message: Message, stamp: float, parent: str, child: str, pose: Pose | Floats
) -> Message:
    """A `TransformStamped` from `child`'s planar or 4x4 pose in `parent`."""
    if isinstance(pose, Pose):
        position, rotation = [pose.x, pose.y, 0.0], yaw_quaternion(pose.yaw)
    else:
        position, rotation = pose[:3, 3].tolist(), to_quaternion(pose)
    message.child_frame_id = child
    _fill_vector(message.transform.translation, *position)
    _fill_quaternion(message.transform.rotation, rotation)
    return fill_header(message, stamp, parent)


def fill_twist(message: Message, twist: Twist) -> Message:
    """A `Twist`, or a `TwistStamped` but for its header."""
    plain = _unstamped(message)
    _fill_vector(plain.linear, twist.vx, twist.vy, 0.0)
    _fill_vector(plain.angular, 0.0, 0.0, twist.omega)
    return message


def fill_odometry(message: Message, odometry: Odometry, frame: str = ODOM) -> Message:
    """An `Odometry` of `base_link` in `frame`."""
    message.child_frame_id = BASE
    fill_pose(message.pose.pose, odometry.pose)
    fill_twist(message.twist, odometry.twist)
    return fill_header(message, odometry.stamp, frame)


def fill_scan(message: Message, scan: Scan) -> Message:
    """A `LaserScan` in the `laser` frame."""
    message.angle_min = float(scan.angle_min)
    message.angle_max = float(scan.angle_min + scan.angle_increment * (len(scan.ranges) - 1))
    message.angle_increment = float(scan.angle_increment)
    message.range_min, message.range_max = float(scan.range_min), float(scan.range_max)
    message.ranges = like(message.ranges, scan.ranges)
    return fill_header(message, scan.stamp, LASER)


def fill_image(message: Message, frame: Frame) -> Message:
    """An `rgb8` `Image` in the `camera` frame."""
    _fill_pixels(message, "rgb8", frame.image)
    return fill_header(message, frame.stamp, CAMERA)


def fill_compressed_image(message: Message, frame: Frame) -> Message:
    """A JPEG `CompressedImage` in the `camera` frame."""
    message.format = "rgb8; jpeg compressed bgr8"
    message.data = like(message.data, np.frombuffer(images.encode_jpeg(frame.image), np.uint8))
    return fill_header(message, frame.stamp, CAMERA)


def fill_depth(message: Message, depth: DepthImage) -> Message:
    """A `32FC1` `Image` in the `depth_optical` frame."""
    _fill_pixels(message, "32FC1", np.asarray(depth.depth, "<f4"))
    return fill_header(message, depth.stamp, DEPTH)


def fill_millimetres(message: Message, depth: np.ndarray[Any, np.dtype[np.uint16]]) -> Message:
    """A `16UC1` `Image` but for its header."""
    _fill_pixels(message, "16UC1", depth)
    return message


def fill_camera_info(
    message: Message, stamp: float, camera: Camera, frame: str = CAMERA
) -> Message:
    """A `CameraInfo`; a panorama's has the model `equirectangular` and pixels per radian in `k`."""
    fx, fy, cx, cy = camera.intrinsics()
    panorama = camera.lens == "panorama"
    message.width, message.height = camera.width, camera.height
    message.distortion_model = PANORAMA_MODEL if panorama else "plumb_bob"
    message.d = like(message.d, [] if panorama else [0] * 5)
    message.k = like(message.k, [fx, 0, cx, 0, fy, cy, 0, 0, 1])
    message.r = like(message.r, [1, 0, 0, 0, 1, 0, 0, 0, 1])
    message.p = like(message.p, [fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0])
    return fill_header(message, stamp, frame)


def like(field: Any, values: ArrayLike) -> Any:
    """`values` in the kind of array that `field` is, which is the one its library takes quickly."""
    if isinstance(field, array.array):
        return array.array(field.typecode, np.asarray(values, field.typecode).tobytes())
    return np.ascontiguousarray(values, field.dtype)


def _unstamped(twist: Message) -> Message:
    return getattr(twist, "twist", twist)


def _planar(position: Message, rotation: Message) -> Pose:
    return Pose(position.x, position.y, quaternion_yaw(_quaternion(rotation)))


def _quaternion(message: Message) -> Quaternion:
    return message.x, message.y, message.z, message.w


def _image_fields(message: Message) -> tuple[str, int, int, int, memoryview, bool]:
    data, is_bigendian = memoryview(message.data), bool(message.is_bigendian)
    return message.encoding, message.width, message.height, message.step, data, is_bigendian


def _fill_vector(message: Message, x: float, y: float, z: float) -> None:
    message.x, message.y, message.z = float(x), float(y), float(z)


def _fill_quaternion(message: Message, rotation: Quaternion) -> None:
    message.x, message.y, message.z, message.w = rotation


def _fill_pixels(message: Message, encoding: str, pixels: np.ndarray[Any, Any]) -> None:
    message.encoding, message.is_bigendian = encoding, 0
    message.height, message.width = pixels.shape[:2]
    message.step = pixels[0].nbytes
    message.data = like(message.data, pixels.ravel().view(np.uint8))
