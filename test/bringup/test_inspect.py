import json

import numpy as np
import pytest
import safetensors.torch
import yaml
from PIL import Image
from typer.testing import CliRunner

from tanav_bringup.cli import app
from tanav_bringup.inspection import examine
from tanav_core.bags import cdr
from tanav_core.bags.drive_writer import DriveWriter
from tanav_core.bags.writer import BagWriter
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, Twist
from tanav_core.model_folder import Manifest, save_model
from tanav_core.scoring.checkpoints import CHECKPOINT
from tanav_core.scoring.direct.network import WEIGHTS, DirectNetwork
from tanav_core.sensors import Frame, Odometry, Scan


@pytest.fixture
def inspect(tmp_path_factory):
    def run(name):
        result = tmp_path_factory.mktemp("result") / "result.json"
        arguments = ["inspect", str(name), "--json", str(result)]
        outcome = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert outcome.exit_code == 0
        return outcome.stdout, json.loads(result.read_text())

    return run


@pytest.fixture
def model(tmp_path, hsr):
    manifest = Manifest(scorer="ta-direct", camera=hsr.camera, training={"notes": ["A gap."]})
    save_model(tmp_path, manifest, {WEIGHTS: safetensors.torch.save(DirectNetwork().state_dict())})
    return tmp_path


def test_a_map_has_its_cells_counted_and_its_threshold_questioned(inspect, tmp_path):
    Image.fromarray(np.array([[254, 254, 254], [0, 205, 205]], np.uint8)).save(tmp_path / "a.pgm")
    (tmp_path / "a.yaml").write_text(
        "{image: a.pgm, resolution: 1, origin: [0, 0, 0], occupied_thresh: 0.65, free_thresh: 0.25}"
    )
    text, result = inspect(tmp_path / "a.yaml")
    assert (result["free"], result["occupied"], result["unknown"]) == (3, 1, 2)
    assert "Note: free_thresh 0.25" in text


def test_a_drive_is_counted_and_what_it_lacks_is_named(inspect, tmp_path, hsr):
    with DriveWriter(tmp_path, hsr) as bag:
        for stamp in range(5):
            scan = Scan(stamp, np.ones(5), -1.0, 0.5, 0.1, 9.0, np.eye(4))
            frame = Frame(stamp, np.zeros((120, 120, 3), np.uint8))
            bag.write(frame, scan, Odometry(stamp, Pose(stamp / 2), Twist()), Twist())
    text, result = inspect(tmp_path)
    assert result["topics"]["/scan"] == result["drive"]["frames"] == 5
    assert result["drive"]["metres"] == 2
    assert "needs at least" in text
    assert result["mapping"] == {"scans": 5, "depth_images": 0}
    assert inspect(tmp_path / "metadata.yaml")[1] == result
    (tmp_path / "metadata.yaml").unlink()
    assert inspect(tmp_path)[0].count("no usable metadata.yaml") == 1


def test_text_from_a_file_stays_text(inspect, tmp_path):
    topic = "/[bold]a[/red]\x1b[2J"
    with BagWriter(tmp_path) as bag:
        bag.add(topic, cdr.TWIST, 0, cdr.serialise(cdr.blank(cdr.TWIST)))
    text, result = inspect(tmp_path)
    assert r"/[bold]a[/red]\x1b[2J" in text
    assert "has no camera" in text
    assert result["topics"] == {topic: 1}


def test_public_bags_have_the_counts_that_their_recorders_wrote(test_data):
    files = sorted(test_data.glob("bags/**/metadata.yaml"))
    assert files
    for file in files:
        topics = yaml.safe_load(file.read_text())["rosbag2_bagfile_information"]
        assert examine(str(file.parent)).facts["topics"] == {
            topic["topic_metadata"]["name"]: topic["message_count"]
            for topic in topics["topics_with_message_count"]
        }


def test_a_generated_home_has_rooms_and_nothing_wrong(inspect):
    text, result = inspect("house:3")
    assert "kitchen" in result["rooms"]
    assert 20 < result["reachable_area"] < 130
    assert text.endswith("Nothing wrong was found.\n")


def test_a_world_that_cannot_be_driven_in_says_why(inspect, tmp_path):
    (tmp_path / "a.world").write_text(
        "<sdf><world><include><uri>model://gone</uri></include></world></sdf>"
    )
    first, second = inspect(tmp_path)[1]["notes"]
    assert "model://gone" in first
    assert "no walls" in second


def test_a_picture_is_known_by_its_content(inspect, tmp_path):
    Image.new("RGB", (30, 20), "red").save(tmp_path / "photo", "PNG")
    text, result = inspect(tmp_path / "photo")
    assert (result["kind"], result["width"], result["height"]) == ("picture", 30, 20)
    assert "one colour" in text


def test_a_model_shows_its_manifest_and_the_notes_of_its_training(inspect, model):
    _, result = inspect(model / "manifest.json")
    assert (result["scorer"], result["notes"]) == ("ta-direct", ["A gap."])
    assert result["files"] == {WEIGHTS: (model / WEIGHTS).stat().st_size}


def test_a_model_with_changed_weights_is_refused(model):
    with (model / WEIGHTS).open("ab") as file:
        file.write(b"0")
    with pytest.raises(InputError, match="checksum"):
        examine(str(model))


@pytest.mark.parametrize(
    ("file", "name", "message"),
    [
        ("a", "", "No such file"),
        ("a", "b", "No such file"),
        ("a", "a", "is not a picture .* or a model folder"),
        ("a", ".", "holds no bag"),
        ("a.mcap", "a.mcap", "nothing readable"),
        ("a.yaml", "a.yaml", "not a map"),
        ("a.sdf", "a.sdf", "as SDF"),
        (CHECKPOINT, ".", "unfinished training"),
    ],
)
def test_what_cannot_be_read_is_refused(file, name, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file).write_text("hello")
    with pytest.raises(InputError, match=message):
        examine(name)


MAP = "resolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.1\nimage: "


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "[" * 5000, "not valid YAML"),
        ("a.yaml", MAP + "~nobody-at-all/a.pgm", "No such file"),
        ("a.yaml", MAP + r'"a\0b"', "has image"),
        ("a.sdf", '<?xml version="1.0" encoding="shift_jis"?><sdf/>', "multi-byte"),
        ("a.sdf", '<?xml version="1.0" encoding="other"?><sdf/>', "unknown encoding"),
        ("a.sdf", f"<sdf><world>{'<model>' * 3000}{'</model>' * 3000}</world></sdf>", "nested"),
    ],
    ids=lambda value: value[:12],
)
def test_odd_files_are_refused_without_a_traceback(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        examine(str(tmp_path / name))
