import math

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from nav_msgs.msg import Path
from tanav_msgs.action import NavigateToImage
from tanav_msgs.msg import Scores

from tanav_core import images, messages
from tanav_core.navigator import ErrorCode
from tanav_nodes.convert.paths import read_candidates, read_plan, read_scores


@pytest.fixture(scope="module")
def robot(start_robot):
    with start_robot(namespace="upstairs/hsr", real_time_factor=0) as running:
        yield running


def test_the_error_codes_are_those_of_the_action():
    constants = {name: getattr(NavigateToImage.Result, name) for name in ErrorCode.__members__}
    assert constants == {code.name: code.value for code in ErrorCode}


def test_a_cancelled_goal_leaves_the_robot_at_rest(robot, far_picture):
    goal = robot.set_off(far_picture)
    assert robot.client.cancel(goal).code is ErrorCode.CANCELLED
    assert goal.ending.result().status == GoalStatus.STATUS_CANCELED
    robot.assert_at_rest()


def test_every_topic_of_the_robot_is_in_its_namespace(robot):
    topics = {name for name, _ in robot.client.node.get_topic_names_and_types()}
    outside = {name for name in topics if not name.startswith("/upstairs/hsr/")}
    assert "/upstairs/hsr/scan" in topics
    assert outside <= {"/diagnostics", "/parameter_events", "/rosout"}


def test_a_goal_that_runs_out_of_time_says_so_and_stops(robot, far_picture):
    progress = []
    result = robot.result(robot.set_off(far_picture, timeout=12, on_progress=progress.append))
    assert result.code is ErrorCode.TIMEOUT
    assert "12 s" in result.message
    assert 12 <= result.seconds < 13
    seconds = [each.seconds for each in progress]
    assert len(seconds) >= 20
    assert seconds == sorted(seconds)
    assert all(0 <= each.achievability <= 1 and each.distance_remaining > 0 for each in progress)
    robot.assert_at_rest()


@pytest.mark.parametrize(
    ("goal", "code", "words"),
    [
        ({"picture": b"not a picture"}, ErrorCode.BAD_PICTURE, "known format"),
        ({"picture": b""}, ErrorCode.BAD_REQUEST, "neither"),
        ({"place": "kitchen"}, ErrorCode.BAD_REQUEST, "both"),
        ({"picture": b"", "place": "kitchen"}, ErrorCode.UNKNOWN_PLACE, "'kitchen'"),
        ({"tolerance": -1}, ErrorCode.BAD_REQUEST, "tolerance"),
        ({"tolerance": math.nan}, ErrorCode.BAD_REQUEST, "tolerance"),
        ({"timeout": -0.5}, ErrorCode.BAD_REQUEST, "timeout"),
    ],
)
def test_a_bad_goal_gets_its_code_and_a_sentence(robot, far_picture, goal, code, words):
    result = robot.result(robot.client.send(**{"picture": far_picture} | goal))
    assert result.code is code
    assert words in result.message


def test_a_picture_of_somewhere_else_is_an_unknown_place(robot):
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    assert robot.result(robot.client.send(images.encode_png(noise))).code is ErrorCode.UNKNOWN_PLACE


def test_a_bad_goal_leaves_a_running_one_alone(robot, far_picture):
    goal = robot.set_off(far_picture)
    assert robot.client.navigate(far_picture[:200]).code is ErrorCode.BAD_PICTURE
    assert robot.client.cancel(goal).code is ErrorCode.CANCELLED


def test_a_second_goal_preempts_the_first_and_is_reached(robot, house, errand, far_picture):
    plans, decisions = robot.hear(Path, "plan", read_plan), robot.hear(Scores, "scores")
    first = robot.set_off(far_picture)
    robot.until(lambda: plans and len(plans[-1].points))
    plans.clear()
    second = robot.client.send(images.encode_png(house.picture(errand.start)))
    assert robot.result(first).code is ErrorCode.PREEMPTED
    assert robot.result(second).code is ErrorCode.NONE
    robot.assert_at_rest()
    assert robot.truths[-1].pose.distance(errand.start) < 0.5

    stop = next(i for i, plan in enumerate(plans) if not len(plan.points) and plan.yaw is None)
    made_for_second = {
        messages.read_stamp(decision.candidates): decision
        for decision in decisions
        if decision.goal_id == bytes(second.handle.goal_id.uuid).hex()
    }
    followed = [plan for plan in plans[stop:] if len(plan.points)]
    assert followed
    for plan in followed:
        decision = made_for_second[plan.stamp]
        scores, candidates = read_scores(decision), read_candidates(decision.candidates)
        best = candidates.plan(scores.best, scores.ends[scores.best])
        assert plan.points[-1] == pytest.approx(best.points[-1])


def test_a_navigator_that_is_shut_down_ends_its_goal_and_stops(robot, far_picture):
    goal = robot.set_off(far_picture)
    robot.nodes.running["navigator"].terminate()
    assert robot.result(goal)[:2] == (ErrorCode.NOT_READY, "The navigator was shut down.")
    robot.assert_at_rest()


def test_a_robot_that_does_not_get_on_gives_up_as_blocked(robot, far_picture):
    robot.restart("navigator", "-p", "patience:=0.4")
    assert robot.result(robot.client.send(far_picture)).code is ErrorCode.BLOCKED
    robot.assert_at_rest()
