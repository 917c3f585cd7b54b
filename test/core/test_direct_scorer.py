from dataclasses import replace

import numpy as np
import pytest
import torch

from tanav_core.bags.drive import read_drive
from tanav_core.bags.drive_writer import DriveWriter
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist
from tanav_core.model_folder import save_model
from tanav_core.planning.paths import MAX_POINTS, Candidates
from tanav_core.scoring.direct import training
from tanav_core.scoring.direct.examples import Examples
from tanav_core.scoring.direct.network import ACTIONS, HORIZON, WEIGHTS, DirectNetwork
from tanav_core.scoring.direct.scorer import DirectScorer
from tanav_core.scoring.registry import TrainingJob, load_scorer, train_scorer
from tanav_core.sensors import Frame, Odometry, Scan
from tanav_sim.evaluation.episodes import draw_episode
from tanav_sim.evaluation.lockstep import Attempt
from tanav_sim.stage import Stage

STEPS = 130


def record(path, robot, blue=0):
    """Step k has red 2k - 4 and a forward command of k mm/s. Nothing localises the robot."""
    with DriveWriter(path, robot) as bag:
        for step in range(STEPS):
            stamp = step * 0.1
            picture = np.full((120, 120, 3), (np.clip(2 * step - 4, 0, 255), 0, blue), np.uint8)
            scan = Scan(stamp, np.ones(5), -1.0, 0.5, 0.1, 9.0, robot.laser.mount.matrix())
            odometry = Odometry(stamp, Pose(), Twist())
            bag.write(Frame(stamp, picture), scan, odometry, Twist(step / 1000))
    return path


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(training, "BATCH", 4)


@pytest.fixture(scope="module")
def bag(tmp_path_factory, hsr):
    return record(tmp_path_factory.mktemp("drive"), hsr)


@pytest.fixture(scope="module")
def drive(bag):
    return read_drive(bag)


def batch_of(examples, *pairs):
    return examples.batch(np.array(pairs), examples.pictures(np.array(pairs)))


def timed(drive, stamps):
    return replace(drive, stamps=stamps, commands=np.tile(stamps[:, None], 3))


def test_actions_are_positive_until_the_goal_and_negative_when_the_pictures_are_swapped(drive):
    pairs, actions, labels = batch_of(Examples([drive]), (10, 13), (5, 125))
    assert labels.tolist() == [[1] * 3 + [0] * 97, [1] * 100, [0] * 100, [0] * 100]
    assert (1000 * actions[0, :, 0]).round().tolist() == list(range(10, 110))
    assert torch.equal(actions[:2], actions[2:])
    reds = 127.5 * (pairs[:, ::3, 0, 0].numpy() + 1)
    assert reds == pytest.approx(np.array([[16, 22], [6, 246], [22, 16], [246, 6]]), abs=2)


def test_goals_lie_from_one_action_to_the_horizon_ahead(drive):
    moments = Examples([timed(drive, np.arange(9000) / 10)]).draw(50_000, np.random.default_rng(0))
    assert set(np.diff(moments).ravel()) == set(range(1, HORIZON + 1))


def test_no_example_spans_a_silence_or_two_bags(drive):
    stamps = np.arange(200) / 10
    examples = Examples([timed(drive, np.append(stamps, stamps + 60)), timed(drive, stamps)])
    starts, goals = examples.draw(1000, np.random.default_rng(0)).T
    assert set(starts // 200) == {0, 1, 2}
    assert (starts // 200 == goals // 200).all()
    assert (starts % 200 + ACTIONS < 200).all()


def test_an_action_lasts_a_tenth_of_a_second_whatever_the_frame_rate(drive):
    examples = Examples([timed(drive, np.arange(600) / 30)])
    batch = examples.batch(np.array([[0, 1]]), np.zeros((1, 2, 120, 120, 3), np.uint8))
    assert batch.actions[0, :, 0].numpy() == pytest.approx(np.arange(ACTIONS) / 10, abs=0.05)


def test_pictures_come_from_the_right_bag(drive, tmp_path, hsr):
    examples = Examples([drive, read_drive(record(tmp_path, hsr, blue=200))])
    colours = examples.pictures(np.array([STEPS + 12, 52]))[:, 0, 0]
    assert colours == pytest.approx(np.array([[20, 0, 200], [100, 0, 0]]), abs=3)


def test_drives_that_teach_nothing_are_refused(drive):
    with pytest.raises(InputError, match="10 s of driving"):
        Examples([timed(drive, np.arange(ACTIONS) / 10)])
    with pytest.raises(InputError, match="cmd_vel"):
        Examples([replace(drive, commands=0 * drive.commands)])


def test_bags_from_different_cameras_are_refused(bag, tmp_path, hsr):
    pinhole = hsr.model_copy(update={"camera": hsr.camera.model_copy(update={"lens": "pinhole"})})
    job = TrainingJob([bag, record(tmp_path / "other", pinhole)], tmp_path / "model")
    with pytest.raises(InputError, match="other is for a 120x120 pinhole"):
        train_scorer("ta-direct", job)
    assert not job.out.exists()


def test_an_output_knows_no_later_action_and_sharing_the_pair_changes_nothing():
    torch.manual_seed(0)
    network, pair = DirectNetwork().eval(), torch.randn(1, 6, 120, 120)
    actions = torch.randn(2, ACTIONS, 3)
    actions[1, :40] = actions[0, :40]
    logits = network(pair, actions)
    torch.testing.assert_close(logits, network(pair.repeat(2, 1, 1, 1), actions))
    torch.testing.assert_close(logits[0, :40], logits[1, :40])
    assert not torch.allclose(logits[0, 40], logits[1, 40])


def test_the_network_fits_a_few_examples(drive):
    torch.manual_seed(0)
    network, batch = DirectNetwork(), batch_of(Examples([drive]), (0, 50), (25, 129))
    optimiser = torch.optim.Adam(network.parameters(), training.LEARNING_RATE)
    for _ in range(60):
        training.learn(network, optimiser, batch)
    guesses = network.eval()(batch.pairs, batch.actions) > 0
    assert (guesses == batch.labels).float().mean() > 0.95


def test_a_resumed_training_equals_an_unbroken_one(bag, tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "SAVE_EVERY", 2)
    monkeypatch.setattr(training, "READ_AHEAD", 3)
    job, seen = TrainingJob([bag], tmp_path / "broken", seed=7, steps=5), []
    with pytest.raises(KeyboardInterrupt):
        train_scorer("ta-direct", replace(job, progress=interrupt))
    resumed = train_scorer("ta-direct", replace(job, progress=lambda *now: seen.append(now)))
    assert [done for stage, done, _ in seen if stage == "Training"] == [2, 3, 4, 5]
    assert resumed == train_scorer("ta-direct", replace(job, out=tmp_path / "unbroken"))
    assert resumed.training["iterations"] == 5


class Certain(torch.nn.Module):
    """Gives the labels of a goal that is `ahead` actions away along each path."""

    def __init__(self, *ahead):
        super().__init__()
        self.logits = torch.where(torch.arange(ACTIONS) < torch.tensor(ahead)[:, None], 0.0, -20.0)

    def forward(self, pairs, actions):
        return self.logits


@pytest.mark.parametrize(
    ("ahead", "tolerance", "arrived"),
    [((14, 14), 0.3, True), ((16, 16), 0.3, False), ((16, 16), 0.5, True), ((99, 900), 5, False)],
)
def test_arrival_is_a_goal_within_the_tolerance_at_full_speed(ahead, tolerance, arrived, hsr):
    scorer, view = DirectScorer(Certain(*ahead), hsr.camera, hsr.drive), np.zeros((9, 9, 3), "u1")
    scorer.set_goal(view, tolerance)
    paths = Candidates(0.0, Pose(), np.zeros((2, MAX_POINTS, 2)), np.array([1, 1]))
    scores = scorer.score(view, Pose(), paths)
    assert scores.arrived == arrived
    assert scores.best == np.argmax(ahead)


def test_a_trained_model_loads_and_drives(bag, tmp_path, hsr):
    train_scorer("ta-direct", TrainingJob([bag], tmp_path, steps=2))
    stage = Stage("house", hsr)
    attempt = Attempt(stage, load_scorer(tmp_path, hsr), draw_episode(stage.floor, 0, 0))
    assert len(list(zip(range(20), attempt.steps(), strict=False))) == 20
    assert attempt.simulator.odometry().pose != Pose()
    assert attempt.simulator.contacts == 0


def test_other_weights_are_refused(bag, tmp_path, hsr):
    manifest = train_scorer("ta-direct", TrainingJob([bag], tmp_path, steps=1))
    save_model(tmp_path, manifest, {WEIGHTS: b"something else"})
    with pytest.raises(InputError, match="direct model's weights"):
        load_scorer(tmp_path, hsr)
