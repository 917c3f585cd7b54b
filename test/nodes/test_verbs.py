"""The verbs that start or use a robot, run as a user runs them."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import cKDTree

from tanav_bringup import resources
from tanav_bringup.cli.demo import _new_folder
from tanav_bringup.ros_evaluation import run_episode
from tanav_core import messages
from tanav_core.bags import cdr
from tanav_core.bags.drive import read_drive
from tanav_core.bags.reader import Bag
from tanav_core.errors import InputError
from tanav_core.navigator import ErrorCode
from tanav_nodes.client import Client
from tanav_sim.evaluation.episodes import draw_episode

TANAV = [sys.executable, "-m", "tanav_bringup"]


def tanav(*words, **options):
    return subprocess.run(
        [*TANAV, *map(str, words)], capture_output=True, text=True, timeout=120, **options
    )


@contextmanager
def until_ctrl_c(*words, cue):
    """Run a verb until it has printed `cue` and the block has ended."""
    with subprocess.Popen([*TANAV, *map(str, words)], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(cue in line for line in process.stderr)
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.last_words = process.communicate(timeout=30)[1]
    assert "Traceback" not in process.last_words


def test_the_demo_drives_to_another_room_and_leaves_an_animation(tmp_path):
    done = tanav("demo", "--json", "result.json", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["success"]
    assert result["shortest"] > 5
    assert "achievability" in done.stderr
    animation = tmp_path / "tanav-demo" / "demo.gif"
    assert animation.stat().st_size < 2.5e6
    with Image.open(animation) as gif:
        assert gif.n_frames > 30
    assert tanav("demo", "--out", animation.parent).returncode == 2


def test_each_demo_gets_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(3):
        _new_folder().mkdir()
    assert len(list(tmp_path.iterdir())) == 3


def test_an_episode_through_ros_is_counted_from_ground_truth(house):
    episode = min((draw_episode(house.floor, 0, i) for i in range(10)), key=lambda e: e.shortest)
    run = run_episode(house, "house", "hsr", resources.SHIPPED_MODEL, episode)
    assert (run.code, run.contacts) == (ErrorCode.NONE, 0)
    assert run.end.distance(episode.goal) < 1
    assert episode.shortest - 1 < run.driven < run.seconds * house.robot.drive.max_speed * 1.05


def test_an_episode_with_a_bad_model_ends_with_the_scorers_sentence(house, errand, tmp_path):
    with pytest.raises(InputError, match="is not a model"):
        run_episode(house, "house", "hsr", tmp_path, errand)


def test_a_robot_is_sent_away_and_back_and_the_drive_is_recorded(
    hsr, errand, far_picture, tmp_path
):
    far, home, outcome = tmp_path / "far.png", tmp_path / "home.jpg", tmp_path / "outcome.json"
    far.write_bytes(far_picture)
    start = "--start=" + ",".join(map(str, errand.start))
    options = start, "--real-time-factor=0", "--enable-stamped-cmd-vel", "--localise"
    with until_ctrl_c("sim", *options, "--record", tmp_path / "whole", cue="is ready") as sim:
        assert tanav("snapshot", home).returncode == 0
        assert tanav("place", "add", "Ana's corner").returncode == 0
        with until_ctrl_c("record", "--out", tmp_path / "part", cue="Recording") as recorder:
            late = tanav("goto", far, "--timeout", 14, "--json", outcome)
        with until_ctrl_c("goto", far, cue="achievability") as interrupted:
            pass
        back = tanav("goto", "--place", "ana's corner")
        misnamed = tanav("goto", "--place", "../kitchen")
    assert misnamed.returncode == 2
    assert "choose from: 'bathroom', 'bedroom'" in misnamed.stderr
    assert (late.returncode, interrupted.returncode, back.returncode) == (1, 130, 0), back.stderr
    assert (sim.returncode, recorder.returncode) == (0, 0)
    assert json.loads(outcome.read_text())["error_code"] == ErrorCode.TIMEOUT
    assert "The goal was cancelled." in sim.last_words

    whole, part = read_drive(tmp_path / "whole"), read_drive(tmp_path / "part")
    assert whole.camera == part.camera == hsr.camera
    assert whole.stamps[0] < part.stamps[0] < part.stamps[-1] < whole.stamps[-1]
    assert np.median(np.diff(whole.stamps)) == pytest.approx(0.1)
    assert whole.poses[-1, :2] == pytest.approx(errand.start[:2], abs=0.6)
    assert whole.pictures([0], 120, 120)[0] == pytest.approx(np.array(Image.open(home)), abs=60)
    for drive in (whole, part):
        depths = [image.stamp for image in drive.log.depth.images()]
        assert np.median(np.diff(depths)) == pytest.approx(0.5)
        told = np.hypot(*drive.commands[:-1, :2].T) @ np.diff(drive.stamps)
        assert np.hypot(*np.diff(drive.odometry[:, :2], axis=0).T).sum() == pytest.approx(told, 0.2)
        assert told > 0.3


def test_a_robot_with_no_map_explores_until_it_has_covered_the_room(room, room_stage, tmp_path):
    with until_ctrl_c("sim", "--world", room, "--real-time-factor=0", cue="is ready") as sim:
        done = tanav("explore", "--out", tmp_path / "bag")
    assert done.returncode == 0, done.stderr
    assert "% of the floor found so far" in done.stderr
    assert "Contact" not in sim.last_words
    truths = (r for r in Bag(tmp_path / "bag").records() if r.topic == "/sim/ground_truth")
    trail = [messages.read_odometry(cdr.deserialise(r.data, r.type_name)).pose[:2] for r in truths]
    assert np.mean(cKDTree(trail).query(room_stage.floor.points())[0] < 0.6) > 0.97


def test_a_world_without_a_model_simulates_and_refuses_goals(far_picture, tmp_path):
    walls = np.pad(np.full((60, 60), 254, np.uint8), 2)
    Image.fromarray(walls).save(tmp_path / "box.pgm")
    (tmp_path / "box.yaml").write_text(
        "{image: box.pgm, resolution: 0.05, origin: [0, 0, 0], negate: 0, "
        "occupied_thresh: 0.65, free_thresh: 0.196}"
    )
    with until_ctrl_c("sim", "--world", tmp_path / "box.yaml", cue="is ready"), Client() as robot:
        assert robot.snapshot().shape == (120, 120, 3)
        result = robot.navigate(far_picture)
    assert result.code is ErrorCode.NOT_READY
    assert "No model" in result.message


@pytest.mark.parametrize(("name", "why"), [("tracked", "No model"), ("kabutobot", "no laser")])
def test_the_other_robots_simulate_and_say_why_they_refuse_goals(far_picture, room, name, why):
    options = "--world", room, "--robot", name
    with until_ctrl_c("sim", *options, cue="is ready") as sim, Client() as robot:
        assert robot.snapshot().shape == (120, 160, 3)
        result = robot.navigate(far_picture)
        assert robot.node.count_publishers("/scan") == (name == "tracked")
    assert result.code is ErrorCode.NOT_READY
    assert why in result.message
    assert "ERROR" not in sim.last_words


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("sim --world nowhere.sdf", "There is no world"),
        ("sim --model .", "is not a model"),
        ("sim --namespace 2nd", "namespace"),
        ("sim --params-file notes.png", "parameter"),
        ("goto notes.png", "not in a known format"),
        ("goto notes.png --tolerance nan", "tolerance"),
        ("goto", "one of: a picture"),
        ("goto notes.png --place kitchen", "one of: a picture"),
        ("place rooms --model .", "is not a model"),
        ("place list --model .", "is not a model"),
        ("explore --timeout -1", "timeout"),
        ("snapshot notes.png", "already exists"),
        ("record --out notes.png", "already exists"),
    ],
)
def test_bad_input_gets_one_sentence_and_status_2(words, sentence, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    done = tanav(*words.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert re.fullmatch(rf"[^\n]*{sentence}[^\n]*\.\n", done.stderr)


def test_a_client_says_so_when_no_robot_answers(far_picture):
    with Client("nobody", 0.3) as robot, pytest.raises(InputError, match="/nobody/navigate_to"):
        robot.navigate(far_picture)
