import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from tanav_msgs.msg import Tally

from tanav_bringup.stack.description import describe
from tanav_bringup.stack.processes import Processes
from tanav_core import images, messages
from tanav_core.bags.drive import read_drive
from tanav_core.geometry import Pose
from tanav_core.navigator import ErrorCode
from tanav_nodes.client import Client
from tanav_nodes.support import qos
from tanav_sim.stage import Stage

PATIENCE = 180.0


def are_gone(survivors):
    deadline = time.monotonic() + 10
    while survivors() and time.monotonic() < deadline:
        time.sleep(0.1)
    return not survivors()


def test_a_picture_taken_in_gazebo_is_reached_and_recorded(gazebo, hsr, survivors, tmp_path):
    house = Stage("house", hsr)
    goal = house.middle("hallway")
    near = (Pose(*house.floor.sample(np.random.default_rng(seed))) for seed in range(9999))
    start = next(pose for pose in near if 1.2 < house.floor.shortest(pose, goal) < 1.6)
    arguments = {"sim": "gazebo", "start": ",".join(map(str, goal)), "record": tmp_path / "bag"}
    truths, tallies = [], []
    with Processes(describe(arguments)) as nodes, Client(patience=PATIENCE) as robot:
        robot.node.every(0.5, nodes.check)
        robot.node.listen(Odometry, "sim/ground_truth", truths.append, qos.EVERY)
        robot.node.listen(Tally, "sim/tally", tallies.append, qos.EVERY)
        carrier = robot.node.create_publisher(PoseStamped, "sim/set_pose", qos.NEWEST)
        picture = images.encode_png(robot.snapshot())

        def truth():
            return messages.read_pose(truths[-1].pose.pose)

        assert robot.wait(lambda: truths and carrier.get_subscription_count(), PATIENCE)
        carrier.publish(PoseStamped(pose=messages.fill_pose(PoseStamped().pose, start)))
        assert robot.wait(lambda: truth().distance(start) < 0.02, PATIENCE)
        result = robot.navigate(picture, timeout=60)
    assert result.code is ErrorCode.NONE, result
    assert truth().distance(goal) < 0.5
    assert tallies[-1].contacts == 0
    assert are_gone(survivors)
    drive = read_drive(tmp_path / "bag")
    assert drive.camera == hsr.camera
    assert np.median(np.diff(drive.stamps)) == pytest.approx(0.5)
    assert drive.log.scans
    assert drive.log.depth


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_gazebo_does_not_outlive_tanav(gazebo, room, survivors, ending):
    options = "--sim", "gazebo", "--robot", "kabutobot", "--world", room
    process = subprocess.Popen([sys.executable, "-m", "tanav_bringup", "sim", *options])
    try:
        with Client(patience=PATIENCE) as robot:
            assert robot.snapshot().shape == (120, 160, 3)
        assert len(survivors()) >= 3
    finally:
        process.send_signal(ending)
    assert process.wait(PATIENCE) == (0 if ending == signal.SIGINT else -ending)
    assert are_gone(survivors)
