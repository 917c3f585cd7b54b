import numpy as np
import pytest
from geometry_msgs import msg as geometry
from nav_msgs import msg as nav
from numpy.testing import assert_allclose, assert_array_equal
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs import msg as sensor

from tanav_core import messages
from tanav_core.bags import cdr
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist, transform
from tanav_core.sensors import DepthImage, Frame, Intrinsics, Odometry, Scan
from tanav_core.transforms import TransformTree

PICTURE = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)


@pytest.fixture(params=["rclpy to bag", "bag to rclpy"])
def send(request):
    """Fill a message of one library, and give it back as the other library reads its bytes."""

    def across(kind, fill, *values):
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        if request.param == "rclpy to bag":
            return cdr.deserialise(serialize_message(fill(kind(), *values)), name)
        return deserialize_message(cdr.serialise(fill(cdr.blank(name), *values)), kind)

    return across


def test_a_scan_keeps_its_geometry_and_special_values(send):
    ranges = np.array([1.0, np.nan, np.inf, -np.inf, 0.0])
    sent = Scan(1.25, ranges, 2, -0.5, 0.125, 20, np.eye(4))
    message = send(sensor.LaserScan, messages.fill_scan, sent)
    scan = messages.read_scan(message, sent.mount)
    assert_array_equal(scan.ranges, ranges)
    assert (scan.stamp, scan.angle_min, scan.angle_increment) == (1.25, 2, -0.5)
    assert (scan.range_min, scan.range_max, message.angle_max) == (0.125, 20, 0)


def test_odometry_takes_integers_and_numpy_numbers(send):
    sent = Odometry(1.7e9 + 0.5, Pose(1, np.float32(2), -3), Twist(0, np.float64(0.1), 1))
    message = send(nav.Odometry, messages.fill_odometry, sent)
    odometry = messages.read_odometry(message)
    assert (odometry.stamp, odometry.twist) == (sent.stamp, sent.twist)
    assert odometry.pose == pytest.approx(sent.pose)
    assert (message.header.frame_id, message.child_frame_id) == ("odom", "base_link")


@pytest.mark.parametrize("kind", [geometry.Twist, geometry.TwistStamped])
def test_a_command_is_the_same_stamped_or_not(send, kind):
    assert messages.read_twist(send(kind, messages.fill_twist, Twist(1, 2, 3))) == (1, 2, 3)


def test_pictures_arrive_raw_or_compressed(send):
    mirrored = Frame(2.0, PICTURE[:, ::-1])
    raw = messages.read_frame(send(sensor.Image, messages.fill_image, mirrored))
    assert_array_equal(raw.image, mirrored.image)
    orange = Frame(2.0, np.full((6, 8, 3), (250, 120, 10), np.uint8))
    jpeg = messages.read_frame(send(sensor.CompressedImage, messages.fill_compressed_image, orange))
    assert_allclose(jpeg.image, orange.image, atol=2)
    assert raw.stamp == jpeg.stamp == 2.0


def test_depth_arrives_with_its_calibration(send, hsr):
    metres = np.random.default_rng(0).uniform(0.3, 4, (60, 80))
    metres[0, :3] = np.nan, np.inf, -np.inf
    sent = DepthImage(3.0, metres, hsr.depth.intrinsics(), np.eye(4))
    image = send(sensor.Image, messages.fill_depth, sent)
    unbinned = hsr.depth.model_copy(update={"width": 640, "height": 480})
    info = send(sensor.CameraInfo, messages.fill_camera_info, 3.0, unbinned, messages.DEPTH)
    depth = messages.read_depth(image, info, sent.mount)
    assert_allclose(depth.depth, metres, rtol=1e-6)
    assert depth.intrinsics == pytest.approx(sent.intrinsics)
    with pytest.raises(InputError, match="not calibrated"):
        messages.read_depth(image, sensor.CameraInfo(), sent.mount)
    metres[:] = np.nan
    with pytest.raises(InputError, match="no distance"):
        messages.read_depth(send(sensor.Image, messages.fill_depth, sent), info, sent.mount)


def test_camera_info_describes_a_panorama(send, hsr):
    info = send(sensor.CameraInfo, messages.fill_camera_info, 0.0, hsr.camera)
    assert info.distortion_model == "equirectangular"
    assert messages.read_camera(info, 120, 120, hsr.camera.mount) == hsr.camera


def test_an_upside_down_mount_survives_tf(send):
    mount, tree = transform(0.1, 0.2, 0.3, np.pi, 0, 1), TransformTree()
    edge = send(geometry.TransformStamped, messages.fill_transform, 1.0, "base", "laser", mount)
    messages.read_transforms(cdr.TYPES.types[cdr.TRANSFORMS]([edge]), tree, static=False)
    assert_allclose(tree.lookup("base", "laser", 1.0), mount, atol=1e-12)
    assert tree.lookup("base", "laser", 2.0) is None


@pytest.mark.parametrize("encoding", ["rgb8", "bgr8"])
def test_pictures_agree_with_cv_bridge(encoding):
    if np.lib.NumpyVersion(np.__version__) >= "2.0.0":
        pytest.skip("cv_bridge is built against NumPy 1")
    bridge = pytest.importorskip("cv_bridge").CvBridge()
    message = bridge.cv2_to_imgmsg(PICTURE, encoding)
    assert_array_equal(messages.read_frame(message).image, bridge.imgmsg_to_cv2(message, "rgb8"))
    frame, expected = Frame(0.0, PICTURE), PICTURE[..., :: 1 if encoding == "rgb8" else -1]
    ours = messages.fill_image(sensor.Image(), frame)
    assert_array_equal(bridge.imgmsg_to_cv2(ours, encoding), expected)
    ours = messages.fill_compressed_image(sensor.CompressedImage(), frame)
    for packed in (ours, bridge.cv2_to_compressed_imgmsg(PICTURE, "png")):
        theirs = bridge.compressed_imgmsg_to_cv2(packed, "rgb8")
        assert_allclose(messages.read_frame(packed).image, theirs.astype(int), atol=2)
    depth = DepthImage(0.0, np.float32(PICTURE[..., 0]), Intrinsics(1, 1, 0, 0), np.eye(4))
    assert_array_equal(
        bridge.imgmsg_to_cv2(messages.fill_depth(sensor.Image(), depth)), depth.depth
    )
