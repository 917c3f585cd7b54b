import shutil
from dataclasses import replace

import numpy as np
import pytest

from tanav_bringup.resources import SHIPPED_MODEL
from tanav_core.geometry import Pose
from tanav_core.localisation.home import NoMapError, load_home
from tanav_core.localisation.localiser import Certainty, Localiser
from tanav_core.maps import FREE, OCCUPIED, OccupancyMap
from tanav_core.matching import Field
from tanav_core.matching.search import is_near
from tanav_core.scoring.registry import load_scorer
from tanav_sim.evaluation import localisation
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage


@pytest.fixture(scope="module")
def house(hsr):
    return Stage("house", hsr)


@pytest.fixture(scope="module")
def bare_room():
    """The walls of the room, which look the same after half a turn."""
    cells = np.pad(np.full((79, 99), FREE, np.int8), 1, constant_values=OCCUPIED)
    return Field.from_map(OccupancyMap(cells, 0.05, Pose(-2.525, -2.025)))


def watch(localiser, simulator, seconds, change=lambda scan: scan):
    for _ in range(round(10 * seconds)):
        simulator.step()
        localiser.update(change(simulator.scan()), Pose())
    return localiser.odom


@pytest.mark.parametrize("source", [SHIPPED_MODEL, SHIPPED_MODEL / "laser_map.yaml"])
def test_the_pose_is_found_held_and_found_again(house, hsr, source, monkeypatch):
    monkeypatch.setattr(localisation, "DRIVING", 15.0)
    tracks = [localisation.run_episode(house, load_home(source, hsr), 0, n) for n in range(5)]
    counts = "found_at_start", "held_while_driving", "found_after_carrying"
    assert [localisation.summarise(tracks)[name] for name in counts] == [5, 5, 5]
    wrong = tracks[0]._replace(carried=tracks[0].carried + (0, 0, 0, 0.2, 0, 0))
    assert localisation.summarise([wrong, *tracks[1:]])["found_after_carrying"] == 4


def test_the_camera_settles_what_the_scan_cannot(bare_room, room_stage):
    for pose in Pose(-1.5, 1.0, 2.0), Pose(1.5, -1.0, 2.0 - np.pi):
        simulator, localiser = Simulator(room_stage, pose), Localiser(bare_room)
        watch(localiser, simulator, 1.0)
        assert localiser.certainty is Certainty.AMBIGUOUS
        localiser.sight(simulator.now, pose.compose(Pose(0.2, 0.1, 0.1)), 0.9, Pose())
        assert watch(localiser, simulator, 0.9) == pytest.approx(pose, abs=0.03)
        assert localiser.certainty is Certainty.KNOWN


def test_someone_who_hides_half_the_scan_does_not_move_the_pose(house, hsr):
    localiser = Localiser(load_home(SHIPPED_MODEL, hsr).field)
    simulator = Simulator(house, house.middle("hallway"))
    before = watch(localiser, simulator, 1.0)

    def hidden(scan):
        return replace(scan, ranges=np.where(np.arange(721) < 360, 0.25, scan.ranges))

    assert is_near(watch(localiser, simulator, 5.0, hidden), before)


def test_a_robot_carried_out_of_the_map_gives_no_pose(house, bare_room, room_stage):
    localiser, simulator = Localiser(bare_room), Simulator(room_stage, Pose(-1.0, 0.5, 0.3))
    assert watch(localiser, simulator, 1.0)
    simulator.stage, simulator.pose = house, house.middle("bathroom")
    assert watch(localiser, simulator, 2.0) is None


def test_a_clock_that_jumps_back_starts_it_afresh(house, hsr):
    localiser, fresh = (Localiser(load_home(SHIPPED_MODEL, hsr).field) for _ in range(2))
    watch(localiser, Simulator(house, house.middle("hallway")), 1.0)
    poses = [
        watch(one, Simulator(house, house.middle("kitchen")), 0.3) for one in (localiser, fresh)
    ]
    assert poses[0] == poses[1] is not None


def test_a_model_from_before_maps_still_navigates_and_says_why_it_cannot_localise(hsr, tmp_path):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "old", ignore=shutil.ignore_patterns("*map*"))
    assert load_scorer(model, hsr).camera == hsr.camera
    with pytest.raises(NoMapError, match="train it again"):
        load_home(model, hsr)
