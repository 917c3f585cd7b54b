import math

import numpy as np
import pytest

from tanav_core.bags.drive import read_drive
from tanav_core.control.guard import Guard
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist
from tanav_description import load_robot
from tanav_sim.collection import collect
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage


@pytest.fixture(scope="module")
def stages(room):
    return {name: Stage(room, load_robot(name)) for name in ("tracked", "kabutobot")}


@pytest.mark.parametrize("name", ["tracked", "kabutobot"])
def test_it_drives_at_its_top_speed_and_never_sideways(stages, name):
    simulator = Simulator(stages[name], Pose(-2, 1, 0))
    for _ in range(50):
        simulator.command(Twist(9.0, 9.0, 0.0))
        simulator.step()
    top = stages[name].robot.drive.max_speed
    assert simulator.pose == pytest.approx((-2 + 4.7 * top, 1, 0), abs=0.04)


@pytest.mark.parametrize("name", ["tracked", "kabutobot"])
@pytest.mark.parametrize(("yaw", "channel"), [(0.0, 0), (math.pi, 1), (math.pi / 2, 2)])
def test_its_camera_shows_the_wall_ahead(stages, name, yaw, channel):
    picture = Simulator(stages[name], Pose(-1, 1, yaw)).frame().image
    assert picture.shape == (120, 160, 3)
    camera = stages[name].robot.camera
    horizon = round(60 - camera.intrinsics().fy * math.tan(camera.mount.pitch))
    assert picture[horizon - 8, 80].argmax() == channel


def test_the_tracked_robots_lidar_sees_all_round(stages):
    points = Simulator(stages["tracked"], Pose(-1, 1, 0)).scan().points()
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx([-1.5, -3, 3.5, 1], abs=0.05)


def test_the_guard_lets_the_tracked_robot_under_a_table_but_not_into_its_stem(stages):
    simulator = Simulator(stages["tracked"], Pose(0, 0, 0))
    guard = Guard(simulator.stage.robot)
    for _ in range(60):
        seen = Lockstep(simulator)
        verdict = guard.check(simulator.now, Twist(0.3), seen.odometry, seen.scan, seen.local_map)
        simulator.command(verdict.twist)
        simulator.step()
    assert simulator.contacts == 0
    assert 0.65 < simulator.pose.x < 0.75


def test_the_tracked_robot_explores_without_contact(stages, tmp_path):
    result = collect(stages["tracked"], 2.0, 0, tmp_path / "bag", lambda done, total: None)
    assert result.contacts == 0
    assert result.coverage > 0.7
    drive = read_drive(tmp_path / "bag")
    assert (drive.camera.lens, drive.camera.fov) == ("pinhole", pytest.approx(1.4))
    assert not np.any(drive.commands[:, 1])


def test_a_robot_without_a_laser_cannot_plan(stages):
    with pytest.raises(InputError, match="kabutobot has no laser"):
        Lockstep(Simulator(stages["kabutobot"], Pose()))
