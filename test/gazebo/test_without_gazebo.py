import math
import re
import subprocess
import sys
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np
import pytest

from tanav_bringup.environment import gazebo as setup
from tanav_bringup.journal import Journal
from tanav_core.errors import InputError
from tanav_core.geometry import Pose, transform
from tanav_core.panorama import FACE_YAWS, face_height, stitch
from tanav_gazebo.installation import PREFIX_VARIABLE, RELAY, find_gazebo
from tanav_gazebo.world import add_world
from tanav_sim.evaluation.counting import Result
from tanav_sim.world import load_world


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.delenv(PREFIX_VARIABLE, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(setup, "_FOLDER", tmp_path / "gazebo")


def test_a_machine_with_neither_gazebo_nor_conda_is_told_what_to_install(bare_machine):
    assert not setup.has_gazebo()
    with pytest.raises(InputError, match=r"micromamba.*0\.0\.9.*python3-gz-transport13"):
        setup.provide_gazebo()


def test_a_prefix_without_gazebo_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv(PREFIX_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=re.escape(str(tmp_path))):
        find_gazebo()


def test_harmonics_import_names_are_taken_too(tmp_path):
    (tmp_path / "gz").mkdir()
    (tmp_path / "gz/transport13.py").touch()
    code = f"import runpy; print(runpy.run_path({str(RELAY)!r})['_MESSAGES'])"
    printed = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tmp_path, text=True)
    assert printed.strip() == "gz.msgs10"


def test_a_prepared_world_names_nothing_but_its_own_files(room, tmp_path):
    online = "<include><uri>https://example.org/1.0/a/models/Sun</uri></include></world>"
    source, root = tmp_path / "online.sdf", Element("sdf")

    source.write_text(Path(room).read_text().replace("</world>", online))
    add_world(root, load_world(str(source)), 0.03, [], tmp_path)
    assert b"://" not in tostring(root)
    assert len(root.findall(".//light")) == 1
    assert {uri.text for uri in root.iter("uri")} == {
        str(file) for end in ("obj", "stl") for file in tmp_path.rglob(f"*.{end}")
    }


def test_stitched_faces_are_the_panorama(room_stage, hsr):
    pose, lens = Pose(-1.0, 0.5, 0.3), {"lens": "pinhole", "fov": math.pi / 2, "width": 96}
    face = hsr.camera.model_copy(update=lens | {"height": face_height(hsr.camera, 96)})
    mount = pose.matrix() @ hsr.camera.mount.matrix()
    turns = [transform(0, 0, 0, 0, 0, yaw) for yaw in FACE_YAWS]
    faces = np.hstack([room_stage.renderer.picture(face, mount @ turn) for turn in turns])
    assert np.abs(stitch(faces, hsr.camera) / 1.0 - room_stage.picture(pose)).mean() < 2
    with pytest.raises(InputError, match="384x100"):
        stitch(faces[:100], hsr.camera)


def test_a_journal_gives_back_the_episodes_of_the_same_trial_only(tmp_path):
    path, result = tmp_path / "j.json", Result(0, True, False, 0, 1.0, "NONE", 0, 0, 9, 3, 3)
    Journal(path, {"seed": 1}).add(result)
    assert Journal(path, {"seed": 1}).results == [result]
    with pytest.raises(InputError, match="seed 1, not 2"):
        Journal(path, {"seed": 2})
    path.write_text("[]")
    with pytest.raises(InputError, match="not the journal"):
        Journal(path, {"seed": 1})
    assert path.read_text() == "[]"
