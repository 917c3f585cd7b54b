import math

import numpy as np
import pytest

from tanav_core.exploration.explorer import Explorer
from tanav_core.geometry import Pose, Twist
from tanav_core.mapping.tracker import ScanTracker
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator


def drive(simulator, twist, steps):
    for _ in range(steps):
        simulator.command(twist)
        simulator.step()


def test_a_command_acts_one_step_late_within_the_limits_and_then_times_out(room_stage):
    simulator = Simulator(room_stage, Pose(-2, 1, 0))
    drive(simulator, Twist(9.0), 1)
    assert simulator.driven == 0
    drive(simulator, Twist(9.0), 1)
    assert simulator.odometry().twist.vx == pytest.approx(0.05, rel=0.03)
    drive(simulator, Twist(9.0), 10)
    assert simulator.odometry().twist.vx == pytest.approx(0.2, rel=0.03)
    for _ in range(5):
        simulator.step()
    assert simulator.applied == Twist()


@pytest.mark.parametrize("seed", range(4))
def test_odometry_starts_at_zero_and_is_about_two_per_cent_out(room_stage, seed):
    simulator = Simulator(room_stage, Pose(-2, 1, 0), seed)
    assert simulator.odometry().pose == Pose()
    drive(simulator, Twist(0.2), 200)
    assert 0.008 < abs(simulator.odometry().pose.distance(Pose()) / simulator.driven - 1) < 0.032


def test_the_body_stops_at_a_table_top_that_the_laser_misses_and_never_slides(room_stage):
    simulator = Simulator(room_stage, Pose(0, 0, 0))
    drive(simulator, Twist(0.2, 0.05), 40)
    stopped = simulator.pose
    drive(simulator, Twist(0.2, 0.05), 20)
    assert simulator.contacts == 1
    assert stopped.x == pytest.approx(0.65 - 0.228, abs=0.02)
    assert simulator.pose.distance(stopped) < 0.01
    assert simulator.scan().ranges.min() > 0.3
    drive(simulator, Twist(-0.2), 10)
    drive(simulator, Twist(0.2), 30)
    assert simulator.contacts == 2


def test_the_floor_holds_the_robot_only_where_it_fits(room_stage):
    assert room_stage.floor.holds(2.27, 1.77)
    assert not any(room_stage.floor.holds(x, y) for x, y in [(1.3, 0), (100, 0), (0, -100)])


def test_odometry_does_not_notice_being_carried(room_stage):
    simulator = Simulator(room_stage, Pose())
    simulator.carry(Pose(-1, 1, 2))
    simulator.step()
    assert (simulator.pose, simulator.odometry().pose) == (pytest.approx((-1, 1, 2)), Pose())


def test_the_scan_tracker_removes_the_drift(room_stage):
    start = Pose(-1, -0.6, 0)
    simulator, tracker = Simulator(room_stage, start), ScanTracker()
    for _ in range(200):
        tracked = tracker.update(simulator.scan(), simulator.odometry().pose)
        truth, odometry = start.between(simulator.pose), simulator.odometry().pose
        drive(simulator, Twist(0.2, 0, 0.3), 5)
    assert tracked.distance(truth) < 0.03 < 0.15 < odometry.distance(truth)


def test_the_explorer_visits_every_part_of_a_room_without_contact(room_stage):
    simulator = Simulator(room_stage, Pose(-2.2, -1.7, math.pi))
    stack, explorer, trail = Lockstep(simulator), Explorer(room_stage.robot), []
    for _ in range(2400):
        stack.step(lambda paths: explorer.choose(paths, stack.scan, stack.local_map))
        trail.append(simulator.pose[:2])
    visits, _, _ = np.histogram2d(*np.transpose(trail), (4, 3), [(-2.5, 2.5), (-2, 2)])
    assert visits.all()
    assert simulator.contacts == 0
