"""One robot in real time, whose sensors reach it through the test and can be cut off."""

import pytest
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image, LaserScan

from tanav_core import messages
from tanav_core.navigator import ErrorCode
from tanav_nodes.support import qos

RELAYED = {
    "scan": LaserScan,
    "odom": Odometry,
    "camera/image_raw": Image,
    "camera/camera_info": CameraInfo,
    "depth/image_raw": Image,
}
REMAPS = [word for name in RELAYED for word in ("-r", f"{name}:=real/{name}")]


def relay(robot, topic, kind):
    publisher = robot.client.node.create_publisher(kind, topic, qos.SENSOR)

    def pass_on(message):
        if message := robot.tamper.get(topic, lambda same: same)(message):
            publisher.publish(message)

    robot.client.node.listen(kind, f"real/{topic}", pass_on)


@pytest.fixture(scope="module")
def running(start_robot, tmp_path_factory):
    parameters = tmp_path_factory.mktemp("faults") / "parameters.yaml"
    parameters.write_text("navigator: {ros__parameters: {silence: 3}}")
    with start_robot(params_file=parameters) as robot:
        robot.tamper = {}
        for topic, kind in RELAYED.items():
            relay(robot, topic, kind)
        robot.restart("simulator", *REMAPS)
        yield robot


@pytest.fixture
def robot(running):
    yield running
    running.tamper.clear()


@pytest.mark.parametrize(
    ("topic", "sensor"),
    [("scan", "laser"), ("odom", "Odometry"), ("depth/image_raw", "depth camera")],
)
def test_a_silent_sensor_stops_the_robot_and_is_named(robot, far_picture, topic, sensor):
    goal = robot.set_off(far_picture)
    delay = robot.seconds_until_told_to_stop(lambda: robot.tamper.update({topic: lambda _: None}))
    result = robot.result(goal)
    assert delay <= 0.8
    assert result.code is ErrorCode.SENSOR_FAULT
    assert f"{sensor} is silent" in result.message
    assert f"/{topic}" in result.message
    robot.assert_at_rest()


def test_a_camera_that_sends_short_frames_is_named_and_logged_once(robot, far_picture):
    def cut_short(image):
        image.data = image.data[:100]
        return image

    goal = robot.set_off(far_picture)
    robot.tamper["camera/image_raw"] = cut_short
    result = robot.result(goal)
    assert result.code is ErrorCode.SENSOR_FAULT
    assert "camera's frames cannot be used. The image holds 100 bytes" in result.message
    assert robot.nodes.log("camera").count("Dropped") == 1
    robot.assert_at_rest()


def test_a_camera_that_the_model_was_not_trained_on_is_refused(robot, hsr, far_picture):
    robot.tamper["camera/camera_info"] = lambda info: messages.fill_camera_info(info, 0, hsr.depth)
    robot.until(lambda: "pinhole" in robot.nodes.log("path_scorer"))
    result = robot.client.navigate(far_picture)
    assert result.code is ErrorCode.NOT_READY
    assert "panorama" in result.message
    assert "pinhole" in result.message


def test_a_goal_carries_on_when_the_simulator_starts_again(robot, far_picture):
    robot.until(lambda: robot.nodes.log("path_scorer").endswith("Working.\n"))
    goal = robot.set_off(far_picture)
    before = robot.truths[-1].stamp
    robot.restart("simulator", *REMAPS)
    robot.until(lambda: robot.truths[-1].stamp < before)
    assert not any(robot.commands[-1])
    robot.until_driving()
    assert robot.client.cancel(goal).code is ErrorCode.CANCELLED
