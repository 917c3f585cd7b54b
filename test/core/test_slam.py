import json
from dataclasses import replace

import numpy as np
import pytest
from floor_plans import RING, ROUND, TWINS, box, drive, in_bedroom

from tanav_core.errors import InputError
from tanav_core.geometry import Pose, between, compose
from tanav_core.maps import load_map
from tanav_core.slam import appearance, map_home, map_logs
from tanav_core.slam.atlas import Atlas
from tanav_core.slam.closing import close_loops
from tanav_core.slam.graph import Edge, PoseGraph
from tanav_core.slam.tracks import follow
from tanav_core.slam.trajectory import common_frame

BACKWARDS = [(9.8, 6), (9.3, 1.8), (2, 1.2)]


def mapped(*drives):
    """The map, the pose of the true frame in it, and the worst error of a position."""
    logs, truths = zip(*drives, strict=True)
    home, truth = map_logs(logs), np.vstack(truths)
    poses = np.vstack([home.poses(k, log.odometry[:, 0]) for k, log in enumerate(logs)])
    frame = common_frame(poses, truth)
    return home, Pose(*frame), np.nanmax(np.hypot(*(compose(frame, truth) - poses)[:, :2].T))


def state(grid, frame, x, y):
    column, row = grid.origin.inverse().apply(frame.apply(np.array([x, y]))) / grid.resolution
    return grid.cells[int(row) - 1 : int(row) + 2, int(column) - 1 : int(column) + 2].max()


def localised(log, truth, frame=(0.0, 0.0, 0.0)):
    inverse = between(log.odometry[:, 1:], np.zeros(3))
    drift = compose(compose(np.array(frame), truth), inverse)
    return replace(log, corrections=np.column_stack([log.odometry[:, 0], drift])), truth


@pytest.fixture(scope="module")
def ring():
    return drive(lambda t: RING + box(5 + t / 2, 2.4, 0.3, 0.3) * int(t < 5), ROUND)


def test_a_loop_is_closed_and_a_passer_by_leaves_no_trace(ring, tmp_path):
    home, frame, error = mapped(ring)
    assert error < 0.03
    assert home.figures["loops"] > 5
    assert not home.notes
    for name, content in home.files().items():
        (tmp_path / name).write_bytes(content)
    grid = load_map(tmp_path / "map.yaml")
    assert np.array_equal(grid.cells, home.map.cells)
    assert [state(grid, frame, 5.5, y) for y in (0, 1, 3, 4)] == [100, 0, 100, -1]
    assert not any(state(grid, frame, x, 2.4) for x in np.arange(5, 8, 0.1))
    assert abs(np.sin(2 * frame.yaw)) < 0.01
    stamps, x, y = np.loadtxt(tmp_path / "trajectory.tum").T[:3]
    assert np.c_[x, y] == pytest.approx(home.poses(0, stamps)[:, :2], abs=1e-3)
    assert len(json.loads(home.files()["graph.json"])["loops"]) == home.figures["loops"]
    assert home.files() == map_logs([ring[0]]).files()


def test_appearance_closes_a_loop_that_has_drifted_out_of_reach(ring):
    (track,) = follow(ring[0], 0, lambda amount: None)
    for k, keyframe in enumerate(track.keyframes[30:], 30):
        slipped = Pose(0, 3.5).compose(keyframe.pose)
        weakest = replace(keyframe.weakest, hit=0.0)
        track.keyframes[k] = replace(keyframe, pose=slipped, weakest=weakest)
    atlas = Atlas([ring[0]], [track])
    atlas.surroundings = Atlas([ring[0]], follow(ring[0], 0, lambda amount: None)).surroundings
    close_loops(atlas, atlas.nodes[0], lambda amount: None)
    end = ring[1][round(track.keyframes[-1].stamp / 0.2)]
    assert atlas.graph.poses[-1] == pytest.approx(between(ring[1][0], end), abs=0.1)


def test_a_panorama_looks_the_same_whichever_way_the_robot_faces(ring):
    here, there = np.random.default_rng(0).integers(20, 200, (2, 6, 32, 3), np.uint8)
    glimpses = {0.0: here, 1.0: np.roll(here, 11, axis=1), 2.0: there}
    looks = appearance.of_panoramas(replace(ring[0], glimpses=glimpses), np.arange(3.0))
    assert looks[0] @ looks[2] < 0.9 < 0.999 < looks[0] @ looks[1]


def test_false_closures_are_refused_or_dropped():
    truth, covariance = np.c_[np.arange(30.0), np.zeros((30, 2))], np.eye(3) * 0.02**2
    graph, nodes = PoseGraph(truth.copy()), np.arange(30)
    graph.steps = [Edge(k, k + 1, Pose(1), covariance) for k in range(29)]
    false = [Edge(k, k + 20, Pose(), covariance) for k in range(4)]
    assert not graph.admit(nodes, false)
    graph.loops += false
    graph.optimise(nodes)
    assert graph.poses == pytest.approx(truth, abs=0.05)
    assert graph.prune() == 4


def test_look_alike_rooms_stay_apart():
    corners = [(1.5, 1), *in_bedroom(0), (1.5, 1), (5.5, 1), *in_bedroom(4), (5.5, 1), (9, 1)]
    both = drive(TWINS, corners)
    assert mapped(both, drive(TWINS, [*in_bedroom(4), (5.5, 1), (10, 1)]))[2] < 0.05
    with pytest.raises(InputError, match="look alike"):
        mapped(both, drive(TWINS, [(7.3, 3), (6.5, 3.2), (7.4, 3.4)]))


def test_another_days_bag_merges_though_furniture_has_moved(ring):
    home, _, error = mapped(ring, drive(RING[:-5] + box(8.5, 0, 1, 0.6), BACKWARDS))
    assert error < 0.04
    assert not home.notes


def test_bags_that_never_overlap_are_named(ring):
    with pytest.raises(InputError, match="in upstairs and in bag never overlap"):
        mapped(ring, drive(TWINS, [(9, 1), (1.5, 1), *in_bedroom(0)], name="upstairs"))


def test_a_carried_robot_is_found_again():
    home, _, error = mapped(carried := drive(RING, ROUND, BACKWARDS))
    assert error < 0.04
    assert np.isfinite(home.poses(0, carried[0].scan_stamps)).all()
    assert "was carried" in home.notes[0]
    assert "found again" in home.notes[0]


def test_what_follows_a_carry_to_an_unknown_place_is_left_out(ring):
    end = ring[0].seconds + 0.1
    home, _, error = mapped(drive(lambda t: RING if t < end else TWINS, ROUND, in_bedroom(0)))
    assert error < 0.04
    assert np.isnan(home.poses(0, [end + 1])).all()
    assert "are left out" in home.notes[0]


def test_a_short_bag_says_that_it_closes_no_loop():
    log, truth = drive(RING, ROUND[:2])
    assert "too short to close a loop" in mapped((log, truth))[0].notes[0]
    assert map_logs([replace(log, scans=log.scans[:1])]).map.occupied.any()


def test_the_first_localisers_frame_is_kept_and_anothers_is_not_believed(ring):
    second = localised(*drive(RING, BACKWARDS), frame=(-3, 1, 2))
    _, frame, error = mapped(localised(*ring, frame=(5, 6, 1)), second)
    assert frame == pytest.approx((5, 6, 1), abs=0.02)
    assert error < 0.04


def test_a_localiser_joins_bags_that_do_not_overlap_unless_it_began_a_new_map():
    west, east = drive(TWINS, in_bedroom(0)), drive(TWINS, [(9, 1), (10.3, 2)])
    home, _, error = mapped(localised(*west), localised(*east))
    assert error < 0.05
    assert "taken to share their map" in home.notes[0]
    with pytest.raises(InputError, match="never overlap"):
        mapped(localised(*west), localised(*east, frame=between(east[1][0], np.zeros(3))))


def test_without_scans_a_localisers_poses_are_used_and_there_is_no_map(ring):
    blind = replace(ring[0], scans=[])
    home, frame, error = mapped(localised(blind, ring[1]))
    assert (home.map, list(home.files())) == (None, ["trajectory.tum"])
    assert (*frame, error) == pytest.approx((0, 0, 0, 0), abs=1e-6)
    with pytest.raises(InputError, match="no usable laser scans, and no localisation"):
        map_logs([blind])


def test_a_spinning_lasers_skew_is_taken_out():
    log, truth = drive(RING, ROUND, sweep_time=0.15)
    skewed, straight = (map_logs([replace(log, sweep_time=time)]) for time in (0.0, 0.15))
    errors = [
        np.abs(between(between(truth[0], truth), between(poses[0], poses))[:, 2]).max()
        for poses in (home.poses(0, log.scan_stamps) for home in (skewed, straight))
    ]
    assert errors[1] < min(0.01, errors[0] / 2)


def test_the_real_turtlebots_scans_lie_on_thin_walls(test_data):
    home = map_home([test_data / "bags/turtlebot4_real/bags/macfirst_floor_take_2"])
    walls = home.map.occupied
    assert 60 < home.figures["free_area"] < 90
    assert (
        walls[2:] & walls[1:-1] & walls[:-2] & np.roll(walls, 2, 1)[1:-1]
    ).sum() < walls.sum() / 10
