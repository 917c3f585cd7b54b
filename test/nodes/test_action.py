import math
from functools import partial
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import yaml
from action_msgs.msg import GoalStatus
from nav_msgs.msg import Path
from numpy.testing import assert_allclose, assert_array_equal
from sensor_msgs.msg import Image
from std_msgs.msg import String
from tanav_msgs.action import NavigateToImage, NavigateToRoom
from tanav_msgs.msg import Scores
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from tanav_bringup.resources import CONFIG, SHIPPED_MODEL
from tanav_core import images, messages
from tanav_core.geometry import OPTICAL
from tanav_core.navigator import ErrorCode
from tanav_core.saved_places import SavedPlaces
from tanav_core.transforms import TransformTree
from tanav_nodes.convert.paths import read_candidates, read_plan, read_scores
from tanav_nodes.support import qos


@pytest.fixture(scope="module")
def robot(start_robot):
    with start_robot(namespace="upstairs/hsr", real_time_factor=0) as running:
        yield running


def test_the_error_codes_are_those_of_the_actions():
    results = NavigateToImage.Result, NavigateToRoom.Result
    constants = {n: getattr(r, n) for r in results for n in ErrorCode.__members__ if hasattr(r, n)}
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
        ({"picture": b"", "place": "attic"}, ErrorCode.UNKNOWN_PLACE, "'kitchen'"),
        ({"tolerance": -1}, ErrorCode.BAD_REQUEST, "tolerance"),
        ({"tolerance": math.nan}, ErrorCode.BAD_REQUEST, "tolerance"),
        ({"timeout": -0.5}, ErrorCode.BAD_REQUEST, "timeout"),
    ],
)
def test_a_bad_goal_gets_its_code_and_a_sentence(robot, far_picture, goal, code, words):
    result = robot.result(robot.client.send(**{"picture": far_picture} | goal))
    assert result.code is code
    assert words in result.message


def test_a_goal_may_name_a_place_whose_picture_late_watchers_get(robot):
    robot.client.cancel(robot.set_off(b"", place="Living  Room"))
    shown = []
    robot.client.node.listen(Image, "goal_picture", shown.append, qos.LATCHED)
    robot.until(lambda: shown)
    saved = SavedPlaces(SHIPPED_MODEL).picture("living room")
    assert_array_equal(messages.read_frame(shown[-1]).image, saved)


def test_the_rviz_layout_shows_only_topics_that_are_published_as_it_asks(robot):
    kinds = {"RobotModel": "String", "Map": "OccupancyGrid"}
    layout = yaml.safe_load((CONFIG / "tanav.rviz").read_bytes())["Visualization Manager"]
    node, displays = robot.client.node, layout["Displays"][1:]
    assert len(displays) == 7
    for display in displays:
        topic = display.get("Topic") or display["Description Topic"]
        name, kind = node.resolve_topic_name(topic["Value"]), display["Class"].split("/")[1]
        robot.until(lambda name=name: node.get_publishers_info_by_topic(name))
        (publisher,) = node.get_publishers_info_by_topic(name)
        assert publisher.topic_type.endswith("/" + kinds.get(kind, kind))
        latched = publisher.qos_profile.durability == qos.LATCHED.durability
        assert latched == (topic.get("Durability Policy") == "Transient Local")


def test_a_watcher_gets_every_link_and_the_candidates_by_score(robot, far_picture):
    texts, tree, node = [], TransformTree(), robot.client.node
    node.listen(String, "robot_description", lambda text: texts.append(text.data), qos.LATCHED)
    for topic, profile in (("tf", qos.EVERY), ("tf_static", qos.LATCHED)):
        take = partial(messages.read_transforms, tree=tree, static=True)
        node.listen(TFMessage, topic, take, profile)
    drawn, decisions = robot.hear(MarkerArray, "candidate_markers"), robot.hear(Scores, "scores")
    goal = robot.set_off(far_picture)
    robot.until(lambda: texts and len(drawn) > 2)
    robot.client.cancel(goal)
    robot.pass_time(3.0)

    names = [link.get("name") for link in fromstring(texts[0]).findall("link")]
    poses = {name: tree.lookup("base_link", name, 0.0) for name in names}
    assert all(pose is not None for pose in poses.values())
    assert_allclose(poses["head_tilt_link"] @ OPTICAL, poses["depth_optical"], atol=1e-6)
    markers = drawn[-1].markers
    scores = next(read_scores(d) for d in decisions if d.candidates.header == markers[0].header)
    by_score = np.argsort(scores.achievability[:, scores.telling_horizon])
    greens = [markers[path].color.g for path in by_score]
    assert len(markers) == len(by_score)
    assert greens == sorted(greens)
    assert greens[0] < 0.1 < 0.8 < greens[-1]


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
