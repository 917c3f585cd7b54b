import json
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from tanav_bringup.cli import app
from tanav_bringup.resources import SHIPPED_MODEL
from tanav_core.bags.reader import Bag
from tanav_core.bags.writer import BagWriter
from tanav_core.errors import InputError
from tanav_core.scoring.registry import TrainingJob, load_scorer, train_scorer
from tanav_core.scoring.scorer import UnknownPlaceError
from tanav_core.scoring.ta import fitting
from tanav_sim.evaluation.episodes import draw_pose
from tanav_sim.stage import Stage


def tanav(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def figures(folder, *arguments):
    tanav(*arguments, "--json", folder / "result.json")
    result = json.loads((folder / "result.json").read_text())
    (folder / "result.json").unlink()
    return result


def without(bag, word, out):
    with BagWriter(out) as copy:
        for record in Bag(bag).records():
            if word not in record.topic:
                copy.add(record.topic, record.type_name, record.stamp_ns, bytes(record.data))
    return out


@pytest.fixture(scope="module")
def bag(room, tmp_path_factory):
    path = tmp_path_factory.mktemp("collect") / "bag"
    tanav("collect", "--world", room, "--minutes", 5, "--out", path)
    return path


@pytest.fixture(scope="module")
def brief_model(bag, tmp_path_factory):
    return train_scorer("ta", TrainingJob([bag], tmp_path_factory.mktemp("model"), steps=6))


def test_a_room_is_learnt_from_its_bag_and_only_the_scores_lead_there(room, bag, tmp_path):
    tanav("train", "nav", bag, "--out", tmp_path / "model", "--steps", 250, "--rooms", "none")
    made = {file.name for file in (tmp_path / "model").iterdir()}
    assert {"map.yaml", "graph.json", "trajectory.tum", "report.png", "report.json"} <= made
    evaluate = "eval", "nav", "--world", room, "--model", tmp_path / "model", "--workers", 1
    learnt = figures(tmp_path, *evaluate, "--episodes", 6)
    assert learnt["successes"] >= 5
    assert learnt["contacts"] == 0
    shuffled = figures(tmp_path, *evaluate, "--episodes", 3, "--shuffle-scores")
    assert shuffled["spl"] < 0.4 < 0.7 < learnt["spl"]


def test_a_bag_with_a_localiser_but_no_scans_trains_without_a_map(room, tmp_path):
    tanav("collect", "--world", room, "--minutes", 1.5, "--localiser", "--out", tmp_path / "bag")
    job = TrainingJob(
        [without(tmp_path / "bag", "scan", tmp_path / "blind")], tmp_path / "m", steps=2
    )
    assert train_scorer("ta", job).training["coverage"] is None
    assert not (tmp_path / "m" / "map.yaml").exists()


def test_the_shipped_model_drives_in_house_however_the_episodes_are_spread(tmp_path):
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) < 5e6
    alone, spread = (
        figures(tmp_path, "eval", "nav", "--episodes", 4, "--workers", n) for n in (1, 2)
    )
    assert (alone["successes"], alone["contacts"]) == (4, 0)
    assert alone["results"] == spread["results"]


def test_pictures_of_elsewhere_are_refused(hsr, room_stage):
    scorer, rng, other = (
        load_scorer(SHIPPED_MODEL, hsr),
        np.random.default_rng(0),
        Stage("house:7", hsr),
    )
    pictures = [stage.picture(draw_pose(stage.floor, rng)) for stage in (room_stage, other, other)]
    for picture in [*pictures, np.zeros((1, 1, 3), np.uint8)]:
        with pytest.raises(UnknownPlaceError):
            scorer.set_goal(picture, 0.5)


def test_a_model_that_recognises_little_says_so(brief_model):
    assert "held-out frames are recognised" in brief_model.training["notes"][-1]


def test_training_gives_the_same_model_without_the_simulators_topics(bag, brief_model, tmp_path):
    assert any(record.topic == "/sim/ground_truth" for record in Bag(bag).records())
    stripped = without(bag, "sim/", tmp_path / "bag")
    assert train_scorer("ta", TrainingJob([stripped], tmp_path / "model", steps=6)) == brief_model


def test_an_interrupted_training_resumes_to_the_same_model(bag, brief_model, tmp_path, monkeypatch):
    steps = []

    def interrupt_once(stage, done, total):
        if stage == "Training":
            steps.append(done)
            if steps == [1, 2, 3, 4]:
                raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0.0)
    job = TrainingJob([bag], tmp_path, steps=6, progress=interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        train_scorer("ta", job)
    assert train_scorer("ta", job) == brief_model
    assert steps == [1, 2, 3, 4, 4, 5, 6]


@pytest.mark.parametrize(("word", "cause"), [("camera", "no camera"), ("scan", "no usable laser")])
def test_a_bag_that_lacks_something_is_refused_and_leaves_nothing(bag, tmp_path, word, cause):
    with pytest.raises(InputError, match=cause):
        tanav("train", "nav", without(bag, word, tmp_path / "bag"), "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_too_short_a_drive_is_refused(room, tmp_path):
    tanav("collect", "--world", room, "--minutes", 0.1, "--out", tmp_path / "bag")
    with pytest.raises(InputError, match="at least 4 m"):
        tanav("train", "nav", tmp_path / "bag", "--out", tmp_path / "model")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("manifest.json", '"format_version": 1', '"format_version": 2', "format version 2"),
        ("manifest.json", "panorama", "pinhole", "is for a 120x120 pinhole camera"),
        ("manifest.json", '"ta"', '"other"', "no scorer called 'other'"),
        ("manifest.json", '"scorer"', "", "is damaged"),
        ("calibration.json", "pace", "race", "does not match the checksum"),
    ],
)
def test_an_unfit_model_is_refused(hsr, tmp_path, file, old, new, cause):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    (model / file).write_text((model / file).read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_scorer(model, hsr)


def test_nothing_is_overwritten(bag):
    for command in ("collect", "--out", bag), ("train", "nav", bag, "--out", bag):
        with pytest.raises(InputError, match="already exists"):
            tanav(*command)
    with pytest.raises(InputError, match="already exists"):
        tanav("eval", "nav", "--json", bag / "metadata.yaml")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["collect", "--world", "nowhere.sdf", "--out", "bag"], "no world 'nowhere.sdf'"),
        (["collect", "--minutes", "nan", "--out", "bag"], "--minutes must be"),
        (["collect", "--robot", "r2", "--out", "bag"], "hsr"),
        (["eval", "nav", "--world", "house:3"], "give --model"),
        (["eval", "nav", "--robot", "tracked"], "picture goals need a panorama"),
        (["eval", "nav", "--robot", "kabutobot"], "kabutobot has no laser"),
        (["collect", "--robot", "kabutobot", "--out", "bag"], "kabutobot has no laser"),
    ],
)
def test_bad_arguments_are_named(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        tanav(*arguments)
    assert not list(tmp_path.iterdir())
