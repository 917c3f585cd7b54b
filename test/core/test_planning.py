import math

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tanav_core.geometry import Pose
from tanav_core.mapping.local_map import LASER_BIT, LocalMap
from tanav_core.planning.grid import Grid
from tanav_core.planning.paths import SPACING
from tanav_core.planning.router import Router
from tanav_core.planning.sampler import PathSampler, SamplerSettings


def local_map(points=(), unseen=None):
    points = np.reshape(points, (-1, 2))
    unseen = np.zeros((160, 160), np.uint8) if unseen is None else unseen
    return LocalMap(0.0, (-4.0, -4.0), 0.05, unseen, np.column_stack([points, 0 * points[:, 0]]))


def wall(start, end):
    return np.linspace(start, end, round(math.dist(start, end) / 0.04))


def open_floor():
    return Grid.around(np.zeros((1, 2)), 6.0, 1.0)


@pytest.mark.parametrize("seed", range(12))
def test_paths_keep_clear_of_obstacles_and_of_unseen_space(hsr, seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(-3.5, 3.5, (40, 2))
    points = points[np.hypot(*points.T) > 0.5]
    unseen = np.zeros((160, 160), np.uint8)
    unseen[:, :60] = LASER_BIT
    paths = PathSampler(hsr, seed=seed).sample(local_map(points, unseen), Pose())
    assert len(paths) == 32
    assert paths.counts.max() > 20
    assert np.allclose(paths.points[:, 0], 0)
    assert np.linalg.norm(np.diff(paths.points, axis=1), axis=2).max() <= SPACING + 1e-6
    least = hsr.body.radius + SamplerSettings().margin
    assert cdist(paths.points.reshape(-1, 2), points).min() > least - 0.015
    assert paths.points[..., 0].min() > -1.0


def test_paths_in_the_open_are_nearly_straight_and_lead_every_way(hsr):
    paths = PathSampler(hsr).sample(local_map(), Pose())
    ends = paths.points[:, -1]
    assert (np.hypot(*ends.T) > 0.97 * SPACING * (paths.counts - 1)).all()
    assert len(set(np.arctan2(*ends.T) // (math.pi / 4))) == 8


@pytest.mark.parametrize(("width", "passes"), [(0.7, True), (0.55, False)])
def test_paths_go_through_a_doorway_only_if_it_is_wide_enough(hsr, width, passes):
    walls = [wall((1, side * width / 2), (1, side * 4)) for side in (-1, 1)]
    sampler, surroundings = PathSampler(hsr), local_map(np.vstack(walls))
    reach = [sampler.sample(surroundings, Pose(0, 0.3)).points[..., 0].max() for _ in range(5)]
    assert (np.median(reach) > 1.5) == passes
    assert passes or max(reach) < 1.0


def test_paths_leave_a_wall_that_the_robot_stands_too_close_to(hsr):
    paths = PathSampler(hsr).sample(local_map(wall((-4, -0.24), (4, -0.24))), Pose())
    assert paths.points[..., 1].min() > -0.01
    assert paths.points[paths.counts > 5, -1, 1].min() > 0.14


def test_the_previous_path_stays_a_candidate_as_far_as_it_is_free(hsr):
    sampler = PathSampler(hsr)
    first = sampler.sample(local_map(), Pose())
    plan = first.plan(0, first.counts[0] - 1)
    pose = Pose(*plan.points[3])
    assert math.dist(sampler.sample(local_map(), pose, plan).points[0, -1], plan.points[-1]) < 0.11
    assert 1 < sampler.sample(local_map(plan.points[20]), pose, plan).counts[0] < 17


def test_travel_costs_are_distances_that_go_round_walls():
    floor = open_floor()
    straight = np.linalg.norm(floor.point(*np.indices(floor.values.shape)), axis=2)
    costs = floor.travel_costs(np.zeros(2))
    assert ((straight - 1e-6 <= costs) & (costs <= 1.03 * straight + 1e-6)).all()
    floor.values[floor.index(wall((1, -2), (1, 2)))] = np.inf
    beyond = floor.travel_costs(np.zeros(2))[floor.index(np.array([2.0, 0.0]))]
    assert beyond == pytest.approx(2 * math.hypot(1, 2.1), rel=0.04)


def test_a_grown_grid_keeps_each_value_at_its_point():
    grid, point = Grid.around(np.zeros((1, 2)), 1.0, 0.0), np.array([0.3, -0.7])
    grid.values[grid.index(point)] = 5
    for far in np.random.default_rng(0).uniform(-9, 9, (8, 2)):
        grid = grid.grown(far, 1.0, 0.0)
        assert grid.point(*grid.index(far)) == pytest.approx(far, abs=0.051)
        assert grid.values[grid.index(point)] == grid.values.sum() == 5


def test_the_cheapest_path_heads_for_the_target_in_the_floors_frame(hsr):
    paths = PathSampler(hsr).sample(local_map(), Pose())
    rating = Router(open_floor(), np.array([1.0, 5.0])).rate(paths, Pose(1, 0, math.pi / 2))
    best = rating.costs.argmin()
    x, y = paths.points[best, rating.ends[best]]
    assert x > 1.5
    assert abs(y) < 0.3 * x
    assert rating.remaining == pytest.approx(5, abs=0.1)


def test_the_router_asks_to_look_behind_when_the_way_lies_there(hsr):
    unseen = np.zeros((160, 160), np.uint8)
    unseen[:, :78] = LASER_BIT
    paths = PathSampler(hsr).sample(local_map(unseen=unseen), Pose())
    assert abs(Router(open_floor(), np.array([-4.0, 0])).rate(paths, Pose()).face) > 2.7


def test_a_shut_way_is_given_up_for_a_longer_one(hsr):
    floor = Grid.around(np.zeros((1, 2)), 6.0, np.inf)
    for corridor in ((0, 0), (3, 0)), ((0, 0), (0, 2)), ((0, 2), (3, 2)), ((3, 2), (3, 0)):
        floor.values[floor.index(wall(*corridor))] = 1.0
    router, sampler = Router(floor, np.array([3.0, 0])), PathSampler(hsr)
    door = local_map(wall((0.39, -4), (0.39, 1.6)))
    pose = Pose()
    for _ in range(120):
        rating = router.rate(paths := sampler.sample(door, pose), Pose())
        best = rating.costs.argmin()
        pose = Pose(*paths.points[best, min(rating.ends[best], 1)])
    assert pose.distance(Pose(3, 0)) < 0.2
