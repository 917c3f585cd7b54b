import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tanav_core import messages
from tanav_core.bags import cdr
from tanav_core.bags.drive import read_drive
from tanav_core.bags.drive_writer import DriveWriter
from tanav_core.bags.reader import Bag, topic_counts
from tanav_core.bags.writer import BagWriter
from tanav_core.errors import InputError
from tanav_core.geometry import OPTICAL, Pose, Twist, wrap
from tanav_core.robot import Camera, Mount
from tanav_core.sensors import DepthImage, Frame, Odometry, Scan

STEPS = 30
MAP_TO_ODOM = Pose(1.0, 2.0, 0.5)
PICTURES = "/camera/image_raw/compressed"


def pose_at(seconds):
    return Pose(0.2 * seconds, -0.1 * seconds, wrap(3.0 + 0.5 * seconds))


def picture(step, width=120, height=120):
    return np.full((height, width, 3), (8 * step % 256, 100, 200), np.uint8)


def record(path, robot):
    with DriveWriter(path, robot) as bag:
        for step in range(STEPS):
            stamp = step * 0.1
            scan = Scan(stamp, np.ones(5), -1.0, 0.5, 0.1, 9.0, robot.laser.mount.matrix())
            odometry = Odometry(stamp, pose_at(stamp), Twist())
            bag.write(Frame(stamp, picture(step)), scan, odometry, Twist(step, -step, 0.5))
            bag.write_localisation(stamp, MAP_TO_ODOM)
            bag.write_ground_truth(stamp, Pose(99, 99, 0))
    return path


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, hsr):
    return record(tmp_path_factory.mktemp("drive"), hsr)


def copy_without(source, target, prefix):
    with BagWriter(target) as bag:
        for topic, type_name, stamp_ns, data in Bag(source).records():
            if not topic.startswith(prefix):
                bag.add(topic, type_name, stamp_ns, bytes(data))
    return target


def write(path, *streams, recorder_clock=0.0):
    """Streams are lists of (topic, time of arrival, message)."""
    with BagWriter(path) as bag:
        for topic, arrival, message in (entry for stream in streams for entry in stream):
            stamp_ns = messages.nanoseconds(arrival + recorder_clock)
            bag.add(topic, message.__msgtype__, stamp_ns, cdr.serialise(message))
    return path


def camera(stamps, topic="/camera/image_raw", fill=messages.fill_image, kind=cdr.IMAGE):
    return [
        (topic, stamp, fill(cdr.blank(kind), Frame(stamp, picture(step, 8, 6))))
        for step, stamp in enumerate(stamps)
    ]


def wheels(stamps, topic="/odom", pose=pose_at):
    readings = [Odometry(stamp, pose(stamp), Twist()) for stamp in stamps]
    return [(topic, o.stamp, messages.fill_odometry(cdr.blank(cdr.ODOMETRY), o)) for o in readings]


def tf(topic, stamp, parent, child, pose):
    edge = messages.fill_transform(cdr.blank(cdr.TRANSFORM), stamp, parent, child, pose)
    return [(topic, stamp, cdr.TYPES.types[cdr.TRANSFORMS]([edge]))]


def test_a_recorded_drive_reads_back(recorded, hsr):
    drive, stamps = read_drive(recorded), np.arange(STEPS) * 0.1
    assert (drive.camera, drive.notes) == (hsr.camera, ())
    assert_allclose(drive.stamps, stamps)
    assert_allclose(drive.odometry, [pose_at(stamp) for stamp in stamps], atol=1e-9)
    assert_allclose(drive.poses, [MAP_TO_ODOM.compose(pose_at(stamp)) for stamp in stamps])
    assert drive.commands.tolist() == [[step, -step, 0.5] for step in range(STEPS)]
    once_a_step = [PICTURES, "/camera/camera_info", "/scan", "/odom", "/cmd_vel"]
    others = {"/tf": 2 * STEPS, "/tf_static": 1, "/sim/ground_truth": STEPS}
    assert topic_counts(recorded) == dict.fromkeys(once_a_step, STEPS) | others


def test_pictures_come_in_the_order_and_size_asked_for(recorded):
    drive, steps = read_drive(recorded), [29, 0, 7, 7]
    assert_allclose(drive.pictures(steps, 16, 4), [picture(step, 16, 4) for step in steps], atol=2)
    assert drive.pictures([], 16, 4).shape == (0, 4, 16, 3)


def test_the_same_drive_gives_the_same_file(recorded, tmp_path, hsr):
    again = record(tmp_path / recorded.name, hsr)
    assert next(again.glob("*.mcap")).read_bytes() == next(recorded.glob("*.mcap")).read_bytes()


def test_ground_truth_makes_no_difference(recorded, tmp_path):
    full, stripped = read_drive(recorded), read_drive(copy_without(recorded, tmp_path, "/sim/"))
    assert "/sim/ground_truth" not in topic_counts(tmp_path)
    for field in dataclasses.fields(full):
        if field.name not in ("path", "log"):
            assert np.all(getattr(full, field.name) == getattr(stripped, field.name))
    assert_array_equal(full.pictures(range(STEPS), 8, 8), stripped.pictures(range(STEPS), 8, 8))


@pytest.mark.parametrize(("gone", "reason"), [(PICTURES, "no camera"), ("/odom", "no odometry")])
def test_a_bag_without_a_sensor_is_refused_despite_ground_truth(recorded, tmp_path, gone, reason):
    with pytest.raises(InputError, match=reason):
        read_drive(copy_without(recorded, tmp_path, gone))


def test_a_bare_bag_has_no_poses_no_commands_and_a_pinhole(tmp_path):
    drive = read_drive(write(tmp_path, camera([1.0]), wheels([1.0])))
    assert (drive.poses, drive.commands.tolist()) == (None, [[0, 0, 0]])
    assert (drive.camera.lens, drive.camera.width, drive.camera.height) == ("pinhole", 8, 6)
    assert len(drive.notes) == 3


def test_poses_are_interpolated_and_frames_without_one_are_dropped(tmp_path):
    localiser = tf("/tf", 0.0, "/map", "/odom", Pose()) + tf("/tf", 4.0, "map", "odom", Pose(4))
    odometry = wheels([0.2, 0.4, 3.0, 3.5, 4.2, 4.6])
    drive = read_drive(write(tmp_path, camera([0.1, 0.3, 2.0, 3.25, 4.4]), odometry, localiser))
    assert_allclose(drive.stamps, [0.3, 3.25])
    assert_allclose(drive.poses, [Pose(t).compose(pose_at(t)) for t in (0.3, 3.25)])
    assert drive.pictures([0, 1], 1, 1)[:, 0, 0, 0].tolist() == [8, 24]
    assert "3 frames were dropped" in drive.notes[0]


def test_frames_get_no_pose_from_a_localiser_that_has_long_been_lost(tmp_path):
    poses = {0.0: Pose(), 1.0: Pose(), 5.0: Pose(np.nan), 20.0: Pose()}
    localiser = [
        record for t, pose in poses.items() for record in tf("/tf", t, "map", "odom", pose)
    ]
    drive = read_drive(write(tmp_path, camera([0.5, 5.0]), wheels([0.5, 5.0]), localiser))
    assert drive.stamps.tolist() == [0.5]
    assert "not finite" in drive.notes[0]


def test_a_static_map_frame_gives_poses(tmp_path):
    fixed = tf("/tf_static", 0.0, "map", "odom", MAP_TO_ODOM)
    drive = read_drive(write(tmp_path, camera([1.0]), wheels([1.0]), fixed))
    assert_allclose(drive.poses, [MAP_TO_ODOM.compose(pose_at(1.0))])


@pytest.mark.parametrize("kind", [cdr.TWIST, cdr.TWIST_STAMPED])
def test_a_command_holds_until_stale_whatever_the_recorders_clock(tmp_path, kind):
    stamps = [1.0, 1.2, 1.6, 1.8]
    command = messages.fill_twist(cdr.blank(kind), Twist(0.2, 0.1, -0.3))
    if kind == cdr.TWIST_STAMPED:
        messages.fill_header(command, 1.2, "base_link")
    streams = camera(stamps), wheels(stamps), [("/base/cmd_vel", 1.2, command)]
    drive = read_drive(write(tmp_path, *streams, recorder_clock=1.7e9))
    assert drive.commands.tolist() == [[0, 0, 0], [0.2, 0.1, -0.3], [0.2, 0.1, -0.3], [0, 0, 0]]


def test_a_namespaced_pinhole_is_paired_with_its_own_robot(tmp_path):
    lens = Camera(lens="pinhole", mount=Mount(z=1.0, pitch=0.2), width=8, height=6, fov=1.2)
    pictures = camera([1.0], "/b/head/rgb/image_rect")
    pictures[0][2].header.frame_id = "eye_optical"
    full_size = lens.model_copy(update={"width": 640, "height": 480})
    info = messages.fill_camera_info(cdr.blank(cdr.CAMERA_INFO), 1.0, full_size)
    streams = (
        [("/b/head/rgb/camera_info", 1.0, info)],
        tf("/b/tf_static", 0.0, "base_link", "eye_optical", lens.mount.matrix() @ OPTICAL),
        wheels([1.0], "/a/odom", lambda _: Pose(9)),
        wheels([1.0], "/b/odom"),
    )
    drive = read_drive(write(tmp_path, pictures, *streams))
    assert drive.camera == lens
    assert_allclose(drive.odometry, [pose_at(1.0)])


def test_a_depth_topic_is_no_camera(tmp_path):
    depth = DepthImage(1.0, np.ones((6, 8)), None, None)
    stream = [("/camera/image_raw", 1.0, messages.fill_depth(cdr.blank(cdr.IMAGE), depth))]
    with pytest.raises(InputError, match="no camera"):
        read_drive(write(tmp_path, stream, wheels([1.0])))


@pytest.mark.parametrize(
    "form", [(), (PICTURES, messages.fill_compressed_image, cdr.COMPRESSED_IMAGE)]
)
def test_broken_frames_are_dropped_and_the_reason_given_once(tmp_path, form):
    stamps = [1.0, 1.1, 1.2, 1.3]
    pictures = camera(stamps, *form)
    for _, _, message in pictures[::2]:
        message.data = message.data[:100]
    drive = read_drive(write(tmp_path, pictures, wheels(stamps)))
    assert_allclose(drive.pictures([0, 1], 8, 6), [picture(1, 8, 6), picture(3, 8, 6)], atol=2)
    assert sum(note.startswith("2 messages on /camera") for note in drive.notes) == 1


def test_nothing_after_a_reset_clock_is_mixed_in(tmp_path):
    first, second = [0.0, 2.0, 2.5], [0.1, 2.2]
    odometry = wheels(first) + wheels(second, pose=lambda _: Pose(9))
    drive = read_drive(write(tmp_path, camera(first + second), odometry))
    assert_allclose(drive.odometry, [pose_at(stamp) for stamp in first])
    assert "jumps back" in drive.notes[0]


def test_a_camera_that_dies_is_noted(tmp_path):
    drive = read_drive(write(tmp_path, camera([0.0, 1.0]), wheels(np.arange(0, 10.1, 0.5))))
    assert len(drive.stamps) == 2
    assert "/camera/image_raw was silent for 9 s from 1 s on." in drive.notes


def test_a_real_bag_without_a_camera_is_refused(test_data):
    with pytest.raises(InputError, match="no camera"):
        read_drive(test_data / "bags/turtlebot4_real/bags/macfirst_floor_take_2")
