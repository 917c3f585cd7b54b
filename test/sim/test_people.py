import math

import numpy as np
import pytest

from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist
from tanav_core.navigator import ErrorCode
from tanav_sim.changes import Changes
from tanav_sim.evaluation.counting import Run, judge, summarise
from tanav_sim.evaluation.episodes import Episode, draw_episode
from tanav_sim.people import figure
from tanav_sim.people.crowd import PATIENCE, Crowd
from tanav_sim.people.routes import along
from tanav_sim.people.walker import Walker
from tanav_sim.simulator import PERIOD, Simulator
from tanav_sim.stage import Stage

ROBOT = Pose(-1.0, 1.2, 0.0)


@pytest.fixture(scope="module")
def one(room, hsr):
    return Stage(room, hsr, Changes(people=1))


@pytest.fixture(scope="module")
def home(hsr):
    return Stage("house", hsr, Changes(people=2))


def meeting(stage, start, end, speed=1.0, robot=ROBOT):
    """A simulator whose person sets out on a straight line."""
    simulator = Simulator(stage, robot)
    pose = Pose(*start, math.atan2(end[1] - start[1], end[0] - start[0]))
    simulator.crowd._people[0].walker = Walker.setting_out(pose, np.array([start, end]), speed)
    return simulator


def drive(simulator, twist, steps):
    trail = []
    for _ in range(steps):
        simulator.command(twist)
        simulator.step()
        trail.append(simulator.crowd.poses[0])
    return trail


def test_the_laser_sees_two_legs_and_the_cameras_a_body(one, room_stage):
    placed = figure.posture(Pose(0.5, 1.2, math.pi), 0.0)
    laser, depth, at = one.robot.laser, one.robot.depth, ROBOT.matrix()
    mount, lens = at @ laser.mount.matrix(), at @ depth.optical_pose(Simulator(one, ROBOT).gaze)
    ranges = one.renderer.ranges(laser, mount, placed)
    legs = ranges < room_stage.renderer.ranges(laser, mount)
    assert np.count_nonzero(np.diff(legs)) == 4
    assert ranges[legs] == pytest.approx(1.5 - laser.mount.x - 0.03, abs=0.04)
    assert one.renderer.depth(depth, lens, placed)[30, 40] == pytest.approx(1.39, abs=0.02)
    red, green, blue = one.render(ROBOT, placed)[50, 60].astype(int)
    assert red > 2 * max(green, blue)
    assert np.array_equal(one.picture(ROBOT), room_stage.picture(ROBOT))


def test_the_simulators_readings_show_its_people(one, room_stage):
    simulators = meeting(one, (0.5, 1.2), (-2.0, 1.2)), Simulator(room_stage, ROBOT)
    for simulator in simulators:
        simulator.step()
    for read in (lambda s: s.scan().ranges, lambda s: s.depth().depth, lambda s: s.frame().image):
        assert 0 < np.mean(read(simulators[0]) != read(simulators[1])) < 0.3


def test_a_person_waits_for_a_robot_that_stands_still_and_then_turns_back(one):
    simulator = meeting(one, (0.5, 1.2), (-2.0, 1.2))
    trail = drive(simulator, Twist(0, 0, 0.3), round((PATIENCE + 3.5) / PERIOD))
    assert trail[10] == trail[35]
    assert {pose.y for pose in trail[:35]} == {1.2}
    assert 0.5 < simulator.nearest_person < 0.9
    assert trail[-1].distance(ROBOT) > 1.5
    assert simulator.contacts == 0


def test_driving_into_a_person_stops_the_robot_and_counts_once(one):
    simulator = meeting(one, (0.5, 1.2), (-2.0, 1.2))
    trail = drive(simulator, Twist(0.2), 35)
    assert simulator.contacts == 1
    assert {pose.y for pose in trail} == {1.2}
    assert 0.3 < simulator.nearest_person < 0.65
    assert simulator.driven < 0.4


def test_being_bumped_from_behind_is_not_the_robots_contact(one):
    simulator = meeting(one, (-2.1, 1.2), (2.0, 1.2))
    trail = drive(simulator, Twist(0.1), 25)
    assert simulator.nearest_person < 0.65
    assert trail[-1].x < simulator.pose.x - 0.3
    assert simulator.contacts == 0


def test_nobody_appears_on_top_of_the_robot(one):
    for seed in range(10):
        simulator = Simulator(one, ROBOT, seed)
        assert simulator.crowd.poses[0].distance(ROBOT) >= 2
        simulator.carry(simulator.crowd.poses[0])
        assert simulator.crowd.poses[0].distance(simulator.pose) >= 2


def test_a_seed_fixes_the_routes_and_people_leave_the_robots_noise_alone(one, room_stage):
    simulators = [Simulator(one, ROBOT, seed) for seed in (1, 1, 2)]
    first, again, other = (drive(simulator, Twist(0, 0, 0.3), 50) for simulator in simulators)
    assert first == again != other
    alone = Simulator(room_stage, ROBOT, 1)
    for _ in range(50):
        alone.command(Twist(0, 0, 0.3)), alone.step()
    assert (alone.pose, alone.odometry()) == (simulators[0].pose, simulators[0].odometry())


@pytest.mark.parametrize("told", [True, False])
def test_people_cross_the_way_ahead_at_walking_pace_and_clear_of_furniture(home, told):
    crossed, speeds = 0, []
    for index in range(5):
        episode = draw_episode(home.floor, 0, index)
        way, robot = home.floor.path(episode.start, episode.goal), episode.start
        crowd = Crowd(home, robot, np.random.default_rng(index), episode.goal if told else None)
        gaps = []
        for metres in np.arange(0, episode.shortest, 0.02):
            before, target = crowd.poses, Pose(*along(way, metres))
            crowd.step(robot, target, PERIOD)
            robot, ahead = target, way[round(metres / episode.shortest * (len(way) - 1)) :]
            speeds += [a.distance(b) / PERIOD for a, b in zip(before, crowd.poses, strict=True)]
            gaps += [np.hypot(*(ahead - pose[:2]).T).min() for pose in crowd.poses]
            assert min(home.walkway.clearance(x, y) for x, y, _ in crowd.poses) > 0.24
        crossed += min(gaps) < 0.3 and crowd.nearest < 1
    walking = np.array(speeds)[np.nonzero(speeds)]
    assert crossed >= 4
    assert np.percentile(walking, 5) > 0.49
    assert walking.max() <= 1


def test_the_figures_tell_how_many_episodes_came_near_a_person(room_stage):
    episode = Episode(0, Pose(), Pose(), shortest=4.0, noise_seed=0)
    runs = [Run(ErrorCode.NONE, Pose(), 9.0, 4.0, 0, nearest) for nearest in (0.9, 1.1, math.inf)]
    assert summarise([judge(room_stage, episode, run) for run in runs])["near_people"] == 1


@pytest.mark.parametrize("bad", [{"people": -1}, {"people": 13}, {"moved": 2}, {"moved": math.nan}])
def test_impossible_changes_are_refused(bad):
    with pytest.raises(InputError, match="rom 0 to"):
        Changes(**bad)
