import json

import pytest
from matplotlib.path import Path
from typer.testing import CliRunner

from tanav_bringup.cli import app
from tanav_bringup.inspection import examine
from tanav_bringup.resources import SHIPPED
from tanav_core import messages
from tanav_core.bags import cdr
from tanav_core.bags.reader import Bag
from tanav_core.errors import InputError
from tanav_core.navigator import ErrorCode
from tanav_core.rooms import pretrained
from tanav_core.rooms.model import load_classifier
from tanav_core.rooms.plan import SavedRooms, kind_of
from tanav_core.rooms.sense import HomeClassifier
from tanav_description import load_robot
from tanav_sim.evaluation import rooms
from tanav_sim.simulator import Simulator
from tanav_sim.stage import Stage
from tanav_sim.world import load_world


def tanav(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    path = tmp_path_factory.mktemp("collect") / "bag"
    tanav("collect", "--robot", "tracked", "--minutes", 3, "--out", path)
    return path


def test_a_forward_camera_gives_a_model_with_named_rooms_and_no_picture_goals(bag, tmp_path):
    tanav("train", "nav", bag, "--out", tmp_path / "model", "--steps", 5)
    names = examine(str(tmp_path / "model")).facts["training"]["rooms"]
    truths = (r for r in Bag(bag).records() if r.topic == "/sim/ground_truth")
    trail = [messages.read_odometry(cdr.deserialise(r.data, r.type_name)).pose[:2] for r in truths]
    entered = [
        room
        for room in load_world("house").rooms
        if Path(room.outline).contains_points(trail).any()
    ]
    assert sorted(map(kind_of, names)) == sorted(room.kind for room in entered)
    assert len(names) > 2
    with pytest.raises(InputError, match="picture goals need a panorama"):
        tanav("eval", "nav", "--robot", "tracked", "--model", tmp_path / "model")


def test_without_the_pretrained_model_rooms_are_numbered_for_the_user(bag, tmp_path, monkeypatch):
    def offline():
        raise pretrained.DownloadError("Cannot download.")

    monkeypatch.setattr(pretrained, "_download", offline)
    assert "only numbered" in tanav("train", "nav", bag, "--out", tmp_path, "--steps", 1)
    tanav("room", "rename", "room 1", "Ana's room", "--model", tmp_path)
    assert "Ana's room" in tanav("room", "list", "--model", tmp_path)


@pytest.mark.parametrize("robot", ["tracked", "hsr"])
def test_each_shipped_model_has_the_rooms_of_house_and_drives_to_them(robot, tmp_path):
    kinds = [room.kind for room in Stage("house", load_robot(robot)).world.rooms]
    assert sorted(map(kind_of, SavedRooms(SHIPPED["house", robot]).read().names)) == sorted(kinds)
    tanav("eval", "room-goals", "--robot", robot, "--episodes", 3, "--json", tmp_path / "goals")
    assert json.loads((tmp_path / "goals").read_text())["successes"] == 3
    tanav("eval", "room-names", "--robot", robot, "--minutes", 1, "--json", tmp_path / "names")
    assert json.loads((tmp_path / "names").read_text())["accuracy"] > 0.95


def test_arrival_needs_the_camera_to_agree():
    robot, model = load_robot("tracked"), SHIPPED["house", "tracked"]
    taught = rooms.Taught.load(model, robot)
    rotated = taught.plan.model_copy(
        update={"parts": [*taught.plan.parts[1:], taught.plan.parts[0]]}
    )
    confused = taught._replace(classifier=HomeClassifier(load_classifier(model), rotated))
    stage = Stage("house", robot)
    result = rooms.run_goal(stage, confused, rooms.names_of_rooms(stage, taught), 0, 0, Simulator)
    assert (result.outcome, kind_of(result.ended_in)) == (
        ErrorCode.UNCONFIRMED.name,
        kind_of(result.room),
    )
