"""Nodes on their own, in this process."""

import time

import numpy as np
import pytest
import rclpy
from geometry_msgs import msg as geometry
from nav_msgs import msg as nav
from numpy.testing import assert_allclose, assert_array_equal
from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import deserialize_message, serialize_message
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image, LaserScan

from tanav_bringup.stack.composed import node_class
from tanav_core import messages
from tanav_core.control.guard import GuardSettings
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist
from tanav_core.images import LONGEST_SIDE, shrink
from tanav_core.planning.paths import Plan
from tanav_core.sensors import Frame, Odometry
from tanav_nodes.convert.local_maps import write_local_map
from tanav_nodes.convert.paths import read_plan, write_plan
from tanav_nodes.support import qos, rehearsal
from tanav_nodes.support.node import Health, StackNode

ORANGE = (250, 120, 10)


class Bench:
    def __init__(self):
        self.executor = SingleThreadedExecutor()
        self.peer = StackNode("peer")
        self.executor.add_node(self.peer)
        self.publishers = {}

    def start(self, name, **parameters):
        pairs = [("-p", f"{key}:={value}") for key, value in parameters.items()]
        node = node_class(name)(["--ros-args", *(word for pair in pairs for word in pair)])
        self.executor.add_node(node)
        return node

    def hear(self, kind, topic):
        heard = []
        self.peer.listen(kind, topic, heard.append, qos.EVERY)
        self.until(lambda: self.peer.count_publishers(topic))
        return heard

    def send(self, topic, message, profile=qos.EVERY):
        if topic not in self.publishers:
            self.publishers[topic] = self.peer.create_publisher(type(message), topic, profile)
        self.publishers[topic].publish(message)

    def until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            self.executor.spin_once(0.05)

    def set_clock(self, node, seconds):
        self.send("/clock", Clock(clock=messages.fill_header(Image(), seconds, "").header.stamp))
        self.until(lambda: node.now() == pytest.approx(seconds))


@pytest.fixture
def bench():
    rclpy.init()
    bench = Bench()
    yield bench
    for node in bench.executor.get_nodes():
        node.destroy_node()
    rclpy.shutdown()


def padded_bgr():
    rows = np.pad(np.tile(np.uint8(ORANGE[::-1]), (30, 40)), ((0, 0), (0, 8)))
    return Image(encoding="bgr8", width=40, height=30, step=128, data=rows.tobytes())


def jpeg():
    frame = Frame(0.0, np.full((480, 640, 3), ORANGE, np.uint8))
    return messages.fill_compressed_image(CompressedImage(), frame)


@pytest.mark.parametrize(("suffix", "make"), [("", padded_bgr), ("/compressed", jpeg)])
def test_a_best_effort_camera_of_any_kind_gives_the_same_view(bench, hsr, suffix, make):
    bench.start("camera")
    views = bench.hear(Image, "view")
    bench.send(f"camera/image_raw{suffix}", messages.fill_header(make(), 7.5, "eye"), qos.SENSOR)
    bench.until(lambda: views)
    view = messages.read_frame(views[0])
    assert view.stamp == 7.5
    assert_allclose(view.image, np.full((hsr.camera.height, hsr.camera.width, 3), ORANGE), atol=2)


def test_a_silent_camera_is_named_with_its_topic(bench):
    camera = bench.start("camera")
    bench.until(lambda: camera.health() != Health())
    assert "nothing publishes /camera/image_raw," in camera.health().message


def test_parameters_take_their_defaults_and_descriptions_from_the_settings(bench):
    guard = bench.start("guard", reaction_time=1)
    margin = guard.describe_parameter("margin")
    assert guard.get_parameter("margin").value == GuardSettings().margin
    assert margin.description == GuardSettings.model_fields["margin"].description
    assert margin.read_only
    assert "at most" in margin.additional_constraints
    assert repr(guard.get_parameter("reaction_time").value) == "1.0"


@pytest.mark.parametrize("value", ["-1.0", "wide", ".nan", "[1, 2]"])
def test_a_bad_parameter_is_refused_in_one_sentence(bench, value):
    with pytest.raises(InputError, match=r"^The parameter margin of guard cannot be [^\n]*\.$"):
        bench.start("guard", margin=value)


@pytest.fixture
def driving(bench):
    """A guard on a simulated clock, whose last command was to drive."""
    guard = bench.start("guard", use_sim_time=True, enable_stamped_cmd_vel=True)
    commands = bench.hear(geometry.TwistStamped, "cmd_vel")
    bench.set_clock(guard, 50.0)
    scan = messages.fill_scan(LaserScan(), rehearsal.scan())
    surroundings = write_local_map(rehearsal.local_map(), Pose())
    bench.send("scan", messages.fill_header(scan, 50.0, messages.BASE))
    bench.send("local_map", messages.fill_header(surroundings, 50.0, messages.ODOM))
    bench.send("odom", messages.fill_odometry(nav.Odometry(), Odometry(50.0, Pose(), Twist())))
    bench.until(lambda: guard.health() == Health())
    bench.send("cmd_vel_nav", messages.fill_twist(geometry.TwistStamped(), Twist(5.0)))
    bench.until(lambda: commands)
    return guard, commands


@pytest.mark.parametrize("clock", [50.3, 2.0, 50.0], ids=["runs on", "jumps back", "pauses"])
def test_a_command_passes_once_and_then_zero_whatever_the_clock_does(bench, driving, hsr, clock):
    guard, commands = driving
    bench.set_clock(guard, clock)
    bench.until(lambda: len(commands) > 1)
    assert list(map(messages.read_twist, commands)) == [Twist(hsr.drive.max_speed), Twist()]
    assert messages.read_stamp(commands[0]) == 50.0


def test_a_guard_that_is_shut_down_sends_zero_last(bench, driving):
    guard, commands = driving
    guard.close()
    bench.until(lambda: len(commands) > 1)
    assert messages.read_twist(commands[-1]) == Twist()


def test_a_base_that_wants_the_other_type_of_command_is_named(bench):
    guard = bench.start("guard")
    elsewhere = rclpy.Context()
    rclpy.init(context=elsewhere)
    base = StackNode("base", context=elsewhere)
    base.listen(geometry.TwistStamped, "cmd_vel", print)
    bench.until(lambda: "sent as Twist but read as TwistStamped" in guard.health().message)
    base.destroy_node()
    elsewhere.shutdown()


@pytest.mark.parametrize(
    ("plan", "poses"),
    [
        (Plan.stand(1.0), 0),
        (Plan.stand(1.0, 0.0), 1),
        (Plan.stand(1.0, -2.5), 1),
        (Plan(1.0, np.array([[1.0, 2.0]])), 2),
        (Plan(1.0, np.array([[1.0, 2.0], [1.0, 2.1], [1.1, 2.1]])), 3),
    ],
)
def test_a_plan_keeps_its_meaning_as_a_path(plan, poses):
    path = deserialize_message(serialize_message(write_plan(plan)), nav.Path)
    read = read_plan(path)
    assert len(path.poses) == poses
    assert (read.stamp, read.yaw) == (plan.stamp, pytest.approx(plan.yaw))
    assert_array_equal(np.unique(read.points, axis=0), np.unique(plan.points, axis=0))


def test_a_large_goal_picture_shrinks_and_keeps_its_shape():
    assert shrink(np.zeros((1000, 4000, 3), np.uint8)).shape == (LONGEST_SIDE / 4, LONGEST_SIDE, 3)
    assert shrink(np.zeros((120, 120, 3), np.uint8)).shape == (120, 120, 3)


def test_the_simulators_people_keep_coming_past_a_robot_that_stands_still(bench, room):
    bench.start("simulator", world=room, people=2, real_time_factor=100)
    heard = bench.hear(geometry.PoseArray, "sim/people")
    bench.until(lambda: heard and heard[-1].header.stamp.sec > 40)
    late = [message for message in heard if message.header.stamp.sec > 15]
    metres = np.array([[np.hypot(p.position.x, p.position.y) for p in m.poses] for m in late])
    assert metres.shape[1] == 2
    assert 0.45 < metres.min() < 1
    assert (metres.max(axis=0) > 1.5).all()
