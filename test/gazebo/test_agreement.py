import math

import numpy as np
import pytest

from tanav_core.geometry import Pose, Twist, wrap
from tanav_core.sensors import Gaze
from tanav_description import load_robot
from tanav_gazebo.simulator import GazeboSimulator
from tanav_gazebo.stage import GazeboStage
from tanav_sim.changes import Changes
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage

START = Pose(-1.0, 0.0, 0.0)


@pytest.fixture(scope="module", params=["hsr", "tracked", "kabutobot"])
def stages(request, gazebo, room):
    robot = load_robot(request.param)
    with GazeboStage(room, robot) as stage:
        yield stage, Stage(room, robot)


def both(stages, start, seed=0):
    return GazeboSimulator(stages[0], start, seed), Simulator(stages[1], start, seed)


def drive(simulators, twist, steps):
    for simulator in simulators:
        for _ in range(steps):
            simulator.command(twist)
            simulator.step()


def test_a_figure_of_eight_of_five_metres_agrees_throughout(stages):
    real, fast = both(stages, START)
    speed = stages[0].robot.drive.limit(Twist(0.19, 0, 0.19 * math.tau / 2.5)).vx * 0.99
    steps = round(2.5 / speed / PERIOD)
    turn = math.tau / (steps * PERIOD)
    errors = []
    for twist in [Twist(speed, 0, turn)] * steps + [Twist(speed, 0, -turn)] * steps + [Twist()] * 8:
        drive((real, fast), twist, 1)
        errors.append((real.pose.distance(fast.pose), abs(wrap(real.pose.yaw - fast.pose.yaw))))
    metres, radians = np.max(errors, axis=0)
    print(f"at most {metres:.4f} m and {math.degrees(radians):.2f} degrees apart")
    assert real.driven == pytest.approx(5.0, abs=0.1)
    assert metres < 0.05
    assert radians < math.radians(3)
    assert real.contacts == 0


def test_only_a_holonomic_base_moves_sideways_and_all_stop_when_commands_do(stages):
    real, fast = both(stages, START)
    drive((real, fast), Twist(0.05, 0.1), 10)
    for _ in range(12):
        real.step(), fast.step()
    stopped = real.pose
    real.step()
    assert real.pose == pytest.approx(stopped, abs=1e-4)
    assert real.pose == pytest.approx(fast.pose, abs=0.01)
    assert (real.pose.y > 0.1) == stages[0].robot.drive.holonomic


def test_scans_and_pictures_agree(stages):
    real, fast = stages
    robot, rng = real.robot, np.random.default_rng(0)
    scans, levels = [], []
    for pose in (draw_pose(real.floor, rng) for _ in range(4)):
        pictures = [stage.picture(pose) / 1.0 for stage in stages]
        levels.append(np.abs(pictures[0] - pictures[1]).mean())
        if laser := robot.laser:
            exact = fast.renderer.ranges(laser, pose.matrix() @ laser.mount.matrix())
            scans.append(np.median(np.abs(real.ranges() - exact)))
    print(f"scans {max(scans, default=0):.4f} m apart, pictures {max(levels):.1f} levels")
    assert max(scans, default=0) < 0.02
    assert max(levels) < 10


def test_a_wall_stops_the_robot_and_counts_once(stages):
    real, fast = both(stages, Pose(-2.15, 0.0, math.pi))
    drive((real, fast), Twist(0.15), 25)
    assert real.contacts == fast.contacts == 1
    assert real.pose.x == pytest.approx(-2.5 + stages[0].robot.body.radius, abs=0.01)


def test_carrying_goes_unnoticed_by_odometry(stages):
    real = GazeboSimulator(stages[0], START)
    real.carry(Pose(-1.5, 1.0, 2.0))
    real.step()
    assert real.pose == pytest.approx((-1.5, 1.0, 2.0), abs=0.01)
    assert real.odometry().pose == (0, 0, 0)
    assert real.driven < 0.01


@pytest.mark.parametrize("stages", ["hsr"], indirect=True)
def test_the_head_carries_the_depth_camera_and_the_body_meets_a_table_top(stages):
    real, fast = both(stages, Pose(0.2, 0.0, 0.0))
    real.look(Gaze(0.4, -1.2)), fast.look(Gaze(0.4, -1.2))
    drive((real, fast), Twist(), 13)
    assert real.gaze == pytest.approx((0.4, -1.2), abs=1e-3)
    assert np.mean(np.abs(real.depth().depth - fast.depth().depth) < 0.02) > 0.97
    drive([real], Twist(0.2), 20)
    assert real.contacts == 1
    assert real.pose.x == pytest.approx(0.65 - 0.228, abs=0.03)


def test_a_walking_person_looks_the_same_and_is_not_in_a_goal_picture(gazebo, room, hsr):
    empty, fast = Stage(room, hsr), Stage(room, hsr, Changes(people=1))
    with GazeboStage(room, hsr, Changes(people=1), every_picture=True) as stage:
        nobody = stage.picture(START)
        simulator, legs, bodies, shirts = GazeboSimulator(stage, START, 1), [], [], []
        for _ in range(40):
            simulator.step()
            at, placed = simulator.pose.matrix(), simulator.crowd.postures()
            laser, lens = at @ hsr.laser.mount.matrix(), at @ hsr.depth.optical_pose(simulator.gaze)
            ranges = fast.renderer.ranges(hsr.laser, laser, placed)
            depths = fast.renderer.depth(hsr.depth, lens, placed).ravel()
            picture = fast.render(simulator.pose, placed) / 1.0
            legs.extend((stage.ranges() - ranges)[ranges < empty.renderer.ranges(hsr.laser, laser)])
            body = depths < empty.renderer.depth(hsr.depth, lens).ravel()
            bodies.extend(stage.depths()[body] - depths[body])
            shirts.extend((stage.view() - picture)[picture != empty.picture(simulator.pose)])
        assert np.abs(stage.picture(START) / 1.0 - nobody).mean() < 0.05
    errors = [np.median(np.abs(each)) for each in (legs, bodies, shirts)]
    print("legs {:.4f} m apart, bodies {:.4f} m, colours {:.1f} levels".format(*errors))
    assert min(len(legs), len(bodies), len(shirts)) > 200
    assert max(errors[:2]) < 0.01
    assert errors[2] < 15
