import math

import numpy as np
import pytest
import torch

from tanav_core.geometry import Pose, wrap
from tanav_core.images import resize
from tanav_core.scoring.ta.augmentation import vary
from tanav_core.scoring.ta.belief import Belief
from tanav_core.scoring.ta.calibration import HORIZONS, calibrate
from tanav_core.scoring.ta.network import COLUMNS, PlaceNetwork
from tanav_core.scoring.ta.places import Lattice, distance_to_drives, driven_floor
from tanav_core.scoring.ta.recogniser import HEIGHT, WIDTH
from tanav_core.scoring.ta.viewpoints import step_aside


def view(stage, pose):
    return resize(stage.picture(Pose(*pose)), WIDTH, HEIGHT)


def difference(a, b):
    return np.abs(a.astype(float) - b).mean()


def test_rolling_the_panorama_keeps_the_place_and_turns_the_heading():
    torch.manual_seed(0)
    network, pictures = PlaceNetwork(20).eval(), torch.randint(256, (2, HEIGHT, WIDTH, 3))
    with torch.no_grad():
        (logits, heading), (rolled, turned) = network(pictures), network(pictures.roll(24, 2))
    assert torch.allclose(logits, rolled, atol=1e-5)
    turn = (torch.view_as_complex(turned) / torch.view_as_complex(heading)).angle()
    assert turn.tolist() == pytest.approx([3 * math.tau / COLUMNS] * 2, abs=0.01)


def test_a_varied_panorama_looks_like_the_view_after_its_turn(room_stage):
    varied, turns = vary(np.array([view(room_stage, (0, 1, 0))] * 12), np.random.default_rng(0))
    views = [view(room_stage, (0, 1, k * math.tau / 24)) for k in range(24)]
    for picture, turn in zip(varied[4:], turns[4:], strict=True):
        likeness = [np.corrcoef(picture.ravel(), other.ravel())[0, 1] for other in views]
        assert abs(wrap(np.argmax(likeness) * math.tau / 24 - turn)) < math.tau / 24


def test_a_made_up_viewpoint_resembles_the_real_one(room_stage):
    floor = np.mgrid[-2.05:2.06:0.05, -1.55:1.56:0.05].reshape(2, -1).T
    poses = np.tile([-2.05, 1.55, 0.7], (40, 1))
    original = view(room_stage, poses[0])
    pictures = np.array([original] * len(poses))
    away = distance_to_drives([point[None] for point in floor])
    step_aside(pictures, poses, away, room_stage.robot.camera.fov, np.random.default_rng(0))
    truths = np.array([view(room_stage, pose) for pose in poses])
    assert difference(pictures, truths) < 0.7 * difference(original, truths)


@pytest.mark.parametrize("seed", range(5))
def test_the_labels_of_a_point_average_to_it(seed):
    rng = np.random.default_rng(seed)
    trail = rng.normal(0, 0.2, (50, 2)).cumsum(axis=0) + rng.uniform(-50, 50, 2)
    lattice = Lattice(distance_to_drives([trail]), 0.35)
    points = trail + rng.uniform(-0.12, 0.12, trail.shape)
    classes, weights = lattice.labels(points)
    assert np.allclose((lattice.places[classes] * weights[..., None]).sum(axis=1), points)


def test_crossing_drives_join_but_a_localisers_jump_is_no_way():
    east, north = np.linspace((-2, 0), (2, 0), 9), np.linspace((0, -2), (0, 2), 9)
    floor = driven_floor(distance_to_drives([east, np.vstack([north, (3, 2)])]))
    costs = floor.travel_costs(east[0])
    assert costs[floor.index(north[-1])] == pytest.approx(3.8, abs=0.2)
    assert costs[floor.index(np.array([3.0, 2.0]))] == np.inf


def test_the_belief_ignores_a_stray_sighting_but_follows_a_lasting_change():
    belief, odom, elsewhere = Belief(), Pose(1, 2, 3), Pose(-4, 0, 1)
    for step in range(12):
        odometry = Pose(0.1 * step)
        seen = (elsewhere if step == 8 else odom).compose(odometry)
        assert belief.update(seen, 0.9, odometry) == (step != 8)
        assert belief.odom == pytest.approx(odom)
    for _ in range(6):
        belief.update(elsewhere, 0.9, Pose())
    assert belief.odom == pytest.approx(elsewhere)


def test_calibration_recovers_how_often_and_how_fast():
    rng = np.random.default_rng(0)
    confidences = rng.uniform(0.05, 0.95, 3000)
    odds = (confidences / (1 - confidences)) ** 2
    metres = np.linspace(0, 100, 500)
    fit = calibrate(confidences, rng.random(3000) < odds / (1 + odds), [(6 * metres, metres)])
    assert fit.reliability(0.75) == pytest.approx(0.9, abs=0.03)
    chances = fit.in_time(np.array([2.5, 20.0]))
    assert chances[0, HORIZONS == 18] == pytest.approx(0.5)
    assert (np.diff(chances, axis=0) < 0).all()
    assert (np.diff(chances, axis=1) < 0).all()
