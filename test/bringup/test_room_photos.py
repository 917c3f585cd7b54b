import json
import shutil

import huggingface_hub
import numpy as np
import pytest
from typer.testing import CliRunner

from tanav_bringup.cli import app, bench_rooms
from tanav_core.errors import InputError
from tanav_core.images import encode_png, read_picture
from tanav_core.model_folder import read_manifest
from tanav_core.rooms import fitting, pretrained, training
from tanav_core.rooms.classifier import answer
from tanav_core.rooms.model import CONFUSION, HEAT_MAPS, NETWORK, load_classifier
from tanav_sim.benchmarks import room_frame

COLOURS = {"Living_Room": (200, 40, 40), "kitchen": (40, 200, 40), "bedroom": (40, 40, 200)}


def tanav(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def album(folder, colours, count=3):
    rng = np.random.default_rng(0)
    for name, colour in colours.items():
        (folder / name).mkdir(parents=True)
        for index in range(count):
            picture = (colour + rng.integers(-30, 30, (30, 40, 3))).astype(np.uint8)
            (folder / name / f"{index}.png").write_bytes(encode_png(picture))
    return folder


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    photos = album(folder / "photos", COLOURS | {"not_a_room": (128, 128, 128)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "BATCH", 16)
        tanav("train", "rooms", photos, "--out", folder / "model", "--epochs", 320)
    return folder / "model"


def test_training_leaves_a_network_and_two_pictures_that_inspect_accepts(model):
    names = {path.name for path in model.iterdir()}
    assert names == {"manifest.json", NETWORK, CONFUSION, HEAT_MAPS}
    assert all(read_picture(model / name).std() > 10 for name in (CONFUSION, HEAT_MAPS))
    report = tanav("inspect", model).output
    assert "for living room, bedroom, kitchen" in report
    assert "held_out_accuracy: 1.0" in report
    with pytest.raises(InputError, match="only names rooms"):
        read_manifest(model)


def test_a_heat_map_is_hot_where_the_evidence_is(model):
    picture = np.full((80, 80, 3), 128, np.uint8)
    picture[:40, 40:] = COLOURS["kitchen"]
    quarters = load_classifier(model).heat_maps(picture)[2].reshape(2, 5, 2, 5).mean((1, 3))
    assert quarters.argmax() == 1


def test_eval_chooses_among_the_folders_given_and_names_what_it_left_out(model, tmp_path):
    colours = {"living room": (200, 40, 40), "Kitchen": (40, 200, 40), "unknown": (128, 128, 128)}
    photos = album(tmp_path / "photos", colours)
    (photos / "Kitchen" / "2019").mkdir()
    shutil.copy(photos / "living room" / "0.png", photos / "Kitchen" / "2019" / "misfiled")
    (photos / "Kitchen" / "cut.png").write_bytes((photos / "Kitchen" / "0.png").read_bytes()[:99])
    for litter in ("README.txt", "Kitchen/.DS_Store", "Kitchen/Thumbs.db", "Kitchen/list.csv"):
        (photos / litter).write_text("text")
    (photos / "attic").mkdir()
    options = ["--json", tmp_path / "r.json", "--confusion", tmp_path / "c.png"]
    tanav("eval", "rooms", photos, "--model", model, *options)
    result = json.loads((tmp_path / "r.json").read_text())
    assert (result["names"], result["confusion"]) == (["kitchen", "living room"], [[3, 1], [0, 3]])
    assert (result["images"], result["accuracy"], result["unknown"]) == (7, 6 / 7, 0)
    assert (result["not_rooms"], result["not_rooms_unknown"]) == (3, 3)
    for note, name in zip(result["notes"], ("README", "attic", "cut", "list"), strict=True):
        assert name in note
    assert read_picture(tmp_path / "c.png").std() > 10


@pytest.mark.parametrize(
    ("folders", "complaint"),
    [
        ([], "Cannot read the folder"),
        (["kitchen", "unknown"], "at least two rooms"),
        (["kitchen", "Kitchen"], "the same room"),
        (["kitchen", "garage"], "no room called 'garage'; it has: living room, bedroom, kitchen"),
    ],
)
def test_folders_that_cannot_be_judged_are_refused(model, tmp_path, folders, complaint):
    photos = album(tmp_path / "photos", dict.fromkeys(folders, (99, 99, 99)))
    with pytest.raises(InputError, match=complaint):
        tanav("eval", "rooms", photos, "--model", model)


def test_training_refuses_a_room_without_two_readable_pictures(tmp_path):
    photos = album(tmp_path / "photos", COLOURS, count=2)
    for file, complaint in (("0.png", "one picture of 'kitchen'"), ("1.png", "no readable")):
        (photos / "kitchen" / file).write_text("damaged")
        with pytest.raises(InputError, match=complaint):
            tanav("train", "rooms", photos, "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_an_interrupted_training_resumes_to_the_same_network(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(fitting, "BATCH", 4)
    for figure in ("confusion_picture", "heat_map_picture"):
        monkeypatch.setattr(training, figure, lambda *_: b"")
    photos, steps = album(tmp_path / "photos", COLOURS), []

    def train(out, seed=0, stop=None):
        def progress(stage, done, total):
            if stage == "Training":
                steps.append(done)
                if done == stop:
                    raise KeyboardInterrupt

        return training.train(photos, tmp_path / out, None, 40, seed, progress).files[NETWORK]

    with pytest.raises(KeyboardInterrupt):
        train("broken", stop=3)
    with pytest.raises(InputError, match="another seed"):
        train("broken", seed=1)
    assert train("broken") == train("whole")
    assert steps[:5] == [1, 2, 3, 3, 4]
    with pytest.raises(InputError, match="already"):
        train("whole")


def test_a_machine_that_cannot_download_is_told_so(tmp_path, monkeypatch, capsys, room):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="Cannot download the room classifier google/"):
        tanav("eval", "rooms", album(tmp_path / "photos", COLOURS))
    bench_rooms.time_room_frames(room, {}, required=False)
    assert "Room frames are not timed. Cannot download" in capsys.readouterr().err


@pytest.fixture(scope="module")
def default(test_data):
    try:
        return pretrained.Pretrained(["Bathroom", "kitchen", "garage"])
    except InputError as error:
        pytest.skip(str(error))


def test_the_default_names_photographs_and_knows_when_they_show_no_room(default, test_data):
    files = ["train/bathroom/000.jpg", "train/kitchen/000.jpg", "not_a_room/002.jpg"]
    pictures = [read_picture(test_data / "rooms" / file) for file in files]
    pictures.append(np.zeros((120, 160, 3), np.uint8))
    said = [answer(default.names, default.probabilities(picture)).name for picture in pictures]
    assert said == ["Bathroom", "kitchen", "unknown", "unknown"]


def test_the_room_frame_ratio_is_the_pretrained_time_over_ours(default, room, monkeypatch):
    monkeypatch.setattr(pretrained, "Pretrained", lambda: default)
    monkeypatch.setattr(room_frame, "FRAMES", 1)
    result = {"ratios": {}, "milliseconds": {}}
    bench_rooms.time_room_frames(room, result, required=True)
    ms = result["milliseconds"]
    assert result["ratios"] == {"room_frame": ms["room_frame_pretrained"] / ms["room_frame"]}
