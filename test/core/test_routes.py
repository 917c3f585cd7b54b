import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_core.mapping.local_map import LASER_BIT, LocalMap
from tanav_core.maps import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from tanav_core.navigator import ErrorCode, Navigator
from tanav_core.planning.chart import Chart
from tanav_core.planning.paths import Candidates
from tanav_core.planning.pilot import (
    GoalOccupiedError,
    GoalOutsideMapError,
    Pilot,
    UnreachableError,
)
from tanav_core.planning.sampler import PathSampler
from tanav_core.planning.shaping import travelled
from tanav_description import load_robot

TRACKED = load_robot("tracked")
NOTHING = np.empty((0, 2))


def two_rooms(doors, resolution=0.05, origin=None):
    """8 by 6 m, parted at x = 4 by a wall with a door between each pair of y."""
    cells = np.full((round(6 / resolution), round(8 / resolution)), FREE, np.int8)
    wall = cells[:, round(4 / resolution) : round(4.2 / resolution)]
    wall[:] = OCCUPIED
    for low, high in doors:
        wall[round(low / resolution) : round(high / resolution)] = FREE
    return OccupancyMap(cells, resolution, origin or Pose())


def view(pose, points=NOTHING, now=0.0, sight=0.0):
    """A local map that has seen `sight` metres round the robot, but not within obstacles."""
    corner = np.subtract(pose[:2], 4.0)
    centres = corner + 0.05 * (np.indices((160, 160))[::-1].transpose(1, 2, 0) + 0.5)
    unseen = (np.linalg.norm(centres - pose[:2], axis=2) >= sight) * np.uint8(LASER_BIT)
    near = points[np.hypot(*(points - pose[:2]).T) < sight]
    return LocalMap(now, tuple(corner), 0.05, unseen, np.column_stack([near, 0 * near[:, 0]]))


def standing(pose, now=0.0):
    return Candidates(now, pose, np.tile(pose[:2], (1, 48, 1)), np.ones(1, int))


def first_route(grid, start, goal, seed=0):
    pilot = Pilot(TRACKED, grid, goal, seed=seed)
    pilot.decide(standing(Pose(*start)), view(Pose(*start)), Pose())
    return pilot.route


def wall(*ends):
    return np.linspace(*ends, round(math.dist(*ends) / 0.04))


def walk(pilot, pose, obstacles_at, sight=2.5):
    """Move along each plan at 0.4 m/s; return the outcome and where the robot has been."""
    navigator, trail = Navigator(0.0, 120.0), []
    while not navigator.outcome:
        now = 0.5 * len(trail)
        navigator.tick(now)
        seen = view(pose, obstacles_at(now), now, sight)
        plan = navigator.decide(*pilot.decide(standing(pose, now), seen, Pose()))
        if len(plan.points):
            pose = Pose(*plan.points[min(2, len(plan.points) - 1)], pose.yaw)
        pose = pose if plan.yaw is None else pose._replace(yaw=plan.yaw)
        trail.append(pose)
    return navigator.outcome.code, np.array(trail)


def parting(*doors):
    ends = [0, *np.ravel(doors), 6]
    return np.vstack([wall((4, a), (4, b)) for a, b in zip(ends[::2], ends[1::2], strict=True)])


@pytest.mark.parametrize("seed", range(10))
def test_a_door_with_a_few_centimetres_to_spare_is_found(seed):
    route = first_route(two_rooms([(5.0, 5.55)]), (1, 1), (7, 1), seed)
    assert route[-1] == pytest.approx((7, 1))
    assert route[np.abs(route[:, 0] - 4.1) < 0.1, 1] == pytest.approx(5.275, abs=0.04)


@pytest.mark.parametrize("resolution", [0.02, 0.05, 0.2])
@pytest.mark.parametrize("origin", [Pose(), Pose(-30, 12, 2.0)])
def test_the_route_is_short_and_smooth_at_any_resolution_and_origin(resolution, origin):
    start, goal = origin.apply(np.array([(1.0, 1.0), (7.0, 1.0)]))
    route = first_route(two_rooms([(3.0, 4.2)], resolution, origin), start, tuple(goal))
    route = origin.inverse().apply(route)
    assert travelled(route)[-1] == pytest.approx(2 * math.hypot(3, 2.4), rel=0.04)
    assert cdist(route, [(4, 3), (4.2, 3)]).min() > 0.29
    headings = np.unwrap(np.arctan2(*np.diff(route, axis=0).T))
    assert np.abs(np.diff(headings)).max() < 0.5


def test_unknown_cells_are_never_entered_even_where_the_robot_sees_them_free():
    grid = two_rooms([(0, 6)])
    grid.cells[:80, 70:90] = UNKNOWN
    code, trail = walk(Pilot(TRACKED, grid, (7, 1)), Pose(1, 1), lambda now: NOTHING)
    assert code is ErrorCode.NONE
    assert trail[np.abs(trail[:, 0] - 4) < 0.5, 1].min() > 4.0 + TRACKED.body.radius


@pytest.mark.parametrize(
    ("goal", "error", "words"),
    [
        ((8.5, 1), GoalOutsideMapError, "outside the map"),
        ((math.nan, 1), GoalOutsideMapError, "not finite"),
        ((7, 5.5), GoalOutsideMapError, "unexplored"),
        ((4.1, 1), GoalOccupiedError, "in an obstacle"),
        ((7, 1), UnreachableError, "no way is 0.49 m wide"),
        ((4.25, 1), UnreachableError, "cannot be reached"),
    ],
)
def test_a_bad_goal_is_refused_before_the_robot_moves(goal, error, words):
    grid = two_rooms([(3.0, 3.4)])
    grid.cells[100:, 120:] = UNKNOWN
    with pytest.raises(error, match=words):
        first_route(grid, (1, 1), goal)


def test_the_robot_stops_as_near_as_it_can_to_a_goal_by_a_wall_and_turns_to_its_heading():
    pilot = Pilot(TRACKED, two_rooms([]), (3.95, 3), yaw=2.0)
    code, trail = walk(pilot, Pose(1, 1), lambda now: parting())
    assert code is ErrorCode.NONE
    assert trail[-1] == pytest.approx((3.68, 3, 2.0), abs=0.1)


def test_a_shut_door_is_given_up_for_an_open_one():
    pilot = Pilot(TRACKED, two_rooms([(0.6, 1.4), (4.6, 5.4)]), (7, 1))
    code, trail = walk(pilot, Pose(1, 1), lambda now: parting((4.6, 5.4)))
    assert code is ErrorCode.NONE
    assert trail[np.abs(trail[:, 0] - 4) < 0.2, 1] == pytest.approx(5, abs=0.25)


def test_the_only_door_is_waited_at_for_some_seconds_but_not_for_ever():
    def drive(opens):
        pilot = Pilot(TRACKED, two_rooms([(0.6, 1.4)]), (7, 1))
        return walk(
            pilot, Pose(2, 1), lambda now: parting((0.6, 1.4)) if now > opens else parting()
        )

    assert drive(opens=10.0)[0] is ErrorCode.NONE
    with pytest.raises(UnreachableError, match="shut for 12 s"):
        drive(opens=20.0)


def test_a_wall_of_the_map_is_respected_though_the_robot_sees_through_it():
    pilot = Pilot(TRACKED, two_rooms([(5.0, 5.8)]), (6, 1))
    code, trail = walk(pilot, Pose(2, 1), lambda now: NOTHING)
    assert code is ErrorCode.NONE
    assert trail[:, 1].max() > 5.0


def test_without_a_map_the_robot_gets_out_of_a_dead_end_longer_than_it_can_see():
    trap = np.vstack([wall((-1, 1), (6, 1)), wall((6, 1), (6, -1)), wall((6, -1), (-1, -1))])
    code, trail = walk(Pilot(TRACKED, None, (8, 0)), Pose(), lambda now: trap)
    assert code is ErrorCode.NONE
    assert cdist(trail[:, :2], trap).min() > 0.24
    assert trail[:, 0].min() < -1


def test_the_robot_backs_out_of_the_way_of_someone_who_waits_for_it():
    pilot, sampler, pose = Pilot(TRACKED, None, (3, 0)), PathSampler(TRACKED), Pose()
    legs, ends = wall((0.6, -0.15), (0.6, 0.15)), []
    for now in np.arange(0, 9, 0.5):
        seen = replace(view(pose, legs, now, 3.0), movers=np.hstack([legs, 0 * legs]))
        ends.append(pilot.decide(sampler.sample(seen, pose), seen, Pose())[0].points[0, -1])
    assert ends[10][0] >= 0
    assert ends[-1][0] < -0.4


def test_a_chart_too_large_to_hold_is_refused():
    with pytest.raises(InputError, match="million cells"):
        Chart.blank(np.array([(0.0, 0.0), (900.0, 900.0)]), 0.6)
