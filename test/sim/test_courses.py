import json
import math

import cv2
import numpy as np
import pytest

from tanav_bringup.cli import bench_rrt_star
from tanav_bringup.cli.eval_avoid import avoid
from tanav_core.errors import InputError
from tanav_core.geometry import Pose
from tanav_core.maps import OccupancyMap
from tanav_core.navigator import ErrorCode, Navigator
from tanav_core.planning.pilot import Pilot
from tanav_core.planning.rrt_star import Space
from tanav_sim.benchmarks.shortest import shortest_lengths
from tanav_sim.lockstep import Lockstep
from tanav_sim.simulator import Simulator


def course(folder, name, gap):
    """3 by 5 m, with a wall across it at y = 2 that has a gap of so many metres at its left."""
    picture = np.full((100, 60), 255, np.uint8)
    picture[58:60, round(gap / 0.05) :] = 0
    cv2.imwrite(str(folder / f"{name}.png"), picture)
    path = folder / f"{name}.yaml"
    limits = "occupied_thresh: 0.65, free_thresh: 0.196"
    path.write_text(f"{{image: {name}.png, resolution: 0.05, origin: [0, 0, 0], {limits}}}")
    return path


def test_a_course_with_a_gap_is_passed_and_one_without_fails_untouched(tmp_path):
    course(tmp_path, "open", 0.75)
    course(tmp_path, "shut", 0.5)
    avoid([tmp_path], "2,0.7,1.57", "2,4.3", json_file=tmp_path / "result.json")
    result = json.loads((tmp_path / "result.json").read_text())
    assert (result["episodes"], result["success_rate"], result["contacts"]) == (2, 0.5, 0)
    assert [run["outcome"] for run in result["results"]] == ["NONE", "BLOCKED"]


@pytest.mark.parametrize(
    ("start", "goal", "words"),
    [
        ("2,0.7", "2,4", "--start must be X,Y,YAW"),
        ("2,0.7,0", "nan,4", "--goal must be X,Y"),
        ("2,2,0", "2,4", "does not fit at the start"),
        ("2,0.7,0", "20,4", "does not fit at the goal"),
    ],
)
def test_a_bad_start_or_goal_is_refused(tmp_path, start, goal, words):
    with pytest.raises(InputError, match=words):
        avoid([course(tmp_path, "open", 0.75)], start, goal)


def test_the_hsr_drives_round_a_table_top_that_its_map_lacks(room_stage):
    cells = np.pad(np.zeros((80, 100), np.int8), 2, constant_values=100)
    grid, start = OccupancyMap(cells, 0.05, Pose(-2.6, -2.1)), Pose(-0.3, 0, 0)
    truth, navigator = Simulator(room_stage, start), Navigator(0.0, 90.0)
    stack, pilot = Lockstep(truth), Pilot(room_stage.robot, grid, (2.0, 0.0), math.pi / 2, 0.3)
    while not navigator.outcome:
        stack.step(lambda paths: navigator.decide(*pilot.decide(paths, stack.local_map, start)))
        navigator.tick(truth.now)
    assert (navigator.outcome.code, truth.contacts) == (ErrorCode.NONE, 0)
    assert truth.pose == pytest.approx((2, 0, math.pi / 2), abs=0.3)


def test_the_shortest_path_round_a_disc_is_two_tangents_and_an_arc():
    clearance = np.hypot(*(np.indices((200, 200)) - 100)).astype(np.float32)
    space = Space(clearance, 30.0, 30.001, 0.0, 0.0, math.inf, -math.inf, True)
    (length,) = shortest_lengths(space, np.array([(40.0, 100.0)]), np.array([(160.0, 100.0)]))
    assert length == pytest.approx(2 * math.sqrt(60**2 - 30**2) + 30 * math.pi / 3, rel=0.002)


def test_both_planners_get_within_three_percent_and_neither_beats_the_optimum(
    tmp_path, monkeypatch
):
    pytest.importorskip("ompl")
    from tanav_description import load_robot
    from tanav_sim.benchmarks import rrt_star

    monkeypatch.setattr(rrt_star, "QUERIES", 8)
    monkeypatch.setattr(rrt_star, "PEER_SECONDS", 60.0)
    races = rrt_star.race(str(course(tmp_path, "open", 1.0)), load_robot("tracked"), min)
    lengths = np.array(races)[:, 2:]
    assert lengths.shape == (8, 2)
    assert 0.995 < lengths.min() <= lengths.max() <= 1.03


def test_bench_says_so_when_ompl_is_absent(monkeypatch, capsys):
    monkeypatch.setattr(bench_rrt_star, "find_spec", lambda name: None)
    bench_rrt_star.time_rrt_star("house", {}, required=False)
    assert "OMPL is not installed" in capsys.readouterr().err
    with pytest.raises(InputError, match="OMPL is not installed"):
        bench_rrt_star.time_rrt_star("house", {}, required=True)
