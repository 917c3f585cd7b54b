import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tanav_core.geometry import Pose, Twist, wrap
from tanav_core.sensors import Scan

numbers = st.floats(-20, 20)
poses = st.builds(Pose, numbers, numbers, numbers)
twists = st.builds(Twist, *[st.floats(-2, 2)] * 3)
seeded = settings(derandomize=True, database=None, max_examples=60, deadline=None)


def same(a, b):
    return np.allclose(a.matrix(), b.matrix(), atol=1e-9)


@seeded
@given(poses, poses)
def test_poses_compose_as_their_matrices_do(a, b):
    assert np.allclose(a.compose(b).matrix(), a.matrix() @ b.matrix())
    assert same(a.compose(a.between(b)), b)
    assert np.allclose(a.apply(np.array(b[:2])), a.compose(b)[:2])


@seeded
@given(poses, twists)
def test_an_arc_in_two_parts_is_the_whole_arc(pose, twist):
    assert same(pose.advance(twist, 0.3).advance(twist, 0.7), pose.advance(twist, 1.0))


@seeded
@given(numbers)
def test_wrapping_keeps_the_direction(angle):
    assert abs(wrap(angle)) <= math.pi
    assert same(Pose(yaw=wrap(angle)), Pose(yaw=angle))


@seeded
@given(twist=twists)
def test_a_limited_command_keeps_its_direction(hsr, twist):
    limited = hsr.drive.limit(twist)
    assert limited.speed <= 0.2 + 1e-12
    assert abs(limited.omega) <= 0.5
    assert limited.vx * twist.vy == pytest.approx(limited.vy * twist.vx)


def test_special_ranges_mean_what_rep_117_says():
    scan = Scan(0.0, np.array([1.0, np.nan, np.inf, -np.inf, 0.0]), 0.0, 0.1, 0.05, 8.0, np.eye(4))
    _, free, hits = scan.beams()
    assert free == pytest.approx([1, 0, 8, 0, 0])
    assert hits == pytest.approx([1, np.nan, np.nan, 0.05, np.nan], nan_ok=True)


@pytest.mark.parametrize("value", [0.05, np.nan])
def test_a_scan_with_no_range_is_a_fault(value):
    assert Scan(0.0, np.full(9, value), 0.0, 0.1, 0.05, 8.0, np.eye(4)).fault()
