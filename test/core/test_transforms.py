import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tanav_core.geometry import Pose, transform
from tanav_core.transforms import (
    TransformTree,
    quaternion_yaw,
    roll_pitch_yaw,
    to_matrix,
    to_quaternion,
    yaw_quaternion,
)

UPRIGHT = (0.0, 0.0, 0.0, 1.0)


def test_rotations_agree_with_scipy_and_survive_round_trips():
    awkward = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1), (1, 1, -1, 1)]
    for quaternion in [*awkward, *np.random.default_rng(0).normal(size=(200, 4))]:
        matrix = to_matrix((1, 2, 3), quaternion)
        assert_allclose(matrix[:3, :3], Rotation.from_quat(quaternion).as_matrix(), atol=1e-12)
        assert_allclose(to_matrix((1, 2, 3), to_quaternion(matrix)), matrix, atol=1e-12)
        assert_allclose(transform(1, 2, 3, *roll_pitch_yaw(matrix)), matrix, atol=1e-9)


def test_yaw_ignores_roll_and_pitch():
    assert quaternion_yaw(to_quaternion(transform(0, 0, 0, 3.0, 0.4, -2.5))) == pytest.approx(-2.5)


def test_lookup_joins_any_two_frames_of_a_tree():
    random, tree, poses = np.random.default_rng(1), TransformTree(), [np.eye(4)]
    for child in range(1, 12):
        parent, position, rotation = random.integers(child), *np.split(random.normal(size=7), [3])
        tree.add(f"/f{parent}", f"f{child}", position, rotation, 5.0 if child % 2 else None)
        poses.append(poses[parent] @ to_matrix(position, rotation))
    for target, source in np.ndindex(12, 12):
        found = tree.lookup(f"f{target}", f"/f{source}", 5.0)
        assert_allclose(poses[target] @ found, poses[source], atol=1e-9)
    assert tree.lookup("f0", "elsewhere") is None


@pytest.fixture
def driving():
    tree = TransformTree(history=5.0)
    tree.add("base_link", "laser", (1, 0, 0), UPRIGHT)
    tree.add("map", "odom", (0, 0, 0), UPRIGHT, 10.0)
    tree.add("odom", "base_link", (2, 0, 0), yaw_quaternion(-3.0), 10.5)
    tree.add("odom", "base_link", (0, 0, 0), yaw_quaternion(3.0), 10.0)
    return tree


def test_lookup_interpolates_the_shorter_way_even_with_late_messages(driving):
    quarter = Pose(0.5, 0, 3.0 + (math.tau - 6.0) / 4)
    assert_allclose(driving.lookup("odom", "base_link", 10.125), quarter.matrix(), atol=1e-9)


def test_lookup_never_extrapolates_but_gives_the_newest_on_request(driving):
    assert driving.lookup("odom", "laser", 9.9) is None
    assert driving.lookup("odom", "laser", 10.6) is None
    assert driving.lookup("base_link", "laser", 99.0)[0, 3] == 1
    assert driving.lookup("odom", "base_link")[0, 3] == 2


def test_old_transforms_are_forgotten(driving):
    driving.add("odom", "base_link", (3, 0, 0), UPRIGHT, 15.2)
    assert driving.lookup("odom", "base_link", 10.2) is None
    assert driving.lookup("odom", "base_link", 10.5) is not None


def test_a_reset_clock_drops_all_but_static_transforms(driving):
    driving.add("odom", "base_link", (7, 0, 0), UPRIGHT, 0.0)
    assert driving.lookup("odom", "laser")[0, 3] == 8
    assert driving.lookup("odom", "laser", 10.2) is None
    assert driving.lookup("map", "odom") is None


def test_nonsense_is_ignored_and_a_loop_does_not_hang(driving):
    driving.add("base_link", "laser", (math.nan, 0, 0), UPRIGHT)
    driving.add("base_link", "laser", (5, 0, 0), (0, 0, 0, 0))
    assert driving.lookup("base_link", "laser")[0, 3] == 1
    driving.add("laser", "map", (0, 0, 0), UPRIGHT)
    assert driving.lookup("elsewhere", "laser") is None
