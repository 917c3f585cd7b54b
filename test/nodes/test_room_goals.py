"""Room and pose goals, on the tracked robot."""

import subprocess
import sys

import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient
from tanav_msgs.action import NavigateToPoint
from tanav_msgs.msg import Room

from tanav_core import messages
from tanav_core.geometry import Pose
from tanav_core.matching import Spread
from tanav_core.matching.search import is_near
from tanav_core.navigator import ErrorCode


@pytest.fixture(scope="module")
def robot(start_robot, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        with start_robot(robot="tracked", real_time_factor=0) as robot:
            yield robot


@pytest.fixture(scope="module")
def client(robot):
    """It is never destroyed by hand: rclpy's executor would go on using it."""
    return ActionClient(robot.client.node, NavigateToPoint, "navigate_to_point")


def tanav(*words):
    command = [sys.executable, "-m", "tanav_bringup", *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def stamped(frame, pose):
    return messages.fill_header(
        PoseStamped(pose=messages.fill_pose(PoseStamped().pose, pose)), 0, frame
    )


def test_a_room_is_reached_and_the_result_lists_the_way(robot, house):
    feedback = []
    result = robot.client.navigate_to_room("Living room", on_progress=feedback.append)
    assert result.code is ErrorCode.NONE, result
    assert result.rooms[-2:] == ["hallway", "living room"]
    assert feedback[-1].room == "living room"
    assert feedback[0].distance_remaining > 2 > feedback[-1].distance_remaining
    assert robot.truths[-1].pose.distance(house.middle("living room")) < 2.5
    robot.assert_at_rest()


def test_a_room_that_the_user_has_named_is_driven_to_in_words(robot):
    assert tanav("room", "rename", "dining room", "Ana's studio").returncode == 0
    done = tanav("do", "please go to Ana's studio")
    assert done.returncode == 0, done.stderr
    heard = robot.hear(Room, "room")
    robot.until(lambda: heard)
    assert (heard[-1].name, heard[-1].probability > 0.5) == ("Ana's studio", True)
    for refused in tanav("goto", "--room", "attic"), tanav("do", "make tea"):
        assert refused.returncode == 2
        assert "'bathroom', 'bedroom 1', 'bedroom 2'" in refused.stderr


def test_rvizs_goal_pose_is_driven_to_and_faced(robot):
    wheels = robot.hear(Odometry, "odom", messages.read_odometry)
    publisher = robot.client.node.create_publisher(PoseStamped, "goal_pose", 1)
    robot.until(lambda: wheels and publisher.get_subscription_count())
    goal = wheels[-1].pose.compose(Pose(-0.8, 0.0, 1.5))
    publisher.publish(stamped("odom", goal))
    robot.until(
        lambda: is_near(wheels[-1].pose, goal, Spread(0.2, 0.2)) and not any(robot.commands[-1])
    )


@pytest.mark.parametrize(
    ("frame", "code", "why"),
    [("map", ErrorCode.UNREACHABLE, "outside the map"), ("laser", ErrorCode.BAD_REQUEST, "odom")],
)
def test_a_pose_that_cannot_be_reached_ends_at_once(robot, client, frame, code, why):
    robot.until(client.server_is_ready)
    sent = client.send_goal_async(NavigateToPoint.Goal(pose=stamped(frame, Pose(99.0, 0.0))))
    robot.until(sent.done)
    robot.until((ending := sent.result().get_result_async()).done)
    result = ending.result().result
    assert (result.error_code, result.navigation_time.sec < 2) == (code, True)
    assert why in result.error_msg
