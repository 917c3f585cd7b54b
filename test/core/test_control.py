import math
from dataclasses import replace

import numpy as np
import pytest

from tanav_core.control.follower import PathFollower
from tanav_core.control.guard import Guard, Restraint
from tanav_core.control.vfh import VectorFieldHistogram
from tanav_core.geometry import Pose, Twist, transform
from tanav_core.mapping.local_map import free_travel
from tanav_core.mapping.local_mapper import LocalMapper
from tanav_core.planning.paths import Plan
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage


@pytest.fixture
def readings(room_stage):
    stack = Lockstep(Simulator(room_stage, Pose(-1, 1, 0)))
    return {"odometry": stack.odometry, "scan": stack.scan, "local_map": stack.local_map}


def push(stage, start, command, seconds):
    """Send one command through the guard alone, with the head held still."""
    simulator, mapper, guard = Simulator(stage, start), LocalMapper(stage.robot), Guard(stage.robot)
    for _ in range(seconds * 10):
        odometry, scan = simulator.odometry(), simulator.scan()
        mapper.add_scan(scan, odometry.pose)
        if depth := simulator.depth():
            mapper.add_depth(depth, odometry.pose)
        verdict = guard.check(simulator.now, command, odometry, scan, mapper.snapshot())
        simulator.command(verdict.twist)
        simulator.step()
    return simulator, verdict.restraint


@pytest.fixture(scope="module")
def laser_only(room, hsr):
    return Stage(room, hsr.model_copy(update={"depth": None}))


@pytest.mark.parametrize("seed", range(20))
def test_vfh_picks_a_direction_that_is_free(seed):
    rng = np.random.default_rng(seed)
    obstacles = np.column_stack([rng.uniform(-1.2, 1.2, (8, 2)), np.zeros(8)])
    obstacles = obstacles[np.hypot(*obstacles[:, :2].T) > 0.45]
    direction = VectorFieldHistogram(0.3, (5, 2, 2)).steer(obstacles, 0.5, rng.uniform(-3, 3), 0.0)
    assert free_travel(obstacles, np.array([direction]), 0.3)[0] >= 0.39


def test_vfh_keeps_a_free_target_and_gives_up_when_enclosed():
    vfh, angles = VectorFieldHistogram(0.3, (5, 2, 2)), np.linspace(0, math.tau, 40)
    assert vfh.steer(np.array([[-0.5, 0, 0]]), 0.5, 0.4, 0.0) == 0.4
    ring = 0.4 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    assert vfh.steer(ring, 0.5, 0.4, 0.0) is None


def test_the_guard_stops_a_robot_that_is_steered_at_a_wall(laser_only):
    simulator, restraint = push(laser_only, Pose(-1.5, 1, math.pi / 2), Twist(5.0), 8)
    assert (simulator.contacts, restraint) == (0, Restraint.OBSTACLE)
    assert 1.65 < simulator.pose.y < 2 - 0.228


def test_without_depth_a_margin_round_the_stem_keeps_the_robot_from_the_table(laser_only):
    simulator, restraint = push(laser_only, Pose(-0.5, 0, 0), Twist(0.2), 10)
    assert (simulator.contacts, restraint) == (0, Restraint.OBSTACLE)
    assert simulator.driven > 0.7


@pytest.mark.parametrize("command", [Twist(-0.2), Twist(0, 0.2), Twist(0.2)])
def test_the_robot_does_not_enter_space_that_its_depth_camera_has_not_seen(room_stage, command):
    simulator, restraint = push(room_stage, Pose(-1, 0, 0), command, 3)
    assert restraint is Restraint.UNSEEN
    assert simulator.driven < 0.005


@pytest.mark.parametrize("yaw", np.linspace(-3, 3, 9))
def test_the_robot_does_not_nudge_a_corner_that_it_has_not_seen(room_stage, yaw):
    gap = (0.228 + 0.002) / math.sqrt(2)
    start = Pose(0.65 - gap, -0.35 - gap, yaw)
    towards = Pose(yaw=-yaw).apply(np.array([0.14, 0.14]))
    assert push(room_stage, start, Twist(*towards), 1)[0].contacts == 0


@pytest.mark.parametrize("offset", [0.0, 0.3, 0.5])
def test_a_plan_straight_through_a_table_top_ends_without_contact(room_stage, offset):
    simulator = Simulator(room_stage, Pose(-0.8, offset, 0))
    stack, line = Lockstep(simulator), np.linspace((0, 0), (2.8, 0), 29)
    for _ in range(200):
        stack.step(lambda paths: Plan(paths.stamp, line))
    assert simulator.contacts == 0
    assert simulator.driven > 1.0


@pytest.mark.parametrize(
    ("sensor", "restraint"),
    [
        ("odometry", Restraint.NO_ODOMETRY),
        ("scan", Restraint.NO_SCAN),
        ("local_map", Restraint.NO_MAP),
    ],
)
@pytest.mark.parametrize("stamp", [None, -0.6, 0.6])
def test_a_missing_stale_or_future_reading_means_stop(hsr, readings, sensor, restraint, stamp):
    assert Guard(hsr).check(0.0, Twist(omega=0.3), **readings).twist == Twist(omega=0.3)
    readings[sensor] = stamp and replace(readings[sensor], stamp=stamp)
    assert Guard(hsr).check(0.0, Twist(omega=0.3), **readings) == (Twist(), restraint)


def test_a_command_that_is_not_finite_means_stop(hsr, readings):
    assert Guard(hsr).check(0.0, Twist(math.nan), **readings) == (Twist(), Restraint.BAD_COMMAND)


def test_the_follower_drops_a_plan_that_is_not_renewed(hsr, readings):
    plan, follower = Plan(0.0, np.linspace((0, 0), (1, 0), 11)), PathFollower(hsr)
    assert follower.follow(1.0, plan, Pose(), readings["local_map"])[0].vx > 0.1
    assert follower.follow(2.0, plan, Pose(), readings["local_map"])[0] == Twist()


@pytest.mark.parametrize("turn", [(0, 0, math.pi), (math.pi, 0, 0), (math.pi, 0, 1.0)])
def test_the_map_is_the_same_however_the_laser_is_mounted(room, hsr, turn):
    roll, pitch, yaw = turn
    mount = hsr.laser.mount.model_copy(update={"roll": roll, "pitch": pitch, "yaw": yaw})
    laser = hsr.laser.model_copy(update={"mount": mount})
    stage = Stage(room, hsr.model_copy(update={"laser": laser, "depth": None}))
    scan, mapper = Simulator(stage, Pose()).scan(), LocalMapper(stage.robot)
    assert np.allclose(scan.mount[:3, :3], transform(0, 0, 0, *turn)[:3, :3])
    mapper.add_scan(scan, Pose())
    obstacles = mapper.snapshot().obstacles
    assert len(obstacles) > 100
    assert max(stage.floor.clearance(x, y) for x, y, _ in obstacles) < 0.05


def test_the_map_starts_afresh_when_the_clock_jumps_back(laser_only):
    scan, mapper = Simulator(laser_only, Pose()).scan(), LocalMapper(laser_only.robot)
    mapper.add_scan(replace(scan, stamp=50.0), Pose())
    mapper.add_scan(replace(scan, stamp=1.0, ranges=np.array([np.inf])), Pose())
    assert (mapper.snapshot().stamp, len(mapper.snapshot().obstacles)) == (1.0, 0)
