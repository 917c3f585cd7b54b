import io

import numpy as np
import pytest
from PIL import Image

from tanav_core.geometry import Pose
from tanav_core.maps import FREE, OCCUPIED, OccupancyMap
from tanav_core.report.findings import Probes, cover, examine
from tanav_core.report.picture import draw


@pytest.mark.parametrize("origin", [Pose(), Pose(3.0, -7.0, 2.0)])
def test_the_end_of_a_corridor_that_was_not_driven_is_named_and_a_sealed_room_is_not(origin):
    cells = np.pad(np.full((30, 200), FREE, np.int8), 1, constant_values=OCCUPIED)
    cells[:, 160] = OCCUPIED
    grid = OccupancyMap(cells, 0.05, origin)
    trail = origin.apply(np.linspace((0.5, 0.8), (4.0, 0.8), 100))
    findings = examine(grid, coverage := cover(grid, trail), None)
    [gap] = findings.gaps
    x, y = origin.inverse().apply(np.array([gap.at.x, gap.at.y]))
    assert (4.5 < x < 7.7, y) == (True, pytest.approx(0.8, abs=0.1))
    assert findings.coverage == pytest.approx(4.1 / 7.3, abs=0.04)
    assert str(gap.at) in findings.advice()[0]
    assert Image.open(io.BytesIO(draw(findings, trail, grid, coverage))).width > 500


def test_a_patch_that_is_taken_for_another_is_weak_and_a_single_slip_is_not():
    points = np.repeat([(0.5, 0.5), (5.5, 0.5), (9.5, 0.5)], 8, axis=0)
    right, doubts = np.ones(24, bool), np.zeros(24)
    right[[0, 1, 2, 3, 8]], doubts[[0, 1, 2, 3, 8]] = False, 0.9
    findings = examine(None, None, Probes(points, right, np.tile((9.5, 3.0), (24, 1)), doubts))
    assert [(str(spot.at), spot.recognised) for spot in findings.weak_spots] == [
        ("(0.5, 0.5)", 0.5)
    ]
    assert [f"{pair.at}{pair.other}" for pair in findings.look_alikes] == ["(0.5, 0.5)(9.5, 3.0)"]
    assert findings.coverage is None
    assert draw(findings, points, None, None)
