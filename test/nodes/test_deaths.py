"""Nodes are killed while the robot moves."""

import pytest
from geometry_msgs import msg as geometry

from tanav_core import messages
from tanav_core.geometry import Twist
from tanav_core.navigator import ErrorCode
from tanav_nodes.support import qos


@pytest.fixture
def robot(start_robot):
    """A robot of its own: Fast DDS can stall the other nodes for a while after one is killed."""
    with start_robot() as robot:
        yield robot


def test_the_base_is_stopped_within_half_a_second_of_the_followers_death(robot, far_picture):
    goal = robot.set_off(far_picture)
    assert robot.seconds_until_told_to_stop(robot.nodes.running["path_follower"].kill) <= 0.5
    result = robot.result(goal)
    assert result.code is ErrorCode.NOT_READY
    assert "path_follower" in result.message
    robot.assert_at_rest()
    robot.restart("path_follower")
    robot.until(lambda: "is back" in robot.nodes.log("navigator"))


def test_the_base_is_stopped_within_half_a_second_of_the_navigators_death(robot, far_picture):
    robot.set_off(far_picture)
    assert robot.seconds_until_told_to_stop(robot.nodes.running["navigator"].kill) <= 0.5
    robot.assert_at_rest()


def test_the_base_brakes_within_half_a_second_of_the_guards_death(robot, hsr):
    turn = messages.fill_twist(geometry.Twist(), Twist(omega=hsr.drive.max_turn_rate))
    publisher = robot.client.node.create_publisher(geometry.Twist, "cmd_vel_nav", qos.NEWEST)
    robot.client.node.every(0.1, lambda: publisher.publish(turn))
    robot.until(lambda: robot.truths and robot.truths[-1].twist.omega > 0.4)
    robot.nodes.running["guard"].kill()
    robot.pass_time(0.6 + hsr.drive.max_turn_rate / hsr.drive.max_turn_acceleration)
    assert robot.truths[-1].twist.omega == pytest.approx(0, abs=1e-9)
