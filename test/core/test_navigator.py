import numpy as np
import pytest

from tanav_core.geometry import Pose
from tanav_core.navigator import ErrorCode, Navigator
from tanav_core.planning.paths import MAX_POINTS, Candidates
from tanav_core.scoring.scorer import Scores

POINTS = np.random.default_rng(0).random((3, MAX_POINTS, 2))


def decide(navigator, achievability=((0.5, 0.5),) * 3, yaw=0.0, **verdict):
    candidates = Candidates(0.0, Pose(yaw=yaw), POINTS, np.full(3, MAX_POINTS))
    scores = Scores(np.array(achievability), np.array([60.0, 10.0]), np.array([3, 4, 5]), **verdict)
    return navigator.decide(candidates, scores)


def test_the_highest_achievability_drives_and_the_shorter_horizon_breaks_ties():
    plan = decide(Navigator(0.0), [(0.8, 0.7), (0.9, 0.1), (0.9, 0.2)])
    assert np.array_equal(plan.points, POINTS[2, :6])


def test_the_robot_faces_the_goals_way_before_it_reports_arrival():
    navigator = Navigator(0.0)
    plan = decide(navigator, arrived=True, face=1.0)
    assert (navigator.outcome, plan.yaw, len(plan.points)) == (None, 1.0, 0)
    plan = decide(navigator, yaw=0.98, arrived=True, face=1.0)
    assert (navigator.outcome.code, plan.yaw, len(plan.points)) == (ErrorCode.NONE, None, 0)


@pytest.mark.parametrize(("timeout", "code"), [(10, ErrorCode.TIMEOUT), (0, ErrorCode.BLOCKED)])
def test_a_robot_that_gets_nowhere_gives_up_and_stops(timeout, code):
    navigator = Navigator(0.0, timeout)
    for second in range(60):
        navigator.tick(second)
        plan = decide(navigator)
    assert (navigator.outcome.code, len(plan.points)) == (code, 0)


def test_a_robot_that_stays_lost_gives_up_but_a_lapse_is_forgiven():
    navigator = Navigator(0.0)
    for second in range(30):
        assert (navigator.outcome is None) == (second <= 28)
        navigator.tick(second)
        decide(navigator, [(0.9 if second == 12 else 0.001, 0.0)] * 3)
    assert navigator.outcome.code is ErrorCode.UNKNOWN_PLACE


def test_silence_is_a_sensor_fault_but_a_clock_that_jumps_back_is_not():
    navigator = Navigator(100.0)
    navigator.tick(0.0)
    navigator.tick(4.0)
    assert (navigator.outcome, navigator.elapsed) == (None, 4.0)
    navigator.tick(6.0)
    assert navigator.outcome.code is ErrorCode.SENSOR_FAULT
