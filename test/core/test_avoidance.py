import math
from dataclasses import replace

import numpy as np
import pytest

from tanav_core.control.follower import FollowerSettings, PathFollower
from tanav_core.control.guard import Guard, Restraint
from tanav_core.geometry import Pose, Twist
from tanav_core.mapping.local_map import LocalMap
from tanav_core.mapping.local_mapper import LocalMapper
from tanav_core.planning.paths import Plan
from tanav_core.sensors import Odometry, Scan
from tanav_description import load_robot
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage

TRACKED = load_robot("tracked")
OPEN = LocalMap(0.0, (-4.0, -4.0), 0.05, np.zeros((160, 160), np.uint8), np.empty((0, 3)))
LINE = np.linspace((0, 0), (4, 0), 41)


def scan_of_leg(now, centre):
    angles = np.linspace(-math.pi, math.pi, 720, endpoint=False)
    along = centre[0] * np.cos(angles) + centre[1] * np.sin(angles)
    depth = 0.06**2 - (np.dot(centre, centre) - along**2)
    ranges = np.where((depth > 0) & (along > 0), along - np.sqrt(np.abs(depth)), 3.0)
    return Scan(now, ranges, -math.pi, math.tau / 720, 0.1, 12.0, np.eye(4))


def among(*movers):
    return replace(OPEN, movers=np.array(movers, float))


@pytest.mark.parametrize("twist", [(0.3, 0, 0.8), (-2, 0, 0.1), (0.05, 0, -3), (0, 0, 5)])
def test_neither_track_exceeds_its_top_speed_and_the_curvature_is_kept(twist):
    drive = TRACKED.drive
    limited = drive.limit(Twist(*twist))
    left, right = drive.wheels.speeds(limited)
    assert max(abs(left) / 0.3, abs(right) / 0.3, abs(limited.omega)) == pytest.approx(1)
    assert ((left + right) / 2, (right - left) / 0.21) == pytest.approx(limited[::2])
    assert limited.vx * twist[2] == pytest.approx(limited.omega * twist[0])


def test_the_integral_and_derivative_terms_widen_the_berth_round_what_the_path_missed():
    def berth(settings):
        follower, pose, least = PathFollower(TRACKED, settings), Pose(), math.inf
        seen = replace(OPEN, obstacles=np.array([(1.2, 0.2, 0.0), (2.6, -0.2, 0.0)]))
        for now in np.arange(0, 25, 0.1):
            pose = pose.advance(follower.follow(now, Plan(now, LINE), pose, seen)[0], 0.1)
            least = min(least, np.hypot(*(seen.obstacles[:, :2] - pose[:2]).T).min())
        assert pose.distance(Pose(4, 0)) < 0.1
        return least

    plain = berth(FollowerSettings(integral_gain=0, derivative_gain=0))
    assert berth(FollowerSettings()) > plain + 0.003 > TRACKED.body.radius


def test_a_walker_is_tracked_and_counts_as_a_mover_for_a_while_after_stopping():
    mapper, found = LocalMapper(TRACKED), []
    for step in range(160):
        mapper.add_scan(scan_of_leg(step / 10, (1.5, -1 + 0.07 * min(step, 20))), Pose())
        found.append(mapper.snapshot().movers)
    assert np.median(found[20], axis=0) == pytest.approx((1.45, 0.4, 0, 0.7), abs=0.1)
    assert np.median(found[100], axis=0) == pytest.approx((1.45, 0.4, 0, 0), abs=0.1)
    assert not len(found[-1])


def test_a_robot_that_drives_and_turns_in_a_still_room_finds_no_mover(room):
    stack = Lockstep(Simulator(Stage(room, TRACKED), Pose(0.3, 0.5, 0)))
    loop = np.vstack([LINE[:15], LINE[14] - LINE[1:12, ::-1], LINE[14::-1] - (0, 1.2)])
    for _ in range(150):
        stack.step(lambda paths: Plan(paths.stamp, loop))
        assert not len(stack.local_map.movers)
    assert stack.odometry.pose.y < -1


@pytest.mark.parametrize(
    ("mover", "least", "most"),
    [((0.65, 0), 0, 0), ((1.0, 0), 0.08, 0.2), ((-0.2, 0.45), 0, 0), ((-1.5, 0), 0.3, 0.3)],
)
def test_the_guard_slows_so_that_the_robot_stands_before_a_mover_reaches_it(mover, least, most):
    readings = Odometry(0.0, Pose(), Twist()), scan_of_leg(0.0, (2, 2)), among((*mover, 0, 0))
    twist, restraint = Guard(TRACKED).check(0.0, Twist(0.3), *readings)
    assert least <= twist.vx <= most
    assert (restraint is Restraint.MOVER) == (most < 0.3)
    assert not restraint.is_fault


@pytest.mark.parametrize(("vy", "waits"), [(0.8, True), (-0.8, False)])
def test_the_follower_does_not_cut_in_front_of_a_walker(vy, waits):
    twist, _ = PathFollower(TRACKED).follow(0.0, Plan(0.0, LINE), Pose(), among((0.8, -1.6, 0, vy)))
    assert (twist.vx == 0) == waits


def test_a_robot_that_is_carried_takes_no_wall_for_a_mover(room_stage):
    simulator, mapper = Simulator(room_stage, Pose(-1.5, 1.0, 0.3)), LocalMapper(room_stage.robot)
    for step in range(8):
        if step == 4:
            simulator.carry(Pose(1.9, -1.3, -0.5))
        simulator.step()
        mapper.add_scan(simulator.scan(), Pose())
    assert not len(mapper.snapshot().movers)
