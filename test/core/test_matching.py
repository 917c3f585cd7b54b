import subprocess
import sys

import cv2
import numpy as np
import pytest
from floor_plans import RING, TWINS, box, line, scan_at

from tanav_core.geometry import Pose, wrap
from tanav_core.mapping.tracker import ScanTracker
from tanav_core.maps import FREE, OCCUPIED, OccupancyMap
from tanav_core.matching import Field, Spread, View, locate, search
from tanav_core.matching.search import is_near

HERE = Pose(2.0, 1.7, 0.4)


def view(walls, pose):
    return View.from_scan(scan_at(walls, pose))


def drawn(walls, resolution=0.05, origin=None):
    origin = origin or Pose(-1.012, -1.031)
    cells = np.full((round(20 / resolution),) * 2, FREE, np.uint8)
    for wall in origin.inverse().apply(np.array(walls, float)) / resolution:
        cv2.line(cells, *wall.astype(int).tolist(), OCCUPIED)
    return Field.from_map(OccupancyMap(cells.astype(np.int8), resolution, origin))


def test_refining_on_a_scan_finds_the_pose_to_millimetres():
    step = Pose(0.2, -0.1, 0.08)
    match = Field(view(RING, HERE).surfaces).refine(view(RING, HERE.compose(step)), Pose())
    assert match.pose == pytest.approx(step, abs=0.005)
    assert match.is_firm


def test_along_a_bare_corridor_the_guess_stands():
    walls = line((-40, 1), (40, 1)) + line((-40, -1), (40, -1))
    field, seen = Field(view(walls, Pose()).surfaces), view(walls, Pose(0.3, 0.1))
    match = field.refine(seen, Pose(0.3, 0.0, 0.03), Spread(0.05, 0.05))
    assert match.pose == pytest.approx((0.3, 0.1, 0), abs=0.01)
    assert not match.is_firm


@pytest.mark.parametrize("resolution", [0.02, 0.05, 0.2])
def test_a_scan_is_located_on_a_turned_map_of_any_resolution(resolution):
    field = drawn(RING, resolution, Pose(2, -5, 0.6))
    for pose in HERE, Pose(10, 6, -2.5), Pose(4, 6.5, 3.1):
        assert is_near(locate(field, view(RING, pose))[0].pose, pose, Spread(resolution, 0.03))


def test_look_alike_rooms_are_both_offered_and_a_window_chooses():
    field, seen = drawn(TWINS), view(TWINS, Pose(3.3, 3, 1))
    assert sorted(m.pose.x for m in locate(field, seen, 2)) == pytest.approx([3.3, 7.3], abs=0.05)
    best = search(field, seen, Pose(6.5, 3.6, 0.7), Spread(1.0, 0.4))[0]
    assert best.pose == pytest.approx((7.3, 3, 1), abs=0.05)


def test_beams_through_a_wall_lower_the_score_though_they_all_hit():
    screened = RING + box(3.5, 0.5, 0.1, 2)
    new = drawn(RING).fit(view(screened, HERE), HERE)
    gone = drawn(screened).fit(view(RING, HERE), HERE)
    assert new.blocked < 0.01 < 0.1 < gone.blocked
    assert gone.score < 0.9 < 0.95 < gone.hit


def test_an_empty_scan_or_field_matches_nothing():
    nothing = View.from_points(np.empty((0, 2)))
    assert locate(drawn(RING), nothing) == locate(drawn([[(50, 50), (51, 50)]]), view(RING, HERE))
    assert drawn(RING).refine(nothing, HERE).pose == pytest.approx(HERE)
    assert search(Field(nothing.surfaces), view(RING, HERE), HERE, Spread(1, 1)) == []


def test_the_tracker_rides_out_odometry_that_stalls_and_catches_up():
    tracker = ScanTracker()
    for step in range(20):
        counted = 8 if 8 < step < 14 else step
        truth = Pose(1.5 + 0.1 * step, 1.5, wrap(0.2 * step))
        pose = tracker.update(scan_at(RING, truth), Pose(0.1 * counted, 0, wrap(0.2 * counted)))
        assert not tracker.lost
    assert pose == pytest.approx(Pose(1.5, 1.5).between(truth), abs=0.02)


def test_matching_needs_no_gtsam():
    code = "import sys, tanav_core.mapping.tracker; print('gtsam' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
