from pathlib import Path

import pytest

from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist
from tanav_description import load_robot
from tanav_gazebo.simulator import GazeboSimulator
from tanav_gazebo.stage import GazeboStage

SHAPE = "<geometry><box><size>0.04 0.04 0.04</size></box></geometry>"
CUBE = (
    "<model name='cube'><pose>-0.7 0.01 0.02 0 0 0</pose><link name='l'>"
    f"<collision name='c'>{SHAPE}</collision><visual name='v'>{SHAPE}</visual></link></model>"
)


def drive(robot, twist, steps):
    for _ in range(steps):
        robot.command(twist)
        robot.step()


def test_the_gripper_carries_what_is_between_its_jaws_and_nothing_else(gazebo, room, tmp_path):
    world = tmp_path / "cube.sdf"
    world.write_text(Path(room).read_text().replace("</world>", f"{CUBE}</world>"))
    with GazeboStage(str(world), load_robot("kabutobot"), loose=["cube"]) as stage:
        robot = GazeboSimulator(stage, Pose(-1.0, 0.0, 0.0))
        drive(robot, Twist(), 8)
        assert stage.whereabouts("cube") == pytest.approx((-0.7, 0.01, 0.02), abs=0.002)

        robot.grip(False)
        drive(robot, Twist(), 15)
        drive(robot, Twist(0.1), 17)
        drive(robot, Twist(), 5)
        robot.grip(True)
        drive(robot, Twist(), 15)
        drive(robot, Twist(-0.075, 0.0, 0.6), 40)
        drive(robot, Twist(), 5)
        x, y, z = stage.whereabouts("cube")
        assert z > 0.028
        assert robot.pose.between(Pose(x, y))[:2] == pytest.approx((0.13, 0.0), abs=0.025)
        assert Pose(x, y).distance(Pose(-0.7, 0.0)) > 0.3

        robot.grip(False)
        drive(robot, Twist(), 15)
        drive(robot, Twist(-0.1), 15)
        assert stage.whereabouts("cube") == pytest.approx((x, y, 0.02), abs=0.01)
        assert robot.contacts == 0


def test_only_a_model_of_the_world_can_be_set_loose(gazebo, room):
    with pytest.raises(InputError, match="'teapot'"):
        GazeboStage(room, load_robot("kabutobot"), loose=["teapot"])
